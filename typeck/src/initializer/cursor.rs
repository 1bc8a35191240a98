//! The cursor of an initializer list: a walk over the parts of an object, depth first.

use crate::types::{BitField, Length, RecordKind, Type, TypeKind, Types};

/// An object, or a member or an element at any depth.
#[derive(Clone, Copy)]
pub struct Part {
    pub ty: Type,
    /// Bytes from the start of the whole object.
    pub offset: u64,
    pub bits: Option<BitField>,
}

impl Part {
    pub fn whole(ty: Type) -> Part {
        Part { ty, offset: 0, bits: None }
    }

    /// The first part at or after `index` that takes a value, with its index. A scalar in braces
    /// is its own only part.
    fn child(self, index: u64, types: &Types) -> Option<(u64, Part)> {
        match types.kind(self.ty) {
            _ if index == EXHAUSTED => None,
            TypeKind::Array(_, Length::Fixed(length)) if index >= length => None,
            TypeKind::Vector(_, count) if index >= count.into() => None,
            TypeKind::Array(ty, _) | TypeKind::Vector(ty, _) => {
                let offset = index.checked_mul(types.fixed_size(ty))?.checked_add(self.offset)?;
                (offset < i64::MAX as u64).then_some((index, Part { ty, offset, bits: None }))
            }
            TypeKind::Record(id) => {
                let later = types.records[id].members().get(index as usize..)?;
                let (index, member) = (index..).zip(later).find(|(_, it)| !it.is_padding())?;
                Some((
                    index,
                    Part { ty: member.ty, offset: self.offset + member.offset, bits: member.bits },
                ))
            }
            TypeKind::Error => Some((index, self)),
            _ => (index == 0).then_some((0, self)),
        }
    }

    fn is_union(self, types: &Types) -> bool {
        types.record(self.ty).is_some_and(|record| record.kind == RecordKind::Union)
    }
}

/// An index past every part.
const EXHAUSTED: u64 = u64::MAX;

/// Where the next value of one pair of braces goes.
pub struct Cursor {
    /// What the braces stand for.
    pub object: Part,
    /// The aggregates from there down, each with the index of its current part.
    path: Vec<(Part, u64)>,
    /// How many indices lead from the whole object down to this one.
    pub depth: usize,
}

impl Cursor {
    pub fn new(object: Part, depth: usize) -> Cursor {
        Cursor { object, path: vec![(object, 0)], depth }
    }

    /// The indices that lead from the object to the part at the cursor.
    pub fn indices(&self) -> impl Iterator<Item = u64> {
        self.path.iter().map(|&(_, index)| index)
    }

    /// The part at the cursor, unless it has run off the end.
    pub fn part(&mut self, types: &Types) -> Option<Part> {
        let (whole, index) = self.innermost();
        let (found, part) = whole.child(*index, types)?;
        *index = found;
        Some(part)
    }

    /// Moves to the first part inside `part`, which is at the cursor.
    pub fn enter(&mut self, part: Part) {
        self.path.push((part, 0));
    }

    /// Moves past the current part, and out of each aggregate that this finishes. One member
    /// finishes a union.
    pub fn advance(&mut self, types: &Types) {
        loop {
            let (whole, index) = self.innermost();
            *index = if whole.is_union(types) { EXHAUSTED } else { index.saturating_add(1) };
            if self.part(types).is_some() || self.path.len() == 1 {
                return;
            }
            self.path.pop();
        }
    }

    /// Goes back out to the object itself, and gives its type.
    pub fn restart(&mut self) -> Type {
        self.path.truncate(1);
        self.object.ty
    }

    pub fn move_to(&mut self, index: u64) {
        self.innermost().1 = index;
    }

    pub fn exhaust(&mut self) {
        self.move_to(EXHAUSTED);
    }

    pub fn is_at_start(&self) -> bool {
        matches!(self.path[..], [(_, 0)])
    }

    /// How many of the object's own parts lie up to the cursor and at it.
    pub fn reach(&self) -> u64 {
        self.path[0].1.wrapping_add(1)
    }

    /// The union that the cursor is directly in, and which member it is at.
    pub fn union_member(&mut self, types: &Types) -> Option<(Part, u64)> {
        Some(*self.innermost()).filter(|(whole, _)| whole.is_union(types))
    }

    fn innermost(&mut self) -> &mut (Part, u64) {
        self.path.last_mut().expect("a cursor never leaves its object")
    }
}
