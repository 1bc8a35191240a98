//! The `-f` options.
//!
//! gcc has hundreds, and build scripts pass them freely. Each falls into one of three classes: we
//! obey it; it only permits or tunes something, so ignoring it is obeying it (see `tuning`); or it
//! is refused by name.

use std::fmt::Write;
use std::mem::discriminant;

use glass_compile::{Passes, Profiling, Relocation};
use glass_ssa::{Canary, Protection, ThreadModel, Visibility};

use super::tuning;
use super::value::{choose, number};
use crate::request::Request;

/// A feature's name, its line of help, and how to turn it on or off.
type Feature = (&'static str, &'static str, fn(&mut Request, bool));

const FEATURES: &[Feature] = &[
    ("lto", "optimize the whole program together, at the link", |it, on| it.whole_program = on),
    ("profile-generate", "", |it, on| profile(it, on, Profiling::Generate("".into()))),
    ("profile-use", "", |it, on| profile(it, on, Profiling::Use("".into()))),
    ("bounds-check", "abort on an index outside an array of known length", |it, on| {
        it.compile.lower.bounds_check = on;
    }),
    ("wrapv", "signed arithmetic wraps around", |it, on| it.compile.lower.signed_wraps = on),
    ("strict-overflow", "it never has to (the default)", |it, on| {
        it.compile.lower.signed_wraps = !on
    }),
    ("strict-aliasing", "objects are accessed by their own types (the default)", |it, on| {
        it.compile.lower.strict_aliasing = on;
    }),
    ("builtin", "library functions are known by name (the default)", |it, on| {
        it.compile.lower.builtins = on;
    }),
    ("freestanding", "they are not, and __STDC_HOSTED__ is 0", |it, on| host(it, !on)),
    ("hosted", "", host),
    ("delete-null-pointer-checks", "no symbol is at address 0 (the default)", |it, on| {
        it.compile.lower.null_is_valid = !on;
    }),
    ("dollars-in-identifiers", "", |it, on| it.compile.preprocess.standard.dollars = on),
    ("common", "several files may define one zeroed variable", |it, on| {
        it.compile.lower.common = on
    }),
    ("unsigned-char", "plain char has no negative values", |it, on| {
        it.compile.preprocess.standard.unsigned_char = on
    }),
    ("signed-char", "it has (the default)", |it, on| {
        it.compile.preprocess.standard.unsigned_char = !on
    }),
    ("short-enums", "an enumeration is only as wide as its values need", |it, on| {
        it.compile.preprocess.standard.short_enums = on
    }),
    ("gnu89-inline", "`inline` means what it did before C99", |it, on| {
        it.compile.preprocess.standard.gnu89_inline = on
    }),
    ("trapping-math", "a floating-point exception may stop the program (the default)", |it, on| {
        it.compile.preprocess.standard.trapping_math = on
    }),
    ("associative-math", "sums and products of floats may be regrouped", |it, on| {
        it.compile.preprocess.standard.associative_math = on
    }),
    ("fast-math", "the same, with -fno-trapping-math", fast_math),
    ("unsafe-math-optimizations", "", fast_math),
    ("rounding-math", "the program may change the rounding mode", |it, on| {
        it.compile.preprocess.standard.rounding_math = on
    }),
    ("signaling-nans", "a signaling NaN always raises its exception", |it, on| {
        it.compile.preprocess.standard.signaling_nans = on
    }),
    ("exceptions", "cleanups also run when the stack is unwound", |it, on| {
        it.compile.lower.unwinding = on
    }),
    ("stack-reuse=none", "no two variables share their room in a frame", |it, _| {
        it.compile.share_slots = false
    }),
    ("stack-reuse=named_vars", "", |it, _| it.compile.share_slots = false),
    ("stack-reuse=all", "", |it, _| it.compile.share_slots = true),
    ("stack-protector", "stop a function from returning if its frame was overrun", |it, on| {
        protect(it, on, Canary::IfExposed)
    }),
    ("stack-protector-strong", "", |it, on| protect(it, on, Canary::IfExposed)),
    ("stack-protector-all", "", |it, on| protect(it, on, Canary::Always)),
    ("cf-protection", "make the code fit for the processor's checks of control flow", |it, on| {
        it.compile.protection = if on { Protection::Full } else { Protection::None };
    }),
    // Every large frame is probed anyway, and the negative forms only permit leaving that out.
    ("stack-clash-protection", "", |_, _| {}),
    ("stack-check", "", |_, _| {}),
    ("stack-check=specific", "", |_, _| {}),
    ("stack-check=generic", "", |_, _| {}),
    ("stack-check=no", "", |_, _| {}),
    ("PIC", "the code may go into a shared library", |it, on| relocate(it, on, Relocation::Shared)),
    (
        "semantic-interposition",
        "a program may replace such a library's functions (the default)",
        |it, on| {
            it.compile.interposition = on;
        },
    ),
    ("pic", "", |it, on| relocate(it, on, Relocation::Shared)),
    ("PIE", "the code may be loaded anywhere (the default)", |it, on| {
        relocate(it, on, Relocation::Executable);
    }),
    ("pie", "", |it, on| relocate(it, on, Relocation::Executable)),
    ("function-sections", "a section for each function, for --gc-sections", |it, on| {
        it.compile.function_sections = on;
    }),
    ("data-sections", "and for each variable", |it, on| it.compile.data_sections = on),
    ("omit-frame-pointer", "%rbp is an ordinary register (the default from -O1)", |it, on| {
        it.compile.frame_pointer = Some(!on);
    }),
    ("toplevel-reorder", "definitions and `asm` may change places (the default)", |it, on| {
        it.compile.preprocess.standard.keeps_order = !on;
    }),
    ("unit-at-a-time", "", |it, on| it.compile.preprocess.standard.keeps_order |= !on),
    ("plt", "calls to other files go by way of stubs (the default)", |it, on| it.compile.plt = on),
    ("jump-tables", "a switch may jump through a table (the default)", |it, on| {
        it.compile.jump_tables = on;
    }),
    ("asynchronous-unwind-tables", "the stack can be unwound (the default)", |it, on| {
        it.compile.asynchronous_unwind_tables = on;
    }),
    ("unwind-tables", "", |it, on| it.compile.unwind_tables = on),
    ("align-functions", "", |it, _| it.compile.lower.function_align = 1),
    ("record-gcc-switches", "list the options in a section of the object", |it, on| {
        it.records_options = on;
    }),
    ("diagnostics-color", "colour the diagnostics", |it, on| it.color = Some(on)),
    ("diagnostics-plain-output", "", |it, _| it.color = Some(false)),
];

/// An option of the form `-fNAME=VALUE`: its name, what `--help` calls its value, its line of help,
/// and how to obey it.
type Setting =
    (&'static str, &'static str, &'static str, fn(&mut Request, &str) -> Result<(), String>);

const SETTINGS: &[Setting] = &[
    (
        "profile-generate",
        "DIR",
        "the program saves counts of its branches in DIR, or else here",
        |it, folder| {
            it.compile.profiling = Profiling::Generate(folder.into());
            Ok(())
        },
    ),
    (
        "profile-use",
        "DIR",
        "optimize for the paths that those counts show to be hot",
        |it, folder| {
            it.compile.profiling = Profiling::Use(folder.into());
            Ok(())
        },
    ),
    ("visibility", "KIND", "default, hidden or protected, for symbols that do not say", visibility),
    ("tls-model", "MODEL", "global-dynamic, local-dynamic, initial-exec or local-exec", tls_model),
    ("align-functions", "N", "start each function at a multiple of N", align_functions),
    ("macro-prefix-map", "A=B", "__FILE__ starts with B instead of A", map_macro_prefix),
    ("debug-prefix-map", "A=B", "the paths that a debugger is given do", map_debug_prefix),
    ("file-prefix-map", "A=B", "both do", |it, mapping| {
        map_macro_prefix(it, mapping)?;
        map_debug_prefix(it, mapping)
    }),
    (
        "cf-protection",
        "KIND",
        "which checks of control flow: branch, return, full or none",
        |it, kind| {
            let kinds: Vec<_> =
                Protection::ALL.iter().map(|&kind| (kind.keyword(), kind)).collect();
            it.compile.protection = choose(kind, &kinds)?;
            Ok(())
        },
    ),
    ("max-errors", "N", "show no more than N errors", |it, count| {
        it.compile.max_errors = Some(number(count)?).filter(|&count| count > 0);
        Ok(())
    }),
    ("use-ld", "NAME", "link with ld.bfd, ld.gold, ld.lld or ld.mold", |it, name| {
        let linkers = ["bfd", "gold", "lld", "mold"].map(|name| (name, name));
        it.link.flavor = Some(choose(name, &linkers)?);
        Ok(())
    }),
    ("diagnostics-color", "WHEN", "", |it, when| {
        it.color = choose(when, &[("always", Some(true)), ("never", Some(false)), ("auto", None)])?;
        Ok(())
    }),
    ("diagnostics-format", "FORMAT", "", |_, format| choose(format, &[("text", ())])),
    ("lto", "JOBS", "", |it, jobs| {
        if !["auto", "jobserver", "full", "thin"].contains(&jobs) {
            number(jobs)?;
        }
        it.whole_program = true;
        Ok(())
    }),
];

/// If `-Ofast` is the last level, it stands for `-ffast-math` ahead of all the other options.
pub(super) fn apply_ofast(request: &mut Request) {
    let words = request.code_options.clone();
    if words.iter().rfind(|word| word.starts_with("-O")).is_none_or(|level| level != "-Ofast") {
        return;
    }
    fast_math(request, true);
    for name in words.iter().filter_map(|word| word.strip_prefix("-f")) {
        let positive = name.strip_prefix("no-").unwrap_or(name);
        let feature = FEATURES.iter().find(|feature| feature.0 == positive);
        if let Some((_, _, switch)) = feature.filter(|_| positive.contains("-math")) {
            switch(request, positive == name);
        }
    }
}

fn fast_math(request: &mut Request, on: bool) {
    let standard = &mut request.compile.preprocess.standard;
    standard.trapping_math = !on;
    standard.associative_math = on;
}

/// The beginnings of options that permit or tune floating-point arithmetic, in either form.
const HARMLESS: &[&str] = &[
    "cx-",
    "excess-precision",
    "finite-math-only",
    "float-store",
    "fp-contract",
    "fp-int-builtin-inexact",
    "math-errno",
    "reciprocal-math",
    "signed-zeros",
];

/// Options that ask for what we do anyway.
const ALREADY_SO: &[&str] = &[
    "signed-bitfields",
    "no-trapv",
    "no-openmp",
    "zero-initialized-in-bss",
    "input-charset=UTF-8",
    "input-charset=utf-8",
    "exec-charset=UTF-8",
    "exec-charset=utf-8",
];

/// Applies `-fOPTION`.
pub fn apply(request: &mut Request, option: &str) -> Result<(), String> {
    let (name, on) = option.strip_prefix("no-").map_or((option, true), |name| (name, false));
    let starts_with_any = |beginnings: &[&str]| beginnings.iter().any(|it| name.starts_with(it));
    if let Some((.., set)) = FEATURES.iter().find(|(known, ..)| *known == name) {
        set(request, on);
    } else if let Ok(passes) = Passes::all_named(name) {
        request.compile.passes.switches.extend(passes.into_iter().map(|pass| (pass, on)));
    } else if let Some((name, value)) = option.split_once('=')
        && let Some((.., set)) = SETTINGS.iter().find(|(known, ..)| *known == name)
    {
        set(request, value)?;
    } else if name.starts_with("builtin-") {
        request.compile.lower.builtins &= on;
    } else if ALREADY_SO.contains(&option) || starts_with_any(HARMLESS) || tuning::includes(name) {
        // Nothing to do.
    } else {
        return Err(unsupported(name));
    }
    Ok(())
}

/// The features' part of `--help`.
pub fn help() -> String {
    let mut help = String::new();
    for (name, line, _) in FEATURES.iter().filter(|(_, line, _)| !line.is_empty()) {
        _ = writeln!(help, "  -f{name:<22} {line}");
    }
    for (name, value, line, _) in SETTINGS.iter().filter(|(_, _, line, _)| !line.is_empty()) {
        _ = writeln!(help, "  -f{:<22} {line}", format!("{name}={value}"));
    }
    help
}

fn host(request: &mut Request, is_hosted: bool) {
    request.compile.preprocess.standard.hosted = is_hosted;
    request.compile.lower.builtins = is_hosted;
}

/// `-fno-profile-use` does not undo `-fprofile-generate`, nor the other way round.
fn profile(request: &mut Request, on: bool, profiling: Profiling) {
    if on {
        request.compile.profiling = profiling;
    } else if discriminant(&request.compile.profiling) == discriminant(&profiling) {
        request.compile.profiling = Profiling::None;
    }
}

fn relocate(request: &mut Request, on: bool, relocation: Relocation) {
    request.compile.relocation = if on { relocation } else { Relocation::Static };
}

fn protect(request: &mut Request, on: bool, canary: Canary) {
    request.compile.lower.canary = if on { canary } else { Canary::None };
}

fn visibility(request: &mut Request, name: &str) -> Result<(), String> {
    let kinds = [
        ("default", Visibility::Default),
        ("hidden", Visibility::Hidden),
        ("internal", Visibility::Hidden),
        ("protected", Visibility::Protected),
    ];
    request.compile.lower.visibility = choose(name, &kinds)?;
    Ok(())
}

/// `local-dynamic` only lets variables share the question that `global-dynamic` asks for each.
fn tls_model(request: &mut Request, name: &str) -> Result<(), String> {
    let models = [
        ("global-dynamic", ThreadModel::Dynamic),
        ("local-dynamic", ThreadModel::Dynamic),
        ("initial-exec", ThreadModel::InitialExec),
        ("local-exec", ThreadModel::LocalExec),
    ];
    request.compile.lower.thread_model = choose(name, &models)?;
    Ok(())
}

/// The numbers after a colon only permit less padding.
fn align_functions(request: &mut Request, numbers: &str) -> Result<(), String> {
    const MOST: usize = 1 << 16;
    let bytes = number(numbers.split(':').next().unwrap_or_default())?;
    if bytes > MOST {
        return Err(format!("the most is {MOST}"));
    }
    request.compile.lower.function_align = bytes.next_power_of_two() as u64;
    Ok(())
}

fn map_macro_prefix(request: &mut Request, mapping: &str) -> Result<(), String> {
    request.compile.preprocess.prefix_map.0.push(old_and_new(mapping)?);
    Ok(())
}

fn map_debug_prefix(request: &mut Request, mapping: &str) -> Result<(), String> {
    request.compile.debug_prefix_map.0.push(old_and_new(mapping)?);
    Ok(())
}

fn old_and_new(mapping: &str) -> Result<(String, String), String> {
    let (old, new) = mapping.rsplit_once('=').ok_or("this needs OLD=NEW")?;
    Ok((old.into(), new.into()))
}

fn unsupported(name: &str) -> String {
    if name.starts_with("sanitize=") {
        return "glasscc has no sanitizers, but `--interpret` and `-fbounds-check` check accesses"
            .into();
    }
    let names = FEATURES.iter().map(|&(name, ..)| name).chain(Passes::names());
    match glass_source::closest_spelling(name, names) {
        Some(near) => format!("glasscc has no such pass or feature; did you mean `{near}`?"),
        None => "glasscc has no such pass or feature".into(),
    }
}
