//! What an instruction promises about the memory that it touches.

use glass_source::Symbol;

use super::{Align, Type, keywords};

/// The properties of a memory access. Its size is that of the value loaded or stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    /// The address is a multiple of this.
    pub align: Align,
    /// A volatile access happens exactly as written, and in order with other volatile ones.
    pub volatile: bool,
    /// Present when the access is atomic.
    pub ordering: Option<Ordering>,
    /// Which other accesses may touch the same bytes.
    pub class: AliasClass,
}

impl Access {
    /// An ordinary access that may alias anything.
    pub fn aligned(align: Align) -> Access {
        Access { align, volatile: false, ordering: None, class: AliasClass::ANY }
    }

    /// An ordinary access at the natural alignment of `ty`.
    pub fn of(ty: Type) -> Access {
        Access::aligned(ty.layout().align)
    }

    /// Whether the access is neither volatile nor atomic, so that only its effect matters.
    pub fn is_plain(self) -> bool {
        !self.volatile && self.ordering.is_none()
    }
}

keywords! {
    /// How an atomic operation orders the accesses around it, as in C11 7.17.3.
    Ordering {
        Relaxed = "relaxed",
        Acquire = "acquire",
        Release = "release",
        AcquireRelease = "acq_rel",
        SequentiallyConsistent = "seq_cst",
    }
}

/// A front end's promise that certain accesses never overlap. The names mean nothing to the IR.
///
/// C names the scalar type as the `kind` (`int`) and the innermost structure's member as the
/// `member` (`Node.count`). A missing part matches anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AliasClass {
    /// Accesses of different kinds never overlap.
    pub kind: Option<Symbol>,
    /// Nor do accesses to different members.
    pub member: Option<Symbol>,
}

impl AliasClass {
    /// Promises nothing.
    pub const ANY: AliasClass = AliasClass { kind: None, member: None };

    /// Whether accesses of the two classes can touch the same bytes.
    pub fn may_alias(self, other: AliasClass) -> bool {
        let agree = |a: Option<Symbol>, b: Option<Symbol>| a.is_none() || b.is_none() || a == b;
        agree(self.kind, other.kind) && agree(self.member, other.member)
    }

    /// The class of one access that stands in for an access of either class.
    pub fn merge(self, other: AliasClass) -> AliasClass {
        AliasClass {
            kind: self.kind.filter(|_| self.kind == other.kind),
            member: self.member.filter(|_| self.member == other.member),
        }
    }
}
