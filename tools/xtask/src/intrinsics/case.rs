//! The C that tries one intrinsic. `judge.h` says what it may use.

use std::collections::BTreeSet;

use super::catalogue::{Form, Intrinsic};

/// How many values of a constant operand are tried, unless all are.
const SAMPLE: usize = 12;

/// What stands for a call, where the result depends on more than the operands, or is partly unspecified.
const SPECIAL: &[(&str, &str)] = &[
    ("_mm_getcsr", "_mm_getcsr() & ~_MM_EXCEPT_MASK"),
    ("_mm_setcsr", "CONTROLLED(_mm_setcsr(0x3f80), _mm_getcsr())"),
    ("_mm_prefetch", "(_mm_prefetch((char *)in->memory, _MM_HINT_T0), _MM_HINT_ET0)"),
    ("_xgetbv", "_xgetbv(0)"),
    ("__rdtsc", "__rdtsc() != 0"),
    ("_rdtsc", "_rdtsc() != 0"),
    ("__rdtscp", "__rdtscp(&(unsigned){ 0 }) != 0"),
    ("_rdtscp", "_rdtscp(&(unsigned){ 0 }) != 0"),
    ("_mm256_castps128_ps256", "_mm256_castps256_ps128(_mm256_castps128_ps256(IN(__m128, 0)))"),
    ("_mm256_castpd128_pd256", "_mm256_castpd256_pd128(_mm256_castpd128_pd256(IN(__m128d, 0)))"),
    ("_mm256_castsi128_si256", "_mm256_castsi256_si128(_mm256_castsi128_si256(IN(__m128i, 0)))"),
    ("_MM_SHUFFLE", "_MM_SHUFFLE(3, 0, 2, 1)"),
    ("_MM_SHUFFLE2", "_MM_SHUFFLE2(1, 0)"),
    ("_MM_MK_INSERTPS_NDX", "_MM_MK_INSERTPS_NDX(1, 2, 5)"),
    ("_MM_TRANSPOSE4_PS", "TRANSPOSED"),
];

pub struct Case {
    pub function: String,
    /// Its `struct intrinsic`.
    pub row: String,
}

enum Operand {
    /// An expression, and the letter that tells the judge how to fill its slot.
    Varying(String, char),
    Constant(Vec<u32>),
}

pub fn write(Intrinsic { name, form }: &Intrinsic, every_constant: bool) -> Result<Case, String> {
    let (statements, kinds) = match (special(name), form) {
        (Some(expression), _) => (format!("OUT({expression})"), "iiii".to_owned()),
        (_, Form::Constant) => (format!("OUT({name})"), String::new()),
        (_, Form::Function { has_result, parameters }) => {
            let operand = |(slot, (ty, own)): (usize, &(String, String))| {
                Ok(parameter_of_function(name, slot, ty, own))
            };
            calls(name, *has_result, parameters.iter().enumerate().map(operand))?
        }
        (_, Form::Macro(parameters)) => {
            let operand = |(slot, own): (usize, &String)| {
                parameter_of_macro(slot, own, every_constant)
                    .ok_or(format!("the parameter `{own}` of `{name}` does not tell its type"))
            };
            calls(name, true, parameters.iter().enumerate().map(operand))?
        }
    };
    // Older versions of gcc get these wrong for a NaN.
    let kinds = if name.contains("comi") { kinds.to_uppercase() } else { kinds };
    Ok(Case {
        function: format!("static void try{name}(struct trial *in) {{ {statements} }}\n"),
        row: format!("{{ \"{name}\", try{name}, \"{kinds}\", {} }},\n", size_of_any_nan(name)),
    })
}

fn special(name: &str) -> Option<String> {
    if name.contains("_undefined_") {
        return Some(format!("sizeof {name}()"));
    }
    if let Some(field) = name.strip_prefix("_MM_SET_").or(name.strip_prefix("_MM_GET_")) {
        let bits = match field {
            "EXCEPTION_STATE" => "_MM_EXCEPT_OVERFLOW",
            "EXCEPTION_MASK" => "_MM_MASK_INEXACT",
            "ROUNDING_MODE" => "_MM_ROUND_UP",
            "FLUSH_ZERO_MODE" => "_MM_FLUSH_ZERO_ON",
            _ => "_MM_DENORMALS_ZERO_ON",
        };
        return Some(format!("CONTROLLED(_MM_SET_{field}({bits}), _MM_GET_{field}())"));
    }
    SPECIAL.iter().find(|row| row.0 == name).map(|row| row.1.to_owned())
}

/// A call for each value of the constant operand, and the letters for the slots.
fn calls(
    name: &str,
    has_result: bool,
    operands: impl Iterator<Item = Result<Operand, String>>,
) -> Result<(String, String), String> {
    let mut arguments = Vec::new();
    let mut kinds = String::new();
    let mut constants = vec![0];
    for operand in operands {
        match operand? {
            Operand::Varying(expression, kind) => {
                arguments.push(expression);
                kinds.push(kind);
            }
            Operand::Constant(values) => {
                arguments.push("CONSTANT".to_owned());
                kinds.push('-');
                constants = values;
            }
        }
    }
    let call = format!("{name}({})", arguments.join(", "));
    let statement = if has_result { format!("OUT({call}) ") } else { format!("{call};") };
    let statements = constants.iter().map(|it| statement.replace("CONSTANT", &it.to_string()));
    Ok((statements.collect(), kinds))
}

fn parameter_of_function(function: &str, slot: usize, ty: &str, name: &str) -> Operand {
    if ty.ends_with('*') {
        let is_loose = ["loadu", "storeu", "lddqu"].iter().any(|it| function.contains(it));
        let offset = 512 + 64 * slot + usize::from(is_loose);
        return Operand::Varying(format!("(void *)(in->memory + {offset})"), '-');
    }
    let kind = match (ty, name) {
        (_, "__scale") => return Operand::Constant(vec![1, 2, 4, 8]),
        (_, "__index32") => '4',
        (_, "__index64") => '8',
        (_, "__nonzero") => 'n',
        ("float" | "__m128" | "__m256", _) => 'f',
        ("double" | "__m128d" | "__m256d", _) => 'd',
        _ => 'i',
    };
    Operand::Varying(format!("IN({ty}, {slot})"), kind)
}

fn parameter_of_macro(slot: usize, name: &str, every_constant: bool) -> Option<Operand> {
    let (ty, kind) = match name.trim_end_matches(|it: char| it.is_ascii_digit()) {
        "n" => return Some(Operand::Constant(constants(name[1..].parse().ok()?, every_constant))),
        "i" => ("__m128i", 'i'),
        "f" => ("__m128", 'f'),
        "d" => ("__m128d", 'd'),
        "I" => ("__m256i", 'i'),
        "F" => ("__m256", 'f'),
        "D" => ("__m256d", 'd'),
        "m" => ("__m64", 'i'),
        "x" => ("int", 'i'),
        "q" => ("long long", 'i'),
        _ => return None,
    };
    Some(Operand::Varying(format!("IN({ty}, {slot})"), kind))
}

/// Some values below `limit`, with those at which a shift by bytes changes its behaviour.
fn constants(limit: u32, takes_all: bool) -> Vec<u32> {
    if takes_all || limit as usize <= SAMPLE {
        return (0..limit).collect();
    }
    let edges = [0, 1, 5, 15, 16, 17, 32, limit - 1];
    let mut chosen: BTreeSet<u32> = edges.into_iter().filter(|&it| it < limit).collect();
    let mut random = fastrand::Rng::with_seed(limit.into());
    while chosen.len() < SAMPLE {
        chosen.insert(random.u32(..limit));
    }
    chosen.into_iter().collect()
}

/// Which NaN comes of arithmetic depends on the order of the operands, which a compiler may choose.
/// For such an intrinsic this is the size of a lane, and otherwise 0.
fn size_of_any_nan(name: &str) -> u32 {
    let is_arithmetic = ["add", "sub", "mul", "dp_"].iter().any(|it| name.contains(it));
    match name.rsplit('_').next() {
        Some("ps" | "ss") if is_arithmetic => 4,
        Some("pd" | "sd") if is_arithmetic => 8,
        _ => 0,
    }
}
