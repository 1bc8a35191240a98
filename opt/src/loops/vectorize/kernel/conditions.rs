//! Branches in the body. Every lane runs both sides, and then keeps the results of its own.
//!
//! ```text
//! if (a[i] > 0) x = b[i] * 2;         mask = a[i] > 0
//! else          x = 7;         =>     x = mask ? b[i] * 2 : 7
//! ```
//!
//! Running a side that was not asked for must do no harm. So an access there is
//! [masked](super::super::plan::Stream), and arithmetic that may raise an exception is given harmless
//! operands in the other lanes.

use glass_ssa::{BinaryOp, Block, Comparison, Edge, Op, Type, Value};
use rustc_hash::FxHashMap;

use super::super::Obstacle;
use super::super::paths::Destination;
use super::translate::{Translated, Translator};
use super::{Kind, Node};
use crate::analysis::ranges::Reading;

impl Translator<'_, '_> {
    /// A phi that is no loop's: the operand of the edge that each lane comes by.
    pub fn merge(&mut self, phi: Value) -> Translated {
        let func = self.func;
        let mut outcomes = Vec::new();
        for &edge in func.incoming(func.home(phi)) {
            let is_taken = self.paths.blocks.contains(&edge.from)
                && self.paths.destination(edge) != Destination::Nowhere;
            if is_taken {
                outcomes.push((edge, self.node(func.phi_arg(phi, edge))?));
            }
        }
        self.by_path(&outcomes, None, func.ty(phi))
    }

    /// What a phi of the header will hold in the next iteration.
    pub fn next_value(&mut self, phi: Value) -> Translated {
        let mut outcomes = Vec::new();
        for &edge in self.paths.shape.back_edges() {
            if self.paths.blocks.contains(&edge.from) {
                outcomes.push((edge, self.node(self.func.phi_arg(phi, edge))?));
            }
        }
        self.by_path(&outcomes, None, self.func.ty(phi))
    }

    /// The lanes that pass through any of these blocks.
    pub fn mask(&mut self, blocks: &[Block]) -> Translated {
        if self.paths.always_pass(blocks) {
            return Ok(self.kernel.constant(-1));
        }
        let edges: Vec<Edge> =
            blocks.iter().flat_map(|&it| self.func.incoming(it)).copied().collect();
        self.mask_of_edges(&edges)
    }

    /// The lanes that go along any of these edges.
    pub fn mask_of_edges(&mut self, edges: &[Edge]) -> Translated {
        let [yes, no] = [-1, 0].map(|it| self.kernel.constant(it));
        let outcomes: Vec<(Edge, Node)> = edges.iter().map(|&edge| (edge, yes)).collect();
        self.by_path(&outcomes, Some(no), Type::I1)
    }

    /// What is left in an element by several stores, of which each lane makes at least one.
    pub fn last_stored(&mut self, stores: &[Value]) -> Translated {
        let func = self.func;
        let ty = func.ty(func.arg(stores[0], 1));
        let are_exclusive = stores.windows(2).enumerate().all(|(at, pair)| {
            stores[..=at].iter().all(|&it| !self.paths.leads_to(func.home(it), func.home(pair[1])))
        });
        let mut last = self.node(func.arg(stores[0], 1))?;
        let mut outcomes = Vec::new();
        for &store in stores {
            let stored = self.node(func.arg(store, 1))?;
            if are_exclusive {
                outcomes.extend(func.incoming(func.home(store)).iter().map(|&edge| (edge, stored)));
            } else if stored != last {
                let mask = self.mask(&[func.home(store)])?;
                last = self.select(mask, stored, last, ty);
            }
        }
        if are_exclusive && stores.len() > 1 { self.by_path(&outcomes, None, ty) } else { Ok(last) }
    }

    /// In each lane, the node that goes with the first of these edges that the lane takes. A lane that
    /// takes none gets `otherwise`, or anything at all.
    ///
    /// This works back from the end of the body. A branch chooses between what its two sides lead to.
    fn by_path(
        &mut self,
        outcomes: &[(Edge, Node)],
        otherwise: Option<Node>,
        ty: Type,
    ) -> Translated {
        let paths = self.paths;
        let mut from_block: FxHashMap<Block, Option<Node>> = FxHashMap::default();
        for &block in paths.blocks.iter().rev() {
            let outcome_of = |edge: Edge| match outcomes.iter().find(|(it, _)| *it == edge) {
                Some(&(_, node)) => Some(node),
                None => match paths.destination(edge) {
                    Destination::Block(next) => from_block[&next],
                    Destination::End => otherwise,
                    Destination::Nowhere => None,
                },
            };
            let sides: Vec<Option<Node>> = self.func.outgoing(block).map(outcome_of).collect();

            // Successor 0 of a switch is its default, so each later edge is tested in turn.
            let mut chosen = None;
            for (index, side) in sides.into_iter().enumerate() {
                chosen = match (chosen, side) {
                    (Some(rest), Some(side)) if rest != side => {
                        let mask = self.takes(Edge::new(block, index))?;
                        Some(self.select(mask, side, rest, ty))
                    }
                    _ => chosen.or(side),
                };
            }
            from_block.insert(block, chosen);
        }
        let header = paths.shape.header;
        from_block[&header].ok_or(Obstacle::Operation(self.func.terminator(header)))
    }

    /// The lanes that would take an edge other than the first, if they came to its block.
    fn takes(&mut self, edge: Edge) -> Translated {
        let terminator = self.func.terminator(edge.from);
        let tested = self.func.arg(terminator, 0);
        let Op::Switch(cases) = self.func.op(terminator) else {
            let holds = self.node(tested)?;
            return Ok(self.kernel.not(holds));
        };
        let number = self.number(tested, Reading::Signed)?;
        let case = cases[edge.index as usize - 1];
        let [low, high] = [case.low, case.high].map(|it| self.kernel.constant(it));
        if low == high {
            return Ok(self.kernel.compare(Comparison::Eq, number, low));
        }
        let above = self.kernel.compare(Comparison::SGe, number, low);
        let below = self.kernel.compare(Comparison::SLe, number, high);
        Ok(self.kernel.ring(BinaryOp::And, above, below))
    }

    /// `if-convert` tests for several constants by shifting a word that has a bit for each. Lanes of
    /// bytes would have to grow for that, so this gives the mask of the comparisons again.
    pub fn membership(&mut self, shifted: Value) -> Result<Option<Node>, Obstacle> {
        const MOST_MEMBERS: u32 = 12;
        let func = self.func;
        let (Op::Binary(BinaryOp::LShr), &[word, position]) =
            (func.op(shifted), func.args(shifted))
        else {
            return Ok(None);
        };
        let (Op::Select, &[is_near, members, none]) = (func.op(word), func.args(word)) else {
            return Ok(None);
        };
        let members = func.as_bits(members).filter(|it| it.count_ones() <= MOST_MEMBERS);
        let (Some(members), Some(0)) = (members, func.as_bits(none)) else { return Ok(None) };

        let position = self.node(position)?;
        let position =
            self.kernel.ring_constant(BinaryOp::And, position, (func.ty(word).bits() - 1).into());
        let position = self.kernel.read(position, 8, Reading::Unsigned);
        let mut mask = self.kernel.constant(0);
        for member in (0..64).filter(|bit| members >> bit & 1 == 1) {
            let member = self.kernel.constant(member);
            let is_equal = self.kernel.compare(Comparison::Eq, position, member);
            mask = self.kernel.ring(BinaryOp::Or, mask, is_equal);
        }
        let is_near = self.node(is_near)?;
        Ok(Some(self.kernel.ring(BinaryOp::And, mask, is_near)))
    }

    /// In the lanes that skip an instruction, replaces its operands by some that raise no exception.
    pub fn disarm(&mut self, value: Value, operands: &mut [Node]) -> Result<(), Obstacle> {
        let op = self.func.op(value);
        let mask = self.mask(&[self.func.home(value)])?;
        let is_comparison = matches!(op, Op::Compare(_));
        if self.kernel.as_constant(mask) == Some(-1) {
            self.always_compared.extend(operands.iter().filter(|_| is_comparison));
            return Ok(());
        }
        let has_variable =
            operands.iter().any(|&it| !matches!(self.kernel[it].kind, Kind::Constant(_)));
        for (index, operand) in operands.iter_mut().enumerate() {
            let is_divisor = op == Op::Binary(BinaryOp::FDiv) && index == 1;
            // A number that is compared anyway can raise nothing new that way.
            let is_harmless = is_comparison && self.always_compared.contains(operand)
                || has_variable && self.is_ordinary(*operand);
            if is_harmless {
                continue;
            }
            let harmless = match (self.kernel[*operand].float, is_divisor) {
                (Some(Type::F32), true) => {
                    self.kernel.float_constant(Type::F32, 1f32.to_bits().into())
                }
                (Some(ty), true) => self.kernel.float_constant(ty, 1f64.to_bits().into()),
                (Some(ty), false) => self.kernel.float_constant(ty, 0),
                (None, _) => self.kernel.constant(0),
            };
            *operand = self.kernel.choice(mask, *operand, harmless);
        }
        Ok(())
    }

    /// Whether a node is a constant that is neither zero, tiny, infinite nor a NaN.
    fn is_ordinary(&self, node: Node) -> bool {
        match (self.kernel[node].kind, self.kernel[node].float) {
            (Kind::Constant(bits), Some(Type::F32)) => f32::from_bits(bits as u32).is_normal(),
            (Kind::Constant(bits), Some(_)) => f64::from_bits(bits as u64).is_normal(),
            _ => false,
        }
    }
}
