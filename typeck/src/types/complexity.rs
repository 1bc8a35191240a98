//! How intricate a type may be.
//!
//! Comparing or printing a type visits all its parts, and typedefs let a short program name a type
//! with very many: each of `typedef void (*f2)(f1, f1);` and its like doubles them. Bounding that
//! here is what lets all other code simply recurse.

use super::{Type, TypeKind, Types};

/// How many pointers, arrays and functions a type may nest.
pub const DEPTH_LIMIT: u32 = 1_000;

/// How many parts a type may have when all its typedef names are written out.
pub const PART_LIMIT: u32 = 100_000;

/// The height and the size of a type, seen as a tree.
#[derive(Clone, Copy, Debug)]
pub(super) struct Complexity {
    depth: u32,
    parts: u32,
}

impl Types {
    /// Whether `ty` is within [`DEPTH_LIMIT`] and [`PART_LIMIT`].
    pub fn is_within_limits(&self, ty: Type) -> bool {
        let Complexity { depth, parts } = self.complexities[ty.shape as usize];
        depth <= DEPTH_LIMIT && parts <= PART_LIMIT
    }

    pub(super) fn measure(&self, kind: TypeKind) -> Complexity {
        let leaf = Complexity { depth: 0, parts: 1 };
        let add = |whole: Complexity, part: &Type| {
            let Complexity { depth, parts } = self.complexities[part.shape as usize];
            Complexity {
                depth: whole.depth.max(depth + 1),
                parts: whole.parts.saturating_add(parts),
            }
        };
        match kind {
            TypeKind::Pointer(inner) | TypeKind::Array(inner, _) => add(leaf, &inner),
            TypeKind::Function(id) => {
                let signature = &self.signatures[id];
                signature.parameters.iter().chain([&signature.result]).fold(leaf, add)
            }
            _ => leaf,
        }
    }
}
