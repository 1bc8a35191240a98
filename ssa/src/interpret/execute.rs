//! What each instruction does. The arithmetic is [`eval()`]'s; here are memory and control.

use super::fault::{Fault, FaultKind};
use super::machine::{Flow, Machine, Values, words_in};
use super::vectors::{WORD_SIZE, word_count};
use crate::{AtomicOp, BinaryOp, Flags, Op, Type, UnaryOp, eval};

type Checked<T> = Result<T, Box<Fault>>;

impl Machine<'_> {
    /// Runs the current instruction, and says where control goes.
    pub(super) fn execute(&mut self) -> Checked<Flow> {
        let func = self.frame().func;
        let value = self.frame().current;
        let mut args = Values::new();
        for &arg in func.args(value) {
            self.push_operand(arg, &mut args);
        }
        let ty = func.subject_type(value);
        let fault = |kind: FaultKind, message: &str| Err(kind.because(message));
        // The interpreter's library cannot change the floating-point environment, nor look at it.
        Ok(match func.op(value).without_strictness() {
            Op::Jump => Flow::Successor(0),
            Op::Branch(_) => Flow::Successor(if args[0] != 0 { 0 } else { 1 }),
            Op::Switch(cases) => {
                let number = ty.signed(args[0]);
                let matched =
                    cases.iter().position(|case| (case.low..=case.high).contains(&number));
                Flow::Successor(matched.map_or(0, |position| position + 1))
            }
            Op::IndirectJump(labels) => {
                match labels.iter().position(|it| self.image.addresses[it] == args[0] as u64) {
                    Some(position) => Flow::Successor(position),
                    None => {
                        return fault(FaultKind::Undefined, "jump to something that is no label");
                    }
                }
            }
            Op::Call(_) => Flow::Call(args),
            // Nothing that the interpreter can call ever unwinds.
            Op::Extract(_) if func.is_exception(value) => Flow::Next(0),
            Op::BoundsCheck if args[0] < args[1] => Flow::Next(0),
            Op::BoundsCheck => Flow::Call([args[2], args[0], args[1], args[3]].into()),
            Op::Return => Flow::Return(args),
            Op::Trap => return fault(FaultKind::Aborted, "the program trapped"),
            Op::Unreachable => return fault(FaultKind::Undefined, "this was to be unreachable"),
            Op::Asm(_) | Op::FrameAddress | Op::ReturnAddress => {
                return fault(FaultKind::Unsupported, "this needs a real machine to run on");
            }
            Op::ThreadLocal(name) => Flow::Next(self.image.addresses[&name].into()),
            Op::Supports(_) => Flow::Next(1),
            Op::IsConstant => Flow::Next(0),
            Op::ObjectSize(query) => Flow::Next(query.unknown().into()),
            Op::VaArgPack | Op::VaArgPackLength => {
                return fault(FaultKind::Unsupported, "this needs its function to be inlined");
            }
            Op::Machine(..) => {
                return fault(
                    FaultKind::Unsupported,
                    "only the processor can run this instruction",
                );
            }
            op @ (Op::Param(_) | Op::Extract(_)) => match self.received(op) {
                &[word] if !ty.is_vector() => Flow::Next(word),
                words => Flow::NextWith(Box::new(words.into())),
            },
            op if ty.is_vector() || func.ty(value).is_vector() => {
                Flow::NextWith(Box::new(self.use_vectors(op, ty)?))
            }
            op if op.is_pure() => Flow::Next(self.arithmetic(op, &args)?),
            op if op.access().is_some() => {
                let result = self.access_memory(op, ty, &args)?;
                self.report_access(op, ty, &args);
                Flow::Next(result)
            }
            op => Flow::Next(self.use_frame(op, &args)?),
        })
    }

    /// The words of an argument, or of one result of the last call.
    fn received(&self, op: Op) -> &[u128] {
        let frame = self.frame();
        let func = frame.func;
        let (words, start) = match op {
            Op::Param(position) => {
                (&frame.arguments, words_in(&func.signature.params[..position as usize]))
            }
            Op::Extract(position) => {
                let Op::Call(signature) = func.op(func.arg(frame.current, 0)) else {
                    unreachable!("the interpreter runs no `asm`");
                };
                let earlier = &signature.results[..position as usize];
                (&frame.tuple, earlier.iter().map(|&ty| word_count(ty)).sum())
            }
            _ => unreachable!("`{}` receives nothing", op.keyword()),
        };
        words.get(start..start + word_count(func.ty(frame.current))).unwrap_or(&[0])
    }

    fn arithmetic(&mut self, op: Op, args: &[u128]) -> Checked<u128> {
        let func = self.frame().func;
        let value = self.frame().current;
        let ty = func.ty(value);
        let Some(result) = eval(op, ty, func.ty(func.arg(value, 0)), args) else {
            let message = if args[1] == 0 { "division by zero" } else { "this division overflows" };
            return Err(FaultKind::Undefined.because(message));
        };
        if let Some(witness) = &mut self.witness {
            witness.broke_promise |=
                ty.is_int() && !keeps_promises(op, func.flags(value), ty, args, result);
        }
        Ok(result)
    }

    pub(super) fn report_access(&mut self, op: Op, ty: Type, args: &[u128]) {
        let (Some(witness), Some(access)) = (&mut self.witness, op.access()) else { return };
        if !access.is_plain() {
            let stored = match args.get(1) {
                Some(&bits) if ty.is_int() => format!(" {}", ty.signed(bits)),
                _ => String::new(),
            };
            witness.events.push(format!("volatile or atomic {} {ty}{stored}", op.keyword()));
        }
        let address = args[0] as u64;
        match op {
            Op::Load(_) => witness.note_read(address, ty.bytes(), access.class),
            Op::MemCopy(_) | Op::MemSet(_) => {
                witness.note_write(address, args[2] as u64, access.class)
            }
            _ => witness.note_write(address, ty.bytes(), access.class),
        }
    }

    /// There is only one thread, so an atomic access is an ordinary one.
    fn access_memory(&mut self, op: Op, ty: Type, args: &[u128]) -> Checked<u128> {
        let frame = self.frame();
        let reads_ahead = frame.func.flags(frame.current).contains(Flags::READS_AHEAD);
        let memory = &mut self.memory;
        let address = args[0] as u64;
        match op {
            Op::Store(_) => memory.store(address, ty.bytes(), args[1])?,
            Op::MemCopy(_) => memory.copy(address, args[1] as u64, args[2] as u64)?,
            Op::MemSet(_) => memory.bytes_mut(address, args[2] as u64)?.fill(args[1] as u8),
            Op::Load(_) if reads_ahead => {
                return memory.load(address, memory.length_inside(address, ty.bytes())?);
            }
            _ => {
                let old = memory.load(address, ty.bytes())?;
                match op {
                    Op::Atomic(op, _) => {
                        memory.store(address, ty.bytes(), update(op, old, args[1]))?
                    }
                    Op::CompareSwap(_) if old == args[1] => {
                        memory.store(address, ty.bytes(), args[2])?
                    }
                    _ => {}
                }
                return Ok(old);
            }
        }
        Ok(0)
    }

    /// The instructions that concern arguments and the stack.
    fn use_frame(&mut self, op: Op, args: &[u128]) -> Checked<u128> {
        let frame = self.frame();
        let name = frame.func.value_name(frame.current);
        match op {
            Op::Slot(layout) => return Ok(self.allocate_local(layout.size, name)?.into()),
            Op::Alloca(_) => return Ok(self.allocate_local(args[0] as u64, name)?.into()),
            Op::StackSave => return Ok(frame.objects.len() as u128),
            Op::StackRestore => self.release_allocas(args[0] as usize),
            Op::VaStart => self.memory.store(args[0] as u64, 8, frame.unnamed.into())?,
            Op::VaArg => return self.next_unnamed(args[0] as u64),
            Op::VaArgCopy(shape) => {
                let aggregate = self.next_unnamed(args[0] as u64)?;
                self.memory.copy(args[1] as u64, aggregate as u64, shape.layout.size)?;
            }
            Op::Fence(_) | Op::Prefetch | Op::Lifetime(_) | Op::ScopeEdge(_) => {}
            _ => unreachable!("`{}` is run elsewhere", op.keyword()),
        }
        Ok(0)
    }

    /// Frees what was allocated since a mark, save any slot that happens to stand after the mark.
    fn release_allocas(&mut self, mark: usize) {
        let frame = self.frame();
        let entry = frame.func.instructions(frame.func.entry());
        let slots = entry.filter(|&value| matches!(frame.func.op(value), Op::Slot(_)));
        let last_slot = slots.map(|slot| frame.values[slot] as u64).max().unwrap_or(0);
        self.release_objects(mark.max(frame.objects.partition_point(|&it| it <= last_slot)));
    }

    /// Takes the next argument from a `va_list`, which here is just a pointer into an array.
    pub(super) fn next_unnamed(&mut self, list: u64) -> Checked<u128> {
        let next = self.memory.load(list, 8)? as u64;
        self.memory.store(list, 8, next.wrapping_add(WORD_SIZE).into())?;
        let exhausted = |_| FaultKind::Undefined.because("`va_arg` finds no more arguments");
        self.memory.load(next, WORD_SIZE).map_err(exhausted)
    }
}

fn update(op: AtomicOp, old: u128, operand: u128) -> u128 {
    match op {
        AtomicOp::Exchange => operand,
        AtomicOp::Add => old.wrapping_add(operand),
        AtomicOp::Sub => old.wrapping_sub(operand),
        AtomicOp::And => old & operand,
        AtomicOp::Or => old | operand,
        AtomicOp::Xor => old ^ operand,
        AtomicOp::Nand => !(old & operand),
    }
}

/// Whether an integer operation did as its flags say.
fn keeps_promises(op: Op, flags: Flags, ty: Type, args: &[u128], result: u128) -> bool {
    use BinaryOp::*;
    let redo = |op, a, b| eval(Op::Binary(op), ty, ty, &[a, b]);
    let number = |index: usize| ty.signed(args[index]);
    let exact = Some(ty.signed(result));
    let no_wrap = flags.contains(Flags::NO_SIGNED_WRAP);
    match op {
        Op::Unary(UnaryOp::Neg) if no_wrap => number(0).checked_neg() == exact,
        Op::Binary(Add) if no_wrap => number(0).checked_add(number(1)) == exact,
        Op::Binary(Sub) if no_wrap => number(0).checked_sub(number(1)) == exact,
        Op::Binary(Mul) if no_wrap => number(0).checked_mul(number(1)) == exact,
        Op::Binary(Shl) if no_wrap => redo(AShr, result, args[1]) == Some(args[0]),
        _ if !flags.contains(Flags::EXACT) => true,
        Op::Binary(SDiv | UDiv) => redo(Mul, result, args[1]) == Some(args[0]),
        Op::Binary(AShr | LShr) => redo(Shl, result, args[1]) == Some(args[0]),
        _ => true,
    }
}
