//! Definitions of functions.
//!
//! The parameters are declared first, since they are part of the function's type. But the function
//! belongs to the scope *outside* theirs, so their scope is closed while it is declared, and then
//! opened again for the body.

use glass_lexer::Edition;
use glass_parser::ast::{self, DerivationKind, FunctionDefinition, Name, Parameters, StorageClass};
use glass_source::{Span, Warning};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Declared;
use crate::checker::{Checker, Context};
use crate::hir::{
    Block, Definition, Expr, FloatRules, Function, GlobalId, Inlining, Linkage, LocalId, Parameter,
    Stmt, StmtKind,
};
use crate::types::Type;

impl Checker<'_> {
    pub fn function_definition(&mut self, definition: &FunctionDefinition) {
        let FunctionDefinition { specifiers, declarator, .. } = definition;
        let (
            Some(name),
            [ast::Derivation { kind: DerivationKind::Function(list), span }, rest @ ..],
        ) = (declarator.name, &declarator.derivations[..])
        else {
            return self.error(declarator.span, "only a function can have a body");
        };
        let (storage, base) = (self.storage(specifiers), self.base_type(specifiers));
        let mut requests = self.requests(specifiers, declarator);
        let by_pragma = self.options_by_pragma(specifiers);
        requests.attributes.options = requests.attributes.options.or(by_pragma);
        let base = self.with_vector_size(base, &requests);
        let result = self.derive(base, rest);

        (self.frame, self.prelude, self.context) =
            (Default::default(), Vec::new(), Context::Function);
        let (locals, names, tags) = self.scoped(|it| {
            (
                it.defined_parameters(list, &definition.parameter_declarations),
                it.names.innermost(),
                it.tags.innermost(),
            )
        });
        let ty = self.function_of(result, list, &locals, *span);
        let ty = self.with_tracking(ty, &requests);
        let ty = self.within_limits(ty, *span);

        self.context = Context::File;
        let id = self.declare_defined(Declared { name, ty, storage, requests, asm_label: None });
        self.frame.float_rules = self.float_rules(id, definition);
        let parameters = self.passed_parameters(id, list, &locals);

        (self.frame.function, self.context) = (Some(id), Context::Function);
        let body = self.scoped(|it| {
            names.into_iter().for_each(|(name, meaning)| it.names.bind(name, meaning));
            tags.into_iter().for_each(|(tag, ty)| it.tags.bind(tag, ty));
            it.function_body(name, &definition.body)
        });
        self.context = Context::File;
        self.finish_function(id, parameters, body, definition.span);
    }

    /// The strict rules are right for any code, so a pragma in one block may govern the rest too.
    fn float_rules(&self, id: GlobalId, definition: &FunctionDefinition) -> FloatRules {
        let standard = self.standard;
        let own = self.globals[id].attributes.options;
        let is_strict =
            own.strict_floats.unwrap_or(standard.rounding_math || standard.signaling_nans);
        if definition.uses_float_environment || is_strict {
            FloatRules::Strict
        } else if own.trapping_math.unwrap_or(standard.trapping_math) {
            FloatRules::Trapping
        } else {
            FloatRules::Relaxed
        }
    }

    fn declare_defined(&mut self, declared: Declared) -> GlobalId {
        let Declared { name, ty, storage, .. } = declared;
        self.check_placement(&declared);
        if storage.class == Some(StorageClass::Typedef) {
            self.error(name.span, "a typedef cannot have a body");
        }
        if let Some(result) =
            self.types.signature(ty).map(|it| it.result).filter(|it| !it.is_void())
        {
            self.require_complete(result, name.span, "this function's result");
        }
        let id = self.declare_linked(&declared);
        self.start_definition(id, name);
        self.facts[id].is_gnu_inline |= self.standard.has_gnu_inline();
        if self.globals[id].linkage != Linkage::Internal {
            let is_extern_inline = storage.is_inline && storage.class == Some(StorageClass::Extern);
            let is_inline_only = is_extern_inline && self.facts[id].is_gnu_inline;
            self.globals[id].linkage =
                if is_inline_only { Linkage::InlineOnly } else { Linkage::External };
        }
        id
    }

    fn defined_parameters(
        &mut self,
        list: &Parameters,
        declarations: &[ast::Declaration],
    ) -> Vec<LocalId> {
        let locals = match (list, declarations) {
            (Parameters::Prototype { parameters, .. }, []) => self.prototype(parameters),
            (Parameters::Prototype { parameters, .. }, [first, ..]) => {
                self.error(
                    first.span,
                    "the parameters have their types already; is a `{` missing?",
                );
                self.prototype(parameters)
            }
            (Parameters::Names(names), _) => self.old_style_parameters(names, declarations),
        };
        for &local in &locals {
            let crate::hir::Local { name, ty, span, .. } = self.frame.locals[local];
            if !self.require_complete(ty, span, "this parameter") {
                self.frame.locals[local].ty = Type::ERROR;
            }
            self.check_automatic_size(ty, None, span);
            if name.is_none() {
                self.extension_before(Edition::C23, span, "a parameter without a name");
            }
        }
        locals
    }

    /// K&R's `f(a, b) char *b; { … }`: the declarations come in any order, and `int` is the default.
    fn old_style_parameters(
        &mut self,
        names: &[Name],
        declarations: &[ast::Declaration],
    ) -> Vec<LocalId> {
        let listed: FxHashSet<_> = names.iter().map(|name| Some(name.symbol)).collect();
        let mut declared = FxHashMap::default();
        for ast::Declaration { specifiers, declarators, span } in declarations {
            let base = self.base_type(specifiers);
            for ast::InitDeclarator { declarator, initializer, .. } in declarators {
                let local = self.parameter(base, specifiers, declarator, *span);
                let name = declarator.name.map(|name| name.symbol);
                if initializer.is_some() || !listed.contains(&name) {
                    self.error(declarator.span, "only parameters can be declared before the `{`");
                }
                declared.insert(name, local);
            }
        }
        let local_for = |&name: &Name| {
            declared.remove(&Some(name.symbol)).unwrap_or_else(|| {
                if self.standard.has(Edition::C99) {
                    let message = format!("`{}` has no type, so `int` is assumed", name.symbol);
                    self.warn(Warning::ImplicitInt, name.span, message);
                }
                self.add_parameter(Some(name), Type::INT, name.span)
            })
        };
        names.iter().map(local_for).collect()
    }

    /// The arguments of a K&R definition arrive promoted, unless an earlier prototype says otherwise.
    fn passed_parameters(
        &mut self,
        id: GlobalId,
        list: &Parameters,
        locals: &[LocalId],
    ) -> Vec<Parameter> {
        let own = |&local: &LocalId| Parameter {
            local,
            passed_as: self.frame.locals[local].ty.unqualified(),
        };
        let mut parameters: Vec<Parameter> = locals.iter().map(own).collect();
        if matches!(list, Parameters::Prototype { .. }) {
            return parameters;
        }
        let signature = self.types.signature(self.globals[id].ty);
        let promised = signature.map_or(&[][..], |signature| &signature.parameters);
        for (index, Parameter { passed_as, .. }) in parameters.iter_mut().enumerate() {
            if promised.get(index).is_none_or(|&it| !self.types.compatible(it, *passed_as)) {
                *passed_as = self.argument_type(*passed_as);
            }
        }
        if !self.matches_prototype(&parameters, self.globals[id].ty) {
            let prototype = self.types.describe(self.globals[id].ty);
            self.error(
                self.globals[id].span,
                format!("these parameters do not match the earlier {prototype}"),
            );
        }
        parameters
    }

    fn matches_prototype(&self, parameters: &[Parameter], ty: Type) -> bool {
        self.types.signature(ty).filter(|it| it.has_prototype).is_none_or(|signature| {
            let mut pairs = parameters.iter().zip(&signature.parameters);
            parameters.len() == signature.parameters.len()
                && pairs.all(|(parameter, &ty)| self.types.compatible(parameter.passed_as, ty))
        })
    }

    /// Whether a declaration of type `ty` disagrees with the parameters of an earlier definition.
    pub(super) fn contradicts_definition(&self, id: GlobalId, ty: Type) -> bool {
        let global = &self.globals[id];
        let is_old_style = self.types.signature(global.ty).is_some_and(|it| !it.has_prototype);
        matches!(&global.definition, Some(Definition::Function(function))
            if is_old_style && !self.matches_prototype(&function.parameters, ty))
    }

    fn function_body(&mut self, name: Name, body: &ast::Block) -> Block {
        let mut statements: Vec<Stmt> = self.prelude.drain(..).map(Expr::into_statement).collect();
        self.with_local_labels(body, |it| it.statements(&body.statements, &mut statements));
        if name.symbol == "main" && self.result_type().same_shape(Type::INT) {
            let zero = Expr::integer(0, Type::INT, body.end);
            statements.push(Stmt { kind: StmtKind::Return(Some(zero)), span: body.end });
        }
        Block { statements, end: body.end }
    }

    /// What the current function returns.
    pub fn result_type(&self) -> Type {
        let signature =
            self.frame.function.and_then(|id| self.types.signature(self.globals[id].ty));
        signature.map_or(Type::ERROR, |signature| signature.result)
    }

    fn finish_function(
        &mut self,
        id: GlobalId,
        parameters: Vec<Parameter>,
        body: Block,
        span: Span,
    ) {
        self.check_jumps();
        let frame = std::mem::take(&mut self.frame);
        let function = Function {
            parameters,
            locals: frame.locals,
            labels: frame.jumps.labels,
            body,
            float_rules: frame.float_rules,
            regroups_floats: (self.globals[id].attributes.options.associative_math)
                .unwrap_or(self.standard.associative_math),
            span,
        };
        self.warn_about_locals(&function, &frame.usage);
        self.globals[id].definition = Some(Definition::Function(Box::new(function)));
        if let Some(span) = frame.forwards_arguments {
            self.require_inlining(id, span);
        }
    }

    /// A function that passes on its variadic arguments can have no code of its own.
    fn require_inlining(&mut self, id: GlobalId, span: Span) {
        let global = &mut self.globals[id];
        if global.linkage == Linkage::Internal && global.attributes.inlining == Inlining::Always {
            global.linkage = Linkage::InlineOnly;
        }
        let is_variadic = self.types.signature(global.ty).is_some_and(|it| it.is_variadic);
        if global.linkage != Linkage::InlineOnly || !is_variadic {
            self.error(span, "this works only in a function that has `...` and is always inlined");
        }
    }
}
