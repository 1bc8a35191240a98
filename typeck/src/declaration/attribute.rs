//! Attributes.
//!
//! Each is in one of four classes. Some are *obeyed*. Some are *hints*, which promise something
//! or ask for a warning, so that a program means the same without them. Some are *refused*, because
//! they would change its meaning and are not implemented. The rest are unknown, and get a warning.

use glass_parser::ast::{self, Attribute, Name, TypeOrExpr};
use glass_source::{Diagnostic, Span, Symbol, Warning};

use crate::checker::Checker;
use crate::hir::{Attributes, Effects, Inlining, Visibility};

const OBEYED: &str = "alias aligned always_inline cleanup cold const constructor deprecated \
    destructor format gnu_inline malloc may_alias maybe_unused mode nodiscard noinline noipa \
    no_stack_protector noreturn _Noreturn packed pure retain returns_twice section \
    transparent_union unused used vector_size visibility warn_unused_result weak";

const HINTS: &str = "access alloc_align alloc_size artificial assume assume_aligned cdecl common \
    counted_by designated_init error externally_visible fallthrough fd_arg fd_arg_read \
    fd_arg_write flatten format_arg gcc_struct hot leaf no_address_safety_analysis no_icf \
    no_instrument_function no_profile_instrument_function no_reorder no_sanitize \
    no_sanitize_address no_sanitize_thread no_sanitize_undefined no_split_stack nocf_check \
    noclone nocommon nonnull nonstring noplt nothrow optimize reproducible returns_nonnull \
    sentinel simd stack_protect sysv_abi target target_clones tls_model unavailable unsequenced \
    warning";

const REFUSED: &str = "copy force_align_arg_pointer ifunc interrupt ms_abi ms_struct naked \
    no_caller_saved_registers noinit scalar_storage_order symver weakref";

/// The greatest alignment that can be asked for, which is also the assembler's.
const ALIGNMENT_LIMIT: i128 = 1 << 28;

fn lists(list: &str, name: &str) -> bool {
    list.split(' ').any(|entry| entry == name)
}

/// Whether the attribute `name` is understood: the answer to `__has_attribute`.
pub fn has_attribute(name: &str) -> bool {
    let name = name.strip_prefix("__").and_then(|it| it.strip_suffix("__")).unwrap_or(name);
    lists(OBEYED, name) || lists(HINTS, name)
}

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
    /// With the reason, which may be empty.
    pub deprecation: Option<Symbol>,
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
        requests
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
            ("aligned", []) => requests.align = requests.align.max(Some(16)),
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
                requests.vector_size = self.alignment(bytes).zip(Some(attribute.span))
            }
            ("weak", []) => attributes.is_weak = true,
            ("used" | "retain", []) => attributes.is_used = true,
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
            ("noinline" | "noipa", []) => attributes.inlining = Inlining::Never,
            ("pure", []) => attributes.effects = attributes.effects.max(Effects::ReadsOnly),
            ("const", []) => attributes.effects = Effects::None,
            ("noreturn" | "_Noreturn", []) => attributes.never_returns = true,
            ("returns_twice", []) => attributes.returns_twice = true,
            ("cold", []) => attributes.is_cold = true,
            ("no_stack_protector", []) => attributes.refuses_canary = true,
            ("malloc", deallocator) => attributes.is_allocator |= deallocator.is_empty(),
            ("unused" | "maybe_unused", []) => advice.may_be_unused = true,
            ("warn_unused_result" | "nodiscard", _) => advice.result_matters = true,
            ("deprecated", []) => advice.deprecation = Some(Symbol::intern("")),
            ("deprecated", [reason]) => advice.deprecation = self.string_argument(reason),
            ("format", [style, string, first]) => advice.format = self.format(style, string, first),
            ("optimize", options) => options.iter().for_each(|it| self.optimization_option(it)),
            ("nothrow" | "leaf" | "nonnull", _) => {}
            (name, _) => self.other_attribute(name, attribute.span),
        }
    }

    fn other_attribute(&mut self, name: &str, span: Span) {
        if lists(HINTS, name) {
            return;
        }
        self.report(if lists(OBEYED, name) {
            Diagnostic::error(
                span,
                format!("the attribute `{name}` has the wrong number of arguments"),
            )
        } else if lists(REFUSED, name) {
            Diagnostic::error(span, format!("the attribute `{name}` is not supported"))
        } else {
            Diagnostic::warning(
                Warning::Attributes,
                span,
                format!("unknown attribute `{name}` is ignored"),
            )
            .with_suggestion(name, OBEYED.split(' ').chain(HINTS.split(' ')))
        });
    }

    /// Most options of `optimize` are about speed, but a few change what a function means.
    fn optimization_option(&mut self, option: &ast::Expr) {
        let ast::ExprKind::String(literal) = &option.kind else { return };
        let text = self.text(literal);
        let changes = ["wrapv", "trapv", "no-strict-aliasing", "no-strict-overflow"];
        if let Some(name) = changes.into_iter().find(|name| text.contains(name)) {
            let error = Diagnostic::error(
                option.span,
                format!("`{name}` is not supported for one function"),
            );
            self.report(error.with_note(format!("compile the whole file with `-f{name}`")));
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

/// An argument that is a bare word, without its protective underscores.
fn word(argument: &ast::Expr) -> &'static str {
    match argument.kind {
        ast::ExprKind::Name(name) => name.symbol.as_str().trim_matches('_'),
        _ => "",
    }
}
