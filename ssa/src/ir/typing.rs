//! The types that each operation takes and gives.
//!
//! Most operations are generic in one type, their *subject*: the `i32` of `add i32` or of
//! `store i32`. The text format writes that type, the parser infers all the others from it, and
//! the verifier checks them against the same table.

use glass_target::instructions::Kind;

use super::{Op, Type};

/// Where an instruction's subject type shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    /// Nowhere: the operation's types never vary, or it lists them itself.
    None,
    /// It is the type of the result.
    Result,
    /// It is the type of this operand.
    Operand(usize),
}

impl Op {
    pub(crate) fn subject(self) -> Subject {
        use Op::*;
        match self.without_strictness() {
            Param(_) | Phi | Unary(_) | Binary(_) | Select | Splat | Extract(_) => Subject::Result,
            Load(_) | Atomic(..) | CompareSwap(_) | VaArg => Subject::Result,
            Compare(_) | Convert(_) | Reduce(_) | Switch(_) => Subject::Operand(0),
            SetLane(_) | Blend | LoadMasked => Subject::Result,
            IsConstant | Shuffle(_) | Lane(_) | SignBits | Dot | SumDifferences => {
                Subject::Operand(0)
            }
            Machine(..) => Subject::Operand(0),
            Store(_) | StoreMasked => Subject::Operand(1),
            _ => Subject::None,
        }
    }

    /// The types of the operands. Those of a phi, a `return` and an `asm` depend on more than the
    /// operation, and are not listed.
    pub fn operand_types(self, subject: Type) -> Vec<Type> {
        use Op::*;
        use Type::{I1, I8, I64, Ptr, Tuple};
        match self.without_strictness() {
            Unary(_) | Convert(_) | Reduce(_) | Switch(_) | IsConstant => vec![subject],
            Binary(_) | Compare(_) => vec![subject, subject],
            Select => vec![I1, subject, subject],
            PtrAdd => vec![Ptr, I64],
            Splat => vec![subject.lane()],
            Lane(_) | SignBits => vec![subject],
            Shuffle(_) | Dot | SumDifferences => vec![subject, subject],
            SetLane(_) => vec![subject, subject.lane()],
            Blend => vec![subject.truth(), subject, subject],
            LoadMasked => vec![Ptr, subject.truth()],
            StoreMasked => vec![Ptr, subject, subject.truth()],
            Machine(instruction, _) => {
                let others = instruction.family().others.iter();
                [subject].into_iter().chain(others.map(|&it| type_of_kind(it, subject))).collect()
            }
            Extract(_) => vec![Tuple],
            Load(_) | Prefetch | StackRestore | VaStart | VaArg | IndirectJump(_) => vec![Ptr],
            Lifetime(_) | ObjectSize(_) | Member(_) => vec![Ptr],
            Store(_) | Atomic(..) => vec![Ptr, subject],
            CompareSwap(_) => vec![Ptr, subject, subject],
            MemCopy(_) => vec![Ptr, Ptr, I64],
            MemSet(_) => vec![Ptr, I8, I64],
            Alloca(_) => vec![I64],
            VaArgCopy(_) => vec![Ptr, Ptr],
            BoundsCheck => vec![I64, I64, Ptr, Ptr],
            Branch(_) => vec![I1],
            Call(signature) => {
                [Ptr].into_iter().chain(signature.params.iter().map(|param| param.ty())).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The type of the result, for any operation but a conversion.
    pub(crate) fn result_type(self, subject: Type) -> Type {
        use Op::*;
        match self.without_strictness() {
            _ if self.subject() == Subject::Result => subject,
            Compare(_) => subject.truth(),
            Reduce(_) | Lane(_) => subject.lane(),
            // Where there is no such vector, the verifier objects.
            Shuffle(picks) => subject.lane().vector(picks.len() as u32).unwrap_or(subject),
            Dot => Type::I32.vector(subject.lanes() / 2).unwrap_or(subject),
            SumDifferences => Type::I64.vector(subject.lanes() / 8).unwrap_or(subject),
            Supports(_) => Type::I1,
            Machine(instruction, _) => type_of_kind(instruction.family().result, subject),
            Slot(_) | PtrAdd | ThreadLocal(_) | Alloca(_) => Type::Ptr,
            StackSave | FrameAddress | ReturnAddress | Member(_) => Type::Ptr,
            IsConstant | VaArgPack | VaArgPackLength => Type::I32,
            ObjectSize(_) | SignBits => Type::I64,
            Call(signature) => signature.result_type(),
            Asm(asm) if asm.results().next().is_some() => Type::Tuple,
            _ => Type::Void,
        }
    }

    /// The operation's name in the text format.
    pub fn keyword(self) -> &'static str {
        use Op::*;
        match self {
            Unary(op) => op.keyword(),
            Binary(op) => op.keyword(),
            Compare(op) => op.keyword(),
            Convert(op) => op.keyword(),
            Strict(_) => self.without_strictness().keyword(),
            Const(_) | Vector(_) => "const",
            Undef => "undef",
            Global(_) => "global",
            Param(_) => "param",
            Slot(_) => "slot",
            Phi => "phi",
            Select => "select",
            PtrAdd => "ptradd",
            Splat => "splat",
            Shuffle(_) => "shuffle",
            Lane(_) => "lane",
            SetLane(_) => "set_lane",
            Blend => "blend",
            SignBits => "sign_bits",
            Reduce(_) => "reduce",
            Dot => "dot",
            SumDifferences => "sum_differences",
            LoadMasked => "load_masked",
            StoreMasked => "store_masked",
            Supports(_) => "supports",
            Machine(..) => "machine",
            Extract(_) => "extract",
            ThreadLocal(_) => "thread_local",
            IsConstant => "is_constant",
            ObjectSize(_) => "object_size",
            Member(_) => "member",
            Load(_) => "load",
            Store(_) => "store",
            MemCopy(_) => "memcopy",
            MemSet(_) => "memset",
            Atomic(..) => "atomic",
            CompareSwap(_) => "compare_swap",
            Fence(_) => "fence",
            Prefetch => "prefetch",
            Lifetime(_) => "lifetime",
            ScopeEdge(_) => "scope_edge",
            Alloca(_) => "alloca",
            StackSave => "stack_save",
            StackRestore => "stack_restore",
            FrameAddress => "frame_address",
            ReturnAddress => "return_address",
            Call(_) => "call",
            VaStart => "va_start",
            VaArg => "va_arg",
            VaArgCopy(_) => "va_arg_copy",
            VaArgPack => "va_arg_pack",
            VaArgPackLength => "va_arg_pack_length",
            Asm(_) => "asm",
            BoundsCheck => "bounds_check",
            Jump => "jump",
            Branch(_) => "branch",
            Switch(_) => "switch",
            IndirectJump(_) => "indirect_jump",
            Return => "return",
            Trap => "trap",
            Unreachable => "unreachable",
        }
    }
}

fn type_of_kind(kind: Kind, subject: Type) -> Type {
    match kind {
        Kind::Same => subject,
        Kind::Narrow => Type::I64x2,
        Kind::Integer(bytes) => Type::int(8 * u32::from(bytes)).expect("the table has real sizes"),
    }
}

impl crate::Func {
    /// An instruction's subject type, or `void` if it has none.
    pub(crate) fn subject_type(&self, value: crate::Value) -> Type {
        match self.op(value).subject() {
            Subject::None => Type::Void,
            Subject::Result => self.ty(value),
            Subject::Operand(index) => {
                self.args(value).get(index).map_or(Type::Void, |&arg| self.ty(arg))
            }
        }
    }
}
