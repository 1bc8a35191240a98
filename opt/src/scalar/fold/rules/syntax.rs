//! How a rule is written: `PATTERN => RESULT`, and perhaps `if CONDITION, CONDITION`.
//!
//! | Written | Means |
//! |---|---|
//! | `add(…, …)` | An instruction, spelled as in a dump. If it commutes, either order matches |
//! | `x y z c p` | Any value, and the same one wherever the letter is repeated |
//! | `A B C` | Any constant. In a result or a condition, arithmetic on constants is done at once |
//! | `0 -1 MIN MAX WIDTH` | That number, in whatever type fits there. `MIN` and `MAX` are signed |
//! | `true false` | That `i1` |
//! | `add.nsw`, `sdiv.exact` | The instruction has that flag, or is given it |
//! | `add.once` | Its only use is this one, in this block, so the rewrite gets rid of it |
//! | `eq\|ne` | Two rules: one with the first choice everywhere, and one with the second |
//!
//! In a result, `zext` and `sext` resize: to a narrower type they truncate. A condition is a
//! comparison of constants, or a [`Predicate`].

use glass_ssa::{BinaryOp, Comparison, Conversion, Flags, Op, UnaryOp};

use super::matching::Predicate;
use super::tables::Table;

/// The letters that stand for values, and then those that stand for constants.
pub const LETTERS: &str = "xyzcpABC";

/// One rule, with no choices left in it.
pub struct Rule {
    pub table: &'static Table,
    pub text: &'static str,
    pub pattern: Term,
    pub result: Term,
    pub conditions: Vec<(Predicate, Vec<Term>)>,
    /// Whether it is for vectors too.
    pub is_lanewise: bool,
}

/// A part of a rule.
#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    /// A position in [`LETTERS`].
    Variable(usize),
    Literal(Literal),
    Apply(Apply),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Literal {
    Number(i64),
    Truth(bool),
    Min,
    Max,
    Width,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Apply {
    pub op: Op,
    pub flags: Flags,
    pub once: bool,
    pub args: Vec<Term>,
}

impl Term {
    /// Whether it matches only constants.
    pub fn is_constant(&self) -> bool {
        match *self {
            Term::Variable(letter) => LETTERS.as_bytes()[letter].is_ascii_uppercase(),
            Term::Literal(_) => true,
            Term::Apply(_) => false,
        }
    }

    /// Whether it means the same in each lane of a vector. A comparison does not, since it then
    /// gives a mask. Rules with flags serve the analysis of counters, which are scalars.
    fn is_lanewise(&self) -> bool {
        let Term::Apply(apply) = self else { return true };
        let is_arithmetic = match apply.op {
            Op::Convert(conversion) => conversion != Conversion::Bitcast,
            op => matches!(op, Op::Unary(_) | Op::Binary(_)),
        };
        is_arithmetic && apply.flags == Flags::NONE && apply.args.iter().all(Term::is_lanewise)
    }

    /// Every way to write it by exchanging operands that commute. A constant stays on the right.
    fn commuted(&self) -> Vec<Term> {
        let Term::Apply(apply) = self else { return vec![self.clone()] };
        // List every choice of a way to write each operand.
        let mut lists: Vec<Vec<Term>> = vec![Vec::new()];
        for choices in apply.args.iter().map(Term::commuted) {
            for list in std::mem::take(&mut lists) {
                for choice in &choices {
                    lists.push([&list[..], std::slice::from_ref(choice)].concat());
                }
            }
        }
        let commutes = match apply.op {
            Op::Binary(op) => op.is_commutative(),
            op => matches!(op, Op::Compare(Comparison::Eq | Comparison::Ne)),
        };
        if commutes && !apply.args[1].is_constant() && apply.args[0] != apply.args[1] {
            lists.extend(lists.clone().into_iter().map(|list| list.into_iter().rev().collect()));
        }
        lists.into_iter().map(|args| Term::Apply(Apply { args, ..*apply })).collect()
    }
}

/// Reads a table's rules. The tables are part of the compiler, so a mistake in one is a panic.
pub fn parse_table(table: &'static Table) -> Vec<Rule> {
    let mut rules = Vec::new();
    for &text in table.rules {
        let tokens = tokenize(text);
        for choice in 0..tokens.iter().map(|token| token.split('|').count()).max().unwrap_or(1) {
            let mut parser = Parser { tokens: &tokens, choice };
            let pattern = parser.term();
            assert_eq!(parser.next(), "=>", "in `{text}`");
            let result = parser.term();
            let conditions = parser.conditions();
            let is_lanewise = pattern.is_lanewise() && result.is_lanewise();
            for pattern in pattern.commuted() {
                let result = result.clone();
                let conditions = conditions.clone();
                rules.push(Rule { table, text, pattern, result, conditions, is_lanewise });
            }
        }
    }
    rules
}

/// Words, dots and brackets. Commas are only there for the reader.
fn tokenize(text: &str) -> Vec<&str> {
    const MARKS: [char; 5] = ['(', ')', '.', ',', ' '];
    let mut tokens = Vec::new();
    for piece in text.split_inclusive(MARKS) {
        let (word, mark) = piece.split_at(piece.trim_end_matches(MARKS).len());
        tokens.extend([word, mark].into_iter().filter(|token| !matches!(*token, "" | "," | " ")));
    }
    tokens
}

struct Parser<'a> {
    tokens: &'a [&'a str],
    /// Which of the words between bars to take.
    choice: usize,
}

impl<'a> Parser<'a> {
    fn next(&mut self) -> &'a str {
        let token = *self.tokens.split_off_first().expect("the rule is complete");
        if !token.contains('|') {
            return token;
        }
        token.split('|').nth(self.choice).expect("every choice in a rule has as many words")
    }

    fn term(&mut self) -> Term {
        let word = self.next();
        if !matches!(self.tokens.first(), Some(&"(" | &".")) {
            return leaf(word);
        }
        let mut apply =
            Apply { op: operation(word), flags: Flags::NONE, once: false, args: vec![] };
        while self.accept(".") {
            let part = self.next();
            match Flags::KEYWORDS.iter().find(|(_, keyword)| *keyword == part) {
                Some(&(flag, _)) => apply.flags = apply.flags | flag,
                None if part == "once" => apply.once = true,
                None => panic!("`{part}` is no flag"),
            }
        }
        Term::Apply(Apply { args: self.arguments(), ..apply })
    }

    fn accept(&mut self, token: &str) -> bool {
        let is_next = self.tokens.first() == Some(&token);
        if is_next {
            self.next();
        }
        is_next
    }

    fn arguments(&mut self) -> Vec<Term> {
        assert_eq!(self.next(), "(");
        let mut args = Vec::new();
        while !self.accept(")") {
            args.push(self.term());
        }
        args
    }

    fn conditions(&mut self) -> Vec<(Predicate, Vec<Term>)> {
        if !self.tokens.is_empty() {
            assert_eq!(self.next(), "if");
        }
        let mut conditions = Vec::new();
        while !self.tokens.is_empty() {
            conditions.push((Predicate::named(self.next()), self.arguments()));
        }
        conditions
    }
}

fn leaf(word: &str) -> Term {
    Term::Literal(match word {
        "MIN" => Literal::Min,
        "MAX" => Literal::Max,
        "WIDTH" => Literal::Width,
        "true" | "false" => Literal::Truth(word == "true"),
        _ => match word.parse() {
            Ok(number) => Literal::Number(number),
            Err(_) => return Term::Variable(LETTERS.find(word).expect("a known letter")),
        },
    })
}

fn operation(word: &str) -> Op {
    let known = (BinaryOp::from_keyword(word).map(Op::Binary))
        .or_else(|| Comparison::from_keyword(word).map(Op::Compare))
        .or_else(|| UnaryOp::from_keyword(word).map(Op::Unary))
        .or_else(|| Conversion::from_keyword(word).map(Op::Convert));
    known.unwrap_or_else(|| match word {
        "select" => Op::Select,
        "ptradd" => Op::PtrAdd,
        _ => panic!("`{word}` is no operation"),
    })
}
