//! Redundant loads, stores and moves.

use smallvec::smallvec;

use super::{Replacement, Rule, Window, as_move, instead, mentions, only, register};
use crate::lir::Opcode::{self, Mov};
use crate::lir::{Inst, Operand, Role, Size};

pub(super) const RULES: &[Rule] = &[
    Rule { starts: &[Mov], length: 2, apply: neighbouring_stores, why: "one store covers both" },
    Rule {
        starts: &[Mov],
        length: 2,
        apply: jump_through_memory,
        why: "the jump can read its target",
    },
    Rule { starts: &[Mov], length: 1, apply: move_to_itself, why: "it changes nothing" },
    Rule { starts: &[Mov], length: 2, apply: move_back, why: "the value is still there" },
    Rule {
        starts: &[Mov],
        length: 2,
        apply: load_after_store,
        why: "the value is still in a register",
    },
    Rule {
        starts: &[Mov],
        length: 2,
        apply: store_over_store,
        why: "nothing reads the first value",
    },
    Rule {
        starts: &[Mov],
        length: 2,
        apply: store_of_constant,
        why: "a store can hold the constant",
    },
    Rule {
        starts: &[Mov],
        length: 3,
        apply: update_in_place,
        why: "memory can be changed where it is",
    },
    Rule {
        starts: &[],
        length: 2,
        apply: compute_in_place,
        why: "the result can go straight there",
    },
    Rule { starts: &[Mov], length: 2, apply: read_in_place, why: "the operand can stay in memory" },
];

fn move_to_itself(window: &Window) -> Option<Replacement> {
    as_move(&window[0]).filter(|(to, from)| to == from).map(|_| smallvec![])
}

/// Two moves of one size, each as its destination and source.
fn two_moves(window: &Window) -> Option<[(Operand, Operand); 2]> {
    Some([as_move(&window[0])?, as_move(&window[1])?]).filter(|_| window[0].size == window[1].size)
}

/// `mov a, b; mov b, a`
fn move_back(window: &Window) -> Option<Replacement> {
    let [(b, a), second] = two_moves(window)?;
    let has_moved = register(&b).is_some_and(|b| mentions(&a, b));
    if second != (a, b) || has_moved {
        return None;
    }
    only(window[0].clone())
}

/// `mov a, (m); mov (m), b`
fn load_after_store(window: &Window) -> Option<Replacement> {
    let [(stored @ Operand::Mem(_), value), (to, loaded)] = two_moves(window)? else { return None };
    let copy = || Inst { operands: smallvec![to, value], ..window[1].clone() };
    (stored == loaded).then(|| smallvec![window[0].clone(), copy()])
}

/// `mov a, (m); mov b, (m)`
fn store_over_store(window: &Window) -> Option<Replacement> {
    let [(first @ Operand::Mem(_), _), (second, _)] = two_moves(window)? else { return None };
    (first == second).then(|| smallvec![window[1].clone()])
}

/// `movl $0, (m); movl $0, 4(m)`
fn neighbouring_stores(window: &Window) -> Option<Replacement> {
    let [(Operand::Mem(first), Operand::Imm(low)), (Operand::Mem(second), Operand::Imm(high))] =
        two_moves(window)?
    else {
        return None;
    };
    let bytes = Some(window[0].size.bytes())
        .filter(|&bytes| bytes < 8 && second == first.plus(bytes.into()))?;
    let both = i32::try_from(high << (8 * bytes) | low & ((1 << (8 * bytes)) - 1)).ok()?;
    instead(
        &window[0],
        Mov,
        Size::at_most(2 * u64::from(bytes)),
        &[first.into(), i64::from(both).into()],
    )
}

/// `mov (m), a; jmp *a`
fn jump_through_memory(window: &Window) -> Option<Replacement> {
    let (temporary, target) = as_move(&window[0]).filter(|_| window[1].opcode == Opcode::JumpTo)?;
    let is_private = register(&temporary).is_some_and(|it| !window.live().has(it));
    let is_pair = window[1].operands[0] == temporary
        && window[0].size == Size::Quad
        && target.address().is_some();
    if !is_pair || !is_private {
        return None;
    }
    let operands = [&[target], &window[1].operands[1..]].concat();
    instead(&window[1], Opcode::JumpTo, Size::Quad, &operands)
}

/// `mov $1, a; mov a, (m)`
fn store_of_constant(window: &Window) -> Option<Replacement> {
    let ((temporary, Operand::Imm(number)), (to @ Operand::Mem(_), from)) =
        (as_move(&window[0])?, as_move(&window[1])?)
    else {
        return None;
    };
    let is_private =
        register(&temporary).is_some_and(|it| !window.live().has(it) && !mentions(&to, it));
    let fits = (0..=i32::MAX.into()).contains(&number) && window[1].size >= Size::Long;
    (from == temporary && is_private && fits)
        .then(|| instead(&window[1], Mov, window[1].size, &[to, number.into()]))?
}

/// `mov (m), a; add x, a; mov a, (m)`
fn update_in_place(window: &Window) -> Option<Replacement> {
    use Opcode::*;
    let (operation, (temporary, memory @ Operand::Mem(_))) = (&window[1], as_move(&window[0])?)
    else {
        return None;
    };
    let scratch =
        register(&temporary).filter(|&it| !window.live().has(it) && !mentions(&memory, it))?;
    let is_update = matches!(
        operation.opcode,
        Add | Sub | And | Or | Xor | Inc | Dec | Neg | Not | Shl | Shr | Sar
    ) && operation.operands[0] == temporary
        && operation.operands[2..]
            .iter()
            .all(|other| other.address().is_none() && !mentions(other, scratch))
        && as_move(&window[2]) == Some((memory, temporary))
        && [window[0].size, window[2].size] == [operation.size; 2];
    let mut update = is_update.then(|| operation.clone())?;
    update.operands[..2].fill(memory);
    only(update)
}

/// `mov (m), a; add a, b`
fn read_in_place(window: &Window) -> Option<Replacement> {
    let (user, (temporary, memory @ Operand::Mem(_))) = (&window[1], as_move(&window[0])?) else {
        return None;
    };
    let scratch = register(&temporary).filter(|&it| !window.live().has(it))?;
    let position = user.operands.iter().position(|&operand| operand == temporary)?;
    let role = *user
        .properties()
        .roles
        .get(position)
        .filter(|role| matches!(role, Role::Read | Role::ReadAs(_)))?;
    let mut others = user.operands.iter().enumerate().filter(|&(other, _)| other != position);
    // A vector in memory would have to be aligned.
    let is_possible = user.bytes_in_role(role) <= window[0].size.bytes().min(8)
        && others.all(|(_, operand)| operand.address().is_none() && !mentions(operand, scratch))
        && !user.is_barrier();
    let mut direct = is_possible.then(|| user.clone())?;
    direct.operands[position] = memory;
    only(direct)
}

/// `lea x, a; mov a, b`
fn compute_in_place(window: &Window) -> Option<Replacement> {
    let (first, (to, from)) = (&window[0], as_move(&window[1])?);
    let roles = first.properties().roles;
    let is_free = roles.first() == Some(&Role::Write)
        && !roles.contains(&Role::Tied)
        && first.opcode != Opcode::Set;
    let is_private =
        register(&to).is_some() && register(&from).is_some_and(|it| !window.live().has(it));
    let mut direct = (is_free && is_private && first.operands[0] == from && !first.is_barrier())
        .then(|| first.clone())?;
    direct.operands[0] = to;
    only(direct)
}
