//! The statements of a loop that is meant for vectors.

use super::super::expression::{Expression, INT, INTEGERS, Type};
use super::terms::Terms;
use crate::chance::Chance;

/// A function with one loop, which notes what its variables have come to.
pub fn kernel(terms: &mut Terms, number: usize) -> String {
    let mut body = Body { terms, declarations: String::new(), reports: String::new(), count: 0 };
    let work = match body.terms.random.u32(..10) {
        0 => body.search(),
        1 | 2 => body.nest(),
        _ => (0..body.terms.random.pick(&[1, 1, 1, 2, 3])).map(|_| body.statement()).collect(),
    };
    let Body { terms, declarations, reports, .. } = body;
    let [out, a, b] = terms.types;
    let counter = terms.random.pick(&["i32", "i32", "i64", "i32", "u64"]);
    let head = match terms.random.u32(..6) {
        0 => "for (i = n; i-- > 0;)",
        1 => "for (i = 1; i <= n; i++)",
        _ => "for (i = 0; i < n; i++)",
    };
    let last = if terms.random.one_in(4) || work.contains("break") { "note(i);\n" } else { "" };
    format!(
        "APART void kernel{number}({out} *out, {a} *a, {b} *b, i32 n, i32 rows, i32 amount, u8 level) {{\n\
         {counter} i;\n{declarations}{head} {{\n{work}}}\n{reports}{last}}}\n"
    )
}

struct Body<'t, 'r> {
    terms: &'t mut Terms<'r>,
    declarations: String,
    reports: String,
    /// How many variables there are.
    count: usize,
}

impl Body<'_, '_> {
    fn statement(&mut self) -> String {
        match self.terms.random.u32(..14) {
            0..4 => self.stores(),
            4..6 => self.conditional_stores(),
            6..9 => self.total(),
            9 | 10 => self.extreme(),
            11 => self.previous(),
            _ => self.temporary(),
        }
    }

    fn value(&mut self) -> Expression {
        let depth = self.terms.random.pick(&[0, 1, 1, 2, 2]);
        self.terms.value(depth)
    }

    fn store(&mut self, index: &str) -> String {
        format!("out[{index}] = {};\n", self.value().convert(self.terms.types[0]))
    }

    fn stores(&mut self) -> String {
        let stride = self.terms.stride;
        if stride == 1 || self.terms.random.bool() {
            let index = self.terms.index();
            return self.store(&index);
        }
        let mut members: Vec<i32> = (0..stride).collect();
        self.terms.random.shuffle(&mut members);
        members.iter().map(|member| self.store(&format!("{stride} * i + {member}"))).collect()
    }

    fn conditional_stores(&mut self) -> String {
        let index = self.terms.index();
        let [first, second, third] = [(); 3].map(|()| self.store(&index));
        let [test, other] = [(); 2].map(|()| self.terms.test());
        match self.terms.random.u32(..6) {
            0 => format!("if ({test}) {first}"),
            1 => format!("if ({test}) {first}else {second}"),
            2 => format!("if ({test}) {first}else if ({other}) {second}else {third}"),
            3 => format!("{first}if ({test}) {second}"),
            4 => format!("if ({test}) {first}if ({other}) {second}"),
            _ => {
                let selector = self.terms.element().masked(7);
                format!(
                    "switch ({selector}) {{\ncase 1: {first}break;\ncase 2: case 3: {second}break;\ndefault: {third}}}\n"
                )
            }
        }
    }

    /// A variable that outlives the loop.
    fn variable(&mut self, ty: Type) -> Expression {
        let name = format!("v{}", self.count);
        self.count += 1;
        let first = self.terms.random.pick(&["0", "0", "-1", "amount", "level"]);
        self.declarations += &format!("{ty} {name} = {first};\n");
        self.reports += &format!("note{}({name});\n", if ty.is_float() { "_float" } else { "" });
        Expression::any(name, ty)
    }

    fn sometimes(&mut self, statement: String) -> String {
        if self.terms.random.one_in(3) {
            format!("if ({}) {statement}", self.terms.test())
        } else {
            statement
        }
    }

    fn total(&mut self) -> String {
        let ty = self.terms.random.pick(&[&INTEGERS[..], &INTEGERS[4..], &INTEGERS[4..]].concat());
        let total = self.variable(ty);
        let term = match self.terms.random.u32(..4) {
            0 => self.terms.element().binary("*", &self.terms.element()),
            1 => Expression::number(1),
            _ => self.value(),
        };
        let operator = self.terms.random.pick(&["+", "+", "+", "+", "+", "-", "^", "|", "&", "*"]);
        self.sometimes(format!(
            "{total} = {};\n",
            total.binary(operator, &term.integer()).convert(ty)
        ))
    }

    /// A minimum or a maximum, perhaps with the place where it was.
    fn extreme(&mut self) -> String {
        let term = self.value();
        let ty = self.terms.random.pick(&[term.ty, term.ty, INT, Type::Unsigned(32)]);
        let best = self.variable(ty);
        if self.terms.random.bool() {
            let extreme = self.terms.extreme(&term, &best).convert(ty);
            return self.sometimes(format!("{best} = {extreme};\n"));
        }
        let ty_of_place = self.terms.random.pick(&INTEGERS[2..]);
        let place = self.variable(ty_of_place);
        let noted = self.terms.random.pick(&["i", "i", "i + 1", "5", "amount"]);
        if self.terms.random.one_in(3) {
            return format!("if ({}) {place} = {noted};\n", self.terms.test());
        }
        let test = term.binary(self.terms.random.pick(&["<", "<=", ">", ">="]), &best);
        format!("if ({test}) {{\n{best} = {};\n{place} = {noted};\n}}\n", term.convert(ty))
    }

    /// Work with a number from the iteration before.
    fn previous(&mut self) -> String {
        let next = self.value();
        let previous = self.variable(next.ty);
        let name = format!("next{}", self.count);
        self.terms.variables.push(previous.clone());
        let work = self.statement();
        format!("{} {name} = {next};\n{work}{previous} = {name};\n", next.ty)
    }

    fn temporary(&mut self) -> String {
        let first = self.value();
        let name = format!("t{}", self.count);
        self.count += 1;
        self.terms.variables.push(Expression::any(&name, first.ty));
        let second = self.value().convert(first.ty);
        let test = self.terms.test();
        format!(
            "{} {name} = {first};\nif ({test}) {name} = {second};\n{}",
            first.ty,
            self.statement()
        )
    }

    fn search(&mut self) -> String {
        self.terms.stride = 1;
        let test = match self.terms.random.u32(..3) {
            0 => "a[i] != b[i]".to_string(),
            1 => "a[i] != a[i + 1]".to_string(),
            _ => self.terms.test().to_string(),
        };
        let more = if self.terms.random.one_in(6) { self.statement() } else { String::new() };
        format!("if ({test}) break;\n{more}")
    }

    /// An inner loop over the rows, which sums a column or changes it.
    fn nest(&mut self) -> String {
        let ty = self.terms.types[0];
        let first = self.terms.fixed().convert(ty);
        let sum = Expression::any("sum", ty);
        self.terms.stride = 1;
        self.terms.is_nested = true;
        let term = self.value();
        let next = match self.terms.random.u32(..4) {
            0 => self.terms.extreme(&sum, &term),
            _ => sum.binary("+", &term),
        };
        let mut inner = self.sometimes(format!("sum = {};\n", next.convert(ty)));
        if self.terms.random.one_in(3) {
            inner += &format!("out[{}] = sum;\n", self.terms.index());
        }
        self.terms.is_nested = false;
        let after = if self.terms.random.one_in(4) {
            self.terms.variables.push(sum);
            self.total()
        } else {
            "out[i] = sum;\n".into()
        };
        format!("{ty} sum = {first};\nfor (i32 j = 0; j < rows; j++) {{\n{inner}}}\n{after}")
    }
}
