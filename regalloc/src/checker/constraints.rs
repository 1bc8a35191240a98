//! The checks that look at one instruction or move at a time.

use super::CheckError;
use crate::allocation::{Allocation, Location, Move};
use crate::function::{Constraint, Function, Inst, Kind, Role};
use crate::machine::{Class, Machine, Reg};

pub(super) fn check(
    function: &Function,
    machine: &Machine,
    allocation: &Allocation,
) -> Result<(), CheckError> {
    let rules = Rules { function, machine, allocation };
    for block in function.blocks() {
        for inst in function.insts(block) {
            let is_last = function.insts(block).next_back() == Some(inst);
            let edges = 0..if is_last { function.edges(block).len() } else { 0 };
            let on_edges = edges.flat_map(|edge| allocation.moves_on_edge(block, edge));
            if let Some(step) = allocation
                .moves_before(inst)
                .iter()
                .chain(on_edges)
                .find(|&&step| !rules.allow_move(step))
            {
                return Err(CheckError {
                    inst,
                    fault: format!("the move `{step}` is not allowed"),
                });
            }
            rules.check_inst(inst).map_err(|fault| CheckError { inst, fault })?;
        }
    }
    Ok(())
}

struct Rules<'a> {
    function: &'a Function,
    machine: &'a Machine,
    allocation: &'a Allocation,
}

impl Rules<'_> {
    fn allow_move(&self, step: Move) -> bool {
        let fits = |slot: crate::Slot, size: u8| {
            self.allocation.slot_sizes().get(slot.index()) >= Some(&size)
        };
        match step {
            Move::Copy { from, to, .. } => {
                self.class(to).is_some() && self.class(from) == self.class(to)
            }
            Move::Spill { to, size, .. } => fits(to, size),
            Move::Reload { from, to, size } => fits(from, size) && self.class(to).is_some(),
            Move::Rematerialize { inst, to } => {
                self.function.kind(inst) == Kind::Rematerializable
                    && self.class(to)
                        == Some(self.function.class(self.function.operands(inst)[0].vreg))
            }
        }
    }

    /// The class of `reg`, if the allocation may use it: it is on offer, and saved if it must be.
    fn class(&self, reg: Reg) -> Option<Class> {
        let unsaved = self.machine.callee_saved - self.allocation.used_callee_saved();
        let class = [Class::Int, Class::Float]
            .into_iter()
            .find(|&class| self.machine.registers(class).contains(&reg));
        class.filter(|_| !unsaved.contains(reg))
    }

    fn check_inst(&self, inst: Inst) -> Result<(), String> {
        let (operands, locations) = (self.function.operands(inst), self.allocation.locations(inst));
        match self.function.kind(inst) {
            Kind::Copy | Kind::Rematerializable if self.allocation.is_dropped(inst) => {
                return Ok(());
            }
            Kind::Copy => return Err("a copy has locations".to_owned()),
            _ => {}
        }
        for (position, (operand, &location)) in operands.iter().zip(locations).enumerate() {
            let vreg = operand.vreg;
            if !self.satisfies(inst, position) {
                return Err(format!("{vreg:?} is in {location}, against {:?}", operand.constraint));
            }
            for (other, _) in operands
                .iter()
                .zip(locations)
                .enumerate()
                .filter(|&(other, (_, &at))| other != position && at == location)
            {
                if !self.may_share(inst, position, other) {
                    return Err(format!(
                        "{vreg:?} shares {location} with {:?}",
                        operands[other].vreg
                    ));
                }
            }
        }
        Ok(())
    }

    fn satisfies(&self, inst: Inst, position: usize) -> bool {
        let (operands, locations) = (self.function.operands(inst), self.allocation.locations(inst));
        let location = locations[position];
        let is_at = |other: u8| locations[usize::from(other)] == location;
        let constraint = operands[self.part_played(inst, position)].constraint;
        match location {
            Location::Nowhere => false,
            Location::Slot(_) => constraint == Constraint::Any,
            Location::Reg(reg) => {
                self.class(reg) == Some(self.function.class(operands[position].vreg))
                    && match constraint {
                        Constraint::Reg | Constraint::Any => true,
                        Constraint::Fixed(fixed) => reg == fixed,
                        Constraint::Reuse(only) => is_at(only),
                        Constraint::ReuseEither(first, second) => is_at(first) || is_at(second),
                    }
            }
        }
    }

    /// The operand whose constraint applies at `position`: another, if the two were exchanged.
    fn part_played(&self, inst: Inst, position: usize) -> usize {
        let locations = self.allocation.locations(inst);
        for (result, &location) in self.function.operands(inst).iter().zip(locations) {
            if let Constraint::ReuseEither(first, second) = result.constraint {
                let (first, second) = (usize::from(first), usize::from(second));
                if locations[first] != location && (position == first || position == second) {
                    return first + second - position;
                }
            }
        }
        position
    }

    /// Whether the operand at `position` may have the same location as the one at `other`.
    fn may_share(&self, inst: Inst, position: usize, other: usize) -> bool {
        let operands = self.function.operands(inst);
        match (operands[position].role, operands[other].role) {
            (Role::Use, _) | (Role::Def, Role::Use) => true,
            (Role::EarlyDef, Role::Use) => match operands[position].constraint {
                Constraint::Reuse(only) => other == usize::from(only),
                Constraint::ReuseEither(first, second) => {
                    other == usize::from(first) || other == usize::from(second)
                }
                _ => false,
            },
            _ => false,
        }
    }
}
