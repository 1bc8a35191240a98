//! Assembly text for GNU `as`: functions, variables, and the directives that tie them together.

mod data;
mod dump;
mod function;
mod inst;
mod landing;
mod named;
mod processor;
mod section;
mod text;
mod unwind;

use std::ops::Range;

use glass_source::{Diagnostic, Symbol};
use glass_ssa::{Global, GlobalKind, Linkage, Module, Protection, TopLevel};
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use function::emit_function;
pub(crate) use processor::ANSWERS;
pub(crate) use text::Text;

use crate::debug::{self, Notes};
use crate::lir::{BlockId, Origin};
use crate::{Options, Sources, tracking};

/// The text of one function.
#[derive(Clone, Debug)]
pub struct Assembly {
    /// Its directives and instructions.
    pub text: String,
    /// Which parts of the text are blocks, if somebody follows the function.
    pub blocks: Vec<PrintedBlock>,
    /// The function.
    pub(crate) name: Symbol,
    /// The labels that the text defines.
    pub(crate) labels: Vec<Symbol>,
    /// Whether it has calls at which unwinding stops.
    pub(crate) catches: bool,
    /// What a debugger must be told.
    pub(crate) notes: Option<Notes>,
}

/// Where one block is in a function's text.
#[derive(Clone, Debug)]
pub struct PrintedBlock {
    /// The block.
    pub id: BlockId,
    /// Its bytes, with its label and any directives.
    pub bytes: Range<usize>,
    /// The bytes of each of its instructions. One may take several lines, or none.
    pub insts: Vec<(Range<usize>, Origin)>,
}

/// The whole assembly file, from the functions' texts and the rest of the module. It describes
/// the program to a debugger if the module has that information and its `sources` are given.
pub fn emit_module(
    module: &Module,
    mut functions: Vec<Assembly>,
    sources: Option<Sources>,
    options: &Options,
) -> Result<String, Box<Diagnostic>> {
    let mut text = Text(String::with_capacity(functions.iter().map(|it| it.text.len()).sum()));
    if !options.source_name.is_empty() {
        text.directive(".file").string(options.source_name.as_bytes()).end_line();
    }
    if !options.unwind_tables {
        // The directions for unwinding then go where only a debugger looks, or nowhere.
        text.put(if options.debug {
            "\t.cfi_sections .debug_frame\n"
        } else {
            "\t.cfi_sections\n"
        });
    }
    let described =
        sources.map(|sources| debug::describe(module, &mut functions, sources, options));
    let [files, debug_sections] = described.unwrap_or_default();
    text.put(&files.0);
    let named = named::survey(&module.globals, options)?;
    let placed_labels = functions.iter().flat_map(|function| &function.labels).copied().collect();
    for part in parts(module, &functions) {
        match part {
            Part::Assembly(number) => text.put(&module.assembly[number]).end_line(),
            Part::Code(function) => _ = text.put(&function.text),
            Part::Global(name, global) => {
                check_name(name, global)?;
                emit_global(&mut text, name, global, &placed_labels, &named, options);
            }
        }
    }
    if functions.iter().any(|function| function.catches) {
        landing::define_personality(&mut text);
    }
    if processor::is_asked(module) {
        processor::define(&mut text);
    }
    text.put(&debug_sections.0);
    if options.protection != Protection::None {
        tracking::add_note(&mut text, options.protection);
    }
    // Without this, the linker would assume that the program runs code on its stack.
    text.put("\t.section .note.GNU-stack,\"\",@progbits\n");
    Ok(text.0)
}

/// A stretch of the assembly file.
enum Part<'a> {
    Assembly(usize),
    Code(&'a Assembly),
    Global(Symbol, &'a Global),
}

/// The program's own assembly, the code, and then the data, unless the module has an order.
fn parts<'a>(module: &'a Module, functions: &'a [Assembly]) -> Vec<Part<'a>> {
    let mut parts: Vec<Part> = (0..module.assembly.len()).map(Part::Assembly).collect();
    parts.extend(functions.iter().map(Part::Code));
    parts.extend(module.globals.iter().map(|(&name, global)| Part::Global(name, global)));

    let positions: FxHashMap<TopLevel, usize> = module.order.iter().copied().zip(0..).collect();
    parts.sort_by_key(|part| {
        let item = match *part {
            Part::Assembly(number) => TopLevel::Assembly(number),
            Part::Code(function) => TopLevel::Global(function.name),
            Part::Global(name, _) => TopLevel::Global(name),
        };
        positions.get(&item).copied().unwrap_or(usize::MAX)
    });
    parts
}

/// Everything about a symbol but a function's code. A label whose block is gone stands for its function.
fn emit_global(
    text: &mut Text,
    name: Symbol,
    global: &Global,
    placed_labels: &FxHashSet<Symbol>,
    named: &named::NamedSections,
    options: &Options,
) {
    match &global.kind {
        _ if !global.is_defined() || global.linkage == Linkage::InlineOnly => {
            section::declare(text, name, global)
        }
        GlobalKind::Function(function) => {
            register_hook(text, ".init_array", name, function.constructor);
            register_hook(text, ".fini_array", name, function.destructor);
        }
        GlobalKind::Variable(variable) => {
            data::emit_variable(text, name, global, variable, named, options)
        }
        GlobalKind::Label(_) if placed_labels.contains(&name) => {}
        &GlobalKind::Alias(target) | &GlobalKind::Label(target) => {
            section::declare(text, name, global);
            text.directive(".set").symbol(name).put(", ").symbol(target).end_line();
        }
    }
}

/// Quotes keep any name whole, except one that ends the line.
fn check_name(name: Symbol, global: &Global) -> Result<(), Box<Diagnostic>> {
    if name.as_str().is_empty() || name.as_str().contains(['\n', '\0']) {
        let message = format!("the assembler cannot take {:?} as a symbol's name", name.as_str());
        return Err(Diagnostic::error(global.span, message).into());
    }
    Ok(())
}

/// Lists a function among those that run before or after `main`. The linker sorts the sections by
/// the priorities in their names.
fn register_hook(text: &mut Text, array: &str, name: Symbol, priority: Option<u16>) {
    let Some(priority) = priority else { return };
    let suffix = if priority == u16::MAX { String::new() } else { format!(".{priority:05}") };
    text.directive(".section").put(array).put(&suffix).put(",\"aw\"\n\t.balign 8\n");
    text.directive(".quad").symbol(name).end_line();
}
