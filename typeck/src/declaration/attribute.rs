//! Attributes: reading what each one asks for. `attribute_table` says which ones there are.

use glass_parser::ast::{self, Attribute, DerivationKind, Name, TypeOrExpr};
use glass_source::{Diagnostic, Span, Symbol, Warning};

use super::attribute_table::{self, Treatment};
use super::deprecation::Deprecation;
use crate::checker::Checker;
use crate::hir::{Attributes, Complaint, Effects, Inlining, ThreadModel, Visibility};

/// The greatest alignment that can be asked for, which is also the assembler's.
const ALIGNMENT_LIMIT: i128 = 1 << 28;

/// What the attributes and alignment specifiers of one declaration ask for.
#[derive(Clone, Default)]
pub(super) struct Requests {
    pub attributes: Attributes,
    pub advice: Advice,
    pub align: Option<u64>,
    pub is_packed: bool,
    pub may_alias: bool,
    pub is_transparent: bool,
    pub is_gnu_inline: bool,
    pub is_untracked: bool,
    pub alias: Option<Name>,
    pub cleanup: Option<ast::Expr>,
    /// From `mode`.
    pub integer_size: Option<(u64, Span)>,
    pub vector_size: Option<(u64, Span)>,
}

/// The attributes that only decide about warnings.
#[derive(Clone, Copy, Default)]
pub struct Advice {
    pub may_be_unused: bool,
    pub result_matters: bool,
    pub deprecation: Option<Deprecation>,
    pub format: Option<Format>,
}

/// Says that a function takes a format string. Arguments count from 1.
#[derive(Clone, Copy)]
pub struct Format {
    pub style: FormatStyle,
    pub string: usize,
    /// The first argument that the string describes; 0 if they come in a `va_list`.
    pub first: usize,
}

/// The language of a format string.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FormatStyle {
    Printf,
    Scanf,
}

impl Checker<'_> {
    pub(super) fn requests(
        &mut self,
        specifiers: &ast::Specifiers,
        declarator: &ast::Declarator,
    ) -> Requests {
        let mut requests = self.specifier_requests(specifiers);
        declarator.attributes.iter().for_each(|it| self.attribute(it, &mut requests));
        for derivation in &declarator.derivations {
            if let DerivationKind::Attributed(attributes) = &derivation.kind {
                for attribute in attributes.iter().filter(|it| !describes_type(it)) {
                    self.attribute(attribute, &mut requests);
                }
            }
        }
        requests
    }

    /// What the attributes inside a declarator ask of the type at that place.
    pub(super) fn type_requests(&mut self, attributes: &[Attribute]) -> Requests {
        let mut requests = Requests::default();
        for attribute in attributes.iter().filter(|it| describes_type(it)) {
            self.attribute(attribute, &mut requests);
        }
        requests
    }

    /// The attributes of a statement or a label only advise, but some are refused.
    pub fn statement_attributes(&mut self, attributes: &[Attribute]) {
        self.attributes(attributes);
    }

    pub(super) fn specifier_requests(&mut self, specifiers: &ast::Specifiers) -> Requests {
        let mut requests = self.attributes(&specifiers.attributes);
        requests.attributes.never_returns |= specifiers.noreturn.is_some();
        let by_pragma = specifiers.visibility.map(|visibility| match visibility {
            glass_lexer::Visibility::Default => Visibility::Default,
            glass_lexer::Visibility::Protected => Visibility::Protected,
            glass_lexer::Visibility::Hidden => Visibility::Hidden,
        });
        requests.attributes.visibility = requests.attributes.visibility.or(by_pragma);
        for (operand, _) in &specifiers.alignments {
            let align = match operand {
                TypeOrExpr::Expr(bytes) => self.alignment(bytes),
                TypeOrExpr::Type(name) => Some(self.type_name(name)).map(|ty| self.types.align(ty)),
            };
            requests.align = requests.align.max(align);
        }
        requests
    }

    pub(super) fn attributes(&mut self, attributes: &[Attribute]) -> Requests {
        let mut requests = Requests::default();
        attributes.iter().for_each(|it| self.attribute(it, &mut requests));
        requests
    }

    fn attribute(&mut self, attribute: &Attribute, requests: &mut Requests) {
        let Requests { attributes, advice, .. } = requests;
        match (attribute.name.symbol.as_str(), &attribute.arguments[..]) {
            ("aligned", []) => {
                requests.align =
                    requests.align.max(Some(self.types.target.layouts.greatest_alignment))
            }
            ("aligned", [bytes]) => requests.align = requests.align.max(self.alignment(bytes)),
            ("packed", []) => requests.is_packed = true,
            ("may_alias", []) => requests.may_alias = true,
            ("transparent_union", []) => requests.is_transparent = true,
            ("gnu_inline", []) => requests.is_gnu_inline = true,
            ("cleanup", [function]) => requests.cleanup = Some(function.clone()),
            ("mode", [mode]) => requests.integer_size = self.mode(mode),
            ("alias", [name]) => {
                requests.alias =
                    self.string_argument(name).map(|symbol| Name { symbol, span: name.span });
            }
            ("vector_size", [bytes]) => {
                requests.vector_size = self.vector_size(bytes).zip(Some(attribute.span))
            }
            ("weak", []) => attributes.is_weak = true,
            ("used", []) => attributes.is_used = true,
            ("retain", []) => attributes.is_retained = true,
            ("externally_visible", []) => attributes.is_externally_visible = true,
            ("common", []) => attributes.is_common = Some(true),
            ("nocommon", []) => attributes.is_common = Some(false),
            ("noinit", []) => attributes.section = Some(Symbol::intern(".noinit")),
            ("persistent", []) => attributes.section = Some(Symbol::intern(".persistent")),
            ("no_reorder", []) => attributes.keeps_place = true,
            ("noplt", []) => attributes.avoids_stub = true,
            ("tls_model", [name]) => attributes.thread_model = self.thread_model(name),
            ("visibility", [name]) => attributes.visibility = self.visibility(name),
            ("section", [name]) => attributes.section = self.string_argument(name),
            ("constructor", priority @ ([] | [_])) => {
                attributes.constructor = self.priority(priority)
            }
            ("destructor", priority @ ([] | [_])) => {
                attributes.destructor = self.priority(priority)
            }
            ("always_inline", []) => {
                attributes.inlining = attributes.inlining.max(Inlining::Always)
            }
            ("noinline", []) => attributes.inlining = Inlining::Never,
            ("noclone", []) => attributes.no_clone = true,
            ("noipa", []) => {
                attributes.inlining = Inlining::Never;
                attributes.is_opaque = true;
            }
            ("pure", []) => attributes.effects = attributes.effects.max(Effects::ReadsOnly),
            ("const", []) => attributes.effects = Effects::None,
            ("noreturn" | "_Noreturn", []) => attributes.never_returns = true,
            ("returns_twice", []) => attributes.returns_twice = true,
            ("cold", []) => attributes.is_cold = true,
            ("no_stack_protector", []) => attributes.refuses_canary = true,
            ("stack_protect", []) => attributes.wants_canary = true,
            ("malloc", deallocator) => attributes.is_allocator |= deallocator.is_empty(),
            ("unused" | "maybe_unused", []) => advice.may_be_unused = true,
            ("warn_unused_result" | "nodiscard", _) => advice.result_matters = true,
            ("deprecated", reason @ ([] | [_])) => {
                advice.deprecation = self.reason(reason).map(Deprecation::Deprecated)
            }
            ("unavailable", reason @ ([] | [_])) => {
                advice.deprecation = self.reason(reason).map(Deprecation::Unavailable)
            }
            ("error", [text]) => {
                attributes.complaint = self.string_argument(text).map(Complaint::Error)
            }
            ("warning", [text]) => {
                attributes.complaint = self.string_argument(text).map(Complaint::Warning)
            }
            ("format", [style, string, first]) => advice.format = self.format(style, string, first),
            ("alloc_size", [size, times @ ..]) => {
                let times = times.first().and_then(|it| self.argument_position(it));
                attributes.allocation_size = self.argument_position(size).map(|size| (size, times));
            }
            ("nocf_check", []) => requests.is_untracked = true,
            ("nothrow", _) => attributes.never_unwinds = true,
            ("optimize", arguments) => {
                let list = self.option_list(arguments);
                self.optimization_options(&list, attribute.span, &mut attributes.options);
            }
            ("target", arguments) => {
                let list = self.option_list(arguments);
                self.machine_options(&list, attribute.span, &mut attributes.options);
            }
            (name, arguments) if self.asks_for_nothing(name, arguments) => {}
            (name, _) => self.other_attribute(name, attribute.span),
        }
    }

    fn other_attribute(&mut self, name: &str, span: Span) {
        match attribute_table::treatment(name) {
            Some(Treatment::Harmless) => {}
            Some(Treatment::Obeyed) => self
                .error(span, format!("the attribute `{name}` has the wrong number of arguments")),
            Some(Treatment::Refused) => {
                self.error(span, format!("the attribute `{name}` is not supported"))
            }
            None => {
                let message = format!("unknown attribute `{name}` is ignored");
                let warning = Diagnostic::warning(Warning::Attributes, span, message);
                self.report(warning.with_suggestion(name, attribute_table::accepted()));
            }
        }
    }

    /// Strings and numbers, joined by commas.
    fn option_list(&mut self, arguments: &[ast::Expr]) -> String {
        let mut options = Vec::new();
        for argument in arguments {
            if let ast::ExprKind::String(literal) = &argument.kind {
                options.push(self.text(literal));
            } else if let Some((level, _)) = self.integer_constant(argument, "a level") {
                options.push(level.to_string());
            }
        }
        options.join(",")
    }

    /// Whether this is a refused attribute with the one argument that turns it off.
    fn asks_for_nothing(&mut self, name: &str, arguments: &[ast::Expr]) -> bool {
        let off = match name {
            "function_return" | "indirect_branch" => "keep",
            "zero_call_used_regs" => "skip",
            "patchable_function_entry" => "0",
            _ => return false,
        };
        self.option_list(arguments).split(',').all(|argument| argument == off)
    }

    fn reason(&mut self, arguments: &[ast::Expr]) -> Option<Symbol> {
        match arguments.first() {
            Some(text) => self.string_argument(text),
            None => Some(Symbol::intern("")),
        }
    }

    fn thread_model(&mut self, argument: &ast::Expr) -> Option<ThreadModel> {
        match self.string_argument(argument)?.as_str() {
            "global-dynamic" | "local-dynamic" => Some(ThreadModel::Dynamic),
            "initial-exec" => Some(ThreadModel::InitialExec),
            "local-exec" => Some(ThreadModel::LocalExec),
            other => {
                self.error(argument.span, format!("`{other}` is no model of thread storage"));
                None
            }
        }
    }

    /// An alignment of zero asks for nothing.
    fn alignment(&mut self, bytes: &ast::Expr) -> Option<u64> {
        let (value, _) = self.integer_constant(bytes, "an alignment").filter(|it| it.0 != 0)?;
        if !(1..=ALIGNMENT_LIMIT).contains(&value) || value.count_ones() != 1 {
            self.error(
                bytes.span,
                format!("an alignment must be a power of two up to {ALIGNMENT_LIMIT}"),
            );
            return None;
        }
        Some(value as u64)
    }

    fn vector_size(&mut self, bytes: &ast::Expr) -> Option<u64> {
        let (value, _) = self.integer_constant(bytes, "the size of a vector")?;
        let size = u64::try_from(value).ok().filter(|it| it.is_power_of_two());
        if size.is_none() {
            self.error(bytes.span, "the size of a vector must be a power of two");
        }
        size
    }

    /// The attribute counts arguments from 1.
    fn argument_position(&mut self, number: &ast::Expr) -> Option<usize> {
        usize::try_from(self.integer_constant(number, "an argument's number")?.0 - 1).ok()
    }

    fn string_argument(&mut self, argument: &ast::Expr) -> Option<Symbol> {
        let ast::ExprKind::String(literal) = &argument.kind else {
            self.error(argument.span, "this argument must be a string literal");
            return None;
        };
        Some(Symbol::intern(&self.text(literal)))
    }

    fn visibility(&mut self, argument: &ast::Expr) -> Option<Visibility> {
        match self.string_argument(argument)?.as_str() {
            "default" => return Some(Visibility::Default),
            "protected" => return Some(Visibility::Protected),
            "hidden" | "internal" => return Some(Visibility::Hidden),
            _ => self.error(argument.span, "a visibility is `default`, `protected` or `hidden`"),
        }
        None
    }

    fn priority(&mut self, arguments: &[ast::Expr]) -> Option<u16> {
        let Some(argument) = arguments.first() else { return Some(u16::MAX) };
        let priority = u16::try_from(self.integer_constant(argument, "a priority")?.0).ok();
        if priority.is_none() {
            self.error(argument.span, "a priority lies between 0 and 65535");
        }
        priority
    }

    fn mode(&mut self, argument: &ast::Expr) -> Option<(u64, Span)> {
        let size = match word(argument) {
            "QI" | "byte" => 1,
            "HI" => 2,
            "SI" => 4,
            "DI" | "word" | "pointer" | "unwind_word" => 8,
            "TI" => 16,
            other => {
                self.error(argument.span, format!("the machine mode `{other}` is not supported"));
                return None;
            }
        };
        Some((size, argument.span))
    }

    fn format(
        &mut self,
        style: &ast::Expr,
        string: &ast::Expr,
        first: &ast::Expr,
    ) -> Option<Format> {
        let style = match word(style) {
            "printf" | "gnu_printf" => FormatStyle::Printf,
            "scanf" | "gnu_scanf" => FormatStyle::Scanf,
            _ => return None,
        };
        let mut position =
            |it| usize::try_from(self.integer_constant(it, "an argument's number")?.0).ok();
        Some(Format { style, string: position(string)?, first: position(first)? })
    }
}

/// Inside a declarator, these apply to the type there. All others pass on to the declaration.
fn describes_type(attribute: &Attribute) -> bool {
    matches!(attribute.name.symbol.as_str(), "aligned" | "may_alias")
}

/// An argument that is a bare word, without its protective underscores.
fn word(argument: &ast::Expr) -> &'static str {
    match argument.kind {
        ast::ExprKind::Name(name) => name.symbol.as_str().trim_matches('_'),
        _ => "",
    }
}
