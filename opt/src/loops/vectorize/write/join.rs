//! A block where several ways meet, each with its own values for the block's phis.

use glass_source::Span;
use glass_ssa::{Block, Edge, Func, Likelihood, Op, Type, Value};

pub struct Join {
    pub block: Block,
    pub values: Vec<Value>,
    pub span: Span,
}

impl Join {
    pub fn new(func: &mut Func, label: &str, types: &[Type], span: Span) -> Join {
        let block = func.add_block(Some(label.into()));
        Join::in_block(func, block, types, span)
    }

    /// Makes one of a block that no edge leads to yet.
    pub fn in_block(func: &mut Func, block: Block, types: &[Type], span: Span) -> Join {
        let values = types.iter().map(|&ty| func.add_phi(block, ty, span)).collect();
        Join { block, values, span }
    }

    /// Says what an edge that leads here brings.
    pub fn arrive(&self, func: &mut Func, edge: Edge, values: &[Value]) {
        for (&phi, &value) in self.values.iter().zip(values) {
            func.set_phi_arg(phi, edge, value);
        }
    }

    /// Ends a block by coming here unless a condition holds. Gives a new block for when it does.
    pub fn unless(
        &self,
        func: &mut Func,
        block: Block,
        condition: Value,
        likelihood: Likelihood,
        values: &[Value],
    ) -> Block {
        let next = func.add_block(None);
        func.terminate(block, Op::Branch(likelihood), &[condition], &[next, self.block], self.span);
        self.arrive(func, Edge::new(block, 1), values);
        next
    }

    /// Ends a block by coming here.
    pub fn jump_from(&self, func: &mut Func, block: Block, values: &[Value]) {
        func.terminate(block, Op::Jump, &[], &[self.block], self.span);
        self.arrive(func, Edge::new(block, 0), values);
    }
}
