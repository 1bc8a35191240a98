//! `<stdlib.h>` and `<assert.h>`.

use super::numbers::{self, Number};
use super::random::Random;
use super::{Answer, Arguments, FaultKind, Machine, Stop, errno};
use crate::Type;
use crate::interpret::memory::Storage;

pub(super) fn call(machine: &mut Machine, name: &str, args: Arguments) -> Answer {
    let [a, b] = [0, 1].map(|position| args.word(position));
    let result = match name {
        "malloc" => allocate(machine, a, &[])?,
        "calloc" => allocate(machine, a.saturating_mul(b), &[])?,
        "aligned_alloc" => allocate(machine, b, &[])?,
        "realloc" => reallocate(machine, a, b)?,
        "free" if a == 0 => 0,
        "free" => machine.memory.free(a, machine.span()).map(|_| 0)?,
        "strdup" | "strndup" => {
            let text = machine.memory.string(a, if name == "strdup" { u64::MAX } else { b })?;
            allocate(machine, text.len() as u64 + 1, &Vec::from(text))?
        }
        "abs" => args.int(0).unsigned_abs().into(),
        "labs" | "llabs" => (a as i64).unsigned_abs(),
        "rand" => machine.library.random.get_or_insert_with(|| Random::seeded(1)).next().into(),
        "srand" => {
            machine.library.random = Some(Random::seeded(a as u32));
            0
        }
        // A program has no environment here.
        "getenv" => machine.memory.string(a, u64::MAX).map(|_| 0)?,
        "atexit" => {
            machine.library.at_exit.push(a);
            0
        }
        "exit" => return Err(Stop::Exit(args.int(0))),
        glass_target::cpuid::ASK => 0,
        "abort" => return Err(FaultKind::Aborted.because("the program called `abort`").into()),
        "__assert_fail" => {
            let condition = String::from_utf8_lossy(machine.memory.string(a, u64::MAX)?);
            let message = format!("assertion `{condition}` failed");
            return Err(FaultKind::Aborted.because(message).into());
        }
        _ => return read_number(machine, name, args),
    };
    Ok(Some(result.into()))
}

/// A new block that starts with as much of `contents` as fits, or null if there is no room.
fn allocate(machine: &mut Machine, size: u64, contents: &[u8]) -> Result<u64, Stop> {
    let Ok(address) = machine.memory.allocate(size, Storage::Heap, None, machine.span()) else {
        errno::set(machine, errno::NO_MEMORY)?;
        return Ok(0);
    };
    machine.memory.write(address, &contents[..contents.len().min(size as usize)])?;
    Ok(address)
}

/// `realloc`. The block always moves, so that any use of the old one is caught. If there is no room,
/// the old one lives on.
pub(super) fn reallocate(machine: &mut Machine, old: u64, size: u64) -> Result<u64, Stop> {
    let new = allocate(machine, size, &[])?;
    if new != 0 && old != 0 {
        let contents = machine.memory.free(old, machine.span())?;
        machine.memory.write(new, &contents[..contents.len().min(size as usize)])?;
    }
    Ok(new)
}

/// `strtol`, `atoi` and their kin.
fn read_number(machine: &mut Machine, name: &str, args: Arguments) -> Answer {
    let read: fn(&[u8], u32) -> Number = match name {
        "atoi" | "atol" | "atoll" => |text, _| numbers::integer(text, 10, true),
        "strtol" | "strtoll" => |text, base| numbers::integer(text, base, true),
        "strtoul" | "strtoull" => |text, base| numbers::integer(text, base, false),
        "strtof" => |text, _| numbers::float(text, Type::F32),
        "atof" | "strtod" => |text, _| numbers::float(text, Type::F64),
        _ => return Ok(None),
    };
    let start = args.word(0);
    let number = read(machine.memory.string(start, u64::MAX)?, args.int(2) as u32);
    if number.overflowed {
        errno::set(machine, errno::OUT_OF_RANGE)?;
    }
    if args.word(1) != 0 {
        machine.memory.store(args.word(1), 8, (start + number.length as u64).into())?;
    }
    Ok(Some(number.bits))
}
