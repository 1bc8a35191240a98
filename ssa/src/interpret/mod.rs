//! The interpreter: runs the IR directly, and checks everything that it does.
//!
//! It is the IR's definition in executable form. A program that behaves one way before a pass
//! and another way after it has found a bug in that pass, with no back end to share the blame.
//!
//! | Module | Its job |
//! |---|---|
//! | `machine` | Frames, and the loop that steps from instruction to instruction |
//! | `execute` | What each instruction does |
//! | `vectors` | The same for those on vectors, which may be of any size |
//! | `memory` | Objects, and the checks on every access |
//! | `image` | The module's globals, as objects |
//! | `libc` | Enough of C's library for small programs |
//! | `watch` | What a debugger can see of a run |
//! | `witness` | What is noted of a run, for the sake of comparing it |
//! | `behaviour` | What two runs must agree on |

mod behaviour;
mod execute;
mod fault;
mod image;
mod libc;
mod machine;
mod memory;
mod vectors;
mod watch;
mod witness;

use std::io::{Read, Write};

pub use behaviour::{Behaviour, observe};
pub use fault::{Fault, FaultKind};
pub use watch::{Glimpse, Watcher};

use crate::{Function, Module};
use fault::Stop;
use machine::Machine;

/// A program's three standard streams.
pub struct Console<'a> {
    /// Standard input.
    pub input: &'a mut dyn Read,
    /// Standard output.
    pub output: &'a mut dyn Write,
    /// Standard error.
    pub errors: &'a mut dyn Write,
}

/// How a program ended, when it did so of its own accord.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exit {
    /// What `main` returned, or what was passed to `exit`.
    pub status: i32,
    /// How many instructions ran. A phi is not counted, and a call to the library counts as one.
    pub instructions: u64,
}

/// Runs a verified module as a program, with `arguments` as its `argv`. To need more than
/// `most_instructions` is a fault.
pub fn run_main(
    module: &Module,
    arguments: &[&[u8]],
    console: Console,
    most_instructions: u64,
) -> Result<Exit, Box<Fault>> {
    let Console { input, output, errors } = console;
    let mut machine = Machine::new(module, Console { input, output, errors })?;
    machine.steps_left = most_instructions;
    run(machine, arguments)
}

/// Runs a program for as long as `watcher` lets it.
pub fn watch_main(
    module: &Module,
    arguments: &[&[u8]],
    console: Console,
    watcher: &mut dyn Watcher,
) -> Result<Exit, Box<Fault>> {
    let Console { input, output, errors } = console;
    let mut machine = Machine::new(module, Console { input, output, errors })?;
    machine.watcher = Some(watcher);
    run(machine, arguments)
}

fn run(mut machine: Machine, arguments: &[&[u8]]) -> Result<Exit, Box<Fault>> {
    let most_instructions = machine.steps_left;
    let status = exit_status(start(&mut machine, arguments))?;
    let status = exit_status(finish(&mut machine, status))?;
    Ok(Exit { status, instructions: most_instructions - machine.steps_left })
}

/// Runs the constructors and `main`.
fn start(machine: &mut Machine, arguments: &[&[u8]]) -> Result<i32, Stop> {
    let mut argv = Vec::new();
    for argument in arguments {
        let string = machine.memory.permanent("argv", &[argument, &b"\0"[..]].concat())?;
        argv.extend(string.to_le_bytes());
    }
    argv.extend([0; 8]);
    let argv = machine.memory.permanent("argv", &argv)?;
    let no_environment = argv + 8 * arguments.len() as u64;

    for name in by_priority(machine.module, |function| function.constructor) {
        machine.call_by_name(name, &[])?;
    }
    let args = [arguments.len() as u128, argv.into(), no_environment.into()];
    Ok(machine.call_by_name("main", &args)?.first().map_or(0, |&status| status as i32))
}

/// Runs what `atexit` was given, and the destructors. The status stands, unless one calls `exit`.
fn finish(machine: &mut Machine, status: i32) -> Result<i32, Stop> {
    while let Some(function) = machine.library.at_exit.pop() {
        machine.call_from_outside(function, &[])?;
    }
    for name in by_priority(machine.module, |function| function.destructor).into_iter().rev() {
        machine.call_by_name(name, &[])?;
    }
    Ok(status)
}

fn exit_status(outcome: Result<i32, Stop>) -> Result<i32, Box<Fault>> {
    match outcome {
        Ok(status) | Err(Stop::Exit(status)) => Ok(status),
        Err(Stop::Fault(fault)) => Err(fault),
    }
}

fn by_priority(module: &Module, priority: fn(&Function) -> Option<u16>) -> Vec<&'static str> {
    let mut found = Vec::new();
    for (&name, global) in &module.globals {
        if let Some(priority) = global.function().and_then(priority) {
            found.push((priority, name));
        }
    }
    found.sort_by_key(|&(priority, _)| priority);
    found.into_iter().map(|(_, name)| name.as_str()).collect()
}
