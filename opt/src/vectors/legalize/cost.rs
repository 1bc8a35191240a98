//! What one instruction will cost: a dry run of the pass, which writes nothing.
//!
//! A cost model tries each loop at several lengths, and so asks about the same shuffles again and again.
//! Those take a search, so their answers are remembered.

use std::cell::RefCell;

use glass_ssa::{Access, Align, Func, Op, Type, Value};
use glass_target::Extensions;
use rustc_hash::FxHashMap;

use super::Legalizer;
use super::graph::{Kind, Node, View};
use super::known::Known;
use crate::vectors::VectorUnit;

/// When so many answers are remembered, they are all forgotten.
const MOST_ANSWERS: usize = 4096;

thread_local! {
    static ANSWERS: RefCell<FxHashMap<Question, u32>> = RefCell::default();
}

/// All that a dry run depends on, so that what has been asked before cannot change an answer.
#[derive(PartialEq, Eq, Hash)]
struct Question {
    machine: (&'static str, Extensions),
    /// The instructions, each with whether it may stay scattered.
    instructions: Vec<(Op, Type, bool)>,
    sibling_count: usize,
    operands: Vec<Operand>,
    /// The nodes that stand for the operands, each with its type and its period.
    nodes: Vec<(Option<Kind>, Type, Option<usize>)>,
}

#[derive(PartialEq, Eq, Hash)]
enum Operand {
    Scalar(Node),
    Vector(Type, View, Option<Known>),
}

/// What `legalize` would make of one instruction. Shuffles of the same vectors share their cost equally.
pub fn cost(unit: VectorUnit, func: &Func, value: Value) -> u32 {
    if func.op(value) == Op::Phi {
        return 0;
    }
    let mut legalizer = Legalizer::new(func, unit);
    func.args(value).iter().for_each(|&operand| legalizer.stand_in_for(operand));
    let siblings = super::siblings(func, value);
    if !matches!(func.op(value), Op::Shuffle(_) | Op::SetLane(_) | Op::Convert(_)) {
        return legalizer.share_of(&siblings);
    }
    let question = legalizer.question(value, &siblings);
    ANSWERS.with_borrow_mut(|answers| {
        if answers.len() >= MOST_ANSWERS {
            answers.clear();
        }
        *answers.entry(question).or_insert_with(|| legalizer.share_of(&siblings))
    })
}

impl Legalizer<'_> {
    /// Gives an operand the view that it would have had.
    fn stand_in_for(&mut self, operand: Value) {
        let func = self.func;
        let ty = func.ty(operand);
        if !ty.is_vector() || func.op(operand).is_immediate() || self.views.contains_key(&operand) {
            return;
        }
        if self.may_stay_scattered(operand) || matches!(func.op(operand), Op::Load(_)) {
            func.args(operand).iter().for_each(|&inner| self.stand_in_for(inner));
            return self.legalize(operand);
        }
        let piece = self.piece_type(ty);
        let count = ty.bytes().div_ceil(piece.bytes()) as usize;
        let registers: Vec<Node> = if func.op(operand) == Op::Splat {
            let register = self.graph.given(operand, piece);
            self.graph.nodes[register].period = Some(super::lane_bytes(ty));
            vec![register; count]
        } else {
            (0..count).map(|_| self.graph.given(operand, piece)).collect()
        };
        let view = self.view_of_registers(&registers, ty.bytes() as usize);
        self.views.insert(operand, view);
    }

    /// What some instructions cost on average.
    fn share_of(&mut self, instructions: &[Value]) -> u32 {
        let before = self.graph.committed_cost;
        instructions.iter().for_each(|&value| self.legalize(value));
        (self.graph.committed_cost - before).div_ceil(instructions.len() as u32)
    }

    fn question(&mut self, value: Value, siblings: &[Value]) -> Question {
        let func = self.func;
        let mut operands = Vec::new();
        for &operand in func.args(value) {
            let ty = func.ty(operand);
            let known = matches!(func.op(value), Op::Convert(_)).then(|| self.known(operand));
            operands.push(match ty {
                Type::Vector(_) => Operand::Vector(ty, self.view(operand), known),
                _ => Operand::Scalar(self.scalar(operand)),
            });
        }
        let describe = |&it: &Value| (func.op(it), func.ty(it), self.may_stay_scattered(it));
        let instructions = siblings.iter().map(describe).collect();
        let nodes = self
            .graph
            .nodes
            .iter()
            .map(|node| (essence(&node.kind), node.ty, node.period))
            .collect();
        self.graph.anchor = Some(value);
        let sibling_count = self.sibling_count();
        Question { machine: self.unit.identity(), instructions, sibling_count, operands, nodes }
    }
}

/// A node, less what does not bear on any cost.
fn essence(kind: &Kind) -> Option<Kind> {
    let mut kind = kind.clone();
    match &mut kind {
        Kind::Given(_) => return None,
        Kind::Operation(operation) => {
            if matches!(operation.op, Op::Load(access) if access.is_plain()) {
                operation.op = Op::Load(Access::aligned(Align::BYTE));
            }
        }
        Kind::Constant(_) | Kind::Undefined => {}
    }
    Some(kind)
}
