//! Where things go in the object file, and what the linker is told about their names.
//!
//! | Section | Holds |
//! |---|---|
//! | `.text` | Code |
//! | `.rodata` | Constants. In `.rodata.str1.1` the linker merges equal strings |
//! | `.data.rel.ro` | Constants that hold addresses: the loader fills them in, then protects them |
//! | `.data`, `.tdata` | Variables, and each thread's |
//! | `.bss`, `.tbss` | Those that start as zeros, which take no room in the file |
//!
//! The linker can drop a whole section and nothing less. So `-ffunction-sections` and
//! `-fdata-sections` give everything a section of its own, such as `.text.main`.

use glass_source::Symbol;
use glass_ssa::{Content, Global, Linkage, Piece, Variable, Visibility};

use super::text::Text;
use crate::{Options, Relocation};

/// Everything that precedes a function's first instruction.
pub(super) fn open_code(text: &mut Text, name: Symbol, global: &Global, options: &Options) {
    let function = global.function().expect("a body belongs to a function");
    let base = if function.cold && options.optimize { ".text.unlikely" } else { ".text" };
    match global.section {
        Some(section) => open(text, section.as_str(), None, "\"ax\",@progbits"),
        None if base == ".text" && !options.function_sections => _ = text.put("\t.text\n"),
        None => open(text, base, options.function_sections.then_some(name), "\"ax\",@progbits"),
    }
    let least = if options.optimize && !function.cold { 16 } else { 1 };
    define(text, name, global, "@function", function.align.bytes().max(least));
}

/// Opens the section for a function's jump tables, which must be dropped when the function is.
pub(super) fn open_tables(text: &mut Text, function: Symbol, options: &Options) {
    open(text, ".rodata", options.function_sections.then_some(function), "\"a\",@progbits");
}

/// Everything that precedes a variable's first byte.
pub(super) fn open_data(
    text: &mut Text,
    name: Symbol,
    global: &Global,
    variable: &Variable,
    options: &Options,
) {
    let (base, attributes) = data_section(variable, options);
    let align = variable.layout.align.bytes();
    match global.section {
        Some(section) => open(text, section.as_str(), None, named_attributes(section, variable)),
        None if is_mergeable_string(variable) => {
            open(text, ".rodata.str1.1", None, "\"aMS\",@progbits,1")
        }
        None => open(text, base, options.data_sections.then_some(name), attributes),
    }
    define(
        text,
        name,
        global,
        if variable.thread_local { "@tls_object" } else { "@object" },
        align,
    );
}

fn data_section(variable: &Variable, options: &Options) -> (&'static str, &'static str) {
    let pieces = variable.contents.as_deref().unwrap_or_default();
    let is_zero = pieces.iter().all(is_zero);
    let is_relocated = options.relocation != Relocation::Static && has_addresses(variable);
    match (variable.thread_local, variable.constant) {
        (true, _) if is_zero => (".tbss", "\"awT\",@nobits"),
        (true, _) => (".tdata", "\"awT\",@progbits"),
        (_, true) if is_relocated => (".data.rel.ro", "\"aw\",@progbits"),
        (_, true) => (".rodata", "\"a\",@progbits"),
        _ if is_zero => (".bss", "\"aw\",@nobits"),
        _ => (".data", "\"aw\",@progbits"),
    }
}

/// The attributes of a section that the program named. The assembler knows the type of the
/// standard ones, such as `.bss.x` and `.init_array`, so that is left to it.
fn named_attributes(section: Symbol, variable: &Variable) -> &'static str {
    let is_code = section.as_str().starts_with(".text");
    match (variable.thread_local, variable.constant && !has_addresses(variable)) {
        _ if is_code => "\"ax\"",
        (true, _) => "\"awT\"",
        (_, true) => "\"a\"",
        _ => "\"aw\"",
    }
}

fn has_addresses(variable: &Variable) -> bool {
    variable.contents.iter().flatten().any(|piece| matches!(piece.content, Content::Address(..)))
}

pub(super) fn is_zero(piece: &Piece) -> bool {
    matches!(&piece.content, Content::Bytes(bytes) if bytes.iter().all(|&byte| byte == 0))
}

/// The linker cuts a string section at each zero byte, so a string may have only the one at its end.
fn is_mergeable_string(variable: &Variable) -> bool {
    let text = match variable.contents.as_deref() {
        Some([Piece { offset: 0, content: Content::Bytes(bytes) }]) => {
            bytes.strip_suffix(&[0]).unwrap_or(bytes)
        }
        _ => return false,
    };
    (variable.mergeable && variable.constant && variable.layout.align.bytes() == 1)
        && variable.layout.size == text.len() as u64 + 1
        && !text.contains(&0)
}

fn open(text: &mut Text, base: &str, owner: Option<Symbol>, attributes: &str) {
    let name = owner.map_or_else(|| base.to_owned(), |owner| format!("{base}.{owner}"));
    text.directive(".section").string(name.as_bytes()).put(",").put(attributes).end_line();
}

fn define(text: &mut Text, name: Symbol, global: &Global, kind: &str, align: u64) {
    if align > 1 {
        text.directive(".balign").number(align).end_line();
    }
    declare(text, name, global);
    if !is_assembler_local(name) {
        text.directive(".type").symbol(name).put(", ").put(kind).end_line();
    }
    text.symbol(name).put(":\n");
}

/// Whether the assembler keeps this name out of the symbol table.
pub(super) fn is_assembler_local(name: Symbol) -> bool {
    name.as_str().starts_with(".L")
}

/// Says who can see a symbol. One that is only mentioned is global without saying so.
pub(super) fn declare(text: &mut Text, name: Symbol, global: &Global) {
    match global.linkage {
        Linkage::Internal => return,
        Linkage::Weak => text.directive(".weak").symbol(name).end_line(),
        Linkage::External if global.is_defined() => {
            text.directive(".globl").symbol(name).end_line()
        }
        Linkage::External | Linkage::Common | Linkage::InlineOnly => {}
    }
    match global.visibility {
        Visibility::Default => {}
        Visibility::Hidden => text.directive(".hidden").symbol(name).end_line(),
        Visibility::Protected => text.directive(".protected").symbol(name).end_line(),
    }
}
