//! The instructions that a program can ask for by name, since the IR has no words for them.
//!
//! Each computes its result from its operands alone. That is all that the optimizer knows of one,
//! and enough to merge two, to lift one out of a loop, or to delete it.

use crate::Extension::{self, *};
use Kind::*;

/// The type of an operand or a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// That of the first operand.
    Same,
    /// A vector of 16 bytes, as two integers.
    Narrow,
    /// An integer of so many bytes.
    Integer(u8),
}

/// What may be the first operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// A vector of 16 bytes.
    Short,
    /// A vector of 16 bytes, or with this extension one of 32.
    Either(Extension),
    /// A vector of 32 bytes.
    Long,
    /// An integer of 4 or 8 bytes.
    Word,
    /// An integer of so many bytes.
    Exactly(u8),
}

/// What some instructions have in common.
#[derive(Debug)]
pub struct Family {
    /// Their mnemonics, with spaces between.
    names: &'static str,
    /// The extension that brought them, unless every processor has them.
    extension: Option<Extension>,
    /// The first operand.
    pub subject: Subject,
    /// The others, in the order of Intel's manual.
    pub others: &'static [Kind],
    /// Whether a constant byte follows those.
    pub has_immediate: bool,
    /// The result.
    pub result: Kind,
}

const fn unary(names: &'static str, subject: Subject) -> Family {
    Family { names, extension: None, subject, others: &[], has_immediate: false, result: Same }
}

const fn binary(names: &'static str, subject: Subject) -> Family {
    unary(names, subject).taking(&[Same])
}

impl Family {
    const fn of(self, extension: Extension) -> Family {
        Family { extension: Some(extension), ..self }
    }

    const fn taking(self, others: &'static [Kind]) -> Family {
        Family { others, ..self }
    }

    const fn with_immediate(self) -> Family {
        Family { has_immediate: true, ..self }
    }

    const fn giving(self, result: Kind) -> Family {
        Family { result, ..self }
    }
}

const SHORT: Subject = Subject::Short;
const FLOATS: Subject = Subject::Either(Avx);
const INTEGERS: Subject = Subject::Either(Avx2);

const PACKED_FUSED: &str = "\
    vfmadd231ps vfmadd231pd vfmsub231ps vfmsub231pd vfnmadd231ps vfnmadd231pd vfnmsub231ps \
    vfnmsub231pd vfmaddsub231ps vfmaddsub231pd vfmsubadd231ps vfmsubadd231pd";
const SCALAR_FUSED: &str = "\
    vfmadd213ss vfmadd213sd vfmsub213ss vfmsub213sd vfnmadd213ss vfnmadd213sd vfnmsub213ss \
    vfnmsub213sd";

const FAMILIES: &[Family] = &[
    unary("rcpps rsqrtps cvtps2dq cvttps2dq", FLOATS),
    unary("cvtpd2dq cvttpd2dq", FLOATS).giving(Narrow),
    unary("cvtss2sil cvttss2sil cvtsd2sil cvttsd2sil", SHORT).giving(Integer(4)),
    unary("cvtss2siq cvttss2siq cvtsd2siq cvttsd2siq", SHORT).giving(Integer(8)),
    binary("minss minsd maxss maxsd sqrtss sqrtsd rcpss rsqrtss", SHORT),
    binary("cmpps cmppd cmpss cmpsd", SHORT).with_immediate(),
    binary("pmuludq packsswb packssdw packuswb", INTEGERS),
    binary("addsubps addsubpd haddps haddpd hsubps hsubpd", FLOATS).of(Sse3),
    binary("phaddw phaddd phaddsw phsubw phsubd phsubsw", INTEGERS).of(Ssse3),
    binary("pshufb pmaddubsw pmulhrsw psignb psignw psignd", INTEGERS).of(Ssse3),
    binary("pmuldq packusdw", INTEGERS).of(Sse41),
    binary("mpsadbw", INTEGERS).with_immediate().of(Sse41),
    unary("phminposuw", SHORT).of(Sse41),
    unary("roundps roundpd", FLOATS).with_immediate().of(Sse41),
    binary("dpps", FLOATS).with_immediate().of(Sse41),
    binary("roundss roundsd dppd", SHORT).with_immediate().of(Sse41),
    unary("crc32b", Subject::Exactly(4)).taking(&[Integer(1)]).of(Sse42),
    unary("crc32w", Subject::Exactly(4)).taking(&[Integer(2)]).of(Sse42),
    binary("crc32", Subject::Word).of(Sse42),
    binary("aesenc aesenclast aesdec aesdeclast", SHORT).of(Aes),
    unary("aesimc", SHORT).of(Aes),
    unary("aeskeygenassist", SHORT).with_immediate().of(Aes),
    binary("pclmulqdq", SHORT).with_immediate().of(Pclmul),
    binary("vpermilps vpermilpd", FLOATS).of(Avx),
    binary("vcmpps vcmppd", FLOATS).with_immediate().of(Avx),
    binary("vcmpss vcmpsd", SHORT).with_immediate().of(Avx),
    binary("vpsllvd vpsllvq vpsrlvd vpsrlvq vpsravd", INTEGERS).of(Avx2),
    binary("vpermd vpermps", Subject::Long).of(Avx2),
    unary(PACKED_FUSED, FLOATS).taking(&[Same, Same]).of(Fma),
    unary(SCALAR_FUSED, SHORT).taking(&[Same, Same]).of(Fma),
    unary("lzcnt", Subject::Word).of(Lzcnt),
    unary("tzcnt", Subject::Word).of(Bmi),
    binary("bextr", Subject::Word).of(Bmi),
    binary("bzhi pdep pext", Subject::Word).of(Bmi2),
];

/// One instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Instruction {
    family: u8,
    member: u8,
}

impl Instruction {
    /// The instruction with this mnemonic.
    pub fn named(name: &str) -> Option<Instruction> {
        (0..).zip(FAMILIES).find_map(|(family, row)| {
            let member = row.names.split(' ').position(|it| it == name)?;
            Some(Instruction { family, member: member as u8 })
        })
    }

    /// Its mnemonic.
    pub fn name(self) -> &'static str {
        self.family().names.split(' ').nth(self.member.into()).expect("it was found in this list")
    }

    /// What it takes and gives.
    pub fn family(self) -> &'static Family {
        &FAMILIES[usize::from(self.family)]
    }

    /// Whether its first operand may be a vector, or else an integer, of so many bytes.
    pub fn accepts(self, is_vector: bool, bytes: u64) -> bool {
        match self.family().subject {
            Subject::Short => is_vector && bytes == 16,
            Subject::Either(_) => is_vector && matches!(bytes, 16 | 32),
            Subject::Long => is_vector && bytes == 32,
            Subject::Word => !is_vector && matches!(bytes, 4 | 8),
            Subject::Exactly(size) => !is_vector && bytes == size.into(),
        }
    }

    /// The extensions that it needs, with a first operand of so many bytes.
    pub fn needs(self, bytes: u64) -> impl Iterator<Item = Extension> {
        let for_width = match self.family().subject {
            Subject::Either(extension) if bytes == 32 => Some(extension),
            _ => None,
        };
        for_width.into_iter().chain(self.family().extension)
    }
}
