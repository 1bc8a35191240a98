//! The attributes `optimize` and `target`, and the pragmas of the same names: options of the
//! command line, given to one function.
//!
//! Most of them only tune the optimizer, or permit instructions that we then do not use. The ones
//! that forbid something, or change what the function means, are obeyed or refused.

use glass_parser::ast;
use glass_source::Span;

use crate::checker::Checker;
use crate::hir::FunctionOptions;

/// The beginnings of the options of `optimize` that change meaning, and that we lack.
const REFUSED_OPTIMIZATIONS: &str = "trapv wrapv-pointer pack-struct short-enums short-wchar \
    single-precision-constant non-call-exceptions exceptions \
    pcc-struct-return trivial-auto-var-init=zero trivial-auto-var-init=pattern harden- \
    stack-check patchable-function-entry";

fn begins_with_any(option: &str, beginnings: &str) -> bool {
    beginnings.split(' ').any(|beginning| option.starts_with(beginning))
}

impl Checker<'_> {
    /// What `#pragma GCC optimize` and `#pragma GCC target` say of a function defined under them.
    pub(super) fn options_by_pragma(&mut self, specifiers: &ast::Specifiers) -> FunctionOptions {
        let mut options = FunctionOptions::default();
        if let Some(list) = specifiers.options.optimize {
            self.optimization_options(list.symbol.as_str(), list.span, &mut options);
        }
        if let Some(list) = specifiers.options.target {
            self.machine_options(list.symbol.as_str(), list.span, &mut options);
        }
        options
    }

    /// Reads a list with commas, such as `O2,no-strict-aliasing`.
    pub(super) fn optimization_options(
        &mut self,
        list: &str,
        span: Span,
        options: &mut FunctionOptions,
    ) {
        for written in list.split(',').map(str::trim) {
            let option = written.strip_prefix("-f").unwrap_or(written.trim_start_matches('-'));
            let name = option.strip_prefix("no-").unwrap_or(option);
            let is_on = name == option;
            match name {
                "O0" | "0" => options.optimizes = Some(false),
                "Ofast" => {
                    options.optimizes = Some(true);
                    options.set_fast_math(true);
                }
                _ if name.starts_with(|it: char| it == 'O' || it.is_ascii_digit()) => {
                    options.optimizes = Some(true);
                }
                "wrapv" => options.signed_wraps = Some(is_on),
                "strict-overflow" => options.signed_wraps = Some(!is_on),
                "strict-aliasing" => options.strict_aliasing = Some(is_on),
                "trapping-math" => options.trapping_math = Some(is_on),
                "associative-math" => options.associative_math = Some(is_on),
                "fast-math" | "unsafe-math-optimizations" => options.set_fast_math(is_on),
                "rounding-math" | "signaling-nans" if is_on => options.strict_floats = Some(true),
                "omit-frame-pointer" => options.frame_pointer = Some(!is_on),
                "stack-protector" | "stack-protector-strong" | "stack-protector-all" => {
                    options.canary = Some(is_on);
                }
                _ if is_on && begins_with_any(name, REFUSED_OPTIMIZATIONS) => {
                    self.error(span, format!("`{name}` is not supported for one function"));
                }
                _ => {}
            }
        }
    }

    /// Reads a list with commas, such as `sse4.2,popcnt`.
    pub(super) fn machine_options(
        &mut self,
        list: &str,
        span: Span,
        options: &mut FunctionOptions,
    ) {
        let names = &self.types.target.features;
        for option in list.split(',').map(str::trim).filter(|option| !option.is_empty()) {
            match names.attribute(option) {
                Some(switch) => options.features = switch.or(options.features),
                None => self.error(span, format!("`target(\"{option}\")` is not supported")),
            }
        }
    }
}

impl FunctionOptions {
    fn set_fast_math(&mut self, is_on: bool) {
        self.trapping_math = Some(!is_on);
        self.associative_math = Some(is_on);
    }

    /// These options, and those of `earlier` where these say nothing.
    pub(super) fn or(self, earlier: FunctionOptions) -> FunctionOptions {
        FunctionOptions {
            optimizes: self.optimizes.or(earlier.optimizes),
            signed_wraps: self.signed_wraps.or(earlier.signed_wraps),
            strict_aliasing: self.strict_aliasing.or(earlier.strict_aliasing),
            trapping_math: self.trapping_math.or(earlier.trapping_math),
            associative_math: self.associative_math.or(earlier.associative_math),
            strict_floats: self.strict_floats.or(earlier.strict_floats),
            frame_pointer: self.frame_pointer.or(earlier.frame_pointer),
            canary: self.canary.or(earlier.canary),
            features: self.features.or(earlier.features),
        }
    }
}
