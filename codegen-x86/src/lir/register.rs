//! The machine's registers, and the virtual ones that stand in for them until allocation.
//!
//! x86-64 has sixteen general registers and sixteen vector registers, which also do scalar
//! floating-point arithmetic. A general register has a name for each width: `%al`, `%ax`, `%eax`
//! and `%rax` are the low 8, 16, 32 and 64 bits of one register. Writing the 32-bit name clears
//! the upper half, while writing a narrower one leaves the other bits as they were.

use std::sync::LazyLock;

pub use glass_regalloc::{Class, Reg as Register, RegSet as RegisterSet};

use super::Size;

const GENERAL_NAMES: [[&str; 4]; 16] = [
    ["%al", "%ax", "%eax", "%rax"],
    ["%cl", "%cx", "%ecx", "%rcx"],
    ["%dl", "%dx", "%edx", "%rdx"],
    ["%bl", "%bx", "%ebx", "%rbx"],
    ["%spl", "%sp", "%esp", "%rsp"],
    ["%bpl", "%bp", "%ebp", "%rbp"],
    ["%sil", "%si", "%esi", "%rsi"],
    ["%dil", "%di", "%edi", "%rdi"],
    ["%r8b", "%r8w", "%r8d", "%r8"],
    ["%r9b", "%r9w", "%r9d", "%r9"],
    ["%r10b", "%r10w", "%r10d", "%r10"],
    ["%r11b", "%r11w", "%r11d", "%r11"],
    ["%r12b", "%r12w", "%r12d", "%r12"],
    ["%r13b", "%r13w", "%r13d", "%r13"],
    ["%r14b", "%r14w", "%r14d", "%r14"],
    ["%r15b", "%r15w", "%r15d", "%r15"],
];

const VECTOR_NAMES: [&str; 16] = [
    "%xmm0", "%xmm1", "%xmm2", "%xmm3", "%xmm4", "%xmm5", "%xmm6", "%xmm7", "%xmm8", "%xmm9",
    "%xmm10", "%xmm11", "%xmm12", "%xmm13", "%xmm14", "%xmm15",
];

const WIDE_NAMES: [&str; 16] = [
    "%ymm0", "%ymm1", "%ymm2", "%ymm3", "%ymm4", "%ymm5", "%ymm6", "%ymm7", "%ymm8", "%ymm9",
    "%ymm10", "%ymm11", "%ymm12", "%ymm13", "%ymm14", "%ymm15",
];

/// The accumulator: results, and half of a product or dividend.
pub const RAX: Register = Register(0);
/// The fourth argument, and the count of a shift.
pub const RCX: Register = Register(1);
/// The third argument, and the other half of a product or dividend.
pub const RDX: Register = Register(2);
/// Preserved across calls.
pub const RBX: Register = Register(3);
/// The stack pointer.
pub const RSP: Register = Register(4);
/// The frame pointer, in a function that has one. Preserved across calls.
pub const RBP: Register = Register(5);
/// The second argument.
pub const RSI: Register = Register(6);
/// The first argument.
pub const RDI: Register = Register(7);
/// The fifth argument.
pub const R8: Register = Register(8);
/// The sixth argument.
pub const R9: Register = Register(9);
/// A temporary.
pub const R10: Register = Register(10);
/// A temporary. It carries no argument, so it can hold the target of an indirect tail call.
pub const R11: Register = Register(11);
/// Preserved across calls.
pub const R12: Register = Register(12);
/// Preserved across calls.
pub const R13: Register = Register(13);
/// Preserved across calls.
pub const R14: Register = Register(14);
/// Preserved across calls.
pub const R15: Register = Register(15);

/// How many registers there are. The general ones are numbered first, in encoding order.
pub const REGISTER_COUNT: usize = 32;

/// The registers that a function must give back as it found them, apart from `%rsp`.
pub const CALLEE_SAVED: RegisterSet = RegisterSet::of(&[RBX, RBP, R12, R13, R14, R15]);

/// The registers that a call may overwrite.
pub fn caller_saved() -> RegisterSet {
    static SET: LazyLock<RegisterSet> = LazyLock::new(|| {
        all_registers().collect::<RegisterSet>() - CALLEE_SAVED - RegisterSet::of(&[RSP])
    });
    *SET
}

/// Every register, in order.
pub fn all_registers() -> impl Iterator<Item = Register> {
    (0..REGISTER_COUNT as u8).map(Register)
}

/// The vector register `%xmmN`.
pub const fn xmm(number: usize) -> Register {
    Register(16 + number as u8)
}

/// The class that a register belongs to.
pub fn class_of(register: Register) -> Class {
    if register.0 < 16 { Class::Int } else { Class::Float }
}

/// A register's name in assembly, when `size` of it is used.
pub fn register_name(register: Register, size: Size) -> &'static str {
    match class_of(register) {
        Class::Int => GENERAL_NAMES[register.index()][size.bytes().min(8).ilog2() as usize],
        Class::Float if size == Size::Wide => WIDE_NAMES[register.index() - 16],
        Class::Float => VECTOR_NAMES[register.index() - 16],
    }
}

/// The register that has this name at some width, with or without the `%`.
pub fn register_named(name: &str) -> Option<Register> {
    let name = name.strip_prefix('%').unwrap_or(name);
    let sizes = [Size::Byte, Size::Word, Size::Long, Size::Quad, Size::Wide];
    all_registers()
        .find(|&register| sizes.iter().any(|&size| &register_name(register, size)[1..] == name))
}
