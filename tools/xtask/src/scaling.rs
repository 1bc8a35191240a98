//! The part of `cargo xtask bench` that asks whether ten times the code costs ten times as much.
//!
//! An algorithm that is quadratic does no harm to ordinary functions, and so goes unnoticed until
//! some program generator writes a long one. We write such files here, and only compile them.

use std::{fs, io};

use tempfile::TempDir;

use crate::build::Compiler;
use crate::table::Table;

/// More than there are registers. They are all live from a function's start to its end.
const VARIABLES: u64 = 24;

/// How often each file is compiled. The quickest counts.
const ROUNDS: usize = 2;

/// Assignments, branches, loops and calls. Each `$` becomes some variable, and `#` a number.
const STATEMENTS: [&str; 10] = [
    "$ = $ * $ + #;",
    "$ = ($ ^ $) - #;",
    "if ($ < $) $ += $; else table[# % 64] = $;",
    "for (int i = 0; i < n; i++) $ += p[i] ^ $;",
    "$ = outside($, $);",
    "p[# % 100] = $ + table[$ & 63];",
    "$ = small($, $);",
    "if ($ == # && limit) goto out;",
    "{ struct pair q = {$, $}; if (q.a & 4) keep(&q.a); $ ^= q.b; }",
    "while ($ > limit && outside($, 1)) $ >>= 1;",
];

const DECLARATIONS: &str = "struct pair { int a, b; };
int table[64], limit, outside(int, int);
void keep(int *);
static int small(int a, int b) { return a > b ? a - b : b * 3; }
";

/// Prints the cost of a long function and of many functions, each beside a tenth of it.
pub fn run(glasscc: &Compiler) -> io::Result<()> {
    let files = [
        ("One function: 5,000 and 50,000 statements", [source(1, 5_000), source(1, 50_000)]),
        ("500 and 5,000 functions of 10 statements", [source(500, 10), source(5_000, 10)]),
    ];
    let mut table = Table::new("File", ["CPU time (s)", "Peak memory (MB)"].map(String::from));
    for (name, [small, large]) in files {
        eprintln!("measuring {name}");
        let pairs = cost(glasscc, &small)?.into_iter().zip(cost(glasscc, &large)?);
        let cell = |((small, large), decimals): ((f64, f64), usize)| {
            format!("{small:.decimals$} and {large:.decimals$} ({:.1}x)", large / small)
        };
        table.row(name, pairs.zip([2, 0]).map(cell));
    }
    print!("\n### Ten times the code, with `{}`\n\n{table}", glasscc.label());
    Ok(())
}

/// The seconds and the megabytes that compiling `source` takes.
fn cost(glasscc: &Compiler, source: &str) -> io::Result<[f64; 2]> {
    let folder = TempDir::new()?;
    fs::write(folder.path().join("long.c"), source)?;
    let (mut seconds, mut megabytes) = (f64::INFINITY, 0.0);
    for _ in 0..ROUNDS {
        let outcome = glasscc.job().args(["-c", "long.c"]).in_folder(folder.path()).succeed()?;
        seconds = seconds.min(outcome.cpu_time.as_secs_f64());
        megabytes = outcome.peak_memory as f64 / 1e6;
    }
    Ok([seconds, megabytes])
}

/// A file of `functions` functions with `statements` statements each. It is always the same.
fn source(functions: usize, statements: usize) -> String {
    let mut state = 1_u64;
    let mut below = |bound: u64| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) % bound
    };
    let mut text = DECLARATIONS.to_string();
    for function in 0..functions {
        text += &format!("int f{function}(int *p, int n) {{\n");
        text.extend((0..VARIABLES).map(|index| format!("int v{index} = p[{index}];\n")));
        for number in 0..statements {
            for character in STATEMENTS[below(STATEMENTS.len() as u64) as usize].chars() {
                match character {
                    '$' => text += &format!("v{}", below(VARIABLES)),
                    '#' => text += &number.to_string(),
                    _ => text.push(character),
                }
            }
            text.push('\n');
        }
        let all: Vec<String> = (0..VARIABLES).map(|index| format!("v{index}")).collect();
        text += &format!("out: return {};\n}}\n", all.join(" + "));
    }
    text
}
