//! One function: the state of the walk over its body, its start and its end.
//!
//! The walk keeps a *current block* and appends to it. A jump or a return finishes that block, and
//! then there is none until the walk enters the next. Code that comes in between, which nothing
//! can reach, gets a block all the same and is swept away at the end.

use glass_source::{Span, Symbol};
use glass_ssa::{Block, Builder, Func, GlobalKind, Meaning, Op, Position, Type, Value};
use glass_typeck::hir::{self, Expr, FloatRules, GlobalId, LocalId};
use glass_typeck::types::{Type as CType, Types};
use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashSet;

use crate::Context;
use crate::exit::Exits;
use crate::expression::Rvalue;
use crate::jump::Jumps;
use crate::lifetime::Lifetimes;
use crate::place::Location;
use crate::scope::Scopes;
use crate::types::{is_passed_by_address, passed_type, signature, with_tracking};

/// The slot of each local that has been mentioned so far.
pub type Slots = IndexVec<LocalId, Option<Value>>;

/// The walk over one function's body.
pub struct Lowering<'a, 'unit> {
    pub context: &'a mut Context<'unit>,
    pub types: &'a Types,
    pub id: GlobalId,
    pub source: &'a hir::Function,
    pub func: Func,
    /// Where the next instruction goes.
    pub current: Option<Block>,
    pub slots: Slots,
    /// The last of the parameters and slots with which the entry block starts.
    pub last_slot: Option<Value>,
    /// Where the caller wants a result that is not a scalar.
    result_address: Option<Value>,
    pub scopes: Scopes<'a>,
    pub exits: Exits,
    pub lifetimes: Lifetimes,
    pub jumps: Jumps,
    /// The loads that only fetch the neighbours of a bit-field or a lane that is being stored.
    pub bit_field_merges: FxHashSet<Value>,
}

/// Translates the definition of a function.
pub fn lower_function(
    context: &mut Context,
    id: GlobalId,
    source: &hir::Function,
) -> (Func, Slots) {
    let (types, global) = (&context.unit.types, &context.unit.globals[id]);
    let declared = types.signature(global.ty).expect("a function has a function type");
    let parameters = source.parameters.iter().map(|parameter| parameter.passed_as);
    let variadic = declared.is_variadic.then_some(source.parameters.len());
    let signature =
        signature(types, declared.result, parameters, variadic, context.options.features);
    let signature = with_tracking(types, global.ty, signature);
    let func = Func::new(global.symbol, signature, source.span);

    let mut lowering = Lowering {
        context,
        types,
        id,
        source,
        current: Some(func.entry()),
        func,
        slots: index_vec![None; source.locals.len()],
        last_slot: None,
        result_address: None,
        scopes: Scopes::default(),
        exits: Exits::default(),
        lifetimes: Lifetimes::default(),
        jumps: Jumps::new(source),
        bit_field_merges: FxHashSet::default(),
    };
    lowering.receive_arguments(declared.result, global.span);
    lowering.block(&source.body);
    let end = lowering.current;
    if end.is_some() {
        lowering.return_statement(None, source.body.end);
    }
    lowering.finish_jumps();
    lowering.finish_exits();
    lowering.func.remove_unreachable_blocks();
    end.into_iter().for_each(|end| lowering.warn_about_missing_return(end));
    lowering.warn_about_uninitialized_reads();
    lowering.mark_restrict_parameters();
    lowering.mark_lifetimes();
    match source.float_rules {
        FloatRules::Relaxed => lowering.func.ignore_float_exceptions(),
        FloatRules::Trapping => {}
        FloatRules::Strict => lowering.use_float_environment(),
    }
    if source.regroups_floats {
        lowering.func.permit_regrouping();
    }
    (lowering.func, lowering.slots)
}

impl<'a> Lowering<'a, '_> {
    /// The library's mathematics uses the environment too, so a call of `sqrt` must stay a call.
    fn use_float_environment(&mut self) {
        self.func.make_floats_strict();
        for value in self.func.all_instructions().filter(|&it| self.func.ty(it).is_float()) {
            if let Some(callee) = self.func.callee(value)
                && let GlobalKind::Function(function) =
                    &mut self.context.module.globals[&callee].kind
            {
                function.meaning = Meaning::NoBuiltin;
            }
        }
    }

    /// Stores each argument in its parameter, which from then on is a variable like any other.
    fn receive_arguments(&mut self, result: CType, span: Span) {
        let features = self.context.options.features;
        let mut position = 0..;
        let mut next_param = |this: &mut Self, ty, span| {
            let index = position.next().expect("the positions do not run out");
            this.add_to_entry(Op::Param(index), ty, span)
        };
        if is_passed_by_address(self.types, result, features) {
            self.result_address = Some(next_param(self, Type::Ptr, span));
        }
        let mut arguments = Vec::new();
        for parameter in &self.source.parameters {
            let ty = passed_type(self.types, parameter.passed_as, features).unwrap_or(Type::Ptr);
            arguments.push(next_param(self, ty, self.source.locals[parameter.local].span));
        }

        for (parameter, argument) in self.source.parameters.iter().zip(arguments) {
            let local = &self.source.locals[parameter.local];
            self.func.set_value_name(argument, local.name);
            let passed = self.received(argument, parameter.passed_as, local.span);
            let value = self.convert(passed, parameter.passed_as, local.ty, local.span);
            let variable = self.variable(parameter.local, local.span);
            self.write_unshared(variable, value);
        }
    }

    /// The result is computed first, for a cleanup function may change what it is computed from.
    pub fn return_statement(&mut self, result: Option<&'a Expr>, span: Span) {
        let value = match (result, self.result_address) {
            (Some(result), Some(address)) => {
                self.evaluate_into(result, Location::passed(self.types, address, result.ty, span));
                Rvalue::Void
            }
            (Some(result), None) => self.value(result),
            (None, _) => Rvalue::Void,
        };
        // Omitting the result is an error only if the caller uses it.
        let result = self.func.signature.results.first().copied().map(|ty| match value {
            Rvalue::Scalar(value) => value,
            _ => self.func.undef(ty),
        });
        self.leave_function(result, span);
    }

    /// Adds a parameter or a slot to those at the start of the function.
    pub fn add_to_entry(&mut self, op: Op, ty: Type, span: Span) -> Value {
        let entry = self.func.entry();
        let next = self.last_slot.map_or(self.func.first(entry), |last| self.func.next(last));
        let position = next.map_or(Position::End(entry), Position::Before);
        *self.last_slot.insert(self.func.insert(position, op, ty, &[], span))
    }

    /// A builder for the next instruction, which comes from the source text `span`.
    pub fn at(&mut self, span: Span) -> Builder<'_> {
        let block = self.current_block();
        self.func.build(Position::End(block), span)
    }

    /// The block being written, which is a new one if the last is finished.
    pub fn current_block(&mut self) -> Block {
        *self.current.get_or_insert_with(|| self.func.add_block(None))
    }

    /// A block to be entered later, named for the part that it plays.
    pub fn new_block(&mut self, label: impl Into<Symbol>) -> Block {
        self.func.add_block(Some(label.into()))
    }

    /// Goes on in `block`. If the current block is not finished, it falls into that one.
    pub fn enter(&mut self, block: Block, span: Span) {
        self.jump(block, span);
        self.current = Some(block);
    }

    /// Finishes the current block, if there is one, with a jump.
    pub fn jump(&mut self, target: Block, span: Span) {
        if self.current.is_some() {
            self.terminate(Op::Jump, &[], &[target], span);
        }
    }

    /// Finishes the current block.
    pub fn terminate(&mut self, op: Op, args: &[Value], targets: &[Block], span: Span) {
        self.at(span).terminate(op, args, targets);
        self.current = None;
    }

    /// A phi in the block just entered. `values` are in the order in which its edges were made.
    pub fn phi(&mut self, values: &[Value], span: Span) -> Value {
        let ty = self.func.ty(values[0]);
        self.at(span).emit(Op::Phi, ty, values)
    }
}
