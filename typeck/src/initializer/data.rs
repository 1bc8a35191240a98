//! The first value of a static object: its stores, carried out now instead of at run time.
//!
//! Only bytes other than zero are kept, so `char big[1 << 28] = { [1000] = 1 };` costs one byte.

use crate::checker::Checker;
use crate::constant::{Constant, Evaluated, Reads};
use crate::hir::{Data, Expr, ExprKind, Node, Piece, Place, PlaceKind, Store};
use crate::types::{BitField, Type};

/// A run of zeros up to this long is kept, to save starting a new piece.
const GAP: u64 = 16;

impl Checker<'_> {
    pub fn static_data(&mut self, ty: Type, stores: &[Store]) -> Data {
        let end = stores.last().map_or(0, |last| self.end_of(last));
        let mut data = Data { size: self.types.fixed_size(ty).max(end), pieces: Vec::new() };
        for store in stores.iter().filter(|store| !store.value.ty.is_error()) {
            match self.carry_out(store, 0, &mut data) {
                Ok(()) => {}
                Err(culprit) if mentions_label(&store.value) => {
                    self.error(
                        culprit,
                        "arithmetic on labels is not supported in a static initializer",
                    );
                }
                Err(culprit) => self.not_constant(culprit, "the initializer of a static object"),
            }
        }
        data
    }

    fn carry_out(&self, store: &Store, base: u64, data: &mut Data) -> Evaluated<()> {
        let (offset, size) = (base + store.offset, self.types.fixed_size(store.value.ty));
        if let (true, ExprKind::Load(place)) =
            (self.types.has_parts(store.value.ty), &store.value.kind)
        {
            return self.copy_object(place, offset, size, data);
        }
        // A cast to or from a vector keeps the bits.
        if let ExprKind::Convert(value) = &store.value.kind
            && (self.types.is_vector(value.ty) || self.types.is_vector(store.value.ty))
            && store.bits.is_none()
        {
            return self.carry_out(&Store { value: (**value).clone(), ..*store }, base, data);
        }
        match (self.evaluator(Reads::ReadOnly).evaluate(&store.value)?, store.bits) {
            (Constant::Integer(value), Some(bits)) => {
                data.write_bit_field(offset, bits, value as u128)
            }
            (Constant::Integer(value), None) => {
                data.write(offset, &value.to_le_bytes()[..size as usize])
            }
            (Constant::Float(bits), _) => data.write(offset, &bits.to_le_bytes()[..size as usize]),
            (Constant::Complex(parts), _) => {
                for (at, bits) in [offset, offset + size / 2].into_iter().zip(parts) {
                    data.write(at, &bits.to_le_bytes()[..size as usize / 2]);
                }
            }
            (Constant::Address(target, addend), None) => {
                data.pieces.push((offset, Piece::Address(target, addend)))
            }
            (Constant::Address(..), Some(_)) => return Err(store.value.span),
        }
        Ok(())
    }

    /// Copies `size` bytes of a string, a compound literal or a constant object to `offset`.
    fn copy_object(&self, place: &Place, offset: u64, size: u64, data: &mut Data) -> Evaluated<()> {
        if let PlaceKind::Literal(_, initializer) = &place.kind {
            return initializer
                .stores
                .iter()
                .try_for_each(|store| self.carry_out(store, offset, data));
        }
        let evaluator = self.evaluator(Reads::ReadOnly);
        let (source, start) = evaluator.contents(place)?;
        for (at, piece) in source.pieces.iter().filter(|(at, _)| *at < start + size) {
            let (skipped, to) = (start.saturating_sub(*at), offset + at.saturating_sub(start));
            match piece {
                Piece::Bytes(bytes) => {
                    let end = bytes.len().min((start + size - at) as usize);
                    data.write(to, bytes.get(skipped as usize..end).unwrap_or_default());
                }
                Piece::Address(..) if skipped == 0 => data.pieces.push((to, piece.clone())),
                Piece::Address(..) => {}
            }
        }
        Ok(())
    }
}

fn mentions_label(value: &Expr) -> bool {
    let mut found = false;
    Node::Expr(value).walk(&mut |node| {
        found |= matches!(node, Node::Expr(Expr { kind: ExprKind::LabelAddress(_), .. }))
    });
    found
}

impl Data {
    /// Writes come in ascending order. Only bit-fields share a byte, and their bits are merged.
    fn write(&mut self, offset: u64, bytes: &[u8]) {
        if bytes.iter().all(|&byte| byte == 0) {
            return;
        }
        match self.pieces.last_mut() {
            Some((start, Piece::Bytes(last))) if offset <= *start + last.len() as u64 + GAP => {
                let at = (offset - *start) as usize;
                last.resize(last.len().max(at + bytes.len()), 0);
                last[at..].iter_mut().zip(bytes).for_each(|(old, new)| *old |= new);
            }
            _ => self.pieces.push((offset, Piece::Bytes(bytes.to_vec()))),
        }
    }

    fn write_bit_field(&mut self, unit: u64, BitField { shift, width, .. }: BitField, value: u128) {
        for bit in (0..width).filter(|bit| value >> bit & 1 == 1) {
            let position = u64::from(shift) + u64::from(bit);
            self.write(unit + position / 8, &[1 << (position % 8)]);
        }
    }
}
