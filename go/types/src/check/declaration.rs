//! Declarations of constants, types and variables.

use std::sync::{Mutex, OnceLock};

use glass_go_syntax::ast::{self, Declaration, Name, Values};
use glass_source::{Span, Symbol};

use super::initialization::Initializer;
use super::{Checked, Checker, Entity, expr};
use crate::hir::{Expr, Global, Op, Stmt, StmtKind};
use crate::{Basic, Named, Shape, Type};

impl Checker<'_> {
    /// A declaration, and the statement that carries it out if it needs one.
    pub(super) fn declaration(&mut self, declaration: &Declaration) -> Option<Stmt> {
        let (result, names) = match declaration {
            Declaration::Var(line) => (self.local_variables(line).map(Some), &line.names[..]),
            Declaration::Const(line, iota) => {
                let outer = self.context.iota.replace(*iota);
                let result = self.constants(line);
                self.context.iota = outer;
                (result.map(|()| None), &line.names[..])
            }
            Declaration::Type { name, is_alias, ty } => (
                self.type_declaration(*name, *is_alias, ty).map(|()| None),
                std::slice::from_ref(name),
            ),
        };
        result.unwrap_or_else(|_| {
            self.declare_broken(names.iter().copied());
            None
        })
    }

    fn constants(&mut self, line: &Values) -> Checked<()> {
        let ty = line.ty.as_ref().map(|ty| self.ty(ty)).transpose()?;
        let values = self.values(&line.values, line.names.len(), line.names[0].span)?;
        for (&name, value) in line.names.iter().zip(values) {
            let value = if let Some(ty) = ty { self.assign(value, ty)? } else { value };
            if value.constant().is_none() {
                return self.error(value.span, "this is not a constant");
            }
            self.declare(name, Entity::Constant(value));
        }
        Ok(())
    }

    fn type_declaration(
        &mut self,
        name: Name,
        is_alias: bool,
        definition: &ast::Expr,
    ) -> Checked<()> {
        self.program.funcs[self.context.func].declares_type = true;
        if is_alias {
            return self.ty(definition).map(|ty| self.declare(name, Entity::Type(ty)));
        }
        let qualified = self.qualified(name.symbol);
        let ty = self.promised.remove(&qualified).unwrap_or_else(|| self.new_named(qualified));
        self.declare(name, Entity::Type(ty));
        let definition = self.ty(definition);
        self.define(ty, *definition.as_ref().unwrap_or(&Basic::Int.into()), name.span)?;
        definition.map(drop)
    }

    /// A type lasts as long as an interned name does, which is until the compiler exits.
    pub(super) fn new_named(&self, name: String) -> Type {
        let (definition, methods) = (OnceLock::new(), Mutex::default());
        let named = Named { name, is_library: self.in_library(), definition, methods };
        Shape::Named(Box::leak(Box::new(named))).into()
    }

    /// A type may point to itself, but one that contained itself would have no size.
    pub(super) fn define(&mut self, ty: Type, definition: Type, span: Span) -> Checked<()> {
        fn contains(outer: Type, inner: Type) -> bool {
            outer == inner
                || match outer.named() {
                    Some(named) => named.definition.get().is_some_and(|&it| contains(it, inner)),
                    None => outer.parts().into_iter().any(|part| contains(part, inner)),
                }
        }
        let is_endless = contains(definition, ty);
        let named = ty.named().expect("only a declared type is defined");
        named.definition.get_or_init(|| if is_endless { Basic::Int.into() } else { definition });
        if is_endless {
            self.error(span, format!("the type `{ty}` contains itself"))
        } else {
            Ok(())
        }
    }

    /// The type of each variable, which is inferred if it is not given, and the values if any.
    fn variable_types(&mut self, line: &Values) -> Checked<(Vec<Type>, Vec<Expr>)> {
        let declared = line.ty.as_ref().map(|ty| self.ty(ty)).transpose()?;
        if let (Some(ty), []) = (declared, &line.values[..]) {
            return Ok((vec![ty; line.names.len()], Vec::new()));
        }
        let values = self.values(&line.values, line.names.len(), line.names[0].span)?;
        let values = values.into_iter().map(|value| match declared {
            Some(ty) => self.assign(value, ty),
            None => self.with_default_type(value),
        });
        let values = values.collect::<Checked<Vec<Expr>>>()?;
        Ok((values.iter().map(|value| value.ty).collect(), values))
    }

    fn local_variables(&mut self, line: &Values) -> Checked<Stmt> {
        let (types, values) = self.variable_types(line)?;
        let declares: Vec<_> = line
            .names
            .iter()
            .zip(types)
            .map(|(&name, ty)| self.declare_variable(name, ty))
            .collect();
        let targets = declares.iter().zip(&line.names).take(values.len());
        let targets = targets.map(|(&local, name)| self.mention(local, name.span)).collect();
        Ok(Stmt { kind: StmtKind::Assign { declares, targets, values }, span: line.names[0].span })
    }

    pub(super) fn global_variables(&mut self, line: &Values, position: usize) -> Checked<()> {
        let (types, values) = self.variable_types(line)?;
        let mut targets = Vec::new();
        for (&name, ty) in line.names.iter().zip(types) {
            let mut op = Op::Blank;
            if !name.is_blank() {
                let symbol = Symbol::intern(&self.qualified(name.symbol));
                let global = self.program.globals.push(Global { symbol, ty, span: name.span });
                self.declare(name, Entity::Global(global));
                op = Op::Global(global);
            }
            targets.push(expr(op, [], ty, name.span));
        }
        if !values.is_empty() {
            self.initializers.push(Initializer { position, targets, values });
        }
        Ok(())
    }
}
