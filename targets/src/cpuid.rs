//! What a running program can learn of its x86 processor.
//!
//! The instruction `cpuid` answers with some words, in which each feature has a bit. It takes
//! thousands of cycles, so a program asks once and keeps the answers. The numbers of the bits are
//! from Intel's and AMD's manuals.

use Registers::*;
use Word::*;

/// One of the words that are kept, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    /// `ecx` of leaf 1.
    BasicC,
    /// `edx` of leaf 1.
    BasicD,
    /// `ebx` of leaf 7.
    LaterB,
    /// `ecx` of leaf 7.
    LaterC,
    /// `edx` of leaf 7.
    LaterD,
    /// `eax` of leaf 7, part 1.
    LatestA,
    /// `ecx` of leaf 0x80000001.
    ExtendedC,
    /// A byte that is 1 for Intel's processors, and one that is for AMD's.
    Vendor,
}

/// The registers that a feature needs the operating system to save.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Registers {
    /// Those that every system saves.
    Usual,
    /// Vectors of 32 bytes.
    Ymm,
    /// Vectors of 64 bytes, and masks.
    Zmm,
}

/// Where a feature is reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Report {
    /// The word.
    pub word: Word,
    /// The number of the bit.
    pub bit: u32,
    /// What else it needs.
    pub registers: Registers,
}

/// Some features by gcc's names, each with its bit.
type Bits = &'static [(&'static str, u32)];

const TABLE: &[(Word, Registers, Bits)] = &[
    (BasicC, Usual, &[("sse3", 0), ("pclmul", 1), ("ssse3", 9), ("cmpxchg16b", 13)]),
    (BasicC, Usual, &[("sse4.1", 19), ("sse4.2", 20), ("movbe", 22), ("popcnt", 23)]),
    (BasicC, Usual, &[("aes", 25), ("xsave", 26), ("osxsave", 27), ("rdrnd", 30)]),
    (BasicC, Ymm, &[("fma", 12), ("avx", 28), ("f16c", 29)]),
    (BasicD, Usual, &[("cmpxchg8b", 8), ("cmov", 15), ("mmx", 23), ("sse", 25), ("sse2", 26)]),
    (LaterB, Usual, &[("fsgsbase", 0), ("bmi", 3), ("hle", 4), ("bmi2", 8), ("rtm", 11)]),
    (LaterB, Usual, &[("rdseed", 18), ("adx", 19), ("clflushopt", 23), ("clwb", 24), ("sha", 29)]),
    (LaterB, Ymm, &[("avx2", 5)]),
    (LaterB, Zmm, &[("avx512f", 16), ("avx512dq", 17), ("avx512ifma", 21), ("avx512pf", 26)]),
    (LaterB, Zmm, &[("avx512er", 27), ("avx512cd", 28), ("avx512bw", 30), ("avx512vl", 31)]),
    (LaterC, Usual, &[("gfni", 8), ("rdpid", 22)]),
    (LaterC, Ymm, &[("vaes", 9), ("vpclmulqdq", 10)]),
    (LaterC, Zmm, &[("avx512vbmi", 1), ("avx512vbmi2", 6), ("avx512vnni", 11)]),
    (LaterC, Zmm, &[("avx512bitalg", 12), ("avx512vpopcntdq", 14)]),
    (LaterD, Zmm, &[("avx5124vnniw", 2), ("avx5124fmaps", 3)]),
    (LaterD, Zmm, &[("avx512vp2intersect", 8), ("avx512fp16", 23)]),
    (LatestA, Ymm, &[("avxvnni", 4)]),
    (LatestA, Zmm, &[("avx512bf16", 5)]),
    (ExtendedC, Usual, &[("lahf_lm", 0), ("lzcnt", 5), ("abm", 5), ("sse4a", 6), ("prfchw", 8)]),
    (ExtendedC, Ymm, &[("xop", 11), ("fma4", 16)]),
    (Vendor, Usual, &[("intel", 0), ("amd", 8)]),
];

/// The levels of the psABI, each with what it adds to the one before.
const LEVELS: [(&str, &str); 4] = [
    ("x86-64", "sse2"),
    ("x86-64-v2", "cmpxchg16b lahf_lm popcnt sse3 ssse3 sse4.1 sse4.2"),
    ("x86-64-v3", "avx avx2 bmi bmi2 f16c fma lzcnt movbe"),
    ("x86-64-v4", "avx512f avx512bw avx512cd avx512dq avx512vl"),
];

/// Every feature, and where it is reported.
pub fn reports() -> impl Iterator<Item = (&'static str, Report)> {
    TABLE.iter().flat_map(|&(word, registers, bits)| {
        bits.iter().map(move |&(name, bit)| (name, Report { word, bit, registers }))
    })
}

/// Where the feature of this name is reported.
pub fn report_of(name: &str) -> Option<Report> {
    reports().find(|row| row.0 == name).map(|row| row.1)
}

/// The features that make up a level, such as `x86-64-v3`.
pub fn level(name: &str) -> Option<Vec<&'static str>> {
    let position = LEVELS.iter().position(|row| row.0 == name)?;
    Some(LEVELS[..=position].iter().flat_map(|row| row.1.split(' ')).collect())
}

/// The function that asks the processor. It runs before `main`, and may be called earlier still.
pub const ASK: &str = "__glasscc_ask_processor";
