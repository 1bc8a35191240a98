//! The table of options. `--help` and the manual are printed from it.

use std::ffi::{OsStr, OsString};
use std::fmt::Write;
use std::path::PathBuf;

use bstr::ByteSlice;
use glass_compile::{Allocator, Audience, Form, Level, Pass, Passes};
use glass_lexer::Standard;
use glass_link::{Input, Kind, Runtime};
use glass_preprocess::MacroOption::{Define, Undefine};
use glass_source::{Symbol, Warning};

use super::reader::Reader;
use super::value::{choose, text};
use super::{debugging, features, machine};
use crate::request::{Goal, Item, Query};
use Shape::*;

/// One option.
pub(super) struct Row {
    pub name: &'static str,
    pub shape: Shape,
    help: &'static str,
    pub apply: fn(&mut Reader, &OsStr) -> Result<(), String>,
}

impl Row {
    /// If `argument` is this option, the value that touches it.
    pub fn fit<'a>(&self, argument: &'a [u8]) -> Option<&'a [u8]> {
        let rest = argument.strip_prefix(self.name.as_bytes())?;
        match (self.shape, rest) {
            (_, []) | (Shape::Value(_) | Shape::Touching(_), _) => Some(rest),
            (Shape::Equals(_) | Shape::MaybeEquals(_), [b'=', value @ ..]) => Some(value),
            _ => None,
        }
    }
}

/// How an option takes its value, and what `--help` calls that.
#[derive(Clone, Copy)]
pub(super) enum Shape {
    /// `-c`.
    Flag,
    /// `-Idir` or `-I dir`.
    Value(&'static str),
    /// `-O2`, or just `-O`.
    Touching(&'static str),
    /// `--func=main` or `--func main`.
    Equals(&'static str),
    /// `--explain=licm`, or just `--explain`.
    MaybeEquals(&'static str),
}

/// Each row is `NAME SHAPE, HELP => ACTION;`. An action may use `?`.
macro_rules! rows {
    (|$reader:ident, $value:ident| $($name:literal $shape:expr, $help:literal => $action:expr;)*) => {
        &[$(Row { name: $name, shape: $shape, help: $help, apply: |$reader, $value| {
            _ = (&$reader, $value);
            $action;
            Ok(())
        } }),*]
    };
}

const GOALS: &[Row] = rows! { |r, value|
    "-o" Value("FILE"), "write the result to FILE, or with `-` to standard output" => r.it.output = Some(value.into());
    "-E" Flag, "stop after preprocessing" => r.aim("-E", Goal::Preprocess)?;
    "-S" Flag, "stop after compiling, with assembly text" => r.aim("-S", Goal::Assembly)?;
    "-c" Flag, "stop after assembling, with an object file" => r.aim("-c", Goal::Object)?;
    "-fsyntax-only" Flag, "only look for errors" => r.aim("-fsyntax-only", Goal::Check)?;
    "--run" Flag, "build the program and run it, with the arguments after `--`" => r.aim("--run", Goal::Run)?;
    "--interpret" Flag, "run the IR in the interpreter, which checks every access" => r.aim("--interpret", Goal::Interpret)?;
    "-x" Value("LANGUAGE"), "say what the following files are; `none` goes back to extensions" => language(r, value)?;
};

const LOOKING: &[Row] = rows! { |r, value|
    "--emit" Equals("STAGE"), "print tokens, ast, hir, ssa, memssa, lir or regalloc" => r.aim("--emit", Goal::Emit(choose(value, &Form::NAMED)?))?;
    "--graph" Equals("KIND"), "print a graph in DOT, or with -o FILE.svg or FILE.png draw it" => r.aim("--graph", Goal::Graph(choose(value, &glass_viz::Kind::NAMED)?))?;
    "--brief" Flag, "with --graph, draw blocks by name alone" => r.it.brief = true;
    "--view" Flag, "write the pass viewer, one HTML file, to -o or beside the input" => r.aim("--view", Goal::View)?;
    "--func" Equals("NAME"), "look at one function only" => r.it.function = Some(Symbol::intern(text(value)?));
    "--after" Equals("PASS[:N]"), "look after the first run of a pass, or the Nth; `lower` is before any" => r.it.after = Some(text(value)?.parse()?);
    "--focus" Equals("LINE"), "in a function too big to draw, show the part around this line" => r.it.focus = Some(text(value)?.parse().or(Err("this needs a line number"))?);
    "--explain" MaybeEquals("PASS,..."), "say what the passes did, what they declined, and why" => r.it.explain = Some(Audience { passes: passes(value)?, function: None });
    "-m" MaybeEquals("2"), "print a line for each inlining decision; 2 adds reasons and costs" => r.it.inlining_detail = choose(value, &[("", 1), ("1", 1), ("2", 2)])?;
    "--stats" Flag, "count what each pass changed" => r.it.statistics = true;
    "--count" Flag, "with --interpret, end by saying how many instructions ran, phis apart" => r.it.count_instructions = true;
    "--time-passes" Flag, "time each stage and pass" => r.it.time_passes = true;
    "-v" Flag, "show the four phases, with the commands of `as` and `ld`" => r.it.verbose = true;
};

const OPTIMIZING: &[Row] = rows! { |r, value|
    "-O" Touching("LEVEL"), "0 (the default), 1, 2, 3, or s for small code" => level(r, value)?;
    "-f" Touching("[no-]NAME"), "turn a pass, or one of the features below, on or off" => features::apply(&mut r.it, text(value)?)?;
    "--passes" Equals("A,B,..."), "run exactly these passes" => r.it.compile.passes.exactly = Some(passes(value)?);
    "--list-passes" Flag, "list the passes, with the levels that run them" => r.it.query = Some(Query::Passes);
    "--regalloc" Equals("greedy|color"), "choose the register allocator" => r.it.compile.allocator = choose(value, &[("greedy", Allocator::Greedy), ("color", Allocator::Color)])?;
    "--verify" Flag, "verify the IR after every pass, and check the register allocation" => r.it.compile.verify = true;
    "--fuel" Equals("N"), "stop optimizing after N rewrites" => r.it.compile.fuel = Some(text(value)?.parse().or(Err("this needs a whole number"))?);
    "-g" Touching("[LEVEL]"), "describe the program for a debugger; -g0 does not" => debugging::apply(&mut r.it, text(value)?)?;
    "-m" Touching("NAME"), "say what the processor has: -march=x86-64-v3, -march=native, -mavx2, -mno-avx and the like" => machine::apply(&mut r.it.compile, text(value)?)?;
};

const LANGUAGE: &[Row] = rows! { |r, value|
    "-std" Equals("DIALECT"), "c89, c99, c11, c17 or c23, or the same with gnu; the default is gnu17" => standard(r, text(value)?)?;
    "--std" Equals("DIALECT"), "" => standard(r, text(value)?)?;
    "-ansi" Flag, "the same as -std=c89" => standard(r, "c89")?;
    "-W" Touching("[no-]NAME"), "turn a warning on or off; also -Wall, -Wextra, -Werror[=NAME]" => warning(r, text(value)?)?;
    "-w" Flag, "give no warnings" => r.it.compile.warnings.apply("-w");
    "-pedantic" Flag, "warn of extensions to ISO C" => r.it.compile.warnings.apply("-pedantic");
    "--pedantic" Flag, "" => r.it.compile.warnings.apply("-pedantic");
    "-pedantic-errors" Flag, "refuse them" => r.it.compile.warnings.apply("-pedantic-errors");
    "--list-warnings" Flag, "list the warnings, with the options that turn them on" => r.it.query = Some(Query::Warnings);
};

const PREPROCESSING: &[Row] = rows! { |r, value|
    "-D" Value("NAME[=BODY]"), "define a macro" => r.it.compile.preprocess.macros.push(Define(text(value)?.into()));
    "-U" Value("NAME"), "undefine one" => r.it.compile.preprocess.macros.push(Undefine(text(value)?.into()));
    "-I" Value("FOLDER"), "look for headers there" => r.it.compile.preprocess.search_path.user.push(folder(value));
    "-I-" Flag, "" => Err("this is obsolete; use `-iquote`")?;
    "-iquote" Value("FOLDER"), "the same, for #include \"...\" only" => r.it.compile.preprocess.search_path.quote.push(folder(value));
    "-isystem" Value("FOLDER"), "the same, and give no warnings about them" => r.it.compile.preprocess.search_path.system.push(folder(value));
    "-idirafter" Value("FOLDER"), "the same, after the system's folders" => r.it.compile.preprocess.search_path.after.push(folder(value));
    "-nostdinc" Flag, "leave out the system's folders" => r.it.compile.preprocess.search_path.omit_standard = true;
    "-undef" Flag, "" => Err("glasscc cannot do without its predefined macros")?;
    "-include" Value("FILE"), "read FILE first" => r.it.compile.preprocess.forced_includes.push(value.into());
    "-P" Flag, "with -E, print no line markers" => r.it.omit_line_markers = true;
    "-dM" Flag, "with -E, print the macros instead" => r.it.print_macros = true;
    "-M" Flag, "print a rule for make that lists the headers" => { r.aim("-M", Goal::Preprocess)?; r.it.dependencies.ask_instead(true) };
    "-MM" Flag, "the same, without the system's headers" => { r.aim("-MM", Goal::Preprocess)?; r.it.dependencies.ask_instead(false) };
    "-MD" Flag, "write that rule to a .d file while compiling" => r.it.dependencies.ask_beside(true);
    "-MMD" Flag, "the same, without the system's headers" => r.it.dependencies.ask_beside(false);
    "-MF" Value("FILE"), "write the rule to FILE" => r.it.dependencies.file = Some(value.into());
    "-MT" Value("TARGET"), "name the rule's target" => r.it.dependencies.targets.push(value.as_encoded_bytes().into());
    "-MQ" Value("TARGET"), "the same, quoted for make" => r.it.dependencies.add_quoted_target(value);
    "-MP" Flag, "add an empty rule for each header" => r.it.dependencies.phony = true;
    "-MG" Flag, "list missing headers too" => r.it.compile.preprocess.tolerate_missing_headers = true;
    "-Wp," Touching("OPTIONS"), "options for the preprocessor, between commas" => preprocessor_options(r, value);
};

const LINKING: &[Row] = rows! { |r, value|
    "-l" Value("NAME"), "link with a library" => r.it.items.push(Item::ForLinker(Input::Library(value.into())));
    "-L" Value("FOLDER"), "look for libraries there" => r.it.link.library_folders.push(value.into());
    "-shared" Flag, "make a shared library, from code compiled with -fPIC" => r.it.link.kind = Kind::Shared;
    "-static" Flag, "make a program that needs no shared library" => stand_alone(r, Kind::Static);
    "-static-pie" Flag, "make one that also loads anywhere" => stand_alone(r, Kind::StaticPositionIndependent);
    "-no-pie" Flag, "make a program at a fixed address" => place(r, Kind::Fixed);
    "-pie" Flag, "make one that loads anywhere (the default)" => place(r, Kind::PositionIndependent);
    "-r" Flag, "make one object of several" => r.it.link.kind = Kind::Relocatable;
    "-pthread" Flag, "use POSIX threads" => { r.it.compile.preprocess.macros.push(Define("_REENTRANT".into())); to_linker(r, ["-lpthread".into()]) };
    "-rdynamic" Flag, "let shared libraries see the program's symbols" => to_linker(r, ["--export-dynamic".into()]);
    "-s" Flag, "strip the symbols" => to_linker(r, ["-s".into()]);
    "-nostartfiles" Flag, "leave out the start files" => r.it.link.omit_start_files = true;
    "-nodefaultlibs" Flag, "leave out the C library and runtime" => r.it.link.omit_libraries = true;
    "-nostdlib" Flag, "leave out both" => (r.it.link.omit_start_files, r.it.link.omit_libraries) = (true, true);
    "-Wl," Touching("OPTIONS"), "options for `ld`, between commas" => to_linker(r, between_commas(value));
    "-Xlinker" Value("OPTION"), "one option for `ld`" => to_linker(r, [value.into()]);
    "-z" Value("KEYWORD"), "the same as -Wl,-z,KEYWORD" => to_linker(r, ["-z".into(), value.into()]);
    "-u" Value("SYMBOL"), "the same as -Wl,-u,SYMBOL" => to_linker(r, ["-u".into(), value.into()]);
    "-T" Value("SCRIPT"), "the same as -Wl,-T,SCRIPT" => to_linker(r, ["-T".into(), value.into()]);
    "-Ttext" Equals("ADDRESS"), "" => place_section(r, "-Ttext=", value);
    "-Tdata" Equals("ADDRESS"), "" => place_section(r, "-Tdata=", value);
    "-Tbss" Equals("ADDRESS"), "" => place_section(r, "-Tbss=", value);
    "-Ttext-segment" Equals("ADDRESS"), "" => place_section(r, "-Ttext-segment=", value);
    "-Trodata-segment" Equals("ADDRESS"), "" => place_section(r, "-Trodata-segment=", value);
    "-Tldata-segment" Equals("ADDRESS"), "" => place_section(r, "-Tldata-segment=", value);
    "-static-libgcc" Flag, "give the program its own copy of the unwinder" => r.it.link.runtime = Some(Runtime::Static);
    "-shared-libgcc" Flag, "" => r.it.link.runtime = Some(Runtime::Shared);
    "-Wa," Touching("OPTIONS"), "options for `as`, between commas" => r.it.assembler_options.extend(between_commas(value));
    "-Xassembler" Value("OPTION"), "one option for `as`" => r.it.assembler_options.push(value.into());
};

/// The rows without help are there for build systems, and change nothing or only ask.
const ABOUT: &[Row] = rows! { |r, value|
    "--help" Flag, "print this" => r.it.query = Some(Query::Help);
    "--version" Flag, "print the version" => r.it.query = Some(Query::Version);
    "-h" Flag, "" => r.it.query = Some(Query::Help);
    "-dumpversion" Flag, "" => r.it.query = Some(Query::Constant("12"));
    "-dumpfullversion" Flag, "" => r.it.query = Some(Query::Constant("12.2.0"));
    "-dumpmachine" Flag, "" => r.it.query = Some(Query::Constant(r.it.compile.target.triple));
    "-print-multiarch" Flag, "" => r.it.query = Some(Query::Constant(r.it.compile.target.triple));
    "-print-multi-os-directory" Flag, "" => r.it.query = Some(Query::Constant("."));
    "-print-sysroot" Flag, "" => r.it.query = Some(Query::Constant(""));
    "-print-search-dirs" Flag, "" => r.it.query = Some(Query::Folders);
    "-print-libgcc-file-name" Flag, "" => r.it.query = Some(Query::File("libgcc.a".into()));
    "-print-file-name" Equals("FILE"), "" => r.it.query = Some(Query::File(text(value)?.into()));
    "-print-prog-name" Equals("TOOL"), "" => r.it.query = Some(Query::Tool(text(value)?.into()));
    "--param" Equals("NAME=VALUE"), "" => {};
    "-pipe" Flag, "" => {};
};

const SECTIONS: [(&str, &[Row]); 7] = [
    ("How far to go", GOALS),
    ("Seeing inside", LOOKING),
    ("Optimizing", OPTIMIZING),
    ("Dialect and warnings", LANGUAGE),
    ("Preprocessing", PREPROCESSING),
    ("Assembling and linking", LINKING),
    ("About glasscc", ABOUT),
];

/// Every row. Of two that fit equally well, the later one here wins, so `-m` is not `-mNAME`.
pub(super) fn rows() -> impl Iterator<Item = &'static Row> {
    SECTIONS.iter().rev().flat_map(|(_, rows)| *rows)
}

/// The text of `--help`.
pub fn help() -> String {
    let mut help = String::from(include_str!("usage.txt"));
    for (title, rows) in SECTIONS {
        _ = writeln!(help, "\n{title}:");
        for row in rows.iter().filter(|row| !row.help.is_empty()) {
            let spelling = match row.shape {
                Flag => row.name.to_string(),
                Value(what) => format!("{} {what}", row.name),
                Touching(what) => format!("{}{what}", row.name),
                Equals(what) => format!("{}={what}", row.name),
                MaybeEquals(what) => format!("{}[={what}]", row.name),
            };
            _ = writeln!(help, "  {spelling:<24} {}", row.help);
        }
    }
    help + "\nFeatures, each with a -fno- form:\n" + &features::help()
}

fn passes(list: &OsStr) -> Result<Vec<Pass>, String> {
    let mut passes = Vec::new();
    for name in text(list)?.split(',').filter(|name| !name.is_empty()) {
        passes.extend(Passes::all_named(name)?);
    }
    Ok(passes)
}

fn standard(reader: &mut Reader, name: &str) -> Result<(), String> {
    let Standard { edition, gnu, .. } = Standard::named(name)
        .ok_or("the dialects are c89, c99, c11, c17, c23 and gnu89 to gnu23")?;
    let standard = &mut reader.it.compile.preprocess.standard;
    (standard.edition, standard.gnu) = (edition, gnu);
    Ok(())
}

/// gcc has hundreds of warnings that we do not give, so an unknown name passes unless it is a slip.
fn warning(reader: &mut Reader, name: &str) -> Result<(), String> {
    let is_known = reader.it.compile.warnings.apply(&format!("-W{name}"));
    match Warning::misspelt_as(name).filter(|_| !is_known) {
        Some(meant) => Err(format!("there is no such warning; did you mean `-W{meant}`?")),
        None => Ok(()),
    }
}

fn level(reader: &mut Reader, value: &OsStr) -> Result<(), String> {
    let options = &mut reader.it.compile;
    (options.level, options.for_size) = match text(value)? {
        "0" => (Level::O0, false),
        "" | "1" | "g" => (Level::O1, false),
        "2" => (Level::O2, false),
        "s" | "z" => (Level::O2, true),
        level if level == "fast" || level.parse::<u32>().is_ok() => (Level::O3, false),
        _ => return Err("the levels are 0, 1, 2, 3 and s".into()),
    };
    reader.it.has_level = true;
    Ok(())
}

fn language(reader: &mut Reader, name: &OsStr) -> Result<(), String> {
    let name = Some(text(name)?).filter(|&name| name != "none");
    reader.forced_kind = name.map(crate::request::Kind::named).transpose()?;
    Ok(())
}

/// `-pie` and `-no-pie` choose only between kinds of dynamically linked program.
fn place(reader: &mut Reader, kind: Kind) {
    if matches!(reader.it.link.kind, Kind::PositionIndependent | Kind::Fixed) {
        reader.it.link.kind = kind;
    }
}

/// `-static` and `-static-pie` leave `-r` in force.
fn stand_alone(reader: &mut Reader, kind: Kind) {
    if reader.it.link.kind != Kind::Relocatable {
        reader.it.link.kind = kind;
    }
}

/// `-Ttext=ADDRESS` and its like only look like `-T SCRIPT`.
fn place_section(reader: &mut Reader, option: &str, address: &OsStr) {
    let mut option = OsString::from(option);
    option.push(address);
    to_linker(reader, [option]);
}

/// A folder of headers. `=` or `$SYSROOT` at its start stands for the root of the system.
fn folder(value: &OsStr) -> PathBuf {
    let name = value.to_str().unwrap_or_default();
    match name.strip_prefix('=').or(name.strip_prefix("$SYSROOT")) {
        Some(rest) if rest.starts_with('/') => rest.into(),
        _ => value.into(),
    }
}

fn between_commas(value: &OsStr) -> impl Iterator<Item = OsString> {
    value.as_encoded_bytes().split(|&byte| byte == b',').map(|word| word.to_os_str_lossy().into())
}

fn to_linker(reader: &mut Reader, options: impl IntoIterator<Item = OsString>) {
    reader.it.items.extend(options.into_iter().map(Input::Option).map(Item::ForLinker));
}

/// Given to the preprocessor directly, `-MD` and `-MMD` take the file's name.
fn preprocessor_options(reader: &mut Reader, value: &OsStr) {
    let with_file = |word: OsString| {
        let file_option = (word == "-MD" || word == "-MMD").then(|| "-MF".into());
        [word].into_iter().chain(file_option)
    };
    reader.put_back(between_commas(value).flat_map(with_file).collect());
}
