//! Random programs, which must behave the same after every level and after passes in any order.
//!
//! The programs are written as a front end would write them, with every variable in a slot. Their
//! jumps go anywhere, so their loops are often irreducible, and a counter makes them end.

use glass_opt::{Level, PASSES, Pipeline};
use glass_ssa::{observe, parse_module};
use libtest_mimic::Trial;

const PROGRAMS: u64 = 1000;
const ARGUMENTS: [[u128; 2]; 3] = [[0, 1], [7, 0xffff_fffd], [2, 2]];

pub fn trials() -> [Trial; 2] {
    let trial = |name: &str, choose: fn(&mut Dice) -> (Pipeline, Level)| {
        Trial::test(name, move || {
            (0..PROGRAMS).for_each(|seed| check(seed, choose));
            Ok(())
        })
    };
    [trial("random/levels", any_level), trial("random/orders", any_order)]
}

fn any_level(dice: &mut Dice) -> (Pipeline, Level) {
    let level = dice.pick(&[Level::O1, Level::O2, Level::O3]);
    (Pipeline::for_level(level, &[]), level)
}

fn any_order(dice: &mut Dice) -> (Pipeline, Level) {
    let names = (0..24).map(|_| PASSES[dice.below(PASSES.len())].name);
    (Pipeline::from_names(["mem2reg"].into_iter().chain(names)).unwrap(), Level::O3)
}

fn check(seed: u64, choose: fn(&mut Dice) -> (Pipeline, Level)) {
    let mut writer = Writer { dice: Dice(seed), lines: Vec::new() };
    let text = writer.module();
    let before = parse_module(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    let (pipeline, level) = choose(&mut writer.dice);
    let passes: Vec<&str> = pipeline.steps().iter().map(|step| step.pass.name).collect();
    let context = format!("; seed {seed}\n; passes: {}\n{text}", passes.join(","));

    let optimized = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        super::run(&before, &pipeline, level, None).0
    }));
    let after = optimized.unwrap_or_else(|_| panic!("{context}"));
    for arguments in &ARGUMENTS {
        let expected = observe(&before, "outer", arguments);
        assert!(expected.outcome.is_ok() && !expected.is_undefined(), "{expected:?}\n{context}");
        let actual = observe(&after, "outer", arguments);
        assert!(expected.permits(&actual), "{expected:?}, now {actual:?}\n{context}");
    }
}

/// A small, repeatable source of random numbers.
struct Dice(u64);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % bound
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }
}

struct Writer {
    dice: Dice,
    lines: Vec<String>,
}

impl Writer {
    fn module(&mut self) -> String {
        self.line("declare @unknown\ndata @shared size 16 align 4 = {}");
        self.line("data @private internal size 16 align 4 = {}");
        self.function("@inner(i32, i32, ptr) -> i32 internal", "param ptr 2", false);
        self.function("@outer(i32, i32) -> i32", "ptradd @shared, 0", true);
        self.lines.join("\n")
    }

    fn function(&mut self, heading: &str, pointer: &str, may_call: bool) {
        self.line(format!("func {heading} {{\nentry:\nx = param i32 0\ny = param i32 1"));
        self.line(format!("pointer = {pointer}"));
        for (name, initial) in [("a", "x"), ("b", "y"), ("c", "0"), ("turns", "12")] {
            self.line(format!("{name} = slot size 4 align 4\nstore i32 {initial} to {name}"));
        }
        self.line("array = slot size 16 align 4\nmemset array, 1, 16 align 4\njump at0");
        let blocks = 1 + self.dice.below(9);
        for block in 0..blocks {
            self.line(format!("at{block}:"));
            (0..self.dice.below(4)).for_each(|_| self.statement(may_call));
            self.terminator(block, blocks);
        }
        self.line(format!("at{blocks}:"));
        let result = self.expression(3);
        self.line(format!("return {result}\n}}"));
    }

    fn terminator(&mut self, block: usize, exit: usize) {
        let [first, second, third] = [(); 3].map(|()| (block + 1 + self.dice.below(3)).min(exit));
        match self.dice.below(8) {
            0 => self.line(format!("jump at{first}")),
            1 => {
                let selector = self.expression(1);
                let cases = format!("default: at{first}, 0: at{second}, 1 to 2: at{third}");
                self.line(format!("switch i32 {selector}, {cases}"));
            }
            2 | 3 => {
                let (turns, earlier) = (self.value("load i32 turns"), self.dice.below(block + 1));
                let left = self.value(format!("add i32 {turns}, -1"));
                self.line(format!("store i32 {left} to turns"));
                let again = self.value(format!("sgt i32 {left}, 0"));
                self.line(format!("branch {again}, at{earlier}, at{first}"));
            }
            _ => {
                let condition = self.condition(1);
                self.line(format!("branch {condition}, at{}, at{second}", block + 1));
            }
        }
    }

    fn statement(&mut self, may_call: bool) {
        let (value, place) = (self.expression(2), self.place());
        let [object, other] = [(); 2].map(|()| self.object());
        match self.dice.below(16) {
            0 => self.line(format!("call @unknown(i32 {value})")),
            1 => self.line(format!("store i32 {value} to {place} volatile")),
            2 => self.line(format!("memcopy {object}, {other}, 16 align 4")),
            3 => {
                let byte = self.value(format!("trunc i32 {value} to i8"));
                self.line(format!("store i8 {byte} to {place}"));
            }
            4 | 5 if may_call => {
                let call = format!("call @inner(i32 {value}, i32 1, ptr {object}) -> i32");
                let result = self.value(call);
                self.line(format!("store i32 {result} to {place}"));
            }
            _ => self.line(format!("store i32 {value} to {place}")),
        }
    }

    fn expression(&mut self, depth: usize) -> String {
        const OPERATORS: [&str; 11] =
            ["add", "add", "sub", "mul", "and", "or", "xor", "shl", "lshr", "ashr", "rotl"];
        match self.dice.below(if depth == 0 { 4 } else { 10 }) {
            0 => self.dice.pick(&["0", "1", "2", "3", "-1", "255", "2147483647"]).to_string(),
            1 => self.dice.pick(&["x", "y"]).to_string(),
            2 | 3 => {
                let place = self.place();
                self.value(format!("load i32 {place}"))
            }
            4 => {
                let condition = self.condition(depth - 1);
                self.value(format!("zext i1 {condition} to i32"))
            }
            5 => {
                let (wide, widen) = (self.expression(depth - 1), self.dice.pick(&["zext", "sext"]));
                let narrow = self.value(format!("trunc i32 {wide} to i8"));
                self.value(format!("{widen} i8 {narrow} to i32"))
            }
            _ => self.combine(&OPERATORS, depth - 1),
        }
    }

    fn condition(&mut self, depth: usize) -> String {
        self.combine(&["eq", "ne", "slt", "sge", "ult", "ule"], depth)
    }

    fn combine(&mut self, operators: &[&str], depth: usize) -> String {
        let (left, right) = (self.expression(depth), self.expression(depth));
        let operator = self.dice.pick(operators);
        self.value(format!("{operator} i32 {left}, {right}"))
    }

    /// The address of four bytes.
    fn place(&mut self) -> String {
        let offset = match self.dice.below(8) {
            0 => {
                let index = self.dice.pick(&["a", "turns"]);
                let index = self.value(format!("load i32 {index}"));
                let within = self.value(format!("and i32 {index}, 12"));
                self.value(format!("zext i32 {within} to i64"))
            }
            1..4 => self.dice.pick(&["0", "4"]).to_string(),
            _ => return self.dice.pick(&["a", "b", "c"]).to_string(),
        };
        let object = self.object();
        self.value(format!("ptradd {object}, {offset}"))
    }

    /// The address of sixteen bytes.
    fn object(&mut self) -> &'static str {
        self.dice.pick(&["array", "pointer", "@shared", "@private"])
    }

    fn value(&mut self, computation: impl std::fmt::Display) -> String {
        let name = format!("t{}", self.lines.len());
        self.line(format!("{name} = {computation}"));
        name
    }

    fn line(&mut self, text: impl Into<String>) {
        self.lines.push(text.into());
    }
}
