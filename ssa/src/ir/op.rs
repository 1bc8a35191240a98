//! The operations, and the few facts about each that every pass asks for.

use std::ops::{BitAnd, BitOr};

use glass_source::Symbol;
use glass_target::instructions::Instruction;
use internment::Intern;

use super::{
    Access, Align, Arithmetic, AtomicOp, BinaryOp, Comparison, Conversion, InlineAsm, Lanes,
    Layout, Ordering, Shape, Signature, UnaryOp, keywords,
};

/// What a value computes. Each variant lists its operands in brackets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    // Immediates sit in no block and are available everywhere. A function has one of each.
    /// A scalar with these bits, and zeros above the type's width.
    Const(Bits),
    /// A vector with these bits in its lanes.
    Vector(Intern<Lanes>),
    /// Any bits at all, perhaps different ones at each use: an uninitialized variable.
    Undef,
    /// The address of a function, a variable or a label.
    Global(Symbol),

    /// The function's argument at this position. Only in the entry block.
    Param(u32),
    /// The address of an uninitialized object that lives until the function returns. Only in
    /// the entry block.
    Slot(Layout),
    /// `[one for each incoming edge]` The operand of the edge that was taken. A block's phis
    /// all read their operands at once.
    Phi,

    /// `[operand]`
    Unary(UnaryOp),
    /// `[left, right]`
    Binary(BinaryOp),
    /// `[left, right]`
    Compare(Comparison),
    /// `[operand]`
    Convert(Conversion),
    /// One of those four on floats, where the program may change the rounding mode or test the
    /// exceptions that were raised. It is not pure: it happens exactly as written, in order with
    /// calls and other effects.
    Strict(Arithmetic),
    /// `[condition, if_true, if_false]`
    Select,
    /// `[pointer, i64 bytes]` The result can reach only the object that `pointer` can reach.
    PtrAdd,
    /// `[tuple]` One result of a call or an `asm`. It stands right after that instruction, with
    /// only other extracts between.
    Extract(u32),
    /// The address of this thread's instance of a variable.
    ThreadLocal(Symbol),
    /// An `i1`: whether the processor that is running the program has the feature of this name.
    Supports(Symbol),
    /// `[as its table says]` An instruction of the machine that a program has asked for by name,
    /// with its constant byte if it takes one, and else 0.
    Machine(Instruction, u8),

    // Vectors also have the arithmetic above, which works lane by lane.
    /// `[scalar]` A vector with the operand in every lane.
    Splat,
    /// `[first, second]` The lanes with these numbers, where those of `second` follow those of
    /// `first`. The result may be longer or shorter than they are.
    Shuffle(Intern<Vec<u32>>),
    /// `[vector]` This lane, as a scalar.
    Lane(u32),
    /// `[vector, scalar]` The vector, with the scalar in this lane.
    SetLane(u32),
    /// `[mask, if_true, if_false]` A choice for each lane. If a lane of the mask is neither all
    /// ones nor all zeros, that of the result is unspecified.
    Blend,
    /// `[vector]` An `i64` whose bit `i` is the highest bit of lane `i`. There are at most 64.
    SignBits,
    /// `[vector]` A scalar: the lower half of the lanes combined with the upper, until one is left.
    Reduce(BinaryOp),
    /// `[left, right]` Multiplies signed lanes of `i16`, and adds each two products into an `i32`.
    Dot,
    /// `[left, right]` Finds how far apart unsigned lanes of `i8` are, and adds each eight such
    /// distances into an `i64`.
    SumDifferences,
    /// `[address, mask]` Loads the lanes that the mask chooses, and gives zero in the others,
    /// whose memory need not exist. It may read from any store, and need not be aligned.
    LoadMasked,
    /// `[address, vector, mask]` Likewise stores those lanes, and does not touch the others.
    StoreMasked,

    // Questions for the optimizer. If it leaves one open, the answer is "I do not know".
    /// `[operand]` An `i32`: 1 if the operand has been found to be a constant, and else 0.
    IsConstant,
    /// `[pointer]` An `i64`: how many bytes there are from the pointer to the end of its object.
    ObjectSize(SizeQuery),
    /// `[pointer]` The same pointer, which starts a member of so many bytes. Only a [`SizeQuery`] cares.
    Member(u64),

    /// `[address]`
    Load(Access),
    /// `[address, value]`
    Store(Access),
    /// `[destination, source, i64 length]` The two ranges are disjoint or identical.
    MemCopy(Access),
    /// `[destination, i8 byte, i64 length]`
    MemSet(Access),
    /// `[address, operand]` Updates memory indivisibly, and gives what was there.
    Atomic(AtomicOp, Access),
    /// `[address, expected, new]` Stores `new` if memory holds `expected`, indivisibly, and
    /// gives what was there.
    CompareSwap(Access),
    /// Orders the memory accesses around it.
    Fence(Ordering),
    /// `[address]` A hint that the address will be read soon. It never faults.
    Prefetch,

    /// `[slot]` From here on the slot is in use, or is not. A slot that is never begun is always in
    /// use. To begin it twice is harmless, and so is leaving out an end. Each counts as a write to
    /// the whole slot, so that no access is moved across it.
    Lifetime(Boundary),
    /// A run of this function's inlined body begins or ends. It has no code, but counts as reading and
    /// writing whatever an access with that [`Scope`](super::Scope) does, so that none crosses it.
    ScopeEdge(Symbol),
    /// `[i64 size]` The address of a new object on the stack.
    Alloca(Align),
    /// A `ptr` that marks the top of the stack.
    StackSave,
    /// `[mark]` Frees what was allocated since the mark.
    StackRestore,
    /// The address of the function's frame.
    FrameAddress,
    /// The address that the function will return to.
    ReturnAddress,

    /// `[callee, arguments…]`
    Call(Intern<Signature>),
    /// `[va_list]` Points the list at the first unnamed argument.
    VaStart,
    /// `[va_list]` The next argument, a scalar.
    VaArg,
    /// `[va_list, destination]` Copies out the next argument, an aggregate.
    VaArgCopy(Intern<Shape>),
    /// An `i32` that, as the last argument of a call, stands for all the unnamed arguments of this
    /// function. It has a meaning only once the function is inlined.
    VaArgPack,
    /// How many those are, likewise.
    VaArgPackLength,
    /// `[inputs and addresses…]`
    Asm(Intern<InlineAsm>),
    /// `[i64 index, i64 length, handler, context]` Unless `index < length` as unsigned numbers,
    /// calls `handler(index, length, context)`, which does not return.
    BoundsCheck,

    // Terminators end a block. Their targets are the block's successors.
    /// Goes to the only successor.
    Jump,
    /// `[condition]` Goes to successor 0 if the condition holds, and to successor 1 if not.
    Branch(Likelihood),
    /// `[integer]` Goes to successor `i + 1` if case `i` matches, and to successor 0 if none
    /// does. The cases are disjoint, and in any order.
    Switch(Intern<Vec<Case>>),
    /// `[address]` Goes to successor `i` if the address is that of label `i`. A function has at
    /// most one, and a label means "edge `i` of it", so these edges split like any other.
    IndirectJump(Intern<Vec<Symbol>>),
    /// `[results…]`
    Return,
    /// Stops the program abnormally.
    Trap,
    /// Getting here is undefined. It follows a call that does not return.
    Unreachable,
}

impl Op {
    /// Whether values of this kind sit in no block.
    #[inline]
    pub fn is_immediate(self) -> bool {
        matches!(self, Op::Const(_) | Op::Vector(_) | Op::Undef | Op::Global(_))
    }

    /// Whether this ends a block.
    #[inline]
    pub fn is_terminator(self) -> bool {
        use Op::*;
        matches!(self, Jump | Branch(_) | Switch(_) | IndirectJump(_) | Return | Trap | Unreachable)
    }

    /// Whether the result depends on the operands alone, so that two alike are equal.
    /// A division is pure, and so is arithmetic that may raise a floating-point exception, though
    /// neither is safe to run where the program did not.
    #[inline]
    pub fn is_pure(self) -> bool {
        use Op::*;
        matches!(self, Unary(_) | Binary(_) | Compare(_) | Convert(_) | Select | PtrAdd)
            || matches!(self, Splat | Shuffle(_) | Lane(_) | SetLane(_) | Blend | SignBits)
            || matches!(self, Reduce(_) | Dot | SumDifferences | ThreadLocal(_))
            || matches!(self, IsConstant | ObjectSize(_) | Member(_) | Machine(..))
    }

    /// Whether it must run even if no one uses its result. Every call counts here; a pass that
    /// knows the callee's [`Effects`](super::Effects) can do better.
    #[inline]
    pub fn has_side_effects(self) -> bool {
        use Op::*;
        match self {
            Asm(asm) => asm.volatile || asm.touches_memory(),
            Prefetch | BoundsCheck | Strict(_) => true,
            _ => self.is_terminator() || self.may_write_memory(),
        }
    }

    /// Whether memory may look different afterwards. After an atomic or a volatile load it may,
    /// because that is where another thread's stores become visible.
    #[inline]
    pub fn may_write_memory(self) -> bool {
        use Op::*;
        match self {
            Load(access) => !access.is_plain(),
            Asm(asm) => asm.touches_memory(),
            Store(_) | MemCopy(_) | MemSet(_) | Atomic(..) | CompareSwap(_) | Fence(_) => true,
            Call(_) | VaStart | VaArg | VaArgCopy(_) | StackRestore | Lifetime(_) => true,
            ScopeEdge(_) | StoreMasked => true,
            _ => false,
        }
    }

    /// Whether it may observe memory, or let someone else observe it.
    #[inline]
    pub fn may_read_memory(self) -> bool {
        use Op::*;
        match self {
            Store(access) | MemSet(access) => !access.is_plain(),
            Asm(asm) => asm.touches_memory(),
            Load(_) | MemCopy(_) | Atomic(..) | CompareSwap(_) | Fence(_) => true,
            Call(_) | VaArg | VaArgCopy(_) | BoundsCheck | ScopeEdge(_) | LoadMasked => true,
            _ => false,
        }
    }

    /// Whether it only marks where a slot's life begins or ends, and so has no code.
    #[inline]
    pub fn is_lifetime(self) -> bool {
        matches!(self, Op::Lifetime(_))
    }

    /// Whether a pass may copy the block that holds this. A label has only one address.
    pub fn can_duplicate(self) -> bool {
        !matches!(self, Op::IndirectJump(_))
    }

    /// The properties of the access, for an operation whose first operand is its address.
    #[inline]
    pub fn access(self) -> Option<Access> {
        use Op::*;
        match self {
            Load(access) | Store(access) | MemCopy(access) | MemSet(access) => Some(access),
            Atomic(_, access) | CompareSwap(access) => Some(access),
            _ => None,
        }
    }

    /// The same operation with other properties of its access.
    pub fn with_access(self, access: Access) -> Op {
        use Op::*;
        match self {
            Load(_) => Load(access),
            Store(_) => Store(access),
            MemCopy(_) => MemCopy(access),
            MemSet(_) => MemSet(access),
            Atomic(op, _) => Atomic(op, access),
            CompareSwap(_) => CompareSwap(access),
            other => panic!("`{}` accesses no memory", other.keyword()),
        }
    }

    /// How many successors a block that ends with this has.
    pub fn successor_count(self) -> usize {
        match self {
            Op::Jump => 1,
            Op::Branch(_) => 2,
            Op::Switch(cases) => cases.len() + 1,
            Op::IndirectJump(labels) => labels.len(),
            _ => 0,
        }
    }
}

/// Up to 128 bits, stored as two halves so that an [`Op`] needs no 16-byte alignment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bits([u64; 2]);

impl Bits {
    /// Wraps the bits.
    #[inline]
    pub fn new(bits: u128) -> Bits {
        Bits([bits as u64, (bits >> 64) as u64])
    }

    /// Unwraps them.
    #[inline]
    pub fn get(self) -> u128 {
        u128::from(self.0[0]) | u128::from(self.0[1]) << 64
    }
}

/// A case of a switch: it matches an operand that, read as a signed number, is in `low..=high`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Case {
    /// The first value that matches.
    pub low: i128,
    /// The last.
    pub high: i128,
}

/// What exactly an [`Op::ObjectSize`] asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SizeQuery {
    /// Whether the object is the closest [`Op::Member`], rather than the whole.
    pub of_member: bool,
    /// Whether the answer may be too small, rather than too large.
    pub is_lower_bound: bool,
    /// Whether it may be worked out while the program runs.
    pub is_dynamic: bool,
}

impl SizeQuery {
    /// The question that has this number, from 0 to 3, in GNU C and in the text format.
    pub fn numbered(number: u8, is_dynamic: bool) -> SizeQuery {
        SizeQuery { of_member: number & 1 != 0, is_lower_bound: number & 2 != 0, is_dynamic }
    }

    /// Its number.
    pub fn number(self) -> u8 {
        u8::from(self.of_member) + 2 * u8::from(self.is_lower_bound)
    }

    /// The answer that is right for any object.
    pub fn unknown(self) -> u64 {
        if self.is_lower_bound { 0 } else { u64::MAX }
    }
}

keywords! {
    /// One end of a slot's life.
    Boundary {
        Begin = "begin",
        End = "end",
    }
}

keywords! {
    /// What the programmer expects of a branch's condition.
    Likelihood {
        Unknown = "unknown",
        Likely = "likely",
        Unlikely = "unlikely",
    }
}

impl Likelihood {
    /// What is expected of the opposite condition.
    pub fn negated(self) -> Likelihood {
        match self {
            Likelihood::Unknown => Likelihood::Unknown,
            Likelihood::Likely => Likelihood::Unlikely,
            Likelihood::Unlikely => Likelihood::Likely,
        }
    }
}

/// A set of promises about one instruction. Rewriting the instruction drops them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Flags(u16);

impl Flags {
    /// The empty set.
    pub const NONE: Flags = Flags(0);
    /// On `add`, `sub`, `mul`, `shl` and `neg`: whenever the result matters to what the program
    /// does, it did not overflow as a signed number. Computing it and ignoring it is harmless.
    pub const NO_SIGNED_WRAP: Flags = Flags(1);
    /// On a division or a right shift: likewise, it left no remainder.
    pub const EXACT: Flags = Flags(2);
    /// On a call that a `return` of its result follows: the callee needs nothing in this frame,
    /// so the back end may jump to it.
    pub const TAIL: Flags = Flags(4);
    /// On a call: it rarely runs.
    pub const COLD: Flags = Flags(8);
    /// On a call such as `setjmp`: it may return again later, with memory as it is then and
    /// each value as its definition last left it.
    pub const RETURNS_TWICE: Flags = Flags(16);
    /// On arithmetic with floats: nobody minds which exceptions it raises.
    pub const NO_TRAP: Flags = Flags(32);
    /// On a call: it means the function that is defined elsewhere, and not this module's
    /// [`InlineOnly`](super::Linkage::InlineOnly) body, which may be a wrapper around it.
    pub const EXTERNAL: Flags = Flags(64);
    /// On a parameter: while the function runs, any byte that is reached through this pointer, and is
    /// written at all, is reached through no other.
    pub const RESTRICT: Flags = Flags(128);
    /// On a sum or a product of floats: it may be regrouped with others that say so, though it
    /// then rounds differently.
    pub const REGROUP: Flags = Flags(256);
    /// On a load: it may run past the end of its object, but not out of a page that the program
    /// has read. The bytes past the end are unspecified.
    pub const READS_AHEAD: Flags = Flags(512);

    /// Each flag with its spelling in the text format.
    pub const KEYWORDS: [(Flags, &str); 10] = [
        (Flags::NO_SIGNED_WRAP, "nsw"),
        (Flags::EXACT, "exact"),
        (Flags::TAIL, "tail"),
        (Flags::COLD, "cold"),
        (Flags::RETURNS_TWICE, "returns_twice"),
        (Flags::NO_TRAP, "notrap"),
        (Flags::EXTERNAL, "external"),
        (Flags::RESTRICT, "restrict"),
        (Flags::REGROUP, "regroup"),
        (Flags::READS_AHEAD, "ahead"),
    ];

    /// Whether all of `other` are in the set.
    #[inline]
    pub fn contains(self, other: Flags) -> bool {
        self & other == other
    }

    /// The set less `other`.
    pub fn without(self, other: Flags) -> Flags {
        Flags(self.0 & !other.0)
    }
}

impl BitOr for Flags {
    type Output = Flags;

    fn bitor(self, other: Flags) -> Flags {
        Flags(self.0 | other.0)
    }
}

impl BitAnd for Flags {
    type Output = Flags;

    fn bitand(self, other: Flags) -> Flags {
        Flags(self.0 & other.0)
    }
}
