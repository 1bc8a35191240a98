//! Statements, and the functions that they make up.

use glass_source::{Span, Symbol};
use index_vec::IndexVec;

use super::{Expr, LabelId, LocalId, Place};
use crate::types::{BitField, Type};

/// The body of a function.
#[derive(Clone, Debug)]
pub struct Function {
    /// In order.
    pub parameters: Vec<Parameter>,
    /// Every local. A hidden one has no name and no [`StmtKind::Declare`].
    pub locals: IndexVec<LocalId, Local>,
    /// Every label, those of `case` and `default` included.
    pub labels: IndexVec<LabelId, Label>,
    /// Starts by computing the sizes in the parameters' types. In `main`, ends with `return 0`.
    pub body: Block,
    /// How much its arithmetic must respect the floating-point environment.
    pub float_rules: FloatRules,
    /// Whether its sums and products of floats may be regrouped, if those rules are not strict.
    pub regroups_floats: bool,
    /// The whole definition.
    pub span: Span,
}

/// What a function may expect of the floating-point environment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FloatRules {
    /// Nothing: it rounds to nearest, and nobody minds exceptions.
    Relaxed,
    /// It rounds to nearest, but an exception may stop it.
    #[default]
    Trapping,
    /// It may change the rounding mode, and test which exceptions were raised.
    Strict,
}

/// One parameter of a function's definition.
#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    /// The variable that receives it.
    pub local: LocalId,
    /// The type in which it arrives. This differs from the variable's only in a K&R definition,
    /// whose callers promote their arguments.
    pub passed_as: Type,
}

/// A variable that lives in a function's frame.
#[derive(Clone, Debug)]
pub struct Local {
    /// Absent if the checker made it up.
    pub name: Option<Symbol>,
    /// A complete type.
    pub ty: Type,
    /// The name in its declaration.
    pub span: Span,
    /// In bytes.
    pub align: u64,
    /// From the attribute `cleanup`: the call to make whenever control leaves its scope.
    pub cleanup: Option<Box<Expr>>,
    /// From `register long x asm("r10")`: the register that holds it as an operand of `asm`.
    pub register: Option<Symbol>,
}

impl Local {
    /// Whether it only stands for one mention of a register, and is filled from that first.
    pub fn mirrors_register(&self) -> bool {
        self.name.is_none() && self.register.is_some()
    }
}

/// A place to jump to.
#[derive(Clone, Debug)]
pub struct Label {
    /// Absent for `case` and `default`.
    pub name: Option<Symbol>,
    /// Where it stands.
    pub span: Span,
    /// Whether `&&label` makes it a possible target of [`StmtKind::ComputedGoto`].
    pub is_address_taken: bool,
}

/// A scope. No jump enters the scope of a variable-length array.
#[derive(Clone, Debug)]
pub struct Block {
    /// In order.
    pub statements: Vec<Stmt>,
    /// Where control falls off the end.
    pub end: Span,
}

/// A statement.
#[derive(Clone, Debug)]
pub struct Stmt {
    /// What it does.
    pub kind: StmtKind,
    /// Where it was written.
    pub span: Span,
}

/// The forms of a statement. The body of an `if`, a loop or a `switch` is always a [`Block`].
#[derive(Clone, Debug)]
pub enum StmtKind {
    /// Evaluates an expression for its effects.
    Expr(Expr),
    /// Starts the life of a variable, which lasts to the end of the enclosing block. For a
    /// variable-length array this allocates it; an earlier statement has computed its size.
    Declare(LocalId, Option<Initializer>),
    /// A nested scope.
    Block(Block),
    /// Runs the first arm whose condition holds, or else the last block.
    If(Vec<(Expr, Block)>, Option<Block>),
    /// `while`, `do` or `for`. What starts a `for` stands before it, in a block around both.
    Loop(Box<Loop>),
    /// `switch`
    Switch(Box<Switch>),
    /// Marks this point.
    Label(LabelId),
    /// `goto label;`
    Goto(LabelId),
    /// `goto *address;`
    ComputedGoto(Expr),
    /// Leaves the innermost loop or `switch`.
    Break,
    /// Goes to the step of the innermost loop.
    Continue,
    /// The value has the function's result type, be that `void`. It can be absent in any function.
    Return(Option<Expr>),
    /// Inline assembly.
    Asm(Box<Asm>),
}

/// Any of C's three loops.
#[derive(Clone, Debug)]
pub struct Loop {
    /// False for `do`, whose body runs once before the first test.
    pub tests_first: bool,
    /// Absent in `for (;;)`.
    pub condition: Option<Expr>,
    /// What is repeated.
    pub body: Block,
    /// Evaluated after the body.
    pub step: Option<Expr>,
}

/// A jump to one of the labels in a body.
#[derive(Clone, Debug)]
pub struct Switch {
    /// A promoted integer.
    pub value: Expr,
    /// In ascending order, and disjoint.
    pub cases: Vec<Case>,
    /// Where to go if no case matches; without it, past the body.
    pub default: Option<LabelId>,
    /// Holds the labels, at any depth.
    pub body: Block,
}

/// The values `first..=last`, in the type of the `switch`, lead to `label`.
#[derive(Clone, Copy, Debug)]
pub struct Case {
    /// The least value.
    pub first: i128,
    /// The greatest value: the same, except in GNU's `case 1 ... 5:`.
    pub last: i128,
    /// Adjacent `case`s share one.
    pub label: LabelId,
}

/// The first value of an automatic object: all braces and designators resolved to a list of stores.
#[derive(Clone, Debug, Default)]
pub struct Initializer {
    /// Whether the whole object is first filled with zeros.
    pub clears: bool,
    /// To be made in order. A later one may overwrite part of an earlier one.
    pub stores: Vec<Store>,
}

/// The first value of one part of an object.
#[derive(Clone, Debug)]
pub struct Store {
    /// Bytes from the start of the object.
    pub offset: u64,
    /// Present if the part is a bit-field.
    pub bits: Option<BitField>,
    /// Has the type of the part. Only here can a value be an array: it is then a load from a
    /// global such as a string, and its own type says how many bytes to copy.
    pub value: Expr,
}

/// An `asm` statement. Operands are numbered from 0: outputs, then inputs, then labels.
#[derive(Clone, Debug, Default)]
pub struct Asm {
    /// The text. In extended `asm`, each `%[name]` has been replaced by the operand's number.
    pub template: String,
    /// If false, `%` in the text is an ordinary character.
    pub is_extended: bool,
    /// Whether it must run even if no output is used. True if it has no output.
    pub is_volatile: bool,
    /// Constraints start with `=` or `+`.
    pub outputs: Vec<(String, Place)>,
    /// Constraints and operands.
    pub inputs: Vec<(String, AsmInput)>,
    /// Registers that it destroys, `memory` and `cc`.
    pub clobbers: Vec<String>,
    /// Where an `asm goto` may jump.
    pub labels: Vec<LabelId>,
}

impl Asm {
    /// The number by which the text knows the first label. An output with `+` counts twice.
    pub fn first_label_number(&self) -> usize {
        let twice = self.outputs.iter().filter(|(constraint, _)| constraint.contains('+')).count();
        self.outputs.len() + self.inputs.len() + twice
    }
}

/// What an `asm` statement reads.
#[derive(Clone, Debug)]
pub enum AsmInput {
    /// A scalar. If it is an integer constant, it is an [`Integer`](super::ExprKind::Integer).
    Value(Expr),
    /// An object that is no scalar, or whose constraint [`allows_only_memory`].
    Memory(Place),
}

/// Whether a constraint leaves its operand no place but memory. These letters are the same on
/// every machine.
pub fn allows_only_memory(constraint: &str) -> bool {
    constraint.contains(['m', 'o', 'V'])
        && constraint.chars().all(|letter| "moV<>=+&%,?!* ".contains(letter))
}
