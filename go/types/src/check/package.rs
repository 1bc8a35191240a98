//! Packages: imports, and declarations that may come in any order.

use glass_go_syntax::ast::{self, Declaration, Name};
use glass_source::{Diagnostic, Span, Symbol};
use indexmap::IndexMap;

use super::{Checked, Checker, Context, Entity};
use crate::hir::{FuncId, Origin, Program};
use crate::{Basic, Shape, Signature};

/// What a file has imported.
pub struct FileScope {
    pub package: usize,
    pub imports: IndexMap<Symbol, Import>,
}

pub struct Import {
    pub package: usize,
    pub is_used: bool,
    span: Span,
}

/// A declaration of a package, which is worked out when it is first needed.
pub struct Pending<'a> {
    item: Item<'a>,
    file: usize,
    is_started: bool,
    func: Option<FuncId>,
}

#[derive(Clone, Copy)]
enum Item<'a> {
    Declaration(&'a Declaration),
    Function(&'a ast::Function),
}

impl Item<'_> {
    /// What it adds to its package's scope.
    fn names(self) -> Vec<Name> {
        match self {
            Item::Declaration(Declaration::Const(line, _) | Declaration::Var(line)) => {
                line.names.clone()
            }
            Item::Declaration(Declaration::Type { name, .. }) => vec![*name],
            Item::Function(it) if it.receiver.is_some() || it.name.symbol.as_str() == "init" => {
                Vec::new()
            }
            Item::Function(function) => vec![function.name],
        }
    }
}

impl<'a> Checker<'a> {
    pub(super) fn check_packages(&mut self) {
        for (number, package) in self.packages.iter().enumerate() {
            package.files.iter().for_each(|file| self.enter_file(number, file));
        }
        if self.diagnostics.has_errors() {
            return;
        }
        self.declare_predeclared();
        // Types and then methods come first, since any initializer may need to know them.
        let mut order: Vec<usize> = (0..self.pending.len()).collect();
        order.sort_by_key(|&index| match self.pending[index].item {
            Item::Declaration(Declaration::Type { .. }) => 0,
            Item::Function(function) if function.receiver.is_some() => 1,
            _ => 2,
        });
        order.into_iter().for_each(|index| self.resolve(index));

        let mut inits = Vec::new();
        for index in 0..self.pending.len() {
            if let Pending { item: Item::Function(function), func: Some(func), file, .. } =
                self.pending[index]
            {
                self.context = Context::in_file(file);
                self.function_body(func, function);
                if function.receiver.is_none() && function.name.symbol.as_str() == "init" {
                    inits.push(func);
                }
            }
        }
        self.write_initialization(&inits);
        self.check_main();
        self.report_unused();
    }

    fn declare_predeclared(&mut self) {
        let span = self.packages[0].files[0].package.span;
        let init = self.new_func("main.init", "init".into(), Signature::default(), span);
        assert_eq!(init, Program::INIT);
        self.program.funcs[init].origin = Origin::Wrapper;

        let gives_string =
            Signature { results: vec![Basic::String.into()], ..Signature::default() };
        let method = (Symbol::intern("Error"), Shape::Func(gives_string).into());
        self.program.selectors.insert(method);
        self.error_type = self.new_named("error".into());
        _ = self.define(self.error_type, Shape::Interface(vec![method]).into(), span);
    }

    fn enter_file(&mut self, package: usize, source: &'a ast::File) {
        let file = self.files.len();
        let imports = source.imports.iter().map(|import| self.import(import)).collect();
        self.files.push(FileScope { package, imports });
        let declarations = source.declarations.iter().map(Item::Declaration);
        for item in declarations.chain(source.functions.iter().map(Item::Function)) {
            for name in item.names().into_iter().filter(|name| !name.is_blank()) {
                let pending = Entity::Pending(self.pending.len());
                if self.package_scopes[package].names.insert(name.symbol, pending).is_some()
                    || self.files[file].imports.contains_key(&name.symbol)
                {
                    self.diagnostics.error(
                        name.span,
                        format!("`{}` is declared twice in this package", name.symbol),
                    );
                }
            }
            self.pending.push(Pending { item, file, is_started: false, func: None });
        }
    }

    fn import(&mut self, import: &ast::Import) -> (Symbol, Import) {
        let library = &self.packages[..self.packages.len() - 1];
        let package = library.iter().position(|it| it.path == import.path);
        let package = package.expect("every imported package has been loaded");
        let last = Symbol::intern(import.path.rsplit('/').next().unwrap_or_default());
        let name = import.name.map_or(last, |name| name.symbol);
        (name, Import { package, is_used: name.as_str() == "_", span: import.span })
    }

    pub(super) fn package_member(&mut self, package: usize, name: Name) -> Checked<Entity> {
        if let Some(&Entity::Pending(index)) = self.package_scopes[package].names.get(&name.symbol)
        {
            let is_type = matches!(
                self.pending[index].item,
                Item::Declaration(Declaration::Type { is_alias: false, .. })
            );
            if is_type && self.context.needs_only_names && package == self.package() {
                let (qualified, fresh) =
                    (self.qualified(name.symbol), self.new_named(self.qualified(name.symbol)));
                return Ok(Entity::Type(*self.promised.entry(qualified).or_insert(fresh)));
            }
            self.resolve(index);
        }
        match self.package_scopes[package].names.get(&name.symbol) {
            Some(Entity::Pending(_)) => {
                self.error(name.span, format!("`{}` is defined in terms of itself", name.symbol))
            }
            Some(entity) => Ok(entity.clone()),
            None => self.not_in_package(package, name),
        }
    }

    pub(super) fn not_in_package<T>(&mut self, package: usize, name: Name) -> Checked<T> {
        let message =
            format!("glasscc's package `{}` has no `{}`", self.packages[package].path, name.symbol);
        self.error(name.span, message)
    }

    fn resolve(&mut self, index: usize) {
        let Pending { item, file, is_started: false, .. } = self.pending[index] else { return };
        self.pending[index].is_started = true;
        let outer = std::mem::replace(&mut self.context, Context::in_file(file));
        match item {
            Item::Declaration(Declaration::Var(line)) => {
                if self.global_variables(line, index).is_err() {
                    self.declare_broken(item.names());
                }
            }
            Item::Declaration(declaration) => _ = self.declaration(declaration),
            Item::Function(function) => {
                let func = self.function_header(function).ok();
                self.pending[index].func = func;
                item.names()
                    .into_iter()
                    .for_each(|name| self.declare(name, func.map_or(Entity::Broken, Entity::Func)));
            }
        }
        self.context = outer;
    }

    fn check_main(&mut self) {
        let user = self.packages.len() - 1;
        let clauses: Vec<Name> =
            self.packages[user].files.iter().map(|file| file.package).collect();
        if let Some(other) = clauses.iter().find(|name| name.symbol.as_str() != "main") {
            return self.diagnostics.error(other.span, "only package `main` can be compiled");
        }
        if !matches!(
            self.package_scopes[user].names.get(&Symbol::intern("main")),
            Some(Entity::Func(_) | Entity::Broken)
        ) {
            self.diagnostics.error(clauses[0].span, "this package has no function `main`");
        }
    }

    /// After any other error, a use may have been abandoned with its statement.
    fn report_unused(&mut self) {
        if self.diagnostics.has_errors() {
            return;
        }
        for (name, import) in
            self.files.iter().flat_map(|file| &file.imports).filter(|it| !it.1.is_used)
        {
            self.diagnostics.error(import.span, format!("`{name}` is imported and not used"));
        }
        self.unused.sort_keys();
        for name in self.unused.values() {
            let error =
                Diagnostic::error(name.span, format!("`{}` is declared and not used", name.symbol));
            self.diagnostics.report(error);
        }
    }
}
