//! Rearranging one register on a machine that cannot look bytes up, as SSE2 cannot.
//!
//! It can put units of four bytes in any order, and the words of either half. Single bytes it can only
//! shift, double and pack.

use glass_ssa::{BinaryOp, Type};
use glass_target::BLOCK;

use super::Legalizer;
use super::blocks::only_compartment;
use super::gather::{UnitSource, each, has_constants, is_in_units, unit_source};
use super::graph::{Byte, Node, View, ZERO};

const HALF: usize = BLOCK / 2;

impl Legalizer<'_> {
    /// Bytes from one source, and perhaps zeros, which no one instruction gives.
    pub(super) fn without_lookup(&mut self, bytes: &[Byte]) -> Node {
        if let Some(node) = self.half_by_half(bytes) {
            return node;
        }
        if self.must_hurry() {
            return self.by_distances(bytes);
        }
        let mut ways = Vec::new();
        if has_constants(bytes) {
            let moved =
                self.gather(&each(bytes, |_, byte| if byte == ZERO { Byte::Any } else { byte }));
            ways.push(self.clear_zeros(moved, bytes));
        } else if is_in_units(bytes, 2) {
            ways.extend(self.longs_then_words(bytes));
            ways.extend(self.sort_then_permute(bytes, 4, HALF));
        } else {
            ways.extend(self.by_doubling(bytes));
            ways.extend(self.words_then_bytes(bytes));
        }
        ways.extend(self.by_packing(bytes));
        ways.push(self.by_distances(bytes));
        self.graph.cheapest(ways)
    }

    /// Words that stay in their own halves take an instruction for each half.
    fn half_by_half(&mut self, bytes: &[Byte]) -> Option<Node> {
        let (lower, upper) = bytes.split_at(HALF);
        let Some(&Byte::Of(source, _)) = upper.iter().find(|byte| matches!(byte, Byte::Of(..)))
        else {
            return None;
        };
        if has_constants(bytes)
            || only_compartment(lower, HALF)? != 0
            || only_compartment(upper, HALF)? != 1
        {
            return None;
        }
        let in_place = |node, at: usize| Byte::Of(node, at as u8);
        let first = self.in_one_instruction(&each(bytes, |at, it| {
            if at < HALF { it } else { in_place(source, at) }
        }))?;
        self.in_one_instruction(&each(bytes, |at, byte| match byte {
            Byte::Of(_, from) if at >= HALF => Byte::Of(first, from),
            _ => in_place(first, at),
        }))
    }

    /// If each half needs words from only two units of four bytes, brings those there first.
    fn longs_then_words(&mut self, bytes: &[Byte]) -> Option<Node> {
        let mut brought = View::new();
        let mut needed = Vec::new();
        for half in bytes.chunks(HALF) {
            let mut longs: Vec<Byte> =
                half.iter().filter_map(|&byte| unit_start(byte, 4)).collect();
            longs.sort_unstable();
            longs.dedup();
            if longs.len() > 2 {
                return None;
            }
            longs.resize(2, Byte::Any);
            brought.extend(longs.iter().flat_map(|&start| whole_unit(start, 4)));
            needed.push(longs);
        }
        let brought = self.in_one_instruction(&brought)?;
        let words = each(bytes, |at, byte| {
            let Byte::Of(_, from) = byte else { return byte };
            let index = usize::from(Some(needed[at / HALF][0]) != unit_start(byte, 4));
            Byte::Of(brought, (at / HALF * HALF + 4 * index) as u8 + from % 4)
        });
        self.in_one_instruction(&words).or_else(|| self.half_by_half(&words))
    }

    /// If both bytes of each word are alike, interleaves the source with itself, and gathers words.
    fn by_doubling(&mut self, bytes: &[Byte]) -> Option<Node> {
        let mut words = View::new();
        for word in bytes.chunks(2) {
            let (source, from) = match *word {
                [Byte::Any, Byte::Any] => {
                    words.extend(word);
                    continue;
                }
                [Byte::Of(node, from), other] | [other, Byte::Of(node, from)]
                    if other == Byte::Any || word[0] == word[1] =>
                {
                    (node, usize::from(from))
                }
                _ => return None,
            };
            let doubled =
                each(bytes, |at, _| Byte::Of(source, (from / HALF * HALF + at / 2) as u8));
            let doubled = self.in_one_instruction(&doubled)?;
            words.extend(whole_unit(Byte::Of(doubled, (from % HALF * 2) as u8), 2));
        }
        Some(self.gather(&words))
    }

    /// If each word is made from one word, gathers those, which leaves only short distances to go.
    fn words_then_bytes(&mut self, bytes: &[Byte]) -> Option<Node> {
        let mut words = View::new();
        for word in bytes.chunks(2) {
            let whole = each(word, |at, byte| match byte {
                Byte::Of(node, from) => Byte::Of(node, from / 2 * 2 + at as u8),
                other => other,
            });
            words.extend(match unit_source(&whole) {
                UnitSource::None => whole_unit(Byte::Any, 2),
                UnitSource::Whole(node, start) => whole_unit(Byte::Of(node, start as u8), 2),
                UnitSource::Mixed => return None,
            });
        }
        let words = self.gather(&words);
        Some(self.by_distances(&each(bytes, |at, byte| match byte {
            Byte::Of(_, from) => Byte::Of(words, at as u8 / 2 * 2 + from % 2),
            other => other,
        })))
    }

    /// What always works: a shift and a mask for all the bytes that go the same distance.
    fn by_distances(&mut self, bytes: &[Byte]) -> Node {
        let distance = |at: usize| match bytes[at] {
            Byte::Of(_, from) => Some(at as isize - isize::from(from)),
            _ => None,
        };
        let mut distances: Vec<isize> = (0..bytes.len()).filter_map(distance).collect();
        distances.sort_unstable();
        distances.dedup();
        let mut parts = Vec::new();
        for wanted in distances {
            let only = |filling| {
                each(bytes, |at, byte| {
                    if byte == Byte::Any || distance(at) == Some(wanted) { byte } else { filling }
                })
            };
            let part = self.in_one_instruction(&only(ZERO)).unwrap_or_else(|| {
                let moved = self
                    .in_one_instruction(&only(Byte::Any))
                    .expect("the target shifts whole registers");
                self.clear_zeros(moved, &only(ZERO))
            });
            parts.push(part);
        }
        let all =
            parts.into_iter().reduce(|all, part| self.binary(BinaryOp::Or, Type::I8x16, all, part));
        all.expect("there is a source")
    }
}

/// The first byte of the unit that a byte is in.
fn unit_start(byte: Byte, width: u8) -> Option<Byte> {
    match byte {
        Byte::Of(node, from) => Some(Byte::Of(node, from / width * width)),
        _ => None,
    }
}

/// All the bytes of the unit that starts with this one.
fn whole_unit(start: Byte, width: u8) -> View {
    let byte = |at| match start {
        Byte::Of(node, from) => Byte::Of(node, from + at),
        other => other,
    };
    (0..width).map(byte).collect()
}
