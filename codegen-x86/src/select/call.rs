//! The caller's side of a call.
//!
//! An argument that travels in a register is only *pinned* to it. The allocator makes the moves,
//! in a safe order, or better still computes the value there to begin with. Stack arguments are
//! stored into room that the prologue has set aside, so `%rsp` stays still.

use glass_source::Symbol;
use glass_ssa::{Extension, Flags, Op, Param, Signature, Type, Value};

use super::stack::above_stack_pointer;
use super::{Parts, Selected, Selector};
use crate::abi::{Convention, Piece, Place, aggregate_result};
use crate::lir::{Address, Anchor, Class, Opcode, Operand, R11, RAX, RCX, Reference, Reg, Size};

impl Selector<'_> {
    pub fn select_call(&mut self, call: Value, signature: &Signature) -> Selected<Parts> {
        if let Some(direction) = self.rounding_direction(call) {
            return Ok(Parts::from_slice(&[self.round(self.func.arg(call, 1), direction)]));
        }
        if self.is_tail_call(call) {
            return Ok(Parts::new());
        }
        let (func, args) = (self.func, self.func.args(call));
        let returns_twice = func.flags(call).contains(Flags::RETURNS_TWICE);
        let opcode = match (returns_twice, signature.catches) {
            (false, false) => Opcode::Call,
            (true, false) => Opcode::CallTwice,
            (false, true) => Opcode::CallCatching,
            (true, true) => return self.error("a call that may return twice cannot catch"),
        };
        let target = self.target(args[0]);
        let mut results = self.call(opcode, target, signature, &args[1..])?;
        if func.ty(call) == Type::Tuple {
            self.define_extracts(call, &results);
            results.clear();
        }
        Ok(results.pop().unwrap_or_default())
    }

    /// Calls a function of the C library or of the runtime, which has at most one result.
    pub fn call_library(
        &mut self,
        name: &str,
        args: &[Value],
        results: &[Type],
    ) -> Selected<Parts> {
        let target = self.foreign_target(Symbol::intern(name));
        self.call_with_scalars(target, args, results)
    }

    pub fn call_with_scalars(
        &mut self,
        target: Operand,
        args: &[Value],
        results: &[Type],
    ) -> Selected<Parts> {
        let params =
            args.iter().map(|&arg| Param::Scalar(self.func.ty(arg), Some(Extension::Zero)));
        let signature = Signature {
            params: params.collect(),
            results: results.to_vec(),
            ..Signature::default()
        };
        Ok(self.call(Opcode::Call, target, &signature, args)?.pop().unwrap_or_default())
    }

    pub fn target(&mut self, callee: Value) -> Operand {
        match self.func.as_global(callee) {
            Some(name) if self.is_local(name) => Operand::Callee(name, Reference::Relative),
            Some(name) => self.foreign_target(name),
            None => self.reg_or_memory(callee, Size::Quad),
        }
    }

    /// A function that may be in another file is called by way of a stub, or of its entry in the GOT.
    fn foreign_target(&self, name: Symbol) -> Operand {
        let function = self.global(name).and_then(|global| global.function());
        if self.options.plt && !function.is_some_and(|function| function.no_stub) {
            return Operand::Callee(name, Reference::Plt);
        }
        Address::of(Anchor::Symbol(name, Reference::Got)).into()
    }

    fn call(
        &mut self,
        opcode: Opcode,
        target: Operand,
        signature: &Signature,
        args: &[Value],
    ) -> Selected<Vec<Parts>> {
        let convention =
            Convention::new(signature, self.features).or_else(|message| self.error(message))?;
        let saved_stack = self.reserve_outgoing(&convention);
        let mut operands = self.pass_arguments(target, signature, &convention, args);
        let mut results: Vec<Parts> =
            convention.results.iter().map(|place| self.receive(place, &mut operands)).collect();
        if signature.catches {
            results.push(self.receive_exception(&mut operands));
        }
        self.emit(opcode, Size::Quad, &operands);
        if let Some(mark) = saved_stack {
            self.restore_stack(mark);
        }
        match (aggregate_result(signature), convention.results.first()) {
            (Some(_), Some(place)) => {
                let parts = results.remove(0);
                if !convention.returns_in_memory {
                    let room = self.address(args[0]);
                    self.store_pieces(room, place, &parts);
                }
            }
            (None, Some(place)) if !signature.result_fields.is_empty() => {
                let fields = self.unpack_fields(&signature.result_fields, place, &results[0]);
                results.splice(..1, fields);
            }
            (None, Some(Place::X87(_))) => results[0] = self.pop_x87(Type::F80),
            _ => {}
        }
        Ok(results)
    }

    /// The unwinder leaves an exception in `%rax`, so a result that arrives there moves to `%rcx`.
    fn receive_exception(&mut self, operands: &mut Vec<Operand>) -> Parts {
        for operand in operands.iter_mut() {
            if let Operand::Output(result, RAX) = *operand {
                *operand = Operand::Output(result, RCX);
            }
        }
        let exception = self.fresh(Size::Quad);
        operands.push(Operand::Output(exception, RAX));
        Parts::from_slice(&[exception])
    }

    /// Stores the stack arguments, and gives the operands of the call.
    fn pass_arguments(
        &mut self,
        target: Operand,
        signature: &Signature,
        convention: &Convention,
        args: &[Value],
    ) -> Vec<Operand> {
        let arguments = || signature.params.iter().zip(&convention.params).zip(args);
        for ((param, place), &arg) in arguments() {
            if let Place::Stack(offset) = *place {
                self.pass_on_stack(param, above_stack_pointer(Anchor::Outgoing).plus(offset), arg);
            }
        }
        let mut operands = vec![target];
        if signature.untracked && !matches!(target, Operand::Callee(..)) {
            operands.extend(self.exemption());
        }
        for (position, ((param, place), &arg)) in arguments().enumerate() {
            if matches!(place, Place::Registers(pieces) if !pieces.is_empty()) {
                let parts = self.in_place(|this| match param {
                    Param::Field(_) => {
                        this.pack_fields(&signature.fields_from(position), place, &args[position..])
                    }
                    _ => this.argument_parts(param, place, arg),
                });
                operands.extend(pin(place, &parts));
            }
        }
        if signature.variadic.is_some() {
            // A variadic function is told how many vector registers it may have to save.
            let count =
                self.in_place(|this| this.constant(Size::Long, convention.used.vector as u128));
            operands.push(Operand::Input(count, RAX));
        }
        operands
    }

    /// What exempts an indirect call or jump from branch tracking, if that is on.
    pub fn exemption(&self) -> Option<Operand> {
        self.options.protection.tracks_branches().then_some(Operand::Untracked)
    }

    fn pass_on_stack(&mut self, param: &Param, to: Address, arg: Value) {
        match *param {
            Param::Copy(shape) => {
                let from = self.address(arg);
                self.copy(to, from, shape.layout.size);
            }
            Param::Scalar(Type::I8 | Type::I16, Some(extension)) => {
                let widened = self.extended(arg, extension, Size::Long);
                self.store(Size::Long, to, widened);
            }
            _ => self.store_value(to, arg),
        }
    }

    fn argument_parts(&mut self, param: &Param, place: &Place, arg: Value) -> Parts {
        match *param {
            Param::Copy(_) => {
                let from = self.address(arg);
                self.load_pieces(from, place)
            }
            Param::Scalar(Type::I8 | Type::I16, Some(extension)) => {
                Parts::from_slice(&[self.extended(arg, extension, Size::Long)])
            }
            _ => self.parts(arg),
        }
    }

    /// New registers for a value that arrives in `place`, with the pins that say so.
    pub fn receive(&mut self, place: &Place, operands: &mut Vec<Operand>) -> Parts {
        let Place::Registers(pieces) = place else { return Parts::new() };
        let parts: Parts = pieces.iter().map(|(piece, _)| self.fresh(piece.size())).collect();
        operands.extend(
            pieces.iter().zip(&parts).map(|(&(_, register), &reg)| Operand::Output(reg, register)),
        );
        parts
    }

    /// Loads an aggregate for its journey.
    pub fn load_pieces(&mut self, from: Address, place: &Place) -> Parts {
        match *place {
            Place::Registers(ref pieces) => {
                pieces.iter().map(|&(piece, _)| self.load_piece(from, piece)).collect()
            }
            Place::X87(count) => {
                for index in (0..count as i32).rev() {
                    self.emit(Opcode::Fld, Size::Extended, &[from.plus(16 * index).into()]);
                }
                Parts::new()
            }
            Place::Stack(_) => unreachable!("an aggregate on the stack is copied"),
        }
    }

    /// Stores an aggregate that has arrived.
    pub fn store_pieces(&mut self, to: Address, place: &Place, parts: &[Reg]) {
        match *place {
            Place::Registers(ref pieces) => pieces
                .iter()
                .zip(parts)
                .for_each(|(&(piece, _), &part)| self.store_piece(to, piece, part)),
            Place::X87(count) => {
                for index in 0..count as i32 {
                    self.emit(Opcode::Fstp, Size::Extended, &[to.plus(16 * index).into()]);
                }
            }
            Place::Stack(_) => unreachable!("an aggregate on the stack is used where it is"),
        }
    }

    /// The aggregate may end where its page does, so an odd size takes two overlapping loads.
    fn load_piece(&mut self, aggregate: Address, piece: Piece) -> Reg {
        let (start, (size, rest)) = (aggregate.plus(piece.offset), split(piece));
        if rest == 0 {
            return self.load(size, start);
        }
        let [low, high] = [start, start.plus(rest)]
            .map(|at| self.extend(at.into(), size, Extension::Zero, Size::Quad));
        let high = self.binary(Opcode::Shl, Size::Quad, high, i64::from(rest) * 8);
        self.binary(Opcode::Or, Size::Quad, high, low)
    }

    pub fn store_piece(&mut self, aggregate: Address, piece: Piece, part: Reg) {
        let (start, (size, rest)) = (aggregate.plus(piece.offset), split(piece));
        self.store(size, start, part);
        if rest != 0 {
            let high = self.binary(Opcode::Shr, piece.size(), part, i64::from(rest) * 8);
            self.store(size, start.plus(rest), high);
        }
    }

    /// Whether a call can be a jump, after this function's frame is gone. Nothing may be left to
    /// do, and no argument may need the stack.
    pub fn is_tail_call(&self, call: Value) -> bool {
        let func = self.func;
        let Op::Call(signature) = func.op(call) else { return false };
        let next = func.after_call(call);
        let passes_result_on = match func.args(next) {
            [] => !signature.results.contains(&Type::F80),
            returned => func.returns_results_of(call, returned),
        };
        func.flags(call).contains(Flags::TAIL)
            && func.op(next) == Op::Return
            && passes_result_on
            && self.rounding_direction(call).is_none()
            && !signature.catches
            && self.code.canary.is_none()
            && aggregate_result(&signature).or(aggregate_result(&func.signature)).is_none()
            && Convention::new(&signature, self.features)
                .is_ok_and(|convention| convention.stack.size == 0)
    }

    pub fn select_tail_call(&mut self, call: Value, signature: &Signature) -> Selected<()> {
        self.begin_run(call);
        let args = self.func.args(call);
        let convention =
            Convention::new(signature, self.features).or_else(|message| self.error(message))?;
        let target = match self.func.as_global(args[0]) {
            Some(_) => self.target(args[0]),
            None => Operand::Input(self.reg(args[0]), R11),
        };
        let operands = self.pass_arguments(target, signature, &convention, &args[1..]);
        self.terminate(Opcode::TailCall, &operands, []);
        Ok(())
    }
}

/// The pins for a value that leaves in `place`.
pub(super) fn pin<'a>(place: &'a Place, parts: &'a [Reg]) -> impl Iterator<Item = Operand> + 'a {
    let pieces = if let Place::Registers(pieces) = place { &pieces[..] } else { &[] };
    pieces.iter().zip(parts).map(|(&(_, register), &part)| Operand::Input(part, register))
}

/// The widest move within a piece, and how many bytes that leaves.
fn split(piece: Piece) -> (Size, i32) {
    match piece.class {
        Class::Float => (piece.size(), 0),
        Class::Int => {
            let size = Size::at_most(piece.bytes);
            (size, piece.bytes as i32 - i32::from(size.bytes()))
        }
    }
}
