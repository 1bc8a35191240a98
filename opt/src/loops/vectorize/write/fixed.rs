//! What a vector loop takes from the function around it.
//!
//! The cost model writes its rounds into an empty function, where none of that exists. So it gets
//! stand-ins.

use glass_source::Span;
use glass_ssa::{Block, Builder, Conversion, Func, Op, Position, Type, Value};

use crate::analysis::evolution::Formula;

/// The source of all that does not change during the loop.
pub struct Fixed {
    /// Runs before every vector loop.
    block: Block,
    span: Span,
    is_trial: bool,
    known: Vec<(Formula, Value)>,
}

impl Fixed {
    /// Computes what is asked for at the end of a block.
    pub fn at(block: Block, span: Span) -> Fixed {
        Fixed { block, span, is_trial: false, known: Vec::new() }
    }

    /// Makes it up.
    pub fn for_trial(block: Block) -> Fixed {
        Fixed { is_trial: true, ..Fixed::at(block, Span::NONE) }
    }

    pub fn formula(&mut self, func: &mut Func, formula: &Formula) -> Value {
        if let Some((_, value)) = self.known.iter().find(|(it, _)| it == formula) {
            return *value;
        }
        let value = match formula.base {
            Some(_) if self.is_trial => self.stand_in(func, Type::Ptr),
            None if self.is_trial && formula.as_constant().is_none() => {
                self.stand_in(func, formula.ty)
            }
            _ => formula.emit(&mut self.builder(func)),
        };
        self.known.push((formula.clone(), value));
        value
    }

    /// A value from outside the loop, as a number of this type.
    pub fn value(&mut self, func: &mut Func, value: Value, ty: Type) -> Value {
        if self.is_trial {
            return self.stand_in(func, ty);
        }
        as_lane(&mut self.builder(func), value, ty, Conversion::SignExtend)
    }

    pub fn stand_in(&self, func: &mut Func, ty: Type) -> Value {
        self.builder(func).emit(Op::Param(0), ty, &[])
    }

    pub fn span(&self, span: Span) -> Span {
        if self.is_trial { Span::NONE } else { span }
    }

    pub fn span_of(&self, func: &Func, original: Value) -> Span {
        if self.is_trial { Span::NONE } else { func.span(original) }
    }

    /// Notes that a vector does the work of an instruction.
    pub fn note_copy(&self, func: &mut Func, original: Value, vector: Value) {
        if !self.is_trial && func.block_of(vector).is_some() {
            func.note_copy(original, vector);
        }
    }

    fn builder<'f>(&self, func: &'f mut Func) -> Builder<'f> {
        func.build(Position::End(self.block), self.span)
    }
}

/// A scalar as it goes into a lane, or comes out of one.
pub fn as_lane(builder: &mut Builder, value: Value, ty: Type, extension: Conversion) -> Value {
    let mut value = value;
    if builder.func.ty(value) == Type::Ptr {
        value = builder.convert(Conversion::Bitcast, Type::I64, value);
    }
    match ty {
        Type::F32 | Type::F64 => value,
        Type::Ptr => {
            let number = builder.resize(extension, Type::I64, value);
            builder.convert(Conversion::Bitcast, ty, number)
        }
        _ => builder.resize(extension, ty, value),
    }
}
