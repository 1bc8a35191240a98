//! Every operation on every scalar type, run on the machine and compared with [`eval`].
//!
//! Each becomes several functions, since selection treats an operand in a register, in memory and
//! in a constant differently, and a condition differently by who uses it.

use std::fmt::Write;
use std::fs::{self, File};
use std::process::Command;

use glass_codegen_x86::{Options, compile_module};
use glass_ssa::{
    BinaryOp, Comparison, Conversion, Level, Op, Type, UnaryOp, eval, parse_module, verify,
};

/// Reads a function's number and two operands, calls it, and writes the result.
const RUNNER: &str = "#include <stdio.h>
typedef unsigned __int128 bits;
extern void (*table[])(bits *, bits *, bits *);
int main(void) {
    for (bits in[3], out; out = 0, fread(in, sizeof in, 1, stdin); fwrite(&out, sizeof out, 1, stdout))
        table[in[0]](&in[1], &in[2], &out);
}";

#[derive(Clone, Copy, Debug)]
struct Operation {
    op: Op,
    operand: Type,
    result: Type,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Form {
    Registers,
    Memory,
    ConstantRight(u128),
    Branch,
    Select,
}

fn operations() -> Vec<Operation> {
    let types = || Type::scalars().filter(|&ty| ty >= Type::I8 && ty != Type::Ptr);
    let mut all = Vec::new();
    for operand in types() {
        let mut add = |op, result| all.push(Operation { op, operand, result });
        UnaryOp::ALL.iter().for_each(|&op| add(Op::Unary(op), operand));
        BinaryOp::ALL.iter().for_each(|&op| add(Op::Binary(op), operand));
        Comparison::ALL.iter().for_each(|&op| add(Op::Compare(op), operand.truth()));
        for &conversion in Conversion::ALL {
            types().for_each(|result| add(Op::Convert(conversion), result));
        }
    }
    all
}

/// The text of a function that computes `*out = *a op *b`.
fn function(name: &str, Operation { op, operand, result }: Operation, form: Form) -> String {
    let access = if form == Form::Memory { "" } else { " volatile" };
    let mut text = format!(
        "func @{name}(ptr, ptr, ptr) {{\nb0:\np = param ptr 0\nq = param ptr 1\nout = param ptr 2\n"
    );
    for (value, pointer) in [("a", "p"), ("b", "q")] {
        // A truncated value has rubbish above it.
        text += &match form != Form::Memory && operand < Type::I64 {
            true => format!(
                "wide_{value} = load i64 {pointer}{access}\n{value} = trunc i64 wide_{value} to {operand}\n"
            ),
            false => format!("{value} = load {operand} {pointer}{access}\n"),
        };
    }
    let right =
        if let Form::ConstantRight(bits) = form { format!("{bits:#x}") } else { "b".into() };
    let keyword = op.keyword();
    text += &match op {
        Op::Unary(_) => format!("r = {keyword} {operand} a\n"),
        Op::Convert(_) => format!("r = {keyword} {operand} a to {result}\n"),
        _ => format!("r = {keyword} {operand} a, {right}\n"),
    };
    text + &match (form, result) {
        (Form::Branch, _) => "branch r, yes, no\nyes:\nstore i8 1 to out\njump no\nno:\n".into(),
        (Form::Select, _) => "n = select i8 r, 1, 0\nstore i8 n to out\n".into(),
        (_, Type::I1) => "n = zext i1 r to i64\nstore i64 n to out\n".into(),
        _ => format!("store {result} r to out\n"),
    } + "return\n}\n"
}

fn samples(ty: Type) -> Vec<u128> {
    match ty {
        lane if lane.is_float() => {
            let numbers =
                [0.0, -0.0, 1.0, -1.5, 0.1, 100.7, 3e9, -3e9, 1e19, 1e30, f64::INFINITY, f64::NAN];
            let convert = |number: f64| {
                eval(
                    Op::Convert(Conversion::FloatToFloat),
                    lane,
                    Type::F64,
                    &[number.to_bits().into()],
                )
            };
            numbers.into_iter().filter_map(convert).collect()
        }
        lane => {
            let (min, max, mixed) =
                (lane.signed_min(), lane.signed_max(), 0x1234_5678_9abc_def1_8fed_cba9_8765_4401);
            let numbers = [
                0,
                1,
                2,
                3,
                5,
                7,
                10,
                16,
                64,
                100,
                255,
                1_000_003,
                -1,
                -8,
                -9,
                min,
                min + 1,
                max,
                max / 3,
                mixed,
            ];
            Vec::from(numbers.map(|number| number as u128 & lane.mask()))
        }
    }
}

fn forms(operation: Operation) -> Vec<Form> {
    let mut forms = vec![Form::Registers, Form::Memory];
    let ty = operation.operand;
    if matches!(operation.op, Op::Binary(_) | Op::Compare(_)) {
        let step = if matches!(operation.op, Op::Binary(_)) && ty.is_int() { 1 } else { 4 };
        forms.extend(samples(ty).into_iter().step_by(step).map(Form::ConstantRight));
    }
    if operation.result == Type::I1 {
        forms.extend([Form::Branch, Form::Select]);
    }
    forms
}

/// What the IR promises, if it promises anything.
fn expected(Operation { op, operand, result }: Operation, a: u128, b: u128) -> Option<u128> {
    let bits = match op {
        Op::Unary(UnaryOp::LeadingZeros | UnaryOp::TrailingZeros) if a == 0 => return None,
        Op::Binary(_) | Op::Compare(_) => eval(op, result, operand, &[a, b])?,
        _ => eval(op, result, operand, &[a])?,
    };
    let has_nan = |ty: Type, bits| {
        ty.lane().is_float()
            && eval(Op::Compare(Comparison::FUnordered), ty.truth(), ty, &[bits, bits]) != Some(0)
    };
    let is_saturated = |conversion| {
        let limits = [result.signed_min() as u128, result.signed_max() as u128, u128::MAX];
        let is_negative =
            conversion == Conversion::FloatToUnsigned && a >> (operand.bits() - 1) == 1;
        is_negative || limits.iter().any(|limit| limit & result.mask() == bits)
    };
    match op {
        Op::Convert(it @ (Conversion::FloatToSigned | Conversion::FloatToUnsigned))
            if is_saturated(it) || has_nan(operand, a) =>
        {
            None
        }
        _ => (!has_nan(result, bits)).then_some(bits),
    }
}

/// The operations and forms that are valid.
fn variants() -> Vec<(Operation, Form)> {
    let all = operations()
        .into_iter()
        .flat_map(|operation| forms(operation).into_iter().map(move |form| (operation, form)));
    let is_usable = |&(operation, form): &(Operation, Form)| {
        parse_module(&function("f", operation, form)).is_ok_and(|module| verify(&module).is_ok())
    };
    all.filter(is_usable).collect()
}

/// Links some assembly with a `runner` in C, and gives what that writes for this input.
pub fn run(runner: &str, assembly: &str, input: &[u8]) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    for (name, contents) in
        [("code.s", assembly.as_bytes()), ("runner.c", runner.as_bytes()), ("input", input)]
    {
        fs::write(path(name), contents).unwrap();
    }
    let built = Command::new("cc")
        .args(["runner.c", "code.s", "-Wa,--fatal-warnings"])
        .current_dir(&folder)
        .output()
        .unwrap();
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    let output =
        Command::new(path("a.out")).stdin(File::open(path("input")).unwrap()).output().unwrap();
    assert!(output.status.success(), "{}", output.status);
    output.stdout
}

#[test]
fn the_machine_agrees_with_eval() {
    check_with("");
}

#[test]
#[ignore = "needs a processor with AVX2 and BMI2"]
fn a_later_machine_agrees_with_eval() {
    check_with("uses avx2 uses bmi uses bmi2 uses lzcnt");
}

fn check_with(extensions: &str) {
    let variants = variants();
    assert!(variants.len() > 2500, "only {} variants are valid", variants.len());
    let (mut text, mut table, mut input, mut cases) =
        (String::new(), Vec::new(), Vec::new(), Vec::new());
    for (number, &(operation, form)) in variants.iter().enumerate() {
        let function = function(&format!("f{number}"), operation, form);
        text += &function.replacen('{', &format!("{extensions} {{"), 1);
        table.push(format!("{}: @f{number}", 8 * number));
        let lefts = samples(operation.operand);
        let rights = match (form, operation.op) {
            (Form::ConstantRight(bits), _) => vec![bits],
            (_, Op::Binary(_) | Op::Compare(_)) => lefts.clone(),
            _ => vec![0],
        };
        for (a, b) in lefts.iter().flat_map(|&a| rights.iter().map(move |&b| (a, b))) {
            let Some(result) = expected(operation, a, b) else { continue };
            let rubbish = !operation.operand.mask() & (u128::MAX / 255 * 0xa5);
            input.extend(
                [number as u128, a | rubbish, b | rubbish].into_iter().flat_map(u128::to_le_bytes),
            );
            cases.push((operation, form, a, b, result));
        }
    }
    write!(text, "data @table size {} align 8 = {{ {} }}", 8 * table.len(), table.join(", "))
        .unwrap();
    let module = parse_module(&text).unwrap();
    for level in [Level::O0, Level::O3] {
        let assembly =
            compile_module(&module, &Options { verify: true, ..Options::at_level(level) }).unwrap();
        let output = run(RUNNER, &assembly, &input);
        let results = output.as_chunks().0.iter().map(|&bytes| u128::from_le_bytes(bytes));
        assert_eq!(results.len(), cases.len());
        let wrong = cases.iter().zip(results).filter(|(case, found)| case.4 != *found);
        let wrong: Vec<String> =
            wrong.map(|(case, found)| format!("{case:x?} gave {found:x}")).collect();
        assert!(
            wrong.is_empty(),
            "{} wrong at -{level:?}:\n{}",
            wrong.len(),
            wrong[..wrong.len().min(20)].join("\n")
        );
    }
}
