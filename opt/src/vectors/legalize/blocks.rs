//! Gathering bytes that must cross from one block to the other.
//!
//! Few instructions do that, and those move large units. So the fine work is done within blocks, either
//! after the crossing or before it. For the even lanes of `a` and `b`:
//!
//! ```text
//!   after     a0 a1 a2 a3 | b0 b1 b2 b3   and   a4 a5 a6 a7 | b4 b5 b6 b7     whole blocks are paired
//!             a0 a2 a4 a6 | b0 b2 b4 b6
//!
//!   before    a0 a2 b0 b2 | a4 a6 b4 b6
//!             a0 a2 a4 a6 | b0 b2 b4 b6                                      units of 8 bytes are moved
//! ```

use glass_target::BLOCK;

use super::Legalizer;
use super::gather::{MOST_FOR_TRYING, each, is_in_units, sources};
use super::graph::{Byte, Node, View};

/// A block of a register: 0 is its lower one.
type Place = (Node, usize);

impl Legalizer<'_> {
    pub(super) fn across_blocks(&mut self, bytes: &[Byte]) -> Node {
        let all = sources(bytes);
        let mut ways = Vec::new();
        if all.iter().all(|&source| self.graph.bytes(source) <= BLOCK) && all.len() > 2 {
            return self.block_by_block(bytes);
        }
        if let Some(node) = self.interleaving(bytes, 2 * BLOCK) {
            return node;
        }
        ways.extend(self.mirrored(bytes));
        let is_large = all.len() > MOST_FOR_TRYING;
        if ways.is_empty() || !is_large && !self.must_hurry() {
            ways.push(self.pairing_blocks(bytes));
        }
        if is_large || self.must_hurry() {
            return self.graph.cheapest(ways);
        }
        ways.extend([8, 4].into_iter().find_map(|unit| self.sort_then_permute(bytes, unit, BLOCK)));
        if bytes.len() > BLOCK {
            if all.len() > 1 && is_in_units(bytes, 4) {
                ways.extend(self.blend_then_move(bytes));
                ways.extend(self.move_then_blend(bytes));
            }
            ways.push(self.block_by_block(bytes));
        }
        self.graph.cheapest(ways)
    }

    /// A register that starts with one block of another.
    pub(super) fn block(&mut self, node: Node, index: usize) -> Node {
        let view = self.graph.view(node, (index + 1) * BLOCK);
        self.gather(&view[index * BLOCK..])
    }

    /// Gathers each block by itself.
    pub(super) fn block_by_block(&mut self, bytes: &[Byte]) -> Node {
        let blocks = [&bytes[..BLOCK], &bytes[BLOCK..]].map(|block| self.gather(block));
        self.concatenate(blocks, BLOCK)
    }

    /// Gives bytes from the blocks that they are in now, each of which becomes a block of the result.
    fn join(&mut self, places: &[Option<Place>]) -> Node {
        let mut bytes = View::new();
        for place in places {
            bytes.extend((0..BLOCK).map(|at| match *place {
                Some((node, index)) => Byte::Of(node, (index * BLOCK + at) as u8),
                None => Byte::Any,
            }));
        }
        // Two blocks are always one instruction.
        self.gather(&bytes)
    }

    /// Crosses first. The first block that the lower half needs shares a register with the first that the
    /// upper half needs, and so on. The other results of a de-interleaving need the same pairs.
    fn pairing_blocks(&mut self, bytes: &[Byte]) -> Node {
        let needed: Vec<Vec<Place>> = bytes.chunks(BLOCK).map(places).collect();
        let count = needed.iter().map(Vec::len).max().unwrap_or(0);
        let all = sources(bytes);
        let uses_every_block = places(bytes).len() == 2 * all.len();
        let mut pairs = Vec::new();
        for index in 0..count {
            let pair: Vec<Option<Place>> = needed.iter().map(|it| it.get(index).copied()).collect();
            let pair = self.join(&pair);
            if uses_every_block && !all.contains(&pair) {
                self.graph.discount(pair, self.sibling_count().min(count));
            }
            pairs.push(pair);
        }
        let within = each(bytes, |at, byte| {
            let Byte::Of(node, from) = byte else { return byte };
            let place = (node, usize::from(from) / BLOCK);
            let index =
                needed[at / BLOCK].iter().position(|&it| it == place).expect("it is needed");
            Byte::Of(pairs[index], (at / BLOCK * BLOCK + usize::from(from) % BLOCK) as u8)
        });
        self.gather(&within)
    }

    /// Crosses last, if each block of the result needs only lower blocks, or only upper ones. What is done
    /// for it is done in the other block as well, where the other results of an interleaving need it.
    fn mirrored(&mut self, bytes: &[Byte]) -> Option<Node> {
        let mut sides = Vec::new();
        for block in bytes.chunks(BLOCK) {
            sides.push(only_compartment(block, BLOCK)?);
        }
        if self.unit.bytes as usize == BLOCK
            || sources(bytes).iter().any(|&it| self.graph.bytes(it) <= BLOCK)
        {
            return None;
        }
        let mut results = Vec::new();
        for (block, side) in bytes.chunks(BLOCK).zip(sides) {
            let both = each(&block.repeat(2), |at, byte| match byte {
                Byte::Of(node, from) => {
                    Byte::Of(node, (at / BLOCK * BLOCK + usize::from(from) % BLOCK) as u8)
                }
                other => other,
            });
            let is_needed = block.iter().any(|&byte| byte != Byte::Any);
            results.push(is_needed.then(|| (self.gather(&both), side)));
        }
        if sources(bytes).len() > 1 && self.makes_several_registers() {
            for &(node, _) in results.iter().flatten() {
                self.graph.share_among(&[node, node]);
            }
        }
        Some(self.join(&results))
    }

    /// Crosses last, in units. Each is made in the *compartment* that its bytes are in, and one
    /// instruction then sends them all to their places.
    pub(super) fn sort_then_permute(
        &mut self,
        bytes: &[Byte],
        unit: usize,
        compartment: usize,
    ) -> Option<Node> {
        if 2 * compartment > self.unit.bytes as usize {
            return None;
        }
        let mut sorted: [Vec<&[Byte]>; 2] = Default::default();
        let mut starts = Vec::new();
        for wanted in bytes.chunks(unit) {
            if wanted.iter().all(|&byte| byte == Byte::Any) {
                starts.push(None);
                continue;
            }
            let side = only_compartment(wanted, compartment)?;
            if !sorted[side].contains(&wanted) {
                sorted[side].push(wanted);
            }
            starts.push(
                sorted[side]
                    .iter()
                    .position(|&it| it == wanted)
                    .map(|it| side * compartment + it * unit),
            );
        }
        let mut within = View::new();
        for units in sorted.iter().map(|units| units.concat()) {
            if units.len() > compartment {
                return None;
            }
            within.extend(&units);
            within.resize(within.len() + compartment - units.len(), Byte::Any);
        }
        if within == bytes {
            return None;
        }
        let made = self.gather(&within);
        let mut permuted = each(bytes, |at, _| match starts[at / unit] {
            Some(start) => Byte::Of(made, (start + at % unit) as u8),
            None => Byte::Any,
        });
        permuted.resize(2 * compartment, Byte::Any);
        self.in_one_instruction(&permuted)
    }
}

/// The blocks that some bytes come from, in order.
fn places(bytes: &[Byte]) -> Vec<Place> {
    let mut places = Vec::new();
    for &byte in bytes {
        if let Byte::Of(node, from) = byte {
            places.push((node, usize::from(from) / BLOCK));
        }
    }
    places.sort_unstable();
    places.dedup();
    places
}

/// The part of their registers that some bytes come from, if it is the same for all.
pub(super) fn only_compartment(bytes: &[Byte], size: usize) -> Option<usize> {
    let mut sides = bytes.iter().filter_map(|byte| match byte {
        Byte::Of(_, from) => Some(usize::from(*from) / size),
        _ => None,
    });
    let first = sides.next().unwrap_or(0);
    sides.all(|side| side == first).then_some(first)
}
