//! A function's body, and the questions that can be asked of it.
//!
//! The body is two tables, of values and of blocks, with three kinds of link between them:
//!
//! - a block's instructions form a doubly linked list, so moving one takes constant time;
//! - every value lists its uses, the reverse of its users' operands;
//! - every block lists its incoming edges, the reverse of its predecessors' successors.
//!
//! Only the methods in [`edit`] and [`mod@cfg`] change these, which is what keeps both directions in
//! step, keeps phis matched to edges, drops stale analyses and fills the edit log.

mod builder;
mod call;
mod catch;
mod cfg;
mod compact;
mod edit;
mod history;
mod log;
mod profile;

use glass_source::{Span, Symbol};
use index_vec::IndexVec;
use internment::Intern;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub use builder::Builder;
pub use catch::Caught;
pub use edit::Position;
pub use history::LoopStatement;
pub use profile::Calls;

use crate::analysis::Cache;
use crate::{Bits, Block, Edge, Flags, Op, Signature, Type, Use, Value};

/// The body of a function.
#[derive(Clone, Debug)]
pub struct Func {
    /// Its symbol.
    pub name: Symbol,
    /// Its whole definition in the source.
    pub span: Span,
    /// What it takes and gives.
    pub signature: Intern<Signature>,
    /// The loops of its source, by which remarks name those of its graph.
    pub loop_statements: Vec<LoopStatement>,
    /// How often it was called, if there is a profile of it.
    pub calls: Option<Calls>,
    values: IndexVec<Value, ValueData>,
    blocks: IndexVec<Block, BlockData>,
    immediates: FxHashMap<(Op, Type), Value>,
    instruction_count: usize,
    version: u64,
    pub(crate) analyses: Cache,
    journal: Option<Box<log::Journal>>,
}

#[derive(Clone, Debug)]
struct ValueData {
    op: Op,
    ty: Type,
    flags: Flags,
    span: Span,
    name: Option<Symbol>,
    /// Absent for an immediate, and for an instruction that was deleted.
    block: Option<Block>,
    previous: Option<Value>,
    next: Option<Value>,
    args: SmallVec<[Value; 4]>,
    /// Where each operand lists this value among its `uses`, so that unlinking needs no search.
    use_positions: SmallVec<[u32; 4]>,
    uses: SmallVec<[Use; 2]>,
}

#[derive(Clone, Debug, Default)]
struct BlockData {
    label: Option<Symbol>,
    deleted: bool,
    first: Option<Value>,
    last: Option<Value>,
    successors: SmallVec<[Block; 4]>,
    /// Where each successor lists the edge among its `incoming`, and so its phis the operand.
    edge_positions: SmallVec<[u32; 4]>,
    /// One for each successor, or none.
    weights: Box<[u64]>,
    incoming: SmallVec<[Edge; 2]>,
}

impl Func {
    /// A function with an empty entry block.
    pub fn new(name: Symbol, signature: Intern<Signature>, span: Span) -> Func {
        Func {
            name,
            span,
            signature,
            loop_statements: Vec::new(),
            calls: None,
            values: IndexVec::new(),
            blocks: IndexVec::from_vec(vec![BlockData::default()]),
            immediates: FxHashMap::default(),
            instruction_count: 0,
            version: 0,
            analyses: Cache::default(),
            journal: None,
        }
    }

    /// A number that grows whenever an instruction or an edge changes. While it stays the same, all
    /// that an analysis has found stays true.
    #[inline]
    pub fn version(&self) -> u64 {
        self.version
    }

    /// One more than the largest value id so far: the size of a side table.
    #[inline]
    pub fn value_limit(&self) -> usize {
        self.values.len()
    }

    /// One more than the largest block id so far.
    #[inline]
    pub fn block_limit(&self) -> usize {
        self.blocks.len()
    }

    /// A side table with `initial` for each value.
    pub fn value_table<T: Clone>(&self, initial: T) -> IndexVec<Value, T> {
        IndexVec::from_vec(vec![initial; self.value_limit()])
    }

    /// A side table with `initial` for each block.
    pub fn block_table<T: Clone>(&self, initial: T) -> IndexVec<Block, T> {
        IndexVec::from_vec(vec![initial; self.block_limit()])
    }

    /// How many instructions there are now.
    pub fn instruction_count(&self) -> usize {
        self.instruction_count
    }

    /// Every instruction, block by block in order of their ids.
    pub fn all_instructions(&self) -> impl Iterator<Item = Value> {
        self.blocks().flat_map(|block| self.instructions(block))
    }

    /// Every immediate that an instruction uses, in order of their ids.
    pub fn used_immediates(&self) -> Vec<Value> {
        let mut used: Vec<Value> = self.immediates.values().copied().collect();
        used.retain(|&value| !self.uses(value).is_empty());
        used.sort_unstable();
        used
    }

    /// Whether it calls something like `setjmp`.
    pub fn has_call_that_returns_twice(&self) -> bool {
        self.all_instructions().any(|value| self.flags(value).contains(Flags::RETURNS_TWICE))
    }
}

/// Values.
impl Func {
    /// What the value computes.
    #[inline]
    pub fn op(&self, value: Value) -> Op {
        self.values[value].op
    }

    /// Its type.
    #[inline]
    pub fn ty(&self, value: Value) -> Type {
        self.values[value].ty
    }

    /// Its operands.
    #[inline]
    pub fn args(&self, value: Value) -> &[Value] {
        &self.values[value].args
    }

    /// One of its operands.
    #[inline]
    pub fn arg(&self, value: Value, index: usize) -> Value {
        self.values[value].args[index]
    }

    /// Its promises.
    #[inline]
    pub fn flags(&self, value: Value) -> Flags {
        self.values[value].flags
    }

    /// The source text that it came from. For a load or a store, that is the place accessed.
    #[inline]
    pub fn span(&self, value: Value) -> Span {
        self.values[value].span
    }

    /// The source variable that it holds or, for a slot, houses.
    #[inline]
    pub fn value_name(&self, value: Value) -> Option<Symbol> {
        self.values[value].name
    }

    /// The places where it is an operand, in no particular order.
    #[inline]
    pub fn uses(&self, value: Value) -> &[Use] {
        &self.values[value].uses
    }

    /// The instructions that use it, once for each use.
    pub fn users(&self, value: Value) -> impl Iterator<Item = Value> {
        self.uses(value).iter().map(|link| link.user)
    }

    /// The block that holds it: none for an immediate or a deleted instruction.
    #[inline]
    pub fn block_of(&self, value: Value) -> Option<Block> {
        self.values[value].block
    }

    /// The block that holds a value that is known to be an instruction.
    #[inline]
    #[track_caller]
    pub fn home(&self, value: Value) -> Block {
        self.block_of(value).expect("this value has no block: it is an immediate, or was deleted")
    }

    /// The block in which a use happens. A phi reads its operand at the end of a predecessor.
    pub fn block_of_use(&self, link: Use) -> Block {
        let block = self.home(link.user);
        match self.op(link.user) {
            Op::Phi => self.incoming(block)[link.index as usize].from,
            _ => block,
        }
    }

    /// Whether it was an instruction, and is no longer.
    #[inline]
    pub fn is_deleted(&self, value: Value) -> bool {
        self.block_of(value).is_none() && !self.op(value).is_immediate()
    }

    /// The instruction after it in its block.
    #[inline]
    pub fn next(&self, value: Value) -> Option<Value> {
        self.values[value].next
    }

    /// The instruction before it in its block.
    #[inline]
    pub fn previous(&self, value: Value) -> Option<Value> {
        self.values[value].previous
    }

    /// Its bits, if it is a constant scalar.
    #[inline]
    pub fn as_bits(&self, value: Value) -> Option<u128> {
        match self.op(value) {
            Op::Const(bits) => Some(bits.get()),
            _ => None,
        }
    }

    /// Its value as a signed number, if it is a constant integer or pointer. A true `i1` is -1.
    #[inline]
    pub fn as_int(&self, value: Value) -> Option<i128> {
        let ty = self.ty(value);
        if !ty.is_int() && ty != Type::Ptr {
            return None;
        }
        Some(ty.signed(self.as_bits(value)?))
    }

    /// The global whose address it is.
    #[inline]
    pub fn as_global(&self, value: Value) -> Option<Symbol> {
        match self.op(value) {
            Op::Global(name) => Some(name),
            _ => None,
        }
    }

    /// The function that it calls, if it is a direct call.
    pub fn callee(&self, value: Value) -> Option<Symbol> {
        match self.op(value) {
            Op::Call(_) => self.as_global(self.arg(value, 0)),
            _ => None,
        }
    }

    /// Whether it may run where the program would not have run it: it is pure and cannot trap.
    pub fn can_speculate(&self, value: Value) -> bool {
        match self.op(value) {
            Op::Binary(op) if op.is_division() => {
                self.as_int(self.arg(value, 1)).is_some_and(|divisor| !matches!(divisor, 0 | -1))
            }
            op => op.is_pure() && !self.may_raise(value),
        }
    }
}

/// Immediates. Asking twice gives the same value, so equal constants have equal ids.
impl Func {
    /// The immediate with this operation and type.
    pub fn immediate(&mut self, op: Op, ty: Type) -> Value {
        debug_assert!(op.is_immediate(), "{op:?} needs a place in a block");
        let values = &mut self.values;
        *self
            .immediates
            .entry((op, ty))
            .or_insert_with(|| values.push(ValueData::new(op, ty, Span::NONE)))
    }

    /// The constant with these bits, less any that do not fit the type. A vector has the lowest
    /// bits in its first lane.
    pub fn constant(&mut self, ty: Type, bits: u128) -> Value {
        if ty.is_vector() {
            return self.constant_of_lanes(ty, &ty.lanes_in(&bits.to_le_bytes()));
        }
        self.immediate(Op::Const(Bits::new(bits & ty.mask())), ty)
    }

    /// An integer constant, wrapped to fit the type. A vector has it in every lane.
    pub fn int(&mut self, ty: Type, number: impl Into<i128>) -> Value {
        if ty.is_vector() {
            return self.uniform(ty, number.into() as u128);
        }
        self.constant(ty, number.into() as u128)
    }

    /// The undefined value.
    pub fn undef(&mut self, ty: Type) -> Value {
        self.immediate(Op::Undef, ty)
    }

    /// The address of a global, if the function has ever asked for it.
    pub fn find_global(&self, name: Symbol) -> Option<Value> {
        self.immediates.get(&(Op::Global(name), Type::Ptr)).copied()
    }

    /// The address of a global.
    pub fn global(&mut self, name: Symbol) -> Value {
        self.immediate(Op::Global(name), Type::Ptr)
    }
}

/// Blocks and edges.
impl Func {
    /// The block where the function starts. No edge leads to it.
    #[inline]
    pub fn entry(&self) -> Block {
        Block::new(0)
    }

    /// Every block in order of their ids, reachable or not.
    pub fn blocks(&self) -> impl DoubleEndedIterator<Item = Block> {
        self.blocks.indices().filter(|&block| self.has_block(block))
    }

    /// Whether the block has not been deleted.
    #[inline]
    pub fn has_block(&self, block: Block) -> bool {
        !self.blocks[block].deleted
    }

    /// The part that the block plays in the source, such as `for.body`.
    pub fn label(&self, block: Block) -> Option<Symbol> {
        self.blocks[block].label
    }

    /// The block's first instruction.
    #[inline]
    pub fn first(&self, block: Block) -> Option<Value> {
        self.blocks[block].first
    }

    /// The block's instructions in order. To edit on the way, collect them or follow
    /// [`next`](Func::next).
    #[inline]
    pub fn instructions(&self, block: Block) -> impl Iterator<Item = Value> {
        std::iter::successors(self.first(block), |&value| self.next(value))
    }

    /// The block's instructions from last to first.
    #[inline]
    pub fn instructions_backward(&self, block: Block) -> impl Iterator<Item = Value> {
        std::iter::successors(self.blocks[block].last, |&value| self.previous(value))
    }

    /// The block's phis.
    #[inline]
    pub fn phis(&self, block: Block) -> impl Iterator<Item = Value> {
        self.instructions(block).take_while(|&value| matches!(self.op(value), Op::Phi))
    }

    /// Whether the block ends with a terminator, as all do once they are built.
    pub fn is_terminated(&self, block: Block) -> bool {
        self.blocks[block].last.is_some_and(|last| self.op(last).is_terminator())
    }

    /// The block's last instruction.
    #[inline]
    #[track_caller]
    pub fn terminator(&self, block: Block) -> Value {
        self.blocks[block].last.expect("a finished block has a terminator")
    }

    /// Where its terminator can go.
    #[inline]
    pub fn successors(&self, block: Block) -> &[Block] {
        &self.blocks[block].successors
    }

    /// The edges that leave it.
    pub fn outgoing(&self, block: Block) -> impl DoubleEndedIterator<Item = Edge> + use<> {
        (0..self.successors(block).len()).map(move |index| Edge::new(block, index))
    }

    /// The edges that reach it, in the order of its phis' operands.
    #[inline]
    pub fn incoming(&self, block: Block) -> &[Edge] {
        &self.blocks[block].incoming
    }

    /// Where those edges start.
    #[inline]
    pub fn predecessors(&self, block: Block) -> impl ExactSizeIterator<Item = Block> {
        self.incoming(block).iter().map(|edge| edge.from)
    }

    /// Where the edge ends.
    #[inline]
    pub fn target(&self, edge: Edge) -> Block {
        self.successors(edge.from)[edge.index as usize]
    }

    /// Where the edge stands among its target's incoming edges.
    #[inline]
    pub fn incoming_position(&self, edge: Edge) -> usize {
        self.blocks[edge.from].edge_positions[edge.index as usize] as usize
    }

    /// The operand that a phi takes when control arrives by `edge`.
    #[inline]
    pub fn phi_arg(&self, phi: Value, edge: Edge) -> Value {
        debug_assert_eq!(self.block_of(phi), Some(self.target(edge)), "{edge:?} misses {phi}");
        self.arg(phi, self.incoming_position(edge))
    }
}

impl ValueData {
    fn new(op: Op, ty: Type, span: Span) -> ValueData {
        ValueData {
            op,
            ty,
            flags: Flags::NONE,
            span,
            name: None,
            block: None,
            previous: None,
            next: None,
            args: SmallVec::new(),
            use_positions: SmallVec::new(),
            uses: SmallVec::new(),
        }
    }
}
