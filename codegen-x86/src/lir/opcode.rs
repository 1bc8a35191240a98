//! The instruction set, as one table.
//!
//! Each row gives an opcode's mnemonic, what it does with each operand, and what it does to the
//! flags and to the world. Everything that handles instructions in general reads this table: the
//! printer, the bridge to the register allocator, and the machine passes.
//!
//! Operands are listed destination first, and arithmetic has three of them, `sum = left + right`,
//! so that code can be in SSA form. The machine has only two, so the left one is [`Role::Tied`]:
//! the allocator gives it the destination's register, and the printer leaves it out. In a
//! read-modify-write instruction, both are the same address.

use super::Size;

/// What an instruction does with one of its operands. The registers inside an address are always
/// read; the role says what happens to the memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// Written, after the others are read.
    Write,
    /// Read, and then overwritten, because it is the same place as the first operand.
    Tied,
    /// Read. It may be a register, an immediate or memory.
    Read,
    /// Read, and never memory.
    ReadRegister,
    /// Like `Read`, at this size rather than the instruction's.
    ReadAs(Size),
    /// Memory that is read and then written.
    Update,
    /// An address that is computed and not accessed.
    Address,
    /// Where a call or a jump goes: a symbol, or a pointer in a register or in memory.
    Target,
}

/// What an instruction does with the condition flags.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Flags {
    /// Neither reads nor changes them.
    Kept,
    /// Reads them.
    Tested,
    /// Sets them, with zero and sign describing the result.
    Described,
    /// Changes them in some other way, or may leave them undefined.
    Changed,
    /// Reads the carry, and then sets them.
    Carried,
}

impl Flags {
    /// Whether the instruction depends on the flags.
    pub fn are_read(self) -> bool {
        matches!(self, Flags::Tested | Flags::Carried)
    }

    /// Whether the flags from before the instruction are lost.
    pub fn are_written(self) -> bool {
        !matches!(self, Flags::Kept | Flags::Tested)
    }
}

/// What an instruction does beyond its operands and the flags.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Effect {
    /// Nothing.
    Pure,
    /// Nothing, and its two inputs may change places.
    Commutes,
    /// It works on the x87 register stack, so it keeps its place among the others that do.
    X87,
    /// It may touch any memory or the stack pointer. Nothing is moved across it.
    Barrier,
    /// A barrier that overwrites the caller-saved registers too.
    Calls,
    /// It ends its block.
    Terminates,
}

/// How a mnemonic spells the instruction's size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Suffix {
    /// It does not.
    Bare,
    /// `b`, `w`, `l`, `q`, or for floating point `ss`, `sd`, `ps`.
    Sized,
    /// The size of an integer, as vector instructions spell it: `b`, `w`, `d`, `q`.
    Lanes,
    /// The condition stands where the size would.
    Conditional,
}

/// One row of the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Properties {
    /// The mnemonic, without its suffix.
    pub mnemonic: &'static str,
    /// What the printer appends to the mnemonic.
    pub suffix: Suffix,
    /// The role of each explicit operand.
    pub roles: &'static [Role],
    /// What happens to the flags.
    pub flags: Flags,
    /// What else happens.
    pub effect: Effect,
}

use {Effect::*, Flags::*, Role::*, Suffix::*};

const NONE: &[Role] = &[];
const SINK: &[Role] = &[Read];
const SOURCE: &[Role] = &[Write];
const MOVE: &[Role] = &[Write, Read];
const TRANSFER: &[Role] = &[Write, ReadRegister];
const UNARY: &[Role] = &[Write, Tied];
const BINARY: &[Role] = &[Write, Tied, Read];
const UNTIED: &[Role] = &[Write, ReadRegister, Read];
const BY_REGISTER: &[Role] = &[Write, Read, ReadRegister];
const TERNARY: &[Role] = &[Write, Tied, Read, ReadRegister];
const WITH_IMMEDIATE: &[Role] = &[Write, Read, ReadRegister];
const SHIFT: &[Role] = &[Write, Tied, ReadAs(Size::Byte)];
const DOUBLE_SHIFT: &[Role] = &[Write, Tied, ReadRegister, ReadAs(Size::Byte)];
const COMPARE: &[Role] = &[Read, Read];
const PROBE: &[Role] = &[ReadRegister, Read];
const FROM_BYTE: &[Role] = &[Write, ReadAs(Size::Byte)];
const FROM_WORD: &[Role] = &[Write, ReadAs(Size::Word)];
const FROM_LONG: &[Role] = &[Write, ReadAs(Size::Long)];
const FROM_FLOAT: &[Role] = &[Write, ReadAs(Size::Float)];
const FROM_DOUBLE: &[Role] = &[Write, ReadAs(Size::Double)];
const ATOMIC: &[Role] = &[Update, ReadRegister];
const IN_PLACE: &[Role] = &[Update];
const EXCHANGE: &[Role] = &[Write, Tied, Update];
const IN_REGISTERS: &[Role] = &[ReadRegister, ReadRegister];
const CHOICE: &[Role] = &[Write, Tied, ReadRegister];
const LEA: &[Role] = &[Write, Address];
const HINT: &[Role] = &[Address];
const TARGET: &[Role] = &[Target];

macro_rules! instruction_set {
    ($($name:ident $mnemonic:literal $suffix:ident $roles:ident $flags:ident $effect:ident $doc:literal;)*) => {
        /// What an instruction does. Its [`Properties`] say how.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Opcode {
            $(#[doc = $doc] $name,)*
        }

        static TABLE: &[Properties] = &[$(Properties {
            mnemonic: $mnemonic, suffix: $suffix, roles: $roles, flags: $flags, effect: $effect,
        },)*];
    };
}

instruction_set! {
    // Moving data.
    Mov       "mov"        Sized       MOVE           Kept      Pure       "Copies, loads or stores. Vector registers are copied whole.";
    Movzb     "movzb"      Sized       FROM_BYTE      Kept      Pure       "Zero-extends 8 bits.";
    Movzw     "movzw"      Sized       FROM_WORD      Kept      Pure       "Zero-extends 16 bits.";
    Movzl     "movl"       Bare        MOVE           Kept      Pure       "Zero-extends 32 bits: a `movl` that matters even within one register.";
    Movsb     "movsb"      Sized       FROM_BYTE      Kept      Pure       "Sign-extends 8 bits.";
    Movsw     "movsw"      Sized       FROM_WORD      Kept      Pure       "Sign-extends 16 bits.";
    Movsl     "movsl"      Sized       FROM_LONG      Kept      Pure       "Sign-extends 32 bits.";
    Lea       "lea"        Sized       LEA            Kept      Pure       "Computes an address, or any sum of that shape.";
    Zero      "xor"        Sized       SOURCE         Changed   Pure       "Clears a general register, by exclusive or with itself.";
    Set       "set"        Conditional SOURCE         Tested    Pure       "Writes the condition, as 0 or 1, to the low byte only.";
    Cmov      "cmov"       Conditional BINARY         Tested    Pure       "Takes the last operand if the condition holds, else the tied one.";
    Undefined "undefined"  Bare        SOURCE         Kept      Pure       "Defines a register with no code.";

    // Integer arithmetic.
    Add       "add"        Sized       BINARY         Described Commutes   "Adds.";
    Adc       "adc"        Sized       BINARY         Carried   Commutes   "Adds, with the carry.";
    Sub       "sub"        Sized       BINARY         Described Pure       "Subtracts.";
    Sbb       "sbb"        Sized       BINARY         Carried   Pure       "Subtracts, with the borrow.";
    And       "and"        Sized       BINARY         Described Commutes   "Bitwise and.";
    Or        "or"         Sized       BINARY         Described Commutes   "Bitwise or.";
    Xor       "xor"        Sized       BINARY         Described Commutes   "Bitwise exclusive or.";
    Neg       "neg"        Sized       UNARY          Described Pure       "Negates.";
    Not       "not"        Sized       UNARY          Kept      Pure       "Flips every bit.";
    Inc       "inc"        Sized       UNARY          Changed   Pure       "Adds one, and keeps the carry.";
    Dec       "dec"        Sized       UNARY          Changed   Pure       "Subtracts one, and keeps the carry.";
    Imul      "imul"       Sized       BINARY         Changed   Commutes   "Multiplies, keeping the low half.";
    ImulBy    "imul"       Sized       WITH_IMMEDIATE Changed   Pure       "Multiplies by an immediate, into any register.";
    MulWide   "mul"        Sized       SINK           Changed   Pure       "Multiplies `%rax`, unsigned, into `%rdx:%rax`.";
    ImulWide  "imul"       Sized       SINK           Changed   Pure       "Multiplies `%rax`, signed, into `%rdx:%rax`.";
    SignFill  "cqto"       Bare        NONE           Kept      Pure       "Fills `%rdx` with the sign of `%rax`.";
    Div       "div"        Sized       SINK           Changed   Pure       "Divides `%rdx:%rax`, unsigned: quotient in `%rax`, remainder in `%rdx`.";
    Idiv      "idiv"       Sized       SINK           Changed   Pure       "The same, signed.";
    Shl       "shl"        Sized       SHIFT          Changed   Pure       "Shifts left, by an immediate or `%cl`.";
    Shr       "shr"        Sized       SHIFT          Changed   Pure       "Shifts zeros in from the left.";
    Sar       "sar"        Sized       SHIFT          Changed   Pure       "Shifts the sign in from the left.";
    Rol       "rol"        Sized       SHIFT          Changed   Pure       "Rotates left.";
    Shld      "shld"       Sized       DOUBLE_SHIFT   Changed   Pure       "Shifts left, filling from a second register.";
    Shrd      "shrd"       Sized       DOUBLE_SHIFT   Changed   Pure       "Shifts right, filling from a second register.";
    Bswap     "bswap"      Sized       UNARY          Kept      Pure       "Reverses the bytes.";
    Bsr       "bsr"        Sized       MOVE           Changed   Pure       "Finds the highest set bit, and sets the zero flag if there is none.";
    Tzcnt     "rep bsf"    Sized       MOVE           Changed   Pure       "Finds the lowest set bit of a value that is not zero. Newer machines run it as the faster `tzcnt`.";
    Cmp       "cmp"        Sized       COMPARE        Changed   Pure       "Sets the flags as the first operand minus the second would.";
    Test      "test"       Sized       COMPARE        Changed   Pure       "Sets the flags as a bitwise and would.";
    Bt        "bt"         Sized       IN_REGISTERS   Changed   Pure       "Copies the numbered bit of the first operand to the carry.";

    // What later processors have for bits.
    Popcnt    "popcnt"     Sized       MOVE           Changed   Pure       "Counts the ones.";
    Lzcnt     "lzcnt"      Sized       MOVE           Changed   Pure       "Counts the leading zeros.";
    Andn      "andn"       Sized       UNTIED         Described Pure       "`~left & right`.";
    Blsr      "blsr"       Sized       MOVE           Described Pure       "Clears the lowest set bit.";
    Blsi      "blsi"       Sized       MOVE           Described Pure       "Clears all but that.";
    Blsmsk    "blsmsk"     Sized       MOVE           Changed   Pure       "Makes a mask of the bits up to that.";
    Bzhi      "bzhi"       Sized       BY_REGISTER    Changed   Pure       "Keeps as many low bits as a register says.";
    Shlx      "shlx"       Sized       BY_REGISTER    Kept      Pure       "Shifts left by any register, into any other.";
    Shrx      "shrx"       Sized       BY_REGISTER    Kept      Pure       "Likewise shifts zeros in from the left.";
    Sarx      "sarx"       Sized       BY_REGISTER    Kept      Pure       "Likewise shifts the sign in.";
    Rorx      "rorx"       Sized       WITH_IMMEDIATE Kept      Pure       "Rotates right by an immediate, into any register.";

    // Floating point. AVX has its own encoding for each of these.
    MovBits   "mov"        Lanes       TRANSFER       Kept      Pure       "Moves bits between a general and a vector register.";
    Fzero     "xorps"      Bare        SOURCE         Kept      Pure       "Clears a vector register.";
    Fadd      "add"        Sized       BINARY         Kept      Commutes   "Adds.";
    Fsub      "sub"        Sized       BINARY         Kept      Pure       "Subtracts.";
    Fmul      "mul"        Sized       BINARY         Kept      Commutes   "Multiplies.";
    Fdiv      "div"        Sized       BINARY         Kept      Pure       "Divides.";
    Fmin      "min"        Sized       BINARY         Kept      Pure       "`left < right ? left : right`.";
    Fmax      "max"        Sized       BINARY         Kept      Pure       "`left > right ? left : right`.";
    Fsqrt     "sqrt"       Sized       UNARY          Kept      Pure       "Takes the square root in place, so as not to wait for another register's upper lanes.";
    Fand      "and"        Sized       BINARY         Kept      Commutes   "Bitwise and of whole registers.";
    Fandn     "andn"       Sized       BINARY         Kept      Pure       "`~left & right`, of whole registers.";
    For       "or"         Sized       BINARY         Kept      Commutes   "Bitwise or of whole registers.";
    Fxor      "xor"        Sized       BINARY         Kept      Commutes   "Bitwise exclusive or of whole registers.";
    Fcmp      "cmp"        Sized       TERNARY        Kept      Pure       "Makes a mask of the lanes where the immediate's comparison holds.";
    Ucomi     "ucomi"      Sized       PROBE          Changed   Pure       "Compares, setting the flags as an unsigned `cmp` does.";
    Comi      "comi"       Sized       PROBE          Changed   Pure       "The same, and raises *invalid* for any NaN.";
    Fcmov     "fselect"    Conditional CHOICE         Tested    Pure       "`cmov` for vector registers, printed as a jump over a move.";
    Cvtsi2ss  "cvtsi2ss"   Sized       BINARY         Kept      Pure       "Signed integer to `float`, keeping the register's other lanes.";
    Cvtsi2sd  "cvtsi2sd"   Sized       BINARY         Kept      Pure       "Signed integer to `double`, keeping the other lane.";
    Cvttss2si "cvttss2si"  Bare        FROM_FLOAT     Kept      Pure       "`float` to signed integer, toward zero.";
    Cvttsd2si "cvttsd2si"  Bare        FROM_DOUBLE    Kept      Pure       "`double` to signed integer, toward zero.";
    Cvtss2sd  "cvtss2sd"   Bare        UNARY          Kept      Pure       "`float` to `double`, in place.";
    Cvtsd2ss  "cvtsd2ss"   Bare        UNARY          Kept      Pure       "`double` to `float`, in place.";

    // Vectors.
    Named     "named"      Bare        NONE           Kept      Pure       "Any instruction that brings a [`Form`](super::Form), in place of a row here.";
    Widen     "widen"      Bare        UNARY          Kept      Pure       "Makes the rest of a vector register part of its value, with no code.";
    Vzeroupper "vzeroupper" Bare       NONE           Kept      Barrier    "Clears the upper halves of all the vector registers.";

    // The x87 stack. The size of a memory operand is the instruction's.
    Fld       "fld"        Bare        SINK           Kept      X87        "Pushes a floating-point number.";
    Fstp      "fstp"       Bare        SOURCE         Kept      X87        "Pops a floating-point number.";
    Fild      "fildq"      Bare        SINK           Kept      X87        "Pushes a 64-bit integer.";
    Fistp     "fistp"      Bare        SOURCE         Kept      X87        "Pops an integer, rounded as the control word says.";
    Fdrop     "fstp %st(0)" Bare       NONE           Kept      X87        "Discards the top.";
    Faddp     "faddp"      Bare        NONE           Kept      X87        "Replaces the top two with their sum.";
    Fsubp     "fsubrp"     Bare        NONE           Kept      X87        "Replaces the top two with the lower minus the top.";
    Fmulp     "fmulp"      Bare        NONE           Kept      X87        "Replaces the top two with their product.";
    Fdivp     "fdivrp"     Bare        NONE           Kept      X87        "Replaces the top two with the lower over the top.";
    Fchs      "fchs"       Bare        NONE           Kept      X87        "Negates the top.";
    Fabs      "fabs"       Bare        NONE           Kept      X87        "Clears the top's sign.";
    Fucomip   "fucomip"    Bare        NONE           Changed   X87        "Compares the top with the one below, and pops.";
    Fcomip    "fcomip"     Bare        NONE           Changed   X87        "The same, and raises *invalid* for any NaN.";
    Fnstcw    "fnstcw"     Bare        SOURCE         Kept      X87        "Stores the control word.";
    Fldcw     "fldcw"      Bare        SINK           Kept      X87        "Loads the control word.";

    // Atomic operations and other barriers.
    Xchg      "xchg"       Sized       EXCHANGE       Kept      Barrier    "Swaps a register with memory, atomically.";
    Xadd      "lock xadd"  Sized       EXCHANGE       Changed   Barrier    "Adds to memory atomically, and gives the old value.";
    Cmpxchg   "lock cmpxchg" Sized     ATOMIC         Changed   Barrier    "Stores if memory equals `%rax`, which gets the old value.";
    Cmpxchg16 "lock cmpxchg16b" Bare   IN_PLACE       Changed   Barrier    "The same with `%rdx:%rax`, storing `%rcx:%rbx`.";
    LockAnd   "lock and"   Sized       ATOMIC         Changed   Barrier    "Clears bits of memory atomically.";
    LockOr    "lock or"    Sized       ATOMIC         Changed   Barrier    "Sets bits of memory atomically.";
    LockXor   "lock xor"   Sized       ATOMIC         Changed   Barrier    "Flips bits of memory atomically.";
    Mfence    "mfence"     Bare        NONE           Kept      Barrier    "Orders earlier stores before later loads.";
    Barrier   "barrier"    Bare        NONE           Kept      Barrier    "Keeps the compiler from moving accesses across it, with no code.";
    RepMovs   "rep movsb"  Bare        NONE           Kept      Barrier    "Copies `%rcx` bytes from `(%rsi)` to `(%rdi)`.";
    Prefetch  "prefetcht0" Bare        HINT           Kept      Barrier    "Asks for a cache line.";
    Asm       "asm"        Bare        NONE           Changed   Barrier    "Inline assembly: a template, and its operands.";

    // The stack and control flow.
    Push      "push"       Sized       SINK           Kept      Barrier    "Pushes.";
    Pop       "pop"        Sized       SOURCE         Kept      Barrier    "Pops.";
    Leave     "leave"      Bare        NONE           Kept      Barrier    "Restores `%rsp` from `%rbp`, and pops `%rbp`.";
    Probe     "testq %rsp, (%rsp)" Bare NONE          Changed   Barrier    "Touches the top of the stack, which faults if that is the guard.";
    ProbeTo   "probe_to"   Bare        SINK           Changed   Barrier    "Lowers `%rsp` by whole pages to the operand, and probes each. It is printed as a loop.";
    Unwind    ".cfi_"      Bare        NONE           Kept      Barrier    "Tells unwinders how the frame has changed, with no code.";
    Prologue  "prologue"   Bare        NONE           Kept      Barrier    "Marks where the frame is to be built, if not at the entry.";
    Endbr     "endbr64"    Bare        NONE           Kept      Barrier    "Marks a place where an indirect call or jump may arrive.";
    Entry     "entry"      Bare        NONE           Kept      Barrier    "Defines the argument registers, with no code.";
    Call      "call"       Bare        TARGET         Changed   Calls      "Calls.";
    CallTwice "call"       Bare        TARGET         Changed   Calls      "Calls a function that may return twice, as `setjmp` does.";
    CallCatching "call"    Bare        TARGET         Changed   Calls      "Calls, and stops unwinding. Leaves the exception or zero in `%rax`, and the callee's `%rax` in `%rcx`.";
    CallTls   "call_tls"   Bare        HINT           Changed   Calls      "Asks `__tls_get_addr` for a thread-local's address, in the form that `ld` knows.";
    Jump      "jmp"        Bare        NONE           Kept      Terminates "Goes to the only successor.";
    Branch    "j"          Conditional NONE           Tested    Terminates "Goes to the first successor if the condition holds, else to the second.";
    JumpTo    "jmp"        Bare        TARGET         Kept      Terminates "Goes to the successor whose address is the operand.";
    TailCall  "jmp"        Bare        TARGET         Kept      Terminates "Leaves for another function, which returns in this one's stead.";
    Ret       "ret"        Bare        NONE           Kept      Terminates "Returns.";
    Trap      "ud2"        Bare        NONE           Kept      Terminates "Stops the program.";
    Unreachable "unreachable" Bare     NONE           Kept      Terminates "Is never reached, and has no code.";
}

impl Opcode {
    /// This opcode's row of the table.
    pub fn properties(self) -> &'static Properties {
        &TABLE[self as usize]
    }
}
