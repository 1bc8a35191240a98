//! Precedence climbing: ten levels of binary operators in one loop.
//!
//! The standard's grammar has a production for each level, so a parser that follows it goes ten
//! calls deep to read the `1` in `x = 1`. Precedence climbing keeps the levels in a table. It
//! reads an operand, and then takes operators for as long as they bind at least as tightly as
//! its caller allows. For `a - b * c - d`:
//!
//! ```text
//! climb(0)    reads a, takes `-` (level 9), and asks for a right operand above level 9
//!   climb(10)   reads b, takes `*` (level 10), reads c; leaves `-`, which is too loose
//! climb(0)    now holds a - (b * c), takes `-`, reads d:  (a - (b * c)) - d
//! ```
//!
//! Asking for *one level more* on the right is what makes operators group to the left. A chain
//! of equal operators is a loop, so the recursion is never deeper than the table.

use nom::Parser;
use nom::combinator::cut;

use crate::ast::{BinaryOp, Expr, ExprKind};
use crate::cursor::{Cursor, Parsed};
use crate::expression::{cast_expression, finish};
use crate::limits::count_operator;
use crate::terminal::{T, Terminal};

/// How tightly an operator binds. Higher is tighter.
type Precedence = u8;

/// ```text
/// binary-expression = cast-expression { binary-operator cast-expression }
/// ```
pub fn binary_expression(input: Cursor) -> Parsed<Expr> {
    climb(input, 0)
}

/// Parses an expression whose operators all have at least the precedence `loosest`.
fn climb(start: Cursor, loosest: Precedence) -> Parsed<Expr> {
    let (mut input, mut expr) = cast_expression(start)?;
    while let Some((op, precedence)) = binary_operator(input.peek())
        && precedence >= loosest
    {
        count_operator(input)?;
        let op_span = input.span();
        let (rest, right) = cut(|input| climb(input, precedence + 1)).parse(input.advance())?;
        let (left, right) = (Box::new(expr), Box::new(right));
        (input, expr) = finish(start, rest, ExprKind::Binary { op, op_span, left, right })?;
    }
    Ok((input, expr))
}

fn binary_operator(terminal: Terminal) -> Option<(BinaryOp, Precedence)> {
    Some(match terminal {
        T![||] => (BinaryOp::LogicalOr, 1),
        T![&&] => (BinaryOp::LogicalAnd, 2),
        T![|] => (BinaryOp::BitOr, 3),
        T![^] => (BinaryOp::BitXor, 4),
        T![&] => (BinaryOp::BitAnd, 5),
        T![==] => (BinaryOp::Equal, 6),
        T![!=] => (BinaryOp::NotEqual, 6),
        T![<] => (BinaryOp::Less, 7),
        T![>] => (BinaryOp::Greater, 7),
        T![<=] => (BinaryOp::LessEqual, 7),
        T![>=] => (BinaryOp::GreaterEqual, 7),
        T![<<] => (BinaryOp::ShiftLeft, 8),
        T![>>] => (BinaryOp::ShiftRight, 8),
        T![+] => (BinaryOp::Add, 9),
        T![-] => (BinaryOp::Subtract, 9),
        T![*] => (BinaryOp::Multiply, 10),
        T![/] => (BinaryOp::Divide, 10),
        T![%] => (BinaryOp::Remainder, 10),
        _ => return None,
    })
}
