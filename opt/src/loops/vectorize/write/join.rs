//! A block where several ways meet, each with its own values for the block's phis.

use glass_source::Span;
use glass_ssa::{Block, Edge, Func, Op, Type, Value};

pub struct Join {
    pub block: Block,
    pub values: Vec<Value>,
    span: Span,
}

impl Join {
    pub fn new(func: &mut Func, label: &str, types: &[Type], span: Span) -> Join {
        let block = func.add_block(Some(label.into()));
        let values = types.iter().map(|&ty| func.add_phi(block, ty, span)).collect();
        Join { block, values, span }
    }

    /// Says what an edge that leads here brings.
    pub fn arrive(&self, func: &mut Func, edge: Edge, values: &[Value]) {
        for (&phi, &value) in self.values.iter().zip(values) {
            func.set_phi_arg(phi, edge, value);
        }
    }

    /// Ends a block by coming here.
    pub fn jump_from(&self, func: &mut Func, block: Block, values: &[Value]) {
        func.terminate(block, Op::Jump, &[], &[self.block], self.span);
        self.arrive(func, Edge::new(block, 0), values);
    }
}
