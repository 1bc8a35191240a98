//! Taking the members of an array of structures apart, and putting them together again.
//!
//! Gathering sees one register at a time. But where one member is wanted the others usually are too, and
//! there are ways to make them all that are far cheaper than making each alone. One is the *riffle*,
//! which interleaves the first half of all the lanes with the second, as with a pack of cards:
//!
//! ```text
//!   r0 g0 b0 r1    g1 b1 r2 g2    b2 r3 g3 b3
//!   r0 r2 g0 g2    b0 b2 r1 r3    g1 g3 b1 b3        each register is one interleaving of two halves
//!   r0 r1 r2 r3    g0 g1 g2 g3    b0 b1 b2 b3        with 2^n lanes in a register, it takes n riffles
//! ```
//!
//! Such a way is charged only its share of the instructions that the other members will use.

use glass_ssa::Op;
use glass_target::BLOCK;

use super::Legalizer;
use super::gather::{each, sources};
use super::graph::{Byte, Node, View};

/// How some registers hold an array of structures, or the arrays of their members.
struct Array {
    /// One for each member.
    registers: Vec<Node>,
    /// The size of a member.
    width: usize,
    /// After so many bytes of each register, another such array begins.
    span: usize,
}

impl Array {
    fn members(&self) -> usize {
        self.registers.len()
    }

    fn lanes(&self) -> usize {
        self.span / self.width
    }

    /// So many bytes, in which each lane is the one that `pick` says, counting through all the registers.
    fn view(&self, length: usize, pick: impl Fn(usize) -> usize) -> View {
        let byte = |at: usize| {
            let lane = pick(at % self.span / self.width);
            let from =
                at / self.span * self.span + lane % self.lanes() * self.width + at % self.width;
            Byte::Of(self.registers[lane / self.lanes()], from as u8)
        };
        (0..length).map(byte).collect()
    }

    /// Where a lane of the array of structures is, among the arrays of the members.
    fn in_members(&self, lane: usize) -> usize {
        lane % self.members() * self.lanes() + lane / self.members()
    }
}

impl Legalizer<'_> {
    /// The ways to some bytes that are one member of every structure.
    pub(super) fn deinterleaving(&mut self, bytes: &[Byte]) -> Vec<Node> {
        let Some((array, member)) = [1, 2].into_iter().find_map(|width| as_member(bytes, width))
        else {
            return Vec::new();
        };
        if array.registers.iter().any(|&it| self.lone_scalar(it).is_some()) {
            return Vec::new();
        }
        let count = array.members();
        let half = count * array.lanes() / 2;
        let mut ways = Vec::new();
        if self.unit.looks_up_bytes() && count.is_power_of_two() && count < array.lanes() {
            ways.push(self.sort_then_transpose(&array, bytes.len()));
        }
        ways.push(self.in_rounds(array, bytes.len(), |lane| lane % 2 * half + lane / 2));
        for members in &mut ways {
            members.rotate_left(member);
            members.truncate(self.sibling_count());
            self.graph.share_among(members);
        }
        ways.into_iter().map(|members| members[0]).collect()
    }

    /// How many shuffles have the same operand as the current one.
    pub(super) fn sibling_count(&self) -> usize {
        let func = self.func;
        let Some(mut current) = self.graph.anchor else { return 1 };
        if let Op::Convert(_) = func.op(current) {
            current = func.arg(current, 0);
        }
        super::siblings(func, current).len()
    }

    /// Whether the current instruction is a shuffle, and it and those make more than one register between them.
    pub(super) fn makes_several_registers(&self) -> bool {
        let func = self.func;
        let is_long = |value| func.ty(value).bytes() > self.unit.bytes.into();
        let shuffle = self.graph.anchor.filter(|&value| matches!(func.op(value), Op::Shuffle(_)));
        shuffle.is_some_and(|it| is_long(it) || self.sibling_count() > 1)
    }

    /// Sorts each register by member, which leaves a square of larger units to transpose.
    fn sort_then_transpose(&mut self, array: &Array, length: usize) -> Vec<Node> {
        let count = array.members();
        let structures = array.lanes() / count;
        let mut registers = Vec::new();
        for start in (0..count).map(|index| index * array.lanes()) {
            let sorted = array.view(length, |at| start + at % structures * count + at / structures);
            registers.push(self.gather(&sorted));
        }
        let square = Array { registers, width: BLOCK / count, span: BLOCK };
        (0..count)
            .map(|member| self.gather(&square.view(length, |at| at * count + member)))
            .collect()
    }

    /// Rearranges all the lanes in one way, once for each doubling of the lanes in a register.
    fn in_rounds(
        &mut self,
        mut array: Array,
        length: usize,
        pick: impl Fn(usize) -> usize,
    ) -> Vec<Node> {
        for _ in 0..array.lanes().ilog2() {
            let starts = (0..array.members()).map(|index| index * array.lanes());
            let views: Vec<View> =
                starts.map(|start| array.view(length, |at| pick(start + at))).collect();
            array.registers = views.iter().map(|view| self.gather(view)).collect();
        }
        array.registers
    }

    /// A way to some bytes that are part of an array of structures with three members. With two, four
    /// or eight, plain gathering finds what there is to share.
    pub(super) fn interleaving(&mut self, bytes: &[Byte], span: usize) -> Option<Node> {
        let (array, part) = [1, 2, 4].into_iter().find_map(|width| as_part(bytes, width, span))?;
        // No two lanes of a member end up at the same place in their registers. So move each member just
        // once, and blend.
        let lanes = array.lanes();
        let mut moved = Vec::new();
        for member in 0..3 {
            let arrives_at =
                |at: usize| (0..3).map(|part| part * lanes + at).find(|it| it % 3 == member);
            let view =
                array.view(bytes.len(), |at| array.in_members(arrives_at(at).expect("3 is odd")));
            let Some(node) = self.in_one_instruction(&view) else { break };
            self.graph.discount(node, 3);
            moved.push(node);
        }
        if moved.len() == 3 {
            let member = |at: usize| (part * lanes + at % span / array.width) % 3;
            return Some(self.gather(&each(bytes, |at, _| Byte::Of(moved[member(at)], at as u8))));
        }
        if array.width > 1 || span > BLOCK {
            return None;
        }
        // Undo the riffles: first all the even lanes, and then the odd ones.
        let half = 3 * lanes / 2;
        let parts = self.in_rounds(array, bytes.len(), |lane| lane % half * 2 + lane / half);
        self.graph.share_among(&parts);
        Some(parts[part])
    }
}

/// The array of structures that these bytes are one member of, and which member.
fn as_member(bytes: &[Byte], width: usize) -> Option<(Array, usize)> {
    let mut registers = Vec::new();
    for &byte in &bytes[..BLOCK] {
        let Byte::Of(node, _) = byte else { return None };
        registers.push(node);
    }
    registers.dedup();
    let Byte::Of(_, first) = bytes[0] else { return None };
    let array = Array { registers, width, span: BLOCK };
    let member = usize::from(first) / width;
    let is_member = member < array.members()
        && array.members() == sources(bytes).len()
        && array.view(bytes.len(), |at| at * array.members() + member) == bytes;
    is_member.then_some((array, member))
}

/// The three members that these bytes interleave, and which third of the whole they are.
fn as_part(bytes: &[Byte], width: usize, span: usize) -> Option<(Array, usize)> {
    let lanes = span / width;
    let Byte::Of(_, first) = bytes[0] else { return None };
    let part = (3 * (usize::from(first) / width)).div_ceil(lanes);
    let mut registers = Vec::new();
    for &byte in bytes.iter().step_by(width).take(3) {
        let Byte::Of(node, _) = byte else { return None };
        registers.push(node);
    }
    registers.rotate_right(part * lanes % 3);
    let array = Array { registers, width, span };
    let is_part = span <= bytes.len()
        && part < 3
        && array.view(bytes.len(), |at| array.in_members(part * lanes + at)) == bytes;
    is_part.then_some((array, part))
}
