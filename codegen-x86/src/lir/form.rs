//! Instructions that have no row in the table of opcodes.
//!
//! There are hundreds of vector instructions, and no pass cares which is which. So they share the
//! opcode [`Named`](super::Opcode::Named), and each brings its own row along.

use super::{Class, Effect, Flags, Properties, Role, Size, Suffix};

/// The row of one such instruction.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Form {
    /// What a row of the table would say. The mnemonic is the one from before AVX, if there was one.
    pub properties: Properties,
    /// For each operand, the size of its register, or how much it touches if it is in memory.
    pub sizes: [Size; 4],
    /// Whether the tied operand shares the destination's register even under AVX, as that of a fused
    /// multiply-add does.
    pub keeps_tie: bool,
}

impl Form {
    /// A pure instruction that leaves the flags alone. It has a size for each role.
    pub fn new(mnemonic: &'static str, roles: &'static [Role], sizes: &[Size]) -> Form {
        assert_eq!(roles.len(), sizes.len(), "`{mnemonic}` has a size for each operand");
        let suffix = Suffix::Bare;
        Form {
            properties: Properties {
                mnemonic,
                suffix,
                roles,
                flags: Flags::Kept,
                effect: Effect::Pure,
            },
            sizes: std::array::from_fn(|at| sizes.get(at).copied().unwrap_or(Size::Byte)),
            keeps_tie: false,
        }
    }

    /// The same, with a tie that AVX does not undo.
    pub fn keeping_tie(self) -> Form {
        Form { keeps_tie: true, ..self }
    }

    /// The same, with two inputs that may change places.
    pub fn commuting(self) -> Form {
        Form { properties: Properties { effect: Effect::Commutes, ..self.properties }, ..self }
    }

    /// The size of the widest operand with this role.
    pub fn size_in_role(&self, role: Role) -> Size {
        let operands = self.properties.roles.iter().zip(self.sizes);
        operands.filter(|(it, _)| **it == role).map(|(_, size)| size).max().unwrap_or(Size::Byte)
    }

    /// The size of its widest operand, where any vector register counts as wider than a general one.
    pub fn widest(&self) -> Size {
        self.sizes.into_iter().max().unwrap_or(Size::Byte)
    }

    /// Whether it works on vector registers.
    pub fn is_for_vectors(&self) -> bool {
        self.widest().class() == Class::Float
    }
}
