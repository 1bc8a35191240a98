//! The code that asks the processor what it has, and the words that keep the answers.
//!
//! Every object that needs them has a copy in one *comdat group*, of which the linker keeps the
//! first. The function is a constructor that runs before any of the program's. Until then every
//! answer is "no", which is always safe.
//!
//! It is not enough that the processor has AVX. The operating system must also save the wider
//! registers when it switches threads, and `xgetbv` says whether it does.

use glass_source::Symbol;
use glass_ssa::{Module, Op};
use glass_target::cpuid::{self, ASK, Registers, Word};

use super::Text;

/// The symbol of the words, which lie in the order of [`Word`].
pub(crate) const ANSWERS: &str = "__glasscc_processor";

/// The register in which each word is gathered. Each is stored once, when it is final, since other
/// threads may be reading.
const WORDS: [(Word, &str); 8] = [
    (Word::BasicC, "%r8d"),
    (Word::BasicD, "%r9d"),
    (Word::LaterB, "%r10d"),
    (Word::LaterC, "%r11d"),
    (Word::LaterD, "%edi"),
    (Word::LatestA, "%esi"),
    (Word::ExtendedC, "%ecx"),
    (Word::Vendor, "%ebx"),
];

pub(super) fn is_asked(module: &Module) -> bool {
    module.globals.contains_key(&Symbol::intern(ASK))
        || module.funcs.iter().any(|func| {
            func.all_instructions().any(|value| matches!(func.op(value), Op::Supports(_)))
        })
}

pub(super) fn define(text: &mut Text) {
    let stores = WORDS.map(|(word, register)| {
        format!("\tmovl {register}, {ANSWERS}+{}(%rip)\n", 4 * word as u32)
    });
    let definition = include_str!("processor.s")
        .replace("\tWITHDRAW_YMM\n", &withdrawal(Registers::Ymm))
        .replace("\tWITHDRAW_ZMM\n", &withdrawal(Registers::Zmm))
        .replace("\tSTORE\n", &stores.concat())
        .replace("ANSWERS", ANSWERS)
        .replace("ASK", ASK);
    for line in definition.lines().filter(|line| !line.trim_start().starts_with('#')) {
        text.put(line).end_line();
    }
}

/// The instructions that clear the bits of the features which need these registers.
fn withdrawal(registers: Registers) -> String {
    let mut text = String::new();
    for (word, register) in WORDS {
        let reports = cpuid::reports().map(|(_, report)| report);
        let needy = reports.filter(|it| it.word == word && it.registers == registers);
        let bits = needy.fold(0u32, |bits, it| bits | 1 << it.bit);
        if bits != 0 {
            text += &format!("\tandl ${:#x}, {register}\n", !bits);
        }
    }
    text
}
