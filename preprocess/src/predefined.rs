//! The macros that exist before the first line of the program.
//!
//! They are written out as `#define` lines and read like any file, and so are `-D` and `-U`. The
//! names are gcc's, because the C library's headers test them. A macro that promises a feature,
//! such as `__AVX512F__`, is left out unless the feature works.

use glass_lexer::Edition;

use crate::reader::Preprocessor;
use crate::search::Header;
use crate::{MacroOption, Options};

/// An integer type: its spelling, its width, and the suffix of its constants.
type Integer = (&'static str, u32, &'static str);

const I8: Integer = ("signed char", 8, "");
const I16: Integer = ("short int", 16, "");
const I32: Integer = ("int", 32, "");
const I64: Integer = ("long int", 64, "L");
const U8: Integer = ("unsigned char", 8, "");
const U16: Integer = ("short unsigned int", 16, "");
const U32: Integer = ("unsigned int", 32, "U");
const U64: Integer = ("long unsigned int", 64, "UL");

/// The types behind the standard typedefs, besides those named for their width.
const TYPEDEFS: &[(&str, Integer)] = &[
    ("SIZE", U64),
    ("PTRDIFF", I64),
    ("WCHAR", I32),
    ("WINT", U32),
    ("CHAR16", U16),
    ("CHAR32", U32),
    ("SIG_ATOMIC", I32),
    ("INTPTR", I64),
    ("UINTPTR", U64),
    ("INTMAX", I64),
    ("UINTMAX", U64),
];

impl Preprocessor<'_> {
    /// Reads everything that comes before the main file.
    pub fn predefine(&mut self) {
        let options = self.options;
        self.define_builtins();
        let built_in = [
            options.target.macros,
            include_str!("predefined.h"),
            &integer_macros(),
            &dialect_macros(options),
            &options
                .features
                .macros()
                .iter()
                .map(|it| format!("#define {it} 1\n"))
                .collect::<String>(),
        ];
        self.read_text("<built-in>", &built_in.concat(), true);
        self.read_text("<command-line>", &command_line(&options.macros), false);
        self.output.markers.clear();
        for path in &options.forced_includes {
            self.force_include(path);
            self.read_open_files();
        }
    }

    fn read_text(&mut self, name: &str, text: &str, is_system: bool) {
        let id = self.sources.add_file(name, text);
        self.open(id, Header { path: name.into(), is_system, next_folder: None });
        self.read_open_files();
    }
}

fn integer_macros() -> String {
    let mut text = String::new();
    let mut describe = |name: &str, (spelling, width, suffix): Integer| {
        let max = u64::MAX >> (64 - width + u32::from(!spelling.contains("unsigned")));
        text += &format!("#define __{name}_TYPE__ {spelling}\n#define __{name}_WIDTH__ {width}\n");
        text += &format!("#define __{name}_MAX__ {max:#x}{suffix}\n");
        if name.contains("INT") && !name.contains('_') {
            let paste = if suffix.is_empty() { "" } else { " ## " };
            text += &format!("#define __{name}_C(c) c{paste}{suffix}\n");
        }
    };
    TYPEDEFS.iter().for_each(|&(name, integer)| describe(name, integer));
    for (family, integers) in [("INT", [I8, I16, I32, I64]), ("UINT", [U8, U16, U32, U64])] {
        for integer @ (_, width, _) in integers {
            describe(&format!("{family}{width}"), integer);
            describe(&format!("{family}_LEAST{width}"), integer);
            describe(&format!("{family}_FAST{width}"), integers[if width == 8 { 0 } else { 3 }]);
        }
    }
    text
}

fn dialect_macros(options: &Options) -> String {
    let standard = options.standard;
    let mut macros = match standard.edition {
        _ if options.is_assembly() => vec!["__ASSEMBLER__ 1"],
        Edition::C89 => vec![],
        Edition::C99 => vec!["__STDC_VERSION__ 199901L"],
        Edition::C11 => vec!["__STDC_VERSION__ 201112L"],
        Edition::C17 => vec!["__STDC_VERSION__ 201710L"],
        Edition::C23 => vec!["__STDC_VERSION__ 202311L"],
    };
    macros.push(if standard.hosted { "__STDC_HOSTED__ 1" } else { "__STDC_HOSTED__ 0" });
    macros.push(if standard.has_gnu_inline() {
        "__GNUC_GNU_INLINE__ 1"
    } else {
        "__GNUC_STDC_INLINE__ 1"
    });
    macros.extend(standard.unsigned_char.then_some("__CHAR_UNSIGNED__ 1"));
    macros.extend((!standard.trapping_math).then_some("__NO_TRAPPING_MATH__ 1"));
    macros.extend(standard.associative_math.then_some("__ASSOCIATIVE_MATH__ 1"));
    macros.extend(standard.rounding_math.then_some("__ROUNDING_MATH__ 1"));
    macros.extend(standard.signaling_nans.then_some("__SUPPORT_SNAN__ 1"));
    macros.extend(if standard.gnu { &["linux 1", "unix 1"][..] } else { &["__STRICT_ANSI__ 1"] });
    macros.iter().map(|definition| format!("#define {definition}\n")).collect()
}

/// A value stops at its first line break, and a blank line keeps a final backslash to itself.
fn command_line(macros: &[MacroOption]) -> String {
    let directive = |option: &MacroOption| match option {
        MacroOption::Define(definition) => {
            let (name, body) = definition.split_once('=').unwrap_or((definition, "1"));
            format!("#define {name} {body}")
        }
        MacroOption::Undefine(name) => format!("#undef {name}"),
    };
    let first_line = |text: String| text.lines().next().unwrap_or_default().to_owned() + "\n\n";
    macros.iter().map(directive).map(first_line).collect()
}
