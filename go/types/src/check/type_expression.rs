//! From the way a type is written to the type.

use glass_go_syntax::ast::{self, ExprKind, Name, Unary};

use super::expression::Operand;
use super::{Checked, Checker, first_repeat};
use crate::{Field, Shape, Signature, Type};

/// The most bytes in an array.
const LARGEST_ARRAY: u64 = 1 << 30;

impl Checker<'_> {
    pub(super) fn ty(&mut self, source: &ast::Expr) -> Checked<Type> {
        match self.operand(source)? {
            Operand::Type(ty) => Ok(ty),
            _ => self.error(source.span, "this is not a type"),
        }
    }

    pub(super) fn type_literal(&mut self, source: &ast::Expr) -> Checked<Type> {
        Ok(Type::from(match &source.kind {
            ExprKind::ArrayType(Some(length), element) => {
                let (length, element) = (self.constant_index(length)?, self.ty(element)?);
                return self.array_of(length, element, source);
            }
            ExprKind::SliceType(element) => Shape::Slice(self.ty(element)?),
            ExprKind::ChanType(direction, element) => Shape::Chan(*direction, self.ty(element)?),
            ExprKind::MapType(key, element) => match self.ty(key)? {
                ty if ty.is_comparable() => Shape::Map(ty, self.ty(element)?),
                ty => {
                    return self.error(
                        key.span,
                        format!("`{ty}` cannot be compared, so it cannot be a key"),
                    );
                }
            },
            ExprKind::FuncType(signature) => Shape::Func(self.signature(signature)?),
            ExprKind::StructType(fields) => self.struct_type(fields)?,
            ExprKind::InterfaceType(methods) => self.interface_type(methods)?,
            _ => return self.error(source.span, "`[...]` is only for a composite literal"),
        }))
    }

    pub(super) fn array_of(
        &mut self,
        length: u64,
        element: Type,
        source: &ast::Expr,
    ) -> Checked<Type> {
        if length.saturating_mul(element.size().max(1)) > LARGEST_ARRAY {
            return self.error(source.span, "this array is larger than the limit of 1 GiB");
        }
        Ok(Shape::Array(length, element).into())
    }

    pub(super) fn constant_index(&mut self, source: &ast::Expr) -> Checked<u64> {
        match self.index_value(source)?.constant().and_then(|it| it.integer()) {
            Some(number) => Ok(number as u64),
            None => self.error(source.span, "this is not a constant"),
        }
    }

    pub(super) fn signature(&mut self, source: &ast::Signature) -> Checked<Signature> {
        let mut types = |fields: &[ast::Field]| {
            fields.iter().map(|it| self.ty(&it.ty)).collect::<Checked<Vec<_>>>()
        };
        let (mut params, results) = (types(&source.params)?, types(&source.results)?);
        if let Some(last) = params.last_mut().filter(|_| source.is_variadic) {
            *last = Shape::Slice(*last).into();
        }
        Ok(Signature { params, results, is_variadic: source.is_variadic })
    }

    fn struct_type(&mut self, source: &[ast::Field]) -> Checked<Shape> {
        let (mut fields, mut names) = (Vec::new(), Vec::new());
        for field in source {
            let Some(name) = field.name.or_else(|| embedded_name(&field.ty)) else {
                return self.error(field.ty.span, "only a type's name can be embedded");
            };
            fields.push(Field {
                name: name.symbol,
                ty: self.ty(&field.ty)?,
                is_embedded: field.name.is_none(),
            });
            names.extend((!name.is_blank()).then_some((name.symbol, name.span)));
        }
        match first_repeat(names) {
            Some(span) => self.error(span, "there is a field of this name already"),
            None => Ok(Shape::Struct(fields)),
        }
    }

    fn interface_type(&mut self, source: &[ast::Field]) -> Checked<Shape> {
        let mut methods = Vec::new();
        for field in source {
            let outer = std::mem::replace(&mut self.context.needs_only_names, field.name.is_some());
            let ty = self.ty(&field.ty);
            self.context.needs_only_names = outer;
            match (field.name, ty?) {
                (Some(name), ty) => methods.push((name.symbol, ty)),
                (None, ty) if ty.is_interface() => methods.extend(ty.required_methods()),
                (None, _) => {
                    let fault =
                        "only another interface can be embedded; generics are not supported";
                    return self.error(field.ty.span, fault);
                }
            }
        }
        methods.sort_by_key(|(name, _)| name.as_str());
        methods.dedup();
        if let Some(pair) = methods.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return self.error(
                source[0].ty.span,
                format!("this interface has two methods named `{}`", pair[0].0),
            );
        }
        self.program.selectors.extend(methods.iter().copied());
        Ok(Shape::Interface(methods))
    }
}

/// An embedded field is named after its type.
fn embedded_name(ty: &ast::Expr) -> Option<Name> {
    match &ty.kind {
        ExprKind::Name(name) | ExprKind::Select(_, name) => Some(*name),
        ExprKind::Unary(Unary::Star, target) => embedded_name(target),
        _ => None,
    }
}
