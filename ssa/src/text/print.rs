//! Printing modules and functions.

use std::fmt::{self, Display, Formatter};

use glass_source::Symbol;

use super::spelling::{list, name, quoted};
use crate::{
    Align, Block, Calls, Canary, Content, Effects, Func, Function, Global, GlobalKind, Inlining,
    Linkage, Meaning, Module, Piece, Protection, ThreadModel, Value, Variable, Visibility,
};

/// Comments to print beside the code, such as which values are dead.
pub trait Annotations {
    /// What to say after a block's label.
    fn block(&self, _block: Block) -> Option<String> {
        None
    }

    /// What to say after an instruction.
    fn value(&self, _value: Value) -> Option<String> {
        None
    }
}

impl Annotations for () {}

impl Display for Module {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.display_with(|_| ()).fmt(f)
    }
}

impl Display for Func {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.display_with(None, &()).fmt(f)
    }
}

impl Module {
    /// The module's text, with the comments that `annotate` has for each function.
    pub fn display_with<A: Annotations>(&self, annotate: impl Fn(&Func) -> A) -> impl Display {
        fmt::from_fn(move |f| {
            let mut gap = "";
            if let Some(target) = self.target {
                writeln!(f, "target {}", quoted(target.triple.as_bytes()))?;
                gap = "\n";
            }
            if self.protection != Protection::None {
                writeln!(f, "protection {}", self.protection)?;
                gap = "\n";
            }
            for text in &self.assembly {
                writeln!(f, "assembly {}", quoted(text.as_bytes()))?;
                gap = "\n";
            }
            for (&symbol, global) in &self.globals {
                if !global.function().is_some_and(|function| function.defined) {
                    print_global(f, symbol, global)?;
                    gap = "\n";
                }
            }
            for func in &self.funcs {
                let global = self.globals.get(&func.name);
                write!(f, "{gap}{}", func.display_with(global, &annotate(func)))?;
                gap = "\n";
            }
            Ok(())
        })
    }
}

impl Func {
    /// The function's text, with the attributes of its global and with comments.
    pub fn display_with(&self, global: Option<&Global>, notes: &impl Annotations) -> impl Display {
        fmt::from_fn(move |f| {
            write!(f, "func @{}{}", name(self.name), self.signature)?;
            if let Some(global) = global {
                print_attributes(f, global)?;
            }
            if let Some(Calls { count, total }) = self.calls {
                write!(f, " calls {count} of {total}")?;
            }
            writeln!(f, " {{")?;
            for block in self.blocks_in_reading_order() {
                print_line(f, format_args!("{}:", self.display_block(block)), notes.block(block))?;
                for value in self.instructions(block) {
                    let instruction = self.display_instruction(value);
                    print_line(f, format_args!("  {instruction}"), notes.value(value))?;
                }
            }
            writeln!(f, "}}")
        })
    }

    /// The blocks as a dump lists them: in reverse postorder, and then the unreachable ones.
    pub fn blocks_in_reading_order(&self) -> Vec<Block> {
        self.reverse_postorder().iter().chain(self.unreachable_blocks()).collect()
    }
}

fn print_line(f: &mut Formatter<'_>, code: fmt::Arguments, note: Option<String>) -> fmt::Result {
    match note {
        Some(note) => writeln!(f, "{:43} ; {}", code.to_string(), note.replace('\n', " ")),
        None => writeln!(f, "{code}"),
    }
}

fn print_global(f: &mut Formatter<'_>, symbol: Symbol, global: &Global) -> fmt::Result {
    let symbol = name(symbol);
    match &global.kind {
        GlobalKind::Function(_) => write!(f, "declare @{symbol}")?,
        GlobalKind::Variable(_) => write!(f, "data @{symbol}")?,
        GlobalKind::Alias(target) => write!(f, "alias @{symbol} = @{}", name(*target))?,
        GlobalKind::Label(function) => write!(f, "label @{symbol} in @{}", name(*function))?,
    }
    print_attributes(f, global)?;
    writeln!(f)
}

/// Prints what differs from the default.
fn print_attributes(f: &mut Formatter<'_>, global: &Global) -> fmt::Result {
    print_if(f, global.linkage != Linkage::External, global.linkage)?;
    print_if(f, global.visibility != Visibility::Default, global.visibility)?;
    print_if(f, global.used, "used")?;
    print_if(f, global.may_be_null, "may_be_null")?;
    print_if(f, global.retained, "retained")?;
    if let Some(section) = global.section {
        write!(f, " section {}", name(section))?;
    }
    match &global.kind {
        GlobalKind::Function(function) => print_function_attributes(f, function),
        GlobalKind::Variable(variable) => print_variable(f, variable),
        GlobalKind::Alias(_) | GlobalKind::Label(_) => Ok(()),
    }
}

fn print_function_attributes(f: &mut Formatter<'_>, function: &Function) -> fmt::Result {
    print_if(f, function.inlining != Inlining::Allowed, function.inlining)?;
    print_if(f, function.effects != Effects::Any, function.effects)?;
    print_if(f, function.no_return, "no_return")?;
    print_if(f, function.no_unwind, "no_unwind")?;
    print_if(f, function.cold, "cold")?;
    print_if(f, function.opaque, "opaque")?;
    print_if(f, function.no_clone, "noclone")?;
    print_if(f, function.unoptimized, "unoptimized")?;
    print_if(f, function.frame_pointer, "frame_pointer")?;
    print_if(f, function.no_stub, "no_stub")?;
    print_if(f, !function.features.vectors, "no_vectors")?;
    print_if(f, !function.features.extended_floats, "no_extended_floats")?;
    for extension in function.features.extensions.iter() {
        write!(f, " uses {}", extension.name())?;
    }
    let forbidden = function.features.forbidden;
    for extension in forbidden.iter() {
        if !forbidden.iter().any(|base| base != extension && extension.builds_on(base)) {
            write!(f, " avoids {}", extension.name())?;
        }
    }
    print_if(f, function.meaning == Meaning::NoBuiltin, "no_builtin")?;
    print_if(f, function.interposable, "interposable")?;
    print_if(f, function.canary != Canary::None, function.canary)?;
    print_if(f, function.align != Align::BYTE, function.align)?;
    if let Some(allocation) = function.allocation_size {
        write!(f, " allocation_size {}", allocation.size)?;
        if let Some(times) = allocation.times {
            write!(f, " times {times}")?;
        }
    }
    if let Some(priority) = function.constructor {
        write!(f, " constructor {priority}")?;
    }
    if let Some(priority) = function.destructor {
        write!(f, " destructor {priority}")?;
    }
    Ok(())
}

fn print_variable(f: &mut Formatter<'_>, variable: &Variable) -> fmt::Result {
    print_if(f, variable.constant, "constant")?;
    print_if(f, variable.mergeable, "mergeable")?;
    print_if(f, variable.thread_local, "thread_local")?;
    print_if(f, variable.thread_model != ThreadModel::Dynamic, variable.thread_model)?;
    write!(f, " {}", variable.layout)?;
    match variable.contents.as_deref() {
        None => Ok(()),
        Some([]) => f.write_str(" = {}"),
        Some(pieces) => write!(f, " = {{ {} }}", list(pieces)),
    }
}

pub(super) fn print_if(f: &mut Formatter<'_>, condition: bool, word: impl Display) -> fmt::Result {
    if condition { write!(f, " {word}") } else { Ok(()) }
}

impl Display for Piece {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", self.offset)?;
        match &self.content {
            Content::Bytes(bytes) => quoted(bytes).fmt(f),
            Content::Address(symbol, 0) => write!(f, "@{}", name(*symbol)),
            Content::Address(symbol, offset) => write!(f, "@{} + {offset}", name(*symbol)),
        }
    }
}
