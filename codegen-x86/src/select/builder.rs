//! Collecting the selected code.
//!
//! SSA instructions are visited last to first, but each writes its own *run* of machine code in
//! the natural order, and may branch within it. Playing the runs back in reverse gives the function.
//!
//! A user is selected before the value that it uses, so all it can get is the *promise* of a
//! register. Once every promise has been kept, the real registers take their places. That is why
//! a conversion that changes no bits costs nothing: it keeps its promise with its operand's register.

use glass_ssa::{Block, Layout, Op, Value};
use index_vec::IndexVec;
use smallvec::SmallVec;

use super::{Parts, Selector, block_id, part_sizes};
use crate::lir::{
    self, Address, Anchor, BlockId, Condition, Function, Inst, Opcode, Operand, Origin, Reg, Size,
    Successor, Usage, VReg,
};

/// An element of a run.
pub(super) enum Item {
    /// What follows goes in this block.
    Label(BlockId),
    Inst(Inst),
    /// Where the terminator just before leads.
    Edges(SmallVec<[Successor; 2]>),
}

impl Selector<'_> {
    pub fn begin_run(&mut self, value: Value) {
        self.root = value;
        self.origin = Origin { span: self.func.span(value), value: Some(value) };
        self.runs.push(self.stream.len());
    }

    /// The last run of a block to be made is the one that opens it.
    pub fn begin_block(&mut self, block: Block) {
        self.runs.push(self.stream.len());
        self.label(block_id(block));
        let func = self.func;
        let parameters = func.phis(block).flat_map(|phi| self.promise(phi)).map(vreg).collect();
        self.code.blocks[block_id(block)].parameters = parameters;
        if block == func.entry() {
            self.origin = Origin { span: func.span, value: None };
            self.select_entry();
        }
    }

    /// The registers that an instruction's result will be in.
    pub fn promise(&mut self, value: Value) -> Parts {
        let (ty, virtuals) = (self.func.ty(value), &mut self.code.virtuals);
        let first = *self.promised[value].get_or_insert_with(|| {
            let first = virtuals.next_idx();
            virtuals.extend(part_sizes(ty).map(|size| size.max(Size::Long)));
            first
        });
        part_sizes(ty).enumerate().map(|(part, _)| Reg::Virtual(first + part)).collect()
    }

    /// Keeps the promise for a value, if one was made.
    pub fn define(&mut self, value: Value, parts: &[Reg]) {
        let Some(first) = self.promised[value] else { return };
        for (part, &reg) in parts.iter().enumerate() {
            self.keep(first + part, vreg(reg));
        }
    }

    pub fn keep(&mut self, promise: VReg, real: VReg) {
        let virtuals = &mut self.code.virtuals;
        virtuals[real] = virtuals[real].max(virtuals[promise]);
        self.kept.push((promise, real));
    }

    /// Defines whatever is extracted from a call or an `asm` with several results.
    pub fn define_extracts(&mut self, tuple: Value, results: &[Parts]) {
        let func = self.func;
        for user in func.users(tuple) {
            if let Op::Extract(index) = func.op(user) {
                self.define(user, &results[index as usize]);
            }
        }
    }

    pub fn fresh(&mut self, size: Size) -> Reg {
        Reg::Virtual(self.code.virtuals.push(size.max(Size::Long)))
    }

    pub fn new_slot(&mut self, layout: Layout) -> Address {
        Address::of(Anchor::Slot(self.code.slots.push(layout)))
    }

    pub fn emit(&mut self, opcode: Opcode, size: Size, operands: &[Operand]) -> &mut Inst {
        // A call, a return or an `asm` takes the size of a wide register that crosses it.
        let is_wide = |operand: &Operand| match *operand {
            Operand::Input(Reg::Virtual(vreg), _)
            | Operand::Output(Reg::Virtual(vreg), _)
            | Operand::Bound(Reg::Virtual(vreg), _) => self.code.virtuals[vreg] == Size::Wide,
            _ => false,
        };
        let size =
            if self.code.uses_avx && operands.iter().any(is_wide) { Size::Wide } else { size };
        self.stream.push(Item::Inst(Inst::new(opcode, size, operands, self.origin)));
        self.last_inst()
    }

    pub fn last_inst(&mut self) -> &mut Inst {
        match self.stream.last_mut() {
            Some(Item::Inst(inst)) => inst,
            _ => unreachable!("an instruction has just been emitted"),
        }
    }

    /// Emits an instruction whose result goes to a new register, of size `result`.
    pub fn compute(&mut self, result: Size, opcode: Opcode, size: Size, inputs: &[Operand]) -> Reg {
        let result = self.fresh(result);
        self.emit(opcode, size, &[result.into()]).operands.extend_from_slice(inputs);
        result
    }

    pub fn unary(&mut self, opcode: Opcode, size: Size, input: impl Into<Operand>) -> Reg {
        self.compute(size, opcode, size, &[input.into()])
    }

    pub fn binary(
        &mut self,
        opcode: Opcode,
        size: Size,
        left: Reg,
        right: impl Into<Operand>,
    ) -> Reg {
        self.compute(size, opcode, size, &[left.into(), right.into()])
    }

    /// A block within the current SSA block's code, which gets `share` of its executions.
    pub fn new_block(&mut self, share: f32) -> BlockId {
        self.code.blocks.push(lir::Block::new(self.block, self.frequency(self.block) * share))
    }

    /// Gives a block parameters of these sizes.
    pub fn add_parameters(&mut self, block: BlockId, sizes: impl Iterator<Item = Size>) -> Parts {
        let parameters: Parts = sizes.map(|size| self.fresh(size)).collect();
        self.code.blocks[block].parameters = parameters.iter().copied().map(vreg).collect();
        parameters
    }

    pub fn label(&mut self, block: BlockId) {
        self.stream.push(Item::Label(block));
    }

    /// An edge that accounts for all of its target's executions.
    pub fn edge_to(&self, target: BlockId, arguments: &[Reg]) -> Successor {
        let arguments = arguments.iter().copied().map(vreg).collect();
        Successor { target, frequency: self.code.blocks[target].frequency, arguments }
    }

    pub fn terminate(
        &mut self,
        opcode: Opcode,
        operands: &[Operand],
        edges: impl IntoIterator<Item = Successor>,
    ) {
        self.emit(opcode, Size::Quad, operands);
        self.stream.push(Item::Edges(edges.into_iter().collect()));
    }

    pub fn jump(&mut self, edge: Successor) {
        self.terminate(Opcode::Jump, &[], [edge]);
    }

    pub fn branch(&mut self, condition: Condition, taken: Successor, other: Successor) {
        self.emit(Opcode::Branch, Size::Quad, &[]).condition = Some(condition);
        self.stream.push(Item::Edges([taken, other].into()));
    }

    /// Plays the runs back.
    pub fn finish(mut self) -> Function {
        let mut current = block_id(self.func.entry());
        let mut insts = Vec::new();
        for &start in self.runs.iter().rev() {
            for item in self.stream.drain(start..) {
                match item {
                    Item::Label(block) => current = block,
                    Item::Inst(inst) => insts.push(inst),
                    Item::Edges(edges) => {
                        self.code.order.push(current);
                        self.code.blocks[current].insts.append(&mut insts);
                        self.code.blocks[current].successors = edges;
                    }
                }
            }
        }
        self.code.holders = self.promised;
        renumber(&mut self.code, &self.kept);
        self.code
    }
}

/// Replaces promises by real registers, and numbers those in the order of their definitions.
fn renumber(code: &mut Function, kept: &[(VReg, VReg)]) {
    let mut numbers: IndexVec<VReg, Option<VReg>> = code.virtuals.iter().map(|_| None).collect();
    let mut sizes = IndexVec::new();
    let mut number = |old: VReg| numbers[old] = Some(sizes.push(code.virtuals[old]));
    for block in code.order.iter().map(|&id| &code.blocks[id]) {
        block.parameters.iter().copied().for_each(&mut number);
        for inst in &block.insts {
            inst.visit_virtuals(Usage::Write, &mut number);
        }
    }
    // A promise may be kept with another promise, which was then kept later.
    for &(promise, real) in kept.iter().rev() {
        numbers[promise] = numbers[real];
    }
    code.virtuals = sizes;
    code.rename(|old| numbers[old].expect("every promise of a register is kept"));
}

pub(super) fn vreg(reg: Reg) -> VReg {
    reg.virtual_register().expect("values are in virtual registers until allocation")
}
