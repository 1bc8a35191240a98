//! Putting a copy of a function's body in place of a call.
//!
//! ```text
//! head:  …                         head:  …;  jump entry'
//!        y = call @f(a)     =>     entry': … a …          (the callee's blocks)
//!        use y                     tail:  y = phi (each value that was returned)
//!                                         use y
//! ```
//!
//! Parameters become the arguments, the callee's variables become the caller's, and each `return`
//! becomes a jump to what followed the call.

use glass_ssa::{
    Access, Block, Copies, Edge, Flags, Func, Op, Param, Position, Region, Type, Value,
};
use smallvec::SmallVec;

/// Inlines a call. Returns each call of the callee, paired with its copy.
pub fn splice(func: &mut Func, call: Value, callee: &Func) -> Vec<(Value, Value)> {
    let blocks = callee.reverse_postorder();
    let head = func.home(call);
    func.split_block(call);
    let copies = Region::capture(callee, blocks.blocks()).paste(func);
    func.redirect(Edge::new(head, 0), copies.block(callee.entry()), &[]);

    let (mut returns, mut calls, mut grows_stack) = (Vec::new(), Vec::new(), false);
    for original in blocks.iter().flat_map(|block| callee.instructions(block)) {
        let copy = copies.value(original);
        match callee.op(original) {
            Op::Slot(_) => func.move_to(copy, Position::Start(func.entry())),
            Op::Return => returns.push(copy),
            Op::Alloca(_) => grows_stack = true,
            Op::Call(_) => {
                func.set_flags(copy, func.flags(copy).without(Flags::TAIL));
                calls.push((original, copy));
            }
            _ => {}
        }
    }
    bind_parameters(func, call, callee, &copies, head);
    if grows_stack {
        let mark =
            func.build(Position::End(head), func.span(call)).emit(Op::StackSave, Type::Ptr, &[]);
        func.build_before(call).emit(Op::StackRestore, Type::Void, &[mark]);
    }
    let results = join_returns(func, call, callee, &returns);
    replace_call(func, call, &results);
    calls
}

/// An aggregate that is passed by value is copied, since the callee is free to change it.
fn bind_parameters(func: &mut Func, call: Value, callee: &Func, copies: &Copies, head: Block) {
    for original in callee.instructions(callee.entry()) {
        let Op::Param(index) = callee.op(original) else { continue };
        let mut argument = func.arg(call, index as usize + 1);
        if let Param::Copy(shape) = callee.signature.params[index as usize] {
            let builder = &mut func.build(Position::End(head), func.span(call));
            let own = builder.slot(shape.layout);
            builder.mem_copy(own, argument, shape.layout.size, Access::aligned(shape.layout.align));
            argument = own;
        }
        func.replace(copies.value(original), argument);
    }
}

/// Turns each return into a jump to the call's block, and gives what was returned as it arrives there.
fn join_returns(func: &mut Func, call: Value, callee: &Func, returns: &[Value]) -> Vec<Value> {
    let (tail, span) = (func.home(call), func.span(call));
    let mut returned: Vec<SmallVec<[Value; 2]>> = Vec::new();
    for &exit in returns {
        returned.push(func.args(exit).into());
        func.terminate(func.home(exit), Op::Jump, &[], &[tail], func.span(exit));
    }
    let merge = |(position, &ty): (usize, &Type)| {
        let operands: Vec<Value> = returned.iter().map(|values| values[position]).collect();
        match operands[..] {
            [] => func.undef(ty),
            [only] => only,
            _ => func.insert(Position::Start(tail), Op::Phi, ty, &operands, span),
        }
    };
    callee.signature.results.iter().enumerate().map(merge).collect()
}

fn replace_call(func: &mut Func, call: Value, results: &[Value]) {
    match func.ty(call) {
        Type::Void => func.delete(call),
        Type::Tuple => {
            for extract in func.users(call).collect::<Vec<_>>() {
                let Op::Extract(position) = func.op(extract) else { continue };
                func.replace(extract, results[position as usize]);
            }
            func.delete(call);
        }
        _ => func.replace(call, results[0]),
    }
}
