//! Calls.
//!
//! Nothing here knows which register takes which argument. A scalar is passed as a value and
//! anything else by its address, and the call's signature tells the back end what is there:
//!
//! ```text
//! struct Point middle(struct Point a, int n);       call middle(room for the result, &a, n)
//! ```

use glass_source::{Diagnostic, Span, Warning};
use glass_ssa::{Flags, Linkage, Op, UnwantedCall, Value, features_of};
use glass_target::library::Library;
use glass_target::{Extensions, Features};
use glass_typeck::hir::{self, Complaint, Definition, Expr, ExprKind, FloatRules, PlaceKind};
use glass_typeck::types::Type as CType;

use crate::expression::Rvalue;
use crate::function::Lowering;
use crate::place::Location;
use crate::types::{is_passed_by_address, signature, with_tracking};

impl<'a> Lowering<'a, '_> {
    /// `callee(arguments)`, which is the expression `call`.
    pub fn call(&mut self, callee: &'a Expr, arguments: &'a [Expr], call: &Expr) -> Rvalue {
        if is_passed_by_address(self.types, call.ty, self.shared_features(callee)) {
            let result = self.temporary(call.ty, call.span);
            self.call_into(callee, arguments, call, Some(result.address));
            return self.read(result);
        }
        if let Some(result) = self.known_result(callee, arguments, call) {
            return Rvalue::Scalar(result);
        }
        let result = self.call_into(callee, arguments, call, None);
        if call.ty.is_void() { Rvalue::Void } else { Rvalue::Scalar(result) }
    }

    /// `sqrt(2.0)` is a constant at every level, for programs count on linking it without `-lm`.
    fn known_result(&mut self, callee: &Expr, arguments: &'a [Expr], call: &Expr) -> Option<Value> {
        let is_literal = |it: &Expr| matches!(it.kind, ExprKind::Float(_)) && it.ty == call.ty;
        if arguments.is_empty() || !arguments.iter().all(is_literal) {
            return None;
        }
        let global = self.known_callee(callee).filter(|global| global.definition.is_none())?;
        if !self.context.options.builtins || self.source.float_rules == FloatRules::Strict {
            return None;
        }
        let function = Library::named(global.symbol.as_str())?;
        let numbers: Vec<Value> = arguments.iter().map(|it| self.scalar(it)).collect();
        let ty = self.func.ty(numbers[0]);
        let bits = self.func.fold_call(function, ty, &numbers)?;
        Some(self.func.constant(ty, bits))
    }

    /// Makes a call. If its result is not a scalar, it goes to `result_address`.
    pub fn call_into(
        &mut self,
        callee: &'a Expr,
        arguments: &'a [Expr],
        call: &Expr,
        result_address: Option<Value>,
    ) -> Value {
        let known = self.known_callee(callee);
        let features = self.shared_features(callee);
        let mut operands = Vec::with_capacity(arguments.len() + 2);
        operands.push(self.scalar(callee));
        operands.extend(result_address);
        operands.extend(arguments.iter().map(|argument| self.argument(argument, features)));

        let variadic = self.named_parameters(callee, arguments.len());
        let types = arguments.iter().map(|argument| argument.ty);
        let signature = signature(self.types, call.ty, types, variadic, features);
        let signature = with_tracking(self.types, self.pointee(callee.ty), signature);
        let mut result =
            self.at(call.span).emit(Op::Call(signature), signature.result_type(), &operands);

        if let Some(global @ hir::Global { attributes, .. }) = known {
            self.note_if_unwanted(global, call.span);
            if attributes.inlining == hir::Inlining::Always {
                let name = global.name.unwrap_or(global.symbol);
                self.check_extensions(name.as_str(), attributes.options.features.added, call.span);
            }
            let flag = |is_set, flag| if is_set { flag } else { Flags::NONE };
            let twice = flag(attributes.returns_twice, Flags::RETURNS_TWICE);
            self.func.set_flags(result, twice | flag(attributes.is_cold, Flags::COLD));
        }
        if known.is_some_and(|callee| self.passes_wrapper_by(callee)) {
            self.func.set_flags(result, self.func.flags(result) | Flags::EXTERNAL);
        }
        if self.context.options.unwinding && known.is_none_or(|callee| self.may_unwind(callee)) {
            result = self.clean_up_if_unwound(result, call.span);
        }
        if known.is_some_and(|callee| callee.attributes.never_returns) {
            self.terminate(Op::Unreachable, &[], &[], call.span);
        }
        result
    }

    /// The attributes `error` and `warning` belong to a name in C, and not to its symbol: glibc
    /// declares one function both with and without them. So it is the call that is noted.
    fn note_if_unwanted(&mut self, callee: &hir::Global, span: Span) {
        let Some(complaint) = callee.attributes.complaint else { return };
        let name = callee.name.unwrap_or(callee.symbol);
        let complaint = match complaint {
            Complaint::Error(text) => {
                Diagnostic::error(span, format!("`{name}` must not be called: {text}"))
            }
            Complaint::Warning(text) => {
                let message = format!("`{name}` should not be called: {text}");
                Diagnostic::warning(Warning::AttributeWarning, span, message)
            }
        };
        self.context.module.unwanted_calls.push(UnwantedCall { callee: callee.symbol, complaint });
    }

    /// An instruction, or a function that must be inlined, can use only what this function can.
    pub fn check_extensions(&mut self, name: &str, extensions: Extensions, span: Span) {
        let needed = Features { extensions, ..Features::BASELINE };
        let Some(lacking) = self.context.options.features.first_lacking(needed) else { return };
        let extension = lacking.name();
        let message = format!("`{name}` needs {extension}, which `{}` may not use", self.func.name);
        let help = format!(
            "compile with `-m{extension}`, or give the function `__attribute__((target(\"{extension}\")))`"
        );
        self.context.diagnostics.report(Diagnostic::error(span, message).with_note(help));
    }

    /// The features that decide how vectors cross a call: the callee's, if it is seen to have fewer.
    /// Then the two agree, and a plain helper can be inlined into a function for a later processor.
    fn shared_features(&self, callee: &Expr) -> Features {
        let ours = self.context.options.features;
        let is_body =
            |global: &&hir::Global| matches!(global.definition, Some(Definition::Function(_)));
        let defined = self.known_callee(callee).filter(is_body);
        let Some(callee) = defined else { return ours };
        let theirs = features_of(callee.symbol, &self.context.module.globals);
        Features { extensions: Extensions::such_that(|it| ours.has(it) && theirs.has(it)), ..ours }
    }

    /// The call itself copies an aggregate, so one that lies in a variable can be passed from there.
    fn argument(&mut self, argument: &'a Expr, features: Features) -> Value {
        match &argument.kind {
            _ if !is_passed_by_address(self.types, argument.ty, features) => self.scalar(argument),
            ExprKind::Load(place)
                if !self.types.has_volatile_part(place.ty) && !place.ty.is_atomic() =>
            {
                let object = self.place(place);
                if object.access.align.bytes() >= self.types.own_align(argument.ty) {
                    return object.address;
                }
                let copy = self.temporary(argument.ty, argument.span);
                let value = self.read(object);
                self.write_unshared(copy, value);
                copy.address
            }
            _ => self.in_temporary(argument).address,
        }
    }

    /// The callee's side of [`Self::argument`]: the value that a parameter stands for.
    pub fn received(&mut self, param: Value, ty: CType, span: Span) -> Rvalue {
        match is_passed_by_address(self.types, ty, self.context.options.features) {
            true => self.read(Location::passed(self.types, param, ty, span)),
            false => Rvalue::Scalar(param),
        }
    }

    /// If the callee may be variadic, how many arguments come before its `...`.
    fn named_parameters(&self, callee: &Expr, arguments: usize) -> Option<usize> {
        let signature = |ty| self.types.signature(ty);
        let declared = signature(self.pointee(callee.ty)).expect("only a function can be called");
        if declared.has_prototype {
            return declared.is_variadic.then_some(declared.parameters.len());
        }
        // `int f()` says nothing, unless this unit has the definition.
        let defined = self.known_callee(callee).filter(|global| global.definition.is_some());
        let definition = defined.and_then(|global| signature(global.ty));
        definition.is_none_or(|definition| definition.is_variadic).then_some(arguments)
    }

    /// glibc wraps `read` in an inline function of that name, which calls the real `read` under
    /// another name in C. Both have the same symbol, so the call has to say which it means.
    fn passes_wrapper_by(&self, callee: &hir::Global) -> bool {
        let of_symbol = self.context.module.globals.get(&callee.symbol);
        of_symbol.is_some_and(|global| global.linkage == Linkage::InlineOnly)
            && (callee.definition.is_none() || callee.symbol == self.func.name)
    }

    fn may_unwind(&self, callee: &hir::Global) -> bool {
        !callee.attributes.returns_twice && self.context.function(callee).may_unwind()
    }

    fn known_callee(&self, callee: &Expr) -> Option<&'a hir::Global> {
        let ExprKind::Address(place) = &callee.kind else { return None };
        let PlaceKind::Global(id) = place.kind else { return None };
        Some(&self.context.unit.globals[id])
    }
}
