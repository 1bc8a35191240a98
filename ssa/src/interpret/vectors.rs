//! Instructions that take or give a vector.
//!
//! The machine deals in *words* of 128 bits. A scalar is one word, and a vector is as many as its
//! bytes fill. So it crosses a call as several scalars would.

use super::fault::{Fault, FaultKind};
use super::machine::{Machine, Values};
use crate::{AliasClass, Edge, Flags, Lanes, Op, Type, Value, eval_lanes};

type Checked<T> = Result<T, Box<Fault>>;

/// The bytes in a word.
pub(super) const WORD_SIZE: u64 = 16;

/// How many words a value of this type takes.
#[inline]
pub(super) fn word_count(ty: Type) -> usize {
    if ty.is_vector() { ty.bytes().div_ceil(WORD_SIZE) as usize } else { 1 }
}

/// The words of the value that has these lanes.
fn words_of(ty: Type, lanes: &[u128]) -> Values {
    let bytes = ty.bytes_of(lanes);
    bytes.chunks(WORD_SIZE as usize).map(|word| Type::I128.lanes_in(word)[0]).collect()
}

impl Machine<'_> {
    /// Appends the words of a vector in the running function.
    pub(super) fn push_vector(&self, value: Value, words: &mut Values) {
        let frame = self.frame();
        let ty = frame.func.ty(value);
        let end = words.len() + word_count(ty);
        if let Some(lanes) = frame.func.as_lanes(value) {
            words.extend(words_of(ty, lanes));
        } else if let Some(held) = frame.vectors.get(&value) {
            words.extend_from_slice(held);
        }
        // What is undefined reads as zero.
        words.resize(end, 0);
    }

    /// Sets the phis of a successor that are vectors. Like any phis, they all read before any writes.
    pub(super) fn carry_vectors(&mut self, index: usize) {
        let func = self.frame().func;
        let edge = Edge::new(func.home(self.frame().current), index);
        let mut incoming = Vec::new();
        for phi in func.phis(func.target(edge)).filter(|&phi| func.ty(phi).is_vector()) {
            let mut words = Values::new();
            self.push_vector(func.phi_arg(phi, edge), &mut words);
            incoming.push((phi, words));
        }
        self.frame_mut().vectors.extend(incoming);
    }

    /// The lanes of a value in the running function.
    pub(super) fn lanes(&self, value: Value) -> Lanes {
        let mut words = Values::new();
        self.push_operand(value, &mut words);
        self.frame().func.ty(value).lanes_in(&Type::I128.bytes_of(&words))
    }

    /// Runs the current instruction, which computes, loads or stores a vector of type `subject`.
    pub(super) fn use_vectors(&mut self, op: Op, subject: Type) -> Checked<Values> {
        let func = self.frame().func;
        let value = self.frame().current;
        let ty = func.ty(value);
        let args: Vec<Lanes> = func.args(value).iter().map(|&arg| self.lanes(arg)).collect();
        let address = args[0][0] as u64;
        let result = match op {
            Op::Load(_) => {
                let mut length = ty.bytes();
                if func.flags(value).contains(Flags::READS_AHEAD) {
                    length = self.memory.length_inside(address, length)?;
                }
                let lanes = ty.lanes_in(self.memory.read(address, length)?);
                self.report_access(op, ty, &[address.into()]);
                lanes
            }
            Op::Store(_) => {
                self.memory.write(address, &subject.bytes_of(&args[1]))?;
                self.report_access(op, subject, &[address.into()]);
                vec![0]
            }
            Op::LoadMasked => {
                let mut lanes = vec![0; ty.lanes() as usize];
                for (index, place) in chosen_lanes(ty, address, &args[1]) {
                    lanes[index] = self.memory.load(place, ty.lane().bytes())?;
                }
                lanes
            }
            Op::StoreMasked => {
                let size = subject.lane().bytes();
                for (index, place) in chosen_lanes(subject, address, &args[2]) {
                    self.memory.store(place, size, args[1][index])?;
                    if let Some(witness) = &mut self.witness {
                        witness.note_write(place, size, AliasClass::ANY);
                    }
                }
                vec![0]
            }
            Op::VaArg => return (0..word_count(ty)).map(|_| self.next_unnamed(address)).collect(),
            _ => {
                let args: Vec<&[u128]> = args.iter().map(Vec::as_slice).collect();
                let lanes = eval_lanes(op, ty, func.ty(func.arg(value, 0)), &args);
                let message = "in one lane, this divides by zero or overflows";
                lanes.ok_or_else(|| FaultKind::Undefined.because(message))?
            }
        };
        Ok(if ty.is_vector() { words_of(ty, &result) } else { Values::from_vec(result) })
    }
}

/// The number and the address of each lane that a mask chooses.
fn chosen_lanes(ty: Type, address: u64, mask: &[u128]) -> Vec<(usize, u64)> {
    let lane = ty.truth().lane();
    let chosen = (0..mask.len()).filter(|&index| lane.signed(mask[index]) < 0);
    chosen.map(|index| (index, address.wrapping_add(index as u64 * lane.bytes()))).collect()
}
