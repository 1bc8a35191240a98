//! What `legalize` says.

use glass_ssa::{Func, Remark, Type, Value};

use crate::vectors::VectorUnit;

/// What had to be done to an instruction, at the most.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Treatment {
    ByLanes,
    Split,
    Widened,
    Expanded,
}

impl Treatment {
    pub fn topic(self) -> &'static str {
        match self {
            Treatment::ByLanes => "operations done lane by lane",
            Treatment::Split => "vectors split",
            Treatment::Widened => "vectors widened",
            Treatment::Expanded => "operations expanded",
        }
    }
}

/// `ty` is the longest vector that the instruction takes or gives.
pub(super) fn treated(
    func: &Func,
    unit: VectorUnit,
    value: Value,
    ty: Type,
    treatment: Treatment,
) -> Remark {
    let what = format!("this `{}` of {ty}", func.op(value).keyword());
    match treatment {
        Treatment::ByLanes => Remark::new(format!("{what} is done one lane at a time"))
            .note("the vector instructions that this function may use have no shorter way"),
        Treatment::Split => Remark::routine(format!(
            "{what} is split among {} registers of {} bytes",
            ty.bytes() / u64::from(unit.bytes),
            unit.bytes
        )),
        Treatment::Widened => Remark::routine(format!("{what} uses only part of a register")),
        Treatment::Expanded => {
            Remark::routine(format!("{what} is put in terms of the machine's instructions"))
        }
    }
}

pub(super) fn old_code_removed() -> Remark {
    Remark::routine("the new instructions take over from the old ones")
}

pub(super) fn reordered() -> Remark {
    Remark::routine(
        "each register's worth is finished before the next is begun, so that few are needed at once",
    )
}
