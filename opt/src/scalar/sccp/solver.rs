//! Finds, in one search, which edges can be taken and which values are constant.
//!
//! What we know of a value only ever moves down this ladder:
//!
//! ```text
//!            unseen              it has not been computed yet
//!     …  -1    0    1    2  …    it has had this one result
//!            varying             it may have several
//! ```
//!
//! So each value changes at most twice, each change revisits its users, and the cost is linear.

use glass_ssa::{Bits, Block, Edge, Func, Op, Value};
use index_vec::IndexVec;
use smallvec::SmallVec;

use crate::scalar::simplify_cfg::edge_taken;

/// A rung of the ladder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Knowledge {
    Unseen,
    Constant(u128),
    Varying,
}

impl Knowledge {
    /// What is known of a value that may be either.
    fn meet(self, other: Knowledge) -> Knowledge {
        match (self, other) {
            (Knowledge::Unseen, known) | (known, Knowledge::Unseen) => known,
            _ if self == other => self,
            _ => Knowledge::Varying,
        }
    }
}

/// The state of the search, and in the end its result.
pub struct Solution {
    values: IndexVec<Value, Knowledge>,
    reached: IndexVec<Block, bool>,
    /// For each block, which of its edges can be taken.
    taken: IndexVec<Block, SmallVec<[bool; 16]>>,
    new_edges: Vec<Edge>,
    changed_values: Vec<Value>,
}

impl Solution {
    /// Follows new edges and changed values until there are none.
    pub fn find(func: &Func) -> Solution {
        let mut solution = Solution {
            values: func.value_table(Knowledge::Unseen),
            reached: func.block_table(false),
            taken: func.block_table(SmallVec::new()),
            new_edges: Vec::new(),
            changed_values: Vec::new(),
        };
        solution.reach(func, func.entry());
        loop {
            if let Some(value) = solution.changed_values.pop() {
                solution.revisit_users(func, value);
            } else if let Some(edge) = solution.new_edges.pop() {
                solution.cross(func, edge);
            } else {
                return solution;
            }
        }
    }

    /// What is known of a value.
    pub fn of(&self, func: &Func, value: Value) -> Knowledge {
        match func.op(value) {
            Op::Const(bits) => Knowledge::Constant(bits.get()),
            Op::Vector(_) | Op::Undef | Op::Global(_) => Knowledge::Varying,
            _ => self.values[value],
        }
    }

    /// Whether a block can run.
    pub fn is_reached(&self, block: Block) -> bool {
        self.reached[block]
    }

    /// A phi listens only to the edges that can be taken.
    fn cross(&mut self, func: &Func, edge: Edge) {
        let block = func.target(edge);
        for phi in func.phis(block) {
            self.learn(phi, self.of(func, func.phi_arg(phi, edge)));
        }
        if !self.reached[block] {
            self.reach(func, block);
        }
    }

    fn reach(&mut self, func: &Func, block: Block) {
        self.reached[block] = true;
        self.taken[block].resize(func.successors(block).len(), false);
        for value in func.instructions(block).filter(|&value| !matches!(func.op(value), Op::Phi)) {
            self.visit(func, value);
        }
    }

    fn revisit_users(&mut self, func: &Func, value: Value) {
        for link in func.uses(value) {
            let block = func.home(link.user);
            if !self.reached[block] || self.values[link.user] == Knowledge::Varying {
                continue;
            }
            if !matches!(func.op(link.user), Op::Phi) {
                self.visit(func, link.user);
            } else if self.is_taken(func.incoming(block)[link.index as usize]) {
                self.learn(link.user, self.values[value]);
            }
        }
    }

    fn visit(&mut self, func: &Func, value: Value) {
        match func.op(value) {
            op if op.is_terminator() => self.take_edges(func, value),
            op if op.is_pure() => self.learn(value, self.evaluate(func, value)),
            _ => self.learn(value, Knowledge::Varying),
        }
    }

    fn evaluate(&self, func: &Func, value: Value) -> Knowledge {
        if let (Op::Select, &[condition, if_true, if_false]) = (func.op(value), func.args(value)) {
            return match self.of(func, condition) {
                Knowledge::Constant(0) => self.of(func, if_false),
                Knowledge::Constant(_) => self.of(func, if_true),
                _ => self.of(func, if_true).meet(self.of(func, if_false)),
            };
        }
        let mut operands = SmallVec::<[u128; 2]>::new();
        for &arg in func.args(value) {
            match self.of(func, arg) {
                Knowledge::Constant(bits) => operands.push(bits),
                not_constant => return not_constant,
            }
        }
        func.fold(value, &operands).map_or(Knowledge::Varying, Knowledge::Constant)
    }

    fn take_edges(&mut self, func: &Func, terminator: Value) {
        let block = func.home(terminator);
        let only = match func.args(terminator).first().map(|&selector| self.of(func, selector)) {
            Some(Knowledge::Constant(bits)) => edge_taken(func, block, Op::Const(Bits::new(bits))),
            _ => None,
        };
        for edge in func.outgoing(block) {
            let is_possible = only.is_none_or(|only| only == edge);
            if is_possible && !self.is_taken(edge) {
                self.taken[block][edge.index as usize] = true;
                self.new_edges.push(edge);
            }
        }
    }

    fn is_taken(&self, edge: Edge) -> bool {
        self.reached[edge.from] && self.taken[edge.from][edge.index as usize]
    }

    fn learn(&mut self, value: Value, knowledge: Knowledge) {
        let before = self.values[value];
        let after = before.meet(knowledge);
        self.values[value] = after;
        // A value is first seen before its users are, so only a later change is news to them.
        if after != before && before != Knowledge::Unseen {
            self.changed_values.push(value);
        }
    }
}
