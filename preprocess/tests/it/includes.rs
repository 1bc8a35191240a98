//! Finding headers, and not reading them twice.

use std::fs;

use glass_preprocess::{LineMarkers, Options, SearchPath};
use pretty_assertions::assert_eq;

use crate::{Run, check_message, printing};

/// Preprocesses `source` beside `files`, with the folders `one` and `two` on the search path. Gives
/// the run and the name of the temporary folder.
fn run(source: &str, files: &[(&str, &str)]) -> (Run, String) {
    let folder = tempfile::tempdir().unwrap();
    let user = vec![folder.path().join("one"), folder.path().join("two")];
    user.iter().for_each(|path| fs::create_dir(path).unwrap());
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    let options =
        Options { search_path: SearchPath { user, ..SearchPath::default() }, ..printing() };
    let prefix = format!("{}/", folder.path().display());
    (Run::new(&format!("{prefix}main.c"), source, &options), prefix)
}

#[test]
fn the_search_order() {
    let files = [("a.h", "beside"), ("one/a.h", "one\n#include_next <a.h>"), ("two/a.h", "two")];
    let source = "#include \"a.h\"\n#define A <a.h>\n#include A";
    assert_eq!(run(source, &files).0.words(), "beside one two");
}

#[test]
fn a_guarded_header_is_opened_once() {
    let twice = "#include \"a.h\"\n#include \"a.h\"\n";
    let openings =
        |text| run(twice, &[("a.h", text)]).0.text(LineMarkers::Print).matches("\" 1").count();
    assert_eq!(openings("/* a */\n#ifndef A\n#define A\n#if 1\n#else\n#endif\n#endif\n"), 1);
    assert_eq!(openings("#if !defined(A)\n#define A\n#endif"), 1);
    assert_eq!(openings("#pragma once\nx"), 1);
    assert_eq!(openings("#ifndef A\n#define A\n#endif\nx"), 2);
    assert_eq!(openings("#ifndef A\n#define A\n#else\nx\n#endif"), 2);
    assert_eq!(openings("#ifndef A\nx\n#endif"), 2);
}

#[test]
fn text_keeps_its_lines_and_dependencies() {
    let (run, prefix) = run("a\n#include \"a.h\"\n\n  b", &[("a.h", "\nc\n")]);
    let expected = "# 1 \"main.c\"\na\n# 1 \"a.h\" 1\n\nc\n# 3 \"main.c\" 2\n\n  b\n";
    assert_eq!(run.text(LineMarkers::Print).replace(&prefix, ""), expected);
    let own: Vec<_> = run.output.dependencies.iter().filter(|it| !it.is_system).collect();
    assert!(matches!(own[..], [only] if only.path.ends_with("a.h")));
}

#[test]
fn the_c_library_finds_the_embedded_headers() {
    let headers = "stdio stdlib limits stdint float stdarg stddef stdatomic tgmath wchar";
    let includes: String = headers.split(' ').map(|it| format!("#include <{it}.h>\n")).collect();
    let words = run(&(includes + "INT_MAX PATH_MAX NULL"), &[]).0.words();
    assert!(words.ends_with("0x7fffffff 4096 ((void *)0)"));
}

#[test]
fn faults() {
    check_message("#include <no/such.h>\n#error", "cannot find the header `no/such.h`");
    check_message("#include x", "expected the name of a header, as \"name.h\" or <name.h>");
    let messages =
        run("#include \"a.h\"", &[("a.h", "#include \"a.h\"\n#include \"a.h\"")]).0.messages;
    assert!(matches!(&messages[..], [only] if only.contains("deeper than the limit of 200")));
}
