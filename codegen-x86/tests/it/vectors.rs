//! Every operation on vectors, at many lengths, legalized, run on the machine and compared with
//! [`eval_lanes`].

use std::collections::HashMap;
use std::fmt::Write;

use fastrand::Rng;
use glass_codegen_x86::{Options, compile_module};
use glass_opt::{Pipeline, optimize};
use glass_ssa::{
    BinaryOp, Comparison, Conversion, Func, Lanes, Level, Op, Type, UnaryOp, Value, eval_lanes,
    parse_module, verify,
};

use crate::operations::run;

const LANES: [Type; 6] = [Type::I8, Type::I16, Type::I32, Type::I64, Type::F32, Type::F64];
/// The size of each operand's room, and of the result's.
const ROOM: usize = 512;
/// How many sets of operands each function is given.
const TRIALS: usize = 6;

/// Reads a function's number, two operands and what the result's room holds at first. Calls the
/// function, and writes out that room.
const RUNNER: &str = "#include <stdio.h>
extern void (*table[])(char *, char *, char *);
int main(void) {
    static _Alignas(512) char in[4][512];
    for (; fread(in, sizeof in, 1, stdin); fwrite(in[3], sizeof in[3], 1, stdout))
        table[*(int *)in[0]](in[1], in[2], in[3]);
}";

/// A function's body, which has `a` and `b` of one type, and stores through `out`.
struct Case {
    operand: Type,
    body: String,
}

impl Case {
    /// `steps` leave the result in `r`.
    fn new(operand: Type, steps: String, result: Type) -> Case {
        Case { operand, body: format!("{steps}\nstore {result} r to out align 1") }
    }

    fn text(&self, number: usize, extension: &str) -> String {
        let ty = self.operand;
        // Selection treats loads that are aligned, unaligned and volatile differently.
        let access = ["", " align 1", " volatile"][number % 3];
        format!(
            "func @f{number}(ptr, ptr, ptr) {extension} {{\nb0:\n\
             p = param ptr 0\nq = param ptr 1\nout = param ptr 2\n\
             a = load {ty} p{access}\nb = load {ty} q{access}\n{}\nreturn\n}}\n",
            self.body
        )
    }
}

fn constant(ty: Type, mut lane: impl FnMut() -> i128) -> String {
    let lanes = (0..ty.lanes()).map(|_| ty.lane().signed(lane() as u128).to_string());
    format!("<{}>", lanes.collect::<Vec<_>>().join(", "))
}

fn list(picks: impl IntoIterator<Item = u32>) -> String {
    format!("({})", picks.into_iter().map(|it| it.to_string()).collect::<Vec<_>>().join(", "))
}

fn integer_cases(ty: Type, rng: &mut Rng, add: &mut impl FnMut(String, Type)) {
    let lane = ty.lane();
    let bits = i128::from(lane.bits());
    let uniform = |number: i128| constant(ty, || number);
    for &op in UnaryOp::ALL.iter().filter(|op| !op.is_float()) {
        // Counting zeros needs a one somewhere.
        let one = if op == UnaryOp::TrailingZeros { lane.signed_min() } else { 1 };
        add(format!("x = or {ty} a, {}\nr = {op} {ty} x", uniform(one)), ty);
    }
    for &op in BinaryOp::ALL.iter().filter(|op| !op.is_float()) {
        if op.is_division() {
            add(
                format!("x = lshr {ty} b, {0}\ny = or {ty} x, {0}\nr = {op} {ty} a, y", uniform(1)),
                ty,
            );
            continue;
        }
        add(format!("r = {op} {ty} a, b"), ty);
        if op.is_shift() {
            for count in [1, 8, bits - 1, rng.i128(0..bits)] {
                add(format!("r = {op} {ty} a, {}", uniform(count)), ty);
            }
            add(format!("r = {op} {ty} a, {}", constant(ty, || rng.i128(0..bits))), ty);
            add(format!("n = lane 0 {ty} b\nx = splat {ty} n\nr = {op} {ty} a, x"), ty);
        } else if op.is_associative() {
            add(format!("r = reduce {op} {ty} a"), lane);
        }
    }
    for factor in [3, 14, -1, 1000] {
        add(format!("r = mul {ty} a, {}", uniform(factor)), ty);
    }
    add(format!("m = slt {ty} a, {}\nr = blend {ty} m, a, b", uniform(0)), ty);
    for arms in ["x, a", "a, x", "x, y"] {
        let op = ["add", "sub", "or", "xor"][rng.usize(..4)];
        let steps = format!("x = {op} {ty} a, {}\ny = {op} {ty} a, {}", uniform(-97), uniform(5));
        add(format!("{steps}\nm = ult {ty} x, {}\nr = blend {ty} m, {arms}", uniform(26)), ty);
    }
    add(format!("x = lshr {ty} a, {}\nr = popcount {ty} x", uniform(bits - 8)), ty);
    add(format!("x = not {ty} a\nr = and {ty} b, x"), ty);
    add(format!("r = ugt {ty} a, {}", uniform(100)), ty);
    for (if_true, if_false) in [(0, -1), (-1, 0), (3, 0), (0, 3), (-1, 3), (5, 6)] {
        let arms = format!("{}, {}", uniform(if_true), uniform(if_false));
        add(format!("m = sle {ty} a, b\nr = blend {ty} m, {arms}"), ty);
    }
    // What is known of an operand's upper bits leads to other instructions.
    for shift in ["lshr", "ashr"] {
        for count in [bits / 2 - 1, bits / 2, bits / 2 + 1, bits * 3 / 4] {
            let count = uniform(count);
            let small = format!("x = {shift} {ty} a, {count}\ny = {shift} {ty} b, {count}");
            let (op, result) = match rng.u8(..4) {
                0 => (format!("mul {ty} x, y"), ty),
                1 => (format!("ult {ty} x, y"), ty),
                _ => {
                    let to = ty.with_lane(LANES[rng.usize(..LANES.len())]);
                    let keyword = match to.lane() {
                        other if other.is_float() => ["stof", "utof"][rng.usize(..2)],
                        other if other == lane => "bitcast",
                        other if other < lane => "trunc",
                        _ => "sext",
                    };
                    (format!("{keyword} {ty} x to {to}"), to)
                }
            };
            add(format!("{small}\nr = {op}"), result);
        }
    }
    if lane == Type::I16 && ty.lanes() >= 2 {
        add(format!("r = dot {ty} a, b"), Type::I32.with_lanes(ty.lanes() / 2));
    }
    if lane == Type::I8 && ty.lanes() >= 8 {
        add(format!("r = sum_differences {ty} a, b"), Type::I64.with_lanes(ty.lanes() / 8));
    }
}

fn float_cases(ty: Type, add: &mut impl FnMut(String, Type)) {
    for &op in UnaryOp::ALL.iter().filter(|op| op.is_float()) {
        add(format!("r = {op} {ty} a"), ty);
    }
    for &op in BinaryOp::ALL.iter().filter(|op| op.is_float()) {
        add(format!("r = {op} {ty} a, b"), ty);
        if !matches!(op, BinaryOp::FSub | BinaryOp::FDiv) {
            add(format!("r = reduce {op} {ty} a"), ty.lane());
        }
    }
    add(format!("r = fdiv strict {ty} a, b"), ty);
}

fn conversion_cases(ty: Type, add: &mut impl FnMut(String, Type)) {
    use Conversion::*;
    for lane in LANES {
        let to = ty.with_lane(lane);
        let conversions: &[Conversion] = match (ty.lane().is_float(), lane.is_float()) {
            _ if to == ty => &[],
            (false, false) if lane < ty.lane() => &[Truncate, SaturateSigned, SaturateUnsigned],
            (false, false) => &[ZeroExtend, SignExtend],
            (false, true) => &[SignedToFloat, UnsignedToFloat],
            (true, false) => &[FloatToSigned, FloatToUnsigned],
            (true, true) => &[FloatToFloat],
        };
        for &op in conversions {
            if matches!(op, FloatToSigned | FloatToUnsigned) {
                // Out of range, the result is unspecified.
                let is_signed = op == FloatToSigned;
                let most =
                    0.9 * if is_signed { lane.signed_max() as f64 } else { lane.mask() as f64 };
                let [least, most] = [if is_signed { -most } else { 0.0 }, most].map(|it| {
                    format!("<{}>", vec![format!("{it:?}"); ty.lanes() as usize].join(", "))
                });
                add(
                    format!(
                        "x = fmax {ty} a, {least}\ny = fmin {ty} x, {most}\nr = {op} {ty} y to {to}"
                    ),
                    to,
                );
                continue;
            }
            add(format!("r = {op} {ty} a to {to}"), to);
            if matches!(op, Truncate | SignExtend) {
                add(format!("m = sge {ty} a, b\nr = {op} {ty} m to {to}"), to);
            }
        }
    }
    let others = LANES.into_iter().chain([Type::I128]);
    for scalar in others.filter(|scalar| scalar.bits() == ty.bits()) {
        add(format!("r = bitcast {ty} a to {scalar}"), scalar);
        add(format!("x = load {scalar} p\nr = bitcast {scalar} x to {ty}"), ty);
    }
}

fn shuffle_cases(ty: Type, rng: &mut Rng, add: &mut impl FnMut(String, Type)) {
    let count = ty.lanes();
    let mut shuffle = |second: &str, picks: Vec<u32>| {
        let result = ty.with_lanes(picks.len() as u32);
        add(format!("r = shuffle {} {ty} a, {second}", list(picks)), result);
    };
    shuffle("b", (0..count).rev().collect());
    shuffle("b", (count - 1..2 * count - 1).collect());
    for stride in [2, 3, 4, 8].into_iter().filter(|&stride| stride <= 2 * count) {
        let members = 1 << (2 * count / stride).ilog2();
        let first = rng.u32(..stride);
        shuffle("b", (0..members).map(|at| first + at * stride).collect());
        let interleaved = |at: u32| (at % stride * members + at / stride).min(2 * count - 1);
        shuffle("b", (0..2 * count).map(interleaved).collect());
    }
    for second in
        ["b".to_owned(), "a".to_owned(), format!("<{}>", vec!["0"; count as usize].join(", "))]
    {
        for length in [count.div_ceil(2), count, 2 * count] {
            shuffle(&second, (0..length).map(|_| rng.u32(..2 * count)).collect());
        }
        shuffle(&second, (0..count).map(|at| at + rng.u32(..2) * count).collect());
    }
    for stride in [2, 3, 4].into_iter().filter(|_| count >= 4) {
        let half = ty.with_lanes(count / 2);
        let [x, y] = [1, 0].map(|first| list((0..count / 2).map(|at| stride * at + first)));
        let members = format!("x = shuffle {x} {ty} a, b\ny = shuffle {y} {ty} a, b");
        let picks = list((0..count).map(|at| at % 2 * count / 2 + at / 2));
        add(format!("{members}\nr = shuffle {picks} {half} x, y"), ty);
        let wide = half.with_lane(LANES[rng.usize(1..4)]);
        for op in ["zext", "sext"].into_iter().filter(|_| ty.lane() < wide.lane()) {
            add(format!("{members}\nr = {op} {half} x to {wide}"), wide);
        }
    }
}

/// Takes apart an array of structures that is in `stride` vectors, or puts one together.
fn stride_case(ty: Type, stride: u32, is_apart: bool) -> Case {
    let count = ty.lanes();
    let mut body = String::new();
    let mut parts = Vec::new();
    for index in 0..stride {
        let offset = u64::from(index) * ty.bytes();
        writeln!(body, "p{index} = ptradd p, {offset}\nx{index} = load {ty} p{index}").unwrap();
        parts.push(format!("x{index}"));
    }
    parts.resize(stride.next_power_of_two() as usize, "undef".to_owned());
    let mut long = ty;
    while parts.len() > 2 {
        let picks = list(0..2 * long.lanes());
        let mut joined = Vec::new();
        for pair in parts.chunks(2) {
            writeln!(body, "j{0} = shuffle {picks} {long} {0}, {1}", pair[0], pair[1]).unwrap();
            joined.push(format!("j{}", pair[0]));
        }
        parts = joined;
        long = long.with_lanes(2 * long.lanes());
    }
    let mut stores = String::new();
    for index in 0..stride {
        let together = |at: u32| at % stride * count + at / stride;
        let pick = |at| if is_apart { at * stride + index } else { together(index * count + at) };
        let picks = list((0..count).map(pick));
        writeln!(body, "r{index} = shuffle {picks} {long} {}", parts.join(", ")).unwrap();
        let offset = u64::from(index) * ty.bytes();
        writeln!(stores, "o{index} = ptradd out, {offset}\nstore {ty} r{index} to o{index}")
            .unwrap();
    }
    Case { operand: ty, body: body + &stores }
}

fn lane_cases(ty: Type, rng: &mut Rng, add: &mut impl FnMut(String, Type)) {
    let lane = ty.lane();
    let count = ty.lanes();
    for index in [0, count - 1, rng.u32(..count)] {
        add(format!("r = lane {index} {ty} a"), lane);
        add(format!("x = load {lane} q\nr = set_lane {index} {ty} a, x"), ty);
    }
    add(format!("x = load {lane} q\nr = splat {ty} x"), ty);
    let mut steps = String::new();
    for index in 0..count {
        let before = if index == 0 { "undef".to_owned() } else { format!("s{}", index - 1) };
        let name = if index == count - 1 { "r".to_owned() } else { format!("s{index}") };
        let offset = u64::from(rng.u32(..count)) * lane.bytes();
        writeln!(steps, "p{index} = ptradd p, {offset}\nx{index} = load {lane} p{index}").unwrap();
        writeln!(steps, "{name} = set_lane {index} {ty} {before}, x{index}").unwrap();
    }
    add(steps, ty);
    if count <= 64 {
        add(format!("r = sign_bits {ty} a"), Type::I64);
    }
    add(format!("x = load i8 q\nc = slt i8 x, 0\nr = select {ty} c, a, b"), ty);
}

fn cases(rng: &mut Rng) -> Vec<Case> {
    let mut cases = Vec::new();
    for lane in LANES {
        // Two lengths that are short, the two of registers, and one that is long.
        let long = [64, 128][rng.usize(..2)];
        let mut counts =
            [2, 8, 16, 32, long].map(|bytes: u32| (8 * bytes / lane.bits()).max(1)).to_vec();
        counts[0] = [counts[0], 2, 4][rng.usize(..3)];
        counts.dedup();
        for ty in counts.into_iter().map(|count| lane.with_lanes(count)) {
            let mut add = |steps, result: Type| {
                if result.bytes() <= ROOM as u64 {
                    cases.push(Case::new(ty, steps, result));
                }
            };
            if lane.is_float() {
                float_cases(ty, &mut add)
            } else {
                integer_cases(ty, rng, &mut add)
            }
            for &op in Comparison::ALL.iter().filter(|op| op.is_float() == lane.is_float()) {
                add(format!("r = {op} {ty} a, b"), ty.truth());
            }
            conversion_cases(ty, &mut add);
            shuffle_cases(ty, rng, &mut add);
            lane_cases(ty, rng, &mut add);
            let mask = format!("m = {} {ty} a, b", if lane.is_float() { "flt" } else { "ule" });
            add(format!("{mask}\nr = blend {ty} m, a, b"), ty);
            add(format!("{mask}\nr = load_masked {ty} q, m"), ty);
            for stride in [2, 3, 4, 8].into_iter().filter(|_| ty.bytes() <= 64) {
                cases.extend([true, false].map(|is_apart| stride_case(ty, stride, is_apart)));
            }
            cases.push(Case { operand: ty, body: format!("{mask}\nstore_masked {ty} out, a, m") });
        }
    }
    cases
}

/// The bytes of an operand's room. Many of its lanes are at some limit, or equal to others.
fn operand(lane: Type, rng: &mut Rng) -> Vec<u8> {
    let floats = [0.0, -0.0, 1.0, -1.5, 100.7, 40e3, 3e9, -3e9, 1e19, f64::INFINITY, f64::NAN];
    let integers =
        [0, 1, -1, 127, 128, 255, 0x7fff, 0x8000, -0x8000, lane.signed_min(), lane.signed_max()];
    let mut bits = || {
        let float =
            if rng.bool() { floats[rng.usize(..floats.len())] } else { rng.f64() * 300.0 - 50.0 };
        match lane {
            Type::F32 => (float as f32).to_bits().into(),
            Type::F64 => float.to_bits().into(),
            _ if rng.u8(..3) == 0 => integers[rng.usize(..integers.len())] as u128,
            _ => rng.u128(..),
        }
    };
    lane.bytes_of(&(0..ROOM / lane.bytes() as usize).map(|_| bits()).collect::<Lanes>())
}

/// Runs a function on `memory`, which has the rooms that its parameters point to. Gives the type
/// that it stored.
fn evaluate(func: &Func, memory: &mut [u8]) -> Type {
    let mut known: HashMap<Value, Lanes> = HashMap::new();
    let mut stored = Type::Void;
    for value in func.all_instructions() {
        let lanes_of = |arg: &Value| match func.op(*arg) {
            Op::Vector(lanes) => lanes.to_vec(),
            Op::Const(bits) => vec![bits.get()],
            Op::Undef => vec![0; func.ty(*arg).lanes() as usize],
            _ => known[arg].clone(),
        };
        let args: Vec<Lanes> = func.args(value).iter().map(lanes_of).collect();
        let ty = func.ty(value);
        let load = |ty: Type| ty.lanes_in(&memory[args[0][0] as usize..][..ty.bytes() as usize]);
        let blend = |mask: &[u128], a: &[u128], b: &[u128]| -> Lanes {
            (0..mask.len()).map(|at| if mask[at] != 0 { a[at] } else { b[at] }).collect()
        };
        let result = match func.op(value).without_strictness() {
            Op::Return => break,
            Op::Param(index) => vec![u128::from(index) * ROOM as u128],
            Op::PtrAdd => vec![args[0][0] + args[1][0]],
            Op::Load(_) => load(ty),
            Op::LoadMasked => blend(&args[1], &load(ty), &vec![0; args[1].len()]),
            Op::Store(_) | Op::StoreMasked => {
                stored = func.ty(func.arg(value, 1));
                let lanes = args
                    .get(2)
                    .map_or(args[1].clone(), |mask| blend(mask, &args[1], &load(stored)));
                let bytes = stored.bytes_of(&lanes);
                memory[args[0][0] as usize..][..bytes.len()].copy_from_slice(&bytes);
                continue;
            }
            Op::Compare(op) if ty == Type::I1 => {
                assert_eq!(op, Comparison::SLt);
                vec![args[0][0] >> 7]
            }
            op => {
                let args: Vec<&[u128]> = args.iter().map(Vec::as_slice).collect();
                eval_lanes(op, ty, func.ty(func.arg(value, 0)), &args)
                    .expect("the result is defined")
            }
        };
        known.insert(value, result);
    }
    stored
}

/// The lanes of a result's room, with every NaN made alike.
fn comparable(ty: Type, room: &[u8]) -> Lanes {
    let is_nan = |bits: u128| match ty.lane() {
        Type::F32 => f32::from_bits(bits as u32).is_nan(),
        Type::F64 => f64::from_bits(bits as u64).is_nan(),
        _ => false,
    };
    let lanes = room.chunks(ty.lane().bytes() as usize).map(|bytes| ty.lane().lanes_in(bytes)[0]);
    lanes.map(|bits| if is_nan(bits) { u128::MAX } else { bits }).collect()
}

/// `VECTOR_SEED` chooses other lengths, shuffles and operands than the usual ones.
fn check_with(extension: &str, usual_seed: u64) {
    let seed = std::env::var("VECTOR_SEED").map_or(usual_seed, |it| it.parse().unwrap());
    let rng = &mut Rng::with_seed(seed);
    let cases = cases(rng);
    let mut text: String =
        cases.iter().enumerate().map(|(it, case)| case.text(it, extension)).collect();
    let table: Vec<String> = (0..cases.len()).map(|it| format!("{}: @f{it}", 8 * it)).collect();
    write!(text, "data @table size {} align 8 = {{ {} }}", 8 * table.len(), table.join(", "))
        .unwrap();
    let mut module = parse_module(&text).unwrap_or_else(|error| panic!("{error}"));
    verify(&module).unwrap();

    let mut input = Vec::new();
    let mut expected = Vec::new();
    for (number, (case, func)) in cases.iter().zip(&module.funcs).enumerate() {
        for _ in 0..TRIALS {
            let lane = case.operand.lane();
            let mut memory = [operand(lane, rng), operand(lane, rng), vec![0x25; ROOM]].concat();
            input.extend((number as u32).to_le_bytes().repeat(ROOM / 4));
            input.extend(&memory);
            let ty = evaluate(func, &mut memory);
            expected.push((number, ty, memory.split_off(2 * ROOM)));
        }
    }

    let pipeline = Pipeline::from_names(["legalize"]).unwrap();
    let options = glass_opt::Options { verify: true, ..Default::default() };
    optimize(&mut module, &pipeline, &options, &|_| {}).unwrap_or_else(|crash| panic!("{crash}"));
    let assembly =
        compile_module(&module, &Options { verify: true, ..Options::at_level(Level::O3) }).unwrap();
    let output = run(RUNNER, &assembly, &input);
    assert_eq!(output.len(), expected.len() * ROOM);
    let mut wrong = Vec::new();
    for ((number, ty, expected), found) in expected.iter().zip(output.chunks(ROOM)) {
        if expected != found && comparable(*ty, expected) != comparable(*ty, found) {
            wrong.push(cases[*number].text(*number, extension));
        }
    }
    wrong.dedup();
    assert!(
        wrong.is_empty(),
        "{} are wrong:\n{}",
        wrong.len(),
        wrong[..wrong.len().min(10)].concat()
    );
}

#[test]
fn sse2_agrees_with_eval() {
    check_with("", 1);
}

#[test]
#[ignore = "needs a processor with SSSE3"]
fn ssse3_agrees_with_eval() {
    check_with("uses ssse3", 2);
}

#[test]
#[ignore = "needs a processor with SSE4.2"]
fn sse4_agrees_with_eval() {
    check_with("uses sse4.2", 3);
}

#[test]
#[ignore = "needs a processor with AVX"]
fn avx_agrees_with_eval() {
    check_with("uses avx", 4);
}

#[test]
#[ignore = "needs a processor with AVX2"]
fn avx2_agrees_with_eval() {
    check_with("uses avx2", 5);
}
