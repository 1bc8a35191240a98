//! The vector form of a loop that may leave early. It only skips the iterations that do not.
//!
//! Its loads run ahead of the old loop, perhaps past the end of an array. That cannot fault so long as
//! they stay in the page of an element that the old loop does read. So it goes a page at a time, and
//! the last round in each steps back to end just where the page does:
//!
//! ```text
//! page:    end = min(count, i + the elements left in the page)
//! round:   at = min(i, end - lanes);  if any of the lanes from `at` would leave, stop
//!          i += lanes;  if i < end, goto round
//!          i = end;     if i < count, goto page
//! ```

use glass_ssa::{
    BinaryOp, Block, Builder, Comparison, Conversion, Edge, Likelihood, Op, Type, UnaryOp, Value,
};

use super::super::plan::Recipe;
use super::join::Join;
use super::round::Round;
use crate::loops::strip::VECTOR_PAGE;

/// The size of the smallest page that any target has.
const PAGE_BYTES: i64 = 4096;

impl Round<'_> {
    /// Writes the whole loop, which starts at iteration `first` and ends at `next` with how far it got.
    pub fn write_search(&mut self, first: Value, count: Value, next: &Join) {
        let span = self.span;
        let lanes = self.func.int(Type::I64, self.lanes);
        let page = Join::new(self.func, VECTOR_PAGE, &[Type::I64], span);
        page.jump_from(self.func, self.before, &[first]);

        // A round cannot step back past the first iteration.
        self.block = page.block;
        self.index = page.values[0];
        let end = self.end_of_page(count);
        let last = self.inside().binary(BinaryOp::Sub, end, lanes);
        let fits = self.inside().compare(Comparison::SGe, end, lanes);
        let header = self.header;
        self.inside().branch(fits, header, next.block);
        next.arrive(self.func, Edge::new(page.block, 1), &page.values);

        self.block = header;
        let index = self.func.add_phi(header, Type::I64, span);
        self.func.set_phi_arg(index, Edge::new(page.block, 0), page.values[0]);
        self.index = smaller(&mut self.inside(), index, last);
        let leaving = self.exit().expect("a search has an exit");
        let is_found = any(&mut self.inside(), leaving);
        let found = self.fork(is_found, Likelihood::Unlikely);

        let mut latch = self.inside();
        let next_index = latch.binary(BinaryOp::Add, index, lanes);
        let goes_on = latch.compare(Comparison::SLt, next_index, end);
        let turn = latch.func.add_block(None);
        latch.branch(goes_on, header, turn);
        self.func.set_phi_arg(index, Edge::new(self.block, 0), next_index);

        self.block = turn;
        let has_more = self.inside().compare(Comparison::SLt, end, count);
        self.inside().branch(has_more, page.block, next.block);
        page.arrive(self.func, Edge::new(turn, 0), &[end]);
        next.arrive(self.func, Edge::new(turn, 1), &[end]);

        self.block = found;
        let skipped = first_lane(&mut self.inside(), leaving);
        let at = self.index;
        let at = self.inside().binary(BinaryOp::Add, at, skipped);
        next.jump_from(self.func, found, &[at]);
    }

    /// The first iteration that would load from another page, or else `count`.
    fn end_of_page(&mut self, count: Value) -> Value {
        let plan = &self.study.plan;
        let index = self.index;
        let mut end = count;
        for (load, _) in plan.recipes.iter().filter(|(_, it)| !matches!(it, Recipe::Fixed)) {
            let stream = &plan.streams[load];
            let address = self.position(&stream.motion);
            let mut builder = self.inside();
            let address = builder.convert(Conversion::Bitcast, Type::I64, address);
            let used = builder.binary_const(BinaryOp::And, address, PAGE_BYTES - 1);
            let page = builder.int(Type::I64, PAGE_BYTES + stream.lane.bytes() as i64 - 1);
            let room = builder.binary(BinaryOp::Sub, page, used);
            let elements = builder.binary_const(BinaryOp::LShr, room, stream.lane.bytes().ilog2());
            let limit = builder.binary(BinaryOp::Add, index, elements);
            end = smaller(&mut builder, end, limit);
        }
        end
    }

    /// Ends the block with a branch, and goes on where the condition fails. Gives the other side.
    pub fn fork(&mut self, condition: Value, likelihood: Likelihood) -> Block {
        let sides = [self.func.add_block(None), self.func.add_block(None)];
        self.inside().terminate(Op::Branch(likelihood), &[condition], &sides);
        self.block = sides[1];
        sides[0]
    }
}

/// Whether a mask chooses any lane.
pub fn any(builder: &mut Builder, mut mask: Value) -> Value {
    // One register's worth is enough to look at.
    while builder.func.ty(mask).bytes() > 32 {
        let [low, high] = builder.halves(mask);
        mask = builder.binary(BinaryOp::Or, low, high);
    }
    let bits = builder.derive(Op::SignBits, &[mask]);
    let zero = builder.int(Type::I64, 0);
    builder.compare(Comparison::Ne, bits, zero)
}

/// The first lane that a mask chooses, if there is one.
fn first_lane(builder: &mut Builder, mask: Value) -> Value {
    let lanes = builder.func.ty(mask).lanes();
    if lanes <= 64 {
        let bits = builder.derive(Op::SignBits, &[mask]);
        return builder.unary(UnaryOp::TrailingZeros, bits);
    }
    let [low, high] = builder.halves(mask);
    let is_low = any(builder, low);
    let in_low = first_lane(builder, low);
    let in_high = first_lane(builder, high);
    let in_high = builder.binary_const(BinaryOp::Add, in_high, lanes / 2);
    builder.select(is_low, in_low, in_high)
}

pub fn smaller(builder: &mut Builder, a: Value, b: Value) -> Value {
    let is_less = builder.compare(Comparison::ULt, a, b);
    builder.select(is_less, a, b)
}
