//! Watching a run, as a debugger does.
//!
//! A [`Watcher`] is asked before each instruction whether the program may go on, and meanwhile can
//! look at the machine through a [`Glimpse`]. It changes nothing, so a watched run is the same as
//! any other.

use std::ops::ControlFlow;

use indexmap::IndexMap;

use super::machine::Machine;
use crate::text::constant;
use crate::{Edge, Func, Liveness, Op, Type, Value};

/// How many elements of an array are shown.
const SHOWN_ELEMENTS: u64 = 16;

/// Looks on while a program runs.
pub trait Watcher {
    /// An instruction other than a phi is about to run. To break ends the run with a fault of the
    /// kind [`Limit`](super::FaultKind::Limit), which has the given words.
    fn before(&mut self, glimpse: Glimpse<'_, '_>) -> ControlFlow<String>;

    /// Control passes along an edge.
    fn follow(&mut self, _func: &Func, _edge: Edge) {}
}

/// The machine, at rest between two instructions.
#[derive(Clone, Copy)]
pub struct Glimpse<'a, 'm>(pub(super) &'a Machine<'m>);

impl<'m> Glimpse<'_, 'm> {
    /// The function that is running.
    pub fn func(&self) -> &'m Func {
        self.0.frame().func
    }

    /// The instruction that runs next.
    pub fn next(&self) -> Value {
        self.0.frame().current
    }

    /// The functions that have been called and have not returned, outermost first.
    pub fn calls(&self) -> impl ExactSizeIterator<Item = &'m Func> {
        self.0.frames.iter().map(|frame| frame.func)
    }

    /// The values that matter here, each with what it holds: those that were live on entry to the
    /// block, and those that the block has computed so far.
    pub fn values(&self) -> Vec<(Value, String)> {
        let func = self.func();
        let block = func.home(self.next());
        let mut values = Liveness::new(func).live_in(block).to_vec();
        values.extend(func.instructions(block).take_while(|&value| value != self.next()));
        values.retain(|&value| {
            !matches!(func.ty(value), Type::Void | Type::Tuple)
                && !matches!(func.op(value), Op::Slot(_))
        });
        values.into_iter().map(|value| (value, self.held(value))).collect()
    }

    fn held(&self, value: Value) -> String {
        let ty = self.func().ty(value);
        if !ty.is_vector() {
            return self.spell(ty, self.0.operand(value));
        }
        let lanes = self.0.lanes(value).into_iter().map(|bits| self.spell(ty.lane(), bits));
        format!("<{}>", lanes.collect::<Vec<_>>().join(", "))
    }

    /// The function's slots and the variables that it reads or writes, each with its contents.
    pub fn variables(&self) -> Vec<(Value, String)> {
        let mut variables = Vec::new();
        for (variable, element) in element_types(self.func()) {
            let address = self.0.operand(variable) as u64;
            // A slot has no object until its instruction has run.
            if let Some(size) = self.0.memory.size_of(address) {
                variables.push((variable, self.contents(address, size, element)));
            }
        }
        variables
    }

    /// An object as one number, or as a list of numbers, or failing those as bytes.
    fn contents(&self, address: u64, size: u64, element: Option<Type>) -> String {
        let element = element.filter(|ty| size.is_multiple_of(ty.bytes()));
        let stride = element.map_or(1, Type::bytes);
        let count = size / stride;
        let mut words = Vec::new();
        for index in 0..count.min(SHOWN_ELEMENTS) {
            let bits = self.0.memory.load(address + index * stride, stride);
            let bits = bits.expect("the element is inside a live object");
            words.push(element.map_or_else(|| format!("{bits:02x}"), |ty| self.spell(ty, bits)));
        }
        if count > SHOWN_ELEMENTS {
            words.push("…".into());
        }
        match element {
            Some(_) if count == 1 => words.remove(0),
            Some(_) => format!("{{{}}}", words.join(", ")),
            None => format!("bytes {}", words.join(" ")),
        }
    }

    fn spell(&self, ty: Type, bits: u128) -> String {
        let place = self.0.memory.name_of(bits as u64).filter(|_| ty == Type::Ptr);
        place.unwrap_or_else(|| constant(ty, bits & ty.mask()).to_string())
    }
}

/// Memory has no types, so a variable is shown in the one type by which the function accesses it.
/// If there is none, or more than one, it has no type here.
fn element_types(func: &Func) -> IndexMap<Value, Option<Type>> {
    let mut accesses: IndexMap<Value, Vec<Type>> = IndexMap::new();
    for value in func.all_instructions() {
        match func.op(value) {
            Op::Slot(_) => _ = accesses.entry(value).or_default(),
            Op::Load(_) | Op::Store(_) | Op::LoadMasked | Op::StoreMasked => {
                let mut base = func.arg(value, 0);
                // Unreachable code may go round in a circle, so the climb is bounded.
                for _ in 0..func.value_limit() {
                    if func.op(base) != Op::PtrAdd {
                        break;
                    }
                    base = func.arg(base, 0);
                }
                if matches!(func.op(base), Op::Slot(_) | Op::Global(_)) {
                    accesses.entry(base).or_default().push(func.subject_type(value).lane());
                }
            }
            _ => {}
        }
    }
    let agreed = |types: &[Type]| types.first().copied().filter(|it| types.iter().all(|t| t == it));
    accesses.into_iter().map(|(variable, types)| (variable, agreed(&types))).collect()
}
