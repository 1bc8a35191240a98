//! Blocks, conditions, loops, `switch` and `select`.
//!
//! Both kinds of `switch` become one, whose cases are plain conditions on a temporary:
//!
//! ```text
//! switch v := x.(type) {         t := x;  switch {
//! case int: …               =>   case t holds int:  v := t.(int); …
//! ```

use glass_go_syntax::ast::{self, Assignment, Direction, Name, StmtKind as Source};
use glass_source::Span;

use super::{Checked, Checker, expr, first_repeat};
use crate::hir::{Clause, Exchange, Expr, Label, LocalId, Loop, Op, Stmt, StmtKind};
use crate::{Basic, Operator, Shape, Type};

type Cases = [ast::Clause<Vec<ast::Expr>>];

impl Checker<'_> {
    pub(super) fn statements(&mut self, sources: &[ast::Stmt]) -> Vec<Stmt> {
        sources.iter().filter_map(|source| self.statement(source, None).ok()).collect()
    }

    fn block(&mut self, sources: &[ast::Stmt]) -> Vec<Stmt> {
        self.scoped(|this| this.statements(sources))
    }

    fn statement(&mut self, source: &ast::Stmt, label: Option<Name>) -> Checked<Stmt> {
        let span = source.span;
        let kind = match &source.kind {
            Source::Declare(lines) => {
                StmtKind::Block(lines.iter().filter_map(|it| self.declaration(it)).collect())
            }
            Source::Expr(value) => StmtKind::Expr(self.effect(value)?),
            Source::Send(channel, value) => StmtKind::Expr(self.send(channel, value, span)?),
            Source::Assign(assignment) => self.assignment(assignment, span)?,
            Source::Update(operator, target, value) => {
                self.update(*operator, target, value, span)?
            }
            Source::Go(call) => StmtKind::Go(self.later(call)?),
            Source::Defer(call) => StmtKind::Defer(self.later(call)?),
            Source::Return(values) => self.return_statement(values, span)?,
            Source::Break(name) => StmtKind::Goto(self.break_target(*name, span)?),
            Source::Continue(name) => StmtKind::Goto(self.continue_target(*name, span)?),
            Source::Goto(name) => StmtKind::Goto(self.goto(*name)),
            Source::Fallthrough => {
                return self.error(span, "`fallthrough` must end a case that another follows");
            }
            Source::Labeled(name, inner) => {
                let mark =
                    Stmt { kind: StmtKind::Label(self.place_label(*name)?), span: name.span };
                StmtKind::Block(vec![mark, self.statement(inner, Some(*name))?])
            }
            Source::Block(body) => StmtKind::Block(self.block(body)),
            Source::Headed(first, rest) => StmtKind::Block(self.scoped(|this| {
                [this.statement(first, None), this.statement(rest, label)]
                    .into_iter()
                    .collect::<Checked<_>>()
            })?),
            Source::If(test, body, otherwise) => {
                let (test, body) = (self.condition(test), self.block(body));
                let otherwise =
                    otherwise.iter().filter_map(|it| self.statement(it, None).ok()).collect();
                StmtKind::If(test?, body, otherwise)
            }
            Source::For { condition, post, body } => {
                let condition = condition.as_ref().map(|it| self.condition(it)).transpose();
                let post = post.iter().filter_map(|it| self.statement(it, None).ok()).collect();
                let body = self.loop_body(body, label);
                StmtKind::For { condition: condition?, post, body }
            }
            Source::Range(assignment, body) => {
                self.scoped(|this| this.range(assignment, body, label, span))?
            }
            Source::Switch(subject, cases) => self.switch(subject.as_ref(), cases, label, span)?,
            Source::TypeSwitch(name, subject, cases) => {
                self.type_switch(*name, subject, cases, label, span)?
            }
            Source::Select(cases) => {
                let (clauses, exit) = self.breakable(label, None, |this| {
                    cases
                        .iter()
                        .filter_map(|case| this.scoped(|this| this.select_clause(case)).ok())
                        .collect()
                });
                StmtKind::Select(clauses, exit)
            }
        };
        Ok(Stmt { kind, span })
    }

    fn condition(&mut self, source: &ast::Expr) -> Checked<Expr> {
        match self.typed(source)? {
            test if test.ty.is_boolean() => Ok(test),
            other => {
                self.error(source.span, format!("a condition must be a `bool`, not `{}`", other.ty))
            }
        }
    }

    fn loop_body(&mut self, body: &[ast::Stmt], label: Option<Name>) -> Loop {
        let next = self.new_label();
        let (statements, exit) = self.breakable(label, Some(next), |this| this.block(body));
        Loop { statements, next, exit }
    }

    /// Temporaries of the given types, and a statement that assigns them to the targets.
    fn through_temporaries(
        &mut self,
        source: &Assignment,
        types: &[Type],
        span: Span,
    ) -> Checked<(Vec<LocalId>, Stmt)> {
        if let Some(extra) = source.targets.get(types.len()) {
            return self.error(extra.span, "there is no value for this variable");
        }
        let types = &types[..source.targets.len()];
        let temporaries: Vec<_> = types.iter().map(|&ty| self.new_local(None, ty, span)).collect();
        let values = temporaries.iter().map(|&it| self.mention(it, span)).collect();
        Ok((temporaries, Stmt { kind: self.assign_all(source, Ok(values))?, span }))
    }

    fn range(
        &mut self,
        source: &Assignment,
        body: &[ast::Stmt],
        label: Option<Name>,
        span: Span,
    ) -> Checked<StmtKind> {
        let subject = self.container(&source.values[0])?;
        let types = match *subject.ty.shape() {
            Shape::Array(_, element) | Shape::Slice(element) => vec![Basic::Int.into(), element],
            Shape::Basic(Basic::String) => vec![Basic::Int.into(), Basic::Int32.into()],
            Shape::Map(key, element) => vec![key, element],
            Shape::Chan(..) => vec![self.channel_element(&subject, Direction::Receive)?],
            _ => return self.error(subject.span, format!("cannot range over `{}`", subject.ty)),
        };
        let (temporaries, mut first) = self.through_temporaries(source, &types, span)?;
        // In Go 1.19 the variables are made once, and all rounds share them.
        let StmtKind::Assign { declares, .. } = &mut first.kind else {
            unreachable!("it is an assignment")
        };
        let declares = std::mem::take(declares);
        let mut body = self.loop_body(body, label);
        body.statements.insert(0, first);
        Ok(StmtKind::Range { subject, declares, temporaries, body })
    }

    /// A temporary for the subject of a switch, and the statement that sets it.
    fn save(&mut self, value: Expr) -> (Expr, Stmt) {
        let (local, span) = (self.new_local(None, value.ty, value.span), value.span);
        (self.mention(local, span), self.initialize(local, value))
    }

    fn initialize(&self, local: LocalId, value: Expr) -> Stmt {
        let span = value.span;
        Stmt {
            kind: StmtKind::Assign {
                declares: vec![local],
                targets: vec![self.mention(local, span)],
                values: vec![value],
            },
            span,
        }
    }

    fn switch(
        &mut self,
        subject: Option<&ast::Expr>,
        cases: &Cases,
        label: Option<Name>,
        span: Span,
    ) -> Checked<StmtKind> {
        let (subject, setting) =
            subject.map(|it| self.typed(it).map(|it| self.save(it))).transpose()?.unzip();
        let labels: Vec<Label> = cases.iter().map(|_| self.new_label()).collect();
        let (clauses, exit) = self.breakable(label, None, |this| {
            let clause = |(at, case): (usize, &ast::Clause<Vec<ast::Expr>>)| {
                let guard = case
                    .guard
                    .iter()
                    .flatten()
                    .map(|it| this.case(subject.as_ref(), it))
                    .collect::<Checked<_>>()?;
                Ok(Clause {
                    guard,
                    label: labels[at],
                    body: this.case_body(&case.body, labels.get(at + 1)),
                })
            };
            cases.iter().enumerate().map(clause).collect::<Checked<Vec<Clause<Vec<Expr>>>>>()
        });
        let clauses = clauses?;
        let compared = clauses
            .iter()
            .flat_map(|it| &it.guard)
            .filter_map(|test| subject.as_ref().and(test.args.last()));
        if let Some(span) = first_repeat(
            compared
                .filter_map(|it| Some((it.constant().filter(|_| !it.ty.is_boolean())?, it.span))),
        ) {
            return self.error(span, "this case appears twice");
        }
        Ok(StmtKind::Block(
            setting
                .into_iter()
                .chain([Stmt { kind: StmtKind::Switch(clauses, exit), span }])
                .collect(),
        ))
    }

    fn case(&mut self, subject: Option<&Expr>, source: &ast::Expr) -> Checked<Expr> {
        let Some(subject) = subject else { return self.condition(source) };
        let value = self.value(source)?;
        self.binary(Operator::Equal, subject.clone(), value, source.span)
            .and_then(|it| self.with_default_type(it))
    }

    fn case_body(&mut self, body: &[ast::Stmt], next: Option<&Label>) -> Vec<Stmt> {
        let ([rest @ .., ast::Stmt { kind: Source::Fallthrough, span }], Some(&next)) =
            (body, next)
        else {
            return self.block(body);
        };
        self.block(rest)
            .into_iter()
            .chain([Stmt { kind: StmtKind::Goto(next), span: *span }])
            .collect()
    }

    fn type_switch(
        &mut self,
        name: Option<Name>,
        subject: &ast::Expr,
        cases: &Cases,
        label: Option<Name>,
        span: Span,
    ) -> Checked<StmtKind> {
        let subject = self.value(subject)?;
        self.check_assertion(&subject, Type::any(), span)?;
        let (subject, setting) = self.save(subject);
        let mut variables = Vec::new();
        let (clauses, exit) = self.breakable(label, None, |this| {
            let clause =
                |case| this.scoped(|this| this.type_clause(name, &subject, case, &mut variables));
            cases.iter().map(clause).collect::<Checked<Vec<_>>>()
        });
        // Each clause has a variable of its own, and a use in any one is enough.
        let unused = variables.iter().filter(|it| self.unused.swap_remove(*it).is_some()).count();
        if let (Some(name), Some(&first), true) =
            (name, variables.first(), unused == variables.len())
        {
            self.unused.insert(first, name);
        }
        Ok(StmtKind::Block(vec![setting, Stmt { kind: StmtKind::Switch(clauses?, exit), span }]))
    }

    fn type_clause(
        &mut self,
        name: Option<Name>,
        subject: &Expr,
        case: &ast::Clause<Vec<ast::Expr>>,
        variables: &mut Vec<LocalId>,
    ) -> Checked<Clause<Vec<Expr>>> {
        let mut guard = Vec::new();
        for source in case.guard.iter().flatten() {
            if source.as_name().is_some_and(|name| name.symbol.as_str() == "nil") {
                guard.push(self.case(Some(subject), source)?);
            } else {
                let ty = self.ty(source)?;
                self.check_assertion(subject, ty, source.span)?;
                guard.push(expr(Op::Holds(ty), [subject.clone()], Basic::Bool, source.span));
            }
        }
        let mut body = Vec::new();
        if let Some(name) = name {
            let value = match guard[..] {
                [Expr { op: Op::Holds(ty), span, .. }] => {
                    expr(Op::Assert(ty), [subject.clone()], ty, span)
                }
                _ => subject.clone(),
            };
            let variable = self.declare_variable(name, value.ty);
            variables.push(variable);
            body.push(self.initialize(variable, value));
        }
        body.extend(self.statements(&case.body));
        Ok(Clause { guard, label: self.new_label(), body })
    }

    fn select_clause(
        &mut self,
        case: &ast::Clause<ast::Stmt>,
    ) -> Checked<Clause<Option<Exchange>>> {
        let mut body = Vec::new();
        let guard = match case.guard.as_ref().map(|guard| (&guard.kind, guard.span)) {
            None => None,
            Some((Source::Send(channel, value), span)) => {
                Some((self.send(channel, value, span)?, Vec::new()))
            }
            Some((Source::Expr(source), _)) => Some((self.receipt(source)?, Vec::new())),
            Some((Source::Assign(source), span)) if source.values.len() == 1 => {
                let receipt = self.receipt(&source.values[0])?;
                let (temporaries, first) =
                    self.through_temporaries(source, &[receipt.ty, Basic::Bool.into()], span)?;
                body.push(first);
                Some((receipt, temporaries))
            }
            Some((_, span)) => return self.error(span, "a case of `select` must send or receive"),
        };
        body.extend(self.statements(&case.body));
        Ok(Clause { guard, label: self.new_label(), body })
    }

    fn receipt(&mut self, source: &ast::Expr) -> Checked<Expr> {
        match self.value(source)? {
            receipt if receipt.op == Op::Receive => Ok(receipt),
            _ => self.error(source.span, "a case of `select` must send or receive"),
        }
    }
}
