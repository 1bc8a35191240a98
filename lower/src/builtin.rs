//! The operations that C has no operator for. Most are one instruction.

use glass_source::Span;
use glass_ssa::{
    Access, Align, BinaryOp, Comparison, Conversion, Op, SizeQuery, Type, UnaryOp, Value,
};
use glass_target::Extensions;
use glass_typeck::hir::{self, Builtin, Expr};
use glass_typeck::types::Type as CType;

use crate::arithmetic::integer_operator;
use crate::expression::Rvalue;
use crate::function::Lowering;
use crate::place::Location;
use crate::types::{is_passed_by_address, scalar_type, shape};

impl<'a> Lowering<'a, '_> {
    /// `builtin(arguments)`, which is the expression `call`.
    pub fn builtin(&mut self, builtin: Builtin, arguments: &'a [Expr], call: &Expr) -> Rvalue {
        match builtin {
            Builtin::IsConstant => {
                return Rvalue::Scalar(self.ask_if_constant(&arguments[0], call.span));
            }
            Builtin::ObjectSize { kind, is_dynamic } => {
                let query = SizeQuery::numbered(kind, is_dynamic);
                return Rvalue::Scalar(self.ask_size(query, &arguments[0], call.span));
            }
            Builtin::Vector(op) => return self.vector_builtin(op, arguments, call),
            _ => {}
        }
        let values: Vec<Value> = arguments.iter().map(|argument| self.scalar(argument)).collect();
        let (ty, span) = (scalar_type(self.types, call.ty).unwrap_or(Type::Void), call.span);
        let emit = |this: &mut Self, op| this.at(span).emit(op, ty, &values);
        let result = match builtin {
            Builtin::VaArg
                if is_passed_by_address(self.types, call.ty, self.context.options.features) =>
            {
                return self.next_aggregate_argument(values[0], call.ty, span);
            }
            Builtin::MakeComplex => return Rvalue::Complex([values[0], values[1]]),
            Builtin::Unreachable => return self.stop(Op::Unreachable, span),
            Builtin::Trap => return self.stop(Op::Trap, span),
            Builtin::VaStart => emit(self, Op::VaStart),
            Builtin::VaArg => emit(self, Op::VaArg),
            Builtin::VaArgPack => emit(self, Op::VaArgPack),
            Builtin::VaArgPackLength => emit(self, Op::VaArgPackLength),
            Builtin::IsConstant | Builtin::ObjectSize { .. } | Builtin::Vector(_) => {
                unreachable!("it has been lowered")
            }
            Builtin::VaCopy => {
                let size = self.types.fixed_size(self.pointee(arguments[0].ty));
                self.at(span).mem_copy(values[0], values[1], size, Access::of(Type::Ptr))
            }
            Builtin::Alloca => {
                let align = Align::new(self.types.target.layouts.greatest_alignment);
                emit(self, Op::Alloca(align))
            }
            Builtin::Expect => values[0],
            Builtin::Prefetch => emit(self, Op::Prefetch),
            Builtin::FrameAddress => emit(self, Op::FrameAddress),
            Builtin::ReturnAddress => emit(self, Op::ReturnAddress),
            Builtin::ByteSwap => emit(self, Op::Unary(UnaryOp::SwapBytes)),
            Builtin::LeadingZeros => emit(self, Op::Unary(UnaryOp::LeadingZeros)),
            Builtin::TrailingZeros => emit(self, Op::Unary(UnaryOp::TrailingZeros)),
            Builtin::CountOnes => emit(self, Op::Unary(UnaryOp::CountOnes)),
            Builtin::FloatAbs => emit(self, Op::Unary(UnaryOp::FAbs)),
            Builtin::SignBit => {
                let is_set = self.sign_bit(values[0], arguments[0].ty, span);
                self.truth_as(call.ty, is_set, span)
            }
            Builtin::Supports(feature) => {
                let has_it = self.at(span).emit(Op::Supports(feature), Type::I1, &[]);
                self.truth_as(call.ty, has_it, span)
            }
            Builtin::Machine(instruction, immediate) => {
                let needed = instruction.needs(self.func.ty(values[0]).bytes());
                let needed = needed.fold(Extensions::NONE, Extensions::with);
                self.check_extensions(instruction.name(), needed, span);
                emit(self, Op::Machine(instruction, immediate))
            }
            Builtin::Overflow(op) => {
                let overflowed = self.checked_arithmetic(op, arguments[0].ty, &values, span);
                self.truth_as(call.ty, overflowed, span)
            }
            Builtin::Atomic(op, order) => self.atomic_builtin(op, order, &values, ty, span),
        };
        if ty == Type::Void { Rvalue::Void } else { Rvalue::Scalar(result) }
    }

    fn stop(&mut self, terminator: Op, span: Span) -> Rvalue {
        self.terminate(terminator, &[], &[], span);
        Rvalue::Void
    }

    fn next_aggregate_argument(&mut self, list: Value, ty: CType, span: Span) -> Rvalue {
        let (copy, op) = (self.temporary(ty, span), Op::VaArgCopy(shape(self.types, ty)));
        self.at(span).emit(op, Type::Void, &[list, copy.address]);
        self.read(copy)
    }

    /// The sign is the top bit in every format, so it is that of the last byte in memory.
    fn sign_bit(&mut self, value: Value, ty: CType, span: Span) -> Value {
        let float = self.func.ty(value);
        let top = match Type::int(float.bits()) {
            Some(integer) => self.at(span).convert(Conversion::Bitcast, integer, value),
            None => {
                let temporary = self.temporary(ty, span);
                self.store(temporary, value);
                let last_byte = self.part(temporary, float.bytes() - 1, CType::CHAR);
                self.load(last_byte)
            }
        };
        self.is_negative(top, span)
    }

    /// Stores the wrapped result of `a op b` at `address`, and says whether it overflowed.
    fn checked_arithmetic(
        &mut self,
        op: hir::BinaryOp,
        ty: CType,
        operands: &[Value],
        span: Span,
    ) -> Value {
        let &[a, b, address] = operands else { panic!("an overflow builtin has three arguments") };
        let is_signed = self.types.is_signed(ty);
        let op = integer_operator(op, is_signed);
        let result = self.at(span).binary(op, a, b);
        self.store(Location::plain(self.types, address, ty, span), result);

        let mut build = self.at(span);
        match (op, is_signed) {
            (BinaryOp::Add, false) => build.compare(Comparison::ULt, result, a),
            (BinaryOp::Sub, false) => build.compare(Comparison::ULt, a, b),
            // A product fits if its upper half is only the extension of its lower half.
            (BinaryOp::Mul, false) => {
                let (high, zero) =
                    (build.binary(BinaryOp::UMulHigh, a, b), build.int(build.func.ty(a), 0));
                build.compare(Comparison::Ne, high, zero)
            }
            (BinaryOp::Mul, true) => {
                let high = build.binary(BinaryOp::SMulHigh, a, b);
                let sign = build.binary_const(BinaryOp::AShr, result, build.func.ty(a).bits() - 1);
                build.compare(Comparison::Ne, high, sign)
            }
            // A sum overflowed if its sign differs from that of both terms. And a is (a − b) + b.
            _ => {
                let (sum, term) = if op == BinaryOp::Add { (result, a) } else { (a, result) };
                let [first, second] = [term, b].map(|term| build.binary(BinaryOp::Xor, sum, term));
                let both = build.binary(BinaryOp::And, first, second);
                self.is_negative(both, span)
            }
        }
    }

    fn is_negative(&mut self, value: Value, span: Span) -> Value {
        let zero = self.func.int(self.func.ty(value), 0);
        self.at(span).compare(Comparison::SLt, value, zero)
    }
}
