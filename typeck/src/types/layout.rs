//! Struct layout: where each member goes, by the rules of the System V ABI.
//!
//! A cursor counts *bits* from the start. Each member goes to the next multiple of its alignment,
//! and the whole is padded to a multiple of the greatest alignment, so that the members of an
//! array's next element are aligned too.
//!
//! ```text
//! struct { char c; int a : 20; int b : 8; short s; }
//!
//! byte  0    1    2    3    4    5    6    7
//!       c    aaaaaaaaaaaa.. b    ..   sssssss      size 8, alignment 4
//! ```
//!
//! A bit-field goes right at the cursor, unless it would then cross a boundary of its declared
//! type: `b` does not fit in what is left of the first `int`, and so starts the second. In a union
//! the cursor never moves.

use super::{BitField, RecordKind};

/// What layout needs to know about one member.
#[derive(Clone, Copy, Debug, Default)]
pub struct Field {
    /// The size of its type, in bytes.
    pub size: u64,
    /// The alignment of its type, in bytes.
    pub align: u64,
    /// The width, if it is a bit-field.
    pub width: Option<u32>,
    /// A bit-field without a name does not raise the record's alignment.
    pub is_named: bool,
    /// Whether it or the record has the attribute `packed`.
    pub is_packed: bool,
    /// What `_Alignas` or the attribute `aligned` asks for.
    pub requested_align: Option<u64>,
}

/// What holds for a whole record.
#[derive(Clone, Copy, Debug)]
pub struct Rules {
    /// Struct or union.
    pub kind: RecordKind,
    /// The cap that `#pragma pack` puts on the alignment of members.
    pub pack: Option<u64>,
    /// The least alignment of the record.
    pub align: u64,
}

/// A laid-out record. Positions are 128 bits wide so that no sum of sizes overflows.
#[derive(Debug, PartialEq, Eq)]
pub struct Layout {
    /// The first bit of each field.
    pub positions: Vec<u128>,
    /// In bytes.
    pub size: u128,
    /// In bytes.
    pub align: u64,
}

/// Places the fields of one struct or union.
pub fn lay_out(fields: &[Field], rules: Rules) -> Layout {
    let mut positions = Vec::with_capacity(fields.len());
    let mut end = 0;
    let mut record_align = rules.align;
    for field in fields {
        let cursor = if rules.kind == RecordKind::Union { 0 } else { end };
        let align = field.effective_align(rules);
        let position = match field.width {
            None => round_up(cursor, align),
            Some(_) => place_bit_field(field, cursor, rules),
        };
        positions.push(position);
        end = end.max(position + field.bits());
        if field.is_named || field.width.is_none() {
            record_align = record_align.max(align);
        }
    }
    Layout { positions, size: round_up(end, record_align) / 8, align: record_align }
}

/// Rounds a position in bits up to an alignment in bytes.
fn round_up(position: u128, align: u64) -> u128 {
    position.next_multiple_of(8 * u128::from(align))
}

fn place_bit_field(field: &Field, cursor: u128, rules: Rules) -> u128 {
    // `int : 0` closes the current `int`, however the record is packed.
    if field.bits() == 0 {
        return round_up(cursor, field.align.max(field.requested_align.unwrap_or(1)));
    }
    let cursor = field.requested_align.map_or(cursor, |align| round_up(cursor, rules.cap(align)));
    let used = cursor % (8 * u128::from(field.align));
    let crosses = used + field.bits() > 8 * u128::from(field.size);
    let may_cross = field.is_packed || rules.pack.is_some();
    if crosses && !may_cross { round_up(cursor, field.align) } else { cursor }
}

impl Rules {
    fn cap(self, align: u64) -> u64 {
        self.pack.map_or(align, |pack| align.min(pack))
    }
}

impl Field {
    fn bits(&self) -> u128 {
        self.width.map_or(8 * u128::from(self.size), u128::from)
    }

    /// `packed` lowers the alignment to 1, a request raises it, and `#pragma pack` has the last
    /// word. Under the pragma, gcc disregards `packed` for the alignment of a bit-field.
    pub fn effective_align(&self, rules: Rules) -> u64 {
        let is_packed = self.is_packed && !(self.width.is_some() && rules.pack.is_some());
        let natural = if is_packed { 1 } else { self.align };
        rules.cap(natural.max(self.requested_align.unwrap_or(1)))
    }
}

/// Chooses the unit through which to access each bit-field, and gives its offset in bytes. Other
/// fields just get their offset.
///
/// A run of adjacent bit-fields is one memory location (C17 3.14), and may use the padding after
/// it. Within that room the whole declared type is preferred, so that neighbours share one unit.
pub fn access_units(fields: &[Field], layout: &Layout) -> Vec<(u64, Option<BitField>)> {
    let byte = |index: usize| (layout.positions[index] / 8) as u64;
    let has_bits = |field: &Field| field.width.is_some_and(|width| width > 0);
    let mut units = Vec::with_capacity(fields.len());
    for run in fields.chunk_by(|left, right| has_bits(left) && has_bits(right)) {
        let (first, next) = (units.len(), units.len() + run.len());
        let overlaps = next == fields.len() || byte(next) <= byte(first);
        let room = byte(first)..if overlaps { layout.size as u64 } else { byte(next) };
        for (field, &position) in run.iter().zip(&layout.positions[first..]) {
            units.push(match has_bits(field) {
                true => access_unit(field, position, &room),
                false => ((position / 8) as u64, None),
            });
        }
    }
    units
}

fn access_unit(field: &Field, start: u128, room: &std::ops::Range<u64>) -> (u64, Option<BitField>) {
    let (first, end) = ((start / 8) as u64, (start + field.bits()).div_ceil(8) as u64);
    let aligned = [field.size, 1, 2, 4, 8].map(|size| (first - first % size, size));
    let unaligned = [2, 4, 8].map(|size| (first.min(room.end.saturating_sub(size)), size));
    let fits = |&(offset, size): &(u64, u64)| {
        room.start <= offset && end <= offset + size && offset + size <= room.end
    };
    let (offset, size) =
        aligned.into_iter().chain(unaligned).find(fits).unwrap_or((first, end - first));
    let shift = (start - 8 * u128::from(offset)) as u8;
    (offset, Some(BitField { unit_bytes: size as u8, shift, width: field.bits() as u8 }))
}

#[cfg(test)]
mod tests {
    use super::*;

    const STRUCT: Rules = Rules { kind: RecordKind::Struct, pack: None, align: 1 };

    fn plain(size: u64) -> Field {
        Field { size, align: size, is_named: true, ..Field::default() }
    }

    fn bits(size: u64, width: u32) -> Field {
        Field { width: Some(width), is_named: width > 0, ..plain(size) }
    }

    fn check(fields: &[Field], rules: Rules, positions: &[u128], size: u128, align: u64) {
        assert_eq!(lay_out(fields, rules), Layout { positions: positions.to_vec(), size, align });
    }

    #[test]
    fn members_are_aligned_and_the_end_is_padded() {
        check(&[plain(1), plain(8), plain(2)], STRUCT, &[0, 64, 128], 24, 8);
    }

    #[test]
    fn members_of_a_union_overlap() {
        let union = Rules { kind: RecordKind::Union, ..STRUCT };
        check(&[Field { size: 5, ..plain(1) }, plain(4)], union, &[0, 0], 8, 4);
    }

    #[test]
    fn a_bit_field_does_not_cross_its_type() {
        check(&[plain(1), bits(4, 20), bits(4, 8), plain(2)], STRUCT, &[0, 8, 32, 48], 8, 4);
    }

    #[test]
    fn zero_width_closes_a_unit_without_aligning_the_record() {
        check(&[plain(1), bits(4, 0), plain(1)], STRUCT, &[0, 32, 32], 5, 1);
    }

    #[test]
    fn packing_removes_padding() {
        let packed = [plain(1), bits(4, 30), plain(8)].map(|f| Field { is_packed: true, ..f });
        check(&packed, STRUCT, &[0, 8, 40], 13, 1);
        check(&[plain(1), plain(8)], Rules { pack: Some(2), ..STRUCT }, &[0, 16], 10, 2);
    }

    #[test]
    fn a_unit_spares_the_neighbours() {
        let fields = [plain(1), bits(4, 9), plain(1), bits(4, 3)];
        let units = access_units(&fields, &lay_out(&fields, STRUCT));
        assert_eq!(units[1], (1, Some(BitField { unit_bytes: 2, shift: 0, width: 9 })));
        assert_eq!(units[3], (4, Some(BitField { unit_bytes: 4, shift: 0, width: 3 })));
    }
}
