//! Printing one instruction: `result = operation flags type operands details`.
//!
//! The verifier quotes broken instructions, so nothing here assumes that one is well formed.

use std::fmt::{self, Display, Formatter};

use glass_source::Symbol;

use super::print::print_if;
use super::spelling::{constant, list, name, quoted, vector};
use crate::ir::Subject;
use crate::{
    Access, AliasClass, Align, AsmOperand, Block, Case, Field, Flags, Func, InlineAsm, Layout,
    Likelihood, Op, Param, Part, Portion, Shape, Signature, Type, Value,
};

impl Func {
    /// How a block is written: `b3` or `for.body.3`.
    pub fn display_block(&self, block: Block) -> impl Display {
        fmt::from_fn(move |f| match self.label(block) {
            Some(label) => write!(f, "{}.{}", name(label), block.index()),
            None => block.fmt(f),
        })
    }

    /// How a value is written where it is used: `v3`, `sum.3`, `42` or `@counter`.
    pub fn display_operand(&self, value: Value) -> impl Display {
        fmt::from_fn(move |f| match (self.op(value), self.value_name(value)) {
            (Op::Const(bits), _) => constant(self.ty(value), bits.get()).fmt(f),
            (Op::Vector(lanes), _) => vector(self.ty(value), &lanes).fmt(f),
            (Op::Undef, _) => f.write_str("undef"),
            (Op::Global(symbol), _) => write!(f, "@{}", name(symbol)),
            (_, Some(variable)) => write!(f, "{}.{}", name(variable), value.index()),
            (_, None) => value.fmt(f),
        })
    }

    /// An instruction's line of the dump, without indentation.
    pub fn display_instruction(&self, value: Value) -> impl Display {
        Instruction { func: self, value }
    }
}

struct Instruction<'f> {
    func: &'f Func,
    value: Value,
}

impl Display for Instruction<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let func = self.func;
        let value = self.value;
        let op = func.op(value);
        let subject = func.subject_type(value);
        if func.ty(value) != Type::Void {
            write!(f, "{} = ", func.display_operand(value))?;
        }
        f.write_str(op.keyword())?;
        for (flag, keyword) in Flags::KEYWORDS {
            print_if(f, func.flags(value).contains(flag), keyword)?;
        }
        print_variant(f, op)?;
        print_if(f, op.subject() != Subject::None, subject)?;
        self.print_operands(f)?;
        if let Some(access) = op.access() {
            print_access(f, access, subject)?;
        }
        if let Some(block) = func.block_of(value).filter(|_| op.is_terminator()) {
            let weights = func.weights(block);
            print_if(f, !weights.is_empty(), format_args!("weights ({})", list(weights)))?;
        }
        Ok(())
    }
}

/// Prints the words that tell this operation from others with the same keyword.
fn print_variant(f: &mut Formatter<'_>, op: Op) -> fmt::Result {
    match op {
        Op::Strict(_) => f.write_str(" strict"),
        Op::Slot(layout) => write!(f, " {layout}"),
        Op::Reduce(op) => write!(f, " {op}"),
        Op::Shuffle(picks) => write!(f, " ({})", list(picks.iter())),
        Op::Lane(index) | Op::SetLane(index) => write!(f, " {index}"),
        Op::Supports(feature) => write!(f, " {}", name(feature)),
        Op::Machine(instruction, immediate) => {
            write!(f, " {}", instruction.name())?;
            print_if(f, instruction.family().has_immediate, immediate)
        }
        Op::ThreadLocal(symbol) => write!(f, " @{}", name(symbol)),
        Op::Atomic(op, _) => write!(f, " {op}"),
        Op::Fence(ordering) => write!(f, " {ordering}"),
        Op::Lifetime(boundary) => write!(f, " {boundary}"),
        Op::ScopeEdge(function) => write!(f, " {}", name(function)),
        Op::ObjectSize(query) => {
            print_if(f, query.is_dynamic, "dynamic")?;
            write!(f, " {}", query.number())
        }
        Op::Member(size) => write!(f, " {size}"),
        Op::Alloca(align) => write!(f, " {align}"),
        Op::VaArgCopy(shape) => write!(f, " {shape}"),
        Op::Branch(likelihood) => print_if(f, likelihood != Likelihood::Unknown, likelihood),
        _ => Ok(()),
    }
}

/// Prints what differs from an ordinary access at the natural alignment.
fn print_access(f: &mut Formatter<'_>, access: Access, subject: Type) -> fmt::Result {
    print_if(f, access.volatile, "volatile")?;
    if let Some(ordering) = access.ordering {
        write!(f, " {ordering}")?;
    }
    print_if(f, access.align != subject.layout().align, access.align)?;
    if let Some(scope) = access.scope {
        write!(f, " scope {} {}", name(scope.function), scope.pointer)?;
    }
    print_if(f, access.class != AliasClass::ANY, access.class)
}

impl Instruction<'_> {
    fn print_operands(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let func = self.func;
        let value = self.value;
        match func.op(value).without_strictness() {
            Op::Param(index) => write!(f, " {index}"),
            Op::Phi => self.print_phi(f),
            Op::Convert(_) => write!(f, " {} to {}", self.arg(0), func.ty(value)),
            Op::Extract(index) => write!(f, " {}, {index}", self.arg(0)),
            Op::Store(_) => write!(f, " {} to {}", self.arg(1), self.arg(0)),
            Op::Call(signature) => {
                write!(f, " {}", self.arg(0))?;
                print_signature(f, &signature, |index| format!(" {}", self.arg(index + 1)))
            }
            Op::Asm(asm) => self.print_asm(f, &asm),
            Op::Jump => write!(f, " {}", self.target(0)),
            Op::Branch(_) => write!(f, " {}, {}, {}", self.arg(0), self.target(0), self.target(1)),
            Op::Switch(cases) => {
                write!(f, " {}, default: {}", self.arg(0), self.target(0))?;
                for (index, case) in cases.iter().enumerate() {
                    write!(f, ", {case}: {}", self.target(index + 1))?;
                }
                Ok(())
            }
            Op::IndirectJump(labels) => {
                write!(f, " {}", self.arg(0))?;
                for (index, &label) in labels.iter().enumerate() {
                    write!(f, ", @{}: {}", name(label), self.target(index))?;
                }
                Ok(())
            }
            _ => {
                let args = func.args(value).iter().map(|&arg| func.display_operand(arg));
                print_if(f, args.len() > 0, list(args))
            }
        }
    }

    /// Lists the operands by predecessor, so that the text does not depend on the order in which
    /// the edges were made.
    fn print_phi(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let incoming = self.func.block_of(self.value).map_or(&[][..], |b| self.func.incoming(b));
        let mut edges: Vec<_> = incoming.iter().zip(0..).collect();
        edges.sort_unstable();
        let operands = edges.iter().map(|&(edge, index)| {
            format!("[{}: {}]", self.func.display_block(edge.from), self.arg(index))
        });
        print_if(f, !edges.is_empty(), list(operands))
    }

    fn print_asm(&self, f: &mut Formatter<'_>, asm: &InlineAsm) -> fmt::Result {
        let text = |text: &String| quoted(text.as_bytes()).to_string();
        let mut args = self
            .func
            .args(self.value)
            .iter()
            .map(|&arg| format!("{} {}", self.func.ty(arg), self.func.display_operand(arg)));
        let mut next = || args.next().unwrap_or_else(|| "?".into());
        let operands = asm.operands.iter().map(|operand| match operand {
            AsmOperand::Output(constraint, ty) => format!("out {} {ty}", text(constraint)),
            AsmOperand::Input(constraint) => format!("in {} {}", text(constraint), next()),
            AsmOperand::Memory(constraint) => format!("memory {} {}", text(constraint), next()),
        });
        print_if(f, asm.volatile, "volatile")?;
        write!(f, " {} ({})", text(&asm.template), list(operands.collect::<Vec<_>>()))?;
        let clobbers = list(asm.clobbers.iter().map(text));
        print_if(f, !asm.clobbers.is_empty(), format_args!("clobbers ({clobbers})"))
    }

    fn arg(&self, index: usize) -> impl Display {
        or_missing(self.func.args(self.value).get(index).map(|&arg| self.func.display_operand(arg)))
    }

    fn target(&self, index: usize) -> impl Display {
        let block = self.func.block_of(self.value);
        let target = block.and_then(|block| self.func.successors(block).get(index));
        or_missing(target.map(|&target| self.func.display_block(target)))
    }
}

fn or_missing(item: Option<impl Display>) -> impl Display {
    fmt::from_fn(move |f| match &item {
        Some(item) => item.fmt(f),
        None => f.write_str("?"),
    })
}

/// Prints `(i32, ..., ptr) -> i32`, with what `argument` has to add after each parameter.
fn print_signature(
    f: &mut Formatter<'_>,
    signature: &Signature,
    argument: impl Fn(usize) -> String,
) -> fmt::Result {
    let params = signature.params.iter().zip(0..);
    let mut items: Vec<_> = params.map(|(param, at)| format!("{param}{}", argument(at))).collect();
    if let Some(named) = signature.variadic {
        items.insert(named.min(items.len()), "...".into());
    }
    write!(f, "({})", list(&items))?;
    if !signature.result_fields.is_empty() {
        write!(f, " -> {}", list(&signature.result_fields))?;
    } else if !signature.results.is_empty() {
        write!(f, " -> {}", list(&signature.results))?;
    }
    print_if(f, signature.untracked, "untracked")?;
    print_if(f, signature.catches, "catches")
}

impl Display for Signature {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        print_signature(f, self, |_| String::new())
    }
}

impl Display for Param {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Param::Scalar(ty, None) => ty.fmt(f),
            Param::Scalar(ty, Some(extension)) => write!(f, "{extension} {ty}"),
            Param::Field(portion) => portion.fmt(f),
            Param::Copy(shape) => write!(f, "copy {shape}"),
            Param::Result(shape) => write!(f, "result {shape}"),
        }
    }
}

impl Display for Portion {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} at {}", self.ty, self.offset)?;
        print_if(f, self.is_first(), format_args!("of {}", self.whole))
    }
}

impl Display for Shape {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{{{}", self.layout)?;
        print_if(f, self.complex, "complex")?;
        for Field { offset, part } in &self.fields {
            match part {
                Part::Scalar(ty) => write!(f, ", {offset}: {ty}")?,
                Part::Nested(shape, 1) => write!(f, ", {offset}: {shape}")?,
                Part::Nested(shape, count) => write!(f, ", {offset}: {shape} times {count}")?,
            }
        }
        f.write_str("}")
    }
}

impl Display for Layout {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "size {} {}", self.size, self.align)
    }
}

impl Display for Align {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "align {}", self.bytes())
    }
}

impl Display for AliasClass {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let part = |part: Option<Symbol>| part.map_or("_".into(), |part| name(part).to_string());
        match self.member {
            None => write!(f, "<{}>", part(self.kind)),
            member => write!(f, "<{}, {}>", part(self.kind), part(member)),
        }
    }
}

impl Display for Case {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.low)?;
        print_if(f, self.high != self.low, format_args!("to {}", self.high))
    }
}
