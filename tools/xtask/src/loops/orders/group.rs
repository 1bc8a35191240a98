//! Like statements on neighbouring elements, in any order and with a few that are not quite alike.

use fastrand::Rng;

use super::{Function, combine, is_float, operator};
use crate::chance::Chance;

pub fn function(random: &mut Rng, ty: &str) -> Function {
    let count = random.pick(&[2, 3, 4, 4, 6, 8, 8, 16]);
    let depth = random.u32(..4);
    let is_sum = !is_float(ty) && random.one_in(4);

    // Each lane is drawn from the same numbers, and so has the same form.
    let form = random.u64(..);
    let mut statements = Vec::new();
    for lane in 0..count {
        let form = if random.one_in(30) { random.u64(..) } else { form };
        let value = expression(&mut Rng::with_seed(form), ty, lane, count, depth);
        statements.push(if is_sum {
            format!("sum += {value}")
        } else {
            format!("p[{lane}] = {value}")
        });
    }
    if random.one_in(3) {
        random.shuffle(&mut statements);
    }
    if random.one_in(4) {
        let lane = random.usize(..count);
        let intruder =
            [format!("q[{lane}] = s"), format!("r[0] = p[{lane}]"), format!("p[{lane}] = 1")];
        statements.insert(random.usize(..count), random.pick(&intruder));
    }

    let statements: String =
        statements.iter().map(|statement| format!("        {statement};\n")).collect();
    let header = match random.u32(..3) {
        0 => format!("for (int i = 0; i < n; i++, p += {}, q++) ", random.usize(..=count)),
        _ => String::new(),
    };
    let total = random.pick(&["u32", "u64"]);
    let body = format!(
        "    {ty} s = n;\n    {total} sum = 0;\n    {header}{{\n{statements}    }}\n    return sum;\n"
    );
    let calls = (0..3).map(|_| format!("opaque + {}", random.u32(1..9))).collect();
    Function { parameters: "int n", body, calls }
}

fn expression(form: &mut Rng, ty: &str, lane: usize, count: usize, depth: u32) -> String {
    if depth == 0 {
        let array = form.pick(&["p", "q", "q", "r", "r"]);
        return match form.u32(..12) {
            0 => "s".to_string(),
            1 => format!("({ty}){}", 3 + lane * form.usize(..2)),
            2 => format!("{array}[{}]", lane ^ 1),
            3 => format!("{array}[{}]", count - lane),
            4 => format!("{array}[{}]", form.pick(&[lane / 2, lane * 2, lane + 1])),
            _ => format!("{array}[{lane}]"),
        };
    }
    let left = expression(form, ty, lane, count, depth - 1);
    let shallower = form.u32(..depth);
    let right = expression(form, ty, lane, count, shallower);
    match form.u32(..10) {
        0 => combine(ty, &left, ["+", "-"][lane % 2], &right),
        1 => format!("({left} {} {right} ? {left} : {right})", form.pick(&["<", ">", ">="])),
        2 => format!("({left} < {right} ? s : {right})"),
        3 if is_float(ty) => format!("(f32)({left} * 0.3)"),
        3 => {
            combine(ty, &left, form.pick(&["<<", ">>"]), &(1 + lane * form.usize(..2)).to_string())
        }
        4 if lane % 2 == 1 => combine(ty, &right, "+", &left),
        4 => combine(ty, &left, "+", &right),
        _ => combine(ty, &left, operator(form, ty), &right),
    }
}
