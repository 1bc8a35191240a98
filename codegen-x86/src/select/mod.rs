//! Instruction selection: SSA to machine instructions over virtual registers.
//!
//! One x86 instruction often does the work of several SSA ones:
//!
//! ```text
//!   v3 = shl i64 i, 2
//!   v4 = ptradd a, v3
//!   v5 = load i32 v4
//!   v6 = add i32 sum, v5          %v6 = addl (%a,%i,4), %sum
//! ```
//!
//! So we walk backward, meeting each use before its definition, and let every instruction swallow
//! as many of its operands as it can: *maximal munch*. For an operand that it cannot swallow, it
//! asks for a register. When the walk reaches a value whose register nobody has asked for, all its
//! users have swallowed it, and it needs no code of its own.
//!
//! | Module | Its part |
//! |---|---|
//! | `builder` | Collects the code, and puts it back in forward order |
//! | `operand`, `address` | Values as registers, immediates and memory |
//! | `integer`, `bits`, `divide`, `magic`, `wide` | Integer arithmetic, up to 128 bits |
//! | `float`, `x87` | Floating-point arithmetic |
//! | `vector`, `shuffle`, `named` | Vectors |
//! | `compare`, `choice`, `control`, `switch` | Conditions and branches |
//! | `memory`, `words`, `atomic`, `stack`, `sharing`, `canary` | Loads, stores and the frame |
//! | `call`, `entry`, `fields`, `variadic` | The two sides of a call |
//! | `asm` | Inline assembly |
//! | `processor`, `intrinsic` | Asking what the processor has, and for one of its instructions by name |
//! | `features` | Doing without some of the registers |

mod address;
mod asm;
mod atomic;
mod bits;
mod builder;
mod call;
mod canary;
mod choice;
mod compare;
mod control;
mod divide;
mod entry;
mod features;
mod fields;
mod float;
mod integer;
mod intrinsic;
mod magic;
mod memory;
mod named;
mod operand;
mod processor;
mod sharing;
mod shuffle;
mod stack;
mod sum;
mod switch;
mod variadic;
mod vector;
mod wide;
mod words;
mod x87;

use std::sync::Arc;

use glass_source::{Diagnostic, Symbol};
use glass_ssa::{
    Block, Conversion, Frequencies, Func, Globals, Log, Loop, Loops, Op, Type, Value, features_of,
};
use glass_target::{Extension, Features};
use index_vec::IndexVec;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use self::builder::Item;
use self::operand::Constants;
use crate::Options;
use crate::abi::Convention;
use crate::lir::{self, Address, BlockId, Function, Origin, Reg, Size, VReg};

/// The registers that hold one value: two for `i128` and `f80`, low part first, and otherwise one.
type Parts = SmallVec<[Reg; 2]>;

type Selected<T> = Result<T, Box<Diagnostic>>;

struct Selector<'a> {
    func: &'a Func,
    globals: &'a Globals,
    options: &'a Options,
    features: Features,
    /// The function's number in its file.
    number: usize,
    convention: Convention,
    /// Only when optimizing.
    estimates: Option<(Frequencies, Arc<Loops>)>,
    code: Function,
    /// The code so far, and where each SSA instruction's run of it starts.
    stream: Vec<Item>,
    runs: Vec<usize>,
    /// The instruction that is being selected, and its block.
    root: Value,
    block: Block,
    origin: Origin,
    /// The first register that was promised to the users of each value.
    promised: IndexVec<Value, Option<VReg>>,
    /// For each promise that has been kept, the register that really holds the value.
    kept: Vec<(VReg, VReg)>,
    /// Two instructions have the same epoch if they share a block and no store lies between them.
    epochs: IndexVec<Value, u32>,
    /// The number of each instruction, counting through the blocks in reverse postorder.
    positions: IndexVec<Value, u32>,
    constants: Constants,
    /// For each loop that has been asked about, whether it writes memory other than by copying.
    writes_fields: FxHashMap<Loop, bool>,
    /// The values that are fixed addresses in the frame.
    homes: FxHashMap<Value, Address>,
    /// For each parameter that stands for an aggregate, where that is.
    rooms: Vec<Option<Address>>,
    /// Where a variadic function keeps the argument registers.
    register_save_area: Option<Address>,
    /// Room for moving numbers to and from the x87 stack.
    scratch: Option<Address>,
}

/// Selects the instructions of one function.
pub(crate) fn select(
    func: &Func,
    number: usize,
    globals: &Globals,
    options: &Options,
) -> Selected<Function> {
    let mut selector = Selector::new(func, number, globals, options)?;
    selector.check_vector_sizes()?;
    selector.plan_frame()?;
    for block in func.reverse_postorder().iter().rev() {
        selector.select_block(block)?;
    }
    let features = selector.features;
    let mut code = selector.finish();
    features::confine(&mut code, features)?;
    if code.uses_avx {
        crate::avx::encode(&mut code);
    }
    Ok(code)
}

impl<'a> Selector<'a> {
    fn new(
        func: &'a Func,
        number: usize,
        globals: &'a Globals,
        options: &'a Options,
    ) -> Selected<Self> {
        let features = features_of(func.name, globals);
        let convention = Convention::new(&func.signature, features);
        let mut selector = Selector {
            func,
            globals,
            options,
            features,
            number,
            convention: convention.map_err(|message| Diagnostic::error(func.span, message))?,
            estimates: options.optimize.then(|| (Frequencies::new(func), func.loops())),
            code: Function::new(func.name, func.span, Log::new(func.recording().cloned())),
            stream: Vec::with_capacity(func.instruction_count() * 3 / 2),
            runs: Vec::with_capacity(func.instruction_count()),
            root: func.terminator(func.entry()),
            block: func.entry(),
            origin: Origin::default(),
            promised: func.value_table(None),
            kept: Vec::with_capacity(func.instruction_count()),
            epochs: count_before(func, Op::has_side_effects),
            positions: count_before(func, |_| true),
            constants: Constants::default(),
            writes_fields: FxHashMap::default(),
            homes: FxHashMap::default(),
            rooms: Vec::new(),
            register_save_area: None,
            scratch: None,
        };
        selector.code.uses_avx = features.has(Extension::Avx);
        let blocks = (0..func.block_limit()).map(Block::new);
        selector.code.blocks =
            blocks.map(|id| lir::Block::new(id, selector.frequency(id))).collect();
        Ok(selector)
    }

    fn select_block(&mut self, block: Block) -> Selected<()> {
        let func = self.func;
        self.block = block;
        self.place_hoisted_constants();
        for value in func.instructions_backward(block) {
            let is_swallowed = self.promised[value].is_none() && !func.uses(value).is_empty();
            if func.op(value).has_side_effects() || func.ty(value) == Type::Tuple || !is_swallowed {
                self.begin_run(value);
                let parts = self.select(value)?;
                self.define(value, &parts);
            }
            if func.op(value).is_terminator() {
                self.emit_hoisted_constants();
            }
        }
        self.begin_block(block);
        Ok(())
    }

    /// Emits the code for one instruction, and gives the registers that hold its result.
    fn select(&mut self, value: Value) -> Selected<Parts> {
        let (func, ty) = (self.func, self.func.ty(value));
        let args = func.args(value);
        Ok(match func.op(value) {
            // These get their registers from their block, or from their tuple.
            Op::Phi | Op::Param(_) | Op::Extract(_) => Parts::new(),
            Op::Slot(layout) => self.select_slot(value, layout),
            Op::Convert(Conversion::Bitcast) if !ty.is_vector() => self.select_bitcast(args[0], ty),
            Op::Unary(_) | Op::Binary(_) | Op::Convert(_) => self.select_arithmetic(value)?,
            Op::Strict(_) => self.select_strict(value)?,
            Op::Compare(_) if ty.is_vector() => smallvec![self.select_vector(value)?],
            Op::Splat
            | Op::Shuffle(_)
            | Op::Lane(_)
            | Op::SetLane(_)
            | Op::Blend
            | Op::SignBits
            | Op::Reduce(_)
            | Op::Dot
            | Op::SumDifferences
            | Op::LoadMasked => smallvec![self.select_vector(value)?],
            Op::Compare(_) => smallvec![self.select_compare(value)],
            Op::Machine(instruction, byte) => {
                smallvec![self.select_machine(value, instruction, byte)?]
            }
            Op::Supports(feature) => smallvec![self.select_supports(feature)?],
            Op::Select => self.select_choice(value),
            Op::PtrAdd => self.select_pointer_sum(value),
            Op::ThreadLocal(name) => smallvec![self.select_thread_local(name)],
            Op::Load(access) => self.select_load(args[0], ty, access),
            Op::Atomic(op, _) => self.select_atomic(op, args[0], args[1]),
            Op::CompareSwap(_) => self.select_compare_swap(args[0], args[1], args[2]),
            Op::Alloca(align) => smallvec![self.select_alloca(args[0], align)],
            Op::StackSave | Op::FrameAddress | Op::ReturnAddress => {
                smallvec![self.select_frame_query(value)]
            }
            Op::Call(signature) => self.select_call(value, &signature)?,
            Op::IsConstant => smallvec![self.constant(Size::Long, 0)],
            Op::ObjectSize(query) => smallvec![self.constant(Size::Quad, query.unknown().into())],
            Op::Member(_) => self.parts(args[0]),
            Op::VaArgPack | Op::VaArgPackLength => {
                return self.error("unnamed arguments can be passed on only as the last of a call");
            }
            Op::VaArg => self.select_va_arg(args[0], ty),
            _ => {
                self.select_statement(value)?;
                Parts::new()
            }
        })
    }

    /// The instructions that have no single result.
    fn select_statement(&mut self, value: Value) -> Selected<()> {
        let args = self.func.args(value);
        match self.func.op(value) {
            Op::Store(access) => self.select_store(args[0], args[1], access),
            Op::StoreMasked => self.select_store_masked(args[0], args[1], args[2])?,
            Op::MemCopy(access) => self.select_memory_copy(args, access)?,
            Op::MemSet(access) => self.select_memory_set(args, access)?,
            Op::Fence(ordering) => self.select_fence(ordering),
            Op::Prefetch => self.select_prefetch(args[0]),
            Op::Lifetime(_) | Op::ScopeEdge(_) => {}
            Op::StackRestore => self.select_stack_restore(args[0]),
            Op::VaStart => self.select_va_start(args[0]),
            Op::VaArgCopy(shape) => self.select_va_arg_copy(args[0], args[1], &shape),
            Op::Asm(asm) => self.select_asm(value, &asm)?,
            Op::BoundsCheck => self.select_bounds_check(args)?,
            Op::Jump => self.select_jump(),
            Op::Branch(_) => self.select_branch(args[0]),
            Op::Switch(cases) => self.select_switch(args[0], &cases),
            Op::IndirectJump(labels) => self.select_indirect_jump(args[0], &labels),
            Op::Return => self.select_return(args)?,
            Op::Trap => self.terminate(lir::Opcode::Trap, &[], []),
            Op::Unreachable => self.terminate(lir::Opcode::Unreachable, &[], []),
            op => unreachable!("`{}` has a result", op.keyword()),
        }
        Ok(())
    }

    /// Each kind of number has its own instructions, and its own module here.
    fn select_arithmetic(&mut self, value: Value) -> Selected<Parts> {
        let types = [self.func.ty(value), self.func.ty(self.func.arg(value, 0))];
        Ok(match types {
            [result, _] if result.is_vector() => smallvec![self.select_vector(value)?],
            _ if types.contains(&Type::I128) => self.select_wide(value)?,
            _ if types.contains(&Type::F80) => self.select_x87(value),
            _ if types.iter().any(|ty| ty.is_float()) => smallvec![self.select_float(value)],
            _ => smallvec![self.select_integer(value)],
        })
    }

    fn frequency(&self, block: Block) -> f32 {
        self.estimates.as_ref().map_or(1.0, |(frequencies, _)| frequencies.block(block) as f32)
    }

    fn error<T>(&self, message: impl Into<String>) -> Selected<T> {
        Err(Diagnostic::error(self.origin.span.or(self.func.span), message).into())
    }

    fn global(&self, name: Symbol) -> Option<&'a glass_ssa::Global> {
        self.globals.get(&name)
    }
}

/// For each instruction, one more than the number of such operations that come before it.
fn count_before(func: &Func, is_counted: impl Fn(Op) -> bool) -> IndexVec<Value, u32> {
    let (mut counts, mut count) = (func.value_table(0), 1);
    for value in func.reverse_postorder().iter().flat_map(|block| func.instructions(block)) {
        counts[value] = count;
        count += u32::from(is_counted(func.op(value)));
    }
    counts
}

/// The machine block that an SSA block starts in has the same number.
fn block_id(block: Block) -> BlockId {
    BlockId::new(block.index())
}

/// The size of a value in memory, or of its first part.
fn size_of(ty: Type) -> Size {
    match ty {
        Type::I1 | Type::I8 => Size::Byte,
        Type::I16 => Size::Word,
        Type::I32 => Size::Long,
        Type::F32 => Size::Float,
        Type::F64 => Size::Double,
        Type::Vector(_) => Size::of_register(lir::Class::Float, ty.bytes()),
        _ => Size::Quad,
    }
}

/// The size at which to compute with it. A narrower integer has rubbish above its own bits.
fn register_size(ty: Type) -> Size {
    size_of(ty).max(Size::Long)
}

/// The size in memory of each part. They lie eight bytes apart.
fn part_sizes(ty: Type) -> impl Iterator<Item = Size> {
    let second = match ty {
        Type::I128 => Some(Size::Quad),
        Type::F80 => Some(Size::Word),
        _ => None,
    };
    std::iter::once(size_of(ty)).chain(second)
}
