//! Checked memory.
//!
//! Real memory is one long array, where the byte after one variable belongs to the next. Here
//! every object has four gigabytes of addresses to itself, and starts in the middle of them:
//!
//! ```text
//! address = | object number: 32 bits | 2^31 + offset: 32 bits |
//! ```
//!
//! So a pointer is still just a number, and yet one that strays still names the object that it
//! strayed from. Numbers are never reused, which is how a dangling pointer is caught.

use std::collections::VecDeque;
use std::ops::Range;

use glass_source::{Span, Symbol};
use rustc_hash::FxHashMap;

use super::fault::{Fault, FaultKind};

type Checked<T> = Result<T, Box<Fault>>;

const MIDDLE: u64 = 1 << 31;
/// The most bytes that may be live at once.
const CAPACITY: u64 = 1 << 30;
/// How many dead objects are remembered, to say whose memory a dangling pointer points at.
const REMEMBERED: usize = 1 << 16;

/// Where an object lives, and so what may be done to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Storage {
    Static,
    ReadOnly,
    Stack,
    Heap,
    /// A function, a label or a variable of another module: an address with no bytes behind it.
    Opaque,
}

struct Object {
    bytes: Vec<u8>,
    storage: Storage,
    name: Option<Symbol>,
    born: Span,
    died: Option<Span>,
}

#[derive(Default)]
pub(super) struct Memory {
    objects: FxHashMap<u64, Object>,
    dead: VecDeque<u64>,
    count: u64,
    live_bytes: u64,
}

impl Memory {
    /// Makes an object full of zeros, and gives its address.
    pub fn allocate(
        &mut self,
        size: u64,
        storage: Storage,
        name: Option<Symbol>,
        born: Span,
    ) -> Checked<u64> {
        if size > CAPACITY - self.live_bytes {
            return Err(FaultKind::Limit.because("the interpreter has only 1 GB of memory"));
        }
        self.live_bytes += size;
        self.count += 1;
        let bytes = vec![0; size as usize];
        self.objects.insert(self.count, Object { bytes, storage, name, born, died: None });
        Ok(self.count << 32 | MIDDLE)
    }

    /// Makes an object that lasts as long as the program.
    pub fn permanent(&mut self, name: &str, bytes: &[u8]) -> Checked<u64> {
        let name = Some(Symbol::intern(name));
        let address = self.allocate(bytes.len() as u64, Storage::Static, name, Span::NONE)?;
        self.write(address, bytes)?;
        Ok(address)
    }

    /// Forbids any more writes to an object.
    pub fn protect(&mut self, address: u64) {
        if let Some(object) = self.objects.get_mut(&(address >> 32)) {
            object.storage = Storage::ReadOnly;
        }
    }

    /// Ends the life of an object.
    pub fn release(&mut self, address: u64, at: Span) {
        if let Some(object) = self.objects.get_mut(&(address >> 32)) {
            self.live_bytes -= object.bytes.len() as u64;
            object.bytes = Vec::new();
            object.died = Some(at);
        }
        self.dead.push_back(address >> 32);
        if self.dead.len() > REMEMBERED {
            let oldest = self.dead.pop_front().expect("there are too many");
            self.objects.remove(&oldest);
        }
    }

    /// Releases a block from `malloc`, and gives what it held.
    pub fn free(&mut self, address: u64, at: Span) -> Checked<Vec<u8>> {
        let object = self.live_object(address, "free")?;
        if object.storage != Storage::Heap || address as u32 != MIDDLE as u32 {
            return Err(object.fault("free of a pointer that `malloc` did not return".into()));
        }
        let bytes = object.bytes.clone();
        self.release(address, at);
        Ok(bytes)
    }

    pub fn read(&self, address: u64, length: u64) -> Checked<&[u8]> {
        if length == 0 {
            return Ok(&[]);
        }
        let range = self.check(address, length, "read")?;
        Ok(&self.objects[&(address >> 32)].bytes[range])
    }

    pub fn bytes_mut(&mut self, address: u64, length: u64) -> Checked<&mut [u8]> {
        if length == 0 {
            return Ok(&mut []);
        }
        let range = self.check(address, length, "write")?;
        let object = self.objects.get_mut(&(address >> 32)).expect("the check found the object");
        if object.storage == Storage::ReadOnly {
            return Err(object.fault(format!("write to {}, which is read-only", object.describe())));
        }
        Ok(&mut object.bytes[range])
    }

    pub fn write(&mut self, address: u64, bytes: &[u8]) -> Checked<()> {
        self.bytes_mut(address, bytes.len() as u64)?.copy_from_slice(bytes);
        Ok(())
    }

    pub fn copy(&mut self, to: u64, from: u64, length: u64) -> Checked<()> {
        let bytes = self.read(from, length)?.to_vec();
        self.write(to, &bytes)
    }

    /// Reads a little-endian number.
    pub fn load(&self, address: u64, size: u64) -> Checked<u128> {
        let mut bytes = [0; 16];
        bytes[..size as usize].copy_from_slice(self.read(address, size)?);
        Ok(u128::from_le_bytes(bytes))
    }

    /// Writes a little-endian number.
    pub fn store(&mut self, address: u64, size: u64, bits: u128) -> Checked<()> {
        self.write(address, &bits.to_le_bytes()[..size as usize])
    }

    /// The bytes before the next zero, but no more than `limit` of them.
    pub fn string(&self, address: u64, limit: u64) -> Checked<&[u8]> {
        let mut length = 0;
        while length < limit && self.read(address + length, 1)? != [0] {
            length += 1;
        }
        self.read(address, length)
    }

    /// How many of `length` bytes come before the end of their object. Those are all that a load
    /// which reads ahead has to find.
    pub fn length_inside(&self, address: u64, length: u64) -> Checked<u64> {
        let size = self.live_object(address, "read")?.bytes.len() as u64;
        Ok(length.min((MIDDLE + size).saturating_sub((address as u32).into())))
    }

    /// The size of the live object that `address` belongs to, if it has any bytes.
    pub fn size_of(&self, address: u64) -> Option<u64> {
        let object = self.objects.get(&(address >> 32))?;
        Some(object.bytes.len() as u64).filter(|&size| size > 0)
    }

    /// An address as a reader would know it, such as `&table + 8`, if it belongs to an object.
    pub fn name_of(&self, address: u64) -> Option<String> {
        let object = self.objects.get(&(address >> 32))?;
        let mut text = match (object.name, object.storage) {
            (Some(name), _) => format!("&{name}"),
            (None, Storage::Heap) => format!("heap#{}", address >> 32),
            (None, _) => format!("local#{}", address >> 32),
        };
        match i64::from(address as u32) - MIDDLE as i64 {
            0 => {}
            offset @ 1.. => text += &format!(" + {offset}"),
            offset => text += &format!(" - {}", -offset),
        }
        if object.died.is_some() {
            text += " (dangling)";
        }
        Some(text)
    }

    /// The bytes of its object that an access touches, if it is allowed to.
    fn check(&self, address: u64, length: u64, verb: &str) -> Checked<Range<usize>> {
        let object = self.live_object(address, verb)?;
        let offset = i128::from(address as u32) - i128::from(MIDDLE);
        let end = offset + i128::from(length);
        let size = object.bytes.len();
        if offset >= 0 && end <= size as i128 {
            return Ok(offset as usize..end as usize);
        }

        // The access is refused, and all that is left is to say why.
        let what = object.describe();
        if object.storage == Storage::Opaque {
            let message = format!("{verb} of {what}, whose contents the interpreter lacks");
            return Err(FaultKind::Unsupported.because(message));
        }
        let unit = if length == 1 { "byte" } else { "bytes" };
        Err(object.fault(format!(
            "out-of-bounds {verb}: {length} {unit} at offset {offset} of {what}, whose size is {size}"
        )))
    }

    fn live_object(&self, address: u64, verb: &str) -> Checked<&Object> {
        let Some(object) = self.objects.get(&(address >> 32)) else {
            let pointer = match address >> 32 {
                0 if address < 4096 => "a null pointer",
                number if (1..=self.count).contains(&number) => "a dangling pointer",
                _ => "a pointer to no object",
            };
            return Err(FaultKind::Undefined.because(format!("{verb} through {pointer}")));
        };
        let Some(died) = object.died else { return Ok(object) };
        let (message, label) = match (object.storage, verb) {
            (Storage::Heap, "free") => ("double free".into(), "first freed here"),
            (Storage::Heap, _) => {
                (format!("use after free: {verb} of a freed block"), "freed here")
            }
            _ => (format!("{verb} of {} after its life ended", object.describe()), "it ended here"),
        };
        let mut fault = object.fault(message);
        fault.labels.push((died, label));
        Err(fault)
    }
}

impl Object {
    fn describe(&self) -> String {
        match (self.name, self.storage) {
            (Some(name), _) if name.as_str().starts_with('.') => "a literal".into(),
            (Some(name), _) => format!("`{name}`"),
            (None, Storage::Heap) => "an allocated block".into(),
            (None, _) => "a local object".into(),
        }
    }

    fn fault(&self, message: String) -> Box<Fault> {
        let mut fault = FaultKind::Undefined.because(message);
        let origin = if self.storage == Storage::Heap { "allocated here" } else { "declared here" };
        fault.labels.push((self.born, origin));
        fault
    }
}
