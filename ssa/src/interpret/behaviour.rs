//! What a run looks like from outside, which is all that a pass must preserve.
//!
//! A pass is right if the function after it returns what it returned before, prints the same, makes
//! the same volatile accesses and calls to other modules in the same order, and leaves the same in
//! the variables that other modules can see. Where the original's behaviour was undefined, anything
//! goes, so such a run can vouch for nothing, and a test must not count it.

use glass_source::{Span, Symbol};
use rustc_hash::FxHashSet;

use super::Console;
use super::fault::{FaultKind, Stop};
use super::machine::{Machine, words_in};
use super::memory::Storage;
use super::witness::Witness;
use crate::{Linkage, Module, Type};

/// A run that takes more steps than this is taken to be endless.
const STEPS: u64 = 100_000;

/// How many bytes a pointer parameter gets to point at.
const ROOM: u64 = 1024;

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
    /// Whether an instruction broke a promise of its flags or its alias class.
    pub broke_promise: bool,
    /// The functions of the module that it entered.
    pub functions: FxHashSet<Symbol>,
    /// How many instructions it ran.
    pub steps: u64,
}

/// Calls a function of a verified module, in a machine of its own.
///
/// The arguments are for the parameters that are no pointers. Each pointer gets a block of its own,
/// full of small `i32`s, which counts among the variables. A vector of over 16 bytes is given
/// and returned as several numbers, the lowest bytes first.
pub fn observe(module: &Module, function: &str, arguments: &[u128]) -> Behaviour {
    let mut output = Vec::new();
    let input = &mut std::io::empty();
    let errors = &mut std::io::sink();
    let mut seen = Behaviour {
        outcome: Ok(Vec::new()),
        output: String::new(),
        events: Vec::new(),
        variables: Vec::new(),
        broke_promise: false,
        functions: FxHashSet::default(),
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

    /// Whether this run shows that an optimizer may turn its program into one that behaves like
    /// `after`. An undefined run shows nothing. Of a run that was cut short, only the beginning is
    /// known.
    pub fn permits(&self, after: &Behaviour) -> bool {
        let starts_alike = |long: &Behaviour, short: &Behaviour| {
            long.events.starts_with(&short.events) && long.output.starts_with(&short.output)
        };
        let same_effects = self.events == after.events && self.output == after.output;
        match (&self.outcome, &after.outcome) {
            _ if self.is_undefined() => false,
            (_, Err((FaultKind::Undefined | FaultKind::Unsupported, _))) => false,
            (Err((FaultKind::Limit, _)), Err((FaultKind::Limit, _))) => {
                starts_alike(after, self) || starts_alike(self, after)
            }
            (Err((FaultKind::Limit, _)), _) => starts_alike(after, self),
            (Err((before, _)), Err((now, _))) => before == now && same_effects,
            (before, now) => before == now && same_effects && self.variables == after.variables,
        }
    }

    fn record(&mut self, mut machine: Machine, function: &str, arguments: &[u128]) {
        machine.steps_left = STEPS;
        machine.witness = Some(Witness::default());
        let (arguments, rooms) = with_pointers(&mut machine, function, arguments);
        self.outcome = match machine.call_by_name(function, &arguments) {
            Ok(results) => Ok(results.to_vec()),
            Err(Stop::Exit(status)) => Ok(vec![(status as u32).into()]),
            Err(Stop::Fault(fault)) => Err((fault.kind, fault.message)),
        };

        // Note what is left in the memory that the caller could look at.
        for (&name, global) in &machine.module.globals {
            let Some(variable) = global.variable() else { continue };
            if global.linkage == Linkage::Internal {
                continue;
            }
            let address = machine.image.addresses[&name];
            if let Ok(bytes) = machine.memory.read(address, variable.layout.size) {
                self.variables.push((name, bytes.to_vec()));
            }
        }
        for room in rooms {
            let bytes = machine.memory.read(room, ROOM).unwrap_or_default();
            self.variables.push((Symbol::intern("an argument's block"), bytes.to_vec()));
        }
        let witness = machine.witness.expect("it was put there above");
        self.events = witness.events;
        self.functions = witness.functions;
        self.broke_promise = witness.broke_promise;
        self.steps = STEPS - machine.steps_left;
    }
}

/// All the arguments of a call, and the blocks that its pointers lead to.
fn with_pointers(machine: &mut Machine, function: &str, numbers: &[u128]) -> (Vec<u128>, Vec<u64>) {
    let mut arguments = numbers.to_vec();
    let mut rooms = Vec::new();
    let params = machine.module.func(function).map_or(&[][..], |func| &func.signature.params);
    for (position, _) in params.iter().enumerate().filter(|(_, param)| param.ty() == Type::Ptr) {
        let room = machine.memory.allocate(ROOM, Storage::Heap, None, Span::NONE);
        let room = room.expect("there is room for a small block");
        let contents: Vec<u8> =
            (0..ROOM as u32 / 4).flat_map(|n| ((n + 3) % 7).to_le_bytes()).collect();
        machine.memory.write(room, &contents).expect("the block is that large");
        arguments.insert(words_in(&params[..position]).min(arguments.len()), room.into());
        rooms.push(room);
    }
    (arguments, rooms)
}
