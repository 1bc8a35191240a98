//! The low-level IR: x86-64 instructions, in blocks.
//!
//! One representation serves from selection to printing, and each step takes some freedom out of it:
//!
//! ```text
//!   after selection             after allocation            after the frame is laid out
//!   v3 = addl v1, slot0+4       addl slot0+4, %edi          addl 12(%rsp), %edi
//!   jmp b2(v3)                  jmp b2                      jmp b2
//! ```
//!
//! At first the code is in SSA form over virtual registers, with block parameters for phis.
//! Afterwards it names machine registers, and means exactly what the machine would do.
//!
//! Every block ends in one terminator and names all its successors. Whether a successor is reached
//! by a jump or by falling through is left to the printer. Flags are never live into a block.

mod condition;
mod form;
mod inst;
mod journal;
mod liveness;
mod opcode;
mod operand;
mod register;
mod template;

use glass_source::{Span, Symbol};
use glass_ssa::{Align, Layout, Log, Value};
use index_vec::IndexVec;
use smallvec::SmallVec;

pub use condition::Condition;
pub use form::Form;
pub use glass_regalloc::VReg;
pub use inst::{Inst, Origin, Stability, Usage};
pub(crate) use journal::place;
pub use journal::{Edit, Journal, Spliced};
pub(crate) use liveness::Live;
pub use opcode::{Effect, Flags, Opcode, Properties, Role, Suffix};
pub use operand::{Address, Anchor, Operand, Reference, Reg, Size, Unwind};
pub use register::*;
pub use template::{Binding, Fragment, Style};

index_vec::define_index_type! {
    /// A block of machine code.
    pub struct BlockId = u32;
    DISPLAY_FORMAT = "L{}";
    DEBUG_FORMAT = "L{}";
}

index_vec::define_index_type! {
    /// An object in the stack frame: a local variable, a temporary, or a spilled register.
    pub struct SlotId = u32;
}

index_vec::define_index_type! {
    /// A number that is kept in memory, because no instruction can hold it.
    pub struct ConstantId = u32;
}

index_vec::define_index_type! {
    /// A jump table.
    pub struct TableId = u32;
}

/// The machine code of one function. Its `Display` is the dump.
#[derive(Clone, Debug)]
pub struct Function {
    /// Its symbol.
    pub name: Symbol,
    /// Its definition in the source.
    pub span: Span,
    /// Every block ever made. Those missing from `order` are gone.
    pub blocks: IndexVec<BlockId, Block>,
    /// The blocks in the order of the text. The first is the entry, and has no predecessors.
    pub order: Vec<BlockId>,
    /// What each virtual register holds: `Long`, `Quad`, `Float`, `Double`, `Floats` or `Wide`.
    pub virtuals: IndexVec<VReg, Size>,
    /// The virtual register that holds each SSA value, or its low part, if one does.
    pub holders: IndexVec<Value, Option<VReg>>,
    /// The objects in the frame.
    pub slots: IndexVec<SlotId, Layout>,
    /// The one that holds the stack protector's secret, and so must lie above the others.
    pub canary: Option<SlotId>,
    /// Where the SSA function's variables are, for a debugger.
    pub homes: Vec<Home>,
    /// The constant pool: each entry's bits, the lower ones first, and its length in bytes.
    pub constants: IndexVec<ConstantId, ([u128; 2], u8)>,
    /// Each jump table's targets. They are all among the successors of the jump that uses it.
    pub tables: IndexVec<TableId, Vec<BlockId>>,
    /// The blocks whose address the program has taken, with the symbols that stand for them.
    pub labels: Vec<(Symbol, BlockId)>,
    /// How many bytes the largest call passes on the stack.
    pub outgoing_bytes: u64,
    /// Whether `%rbp` points at the frame, and so is not for the allocator.
    pub has_frame_pointer: bool,
    /// Whether the body moves `%rsp`, as `alloca` does.
    pub moves_stack_pointer: bool,
    /// Whether it may use AVX, and so must use that encoding throughout.
    pub uses_avx: bool,
    /// What the machine passes did, and why.
    pub log: Journal,
}

/// An object in the frame that an SSA value points to.
#[derive(Clone, Copy, Debug)]
pub struct Home {
    /// The slot or the parameter.
    pub value: Value,
    /// The object is at the first address from this one on that has its alignment.
    pub address: Address,
    /// That alignment.
    pub align: Align,
}

/// Instructions that run one after another, ending in a terminator.
#[derive(Clone, Debug)]
pub struct Block {
    /// The SSA block that it was made for.
    pub source: glass_ssa::Block,
    /// How often it is expected to run, for each run of the entry.
    pub frequency: f32,
    /// Whether it heads a hot loop, and is worth some padding before it.
    pub aligned: bool,
    /// Its phis, until allocation.
    pub parameters: Vec<VReg>,
    /// Its code.
    pub insts: Vec<Inst>,
    /// Where the terminator can go.
    pub successors: SmallVec<[Successor; 2]>,
}

/// An edge out of a block.
#[derive(Clone, Debug)]
pub struct Successor {
    /// Where it leads.
    pub target: BlockId,
    /// How often it is expected to be taken, for each run of the entry.
    pub frequency: f32,
    /// The values of the target's parameters, until allocation.
    pub arguments: Vec<VReg>,
}

impl Successor {
    /// An edge that carries no values.
    pub fn new(target: BlockId, frequency: f32) -> Successor {
        Successor { target, frequency, arguments: Vec::new() }
    }
}

impl Block {
    /// A block with nothing in it yet.
    pub fn new(source: glass_ssa::Block, frequency: f32) -> Block {
        let (parameters, insts, successors) = Default::default();
        Block { source, frequency, aligned: false, parameters, insts, successors }
    }

    /// Its last instruction.
    pub fn terminator(&self) -> &Inst {
        self.insts.last().expect("a finished block has a terminator")
    }

    /// The blocks that may run next.
    pub fn targets(&self) -> impl DoubleEndedIterator<Item = BlockId> {
        self.successors.iter().map(|successor| successor.target)
    }
}

impl Function {
    /// A function with no blocks.
    pub fn new(name: Symbol, span: Span, log: Log) -> Function {
        Function {
            name,
            span,
            blocks: IndexVec::new(),
            order: Vec::new(),
            virtuals: IndexVec::new(),
            holders: IndexVec::new(),
            slots: IndexVec::new(),
            canary: None,
            homes: Vec::new(),
            constants: IndexVec::new(),
            tables: IndexVec::new(),
            labels: Vec::new(),
            outgoing_bytes: 0,
            has_frame_pointer: false,
            moves_stack_pointer: false,
            uses_avx: false,
            log: Journal::new(log),
        }
    }

    /// The block where the function starts.
    pub fn entry(&self) -> BlockId {
        self.order[0]
    }

    /// Adds a block at the end of the text.
    pub fn add_block(&mut self, block: Block) -> BlockId {
        let id = self.blocks.push(block);
        self.order.push(id);
        id
    }

    /// A side table with `initial` for each block.
    pub fn block_table<T: Clone>(&self, initial: T) -> IndexVec<BlockId, T> {
        IndexVec::from_vec(vec![initial; self.blocks.len()])
    }

    /// Every instruction, in the order of the text.
    pub fn insts(&self) -> impl Iterator<Item = &Inst> {
        self.order.iter().flat_map(|&block| &self.blocks[block].insts)
    }

    /// How many edges reach each block.
    pub fn predecessor_counts(&self) -> IndexVec<BlockId, u32> {
        let mut counts = self.block_table(0);
        for target in self.order.iter().flat_map(|&block| self.blocks[block].targets()) {
            counts[target] += 1;
        }
        counts
    }

    /// The blocks that the entry leads to, each before its successors except along back edges.
    pub fn reverse_postorder(&self) -> Vec<BlockId> {
        let mut seen = self.block_table(false);
        let mut postorder = Vec::with_capacity(self.order.len());
        let mut path = vec![(self.entry(), self.blocks[self.entry()].targets())];
        while let Some((block, targets)) = path.last_mut() {
            // The successor that is explored last comes first in the result.
            match targets.rfind(|&target| !std::mem::replace(&mut seen[target], true)) {
                Some(target) => path.push((target, self.blocks[target].targets())),
                None => {
                    postorder.push(*block);
                    path.pop();
                }
            }
        }
        postorder.reverse();
        postorder
    }

    /// Replaces the jump that ends a block by a copy of its target. Registers must be allocated.
    pub fn absorb(&mut self, id: BlockId, target: BlockId) {
        let Block { insts, mut successors, frequency, .. } = self.blocks[target].clone();
        let block = &mut self.blocks[id];
        successors.iter_mut().for_each(|edge| {
            edge.frequency *= block.frequency / frequency.max(block.frequency).max(1e-9)
        });
        block.insts.pop();
        block.insts.extend(insts);
        block.successors = successors;
        self.record_block(id);
    }

    /// Drops the blocks that the entry does not lead to, and gives them.
    pub fn remove_unreachable_blocks(&mut self) -> Vec<BlockId> {
        let mut is_reachable = self.block_table(false);
        self.reverse_postorder().into_iter().for_each(|block| is_reachable[block] = true);
        self.labels.retain(|&(_, block)| is_reachable[block]);
        for table in
            self.tables.iter_mut().filter(|table| table.iter().any(|&block| !is_reachable[block]))
        {
            table.clear();
        }
        self.order.extract_if(.., |block| !is_reachable[*block]).collect()
    }

    /// Replaces each virtual register by what `rename` gives for it.
    pub fn rename(&mut self, rename: impl Fn(VReg) -> VReg) {
        self.holders.iter_mut().flatten().for_each(|vreg| *vreg = rename(*vreg));
        for block in &mut self.blocks {
            let operands = block.insts.iter_mut().flat_map(|inst| &mut inst.operands);
            for reg in operands.flat_map(Operand::regs_mut) {
                if let Reg::Virtual(vreg) = reg {
                    *vreg = rename(*vreg);
                }
            }
            let arguments = block.successors.iter_mut().flat_map(|edge| &mut edge.arguments);
            arguments.chain(&mut block.parameters).for_each(|vreg| *vreg = rename(*vreg));
        }
    }

    /// Replaces each target of an edge, a jump table or a label by what `redirect` gives for it.
    pub fn retarget(&mut self, mut redirect: impl FnMut(BlockId) -> BlockId) {
        let edges = self.blocks.iter_mut().flat_map(|block| &mut block.successors);
        let edges = edges.map(|successor| &mut successor.target);
        let labels = self.labels.iter_mut().map(|(_, block)| block);
        for target in edges.chain(self.tables.iter_mut().flatten()).chain(labels) {
            *target = redirect(*target);
        }
    }
}
