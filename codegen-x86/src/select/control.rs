//! Jumps and branches.
//!
//! A phi becomes a parameter of its block, and its operands become the arguments of the edges.
//! Some edges get a small block of their own, a *landing*. It is the place for a constant that only
//! that edge needs. And since a jump through a table cannot be redirected once the table is written,
//! it is the place where the allocator can put that edge's moves.

use glass_source::Symbol;
use glass_ssa::{Edge, Value};

use super::builder::vreg;
use super::{Selected, Selector, block_id};
use crate::lir::{BlockId, Condition, Opcode, Reg, Size, Successor};

impl Selector<'_> {
    pub fn select_jump(&mut self) {
        let edge = self.successor(Edge::new(self.block, 0));
        self.jump(edge);
    }

    pub fn select_branch(&mut self, truth: Value) {
        let func = self.func;
        let mut landings = Vec::new();
        let [taken, other] = [0, 1].map(|index| {
            let edge = Edge::new(self.block, index);
            let mut arguments = func.phis(func.target(edge)).map(|phi| func.phi_arg(phi, edge));
            match arguments
                .any(|value| func.op(value).is_immediate() || self.is_fixed_address(value))
            {
                true => self.landing(edge, &mut landings),
                false => self.successor(edge),
            }
        });
        let condition = self.flags(truth);
        self.branch(condition, taken, other);
        self.fill_landings(&landings);
    }

    pub fn select_indirect_jump(&mut self, address: Value, labels: &[Symbol]) {
        let mut landings = Vec::new();
        let edges: Vec<Successor> =
            self.func.outgoing(self.block).map(|edge| self.landing(edge, &mut landings)).collect();
        self.code.labels.extend(labels.iter().zip(&edges).map(|(&name, edge)| (name, edge.target)));
        let target = self.reg_or_memory(address, Size::Quad);
        self.terminate(Opcode::JumpTo, &[target], edges);
        self.fill_landings(&landings);
    }

    /// An edge straight to the target, with the values for its phis.
    fn successor(&mut self, edge: Edge) -> Successor {
        let (func, target) = (self.func, self.func.target(edge));
        let parts = func.phis(target).flat_map(|phi| self.parts_in_place(func.phi_arg(phi, edge)));
        let arguments = parts.map(vreg).collect();
        Successor {
            target: block_id(target),
            frequency: self.frequency(self.block) * self.probability(edge),
            arguments,
        }
    }

    pub fn probability(&self, edge: Edge) -> f32 {
        self.estimates.as_ref().map_or(1.0, |(frequencies, _)| frequencies.probability(edge) as f32)
    }

    /// An edge to a block that has no other predecessor and no parameters.
    pub fn landing(&mut self, edge: Edge, landings: &mut Vec<(BlockId, Edge)>) -> Successor {
        let block = self.new_block(self.probability(edge));
        landings.push((block, edge));
        self.edge_to(block, &[])
    }

    pub fn fill_landings(&mut self, landings: &[(BlockId, Edge)]) {
        for &(block, edge) in landings {
            self.label(block);
            let frequency = self.code.blocks[block].frequency;
            let edge = Successor { frequency, ..self.successor(edge) };
            self.jump(edge);
        }
    }

    /// Ends a block with a jump that is taken as often as `from` runs.
    pub fn jump_from(&mut self, from: BlockId, to: BlockId, arguments: &[Reg]) {
        self.jump(Successor {
            frequency: self.code.blocks[from].frequency,
            ..self.edge_to(to, arguments)
        });
    }

    pub fn select_bounds_check(&mut self, args: &[Value]) -> Selected<()> {
        let (failure, success) = (self.new_block(1e-6), self.new_block(1.0));
        let operands = [self.reg(args[0]).into(), self.reg_or_immediate(args[1])];
        self.emit(Opcode::Cmp, Size::Quad, &operands);
        self.branch(Condition::Below, self.edge_to(success, &[]), self.edge_to(failure, &[]));

        self.label(failure);
        let handler = self.target(args[2]);
        self.call_with_scalars(handler, &[args[0], args[1], args[3]], &[])?;
        self.terminate(Opcode::Unreachable, &[], []);
        self.label(success);
        Ok(())
    }
}
