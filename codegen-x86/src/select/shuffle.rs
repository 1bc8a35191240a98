//! Shuffles. Each is one instruction by now, and the target says which, with what choices. What is
//! left is to write those as an immediate, or as a constant vector.

use glass_ssa::{Conversion, Op, Value};
use glass_target::{Fit, Input, Pattern, Pick, Target};

use super::vector::{FROM_ONE, FROM_REGISTERS, FROM_THREE, FROM_TWO, SHIFTED};
use super::{Selected, Selector, size_of};
use crate::lir::{Address, Operand, Reg, Role, Size};

const WITH_IMMEDIATE: &[Role] = &[Role::Write, Role::Read, Role::ReadRegister];

impl Selector<'_> {
    pub fn select_shuffle(&mut self, value: Value, lanes: &[u32]) -> Selected<Reg> {
        let func = self.func;
        if let Op::Convert(
            saturation @ (Conversion::SaturateSigned | Conversion::SaturateUnsigned),
        ) = func.op(func.arg(value, 0))
        {
            return self.select_pack(value, saturation);
        }
        let Some(fit) = self.fit(value, lanes) else { return self.not_legal() };
        let mnemonic = fit.shuffle.mnemonic;
        let size = size_of(func.ty(value));
        if fit.shuffle.pattern == Pattern::InterleaveLow(8)
            && size == Size::Floats
            && self.foldable_load(self.input(value, fit.inputs[1]), Size::Double).is_some()
            && fit.inputs[0] != fit.inputs[1]
        {
            // This one reads only the eight bytes that it wants.
            let lower = self.first_input(value, &fit, size);
            let upper = self.last_input(value, &fit, Size::Double);
            return Ok(self.named("movhps", FROM_TWO, size, &[lower, upper]));
        }
        let bytes = usize::from(size.bytes());
        let choices = fit.choices;
        let fields = |count: usize, bits: usize| {
            let immediate = choices[..count].iter().rfold(0, |all, &choice| all << bits | choice);
            (Operand::Imm(immediate as i64), Size::Byte)
        };
        let (roles, inputs) = match fit.shuffle.pattern {
            Pattern::Broadcast(unit) => {
                let unit = Size::at_most(unit as u64);
                (FROM_ONE, vec![self.last_input(value, &fit, unit)])
            }
            Pattern::Four(..) | Pattern::Permute(8) => {
                (WITH_IMMEDIATE, vec![self.last_input(value, &fit, size), fields(4, 2)])
            }
            Pattern::ShiftUp(unit) | Pattern::ShiftDown(unit) => {
                let count = if unit == 16 { choices[0] } else { 8 * choices[0] };
                let count = (Operand::Imm(count as i64), Size::Byte);
                (SHIFTED, vec![self.first_input(value, &fit, size), count])
            }
            Pattern::UpperBlock => {
                let one = (Operand::Imm(1), Size::Byte);
                (FROM_REGISTERS, vec![self.first_input(value, &fit, Size::Wide), one])
            }
            Pattern::Lookup => {
                // Option 0 is zero, which the machine wants as a negative number.
                let control: Vec<u8> =
                    choices.iter().map(|&it| (it as u8).wrapping_sub(1)).collect();
                let control = (self.bytes_or_memory(&control[..bytes], size), size);
                (FROM_TWO, vec![self.first_input(value, &fit, size), control])
            }
            Pattern::Permute(_) => {
                let control = choices[..8].iter().flat_map(|&it| (it as u32).to_le_bytes());
                let control = self.vector_constant(&control.collect::<Vec<u8>>());
                (FROM_TWO, vec![(control.into(), size), self.last_input(value, &fit, size)])
            }
            pattern => {
                let read = if pattern == Pattern::InsertBlock { Size::Floats } else { size };
                let mut inputs =
                    vec![self.first_input(value, &fit, size), self.last_input(value, &fit, read)];
                inputs.extend(match pattern {
                    Pattern::Blend(1) => {
                        let mask = choices.map(|choice| choice as u8 * u8::MAX);
                        Some((self.vector_constant(&mask[..bytes]).into(), size))
                    }
                    Pattern::Blend(_) | Pattern::HalfOfEach(8) => Some(fields(8, 1)),
                    Pattern::HalfOfEach(_) => Some(fields(4, 2)),
                    Pattern::Blocks => Some(fields(2, 4)),
                    Pattern::Slide | Pattern::InsertBlock => Some(fields(1, 0)),
                    _ => None,
                });
                (if inputs.len() == 3 { FROM_THREE } else { FROM_TWO }, inputs)
            }
        };
        Ok(self.named(mnemonic, roles, size, &inputs))
    }

    /// The instruction for a shuffle that picks these lanes.
    fn fit(&self, value: Value, lanes: &[u32]) -> Option<Fit> {
        let func = self.func;
        let second = func.arg(value, 1);
        let source_bytes = func.ty(second).bytes() as usize;
        let lane_bytes = func.ty(second).lane().bytes() as usize;
        let is_zero = func.as_uniform(second) == Some(0);
        let pick = |byte: usize| match byte.checked_sub(source_bytes) {
            None => Pick::First(byte),
            Some(_) if is_zero => Pick::Zero,
            Some(_) if func.op(second) == Op::Undef => Pick::Any,
            Some(byte) => Pick::Second(byte),
        };
        let starts = lanes.iter().map(|&lane| lane as usize * lane_bytes);
        let picks: Vec<Pick> =
            starts.flat_map(|start| start..start + lane_bytes).map(pick).collect();
        let fills_register = matches!(picks.len(), 16 | 32);
        fills_register.then(|| Target::DEFAULT.vectors.fit(&picks, self.features))?
    }

    fn first_input(&mut self, shuffle: Value, fit: &Fit, size: Size) -> (Operand, Size) {
        (self.vector(self.input(shuffle, fit.inputs[0])).into(), size)
    }

    /// The last operand may be in memory, unless it is the first as well.
    fn last_input(&mut self, shuffle: Value, fit: &Fit, size: Size) -> (Operand, Size) {
        if fit.shuffle.pattern.has_two_operands() && fit.inputs[0] == fit.inputs[1] {
            return self.first_input(shuffle, fit, size);
        }
        (self.vector_or_memory(self.input(shuffle, fit.inputs[1]), size), size)
    }

    fn input(&self, shuffle: Value, input: Input) -> Value {
        self.func.arg(shuffle, usize::from(input != Input::First))
    }

    /// Saturates two registers into one. The lanes are in the order that the machine leaves them in.
    fn select_pack(&mut self, value: Value, saturation: Conversion) -> Selected<Reg> {
        let func = self.func;
        if func.op(func.arg(value, 1)) != Op::Convert(saturation) {
            return self.not_legal();
        }
        let sources = [0, 1].map(|index| func.arg(func.arg(value, index), 0));
        let ty = func.ty(sources[0]);
        let operation = if saturation == Conversion::SaturateSigned { "spack" } else { "upack" };
        let inputs = sources.map(|source| (self.vector(source).into(), size_of(ty)));
        Ok(self.named(self.mnemonic(operation, ty)?, FROM_TWO, size_of(ty), &inputs))
    }

    /// Stores a vector that is the upper block of a register straight from there. Says whether it is.
    pub fn store_upper_block(&mut self, address: Address, value: Value) -> bool {
        let func = self.func;
        let source = self.behind_views(value);
        let Op::Shuffle(lanes) = func.op(source) else { return false };
        let is_block = |value| size_of(func.ty(value)) == Size::Floats;
        if !is_block(value)
            || !is_block(source)
            || size_of(func.ty(func.arg(source, 0))) != Size::Wide
        {
            return false;
        }
        let Some(fit) =
            self.fit(source, &lanes).filter(|it| it.shuffle.pattern == Pattern::UpperBlock)
        else {
            return false;
        };
        let whole = self.first_input(source, &fit, Size::Wide);
        let operands = [(address.into(), Size::Floats), whole, (Operand::Imm(1), Size::Byte)];
        self.emit_named(fit.shuffle.mnemonic, FROM_REGISTERS, &operands);
        true
    }
}
