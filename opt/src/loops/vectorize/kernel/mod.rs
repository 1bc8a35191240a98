//! The *kernel*: what one iteration computes, as a graph with no branches and no integer types.
//!
//! ```text
//! v = in[i] + 40;                     load        0 to 255, once read as unsigned
//! if (v > 255) v = 255;      =>       add 40      40 to 295
//! out[i] = v;                         min 255     40 to 255
//! ```
//!
//! C makes an `int` of every byte, and four times as many bytes fit in a register. So an integer here
//! is the true number, with a [range], and stands for any value of the IR that has the same low
//! bits. Truncating is then nothing at all, and so is extending a number that fits. How wide each
//! lane must be is [decided](widths) afterwards.
//!
//! A truth value is the number -1 or 0, which is a mask at any width.

mod body;
mod conditions;
mod division;
mod idioms;
mod range;
mod totals;
mod translate;
mod widths;

use glass_ssa::{BinaryOp, Comparison, Flags, Op, Type, Value};
use index_vec::IndexVec;
use rustc_hash::FxHashMap;

pub use body::{Body, Carried, Event, InnerPhi};
pub use range::Range;
pub use totals::{Position, Total, identity};
pub use widths::Widths;

use crate::analysis::ranges::Reading;

index_vec::define_index_type! {
    /// One number that an iteration computes. It comes after its operands.
    pub struct Node = u32;
}

/// How a node gets its number. Its operands are in brackets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// An integer, or the bits of a float.
    Constant(i128),
    /// A value from outside the loop.
    Outside(Value),
    /// A phi that moves steadily.
    Counter(Value),
    /// Any other phi of a loop's header.
    Carried(Value),
    /// `[mask, if it has one]`
    Load(Value),
    /// `[x]` So many of its low bits, read as a number again.
    Wrap(u32, Reading),
    /// `[a, b]` An operation whose low bits depend only on those of its operands.
    Ring(BinaryOp),
    /// `[x]`
    ShiftLeft(u32),
    /// `[x]` Rounds down.
    ShiftRight(u32),
    /// `[mask, if_true, if_false]`
    Choice,
    /// `[a, b]` Of integers, spelled as if they were signed.
    Compare(Comparison),
    /// `[a, b]`
    Min,
    /// `[a, b]`
    Max,
    /// `[x]`
    Abs,
    /// `[a, b]` The greater less the smaller.
    Distance,
    /// An operation of the IR, on lanes of just these types. All arithmetic on floats is so.
    Typed { op: Op, from: Type, to: Type, flags: Flags },
}

/// All that is known of a node.
pub struct Facts {
    pub kind: Kind,
    pub args: Vec<Node>,
    /// Its type, unless it is an integer.
    pub float: Option<Type>,
    pub range: Range,
    /// The narrowest lane, in bits, in which it can be had whole with no narrowing on the way.
    pub natural: u32,
    /// Whether it is the same in every iteration.
    pub is_fixed: bool,
    /// The instruction that it was first made for.
    pub origin: Value,
}

/// The nodes. Two that are alike are one.
pub struct Kernel {
    pub nodes: IndexVec<Node, Facts>,
    known: FxHashMap<(Kind, Option<Type>, Vec<Node>), Node>,
    /// The instruction that new nodes are for.
    origin: Value,
}

impl std::ops::Index<Node> for Kernel {
    type Output = Facts;

    fn index(&self, node: Node) -> &Facts {
        &self.nodes[node]
    }
}

impl Kernel {
    fn new(origin: Value) -> Kernel {
        Kernel { nodes: IndexVec::new(), known: FxHashMap::default(), origin }
    }

    /// The node of this kind with these operands, whose number is in this range.
    fn node(&mut self, kind: Kind, args: &[Node], float: Option<Type>, range: Range) -> Node {
        let key = (kind, float, args.to_vec());
        if let Some(&node) = self.known.get(&key) {
            return node;
        }
        let is_fixed = match kind {
            Kind::Counter(_) | Kind::Carried(_) | Kind::Load(_) => false,
            _ => args.iter().all(|&arg| self[arg].is_fixed),
        };
        let natural = float.map_or_else(|| self.natural_width(kind, args, range), Type::bits);
        let origin = self.origin;
        let facts = Facts { kind, args: args.to_vec(), float, range, natural, is_fixed, origin };
        let node = self.nodes.push(facts);
        self.known.insert(key, node);
        node
    }

    /// A node that may hold any value of a type.
    fn any(&mut self, kind: Kind, args: &[Node], ty: Type) -> Node {
        let float = Some(ty).filter(|ty| ty.is_float());
        self.node(kind, args, float, Range::of(ty.bits(), Reading::Signed))
    }

    fn integer(&mut self, kind: Kind, args: &[Node], range: Range) -> Node {
        match range.as_constant() {
            Some(number) => self.constant(number),
            None => self.node(kind, args, None, range),
        }
    }

    fn constant(&mut self, number: i128) -> Node {
        self.node(Kind::Constant(number), &[], None, Range::exactly(number))
    }

    fn float_constant(&mut self, ty: Type, bits: u128) -> Node {
        self.any(Kind::Constant(bits as i128), &[], ty)
    }

    /// Its number, if it is a constant integer.
    pub fn as_constant(&self, node: Node) -> Option<i128> {
        self[node].range.as_constant()
    }

    /// The operands of a node, if it is of this kind.
    pub fn operands<const N: usize>(&self, node: Node, kind: Kind) -> Option<[Node; N]> {
        self[node].args[..].try_into().ok().filter(|_| self[node].kind == kind)
    }

    /// The number that the low bits of a node stand for.
    fn read(&mut self, node: Node, bits: u32, reading: Reading) -> Node {
        let all = Range::of(bits, reading);
        let Facts { kind, range, natural, .. } = self[node];
        match (kind, range.as_constant()) {
            (_, Some(number)) => self.constant((number - all.low).rem_euclid(1 << bits) + all.low),
            _ if range.is_within(all) && natural <= bits => node,
            _ if range.is_within(all) => self.integer(Kind::Wrap(bits, reading), &[node], range),
            (Kind::Wrap(wider, _), _) if wider >= bits => {
                self.read(self[node].args[0], bits, reading)
            }
            _ => self.integer(Kind::Wrap(bits, reading), &[node], all),
        }
    }

    /// A sum, a difference, a product or a bitwise operation.
    fn ring(&mut self, op: BinaryOp, left: Node, right: Node) -> Node {
        use BinaryOp::*;
        if self.as_constant(left).is_some() && self.as_constant(right).is_none() && op != Sub {
            return self.ring(op, right, left);
        }
        match (op, self.as_constant(right)) {
            (Add | Sub | Or | Xor, Some(0)) | (Mul, Some(1)) | (And, Some(-1)) => left,
            (Xor, Some(-1)) if let Some(opposite) = self.as_not(left) => opposite,
            (And | Or | Xor, None)
                if let (Some(a), Some(b)) = (self.as_mask(left), self.as_mask(right)) =>
            {
                let mask = self.ring(op, a, b);
                self.negative(mask)
            }
            _ => self.distance_by_sign(op, left, right).unwrap_or_else(|| {
                let range = self[left].range.combined(op, self[right].range);
                self.integer(Kind::Ring(op), &[left, right], range)
            }),
        }
    }

    fn ring_constant(&mut self, op: BinaryOp, left: Node, right: i128) -> Node {
        let right = self.constant(right);
        self.ring(op, left, right)
    }

    fn negative(&mut self, node: Node) -> Node {
        let zero = self.constant(0);
        self.ring(BinaryOp::Sub, zero, node)
    }

    fn not(&mut self, node: Node) -> Node {
        self.ring_constant(BinaryOp::Xor, node, -1)
    }

    /// The mask of a truth value that has been made the number 0 or 1.
    fn as_mask(&self, node: Node) -> Option<Node> {
        if self.as_constant(node) == Some(0) {
            return Some(node);
        }
        let [zero, mask] = self.operands(node, Kind::Ring(BinaryOp::Sub))?;
        (self.as_constant(zero) == Some(0) && self[mask].range == Range::MASK).then_some(mask)
    }

    /// What a node is the complement of.
    pub fn as_not(&self, node: Node) -> Option<Node> {
        let [operand, ones] = self.operands(node, Kind::Ring(BinaryOp::Xor))?;
        (self.as_constant(ones) == Some(-1)).then_some(operand)
    }

    fn shift_left(&mut self, node: Node, count: u32) -> Node {
        let range = self[node].range.combined(BinaryOp::Mul, Range::exactly(1 << count));
        self.integer(Kind::ShiftLeft(count), &[node], range)
    }

    /// The operand must fit in 64 bits, as must those of all that follow.
    fn shift_right(&mut self, node: Node, count: u32) -> Node {
        if count == 0 {
            return node;
        }
        let Range { low, high } = self[node].range;
        let range = Range { low: low >> count, high: high >> count };
        match self.average(node, count).or_else(|| self.high_product(node, count)) {
            Some(idiom) => self.narrowed(idiom, range),
            None => self.integer(Kind::ShiftRight(count), &[node], range),
        }
    }

    fn compare(&mut self, comparison: Comparison, left: Node, right: Node) -> Node {
        if let (Comparison::Eq | Comparison::Ne, Some(a), Some(b)) =
            (comparison, self.as_mask(left), self.as_mask(right))
        {
            let differ = self.ring(BinaryOp::Xor, a, b);
            return if comparison == Comparison::Ne { differ } else { self.not(differ) };
        }
        match self[left].range.decide(comparison, self[right].range) {
            Some(holds) => self.constant(-i128::from(holds)),
            None => self.integer(Kind::Compare(comparison), &[left, right], Range::MASK),
        }
    }

    /// `mask ? if_true : if_false`
    fn choice(&mut self, mask: Node, if_true: Node, if_false: Node) -> Node {
        if let Some(opposite) = self.as_not(mask) {
            return self.choice(opposite, if_false, if_true);
        }
        match [mask, if_true, if_false].map(|it| self.as_constant(it)) {
            [Some(0), ..] => if_false,
            [Some(_), ..] => if_true,
            _ if if_true == if_false => if_true,
            [_, _, Some(0)] => self.ring(BinaryOp::And, mask, if_true),
            [_, Some(-1), _] => self.ring(BinaryOp::Or, mask, if_false),
            [_, Some(0), _] => {
                let opposite = self.not(mask);
                self.ring(BinaryOp::And, opposite, if_false)
            }
            _ => {
                let range = self[if_true].range.joined(self[if_false].range);
                self.node(Kind::Choice, &[mask, if_true, if_false], self[if_true].float, range)
            }
        }
    }

    fn typed(&mut self, op: Op, (from, to): (Type, Type), args: &[Node]) -> Node {
        self.any(Kind::Typed { op, from, to, flags: Flags::NONE }, args, to)
    }

    /// Records that a node's number is in a range too.
    fn narrowed(&mut self, node: Node, range: Range) -> Node {
        self.nodes[node].range = self[node].range.met(range);
        node
    }

    /// The nodes that the `roots` are computed from, themselves included.
    pub fn needed_by(&self, roots: impl IntoIterator<Item = Node>) -> IndexVec<Node, bool> {
        let mut is_needed = IndexVec::from_vec(vec![false; self.nodes.len()]);
        for root in roots {
            is_needed[root] = true;
        }
        for node in self.nodes.indices().rev() {
            if is_needed[node] {
                for &arg in &self[node].args {
                    is_needed[arg] = true;
                }
            }
        }
        is_needed
    }
}
