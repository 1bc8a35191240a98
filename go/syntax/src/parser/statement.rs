//! Statements. One that opens with no keyword starts with a list of expressions, and the token
//! after the list says what it is.

use glass_source::Symbol;

use super::{Parsed, Parser, fault};
use crate::ast::{Assignment, Clause, Expr, ExprKind, Operator, Stmt, StmtKind};

impl Parser {
    // "{" statements "}"
    pub(super) fn block(&mut self) -> Parsed<Vec<Stmt>> {
        self.expect("{")?;
        let body = self.bracketed(Self::statements)?;
        self.expect("}").map(|_| body)
    }

    // { statement ";" }
    fn statements(&mut self) -> Parsed<Vec<Stmt>> {
        let mut statements = Vec::new();
        while !["}", "case", "default", ""].iter().any(|end| self.is(end)) {
            if !self.is(";") {
                statements.push(self.statement()?);
            }
            if !self.is("}") && !self.eat(";") {
                return self.expected("the end of the statement");
            }
        }
        Ok(statements)
    }

    fn statement(&mut self) -> Parsed<Stmt> {
        self.spanned(|this| this.nested(Self::statement_kind))
    }

    fn spanned(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<StmtKind>) -> Parsed<Stmt> {
        let start = self.peek().span;
        Ok(Stmt { kind: parse(self)?, span: self.since(start) })
    }

    fn statement_kind(&mut self) -> Parsed<StmtKind> {
        let label = |this: &mut Self| this.is_name().then(|| this.name()).transpose();
        Ok(match self.peek().text.as_str() {
            "var" | "const" | "type" => StmtKind::Declare(self.declaration()?),
            "{" => StmtKind::Block(self.block()?),
            ";" | "}" => StmtKind::Block(Vec::new()),
            "if" => self.if_statement()?,
            "for" => self.for_statement()?,
            "switch" => self.switch_statement()?,
            _ if self.eat("select") => StmtKind::Select(self.clauses(Self::simple)?),
            _ if self.eat("go") => StmtKind::Go(self.expression()?),
            _ if self.eat("defer") => StmtKind::Defer(self.expression()?),
            _ if self.eat("break") => StmtKind::Break(label(self)?),
            _ if self.eat("continue") => StmtKind::Continue(label(self)?),
            _ if self.eat("goto") => StmtKind::Goto(self.name()?),
            _ if self.eat("fallthrough") => StmtKind::Fallthrough,
            _ if self.eat("return") => StmtKind::Return(match self.is(";") || self.is("}") {
                true => Vec::new(),
                false => self.list(Self::expression)?,
            }),
            _ if self.is_name() && self.ahead(1).text.as_str() == ":" => {
                let name = self.name()?;
                self.advance();
                StmtKind::Labeled(name, self.statement()?.into())
            }
            _ => self.simple_kind()?,
        })
    }

    fn simple(&mut self) -> Parsed<Stmt> {
        self.spanned(Self::simple_kind)
    }

    // expressions ( "=" | ":=" ) [ "range" ] expressions
    // | expression [ operator "=" expression | "++" | "--" | "<-" expression ]
    fn simple_kind(&mut self) -> Parsed<StmtKind> {
        let is_bare_range = self.in_header && self.is("range");
        let mut targets = if is_bare_range { Vec::new() } else { self.list(Self::expression)? };
        let defines = self.eat(":=");
        if defines || is_bare_range || self.eat("=") {
            if self.in_header && self.eat("range") {
                let values = vec![self.expression()?];
                return Ok(StmtKind::Range(Assignment { targets, defines, values }, Vec::new()));
            }
            let values = self.list(Self::expression)?;
            return Ok(StmtKind::Assign(Assignment { targets, defines, values }));
        }
        let (Some(left), []) = (targets.pop(), &targets[..]) else {
            return self.expected("`=` or `:=`");
        };
        let text = self.peek().text.as_str();
        let updates = |(_, spelling, _): &&(_, &str, _)| text.strip_suffix('=') == Some(spelling);
        if let Some(&(operator, ..)) = Operator::TABLE.iter().find(updates) {
            self.advance();
            Ok(StmtKind::Update(operator, left, self.expression()?))
        } else if self.eat("++") || self.eat("--") {
            let one = Expr { kind: ExprKind::Number(Symbol::intern("1")), span: self.last() };
            let operator = if text == "++" { Operator::Add } else { Operator::Subtract };
            Ok(StmtKind::Update(operator, left, one))
        } else if self.eat("<-") {
            Ok(StmtKind::Send(left, self.expression()?))
        } else {
            Ok(StmtKind::Expr(left))
        }
    }

    // keyword [ simple ] { ";" [ simple ] }
    fn header(&mut self) -> Parsed<Vec<Option<Stmt>>> {
        self.advance();
        self.in_header = true;
        let mut parts = Vec::new();
        while parts.is_empty() || (parts.len() < 3 && self.eat(";")) {
            parts.push((!self.is(";") && !self.is("{")).then(|| self.simple()).transpose()?);
        }
        self.in_header = false;
        Ok(parts)
    }

    // "if" [ simple ";" ] expression block [ "else" ( if_statement | block ) ]
    fn if_statement(&mut self) -> Parsed<StmtKind> {
        let start = self.peek().span;
        let mut header = self.header()?;
        let (Some(condition), 0 | 1) = (condition(header.pop().flatten())?, header.len()) else {
            return fault(start, "an `if` needs a condition, and then `{` on the same line");
        };
        let body = self.block()?;
        let otherwise = match self.eat("else") {
            true if self.is("if") || self.is("{") => Some(self.statement()?.into()),
            true => return self.expected("`if` or `{`"),
            false => None,
        };
        headed(header.pop().flatten(), StmtKind::If(condition, body, otherwise), self.since(start))
    }

    // "for" [ expression | [ simple ] ";" [ expression ] ";" [ simple ] | range ] block
    fn for_statement(&mut self) -> Parsed<StmtKind> {
        let start = self.peek().span;
        let (first, test, post) = match &mut self.header()?[..] {
            [Some(Stmt { kind: StmtKind::Range(assignment, _), .. })] => {
                return Ok(StmtKind::Range(assignment.clone(), self.block()?));
            }
            [test] => (None, test.take(), None),
            [first, test, post] => (first.take(), test.take(), post.take()),
            _ => {
                return fault(
                    start,
                    "a `for` has one clause or three, and then `{` on the same line",
                );
            }
        };
        if let Some(Stmt { kind, span }) = &post
            && matches!(
                kind,
                StmtKind::Assign(Assignment { defines: true, .. }) | StmtKind::Range(..)
            )
        {
            return fault(*span, "the last clause of a `for` cannot declare anything");
        }
        let (condition, post) = (condition(test)?, post.map(Box::new));
        let kind = StmtKind::For { condition, post, body: self.block()? };
        headed(first, kind, self.since(start))
    }

    // "switch" [ simple ";" ] [ expression | [ name ":=" ] primary ".(type)" ] clauses
    fn switch_statement(&mut self) -> Parsed<StmtKind> {
        let start = self.peek().span;
        let mut header = self.header()?;
        if header.len() > 2 {
            return fault(start, "a `switch` has at most two clauses before its `{`");
        }
        let subject = header.pop().flatten();
        let clauses = self.clauses(|this| this.list(Self::expression))?;
        let (name, asserted) = match subject.as_ref().map(|subject| &subject.kind) {
            Some(StmtKind::Expr(value)) => (None, Some(value)),
            Some(StmtKind::Assign(Assignment { targets, defines: true, values })) => {
                let name = targets[0].as_name().filter(|_| targets.len() + values.len() == 2);
                (name, name.map(|_| &values[0]))
            }
            _ => (None, None),
        };
        let kind = match asserted.map(|value| &value.kind) {
            Some(ExprKind::Assert(value, None)) => {
                StmtKind::TypeSwitch(name, *value.clone(), clauses)
            }
            _ => StmtKind::Switch(condition(subject)?, clauses),
        };
        headed(header.pop().flatten(), kind, self.since(start))
    }

    // "{" { ( "case" guard | "default" ) ":" statements } "}"
    fn clauses<T>(&mut self, guard: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<Clause<T>>> {
        self.expect("{")?;
        let mut clauses: Vec<Clause<T>> = Vec::new();
        while !self.eat("}") {
            let span = self.peek().span;
            let guard = match self.eat("default") {
                true if clauses.iter().all(|clause| clause.guard.is_some()) => None,
                true => return fault(span, "there is a `default` already"),
                false => Some(self.expect("case").and_then(|_| guard(self))?),
            };
            self.expect(":")?;
            clauses.push(Clause { guard, body: self.statements()?, span });
        }
        Ok(clauses)
    }
}

fn condition(part: Option<Stmt>) -> Parsed<Option<Expr>> {
    match part {
        Some(Stmt { kind: StmtKind::Expr(condition), .. }) => Ok(Some(condition)),
        Some(other) => fault(other.span, "expected an expression, found a statement"),
        None => Ok(None),
    }
}

fn headed(first: Option<Stmt>, kind: StmtKind, span: glass_source::Span) -> Parsed<StmtKind> {
    match first {
        Some(Stmt { kind: StmtKind::Range(..), span }) => {
            fault(span, "`range` is out of place here")
        }
        Some(first) => Ok(StmtKind::Headed(first.into(), Stmt { kind, span }.into())),
        None => Ok(kind),
    }
}
