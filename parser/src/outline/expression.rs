//! Outlines of expressions and initializers.

use crate::ast::{
    BinaryOp, Designator, Expr, ExprKind, GenericAssociation, Initializer, InitializerItem,
    InitializerList, TypeOrExpr, UnaryOp,
};
use glass_source::{Outline, ToOutline};

impl ToOutline for Expr {
    fn outline(&self) -> Outline {
        let node = |label: &str| Outline::new(label, self.span);
        let named = |label, name: &_| Outline::named(label, Some(*name), self.span);
        match &self.kind {
            ExprKind::Name(name) => name.outline(),
            ExprKind::Number(token) => node(&format!("number {}", token.text)),
            ExprKind::Character(token) => node(&format!("character {}", token.text)),
            ExprKind::String(literal) => literal.outline(),
            ExprKind::Bool(value) => node(&value.to_string()),
            ExprKind::Nullptr => node("nullptr"),
            ExprKind::Parenthesized(inner) => inner.outline(),
            ExprKind::Unary(op @ (UnaryOp::PostIncrement | UnaryOp::PostDecrement), operand) => {
                node(&format!("postfix {}", op.spelling())).with(operand)
            }
            ExprKind::Unary(op, operand) => node(&format!("unary {}", op.spelling())).with(operand),
            ExprKind::Binary { op, left, right, .. } => {
                node(&format!("binary {}", op.spelling())).with(left).with(right)
            }
            ExprKind::Assign { op, target, value, .. } => {
                let op = op.map_or("", BinaryOp::spelling);
                node(&format!("assign {op}=")).with(target).with(value)
            }
            ExprKind::Conditional { condition, then, otherwise } => node("conditional")
                .with(condition)
                .with_role("then", then)
                .with_role("else", [otherwise]),
            ExprKind::Comma(left, right) => node("comma").with(left).with(right),
            ExprKind::Call(callee, arguments) => node("call").with(callee).with_all(arguments),
            ExprKind::Index(array, index) => node("index").with(array).with(index),
            ExprKind::Member(record, member) => named("member .", member).with(record),
            ExprKind::Arrow(pointer, member) => named("member ->", member).with(pointer),
            ExprKind::Cast(target, operand) => node("cast").with(target).with(operand),
            ExprKind::CompoundLiteral(of, list) => node("compound literal").with(of).with(list),
            ExprKind::Sizeof(operand) => node("sizeof").with(operand),
            ExprKind::Alignof(operand) => node("_Alignof").with(operand),
            ExprKind::Generic(controlling, associations) => {
                node("_Generic").with(controlling).with_all(associations)
            }
            ExprKind::Statements(block) => node("statement expression").with(block),
            ExprKind::LabelAddress(label) => named("address of label", label),
            ExprKind::VaArg(list, of) => node("va_arg").with(list).with(of),
            ExprKind::ConvertVector(vector, to) => node("convert vector").with(vector).with(to),
            ExprKind::Offsetof(record, path) => node("offsetof").with(record).with_all(path),
            ExprKind::TypesCompatible(left, right) => {
                node("types compatible").with(left).with(right)
            }
        }
    }
}

impl ToOutline for TypeOrExpr {
    fn outline(&self) -> Outline {
        match self {
            TypeOrExpr::Type(type_name) => type_name.outline(),
            TypeOrExpr::Expr(expr) => expr.outline(),
        }
    }
}

impl ToOutline for GenericAssociation {
    fn outline(&self) -> Outline {
        let label = if self.type_name.is_some() { "association" } else { "default" };
        Outline::new(label, self.span).with_all(&self.type_name).with(&self.value)
    }
}

impl ToOutline for Initializer {
    fn outline(&self) -> Outline {
        match self {
            Initializer::Expr(expr) => expr.outline(),
            Initializer::List(list) => list.outline(),
        }
    }
}

impl ToOutline for InitializerList {
    fn outline(&self) -> Outline {
        Outline::new("list", self.span).with_all(&self.items)
    }
}

impl ToOutline for InitializerItem {
    fn outline(&self) -> Outline {
        let path: Vec<Outline> = self.designators.iter().map(Designator::outline).collect();
        let Some(first) = path.first() else { return self.value.outline() };
        Outline::new("designated", first.span.to(self.value.span()))
            .with_nodes(path)
            .with_role("value", [&self.value])
    }
}

impl ToOutline for Designator {
    fn outline(&self) -> Outline {
        match self {
            Designator::Member(name) => Outline::named("member", Some(*name), name.span),
            Designator::Index(index) => Outline::new("element", index.span).with(index),
            Designator::Range(first, last) => {
                Outline::new("elements", first.span.to(last.span)).with(first).with(last)
            }
        }
    }
}
