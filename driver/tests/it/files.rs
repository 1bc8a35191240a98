//! Files as people really save them, and keeping them safe.

use pretty_assertions::assert_eq;

use crate::{Desk, HELLO, assert_has};

const CLEAN: &str = "#include <stdio.h>\n// a comment\n#define SUM(a, b) \\\n  ((a) + (b))\n\
                     int main(void) {\n  printf(\"%d at %d\\n\", SUM(1, 2), __LINE__);\n}\n";

#[test]
fn the_way_a_file_was_saved_does_not_change_the_program() {
    let latin1 = |text: &str| text.chars().map(|it| it as u8).collect::<Vec<u8>>();
    let variants = [
        CLEAN.into(),
        CLEAN.replace('\n', "\r\n").into_bytes(),
        format!("\u{feff}{CLEAN}").into_bytes(),
        CLEAN.trim_end().into(),
        CLEAN.replace("\\\n", "\\ \n").into_bytes(),
        latin1(&CLEAN.replace("a comment", "café")),
    ];
    let desk = Desk::with(&[]);
    for variant in variants {
        desk.write("my dossier é/a b.c", variant);
        assert_eq!(desk.ok("glasscc -w --run 'my dossier é/a b.c'"), "3 at 6\n");
    }
}

#[test]
fn a_file_that_is_not_text_is_named_for_what_it_is() {
    let desk = Desk::with(&[("folder.c/inside", "")]);
    let utf16 = "\u{feff}int x;".encode_utf16().flat_map(u16::to_le_bytes);
    desk.write("wide.c", utf16.collect::<Vec<u8>>());
    desk.write("binary.c", b"\x7fELF\0\0\0");
    assert_has(&desk.refused("glasscc wide.c"), "UTF-16");
    assert_has(&desk.refused("glasscc binary.c"), "binary file");
    assert_has(&desk.refused("glasscc folder.c"), "cannot read `folder.c`");
    assert_has(&desk.refused("glasscc absent.c"), "cannot read `absent.c`");
    assert_has(&desk.refused("glasscc main.cpp"), "C++");
}

#[test]
fn no_output_replaces_an_input() {
    let main = format!("#include \"a.h\"\n{HELLO}");
    let desk = Desk::with(&[("a.c", &main), ("a.h", "// kept\n")]);
    desk.ok("ln -s a.c link");
    for options in [
        "-o a.c",
        "-c -o ./a.c",
        "-S -o link",
        "-E -o a.h",
        "-o a.h",
        "--view -o a.c",
        "-MD -MF a.c",
    ] {
        assert_has(&desk.refused(&format!("glasscc a.c {options}")), "would overwrite");
    }
    assert_eq!((desk.read("a.c"), desk.read("a.h")), (main, "// kept\n".into()));
}

#[test]
fn an_output_that_cannot_be_written_is_an_error() {
    let desk = Desk::with(&[("a.c", HELLO)]);
    for options in ["-S -o no/a.s", "-c -o no/a.o", "-o no/a", "-S -o /dev/full"] {
        assert_has(&desk.refused(&format!("glasscc a.c {options}")), "error");
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let desk = Desk::with(&[("long.c", &"int x;\n".repeat(100_000))]);
    assert_eq!(desk.ok("(glasscc -E -P long.c || echo failed >&2) | head -n 1"), "int x;\n");
}

#[test]
fn a_name_stays_a_name() {
    let desk = Desk::with(&[("\"\\n;$(x).c", HELLO), ("@at.c", HELLO)]);
    assert_eq!(desk.ok("glasscc -g '\"\\n;$(x).c' -o -odd && ./-odd"), "hello\n");
    assert_eq!(desk.ok("glasscc -c @at.c && glasscc --run @at.o"), "hello\n");
}
