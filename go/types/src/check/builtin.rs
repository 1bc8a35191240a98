//! The built-in functions, each of which has a typing rule of its own.

use glass_go_syntax::ast::{self, Direction};
use glass_source::Span;

use super::expression::known_length;
use super::{Checked, Checker, constant, expr};
use crate::hir::{Expr, Op};
use crate::{Basic, Shape, Type};

pub const NAMES: [&str; 12] = [
    "append", "cap", "close", "copy", "delete", "len", "make", "new", "panic", "print", "println",
    "recover",
];

impl Checker<'_> {
    pub(super) fn builtin(
        &mut self,
        name: &str,
        args: &[ast::Expr],
        spreads: bool,
        span: Span,
    ) -> Checked<Expr> {
        let (void, int) = (Type::void(), Type::from(Basic::Int));
        let (op, args, ty) = match (name, args, spreads) {
            ("len", [container], false) => return self.measure(Op::Len, container, span),
            ("cap", [container], false) => return self.measure(Op::Cap, container, span),
            ("make", [ty, sizes @ ..], false) => return self.make(ty, sizes, span),
            ("new", [ty], false) => {
                let ty = self.ty(ty)?;
                (Op::New(self.site()), vec![expr(Op::Zero, [], ty, span)], ty.pointer())
            }
            ("append", [slice, elements @ ..], false) => {
                let mut args = vec![self.slice_operand(slice)?];
                let ty = args[0].ty;
                for element in elements {
                    args.push(self.value_for(element, ty.element())?);
                }
                (Op::Append, args, ty)
            }
            ("append", [to, from], true) => {
                let args = self.two_slices(to, from)?;
                let ty = args[0].ty;
                (Op::AppendAll, args, ty)
            }
            ("copy", [to, from], false) => (Op::Copy, self.two_slices(to, from)?, int),
            ("delete", [map, key], false) => {
                let map = self.value(map)?;
                let Shape::Map(key_type, _) = *map.ty.shape() else {
                    return self.error(map.span, format!("`{}` is not a map", map.ty));
                };
                (Op::Delete, vec![map, self.value_for(key, key_type)?], void)
            }
            ("close", [channel], false) => {
                let channel = self.value(channel)?;
                self.channel_element(&channel, Direction::Send)?;
                (Op::Close, vec![channel], void)
            }
            ("panic", [value], false) => {
                (Op::Panic, vec![self.value_for(value, Type::any())?], void)
            }
            ("recover", [], false) => (Op::Recover, Vec::new(), Type::any()),
            ("print", _, false) => (Op::Print, self.printable(args)?, void),
            ("println", _, false) => (Op::Println, self.printable(args)?, void),
            ("offset", [base, bytes], false) => (
                Op::Offset,
                vec![self.value(base)?, self.value_for(bytes, int)?],
                Basic::Pointer.into(),
            ),
            _ => {
                return self
                    .error(span, format!("these are not the arguments that `{name}` takes"));
            }
        };
        Ok(expr(op, args, ty, span))
    }

    /// `len` or `cap`. That of an array is a constant, unless finding the array takes a call.
    fn measure(&mut self, op: Op, source: &ast::Expr, span: Span) -> Checked<Expr> {
        let container = self.container(source)?;
        let applies = match container.ty.shape() {
            Shape::Array(..) | Shape::Slice(_) | Shape::Chan(..) => true,
            Shape::Map(..) | Shape::Basic(Basic::String) => op == Op::Len,
            _ => false,
        };
        match known_length(&container).filter(|_| !container.has_call()) {
            _ if !applies => {
                self.error(source.span, format!("this cannot be asked of `{}`", container.ty))
            }
            Some(length) => Ok(constant(length, Basic::Int, span)),
            None => Ok(expr(op, [container], Basic::Int, span)),
        }
    }

    fn make(&mut self, ty: &ast::Expr, sizes: &[ast::Expr], span: Span) -> Checked<Expr> {
        let ty = self.ty(ty)?;
        let mut sizes =
            sizes.iter().map(|size| self.index_value(size)).collect::<Checked<Vec<_>>>()?;
        let op = match (ty.shape(), sizes.len()) {
            (Shape::Slice(_), 1 | 2) => Op::MakeSlice(self.site()),
            (Shape::Map(..), 0 | 1) => Op::MakeMap,
            (Shape::Chan(..), 0 | 1) => Op::MakeChan,
            _ => return self.error(span, format!("cannot make `{ty}` with these arguments")),
        };
        if sizes.is_empty() {
            sizes.push(constant(0, Basic::Int, span));
        }
        Ok(expr(op, sizes, ty, span))
    }

    fn slice_operand(&mut self, source: &ast::Expr) -> Checked<Expr> {
        match self.value(source)? {
            slice if matches!(slice.ty.shape(), Shape::Slice(_)) => Ok(slice),
            other => self.error(other.span, format!("`{}` is not a slice", other.ty)),
        }
    }

    /// Two slices with the same elements. A string will do as a source of bytes.
    fn two_slices(&mut self, to: &ast::Expr, from: &ast::Expr) -> Checked<Vec<Expr>> {
        let (to, from) = (self.slice_operand(to)?, self.value(from)?);
        let from = match from.ty.is_string() && to.ty.element() == Basic::Uint8.into() {
            true => self.with_default_type(from)?,
            false => self.assign(from, Shape::Slice(to.ty.element()).into())?,
        };
        Ok(vec![to, from])
    }

    fn printable(&mut self, args: &[ast::Expr]) -> Checked<Vec<Expr>> {
        let values = self.list(args)?.into_iter().map(|value| match value.ty.shape() {
            Shape::Struct(_) | Shape::Array(..) => {
                self.error(value.span, format!("`print` cannot print `{}`", value.ty))
            }
            _ => self.with_default_type(value),
        });
        values.collect()
    }
}
