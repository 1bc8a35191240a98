//! Gathering: the code that brings any bytes of any registers together in one.
//!
//! If one instruction does that, the target finds it. Otherwise there are a few ways to break the
//! problem into smaller ones. They are tried until one is good enough, and the cheapest wins:
//!
//! | Way | For example | Is made of |
//! |---|---|---|
//! | Interleave | `a0 b0 c0 d0` | `a0 b0` and then `c0 d0` |
//! | Pack | `a0 a2 b0 b2` | the even lanes of `a0 . a2 .` and of `b0 . b2 .` |
//! | Blend, then move | `a0 a3 b2 c1` | `a0 c1 b2 a3`, in which every lane is where it was |
//! | Move, then blend | `a1 b0 a0 b1` | `a1 . a0 .` and `. b0 . b1` |
//!
//! Each smaller problem has fewer sources. `bytes` has the ways for one source on a machine that cannot
//! look bytes up, `blocks` has those for bytes that must cross from one block to the other, and `strides`
//! has those for arrays of structures.

use glass_ssa::{BinaryOp, Conversion, Intern, Op, Type};
use glass_target::{BLOCK, Input, Pick};

use super::graph::{Byte, Node, View, ZERO};
use super::lanes::as_run;
use super::{Legalizer, integer, resized};

/// With more sources than this, the first way that applies is taken, since trying all takes too long.
pub(super) const MOST_FOR_TRYING: usize = 4;
/// After so many smaller problems for one register, the rest are solved in a way that always works.
const MOST_SEARCHES: u32 = 200;

/// A way to gather some bytes, which may not apply to them.
type Way<L> = fn(&mut L, &[Byte]) -> Option<Node>;

impl Legalizer<'_> {
    /// A register that starts with these bytes.
    pub(super) fn gather(&mut self, wanted: &[Byte]) -> Node {
        let bytes = self.tidied(wanted);
        if let Some(node) = self.without_code(&bytes) {
            return node;
        }
        if let Some(&node) = self.gathered.get(&bytes) {
            return node;
        }
        let is_outermost = self.searches.is_none();
        *self.searches.get_or_insert(0) += 1;
        let node = self.search(&bytes);
        if is_outermost {
            self.searches = None;
        }
        self.gathered.insert(bytes, node);
        node
    }

    /// Whether the search has gone on for long enough.
    pub(super) fn must_hurry(&self) -> bool {
        self.searches.is_some_and(|searches| searches > MOST_SEARCHES)
    }

    /// The same request, as long as the smallest register that will do. A source that repeats itself
    /// is asked for the nearest copy of each byte.
    fn tidied(&self, wanted: &[Byte]) -> View {
        let is_short = wanted.iter().skip(BLOCK).all(|&byte| byte == Byte::Any);
        let mut bytes = wanted.to_vec();
        bytes.resize(if is_short { BLOCK } else { 2 * BLOCK }, Byte::Any);
        for (at, byte) in bytes.iter_mut().enumerate() {
            if let Byte::Of(node, from) = byte
                && let Some(period) = self.graph.nodes[*node].period
            {
                let near = at % self.graph.bytes(*node) / period * period;
                *from = (near + usize::from(*from) % period) as u8;
            }
        }
        bytes
    }

    /// A constant, or a register that has everything in place already.
    fn without_code(&mut self, bytes: &[Byte]) -> Option<Node> {
        match sources(bytes)[..] {
            [] if bytes.iter().all(|&byte| byte == Byte::Any) => Some(self.graph.undefined()),
            [] => Some(self.constants_among(bytes)),
            [only] => (is_in_place(bytes) && !has_constants(bytes)).then_some(only),
            _ => None,
        }
    }

    /// A register with the constants among these bytes. If they repeat to the end, so does it.
    fn constants_among(&mut self, bytes: &[Byte]) -> Node {
        let count = bytes.iter().take_while(|&&byte| byte != Byte::Any).count();
        let repeats =
            count.is_power_of_two() && bytes[count..].iter().all(|&byte| byte == Byte::Any);
        let number = |at: usize| match bytes[if repeats { at % count } else { at }] {
            Byte::Constant(number) => number,
            _ => 0,
        };
        self.graph.constant((0..bytes.len()).map(number).collect())
    }

    fn search(&mut self, bytes: &[Byte]) -> Node {
        // Constants other than zeros come from one more source.
        if bytes.iter().any(|&byte| matches!(byte, Byte::Constant(1..))) {
            let constants = self.constants_among(bytes);
            let fetched = each(bytes, |at, byte| match byte {
                Byte::Constant(_) => Byte::Of(constants, at as u8),
                other => other,
            });
            return self.gather(&fetched);
        }
        if let Some(node) = self.shortcut(bytes) {
            return node;
        }
        if bytes.len() > self.unit.bytes as usize {
            return self.block_by_block(bytes);
        }
        if let Some(node) = self.in_one_instruction(bytes) {
            return node;
        }
        let crosses = bytes.iter().enumerate().any(|(at, byte)| {
            matches!(byte, Byte::Of(_, from) if usize::from(*from) / BLOCK != at / BLOCK)
        });
        match sources(bytes)[..] {
            _ if crosses => self.across_blocks(bytes),
            [_] => self.without_lookup(bytes),
            _ => self.of_several(bytes),
        }
    }

    /// What beats any shuffle: a load, a mask, or putting a scalar straight into its lane.
    fn shortcut(&mut self, bytes: &[Byte]) -> Option<Node> {
        let length = bytes.iter().rposition(|&byte| byte != Byte::Any)? + 1;
        if let Some((node, start)) = as_run(&bytes[..length])
            && length >= 4
            && length.is_power_of_two()
            && let Some(part) = self.load_part(node, start, resized(Type::I32, length))
        {
            return Some(part);
        }
        if let [only] = sources(bytes)[..]
            && is_in_place(bytes)
            && bytes.len() <= self.unit.bytes as usize
        {
            return Some(self.clear_zeros(only, bytes));
        }
        self.insert_scalar(bytes)
    }

    /// Clears the bytes of a register that are to be zeros.
    pub(super) fn clear_zeros(&mut self, node: Node, bytes: &[Byte]) -> Node {
        let mask = self
            .graph
            .constant(bytes.iter().map(|&it| if it == ZERO { 0 } else { 0xff }).collect());
        self.binary(BinaryOp::And, resized(Type::I8, bytes.len()), node, mask)
    }

    /// Gathers all but the last scalar, and inserts that. Each insertion waits for the one before, so
    /// many scalars are first divided among several registers.
    fn insert_scalar(&mut self, bytes: &[Byte]) -> Option<Node> {
        let all = sources(bytes);
        let is_lone = |node| self.lone_scalar(node).is_some();
        if bytes.len() > BLOCK
            || all.len() < 2
            || all.iter().filter(|&&it| is_lone(it)).count() > MOST_FOR_TRYING
        {
            return None;
        }
        let at =
            bytes.iter().rposition(|&byte| matches!(byte, Byte::Of(node, 0) if is_lone(node)))?;
        let Byte::Of(node, _) = bytes[at] else { return None };
        let (scalar, ty) = self.lone_scalar(node)?;
        let width = ty.bytes() as usize;
        let name = if ty.is_float() { "set_float_lane" } else { "set_lane" };
        let instruction = self.unit.instruction(name, ty.bits())?;
        if at % width != 0 || as_run(&bytes[at..at + width]).is_none() {
            return None;
        }
        let others =
            each(bytes, |other, byte| if other / width == at / width { Byte::Any } else { byte });
        if sources(&others).contains(&node) {
            return None;
        }
        let args = [self.gather(&others), scalar];
        let vector = resized(ty, BLOCK);
        Some(self.graph.verbatim(
            Op::SetLane((at / width) as u32),
            vector,
            vector,
            &args,
            instruction.cost,
        ))
    }

    /// The one shuffle that gives these bytes, or none if they are there already.
    pub(super) fn in_one_instruction(&mut self, bytes: &[Byte]) -> Option<Node> {
        if let Some(node) = self.without_code(bytes) {
            return Some(node);
        }
        let all = sources(bytes);
        if all.len() + usize::from(has_constants(bytes)) > 2 {
            return None;
        }
        let pick = |&byte: &Byte| match byte {
            Byte::Any => Pick::Any,
            Byte::Constant(_) => Pick::Zero,
            Byte::Of(node, from) if node == all[0] => Pick::First(from.into()),
            Byte::Of(_, from) => Pick::Second(from.into()),
        };
        let fit = self.unit.shuffle(&bytes.iter().map(pick).collect::<Vec<_>>())?;

        // Say what the instruction does to every byte, so that the back end is sure to find it again.
        let picks: Vec<Pick> = (0..bytes.len()).map(|at| fit.pick(at)).collect();
        let reach = |pick: &Pick| match *pick {
            Pick::First(from) | Pick::Second(from) => from + 1,
            _ => 0,
        };
        let size = picks.iter().map(reach).max()?.next_multiple_of(BLOCK);
        let numbers: Vec<usize> = (picks.iter().enumerate())
            .map(|(at, &pick)| match pick {
                Pick::First(from) => from,
                Pick::Second(from) => size + from,
                _ => size + at % size,
            })
            .collect();
        let is_lane = |lane: &[usize]| {
            lane[0].is_multiple_of(lane.len()) && lane.windows(2).all(|pair| pair[1] == pair[0] + 1)
        };
        let width = [8, 4, 2, 1].into_iter().find(|&width| numbers.chunks(width).all(is_lane))?;
        let lanes = numbers.iter().step_by(width).map(|&byte| (byte / width) as u32).collect();
        let subject = resized(integer(width), size);
        let second = match all.get(1) {
            Some(&second) => second,
            None if picks.contains(&Pick::Zero) || fit.inputs.contains(&Input::Zeros) => {
                self.graph.uniform(subject, 0)
            }
            None => self.graph.undefined(),
        };
        let op = Op::Shuffle(Intern::new(lanes));
        Some(self.graph.pure(
            op,
            subject,
            resized(subject, bytes.len()),
            &[all[0], second],
            fit.shuffle.cost,
        ))
    }

    /// Bytes from several sources, none of which leaves its block.
    fn of_several(&mut self, bytes: &[Byte]) -> Node {
        if self.must_hurry() {
            return self.move_then_or(bytes);
        }
        let count = sources(bytes).len();
        let is_small = count <= MOST_FOR_TRYING;
        let mut ways = Vec::new();
        if !is_in_place(bytes) {
            ways.extend(self.deinterleaving(bytes));
            ways.extend(self.interleaving(bytes, BLOCK));
        }
        let tries: &[Way<Self>] = match count {
            2 if is_in_place(bytes) => &[],
            _ if is_in_place(bytes) => &[Self::move_then_blend],
            ..=MOST_FOR_TRYING => &[
                Self::by_interleaving,
                Self::by_pairs_of_longs,
                Self::collect_then_move,
                Self::blend_then_move,
                Self::by_packing,
                Self::move_then_blend,
            ],
            _ => &[Self::by_interleaving, Self::by_packing],
        };
        // One instruction for each source is about as good as it gets.
        let is_enough = |this: &Self, ways: &[Node]| {
            ways.iter()
                .any(|&way| !is_small || this.must_hurry() || this.graph.costs_at_most(way, count))
        };
        for way in tries {
            if !is_enough(self, &ways) {
                ways.extend(way(self, bytes));
            }
        }
        if !is_enough(self, &ways) {
            ways.push(self.move_then_or(bytes));
        }
        self.graph.cheapest(ways)
    }

    /// If the even units and the odd ones have no source in common, gathers each kind apart.
    fn by_interleaving(&mut self, bytes: &[Byte]) -> Option<Node> {
        // One kind of unit, side by side in the lower or the upper half of each block.
        let kind = |width: usize, parity: usize, start: usize| {
            let mut units = vec![Byte::Any; bytes.len()];
            for (at, &byte) in bytes.iter().enumerate().filter(|(at, _)| at / width % 2 == parity) {
                units[at / BLOCK * BLOCK + start + at % BLOCK / (2 * width) * width + at % width] =
                    byte;
            }
            units
        };
        let width =
            [8, 4, 2, 1].into_iter().find(|&it| are_apart(&kind(it, 0, 0), &kind(it, 1, 0)))?;
        // If each source gives its nth share, the two kinds are made anyway, in the lower halves for an
        // even n and in the upper ones for an odd n.
        let first = bytes.iter().find_map(|&byte| match byte {
            Byte::Of(_, from) => Some(usize::from(from) % BLOCK),
            _ => None,
        })?;
        let share = (BLOCK / sources(bytes).len()).max(1);
        let start = first / share % 2 * BLOCK / 2;
        let kinds = [0, 1].map(|parity| self.gather(&kind(width, parity, start)));
        let interleaved = each(bytes, |at, _| {
            let from = at / BLOCK * BLOCK + start + at % BLOCK / (2 * width) * width + at % width;
            Byte::Of(kinds[at / width % 2], from as u8)
        });
        self.in_one_instruction(&interleaved)
    }

    /// Spreads each half of the result over a register of its own, and packs those. That helps if the
    /// halves have no source in common, or the upper one does not matter.
    pub(super) fn by_packing(&mut self, bytes: &[Byte]) -> Option<Node> {
        let width = [4, 2, 1].into_iter().find(|&width| is_in_units(bytes, width))?;
        let spread = |half: usize, place: usize, filling: Byte| {
            each(bytes, |at, _| {
                let unit = at / BLOCK * BLOCK + half * BLOCK / 2 + at % BLOCK / (2 * width) * width;
                match bytes[unit..unit + width].iter().all(|&byte| byte == Byte::Any) {
                    true => Byte::Any,
                    false if at / width % 2 == place => bytes[unit + at % width],
                    false => filling,
                }
            })
        };
        let halves = [0, 1].map(|half| spread(half, 0, Byte::Any));
        let is_short = halves[1].iter().all(|&byte| byte == Byte::Any)
            && bytes
                .iter()
                .enumerate()
                .any(|(at, it)| at % BLOCK >= width && matches!(it, Byte::Of(..)));
        if !is_short && !are_apart(&halves[0], &halves[1]) {
            return None;
        }
        let ty = resized(integer(2 * width), bytes.len());
        let is_unsigned = self.has("upack", ty);
        let has_clear_tops =
            (bytes.iter().skip(width - 1).step_by(width)).all(|it| !matches!(it, Byte::Of(..)));
        let mut pair = [0, 1].map(|half| {
            if width == 4 {
                self.gather(&halves[half])
            } else if is_unsigned || has_clear_tops && !bytes.contains(&Byte::Any) {
                self.gather(&spread(half, 0, ZERO))
            } else {
                let raised = self.gather(&spread(half, 1, Byte::Any));
                self.shift_by_constant(BinaryOp::AShr, ty, raised, 8 * width as u32)
            }
        });
        if is_short {
            pair[1] = pair[0];
        }
        let conversion =
            if is_unsigned { Conversion::SaturateUnsigned } else { Conversion::SaturateSigned };
        Some(self.pack_two(conversion, ty, pair))
    }

    /// One instruction takes any two units of four bytes from one source, and then two from another.
    /// A half that has two sources is first collected by the same means.
    fn by_pairs_of_longs(&mut self, bytes: &[Byte]) -> Option<Node> {
        if !is_in_units(bytes, 4) {
            return None;
        }
        let mut last = bytes.to_vec();
        for half in 0..2 {
            let is_in_half = |at: usize| at % BLOCK / 8 == half;
            let own = each(bytes, |at, byte| if is_in_half(at) { byte } else { Byte::Any });
            if sources(&own).len() + usize::from(has_constants(&own)) < 2 {
                continue;
            }
            let spread_at = |at: usize| at / BLOCK * BLOCK + at % 8 / 4 * 8 + at % 4;
            let mut spread = vec![Byte::Any; bytes.len()];
            (0..bytes.len())
                .filter(|&at| is_in_half(at))
                .for_each(|at| spread[spread_at(at)] = bytes[at]);
            let collected = self.in_one_instruction(&spread)?;
            last = each(&last, |at, byte| {
                if is_in_half(at) { Byte::Of(collected, spread_at(at) as u8) } else { byte }
            });
        }
        self.in_one_instruction(&last)
    }

    /// If each of two sources gives only two such units, that instruction collects all four.
    fn collect_then_move(&mut self, bytes: &[Byte]) -> Option<Node> {
        let all = sources(bytes);
        if all.len() != 2 || bytes.len() > BLOCK || !is_in_units(bytes, 4) || has_constants(bytes) {
            return None;
        }
        let mut collected = View::new();
        for source in all {
            let end = collected.len() + BLOCK / 2;
            collected.extend(bytes.chunks(4).filter(|&unit| sources(unit) == [source]).flatten());
            if collected.len() > end {
                return None;
            }
            collected.resize(end, Byte::Any);
        }
        let node = self.in_one_instruction(&collected)?;
        let mut moved = View::new();
        for unit in bytes.chunks(4) {
            let start = 4 * collected.chunks(4).position(|it| it == unit)?;
            moved.extend((start..start + 4).map(|at| Byte::Of(node, at as u8)));
        }
        self.in_one_instruction(&moved)
    }

    /// If no two sources are wanted at the same place, blends them into one.
    pub(super) fn blend_then_move(&mut self, bytes: &[Byte]) -> Option<Node> {
        let mut blended = vec![Byte::Any; bytes.len()];
        for &byte in bytes {
            if let Byte::Of(_, from) = byte {
                let place = blended
                    .get_mut(usize::from(from))
                    .filter(|it| [Byte::Any, byte].contains(it))?;
                *place = byte;
            }
        }
        let blended = self.gather(&blended);
        let moved = each(bytes, |_, byte| match byte {
            Byte::Of(_, from) => Byte::Of(blended, from),
            other => other,
        });
        Some(self.gather(&moved))
    }

    /// Puts the bytes of half the sources in their places, and apart from that the others, and blends.
    pub(super) fn move_then_blend(&mut self, bytes: &[Byte]) -> Option<Node> {
        if has_constants(bytes) {
            return None;
        }
        let parts = divided(bytes, Byte::Any);
        let moved = parts.each_ref().map(|part| self.gather(part));
        let blended = each(bytes, |at, byte| match byte {
            Byte::Any => byte,
            _ => Byte::Of(moved[usize::from(parts[0][at] == Byte::Any)], at as u8),
        });
        Some(self.gather(&blended))
    }

    /// The same with zeros in the gaps, which always works.
    fn move_then_or(&mut self, bytes: &[Byte]) -> Node {
        let [first, second] = divided(bytes, ZERO).map(|part| self.gather(&part));
        self.binary(BinaryOp::Or, resized(Type::I8, bytes.len()), first, second)
    }
}

/// The nodes that the bytes come from, oldest first.
pub(super) fn sources(bytes: &[Byte]) -> Vec<Node> {
    let mut nodes = Vec::new();
    for byte in bytes {
        if let Byte::Of(node, _) = byte
            && !nodes.contains(node)
        {
            nodes.push(*node);
        }
    }
    nodes.sort_unstable();
    nodes
}

/// A view of the same length, made byte by byte.
pub(super) fn each(bytes: &[Byte], mut change: impl FnMut(usize, Byte) -> Byte) -> View {
    bytes.iter().enumerate().map(|(at, &byte)| change(at, byte)).collect()
}

pub(super) fn has_constants(bytes: &[Byte]) -> bool {
    bytes.iter().any(|byte| matches!(byte, Byte::Constant(_)))
}

/// Whether no byte has to move.
pub(super) fn is_in_place(bytes: &[Byte]) -> bool {
    bytes
        .iter()
        .enumerate()
        .all(|(at, byte)| !matches!(byte, Byte::Of(_, from) if usize::from(*from) != at))
}

/// Whether the bytes move in whole units of this size.
pub(super) fn is_in_units(bytes: &[Byte], width: usize) -> bool {
    bytes.chunks(width).all(|unit| !matches!(unit_source(unit), UnitSource::Mixed))
}

/// Where a unit comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum UnitSource {
    /// Nowhere: it is zero, or does not matter.
    None,
    /// It is the unit that starts here in this node.
    Whole(Node, usize),
    Mixed,
}

pub(super) fn unit_source(unit: &[Byte]) -> UnitSource {
    let mut source = UnitSource::None;
    for (at, &byte) in unit.iter().enumerate() {
        let Byte::Of(node, from) = byte else { continue };
        let from = usize::from(from);
        let own = UnitSource::Whole(node, from - from % unit.len());
        if from % unit.len() != at
            || has_constants(unit)
            || ![UnitSource::None, own].contains(&source)
        {
            return UnitSource::Mixed;
        }
        source = own;
    }
    source
}

/// Whether each of two views has sources, and they share none.
fn are_apart(first: &[Byte], second: &[Byte]) -> bool {
    let first = sources(first);
    let second = sources(second);
    !first.is_empty() && !second.is_empty() && first.iter().all(|it| !second.contains(it))
}

/// The bytes from the first half of the sources, and those from the rest, each with a `filling` for the
/// others.
fn divided(bytes: &[Byte], filling: Byte) -> [View; 2] {
    let all = sources(bytes);
    let middle = all[all.len().div_ceil(2)];
    [true, false].map(|is_first| {
        each(bytes, |_, byte| match byte {
            Byte::Of(node, _) if (node < middle) != is_first => filling,
            other => other,
        })
    })
}
