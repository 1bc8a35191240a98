//! Expressions, from the loosest operator to the tightest.
//!
//! Each function parses one production and calls the next tighter one for its operands. The ten
//! levels of binary operators in the middle are a single function, in [`crate::precedence`].
//!
//! One token of lookahead decides everything except what a `(` means. It opens a cast or a
//! compound literal if a type name follows, and the typedef table knows that.

use nom::Parser;
use nom::combinator::{cut, opt};
use nom::sequence::preceded;

use crate::ast::{BinaryOp, Expr, ExprKind, TypeName, TypeOrExpr, UnaryOp};
use crate::combinator::{brackets, comma_list, enclosed, name, parentheses, token};
use crate::cursor::{Cursor, Parsed};
use crate::declarator::type_name;
use crate::initializer::initializer_list;
use crate::limits::{count_operator, subexpression};
use crate::precedence::binary_expression;
use crate::primary::primary_expression;
use crate::terminal::{T, Terminal};

/// ```text
/// expression = assignment-expression { "," assignment-expression }
/// ```
pub fn expression(start: Cursor) -> Parsed<Expr> {
    subexpression(start, |start| {
        let (mut input, mut left) = assignment(start)?;
        while input.at(T![,]) {
            count_operator(input)?;
            let (rest, right) = cut(assignment_expression).parse(input.advance())?;
            (input, left) = finish(start, rest, ExprKind::Comma(Box::new(left), Box::new(right)))?;
        }
        Ok((input, left))
    })
}

/// An expression without a comma at its top: an argument, or an initializer.
pub fn assignment_expression(input: Cursor) -> Parsed<Expr> {
    subexpression(input, assignment)
}

/// An expression without an assignment at its top. The type checker sees that it is constant.
pub fn constant_expression(input: Cursor) -> Parsed<Expr> {
    subexpression(input, conditional)
}

/// ```text
/// assignment-expression = conditional [ assignment-operator assignment-expression ]
/// ```
///
/// The standard wants a unary expression on the left, which takes unbounded lookahead to
/// predict. Anything else is no lvalue, so the type checker refuses it.
fn assignment(start: Cursor) -> Parsed<Expr> {
    let (input, target) = conditional(start)?;
    let op = match input.peek() {
        T![=] => None,
        T![*=] => Some(BinaryOp::Multiply),
        T![/=] => Some(BinaryOp::Divide),
        T![%=] => Some(BinaryOp::Remainder),
        T![+=] => Some(BinaryOp::Add),
        T![-=] => Some(BinaryOp::Subtract),
        T![<<=] => Some(BinaryOp::ShiftLeft),
        T![>>=] => Some(BinaryOp::ShiftRight),
        T![&=] => Some(BinaryOp::BitAnd),
        T![^=] => Some(BinaryOp::BitXor),
        T![|=] => Some(BinaryOp::BitOr),
        _ => return Ok((input, target)),
    };
    count_operator(input)?;
    let (rest, value) = cut(assignment).parse(input.advance())?;
    let (target, value) = (Box::new(target), Box::new(value));
    finish(start, rest, ExprKind::Assign { op, op_span: input.span(), target, value })
}

/// ```text
/// conditional = binary-expression [ "?" [ expression ] ":" conditional ]
/// ```
fn conditional(start: Cursor) -> Parsed<Expr> {
    let (input, condition) = binary_expression(start)?;
    if !input.at(T![?]) {
        return Ok((input, condition));
    }
    count_operator(input)?;
    let (input, then) = enclosed(input, T![?], opt(expression), T![:])?;
    let (input, otherwise) = cut(conditional).parse(input)?;
    let (condition, otherwise) = (Box::new(condition), Box::new(otherwise));
    finish(start, input, ExprKind::Conditional { condition, then: then.map(Box::new), otherwise })
}

/// ```text
/// cast-expression = "(" type-name ")" cast-expression | unary-expression
/// ```
pub fn cast_expression(start: Cursor) -> Parsed<Expr> {
    if !at_parenthesized_type(start) {
        return unary_expression(start);
    }
    count_operator(start)?;
    let (input, target) = parentheses(start, type_name)?;
    if input.at(T!['{']) {
        return compound_literal(start, target, input);
    }
    let (input, operand) = cut(cast_expression).parse(input)?;
    finish(start, input, ExprKind::Cast(Box::new(target), Box::new(operand)))
}

/// ```text
/// unary-expression = unary-operator cast-expression
///                  | ( "sizeof" | "_Alignof" ) size-operand
///                  | "&&" name
///                  | primary-expression { postfix }
/// ```
fn unary_expression(start: Cursor) -> Parsed<Expr> {
    let operand = |op| {
        count_operator(start)?;
        let (input, operand) = cut(cast_expression).parse(start.advance())?;
        finish(start, input, ExprKind::Unary(op, Box::new(operand)))
    };
    let (input, kind) = match start.peek() {
        T![+] => return operand(UnaryOp::Plus),
        T![-] => return operand(UnaryOp::Negate),
        T![~] => return operand(UnaryOp::Complement),
        T![!] => return operand(UnaryOp::Not),
        T![*] => return operand(UnaryOp::Dereference),
        T![&] => return operand(UnaryOp::AddressOf),
        T![++] => return operand(UnaryOp::PreIncrement),
        T![--] => return operand(UnaryOp::PreDecrement),
        Terminal::Real => return operand(UnaryOp::Real),
        Terminal::Imaginary => return operand(UnaryOp::Imaginary),
        Terminal::Sizeof => cut(size_operand).map(ExprKind::Sizeof).parse(start.advance())?,
        Terminal::Alignof => cut(size_operand).map(ExprKind::Alignof).parse(start.advance())?,
        T![&&] => cut(name).map(ExprKind::LabelAddress).parse(start.advance())?,
        _ => {
            let (input, primary) = primary_expression(start)?;
            return postfixes(start, primary, input);
        }
    };
    finish(start, input, kind)
}

/// ```text
/// size-operand = "(" type-name ")" | unary-expression
/// ```
fn size_operand(start: Cursor) -> Parsed<TypeOrExpr> {
    count_operator(start)?;
    let (input, operand) = if at_parenthesized_type(start) {
        let (input, measured) = parentheses(start, type_name)?;
        if !input.at(T!['{']) {
            return Ok((input, TypeOrExpr::Type(Box::new(measured))));
        }
        compound_literal(start, measured, input)?
    } else {
        unary_expression(start)?
    };
    Ok((input, TypeOrExpr::Expr(Box::new(operand))))
}

/// ```text
/// compound-literal = "(" type-name ")" initializer-list
/// ```
///
/// The caller has read as far as the brace, because until there it looked like a cast.
fn compound_literal<'a>(start: Cursor<'a>, of: TypeName, brace: Cursor<'a>) -> Parsed<'a, Expr> {
    let (input, list) = initializer_list(brace)?;
    let (input, literal) = finish(start, input, ExprKind::CompoundLiteral(Box::new(of), list))?;
    postfixes(start, literal, input)
}

/// ```text
/// postfix = "[" expression "]" | "(" [ arguments ] ")" | "." name | "->" name | "++" | "--"
/// ```
fn postfixes<'a>(start: Cursor<'a>, mut expr: Expr, mut input: Cursor<'a>) -> Parsed<'a, Expr> {
    while matches!(input.peek(), T!['['] | T!['('] | T![.] | T![->] | T![++] | T![--]) {
        count_operator(input)?;
        let operand = Box::new(expr);
        let (rest, kind) = match input.peek() {
            T!['['] => {
                let (rest, index) = brackets(input, expression)?;
                (rest, ExprKind::Index(operand, Box::new(index)))
            }
            T!['('] => {
                let (rest, arguments) = parentheses(input, comma_list(assignment_expression))?;
                (rest, ExprKind::Call(operand, arguments))
            }
            T![.] => {
                let (rest, member) = preceded(token(T![.]), cut(name)).parse(input)?;
                (rest, ExprKind::Member(operand, member))
            }
            T![->] => {
                let (rest, member) = preceded(token(T![->]), cut(name)).parse(input)?;
                (rest, ExprKind::Arrow(operand, member))
            }
            T![++] => (input.advance(), ExprKind::Unary(UnaryOp::PostIncrement, operand)),
            _ => (input.advance(), ExprKind::Unary(UnaryOp::PostDecrement, operand)),
        };
        (input, expr) = finish(start, rest, kind)?;
    }
    Ok((input, expr))
}

fn at_parenthesized_type(input: Cursor) -> bool {
    input.at(T!['(']) && input.advance().at_specifier()
}

/// Succeeds with the expression whose tokens lie between `start` and `rest`.
pub fn finish<'a>(start: Cursor<'a>, rest: Cursor<'a>, kind: ExprKind) -> Parsed<'a, Expr> {
    Ok((rest, Expr { kind, span: start.span_until(rest) }))
}
