//! What a run looks like from outside, which is all that a pass must preserve.
//!
//! A pass is right if the function after it returns what it returned before, prints the same, makes
//! the same volatile accesses and calls to other modules in the same order, and leaves the same in
//! the variables that other modules can see. Where the original's behaviour was undefined, anything goes.

use glass_source::Symbol;

use super::Console;
use super::fault::{FaultKind, Stop};
use super::machine::Machine;
use crate::{Linkage, Module};

/// A run that takes more steps than this is taken to be endless.
const STEPS: u64 = 2_000_000;

/// The outward behaviour of one call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Behaviour {
    /// The bits of its results (after `exit`, the status), or the kind of fault and its message.
    pub outcome: Result<Vec<u128>, (FaultKind, String)>,
    /// What it printed.
    pub output: String,
    /// Its volatile and atomic accesses, and its calls to unknown functions, which return zero.
    pub events: Vec<String>,
    /// What the variables that other modules can name held when it returned.
    pub variables: Vec<(Symbol, Vec<u8>)>,
    /// Whether an instruction broke a promise of its flags, such as `nsw`.
    pub broke_promise: bool,
    /// How many instructions it ran.
    pub steps: u64,
}

/// Calls a function of a verified module, in a machine of its own.
pub fn observe(module: &Module, function: &str, arguments: &[u128]) -> Behaviour {
    let mut output = Vec::new();
    let (input, errors) = (&mut std::io::empty(), &mut std::io::sink());
    let mut seen = Behaviour {
        outcome: Ok(Vec::new()),
        output: String::new(),
        events: Vec::new(),
        variables: Vec::new(),
        broke_promise: false,
        steps: 0,
    };
    match Machine::new(module, Console { input, output: &mut output, errors }) {
        Ok(machine) => seen.record(machine, function, arguments),
        Err(fault) => seen.outcome = Err((fault.kind, fault.message)),
    }
    Behaviour { output: String::from_utf8_lossy(&output).into_owned(), ..seen }
}

impl Behaviour {
    /// Whether the program itself is at fault, or the interpreter cannot tell what it does.
    pub fn is_undefined(&self) -> bool {
        self.broke_promise
            || matches!(self.outcome, Err((FaultKind::Undefined | FaultKind::Unsupported, _)))
    }

    /// Whether an optimizer may turn a program that behaves like this into one that behaves like
    /// `after`. Of a run that was cut short, only the beginning is known.
    pub fn permits(&self, after: &Behaviour) -> bool {
        let same_so_far = self.events.iter().zip(&after.events).all(|(a, b)| a == b)
            && self.output.bytes().zip(after.output.bytes()).all(|(a, b)| a == b);
        let same_effects = self.events == after.events && self.output == after.output;
        match (&self.outcome, &after.outcome) {
            _ if self.is_undefined() => true,
            (Err((FaultKind::Limit, _)), _) => same_so_far,
            (Err((before, _)), Err((now, _))) => before == now && same_effects,
            (before, now) => before == now && same_effects && self.variables == after.variables,
        }
    }

    fn record(&mut self, mut machine: Machine, function: &str, arguments: &[u128]) {
        (machine.steps_left, machine.events) = (STEPS, Some(Vec::new()));
        self.outcome = match machine.call_by_name(function, arguments) {
            Ok(results) => Ok(results.to_vec()),
            Err(Stop::Exit(status)) => Ok(vec![(status as u32).into()]),
            Err(Stop::Fault(fault)) => Err((fault.kind, fault.message)),
        };
        for (&name, global) in &machine.module.globals {
            if let Some(variable) =
                global.variable().filter(|_| global.linkage != Linkage::Internal)
                && let Ok(bytes) =
                    machine.memory.read(machine.image.addresses[&name], variable.layout.size)
            {
                self.variables.push((name, bytes.to_vec()));
            }
        }
        self.events = machine.events.unwrap_or_default();
        self.broke_promise = machine.broke_promise;
        self.steps = STEPS - machine.steps_left;
    }
}
