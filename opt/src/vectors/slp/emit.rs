//! Writing the instructions of a tree.

use glass_ssa::{
    Access, BinaryOp, Builder, Comparison, Conversion, Flags, Func, Op, UnaryOp, Value,
};

use super::seeds::{Root, terms_and_links};
use super::tree::{Kind, Pack, Tree};
use crate::scalar::dce::delete_if_unused;

/// Where the instructions go: into the function itself, or into a trial one to be priced.
pub trait Writer {
    /// A builder for what is to stand just before an instruction of the block.
    fn before(&mut self, place: Value) -> Builder<'_>;

    /// The function that has the scalars.
    fn source(&self) -> &Func;

    /// What stands for one of its values.
    fn scalar(&mut self, value: Value) -> Value;
}

impl Writer for Func {
    fn before(&mut self, place: Value) -> Builder<'_> {
        // A vector is not what the text of any one lane computes.
        let mut builder = self.build_before(place);
        builder.span = builder.span.before();
        builder
    }

    fn source(&self) -> &Func {
        self
    }

    fn scalar(&mut self, value: Value) -> Value {
        value
    }
}

/// Puts a tree in the place of its scalars, and gives the root for what is left of the seed.
pub fn replace(func: &mut Func, tree: &Tree) -> Root {
    let result = write(func, tree);
    let Root::Sum(last) = tree.root else {
        func.set_span(result, func.span(tree.members[0]));
        for &store in &tree.members {
            delete_with_operands(func, store, None);
        }
        return Root::Stores;
    };

    // Add the other terms to what the vector comes to.
    let op = func.op(last);
    let (mut terms, _) = terms_and_links(func, last);
    for member in &tree.members {
        terms.remove(terms.iter().position(|term| term == member).expect("a member is a term"));
    }
    let flags = shared_flags(func, &[last]);
    let mut sum = result;
    for term in terms {
        let ty = func.ty(last);
        sum = func.before(last).emit(op, ty, &[sum, term]);
        func.set_flags(sum, flags);
    }
    func.set_span(sum, func.span(last));
    delete_with_operands(func, last, Some(sum));
    Root::Sum(sum)
}

fn delete_with_operands(func: &mut Func, value: Value, replacement: Option<Value>) {
    let operands = func.args(value).to_vec();
    match replacement {
        Some(replacement) => func.replace(value, replacement),
        None => func.delete(value),
    }
    for operand in operands {
        delete_if_unused(func, operand);
    }
}

/// Writes the packs, and gives the store or the reduction that ends them.
pub fn write(writer: &mut impl Writer, tree: &Tree) -> Value {
    let mut written = Vec::new();
    for pack in &tree.packs {
        let vector = pack.place.map(|place| write_pack(writer, tree, &written, pack, place));
        written.push(vector);
    }
    let top = tree.packs.len() - 1;
    match tree.root {
        Root::Stores => {
            let vector = operand(writer, tree, &written, top, tree.last);
            let access = shared_access(writer.source(), &tree.members);
            let address = writer.scalar(writer.source().arg(tree.members[0], 0));
            writer.before(tree.last).store(address, vector, access)
        }
        Root::Sum(last) => {
            let Op::Binary(op) = writer.source().op(last) else {
                unreachable!("{last} ends a sum")
            };
            let flags = shared_flags(writer.source(), &[last]);
            let vector = operand(writer, tree, &written, top, last);
            let mut builder = writer.before(last);
            let total = builder.derive(Op::Reduce(op), &[vector]);
            builder.func.set_flags(total, flags);
            total
        }
    }
}

/// The vector for a pack that is needed at `place`. One that does no work is made only now.
fn operand(
    writer: &mut impl Writer,
    tree: &Tree,
    written: &[Option<Value>],
    position: usize,
    place: Value,
) -> Value {
    written[position]
        .unwrap_or_else(|| write_pack(writer, tree, written, &tree.packs[position], place))
}

fn write_pack(
    writer: &mut impl Writer,
    tree: &Tree,
    written: &[Option<Value>],
    pack: &Pack,
    place: Value,
) -> Value {
    let args = pack.operands.iter().map(|&it| operand(writer, tree, written, it, place));
    let args: Vec<Value> = args.collect();
    let lanes = &pack.lanes;
    let count = lanes.len() as u32;
    let func = writer.source();
    let op = func.op(lanes[0]);
    let lane_type = func.ty(lanes[0]);
    let flags = shared_flags(func, lanes);
    match pack.kind {
        Kind::Splat => {
            let scalar = writer.scalar(lanes[0]);
            writer.before(place).splat(scalar, count)
        }
        Kind::Constant | Kind::Gather => {
            // Any constants are there from the start.
            let ty = lane_type.with_lanes(count);
            let known: Vec<Option<u128>> = lanes.iter().map(|&lane| func.as_bits(lane)).collect();
            let bits: Vec<u128> = known.iter().map(|bits| bits.unwrap_or(0)).collect();
            let target = writer.before(place).func;
            let mut vector = match known.iter().any(Option::is_some) {
                true => target.constant_of_lanes(ty, &bits),
                false => target.undef(ty),
            };
            for index in (0..lanes.len()).filter(|&index| known[index].is_none()) {
                let scalar = writer.scalar(lanes[index]);
                vector = writer.before(place).set_lane(vector, index as u32, scalar);
            }
            vector
        }
        Kind::Load => {
            let access = shared_access(func, lanes);
            let address = writer.scalar(func.arg(lanes[0], 0));
            writer.before(place).load(lane_type.with_lanes(count), address, access)
        }
        Kind::Shuffle(ref picks) => writer.before(place).pick(args[0], picks.iter().copied()),
        Kind::Alternating => {
            let subtracts =
                |&lane: &Value| matches!(func.op(lane), Op::Binary(BinaryOp::Sub | BinaryOp::FSub));
            let subtracts: Vec<bool> = lanes.iter().map(subtracts).collect();
            add_or_subtract(&mut writer.before(place), args[0], args[1], &subtracts, flags)
        }
        Kind::Alike if op == Op::Select => {
            choose(&mut writer.before(place), args[0], args[1], args[2])
        }
        Kind::Alike => {
            let mut builder = writer.before(place);
            let vector = match op {
                Op::Compare(comparison) => builder.compare(comparison, args[0], args[1]),
                _ => builder.emit(op, lane_type.with_lanes(count), &args),
            };
            builder.func.set_flags(vector, flags);
            vector
        }
    }
}

/// Negates some lanes of `right`, and adds. To do both operations and choose would cost more, and
/// might raise an exception in a lane that is not wanted.
fn add_or_subtract(
    builder: &mut Builder,
    left: Value,
    right: Value,
    subtracts: &[bool],
    flags: Flags,
) -> Value {
    let ty = builder.func.ty(right);
    let is_float = ty.lane().is_float();
    let flipped_bits = if is_float { 1 << (ty.lane().bits() - 1) } else { u128::MAX };
    let lanes: Vec<u128> = subtracts.iter().map(|&it| if it { flipped_bits } else { 0 }).collect();
    let mask = builder.func.constant_of_lanes(ty.truth(), &lanes);
    let bits = builder.convert(Conversion::Bitcast, ty.truth(), right);
    let flipped = builder.binary(BinaryOp::Xor, bits, mask);
    if is_float {
        let negated = builder.convert(Conversion::Bitcast, ty, flipped);
        return builder.binary_with(BinaryOp::FAdd, flags, left, negated);
    }
    let negated = builder.binary(BinaryOp::Sub, flipped, mask);
    builder.binary(BinaryOp::Add, left, negated)
}

/// `mask ? if_true : if_false`, which may be a minimum, a maximum or an absolute value.
fn choose(builder: &mut Builder, mask: Value, if_true: Value, if_false: Value) -> Value {
    use {BinaryOp::*, Comparison::*};
    let func = &*builder.func;
    let (Op::Compare(comparison), &[left, right]) = (func.op(mask), func.args(mask)) else {
        unreachable!("{mask} is a comparison");
    };
    let takes_left_if = match [if_true, if_false] {
        sides if sides == [left, right] => Some(comparison),
        sides if sides == [right, left] => Some(comparison.swapped()),
        _ => None,
    };
    let extreme = match takes_left_if {
        Some(SLt | SLe) => Some(SMin),
        Some(SGt | SGe) => Some(SMax),
        Some(ULt | ULe) => Some(UMin),
        Some(UGt | UGe) => Some(UMax),
        _ => None,
    };
    let negates = func.op(if_true) == Op::Unary(UnaryOp::Neg) && func.arg(if_true, 0) == left;
    let is_absolute =
        comparison == SLt && func.as_uniform(right) == Some(0) && negates && if_false == left;
    let mask_type = func.ty(if_true).truth();
    if let Some(op) = extreme {
        builder.binary(op, if_true, if_false)
    } else if is_absolute {
        builder.unary(UnaryOp::Abs, left)
    } else {
        let mask = builder.resize(Conversion::SignExtend, mask_type, mask);
        builder.blend(mask, if_true, if_false)
    }
}

/// The permissions for floats that every lane has.
fn shared_flags(func: &Func, lanes: &[Value]) -> Flags {
    lanes.iter().fold(Flags::NO_TRAP | Flags::REGROUP, |flags, &lane| flags & func.flags(lane))
}

/// One access for all of these, of which the first has the lowest address.
fn shared_access(func: &Func, accesses: &[Value]) -> Access {
    let merge = |a: Access, b: Access| Access {
        class: a.class.merge(b.class),
        scope: a.scope.filter(|_| a.scope == b.scope),
        ..a
    };
    accesses.iter().filter_map(|&it| func.op(it).access()).reduce(merge).expect("a pack has lanes")
}
