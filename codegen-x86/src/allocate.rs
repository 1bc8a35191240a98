//! The bridge to the register allocator, which knows nothing of x86.
//!
//! On the way there, each instruction is reduced to the registers that it reads and writes, and
//! where it needs them. On the way back, those are replaced by machine registers or stack slots,
//! and the allocator's moves become `mov` instructions.

mod remarks;

use std::fmt;

use glass_regalloc as regalloc;
use glass_regalloc::{Allocation, Constraint, Kind, Location, Machine, Move};
use glass_source::Diagnostic;
use glass_ssa::{Func, Layout};
use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use self::remarks::Narrator;
use crate::lir::*;
use crate::{Allocator, Options};

/// Those that need no saving come first, and among those, the ones with shorter encodings.
const GENERAL_ORDER: [Register; 15] =
    [RAX, RDX, RCX, RSI, RDI, R8, R9, R10, R11, RBX, RBP, R12, R13, R14, R15];

/// The most values that may be alive on entry to a block, summed over a function's blocks.
const MOST_LIVE: usize = 100_000_000;

/// What the allocator was asked, and what it answered.
///
/// Its virtual registers are those of the code just before allocation, and its instructions are
/// numbered in the order of [`Function::insts`] then.
#[derive(Clone)]
pub struct Assignment {
    /// The function as the allocator saw it.
    pub input: regalloc::Function,
    /// The registers that it could use.
    pub machine: Machine,
    /// How it chose.
    pub algorithm: Allocator,
    /// Where it put everything.
    pub allocation: Allocation,
    /// The machine block for each of its blocks.
    pub blocks: IndexVec<regalloc::Block, BlockId>,
    first_slot: SlotId,
}

impl Assignment {
    /// A location as the dump spells it.
    pub fn location_name(&self, location: Location) -> String {
        match location {
            Location::Reg(register) => register_name(register, Size::Quad).to_owned(),
            Location::Slot(slot) => format!("slot{}", self.first_slot.index() + slot.index()),
            Location::Nowhere => "nowhere".to_owned(),
        }
    }
}

/// A line for each virtual register: where it is, and between which instructions.
impl fmt::Display for Assignment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for ranges in self.allocation.live_ranges().chunk_by(|a, b| a.vreg == b.vreg) {
            let stretches = ranges.iter().map(|range| {
                let (first, last) = (range.first.index(), range.last.index());
                format!("{} at {first}-{last}", self.location_name(range.location))
            });
            writeln!(
                f,
                "%v{}: {}",
                ranges[0].vreg.index(),
                stretches.collect::<Vec<_>>().join(", ")
            )?;
        }
        Ok(())
    }
}

/// Replaces every virtual register of `code`, which was selected from `func`.
pub(crate) fn allocate(
    code: &mut Function,
    func: &Func,
    options: &Options,
) -> Result<Assignment, Box<Diagnostic>> {
    let is_free = |&register: &Register| register != RBP || !code.has_frame_pointer;
    let machine = Machine {
        int: GENERAL_ORDER.into_iter().filter(is_free).collect(),
        float: (0..16).map(xmm).collect(),
        callee_saved: CALLEE_SAVED,
    };
    let input = describe(code);
    if regalloc::is_too_crowded(&input, MOST_LIVE) {
        let message = "this function keeps too many values alive across too many branches";
        let error = Diagnostic::error(code.span, message);
        return Err(Box::new(error.with_note("split it up, or compile it with `-O0`")));
    }
    let allocation = regalloc::allocate(&input, &machine, options.allocator);
    let first_slot = code.slots.next_idx();
    code.slots.extend(allocation.slot_sizes().iter().map(|&size| spill_layout(size.into())));
    let blocks = code.order.clone().into();
    let algorithm = options.allocator;
    let assignment = Assignment { input, machine, algorithm, allocation, blocks, first_slot };
    if options.verify {
        verify(code, &assignment);
    }
    let narrator = code.log.wants_edits().then(|| Narrator::new(func, code, &assignment));
    let rewriter = Rewriter::new(code, &assignment);
    rewriter.rewrite_blocks(code);
    if let Some(narrator) = &narrator {
        narrator.tell_blocks(code);
    }
    rewriter.rewrite_edges(code, narrator.as_ref());
    Ok(assignment)
}

/// A slot is aligned as far as the stack is. Only AVX has larger registers, and it needs no alignment.
fn spill_layout(size: u64) -> Layout {
    Layout::new(size, size.min(crate::frame::STACK_ALIGN))
}

/// Panics, with a listing, unless the checker can prove the allocation right.
fn verify(code: &Function, assignment: &Assignment) {
    let Assignment { input, machine, allocation, .. } = assignment;
    let Err(error) = regalloc::check(input, machine, allocation) else { return };
    let names = MachineNames { insts: code.insts().collect(), assignment };
    let listing = regalloc::explain(input, allocation, &error, &names);
    // `panic!` would print the listing, and then whoever catches it would print it again.
    std::panic::resume_unwind(Box::new(format!("the registers were allocated wrongly: {listing}")));
}

/// The names that `--emit=lir` uses.
struct MachineNames<'a> {
    insts: Vec<&'a Inst>,
    assignment: &'a Assignment,
}

impl regalloc::Names for MachineNames<'_> {
    fn value(&self, vreg: VReg) -> String {
        format!("%v{}", vreg.index())
    }

    fn location(&self, location: Location) -> String {
        self.assignment.location_name(location)
    }

    fn block(&self, block: regalloc::Block) -> String {
        self.assignment.blocks[block].to_string()
    }

    fn inst(&self, inst: regalloc::Inst) -> String {
        // The listing says where each operand is, so the registers that it is tied to are left off.
        let text = self.insts[inst.index()].to_string();
        text.split(" [%v").next().unwrap_or(&text).to_owned()
    }
}

fn describe(code: &Function) -> regalloc::Function {
    let mut input = regalloc::Function::default();
    for size in &code.virtuals {
        input.add_vreg(size.class(), size.bytes());
    }
    let mut numbers = code.block_table(regalloc::Block::new(0));
    code.order.iter().enumerate().for_each(|(number, &id)| numbers[id] = number.into());
    let mut operands = Vec::new();
    for block in code.order.iter().map(|&id| &code.blocks[id]) {
        input.add_block(block.frequency, &block.parameters);
        for inst in &block.insts {
            describe_operands(code, inst, &mut operands);
            let kind = match inst.opcode {
                Opcode::CallTwice => Kind::ReturnsTwice,
                _ if inst.is_rematerializable() => Kind::Rematerializable,
                _ => Kind::Plain,
            };
            input.add_inst(kind, &operands, inst.clobbers());
        }
        block
            .successors
            .iter()
            .for_each(|edge| input.add_edge(numbers[edge.target], &edge.arguments));
    }
    input
}

/// Lists an instruction's virtual registers in the order in which they appear in it.
fn describe_operands(code: &Function, inst: &Inst, list: &mut Vec<regalloc::Operand>) {
    use regalloc::Operand as Described;
    list.clear();
    let flexible = may_be_in_memory(code, inst);
    for (position, operand) in inst.operands.iter().enumerate() {
        if let Some(address) = operand.address() {
            list.extend(virtuals(address).map(|vreg| Described::read(vreg, Constraint::Reg)));
        }
        let Some(Reg::Virtual(vreg)) = operand.reg() else { continue };
        list.push(match *operand {
            Operand::Input(_, register) => Described::read(vreg, Constraint::Fixed(register)),
            Operand::Output(_, register) => Described::write(vreg, Constraint::Fixed(register)),
            Operand::Bound(_, Binding::Write) => Described::write(vreg, Constraint::Reg),
            Operand::Bound(_, Binding::Early) => Described::write_early(vreg, Constraint::Reg),
            Operand::Bound(_, Binding::EarlyIn(pin)) => {
                Described::write_early(vreg, Constraint::Fixed(pin))
            }
            Operand::Bound(_, Binding::Over(input)) => {
                let before = inst.operands[..input.into()].iter().map(virtual_count).sum();
                Described::write(vreg, Constraint::Reuse(before))
            }
            _ => match inst.properties().roles {
                [Role::Write, ..] if position == 0 => Described::write(vreg, destination(inst)),
                _ if flexible == Some(position) => Described::read(vreg, Constraint::Any),
                _ => Described::read(vreg, Constraint::Reg),
            },
        });
    }
}

fn virtuals(address: &Address) -> impl Iterator<Item = VReg> {
    address.base.into_iter().chain(address.index).filter_map(Reg::virtual_register)
}

fn virtual_count(operand: &Operand) -> u8 {
    operand.address().map_or(operand.reg().iter().count(), |address| virtuals(address).count())
        as u8
}

fn destination(inst: &Inst) -> Constraint {
    match inst.properties().roles.get(1) {
        _ if inst.is_untied() => Constraint::Reg,
        Some(Role::Tied) if can_exchange_inputs(inst) => Constraint::ReuseEither(1, 2),
        Some(Role::Tied) => Constraint::Reuse(1),
        _ => Constraint::Reg,
    }
}

/// A conditional move commutes too, if its condition is turned around.
fn can_exchange_inputs(inst: &Inst) -> bool {
    (inst.properties().effect == Effect::Commutes
        || matches!(inst.opcode, Opcode::Cmov | Opcode::Fcmov))
        && !inst.is_untied()
        && matches!(inst.operands[..], [_, _, Operand::Reg(Reg::Virtual(_))])
}

/// The one operand that could be read straight from a spill slot. No slot may be read past its end.
fn may_be_in_memory(code: &Function, inst: &Inst) -> Option<usize> {
    if inst.operands.iter().any(|operand| operand.address().is_some()) {
        return None;
    }
    let fits = |position: usize, role| match inst.operands[position] {
        Operand::Reg(Reg::Virtual(vreg)) => code.virtuals[vreg].bytes() >= inst.bytes_in_role(role),
        _ => false,
    };
    let (position, &role) =
        inst.properties().roles.iter().enumerate().rfind(|&(position, &role)| {
            matches!(role, Role::Read | Role::ReadAs(_) | Role::Target) && fits(position, role)
        })?;
    (!can_exchange_inputs(inst) || fits(1, role)).then_some(position)
}

/// Carries an allocation out.
struct Rewriter<'a> {
    assignment: &'a Assignment,
    uses_avx: bool,
    /// The instructions that the allocator may ask to run again.
    constants: FxHashMap<regalloc::Inst, Inst>,
}

impl<'a> Rewriter<'a> {
    fn new(code: &Function, assignment: &'a Assignment) -> Rewriter<'a> {
        let numbered =
            code.insts().enumerate().map(|(number, inst)| (regalloc::Inst::new(number), inst));
        let constants =
            numbered.filter(|&(id, _)| assignment.input.kind(id) == Kind::Rematerializable);
        let constants = constants.map(|(id, inst)| (id, inst.clone())).collect();
        Rewriter { assignment, uses_avx: code.uses_avx, constants }
    }

    fn rewrite_blocks(&self, code: &mut Function) {
        let Assignment { input, allocation, blocks, .. } = self.assignment;
        for (number, &id) in blocks.iter_enumerated() {
            let block = &mut code.blocks[id];
            let old = std::mem::take(&mut block.insts);
            block.insts.reserve(old.len() + 2);
            block.parameters = Vec::new();
            block.successors.iter_mut().for_each(|edge| edge.arguments = Vec::new());
            for (mut inst, number) in old.into_iter().zip(input.insts(number)) {
                block.insts.extend(self.moves(allocation.moves_before(number), inst.origin));
                if !allocation.is_dropped(number) {
                    self.place_operands(&mut inst, allocation.locations(number));
                    block.insts.push(inst);
                }
            }
        }
    }

    fn rewrite_edges(&self, code: &mut Function, narrator: Option<&Narrator>) {
        let Assignment { allocation, blocks, .. } = self.assignment;
        let predecessor_counts = code.predecessor_counts();
        code.order.clear();
        for (number, &id) in blocks.iter_enumerated() {
            code.order.push(id);
            for index in 0..code.blocks[id].successors.len() {
                let moves = allocation.moves_on_edge(number, index);
                if moves.is_empty() {
                    continue;
                }
                let target = code.blocks[id].successors[index].target;
                let is_only_way_in = predecessor_counts[target] == 1;
                let start = self.place_on_edge(code, (id, index), is_only_way_in, moves);
                if let Some(narrator) = narrator {
                    narrator.tell_edge(code, (number, index), start);
                }
            }
        }
    }

    fn place_operands(&self, inst: &mut Inst, locations: &[Location]) {
        let is_exchanged = can_exchange_inputs(inst)
            && inst.operands[0].reg().is_some()
            && locations[0] != locations[1];
        let mut locations = locations.iter().copied();
        for operand in &mut inst.operands {
            let mut slot = None;
            for reg in operand.regs_mut().filter(|reg| reg.physical().is_none()) {
                match locations.next() {
                    Some(Location::Reg(register)) => *reg = Reg::Physical(register),
                    Some(Location::Slot(number)) => slot = Some(self.slot(number)),
                    _ => unreachable!("every operand of an emitted instruction is somewhere"),
                }
            }
            *operand = slot.unwrap_or(*operand);
        }
        if is_exchanged {
            inst.operands.swap(1, 2);
            inst.condition = inst.condition.map(Condition::negated);
        }
    }

    /// Moves on an edge go at whichever end is not shared, or else in a new block between them.
    /// Gives the block and the position of the first.
    fn place_on_edge(
        &self,
        code: &mut Function,
        (from, index): (BlockId, usize),
        is_only_way_in: bool,
        moves: &[Move],
    ) -> (BlockId, usize) {
        let block = &mut code.blocks[from];
        let (edge, origin) = (block.successors[index].clone(), block.terminator().origin);
        let moves = self.moves(moves, origin);
        if block.terminator().opcode == Opcode::Jump {
            let end = block.insts.len() - 1;
            block.insts.splice(end..end, moves);
            (from, end)
        } else if is_only_way_in {
            code.blocks[edge.target].insts.splice(..0, moves);
            (edge.target, 0)
        } else {
            let mut between = Block::new(block.source, edge.frequency);
            between.insts.extend(moves.chain([Inst::new(Opcode::Jump, Size::Quad, &[], origin)]));
            between.successors.push(edge);
            let between = code.add_block(between);
            code.blocks[from].successors[index].target = between;
            (between, 0)
        }
    }

    fn moves(&self, moves: &[Move], near: Origin) -> impl Iterator<Item = Inst> {
        let origin = Origin { value: None, ..near };
        moves.iter().map(move |&step| {
            let (register, bytes, operands) = match step {
                Move::Copy { from, to, size } => (to, size, [to.into(), from.into()]),
                Move::Spill { from, to, size } => (from, size, [self.slot(to), from.into()]),
                Move::Reload { from, to, size } => (to, size, [to.into(), self.slot(from)]),
                Move::Rematerialize { inst, to } => {
                    let mut inst = Inst { origin, ..self.constants[&inst].clone() };
                    inst.operands[0] = to.into();
                    return inst;
                }
            };
            let class = class_of(register);
            let size = Size::of_register(class, bytes.into());
            let is_vex = self.uses_avx && class == Class::Float;
            Inst { is_vex, ..Inst::new(Opcode::Mov, size, &operands, origin) }
        })
    }

    fn slot(&self, slot: regalloc::Slot) -> Operand {
        Address::of(Anchor::Slot(self.assignment.first_slot + slot.index())).into()
    }
}
