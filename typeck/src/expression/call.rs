//! Calls.
//!
//! An argument that has a parameter is converted as if by assignment. One that has none, because
//! it comes after `...` or there is no prototype, gets the *default promotions*: small integers
//! become `int` and `float` becomes `double`. That is why `printf` needs no `%` for a `float`.

use glass_parser::ast;
use glass_source::{Diagnostic, Span};

use super::{Operand, Purpose};
use crate::checker::Checker;
use crate::hir::{Expr, ExprKind};
use crate::types::{FloatKind, Signature, Type, TypeKind};

impl Checker<'_> {
    pub(super) fn call(
        &mut self,
        callee: &ast::Expr,
        arguments: &[ast::Expr],
        span: Span,
    ) -> Operand {
        if let ast::ExprKind::Name(name) = callee.kind {
            if let Some(result) = self.builtin_call(name, arguments, span) {
                return result;
            }
            if self.names.find(name.symbol).is_none() {
                self.declare_implicitly(name);
            }
        }
        let callee = self.value(callee);
        let arguments = arguments.iter().map(|argument| self.value(argument)).collect();
        self.call_checked(callee, arguments, span).into()
    }

    /// A call whose callee and arguments have been checked, but not yet converted.
    pub fn call_checked(&mut self, callee: Expr, arguments: Vec<Expr>, span: Span) -> Expr {
        let signature = self.types.pointee(callee.ty).and_then(|it| self.types.signature(it));
        let Some(signature) = signature.cloned() else {
            return self.wrong_type(callee.span, "only a function can be called", callee.ty);
        };
        if !self.check_argument_count(&callee, &signature, arguments.len(), span) {
            return Expr::error(span);
        }
        let convert =
            |(index, value)| self.argument(value, index + 1, signature.parameters.get(index));
        let arguments: Vec<Expr> = arguments.into_iter().enumerate().map(convert).collect();
        self.warn_about_format(&callee, &arguments);
        let result = signature.result;
        if !result.is_void() && !self.require_complete(result, span, "the result of this call") {
            return Expr::error(span);
        }
        Expr::new(ExprKind::Call(Box::new(callee), arguments), result, span)
    }

    fn check_argument_count(
        &mut self,
        callee: &Expr,
        signature: &Signature,
        given: usize,
        span: Span,
    ) -> bool {
        let wanted = signature.parameters.len();
        if given == wanted
            || (given > wanted && (signature.is_variadic || !signature.has_prototype))
        {
            return true;
        }
        let least = if signature.is_variadic { "at least " } else { "" };
        let plural = if wanted == 1 { "" } else { "s" };
        let message = format!("this function takes {least}{wanted} argument{plural}, not {given}");
        let mut error = Diagnostic::error(span, message);
        if let Some(id) = callee.addressed_global() {
            error = error.with_label(self.globals[id].span, "declared here");
        }
        self.report(error);
        false
    }

    fn argument(&mut self, value: Expr, number: usize, parameter: Option<&Type>) -> Expr {
        let Some(&parameter) = parameter else {
            if value.ty.is_void() {
                return self.invalid(value.span, "this argument has no value");
            }
            let ty = self.argument_type(self.promoted_type(&value));
            return self.convert(value, ty);
        };
        let value = self.transparent_argument(value, parameter);
        self.coerce(value, parameter, Purpose::Argument(number))
    }

    /// The default promotions.
    pub fn argument_type(&self, ty: Type) -> Type {
        match self.types.kind(ty) {
            TypeKind::Float(FloatKind::Float) => Type::DOUBLE,
            _ => self.promotion(ty, None),
        }
    }
}
