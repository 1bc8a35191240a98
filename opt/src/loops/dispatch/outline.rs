//! Outlining, the opposite of inlining: a loop becomes a function.
//!
//! What the loop takes from the code before it become parameters, and what the code after it takes
//! become results. If there are several ways out, one more result says which was taken.

use glass_source::Symbol;
use glass_ssa::{
    Block, Builder, Case, Conversion, Edge, Effects, Func, Global, GlobalKind, Inlining, Intern,
    Likelihood, Op, Param, Position, Signature, SsaRepair, Type, Value,
};
use glass_target::Extension;
use indexmap::IndexSet;

use crate::analysis::shape::Shape;

/// As many results as any target returns in registers.
const MOST_RESULTS: usize = 4;

/// How many instructions deep an input is computed again, and not passed. The copy then still sees
/// that `p + 1` is next to `p`, and that a widened byte is small.
const DEEPEST: u32 = 6;

/// What crosses the border of a loop.
pub struct Outline {
    inputs: IndexSet<Value>,
    /// What is computed from those again, each after its operands.
    repeated: IndexSet<Value>,
    outputs: Vec<Value>,
}

/// Whether a loop has nothing that ties it to its function's frame.
pub fn is_possible(func: &Func, shape: &Shape) -> bool {
    shape.instructions(func).all(|value| match func.op(value) {
        Op::Load(_) | Op::Store(_) | Op::MemCopy(_) | Op::MemSet(_) | Op::Phi => true,
        Op::Call(signature) => {
            !signature.catches && !func.flags(value).contains(glass_ssa::Flags::RETURNS_TWICE)
        }
        Op::IndirectJump(_) => false,
        op => op.is_pure() || op.is_terminator(),
    })
}

/// Makes the copy of a function's global fit for an outlined loop that uses an extension.
pub fn describe(global: &mut Global, extension: Extension) {
    let GlobalKind::Function(function) = &mut global.kind else {
        unreachable!("it is a function's")
    };
    function.features = function.features.with(extension);
    function.inlining = Inlining::Never;
    function.effects = Effects::Any;
    function.summary = None;
    function.no_return = false;
    function.allocation_size = None;
    function.interposable = false;
}

impl Outline {
    pub fn of(func: &Func, shape: &Shape) -> Option<Outline> {
        let is_output = |&value: &Value| shape.uses_outside(func, value).next().is_some();
        let outputs: Vec<Value> = shape.instructions(func).filter(is_output).collect();
        let mut outline = Outline { inputs: IndexSet::new(), repeated: IndexSet::new(), outputs };
        for value in shape.instructions(func) {
            for &arg in func.args(value).iter().filter(|&&it| !shape.defines(func, it)) {
                outline.bring_in(func, arg, DEEPEST);
            }
        }
        let is_simple = |&value: &Value| {
            (1..=64).contains(&func.ty(value).bits()) && !func.ty(value).is_vector()
        };
        let fits = outline.outputs.len() + usize::from(shape.exits.len() > 1) <= MOST_RESULTS;
        (fits && outline.inputs.iter().chain(&outline.outputs).all(is_simple)).then_some(outline)
    }

    fn bring_in(&mut self, func: &Func, value: Value, depth: u32) {
        if func.op(value).is_immediate()
            || self.inputs.contains(&value)
            || self.repeated.contains(&value)
        {
            return;
        }
        let is_cheap = match func.op(value) {
            Op::Binary(op) => !op.is_float() && !op.is_division(),
            Op::PtrAdd | Op::Convert(Conversion::ZeroExtend | Conversion::SignExtend) => true,
            _ => false,
        };
        if !is_cheap || depth == 0 {
            self.inputs.insert(value);
            return;
        }
        for &arg in func.args(value) {
            self.bring_in(func, arg, depth - 1);
        }
        self.repeated.insert(value);
    }

    /// A function that is only the loop. It starts as a copy of the whole, and so keeps its history.
    pub fn function(&self, original: &Func, shape: &Shape, name: Symbol) -> Func {
        let mut func = original.clone();
        let span = shape.span.before();
        let passed = |&value: &Value| passed_as(original.ty(value));
        let mut results: Vec<Type> = self.outputs.iter().map(passed).collect();
        results.extend((shape.exits.len() > 1).then_some(Type::I32));
        let params = self.inputs.iter().map(|it| Param::Scalar(passed(it), None)).collect();
        func.name = name;
        func.signature = Intern::new(Signature { params, results, ..Signature::default() });
        func.begin_chore("loops outlined", span, |_| {
            glass_ssa::Remark::routine("the rest of the function goes")
        });

        // The entry block gets the new parameters, and leads straight to the loop.
        let entry = func.entry();
        let old: Vec<Value> =
            func.instructions(entry).filter(|it| !func.op(*it).is_terminator()).collect();
        for (position, &input) in (0..).zip(&self.inputs) {
            let mut builder = func.build(Position::End(entry), span);
            let param = builder.emit(Op::Param(position), passed(&input), &[]);
            let param = builder.convert(Conversion::Truncate, original.ty(input), param);
            func.set_value_name(param, original.value_name(input));
            func.replace_uses(input, param);
        }
        for &value in &self.repeated {
            func.move_to(value, Position::End(entry));
        }
        for value in old.into_iter().rev().filter(|it| !self.repeated.contains(it)) {
            func.delete(value);
        }
        let first_values = func.phi_args(shape.entry);
        func.terminate(entry, Op::Jump, &[], &[shape.header], span);
        func.redirect(Edge::new(entry, 0), shape.header, &first_values);

        // Each exit returns. What has not been computed on the way there is not wanted there.
        for (number, &exit) in (0..).zip(&shape.exits) {
            let block = func.add_block(None);
            func.redirect(exit, block, &[]);
            let mut builder = func.build(Position::End(block), span);
            let mut results = Vec::new();
            for &output in &self.outputs {
                results.push(match shape.must_pass(original.home(output), exit.from) {
                    true => builder.convert(Conversion::ZeroExtend, passed(&output), output),
                    false => builder.func.undef(passed(&output)),
                });
            }
            results.extend((shape.exits.len() > 1).then(|| builder.int(Type::I32, number)));
            builder.terminate(Op::Return, &results, &[]);
        }
        func.remove_unreachable_blocks();
        func
    }

    /// Calls the function in place of the loop, unless that `is_short` or the processor lacks the extension.
    pub fn call_if(
        &self,
        func: &mut Func,
        shape: &Shape,
        is_short: Value,
        extension: Extension,
        callee: &Func,
    ) {
        let span = shape.span.before();
        let plain = func.split_edge(shape.entry);
        let asking = func.add_block(None);
        let block = func.add_block(Some("dispatch".into()));
        func.build(Position::End(shape.preheader()), span).branch(is_short, plain, asking);
        let mut builder = func.build(Position::End(asking), span);
        let is_there = builder.emit(Op::Supports(extension.name().into()), Type::I1, &[]);
        builder.terminate(Op::Branch(Likelihood::Likely), &[is_there], &[block, plain]);

        let results = self.call(&mut func.build(Position::End(block), span), callee);
        leave_as_told(func, shape, block, results.get(self.outputs.len()).copied());

        // Each output now has two definitions.
        for (&output, &result) in self.outputs.iter().zip(&results) {
            let ty = func.ty(output);
            let result =
                func.build(Position::End(block), span).convert(Conversion::Truncate, ty, result);
            let mut repair = SsaRepair::new(output);
            repair.define(func.home(output), output);
            repair.define(block, result);
            for link in shape.uses_outside(func, output).collect::<Vec<_>>() {
                repair.repair_use(func, link);
            }
        }
    }

    fn call(&self, builder: &mut Builder, callee: &Func) -> Vec<Value> {
        let mut args = Vec::new();
        for &input in &self.inputs {
            args.push(builder.convert(
                Conversion::ZeroExtend,
                passed_as(builder.func.ty(input)),
                input,
            ));
        }
        let address = builder.func.global(callee.name);
        let call = builder.call(callee.signature, address, &args);
        if builder.func.ty(call) != Type::Tuple {
            return vec![call; callee.signature.results.len()];
        }
        let types = (0..).zip(&callee.signature.results);
        types.map(|(position, &ty)| builder.emit(Op::Extract(position), ty, &[call])).collect()
    }
}

/// Ends a block by going where the exit with this number goes, or the only one.
fn leave_as_told(func: &mut Func, shape: &Shape, block: Block, number: Option<Value>) {
    let targets: Vec<Block> = shape.exits.iter().map(|&exit| func.target(exit)).collect();
    let operands: Vec<_> = shape.exits.iter().map(|&exit| func.phi_args(exit)).collect();
    let cases = (1..targets.len() as i128).map(|it| Case { low: it, high: it }).collect();
    let op = if number.is_some() { Op::Switch(Intern::new(cases)) } else { Op::Jump };
    func.terminate(block, op, number.as_slice(), &targets, shape.span.before());
    for (index, operands) in operands.iter().enumerate() {
        func.redirect(Edge::new(block, index), targets[index], operands);
    }
}

/// A truth value cannot cross a call.
fn passed_as(ty: Type) -> Type {
    if ty == Type::I1 { Type::I32 } else { ty }
}
