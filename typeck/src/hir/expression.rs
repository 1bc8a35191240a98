//! Values and the places that hold them.
//!
//! A value has type `void`, a scalar or vector type, or a struct or union type. A *condition* is a value of
//! any scalar type, and holds if it differs from zero. Operands are evaluated left to right,
//! except that an assignment or an update computes its value before it finds its place.

use glass_source::Span;

use super::{Builtin, GlobalId, Initializer, LabelId, LocalId, Stmt};
use crate::types::{BitField, Type};

/// Something that computes a value.
#[derive(Clone, Debug)]
pub struct Expr {
    /// What it does.
    pub kind: ExprKind,
    /// The type of the value; unqualified.
    pub ty: Type,
    /// Where it was written.
    pub span: Span,
}

/// The ways to compute a value.
#[derive(Clone, Debug)]
pub enum ExprKind {
    /// Does nothing. Its type is `void`, or the error type.
    Nothing,
    /// An integer or a pointer, within the range of its type; for `unsigned __int128`, the bits.
    Integer(i128),
    /// A real floating value, as the bits of its type's format.
    Float(u128),
    /// Reads a place. If the place is `_Atomic`, the read is sequentially consistent, as are
    /// [`ExprKind::Assign`] and [`ExprKind::Update`]; such a place has 1, 2, 4 or 8 bytes.
    Load(Box<Place>),
    /// Where a place is: `&x`, and also the decay of an array or a function.
    Address(Box<Place>),
    /// `&&label`
    LabelAddress(LabelId),
    /// From the operand's scalar type to this one, or from any type to `void`. To or from a
    /// vector, it keeps the bits.
    Convert(Box<Expr>),
    /// An operator with one operand.
    Unary(UnaryOp, Box<Expr>),
    /// Arithmetic. Both operands have the type of the result, even the count of a shift.
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    /// Compares two scalars of one type (or two pointers), giving the `int` 0 or 1.
    Compare(Comparison, Box<Expr>, Box<Expr>),
    /// A pointer, moved by a `long` number of pointees.
    Offset(Box<Expr>, Box<Expr>),
    /// The `long` number of pointees from the second pointer up to the first.
    Distance(Box<Expr>, Box<Expr>),
    /// `&&` or `||` of two conditions, giving the `int` 0 or 1.
    Logical(LogicalOp, Box<Expr>, Box<Expr>),
    /// A condition, then two arms that have the type of the result.
    Conditional(Box<Expr>, Box<Expr>, Box<Expr>),
    /// Evaluates the first for its effects, and gives the value of the second.
    Sequence(Box<Expr>, Box<Expr>),
    /// Stores a value of the place's type, and gives what the place then holds, which in a
    /// bit-field can be less.
    Assign(Box<Place>, Box<Expr>),
    /// A compound assignment, an increment or a decrement.
    Update(Box<Update>),
    /// Calls through a pointer to a function; a direct call's is the address of a global. Each
    /// argument has the type in which it is passed.
    Call(Box<Expr>, Vec<Expr>),
    /// An operation that C has no operator for.
    Builtin(Builtin, Vec<Expr>),
    /// `({ statements; value; })`. The value is computed inside the scope of the statements.
    Statements(Vec<Stmt>, Box<Expr>),
}

/// `place op= operand`. The place and the operand are evaluated first, once each. Then the old
/// value is read, converted to the operand's type, combined with it, converted back and stored.
///
/// If the place holds a pointer, `op` is `Add` and the operand counts pointees, as in
/// [`ExprKind::Offset`].
#[derive(Clone, Debug)]
pub struct Update {
    /// What changes.
    pub place: Place,
    /// How it changes.
    pub op: BinaryOp,
    /// The right operand, in the type in which the operation happens.
    pub operand: Expr,
    /// Which value the expression has.
    pub yields: Yields,
}

/// Which value an operation gives that both reads and writes an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Yields {
    /// The value before, as in `x++`.
    Old,
    /// The value after, as in `++x`.
    New,
}

/// An operator with one operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    /// `-x`
    Negate,
    /// `~x`, which for a complex number is its conjugate.
    Complement,
    /// `!x`: takes a condition, and gives the `int` 0 or 1.
    Not,
}

/// An arithmetic operator. The type says whether it is signed, unsigned, floating or complex.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    /// `+`
    Add,
    /// `-`
    Subtract,
    /// `*`
    Multiply,
    /// `/`
    Divide,
    /// `%`
    Remainder,
    /// `<<`
    ShiftLeft,
    /// `>>`
    ShiftRight,
    /// `&`
    And,
    /// `|`
    Or,
    /// `^`
    Xor,
}

/// A comparison. With a NaN, only `NotEqual` holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    /// `==`
    Equal,
    /// `!=`
    NotEqual,
    /// `<`
    Less,
    /// `<=`
    LessEqual,
    /// `>`
    Greater,
    /// `>=`
    GreaterEqual,
}

/// An operator that evaluates its second operand only if it must.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LogicalOp {
    /// `&&`
    And,
    /// `||`
    Or,
}

/// Something that designates an object or a function.
#[derive(Clone, Debug)]
pub struct Place {
    /// How it is found.
    pub kind: PlaceKind,
    /// With its qualifiers, those inherited from an enclosing struct included.
    pub ty: Type,
    /// Where it was written.
    pub span: Span,
}

/// The ways to designate an object.
#[derive(Clone, Debug)]
pub enum PlaceKind {
    /// A variable of this function.
    Local(LocalId),
    /// A function, a static object or a string literal.
    Global(GlobalId),
    /// `*pointer`
    Deref(Box<Expr>),
    /// One member of a struct or union. Through an anonymous member, each step is a node.
    Member {
        /// The struct or union.
        record: Box<Place>,
        /// The position in its list of members.
        index: usize,
        /// The member's [`offset`](crate::types::Member::offset).
        offset: u64,
        /// Present for a bit-field.
        bits: Option<BitField>,
    },
    /// `array[index]`, where the array or vector is itself a place and the index is a `long`.
    Element(Box<Place>, Box<Expr>),
    /// One half of a complex number.
    Part(Box<Place>, ComplexPart),
    /// A compound literal: the local, initialized anew each time that this is evaluated.
    Literal(LocalId, Box<Initializer>),
    /// A struct, union or complex value, put somewhere so that a part can be taken: `f().x`.
    Temporary(Box<Expr>),
}

/// One half of a complex number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ComplexPart {
    /// The first half.
    Real,
    /// The second half.
    Imaginary,
}

impl Expr {
    /// An expression of the given kind and type.
    pub fn new(kind: ExprKind, ty: Type, span: Span) -> Expr {
        Expr { kind, ty, span }
    }
}

impl Place {
    /// Where this place lies in its unit, if it is a bit-field.
    pub fn bits(&self) -> Option<BitField> {
        if let PlaceKind::Member { bits, .. } = self.kind { bits } else { None }
    }
}
