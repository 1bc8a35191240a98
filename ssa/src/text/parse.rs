//! Reading a module: its globals and their attributes.

use glass_source::{Color, Diagnostic, FileId, SourceMap, Span};
use glass_target::Target;
use glass_target::library::AllocationSize;

use super::body::read_body;
use super::cursor::{Cursor, Parsed, fail};
use crate::{
    Calls, Canary, Content, Effects, Func, Function, Global, GlobalKind, Inlining, Layout, Linkage,
    Meaning, Module, Piece, Protection, ThreadModel, Variable, Visibility,
};

/// Reads a module from a string, or renders the first fault in it.
pub fn parse_module(text: &str) -> Result<Module, String> {
    let mut sources = SourceMap::new();
    let file = sources.add_file("input.ssa", text);
    read_module(&sources, file).map_err(|error| sources.render(&[*error], Color::Never))
}

/// Reads a module from a file, where its spans then point. Whether it makes sense is a question
/// for [`verify`](crate::verify()).
pub fn read_module(sources: &SourceMap, file: FileId) -> Result<Module, Box<Diagnostic>> {
    let bytes = sources.bytes(file);
    let whole = sources.span(file, 0..bytes.len());
    let text = str::from_utf8(bytes).or_else(|error| {
        let at = error.valid_up_to();
        fail(whole.slice(at..at + 1), "a `.ssa` file must be UTF-8 text, and this is not")
    })?;

    let mut cursor = Cursor::new(text, whole);
    let mut module = Module::default();
    let mut spare_ids = (1 << 18) + text.len();
    cursor.skip_blank_lines();
    if cursor.eat("target") {
        module.target = Some(read_target(&mut cursor)?);
        cursor.end_line()?;
    }
    while !cursor.peek().is_empty() {
        if cursor.eat("assembly") {
            module.assembly.push(cursor.string()?);
        } else if cursor.eat("protection") {
            module.protection = cursor.take("a kind of protection", Protection::from_keyword)?;
        } else {
            read_global(&mut cursor, &mut module, &mut spare_ids)?;
        }
        cursor.end_line()?;
    }
    Ok(module)
}

fn read_target(cursor: &mut Cursor) -> Parsed<&'static Target> {
    let start = *cursor;
    let triple = cursor.string()?;
    match Target::named(&triple) {
        Some(target) => Ok(target),
        None => fail(cursor.since(start), format!("glasscc cannot compile for `{triple}`")),
    }
}

/// ```text
/// global = "declare" @name attributes
///        | "func" @name signature attributes ["calls" NUMBER "of" NUMBER] body
///        | "data" @name attributes layout ["=" "{" [piece {"," piece}] "}"]
///        | "alias" @name "=" @name attributes
///        | "label" @name "in" @name attributes
/// ```
fn read_global(cursor: &mut Cursor, module: &mut Module, spare_ids: &mut usize) -> Parsed<()> {
    let start = *cursor;
    let keywords = ["declare", "func", "data", "alias", "label"];
    let what = "`func`, `declare`, `data`, `alias`, `label` or `assembly`";
    let keyword = cursor.one_of(what, &keywords)?;
    let name = cursor.global()?;
    let span = cursor.since(start);
    if let Some(earlier) = module.globals.get(&name) {
        let error = Diagnostic::error(span, format!("`@{name}` is declared twice"));
        return Err(Box::new(error.with_label(earlier.span, "first here")));
    }

    let kind = match keyword {
        "data" => GlobalKind::Variable(Variable::new(Layout::new(0, 1), None)),
        "alias" => {
            cursor.expect("=")?;
            GlobalKind::Alias(cursor.global()?)
        }
        "label" => {
            cursor.expect("in")?;
            GlobalKind::Label(cursor.global()?)
        }
        _ => GlobalKind::Function(Function {
            defined: keyword == "func",
            meaning: Meaning::of(name),
            ..Function::default()
        }),
    };
    let signature = if keyword == "func" { Some(cursor.signature(|_, _| Ok(()))?) } else { None };
    let mut global = Global::new(kind, Linkage::External, span);
    while read_attribute(cursor, &mut global)? {}

    if let GlobalKind::Variable(variable) = &mut global.kind {
        variable.layout = cursor.layout()?;
        if cursor.eat("=") {
            variable.contents = Some(cursor.list(["{", "}"], piece)?);
        }
    }
    if let Some(signature) = signature {
        let mut func = Func::new(name, signature, Span::NONE);
        if cursor.eat("calls") {
            let count = cursor.number()?;
            cursor.expect("of")?;
            func.calls = Some(Calls { count, total: cursor.number()? });
        }
        read_body(cursor, &mut func, spare_ids)?;
        func.span = cursor.since(start);
        module.funcs.push(func);
    }
    module.globals.insert(name, global);
    Ok(())
}

/// Reads one attribute, if one is next.
fn read_attribute(cursor: &mut Cursor, global: &mut Global) -> Parsed<bool> {
    if let Some(linkage) = cursor.optional(Linkage::from_keyword) {
        global.linkage = linkage;
    } else if let Some(visibility) = cursor.optional(Visibility::from_keyword) {
        global.visibility = visibility;
    } else if cursor.eat("section") {
        global.section = Some(cursor.name()?);
    } else if cursor.eat("may_be_null") {
        global.may_be_null = true;
    } else if cursor.eat("retained") {
        global.retained = true;
    } else if !set(cursor, "used", &mut global.used) {
        return match &mut global.kind {
            GlobalKind::Function(function) => read_function_attribute(cursor, function),
            GlobalKind::Variable(variable) => Ok(read_variable_attribute(cursor, variable)),
            GlobalKind::Alias(_) | GlobalKind::Label(_) => Ok(false),
        };
    }
    Ok(true)
}

fn read_variable_attribute(cursor: &mut Cursor, variable: &mut Variable) -> bool {
    if let Some(model) = cursor.optional(ThreadModel::from_keyword) {
        variable.thread_model = model;
        return true;
    }
    set(cursor, "constant", &mut variable.constant)
        || set(cursor, "mergeable", &mut variable.mergeable)
        || set(cursor, "thread_local", &mut variable.thread_local)
}

fn read_function_attribute(cursor: &mut Cursor, function: &mut Function) -> Parsed<bool> {
    if let Some(inlining) = cursor.optional(Inlining::from_keyword) {
        function.inlining = inlining;
    } else if let Some(effects) = cursor.optional(Effects::from_keyword) {
        function.effects = effects;
    } else if let Some(canary) = cursor.optional(Canary::from_keyword) {
        function.canary = canary;
    } else if cursor.peek() == "align" {
        function.align = cursor.align()?;
    } else if cursor.eat("no_vectors") {
        function.features.vectors = false;
    } else if cursor.eat("no_extended_floats") {
        function.features.extended_floats = false;
    } else if cursor.eat("uses") {
        let extension =
            cursor.take("an extension, such as `avx2`", glass_target::Extension::named)?;
        function.features = function.features.with(extension);
    } else if cursor.eat("avoids") {
        let extension =
            cursor.take("an extension, such as `avx2`", glass_target::Extension::named)?;
        function.features = function.features.switched(glass_target::Switch::removing(extension));
    } else if cursor.eat("allocation_size") {
        let size = cursor.number()?;
        let times = if cursor.eat("times") { Some(cursor.number()?) } else { None };
        function.allocation_size = Some(AllocationSize { size, times });
    } else if cursor.eat("no_builtin") {
        function.meaning = Meaning::NoBuiltin;
    } else if cursor.eat("constructor") {
        function.constructor = Some(cursor.number()?);
    } else if cursor.eat("destructor") {
        function.destructor = Some(cursor.number()?);
    } else {
        return Ok(set(cursor, "no_return", &mut function.no_return)
            || set(cursor, "no_unwind", &mut function.no_unwind)
            || set(cursor, "cold", &mut function.cold)
            || set(cursor, "opaque", &mut function.opaque)
            || set(cursor, "noclone", &mut function.no_clone)
            || set(cursor, "unoptimized", &mut function.unoptimized)
            || set(cursor, "frame_pointer", &mut function.frame_pointer)
            || set(cursor, "no_stub", &mut function.no_stub)
            || set(cursor, "interposable", &mut function.interposable));
    }
    Ok(true)
}

/// Sets `flag` if `word` is next, and says whether it was.
fn set(cursor: &mut Cursor, word: &str, flag: &mut bool) -> bool {
    let found = cursor.eat(word);
    *flag |= found;
    found
}

/// `piece = NUMBER ":" (STRING | @name ["+" NUMBER])`
fn piece(cursor: &mut Cursor) -> Parsed<Piece> {
    let offset = cursor.byte_count()?;
    cursor.expect(":")?;
    let content = if cursor.peek() == "@" {
        let name = cursor.global()?;
        let addend = if cursor.eat("+") { cursor.number()? } else { 0 };
        Content::Address(name, addend)
    } else {
        Content::Bytes(cursor.bytes()?)
    };
    Ok(Piece { offset, content })
}
