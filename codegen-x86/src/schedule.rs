//! `schedule`: list scheduling, which starts slow instructions early and fills the wait.
//!
//! ```text
//!   movl (%rdi), %eax             movl (%rdi), %eax
//!   imull %eax, %eax   waits      movl (%rsi), %edx
//!   movl (%rsi), %edx             imull %eax, %eax
//!   imull %edx, %edx   waits      imull %edx, %edx
//! ```
//!
//! An instruction must stay after another if one of them writes a register or memory that the other
//! touches. That gives a graph, whose longest path no order can beat. Cycle by cycle, we issue the
//! instructions whose inputs are ready, those with the longest path still ahead of them first.
//!
//! It runs after allocation, so it can cause no spill. Nearly everything overwrites the flags, so an
//! instruction that sets them on purpose is glued to those that test them, and they move as a unit.
//!
//! Today's processors do this themselves, over hundreds of instructions. So the gain is small, and
//! only `-O3` pays for it.

use std::ops::Range;

use glass_ssa::Remark;

use crate::lir::{
    Address, Anchor, BlockId, Edit, Effect, Function, Inst, Journal, Opcode, RegisterSet, Stability,
};

/// How many instructions the model of the machine starts in one cycle.
const ISSUE_WIDTH: u32 = 4;
/// Longer stretches are cut, since the graph costs the square of their length.
const MAX_UNITS: usize = 64;

/// Instructions that move together.
struct Unit {
    insts: Range<usize>,
    read: RegisterSet,
    written: RegisterSet,
    latency: u32,
}

/// For each unit, the earlier ones that it must follow, each with how many cycles it must wait.
type Dependences = Vec<Vec<(usize, u32)>>;

pub(crate) fn run(code: &mut Function) {
    for &id in &code.order {
        let insts = &mut code.blocks[id].insts;
        let units = units(insts);
        let stays = |unit: &Unit| {
            insts[unit.insts.clone()]
                .iter()
                .any(|it| it.is_barrier() || it.properties().effect == Effect::X87)
        };
        let regions: Vec<&[Unit]> =
            units.split(stays).flat_map(|free| free.chunks(MAX_UNITS)).collect();
        for region in regions.into_iter().filter(|region| region.len() > 2) {
            reorder(id, insts, region, &mut code.log);
        }
    }
}

fn reorder(block: BlockId, insts: &mut [Inst], units: &[Unit], log: &mut Journal) {
    let dependences = dependences(insts, units);
    let order = list_schedule(units, &dependences);
    let before = cycles(units, &dependences, 0..units.len());
    let after = cycles(units, &dependences, order.iter().copied());
    let whole = units[0].insts.start..units[units.len() - 1].insts.end;
    let explain = || {
        Remark::routine(format!(
            "reordered {} instructions, to take {after} cycles rather than {before}",
            whole.len()
        ))
        .note("that is on a machine that issues four instructions a cycle, in order")
    };
    if after < before
        && log.begin_rewrite("stretches reordered", insts[whole.start].origin.span, explain)
    {
        let reordered: Vec<Inst> =
            order.iter().flat_map(|&unit| &insts[units[unit].insts.clone()]).cloned().collect();
        insts[whole.clone()].clone_from_slice(&reordered);
        log.record(|| Edit::Splice(block, whole, reordered));
    }
}

fn list_schedule(units: &[Unit], dependences: &Dependences) -> Vec<usize> {
    let mut path_ahead: Vec<u32> = units.iter().map(|unit| unit.latency).collect();
    for unit in (0..units.len()).rev() {
        for &(earlier, wait) in &dependences[unit] {
            path_ahead[earlier] = path_ahead[earlier].max(wait + path_ahead[unit]);
        }
    }
    let mut issued_at: Vec<Option<u32>> = vec![None; units.len()];
    let mut order = Vec::with_capacity(units.len());
    for cycle in 0.. {
        for _ in 0..ISSUE_WIDTH {
            let is_met = |&(earlier, wait): &(usize, u32)| {
                issued_at[earlier].is_some_and(|at| at + wait <= cycle)
            };
            let ready = (0..units.len())
                .filter(|&unit| issued_at[unit].is_none() && dependences[unit].iter().all(is_met));
            let Some(best) = ready.rev().max_by_key(|&unit| path_ahead[unit]) else { break };
            issued_at[best] = Some(cycle);
            order.push(best);
        }
        if order.len() == units.len() {
            break;
        }
    }
    order
}

/// When the last result is ready, if the units are issued in this order.
fn cycles(units: &[Unit], dependences: &Dependences, order: impl Iterator<Item = usize>) -> u32 {
    let (mut issued_at, mut slot, mut end) = (vec![0; units.len()], 0, 0);
    for unit in order {
        let ready =
            dependences[unit].iter().map(|&(earlier, wait)| issued_at[earlier] + wait).max();
        slot = u32::max(slot, ready.unwrap_or(0) * ISSUE_WIDTH);
        issued_at[unit] = slot / ISSUE_WIDTH;
        end = end.max(issued_at[unit] + units[unit].latency);
        slot += 1;
    }
    end
}

/// Cuts a block wherever the flags are not live.
fn units(insts: &[Inst]) -> Vec<Unit> {
    let (mut units, mut are_flags_live) = (Vec::<Unit>::new(), false);
    for (position, inst) in insts.iter().enumerate().rev() {
        let (read, written) = inst.physical_registers();
        let mut unit =
            Unit { insts: position..position + 1, read, written, latency: latency(inst) };
        if let Some(rest) = units.pop_if(|_| are_flags_live) {
            unit.insts.end = rest.insts.end;
            unit.read |= rest.read;
            unit.written |= rest.written;
            unit.latency += rest.latency;
        }
        units.push(unit);
        are_flags_live = inst.flags().are_read() || (are_flags_live && !inst.flags().are_written());
    }
    units.reverse();
    units
}

fn dependences(insts: &[Inst], units: &[Unit]) -> Dependences {
    let wait = |earlier: &Unit, later: &Unit| {
        let mut pairs =
            earlier.insts.clone().flat_map(|a| later.insts.clone().map(move |b| (a, b)));
        if !(earlier.written & later.read).is_empty() {
            Some(earlier.latency)
        } else if !((earlier.read | earlier.written) & later.written).is_empty() {
            Some(0)
        } else {
            pairs.any(|(a, b)| may_conflict(&insts[a], &insts[b])).then_some(0)
        }
    };
    let after = |later: usize| {
        (0..later)
            .filter_map(|earlier| Some((earlier, wait(&units[earlier], &units[later])?)))
            .collect()
    };
    (0..units.len()).map(after).collect()
}

/// Whether two instructions may touch the same memory, with at least one of them writing it.
fn may_conflict(a: &Inst, b: &Inst) -> bool {
    let (Some((first, first_bytes)), Some((second, second_bytes))) = (access(a), access(b)) else {
        return false;
    };
    let is_apart = match (first.anchor, second.anchor) {
        (Anchor::Slot(one), Anchor::Slot(other)) if one != other => true,
        // Had the registers changed in between, that would already order the two.
        _ if Address { offset: second.offset, ..*first } == *second => {
            first.offset + first_bytes <= second.offset
                || second.offset + second_bytes <= first.offset
        }
        _ => false,
    };
    (a.stores() || b.stores()) && !is_apart
}

/// The memory that an instruction touches, and how many bytes, unless it never changes.
fn access(inst: &Inst) -> Option<(&Address, i32)> {
    let (address, role) =
        inst.explicit().find_map(|(operand, role)| Some((operand.address()?, role)))?;
    let is_constant =
        inst.stability == Stability::Constant || matches!(address.anchor, Anchor::Constant(_));
    (inst.opcode != Opcode::Lea && !is_constant)
        .then_some((address, inst.bytes_in_role(role).into()))
}

/// About how many cycles pass before an instruction's result can be used.
fn latency(inst: &Inst) -> u32 {
    use Opcode::*;
    let work = match inst.opcode {
        Div | Idiv | Fdiv | Fsqrt => 14,
        Cvtsi2ss | Cvtsi2sd | Cvttss2si | Cvttsd2si | Cvtss2sd | Cvtsd2ss => 5,
        Imul | ImulBy | MulWide | ImulWide | Fadd | Fsub | Fmul | MovBits | Bsr | Popcnt | Fmin
        | Fmax | Fcmp => 3,
        Named => 2,
        _ => 1,
    };
    work + if inst.loads() { 4 } else { 0 }
}
