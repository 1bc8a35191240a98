//! Format strings: a small language whose types C cannot see.
//!
//! `printf("%s", 42)` is a well-typed call that crashes. When the format is a literal, we read it as
//! `printf` will, and compare what each conversion takes with the argument that it will get.

use glass_source::{Diagnostic, Span, Warning};

use crate::checker::Checker;
use crate::declaration::{Format, FormatStyle};
use crate::hir::{Expr, ExprKind};
use crate::types::{FloatKind, IntegerKind, Type};

/// What one conversion takes from the arguments.
struct Wanted<'f> {
    conversion: &'f str,
    ty: Type,
    /// Whether it takes a pointer to `ty`. With `void`, any pointer will do.
    is_pointer: bool,
}

/// The library's headers leave it to the compiler to know these.
fn well_known(name: &str) -> Option<Format> {
    let (style, string) = match name {
        "printf" => (FormatStyle::Printf, 1),
        "fprintf" | "sprintf" | "dprintf" => (FormatStyle::Printf, 2),
        "snprintf" => (FormatStyle::Printf, 3),
        "scanf" => (FormatStyle::Scanf, 1),
        "fscanf" | "sscanf" => (FormatStyle::Scanf, 2),
        _ => return None,
    };
    Some(Format { style, string, first: string + 1 })
}

impl Checker<'_> {
    pub fn warn_about_format(&mut self, callee: &Expr, arguments: &[Expr]) -> Option<()> {
        let is_wanted =
            [Warning::Format, Warning::FormatSecurity].map(|it| self.diagnostics.is_enabled(it));
        let id = callee.addressed_global().filter(|_| is_wanted.contains(&true))?;
        let format =
            self.facts[id].advice.format.or_else(|| well_known(self.globals[id].name?.as_str()))?;
        let string = arguments.get(format.string.checked_sub(1)?)?;
        if format.first == arguments.len() + 1 {
            self.warn_about_variable_format(string);
        }
        let text =
            String::from_utf8_lossy(self.globals[string.addressed_global()?].string_bytes()?)
                .into_owned();
        // `%2$d` takes its arguments in any order.
        let mut given =
            arguments.get(format.first.checked_sub(1)?..).filter(|_| !text.contains('$'))?.iter();
        let wanted = match conversions(&text, format.style) {
            Ok(wanted) => wanted,
            Err(unknown) => {
                return self
                    .format_warning(string.span, format!("`{unknown}` is not a conversion"));
            }
        };
        for wanted in wanted {
            match given.next() {
                Some(argument) => self.check_formatted(&wanted, argument),
                None => {
                    return self.format_warning(
                        string.span,
                        format!("no argument is left for `{}`", wanted.conversion),
                    );
                }
            }
        }
        self.format_warning(
            given.next()?.span,
            "the format has no conversion for this argument".to_owned(),
        )
    }

    /// `printf(name)` obeys any `%` that `name` happens to hold. A `const` variable is trusted.
    fn warn_about_variable_format(&mut self, string: &Expr) {
        let place = match &string.kind {
            ExprKind::Convert(inner) => return self.warn_about_variable_format(inner),
            ExprKind::Load(place) | ExprKind::Address(place) => place,
            _ => return,
        };
        let is_literal =
            string.addressed_global().is_some_and(|id| self.globals[id].name.is_none());
        if !is_literal && !self.types.innermost_element(place.ty).is_const() {
            let warning = Diagnostic::warning(
                Warning::FormatSecurity,
                string.span,
                "this text is used as a format",
            );
            self.report(warning.with_note("to print it as it is, pass `\"%s\"` before it"));
        }
    }

    fn format_warning(&mut self, span: Span, message: String) -> Option<()> {
        self.warn(Warning::Format, span, message);
        None
    }

    /// A difference in sign alone is let pass.
    fn check_formatted(&mut self, wanted: &Wanted, argument: &Expr) {
        let actual =
            if wanted.is_pointer { self.types.pointee(argument.ty) } else { Some(argument.ty) };
        let integer = |ty| self.types.as_integer(ty).map(IntegerKind::to_unsigned);
        let fits = actual.is_some_and(|ty| {
            wanted.ty.is_void()
                || ty.same_shape(wanted.ty)
                || (integer(ty).is_some() && integer(ty) == integer(wanted.ty))
        });
        if !fits && !argument.ty.is_error() {
            let ty = if wanted.is_pointer { self.types.pointer_to(wanted.ty) } else { wanted.ty };
            let message = format!("`{}` needs {}", wanted.conversion, self.types.describe(ty));
            let caption = format!("this has type {}", self.types.describe(argument.ty));
            self.report(
                Diagnostic::warning(Warning::Format, argument.span, message).with_caption(caption),
            );
        }
    }
}

/// What a format takes, in order, or else its first conversion that makes no sense.
///
/// ```text
/// conversion = "%" { flag | digit | "." | "*" } { length } letter
/// ```
fn conversions(mut rest: &str, style: FormatStyle) -> Result<Vec<Wanted<'_>>, &str> {
    let mut wanted = Vec::new();
    while let Some(start) = rest.find('%').map(|at| &rest[at..]) {
        let after_flags = start[1..]
            .trim_start_matches(|it: char| it.is_ascii_digit() || "-+ #'.*I".contains(it));
        let is_length =
            |it: char| "hlLqjzt".contains(it) || (it == 'm' && style == FormatStyle::Scanf);
        let after_length = after_flags.trim_start_matches(is_length);
        let letter = after_length.chars().next().ok_or(start)?;
        rest = &after_length[letter.len_utf8()..];
        if letter == '[' {
            let set = rest.strip_prefix('^').unwrap_or(rest);
            rest = set.strip_prefix(']').unwrap_or(set).split_once(']').ok_or(start)?.1;
        }
        let conversion = &start[..start.len() - rest.len()];
        let stars = start[..start.len() - after_flags.len()].matches('*').count();
        let length = &after_flags[..after_flags.len() - after_length.len()];
        if style == FormatStyle::Printf {
            wanted.extend((0..stars).map(|_| Wanted {
                conversion,
                ty: Type::INT,
                is_pointer: false,
            }));
        }
        if !matches!(letter, '%' | 'm') && (style == FormatStyle::Printf || stars == 0) {
            let (ty, is_pointer) = argument_of(letter, length, style).ok_or(conversion)?;
            wanted.push(Wanted { conversion, ty, is_pointer });
        }
    }
    Ok(wanted)
}

/// `scanf` takes everything by pointer, so for it nothing is promoted.
fn argument_of(letter: char, length: &str, style: FormatStyle) -> Option<(Type, bool)> {
    let is_pointer = style == FormatStyle::Scanf || "spnS".contains(letter);
    let ty = match (letter, length) {
        ('p', _) => Type::VOID,
        _ if length.contains('m') => Type::VOID,
        ('s' | 'c' | '[', "") if is_pointer => Type::CHAR,
        ('s' | 'c' | '[', "" | "l") | ('S' | 'C', "") => Type::INT,
        ('d' | 'i' | 'o' | 'u' | 'x' | 'X' | 'b' | 'B' | 'n', _) => Type::integer(match length {
            "hh" if is_pointer => IntegerKind::Char,
            "h" if is_pointer => IntegerKind::Short,
            "" | "h" | "hh" => IntegerKind::Int,
            "l" | "j" | "z" | "t" => IntegerKind::Long,
            "ll" | "q" | "L" => IntegerKind::LongLong,
            _ => return None,
        }),
        _ if !"aAeEfFgG".contains(letter) => return None,
        (_, "") if is_pointer => Type::float(FloatKind::Float),
        (_, "" | "l") => Type::DOUBLE,
        (_, "L") => Type::float(FloatKind::LongDouble),
        _ => return None,
    };
    Some((ty, is_pointer))
}
