//! Vectors: GNU C's, and through them the intrinsics.
//!
//! A vector is one value, and its arithmetic is lowered as a number's is. What is left for this file
//! is to keep it out of memory. A variable that is only ever loaded and stored whole can become a
//! value, so a lane of one is taken from the whole, and not from its own address:
//!
//! ```text
//! v[2] = x;          v1 = load i32x4 v
//!                    v2 = set_lane 2 i32x4 v1, x
//!                    store i32x4 v2 to v
//! ```

use glass_source::Span;
use glass_ssa::{Access, Align, BinaryOp, Conversion, Layout, Op, Type, UnaryOp, Value};
use glass_typeck::hir::{Expr, ExprKind, Initializer, Place, PlaceKind, Update, VectorOp, Yields};
use glass_typeck::types::{MOST_LANES, Type as CType};

use crate::condition::comparison;
use crate::expression::Rvalue;
use crate::function::Lowering;
use crate::lifetime::Kind;
use crate::place::Location;

const _: () = assert!(MOST_LANES <= Type::MOST_LANES, "the IR has a type for each of C's vectors");

impl<'a> Lowering<'a, '_> {
    /// `op(arguments)`, which is the expression `call`.
    pub fn vector_builtin(&mut self, op: VectorOp, arguments: &'a [Expr], call: &Expr) -> Rvalue {
        use BinaryOp::*;
        let span = call.span;
        let values: Vec<Value> = arguments.iter().map(|argument| self.scalar(argument)).collect();
        if op == VectorOp::StoreMasked {
            self.at(span).emit(Op::StoreMasked, Type::Void, &values);
            return Rvalue::Void;
        }
        let ty = self.ir_type(call.ty);
        let lane = self.func.ty(values[0]).lane();
        let is_signed = self.has_signed_lanes(arguments[0].ty);
        let by_sign = |signed, unsigned| Op::Binary(if is_signed { signed } else { unsigned });
        let op = match op {
            VectorOp::Splat => return Rvalue::Scalar(self.at(span).splat(values[0], ty.lanes())),
            VectorOp::Convert => {
                let converted = self.convert_lanes(values[0], arguments[0].ty, call.ty, span);
                return Rvalue::Scalar(converted);
            }
            VectorOp::Shuffle => {
                let number =
                    |&it| self.func.as_bits(it).expect("the checker gives literals") as u32;
                let picks: Vec<u32> = values[2..].iter().map(number).collect();
                return Rvalue::Scalar(self.at(span).shuffle(values[0], values[1], picks));
            }
            VectorOp::Permute => return Rvalue::Scalar(self.permute(&values, span)),
            VectorOp::Compare(op) => Op::Compare(comparison(op, lane, is_signed)),
            VectorOp::Blend => Op::Blend,
            VectorOp::Min if lane.is_float() => Op::Binary(FMin),
            VectorOp::Max if lane.is_float() => Op::Binary(FMax),
            VectorOp::Min => by_sign(SMin, UMin),
            VectorOp::Max => by_sign(SMax, UMax),
            VectorOp::AddSaturating => by_sign(SAddSat, UAddSat),
            VectorOp::SubtractSaturating => by_sign(SSubSat, USubSat),
            VectorOp::Average => Op::Binary(UAverage),
            VectorOp::MultiplyHigh => by_sign(SMulHigh, UMulHigh),
            VectorOp::Abs => Op::Unary(UnaryOp::Abs),
            VectorOp::Sqrt => Op::Unary(UnaryOp::FSqrt),
            VectorOp::Narrow if self.has_signed_lanes(call.ty) => {
                Op::Convert(Conversion::SaturateSigned)
            }
            VectorOp::Narrow => Op::Convert(Conversion::SaturateUnsigned),
            VectorOp::Dot => Op::Dot,
            VectorOp::SumDifferences => Op::SumDifferences,
            VectorOp::SignBits => Op::SignBits,
            VectorOp::LoadMasked => Op::LoadMasked,
            VectorOp::StoreMasked => unreachable!("it has no value"),
        };
        Rvalue::Scalar(self.at(span).emit(op, ty, &values))
    }

    /// The lanes of one or two vectors that the last of `operands` names. Unless that is a constant,
    /// they are looked up in a table on the stack.
    fn permute(&mut self, operands: &[Value], span: Span) -> Value {
        let (&mask, sources) = operands.split_last().expect("there is a mask");
        let ty = self.func.ty(sources[0]);
        let total = ty.lanes() * sources.len() as u32;
        if let Some(numbers) = self.func.as_lanes(mask) {
            let picks = numbers.iter().map(|&number| number as u32 % total);
            return self.at(span).shuffle(sources[0], sources[sources.len() - 1], picks);
        }
        let layout = Layout::new(ty.bytes() * sources.len() as u64, ty.lane().bytes());
        let access = Access::aligned(Align::new(ty.lane().bytes()));
        let table = self.add_to_entry(Op::Slot(layout), Type::Ptr, span);
        self.lifetimes.confine(table, &[Kind::Statement], self.spot());
        let mut build = self.at(span);
        for (position, &source) in (0..).zip(sources) {
            let address = build.offset(table, position * ty.bytes());
            build.store(address, source, access);
        }
        let mut lanes = Vec::new();
        for index in 0..ty.lanes() {
            let number = build.lane(mask, index);
            let number = build.resize(Conversion::ZeroExtend, Type::I64, number);
            let number = build.binary_const(BinaryOp::And, number, total - 1);
            let bytes = build.binary_const(BinaryOp::Mul, number, ty.lane().bytes());
            let address = build.ptr_add(table, bytes);
            lanes.push(build.load(ty.lane(), address, access));
        }
        build.vector_of(&lanes)
    }

    /// The value of an initializer, if it lists the lanes of a vector.
    pub fn vector_of_lanes(
        &mut self,
        ty: CType,
        initializer: &'a Initializer,
        span: Span,
    ) -> Option<Value> {
        let size = self.types.fixed_size(self.types.lane(ty)?);
        if initializer.stores.iter().any(|store| self.types.is_vector(store.value.ty)) {
            return None;
        }
        // Start from the lanes that are constants, and put in the others.
        let ty = self.ir_type(ty);
        let mut constants = vec![0; ty.lanes() as usize];
        let mut others = Vec::new();
        for store in &initializer.stores {
            let index = store.offset / size;
            let value = self.scalar(&store.value);
            match self.func.as_bits(value) {
                Some(bits) => constants[index as usize] = bits,
                None => others.push((index as u32, value)),
            }
        }
        let mut vector = match others.len() == constants.len() {
            true => self.func.undef(ty),
            false => self.func.constant_of_lanes(ty, &constants),
        };
        for (index, value) in others {
            vector = self.at(span).set_lane(vector, index, value);
        }
        Some(vector)
    }

    /// The value of a vector literal, or of a lane that needs no address.
    pub fn fetch_without_memory(&mut self, place: &'a Place) -> Option<Value> {
        if let PlaceKind::Literal(_, initializer) = &place.kind {
            return self.vector_of_lanes(place.ty, initializer, place.span);
        }
        let (vector, index) = self.local_lane(place)?;
        let whole = match &vector.kind {
            PlaceKind::Temporary(value) => self.scalar(value),
            _ => self.fetch(vector).scalar(),
        };
        Some(self.at(place.span).lane(whole, index))
    }

    /// The vector and the number of a lane, if that is a constant and the vector is the function's own.
    pub fn local_lane(&self, place: &'a Place) -> Option<(&'a Place, u32)> {
        let PlaceKind::Element(vector, index) = &place.kind else { return None };
        let ExprKind::Integer(index) = index.kind else { return None };
        let is_shared = matches!(vector.root().kind, PlaceKind::Global(_) | PlaceKind::Deref(_));
        if !self.types.is_vector(vector.ty) || vector.ty.is_volatile() || is_shared {
            return None;
        }
        let index = u32::try_from(index).ok()?;
        (index < self.types.lane_count(vector.ty)).then_some((vector, index))
    }

    pub fn write_lane(&mut self, vector: Location, index: u32, value: Value) {
        let old = self.load(vector);
        self.bit_field_merges.insert(old);
        let new = self.at(vector.span).set_lane(old, index, value);
        self.store(vector, new);
    }

    /// `vector[index] op= operand`
    pub fn update_lane(
        &mut self,
        update: &Update,
        vector: &'a Place,
        index: u32,
        operand: Rvalue,
        span: Span,
    ) -> Rvalue {
        let vector = self.place(vector);
        let whole = self.load(vector);
        let old = Rvalue::Scalar(self.at(span).lane(whole, index));
        let new = self.updated(update, old, operand, span);
        self.write_lane(vector, index, new.scalar());
        if update.yields == Yields::Old { old } else { new }
    }

    /// Whether `ty` is a signed integer, or a vector of them.
    pub fn has_signed_lanes(&self, ty: CType) -> bool {
        self.types.is_signed(self.types.lane(ty).unwrap_or(ty))
    }
}
