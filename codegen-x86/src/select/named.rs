//! Vectors as operands, and the instructions that go by their names.
//!
//! A register does not know the type of its lanes, nor how many of them matter. So a `bitcast`, a
//! change of length and a float that is put in the first lane of nothing are only *views* of their
//! operand. An instruction looks through them, for a register or for a load that it can do itself.

use glass_ssa::{Conversion, Intern, Op, Value};
use glass_target::{BLOCK, Extension};

use super::Selector;
use crate::lir::{Address, Form, Inst, Opcode, Operand, Reg, Role, Size};

impl Selector<'_> {
    /// Emits an instruction whose first operand is a new register, and gives that.
    pub fn named(
        &mut self,
        mnemonic: &'static str,
        roles: &'static [Role],
        result: Size,
        inputs: &[(Operand, Size)],
    ) -> Reg {
        let reg = self.fresh(result);
        let mut operands = vec![(reg.into(), result)];
        operands.extend_from_slice(inputs);
        self.emit_named(mnemonic, roles, &operands);
        reg
    }

    /// Emits an instruction with these operands, destination first.
    pub fn emit_named(
        &mut self,
        mnemonic: &'static str,
        roles: &'static [Role],
        operands: &[(Operand, Size)],
    ) -> &mut Inst {
        let (operands, sizes): (Vec<Operand>, Vec<Size>) = operands.iter().copied().unzip();
        let form = Form::new(mnemonic, roles, &sizes);
        let inst = self.emit(Opcode::Named, form.widest(), &operands);
        inst.form = Some(Intern::new(form));
        inst
    }

    /// Says more of the named instruction that has just been emitted.
    pub fn amend_form(&mut self, amend: impl FnOnce(Form) -> Form) {
        let inst = self.last_inst();
        inst.form = inst.form.map(|form| Intern::new(amend(Form::clone(&form))));
    }

    /// The operand of a value that is only a view of it.
    pub fn viewed(&self, value: Value) -> Option<Value> {
        let func = self.func;
        let is_undefined = |index| func.op(func.arg(value, index)) == Op::Undef;
        match func.op(value) {
            Op::Convert(Conversion::Bitcast) if func.ty(value).is_vector() => {
                Some(func.arg(value, 0)).filter(|&operand| func.ty(operand).is_vector())
            }
            Op::Shuffle(picks) if is_undefined(1) => {
                let operand = func.arg(value, 0);
                let count = func.ty(operand).lanes();
                let stays = |(at, &pick): (u32, &u32)| pick == at || pick >= count;
                (0..).zip(picks.iter()).all(stays).then_some(operand)
            }
            Op::SetLane(0) if is_undefined(0) && func.ty(value).lane().is_float() => {
                Some(func.arg(value, 1))
            }
            _ => None,
        }
    }

    /// What a value is a view of in the end, which may be itself.
    pub fn behind_views(&self, mut value: Value) -> Value {
        while let Some(operand) = self.viewed(value) {
            value = operand;
        }
        value
    }

    /// A register whose low bytes are a vector.
    pub fn vector(&mut self, value: Value) -> Reg {
        self.reg(self.behind_views(value))
    }

    /// The same or memory, for an instruction that reads `size` of it.
    pub fn vector_or_memory(&mut self, value: Value, size: Size) -> Operand {
        let source = self.behind_views(value);
        if let Some(lanes) = self.func.as_lanes(source)
            && lanes.iter().any(|&lane| lane != 0)
        {
            return self.bytes_or_memory(&self.func.ty(source).bytes_of(lanes), size);
        }
        match self.foldable_load(value, size) {
            Some(load) => self.address(self.func.arg(load, 0)).into(),
            None => self.reg(source).into(),
        }
    }

    /// The load that an instruction can do for itself, to read `size` of a vector.
    pub fn foldable_load(&self, mut value: Value, size: Size) -> Option<Value> {
        let func = self.func;
        while self.is_private(value) {
            value = match func.op(value) {
                Op::Load(access) => {
                    let bytes = u64::from(size.bytes());
                    let is_aligned = bytes < BLOCK as u64 || access.align.bytes() >= bytes;
                    let is_possible = access.is_plain()
                        && bytes <= func.ty(value).bytes()
                        && (is_aligned || self.features.has(Extension::Avx));
                    return is_possible.then_some(value);
                }
                Op::SetLane(0) if func.op(func.arg(value, 0)) == Op::Undef => func.arg(value, 1),
                _ => self.viewed(value)?,
            };
        }
        None
    }

    /// A register that starts with these bytes.
    pub fn vector_constant(&mut self, bytes: &[u8]) -> Reg {
        let size = if bytes.len() > BLOCK { Size::Wide } else { Size::Floats };
        if bytes.iter().all(|&byte| byte == 0) {
            return self.constant(size, 0);
        }
        let address = self.pooled_bytes(bytes, size);
        self.invariant(size, Opcode::Mov, size, Some(address.into()))
    }

    /// The same or memory. A loop has loads enough, so there it is a register.
    pub fn bytes_or_memory(&mut self, bytes: &[u8], size: Size) -> Operand {
        if self.hoists_constants() {
            return self.vector_constant(bytes).into();
        }
        self.pooled_bytes(bytes, size.max(Size::Floats)).into()
    }

    fn pooled_bytes(&mut self, bytes: &[u8], size: Size) -> Address {
        let mut blocks = [[0; BLOCK]; 2];
        let length = bytes.len().min(size.bytes().into());
        blocks.as_flattened_mut()[..length].copy_from_slice(&bytes[..length]);
        self.pooled_blocks(blocks.map(u128::from_le_bytes), size.bytes())
    }
}
