//! Inline assembly.
//!
//! The text is the assembler's business. Ours is the *constraints*, which say where each operand
//! must be: `r` in any register, `a` in `%rax`, `m` in memory, `0` wherever operand 0 is. They become
//! demands on the register allocator, and the printer fills in the names that it chose.

mod demands;
mod template;
mod x87;

use glass_ssa::{AsmOperand, InlineAsm, Type, Value};

use super::{Parts, Selected, Selector, size_of};
use crate::lir::{
    Binding, Class, Condition, Opcode, Operand, RAX, RBX, RCX, RDI, RDX, RSI, RSP, Reference, Reg,
    Register, RegisterSet, Size, class_of, register_named,
};

/// Where a constraint wants a value that is not a constant.
#[derive(Clone, Copy)]
enum Wish {
    Any(Class),
    Exactly(Register),
    SameAs(usize),
    Flag(Condition),
    Memory,
    /// This far below the top of the x87 stack.
    X87(usize),
}

/// An `asm` under construction. Its first operand is the text, and the program's follow in order.
#[derive(Default)]
struct Statement {
    operands: Vec<Operand>,
    sizes: Vec<Size>,
    /// The registers that operands and clobbers have asked for by name.
    named: RegisterSet,
    x87: x87::Operands,
}

impl Selector<'_> {
    pub fn select_asm(&mut self, value: Value, asm: &InlineAsm) -> Selected<()> {
        let mut statement = Statement { operands: vec![0.into()], ..Statement::default() };
        let mut args = self.func.args(value).iter().copied();
        let mut next_arg = || args.next().expect("an input has an argument");
        let mut outputs = Vec::new();
        for operand in &asm.operands {
            let (operand, ty) = match operand {
                AsmOperand::Memory(_) => (self.address(next_arg()).into(), Type::Ptr),
                AsmOperand::Output(constraint, ty) => {
                    let wish = self.wish(constraint, *ty, &mut statement)?;
                    let operand = self.asm_output(wish, constraint, *ty)?;
                    if let Wish::X87(depth) = wish {
                        statement.x87.add_output(statement.sizes.len(), depth, *ty);
                    }
                    outputs.push((wish, operand, *ty));
                    (operand, *ty)
                }
                AsmOperand::Input(constraint) => {
                    let arg = next_arg();
                    (
                        self.in_place(|this| this.asm_input(constraint, arg, &mut statement))?,
                        self.func.ty(arg),
                    )
                }
            };
            statement.operands.push(operand);
            statement.sizes.push(size_of(ty));
        }
        self.add_clobbers(&asm.clobbers, &mut statement)?;
        self.check_registers(&statement)?;
        statement.operands[0] = Operand::Template(self.template(&asm.template, &statement)?.into());
        self.push_x87_inputs(&statement.x87)?;
        self.emit(Opcode::Asm, Size::Quad, &statement.operands);

        let popped = self.pop_x87_outputs(&statement.x87, &asm.clobbers);
        let result = |output: (Wish, Operand, Type)| match output {
            (Wish::X87(depth), ..) => popped[depth].clone(),
            _ => Parts::from_slice(&[self.asm_result(output)]),
        };
        let results: Vec<Parts> = outputs.into_iter().map(result).collect();
        self.define_extracts(value, &results);
        Ok(())
    }

    fn wish(&self, constraint: &str, ty: Type, statement: &mut Statement) -> Selected<Wish> {
        let wish = match read_constraint(constraint, ty, statement.named) {
            Some(Wish::SameAs(number)) if let Some(depth) = statement.x87.depth_of(number) => {
                Some(Wish::X87(depth))
            }
            wish => wish,
        };
        match wish {
            Some(wish @ Wish::X87(_)) if ty.is_float() => Ok(wish),
            Some(Wish::X87(_)) => self.error("the x87 stack holds only floating-point numbers"),
            _ if matches!(ty, Type::I128 | Type::F80) => {
                self.error("an `asm` operand this wide must be in memory")
            }
            Some(Wish::Any(Class::Int)) if ty.is_vector() => {
                self.error("a vector does not fit a general register")
            }
            Some(wish) => {
                if let Wish::Exactly(register) = wish {
                    statement.named.insert(register);
                }
                Ok(wish)
            }
            None if constraint.contains(IMMEDIATES) => {
                self.error(format!("the `asm` constraint \"{constraint}\" needs a constant"))
            }
            None => self.error(format!("the `asm` constraint \"{constraint}\" is not supported")),
        }
    }

    fn asm_output(&mut self, wish: Wish, constraint: &str, ty: Type) -> Selected<Operand> {
        let is_early = constraint.contains('&');
        Ok(match wish {
            Wish::Any(class) => {
                let binding = if is_early { Binding::Early } else { Binding::Write };
                Operand::Bound(self.fresh(size_in(class, ty)), binding)
            }
            Wish::Exactly(register) => {
                let reg = self.fresh(size_in(class_of(register), ty));
                if is_early {
                    Operand::Bound(reg, Binding::EarlyIn(register))
                } else {
                    Operand::Output(reg, register)
                }
            }
            Wish::Flag(_) | Wish::X87(_) => 0.into(),
            Wish::SameAs(_) | Wish::Memory => {
                return self.error(format!("\"{constraint}\" cannot constrain an output"));
            }
        })
    }

    fn asm_result(&mut self, (wish, operand, ty): (Wish, Operand, Type)) -> Reg {
        match (wish, operand.reg()) {
            (Wish::Flag(condition), _) => {
                let truth = self.truth_value(condition);
                self.unary(Opcode::Movzb, Size::Long, truth)
            }
            (_, reg) => {
                self.moved_to(size_of(ty).class(), reg.expect("an output has a register"), ty)
            }
        }
    }

    fn asm_input(
        &mut self,
        constraint: &str,
        value: Value,
        statement: &mut Statement,
    ) -> Selected<Operand> {
        let (func, ty) = (self.func, self.func.ty(value));
        if constraint.contains(IMMEDIATES) && !constraint.contains('{') {
            let needs_no_register = !constraint.contains(['r', 'g', 'q']);
            if let Some(number) =
                func.as_int(value).filter(|_| needs_no_register || self.immediate(value).is_some())
            {
                return Ok(Operand::Imm(number as i64));
            }
            if let Some(name) = func.as_global(value).filter(|_| needs_no_register) {
                return Ok(Operand::Callee(name, Reference::Absolute));
            }
        }
        let wish = self.wish(constraint, ty, statement)?;
        if let Wish::X87(depth) = wish {
            statement.x87.add_input(statement.sizes.len(), depth, value);
            return Ok(0.into());
        }
        let reg = self.reg(value);
        Ok(match wish {
            Wish::Any(class) => Operand::Bound(self.moved_to(class, reg, ty), Binding::Read),
            Wish::Exactly(register) => {
                Operand::Input(self.moved_to(class_of(register), reg, ty), register)
            }
            Wish::SameAs(number) => self.tie(number, reg, ty, statement)?,
            Wish::Memory => {
                let room = self.new_slot(ty.layout());
                self.store(size_of(ty), room, reg);
                room.into()
            }
            Wish::Flag(_) | Wish::X87(_) => {
                return self.error(format!("\"{constraint}\" cannot constrain an input"));
            }
        })
    }

    /// An input that starts in an output's register.
    fn tie(
        &mut self,
        number: usize,
        mut input: Reg,
        ty: Type,
        statement: &mut Statement,
    ) -> Selected<Operand> {
        let position = statement.operands.len() as u8;
        let Some(output) = statement
            .operands
            .get_mut(number.saturating_add(1))
            .filter(|output| output.is_result())
        else {
            return self
                .error(format!("operand {number} of this `asm` is not an output in a register"));
        };
        let reg = output.reg().expect("a result has a register");
        input = self.moved_to(self.class(reg), input, ty);
        if let Operand::Bound(_, Binding::Early | Binding::EarlyIn(_)) = output {
            // No other input may share the register, even if it has the same value.
            input = self.unary(Opcode::Mov, size_in(self.class(reg), ty), input);
        }
        if let Operand::Output(_, register) | Operand::Bound(_, Binding::EarlyIn(register)) =
            *output
        {
            *output = Operand::Output(reg, register);
            return Ok(Operand::Input(input, register));
        }
        *output = Operand::Bound(reg, Binding::Over(position));
        Ok(Operand::Bound(input, Binding::Read))
    }

    fn class(&self, reg: Reg) -> Class {
        self.code.virtuals[super::builder::vreg(reg)].class()
    }

    fn moved_to(&mut self, class: Class, reg: Reg, ty: Type) -> Reg {
        match self.class(reg) == class {
            true => reg,
            false => self.compute(
                size_in(class, ty),
                Opcode::MovBits,
                size_in(Class::Int, ty),
                &[reg.into()],
            ),
        }
    }

    /// A clobbered register can hold no operand, so it is an early result that nobody uses.
    fn add_clobbers(&mut self, clobbers: &[String], statement: &mut Statement) -> Selected<()> {
        let mut seen = RegisterSet::of(&[RSP]);
        for name in clobbers.iter().map(|name| name.trim_start_matches('%')) {
            let is_untracked = ["memory", "cc", "flags", "fpsr", "dirflag"].contains(&name)
                || ["st", "mm", "ymm"].iter().any(|prefix| name.starts_with(prefix));
            match register_named(&name.replace("ymm", "xmm")).or_else(|| register_numbered(name)) {
                Some(register) if seen.contains(register) => {}
                Some(register) if statement.named.contains(register) => {
                    return self.error(format!(
                        "this `asm` both clobbers `{name}` and has an operand there"
                    ));
                }
                Some(register) => {
                    seen.insert(register);
                    let scratch = self.fresh(size_in(class_of(register), Type::I64));
                    statement.operands.push(Operand::Bound(scratch, Binding::EarlyIn(register)));
                }
                None if is_untracked => {}
                None => {
                    return self
                        .error(format!("this `asm` clobbers `{name}`, which is not a register"));
                }
            }
        }
        Ok(())
    }
}

/// Of several alternatives, the first that allows a register wins. Those in `named` are taken.
fn read_constraint(constraint: &str, ty: Type, named: RegisterSet) -> Option<Wish> {
    let letters = constraint.trim_start_matches(['=', '+', '&', '%']);
    let letters = letters.split(',').next().unwrap_or(letters);
    let free = |register: &Register| !named.contains(*register);
    let by_letter = |letter| match letter {
        'r' | 'q' | 'g' | 'l' | 'p' => Some(Wish::Any(Class::Int)),
        'x' | 'v' => Some(Wish::Any(Class::Float)),
        't' => Some(Wish::X87(0)),
        'u' => Some(Wish::X87(1)),
        'X' => Some(Wish::Any(size_of(ty).class())),
        'Q' | 'R' => [RBX, RDX, RCX, RAX].into_iter().find(free).map(Wish::Exactly),
        _ => {
            "abcdSD".find(letter).map(|index| Wish::Exactly([RAX, RBX, RCX, RDX, RSI, RDI][index]))
        }
    };
    if let Some(suffix) = letters.strip_prefix("@cc") {
        Condition::with_suffix(suffix).map(Wish::Flag)
    } else if let Some(name) = letters.strip_prefix('{') {
        register_named(name.trim_end_matches('}')).map(Wish::Exactly)
    } else {
        let in_memory = letters.contains(['m', 'o']).then_some(Wish::Memory);
        letters
            .parse()
            .ok()
            .map(Wish::SameAs)
            .or_else(|| letters.chars().find_map(by_letter))
            .or(in_memory)
    }
}

/// GNU C also knows the first registers by numbers, which are not the machine's own.
fn register_numbered(name: &str) -> Option<Register> {
    [RAX, RDX, RCX, RBX, RSI, RDI].get(name.parse::<usize>().ok()?).copied()
}

/// The constraint letters that accept a constant.
const IMMEDIATES: [char; 12] = ['i', 'n', 'g', 'X', 'I', 'J', 'K', 'L', 'M', 'N', 'e', 'Z'];

/// The size of a register of some class that holds the bits of a `ty`.
fn size_in(class: Class, ty: Type) -> Size {
    Size::of_register(class, ty.bytes())
}
