//! The machine's state, and the flow of control: stepping, following edges, calling and returning.
//!
//! Single assignment makes the state small. A call's whole state is one table with an entry for
//! each value, and running an instruction fills in that instruction's entry.

use std::ops::ControlFlow;

use glass_source::{Span, Symbol};
use index_vec::IndexVec;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Console;
use super::fault::{Fault, FaultKind, Stop};
use super::image::Image;
use super::libc;
use super::memory::{Memory, Storage};
use super::vectors::word_count;
use super::watch::{Glimpse, Watcher};
use super::witness::Witness;
use crate::{Edge, Flags, Func, Linkage, Module, Op, Param, Value};

/// The most values that all frames together may hold.
const STACK_CAPACITY: usize = 1 << 24;

/// The bits of some operands, arguments or results. A long vector takes several words.
pub(super) type Values = SmallVec<[u128; 4]>;

pub(super) struct Machine<'m> {
    pub module: &'m Module,
    pub image: Image<'m>,
    pub memory: Memory,
    pub console: Console<'m>,
    pub frames: Vec<Frame<'m>>,
    pub steps_left: u64,
    pub watcher: Option<&'m mut dyn Watcher>,
    /// Present if the run is to be compared with another.
    pub witness: Option<Witness>,
    pub library: libc::State,
    stack_used: usize,
}

/// One call that has not yet returned.
pub(super) struct Frame<'m> {
    pub func: &'m Func,
    /// The instruction that is running.
    pub current: Value,
    pub values: IndexVec<Value, u128>,
    /// The words of each value that is a vector.
    pub vectors: FxHashMap<Value, Values>,
    pub arguments: Values,
    /// The address of the arguments after the `...`.
    pub unnamed: u64,
    /// The results of the last call, for extracts to pick from.
    pub tuple: Values,
    /// The objects that die when it returns.
    pub objects: Vec<u64>,
}

/// Where control goes after an instruction.
pub(super) enum Flow {
    /// On to the next, with this as the result.
    Next(u128),
    /// The same, with a result that may take several words.
    NextWith(Box<Values>),
    /// To this successor.
    Successor(usize),
    /// Into the function at the first address, with the rest as arguments.
    Call(Values),
    Return(Values),
}

impl<'m> Machine<'m> {
    pub fn new(module: &'m Module, console: Console<'m>) -> Result<Machine<'m>, Box<Fault>> {
        let mut memory = Memory::default();
        Ok(Machine {
            module,
            image: Image::load(module, &mut memory)?,
            memory,
            console,
            frames: Vec::new(),
            steps_left: u64::MAX,
            watcher: None,
            witness: None,
            library: libc::State::default(),
            stack_used: 0,
        })
    }

    /// Calls a function of the module from outside.
    pub fn call_by_name(&mut self, name: &str, arguments: &[u128]) -> Result<Values, Stop> {
        let Some(&address) = self.image.addresses.get(&Symbol::intern(name)) else {
            return Err(FaultKind::Unsupported.because(format!("there is no `{name}`")).into());
        };
        self.call_from_outside(address, arguments)
    }

    /// Calls any function from outside, and says where any fault happened.
    pub fn call_from_outside(&mut self, address: u64, arguments: &[u128]) -> Result<Values, Stop> {
        let mut outcome = self.call(address, arguments);
        if let Err(Stop::Fault(fault)) = &mut outcome {
            fault.span = self.span();
            fault.backtrace = self.frames.iter().rev().map(|frame| frame.func.name).collect();
        }
        outcome
    }

    /// Runs a function until it returns.
    pub fn call(&mut self, address: u64, arguments: &[u128]) -> Result<Values, Stop> {
        let depth = self.frames.len();
        let mut returned = self.enter(address, arguments)?;
        loop {
            match returned {
                Some(results) if self.frames.len() == depth => return Ok(results),
                Some(results) => self.resume(results),
                None => {}
            }
            returned = self.step()?;
        }
    }

    /// Runs one instruction. If that finishes a call, gives the call's results.
    fn step(&mut self) -> Result<Option<Values>, Stop> {
        if self.steps_left == 0 {
            return Err(FaultKind::Limit.because("the program is still running").into());
        }
        self.ask_watcher()?;
        self.steps_left -= 1;
        match self.execute()? {
            Flow::Next(result) => self.finish_instruction(result),
            Flow::NextWith(words) => self.finish_with(&words),
            Flow::Successor(index) => {
                self.carry_vectors(index);
                self.follow_edge(index);
            }
            Flow::Call(operands) => return self.enter(operands[0] as u64, &operands[1..]),
            Flow::Return(results) => {
                self.release_objects(0);
                let frame = self.frames.pop().expect("a function is running");
                self.stack_used -= frame.values.len();
                return Ok(Some(results));
            }
        }
        Ok(None)
    }

    fn ask_watcher(&mut self) -> Result<(), Box<Fault>> {
        let Some(watcher) = self.watcher.take() else { return Ok(()) };
        let verdict = watcher.before(Glimpse(self));
        self.watcher = Some(watcher);
        match verdict {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(reason) => Err(FaultKind::Limit.because(reason)),
        }
    }

    fn finish_instruction(&mut self, result: u128) {
        let frame = self.frame_mut();
        frame.values[frame.current] = result & frame.func.ty(frame.current).mask();
        frame.current = frame.func.next(frame.current).expect("a block ends with a terminator");
    }

    /// The same for a result that may be a vector. It is the first of these words.
    fn finish_with(&mut self, words: &[u128]) {
        let frame = self.frame_mut();
        if frame.func.ty(frame.current).is_vector() {
            frame.vectors.insert(frame.current, words.into());
        }
        self.finish_instruction(words.first().copied().unwrap_or(0));
    }

    /// Moves to a successor. Its phis all read their operands before any of them is written,
    /// because one phi's operand may be another phi of the same block.
    fn follow_edge(&mut self, index: usize) {
        let func = self.frame().func;
        let edge = Edge::new(func.home(self.frame().current), index);
        if let Some(watcher) = &mut self.watcher {
            watcher.follow(func, edge);
        }
        let block = func.target(edge);
        let incoming: Values =
            func.phis(block).map(|phi| self.operand(func.phi_arg(phi, edge))).collect();

        self.frame_mut().current = func.first(block).expect("a block is never empty");
        for bits in incoming {
            self.finish_instruction(bits);
        }
    }

    /// Starts a call. One to the library finishes at once, and gives its results.
    fn enter(&mut self, address: u64, arguments: &[u128]) -> Result<Option<Values>, Stop> {
        let caller = self.frames.last();
        let is_external =
            caller.is_some_and(|it| it.func.flags(it.current).contains(Flags::EXTERNAL));
        let is_wrapper = |name| self.module.globals[&name].linkage == Linkage::InlineOnly;
        match self.image.functions.get(&address) {
            Some(&(name, Some(func))) if !(is_external && is_wrapper(name)) => {
                self.push_frame(func, arguments)?;
                Ok(None)
            }
            Some(&(name, _)) => Ok(Some(Values::from_elem(self.call_library(name, arguments)?, 1))),
            None => {
                Err(FaultKind::Undefined.because("call of something that is no function").into())
            }
        }
    }

    fn push_frame(&mut self, func: &'m Func, given: &[u128]) -> Result<(), Box<Fault>> {
        let params = &func.signature.params;
        let Some((named, unnamed)) = given.split_at_checked(words_in(params)) else {
            let message = format!("`{}` is called with too few arguments", func.name);
            return Err(FaultKind::Undefined.because(message));
        };
        if let Some(witness) = &mut self.witness {
            witness.functions.insert(func.name);
        }
        self.stack_used += func.value_limit();
        if self.stack_used > STACK_CAPACITY {
            return Err(FaultKind::Limit.because("stack overflow: the calls nest too deeply"));
        }
        self.frames.push(Frame {
            func,
            current: func.first(func.entry()).expect("a block is never empty"),
            values: func.value_table(0),
            vectors: FxHashMap::default(),
            arguments: named.into(),
            unnamed: 0,
            tuple: Values::new(),
            objects: Vec::new(),
        });

        // An aggregate that is passed by value becomes the callee's own copy.
        for (position, param) in params.iter().enumerate() {
            if let Param::Copy(shape) = param {
                let position = words_in(&params[..position]);
                let copy = self.allocate_local(shape.layout.size, None)?;
                self.memory.copy(copy, named[position] as u64, shape.layout.size)?;
                self.frame_mut().arguments[position] = copy.into();
            }
        }

        // The arguments after the `...` are put in an array, for `va_arg` to walk along.
        if func.signature.variadic.is_some() {
            let bytes: Vec<u8> = unnamed.iter().flat_map(|bits| bits.to_le_bytes()).collect();
            let list = self.allocate_local(bytes.len() as u64, Some(Symbol::intern("...")))?;
            self.memory.write(list, &bytes)?;
            self.frame_mut().unnamed = list;
        }
        Ok(())
    }

    /// Carries on after a call.
    fn resume(&mut self, results: Values) {
        self.finish_with(&results);
        self.frame_mut().tuple = results;
    }

    /// Appends the words of a value in the running function.
    #[inline]
    pub fn push_operand(&self, value: Value, words: &mut Values) {
        if self.frame().func.ty(value).is_vector() {
            self.push_vector(value, words);
        } else {
            words.push(self.operand(value));
        }
    }

    /// The bits of a scalar in the running function.
    pub fn operand(&self, value: Value) -> u128 {
        match self.frame().func.op(value) {
            Op::Const(bits) => bits.get(),
            Op::Global(name) => self.image.addresses[&name].into(),
            _ => self.frame().values[value],
        }
    }

    /// Makes an object that dies with the running function.
    pub fn allocate_local(&mut self, size: u64, name: Option<Symbol>) -> Result<u64, Box<Fault>> {
        let address = self.memory.allocate(size, Storage::Stack, name, self.span())?;
        self.frame_mut().objects.push(address);
        Ok(address)
    }

    /// Ends the life of all but the running function's first `keep` objects.
    pub fn release_objects(&mut self, keep: usize) {
        let span = self.span();
        while self.frame().objects.len() > keep {
            let address = self.frame_mut().objects.pop().expect("there are more than `keep`");
            self.memory.release(address, span);
        }
    }

    /// Where the running instruction came from.
    pub fn span(&self) -> Span {
        self.frames.last().map_or(Span::NONE, |frame| frame.func.span(frame.current))
    }

    pub fn frame(&self) -> &Frame<'m> {
        self.frames.last().expect("a function is running")
    }

    pub fn frame_mut(&mut self) -> &mut Frame<'m> {
        self.frames.last_mut().expect("a function is running")
    }
}

/// How many words the arguments for these parameters take.
pub(super) fn words_in(params: &[Param]) -> usize {
    params.iter().map(|param| word_count(param.ty())).sum()
}
