//! What `fold` says about the rewrites that are news. An algebraic rule speaks for itself.

use glass_ssa::{Func, Remark, Value};

use crate::analysis::memory::Constant;
use crate::scalar::wording::{expression, number};

pub fn bytes_reversed(func: &Func, value: Value) -> Remark {
    let subject = expression(func, value);
    Remark::new(format!("{subject} reverses the order of bytes, which one instruction can do"))
}

pub fn bytes_loaded_together(func: &Func, value: Value) -> Remark {
    let subject = expression(func, value);
    Remark::new(format!("{subject} reads neighbouring bytes, which one load can do"))
}

pub fn constant_read(func: &Func, load: Value, constant: &Constant) -> Remark {
    let what = match *constant {
        Constant::Lanes(_) => "a vector that is known".to_string(),
        Constant::Bits(bits) => number(func.ty(load), bits),
        Constant::Address(..) => "an address that the linker knows".to_string(),
    };
    let place = func.describe(load);
    Remark::new(format!("{place} is not loaded: it never changes, and it is {what}"))
}

pub fn call_expanded(func: &Func, call: Value, reason: Option<&str>) -> Remark {
    let name = func.describe(func.arg(call, 0));
    match reason {
        Some(reason) => Remark::new(format!("{name} is not called, because {reason}")),
        None => Remark::routine(format!("{name} is an operation that other passes understand")),
    }
}
