//! Expressions. Precedence and associativity have become the shape of the tree.

use glass_lexer::Token;
use glass_source::Span;

use super::{Block, Designator, InitializerList, Name, StringLiteral, TypeName, TypeOrExpr};

/// An expression.
#[derive(Clone, Debug)]
pub struct Expr {
    /// What it is.
    pub kind: ExprKind,
    /// From its first token to its last.
    pub span: Span,
}

/// The forms of an expression. A builtin whose arguments are all expressions, such as
/// `__builtin_va_start` or `__builtin_choose_expr`, is an ordinary [`ExprKind::Call`].
#[derive(Clone, Debug)]
pub enum ExprKind {
    /// A variable, a function, an enumerator or `__func__`.
    Name(Name),
    /// An integer or floating constant, undecoded.
    Number(Token),
    /// A character constant, undecoded.
    Character(Token),
    /// Adjacent string literals.
    String(StringLiteral),
    /// C23's `true` or `false`.
    Bool(bool),
    /// C23's `nullptr`.
    Nullptr,
    /// `(inner)`, kept because it silences the warning for `if ((x = y))`.
    Parenthesized(Box<Expr>),
    /// An operator with one operand.
    Unary(UnaryOp, Box<Expr>),
    /// An operator with two operands.
    Binary {
        /// The operator.
        op: BinaryOp,
        /// Where the operator stands.
        op_span: Span,
        /// The left operand.
        left: Box<Expr>,
        /// The right operand.
        right: Box<Expr>,
    },
    /// `target = value`, or `target op= value`.
    Assign {
        /// The operator of a compound assignment.
        op: Option<BinaryOp>,
        /// Where the operator stands.
        op_span: Span,
        /// What is assigned to.
        target: Box<Expr>,
        /// The right operand.
        value: Box<Expr>,
    },
    /// `condition ? then : otherwise`
    Conditional {
        /// What is tested.
        condition: Box<Expr>,
        /// Absent in GNU's `a ?: b`, whose value is then the condition's.
        then: Option<Box<Expr>>,
        /// The value if the condition is zero.
        otherwise: Box<Expr>,
    },
    /// `left, right`
    Comma(Box<Expr>, Box<Expr>),
    /// `callee(arguments)`
    Call(Box<Expr>, Vec<Expr>),
    /// `array[index]`
    Index(Box<Expr>, Box<Expr>),
    /// `record.member`
    Member(Box<Expr>, Name),
    /// `pointer->member`
    Arrow(Box<Expr>, Name),
    /// `(type) operand`
    Cast(Box<TypeName>, Box<Expr>),
    /// `(type) { … }`
    CompoundLiteral(Box<TypeName>, InitializerList),
    /// `sizeof …`
    Sizeof(TypeOrExpr),
    /// `_Alignof …`
    Alignof(TypeOrExpr),
    /// `_Generic(controlling, associations)`
    Generic(Box<Expr>, Vec<GenericAssociation>),
    /// GNU's `({ … })`, whose value is that of its last statement.
    Statements(Box<Block>),
    /// GNU's `&&label`.
    LabelAddress(Name),
    /// `__builtin_va_arg(list, type)`
    VaArg(Box<Expr>, Box<TypeName>),
    /// `__builtin_convertvector(vector, type)`
    ConvertVector(Box<Expr>, Box<TypeName>),
    /// `__builtin_offsetof(type, member.path[2])`. The path starts with a member and has no range.
    Offsetof(Box<TypeName>, Vec<Designator>),
    /// `__builtin_types_compatible_p(type, type)`
    TypesCompatible(Box<TypeName>, Box<TypeName>),
}

/// `type: value` or `default: value` in a `_Generic` selection.
#[derive(Clone, Debug)]
pub struct GenericAssociation {
    /// Absent for `default`.
    pub type_name: Option<TypeName>,
    /// The result if this association is chosen.
    pub value: Expr,
    /// The whole association.
    pub span: Span,
}

/// An operator with one operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    /// `+x`
    Plus,
    /// `-x`
    Negate,
    /// `~x`
    Complement,
    /// `!x`
    Not,
    /// `*x`
    Dereference,
    /// `&x`
    AddressOf,
    /// `++x`
    PreIncrement,
    /// `--x`
    PreDecrement,
    /// `x++`
    PostIncrement,
    /// `x--`
    PostDecrement,
    /// `__real__ x`
    Real,
    /// `__imag__ x`
    Imaginary,
}

impl UnaryOp {
    /// The operator as C spells it.
    pub fn spelling(self) -> &'static str {
        match self {
            UnaryOp::Plus => "+",
            UnaryOp::Negate => "-",
            UnaryOp::Complement => "~",
            UnaryOp::Not => "!",
            UnaryOp::Dereference => "*",
            UnaryOp::AddressOf => "&",
            UnaryOp::PreIncrement | UnaryOp::PostIncrement => "++",
            UnaryOp::PreDecrement | UnaryOp::PostDecrement => "--",
            UnaryOp::Real => "__real__",
            UnaryOp::Imaginary => "__imag__",
        }
    }
}

/// An operator with two operands, other than assignment and the comma.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    /// `*`
    Multiply,
    /// `/`
    Divide,
    /// `%`
    Remainder,
    /// `+`
    Add,
    /// `-`
    Subtract,
    /// `<<`
    ShiftLeft,
    /// `>>`
    ShiftRight,
    /// `<`
    Less,
    /// `>`
    Greater,
    /// `<=`
    LessEqual,
    /// `>=`
    GreaterEqual,
    /// `==`
    Equal,
    /// `!=`
    NotEqual,
    /// `&`
    BitAnd,
    /// `^`
    BitXor,
    /// `|`
    BitOr,
    /// `&&`
    LogicalAnd,
    /// `||`
    LogicalOr,
}

impl BinaryOp {
    /// The operator as C spells it.
    pub fn spelling(self) -> &'static str {
        match self {
            BinaryOp::Multiply => "*",
            BinaryOp::Divide => "/",
            BinaryOp::Remainder => "%",
            BinaryOp::Add => "+",
            BinaryOp::Subtract => "-",
            BinaryOp::ShiftLeft => "<<",
            BinaryOp::ShiftRight => ">>",
            BinaryOp::Less => "<",
            BinaryOp::Greater => ">",
            BinaryOp::LessEqual => "<=",
            BinaryOp::GreaterEqual => ">=",
            BinaryOp::Equal => "==",
            BinaryOp::NotEqual => "!=",
            BinaryOp::BitAnd => "&",
            BinaryOp::BitXor => "^",
            BinaryOp::BitOr => "|",
            BinaryOp::LogicalAnd => "&&",
            BinaryOp::LogicalOr => "||",
        }
    }
}
