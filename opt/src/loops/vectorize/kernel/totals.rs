//! Reductions: a sum, a maximum or the like, into which each iteration puts one *term*.
//!
//! ```text
//! if (a[i] > 0) sum += a[i];        next = a[i] > 0 ? sum + a[i] : sum
//!                                   term = a[i] > 0 ?       a[i] : 0
//! ```
//!
//! The term must not depend on the total, and nothing else may look at that before the loop ends.
//! Then each lane can keep a total of its own, and those are combined afterwards. That changes the
//! order of the terms, which integers do not mind. A sum of floats does, and needs leave.

use glass_ssa::{BinaryOp, Comparison, Flags, Op, Type};
use index_vec::IndexVec;

use super::{Kernel, Kind, Node, Range};
use crate::analysis::ranges::Reading;

/// A phi that gathers terms.
pub struct Total {
    /// The phi's own node.
    pub node: Node,
    pub op: BinaryOp,
    pub term: Node,
    /// For an extreme of floats: whether a term that is a NaN, or that ties, takes its place.
    pub yields_to_term: bool,
}

impl Total {
    /// Whether it is a minimum or a maximum of floats.
    pub fn is_float_extreme(&self) -> bool {
        matches!(self.op, BinaryOp::FMin | BinaryOp::FMax)
    }
}

/// A phi that notes a counter whenever a condition holds: `if (a[i] > best) { best = a[i]; at = i; }`
pub struct Position {
    pub condition: Node,
    /// A counter, or something from outside, to which `offset` is added.
    pub noted: Node,
    pub offset: i128,
    /// The node of the extreme that the condition looks at, if any.
    pub follows: Option<Node>,
    /// Whether the first of several lanes that tie wins, and not the last.
    pub first_wins: bool,
}

/// The search for the term of one phi.
struct Chain<'k> {
    kernel: &'k mut Kernel,
    phi: Node,
    ty: Type,
    op: BinaryOp,
    depends: &'k IndexVec<Node, bool>,
}

impl Kernel {
    /// Whether each node is computed from `source`.
    pub(super) fn dependents_of(&self, source: Node) -> IndexVec<Node, bool> {
        let mut depends: IndexVec<Node, bool> = IndexVec::new();
        for (node, facts) in self.nodes.iter_enumerated() {
            depends.push(node == source || facts.args.iter().any(|&arg| depends[arg]));
        }
        depends
    }

    /// The phi as a total, if its `next` value is itself combined with a term.
    pub(super) fn total(&mut self, phi: Node, next: Node, ty: Type) -> Option<Total> {
        use BinaryOp::*;
        let depends = &self.dependents_of(phi);

        // `a > b ? a : b` is `b` if either is a NaN, so the order of the operands matters.
        if let (Kind::Typed { op: Op::Binary(op @ (FMin | FMax)), .. }, &[a, b]) =
            (self[next].kind, &self[next].args[..])
        {
            let term = if a == phi { b } else { a };
            let is_total = (a == phi || b == phi) && !depends[term];
            return is_total.then_some(Total { node: phi, op, term, yields_to_term: a == phi });
        }
        let operators: &[BinaryOp] = match ty {
            Type::F32 | Type::F64 => &[FAdd, FMul],
            Type::I1 => &[And, Or, Xor],
            Type::Ptr => &[],
            _ => &[Add, Mul, And, Or, Xor, SMin, SMax, UMin, UMax],
        };
        operators.iter().find_map(|&op| {
            let term = Chain { kernel: self, phi, ty, op, depends }.term_of(next)?;
            Some(Total { node: phi, op, term, yields_to_term: false })
        })
    }

    /// The phi as a position, if its `next` value is either itself or a counter.
    pub(super) fn position(
        &mut self,
        phi: Node,
        next: Node,
        ty: Type,
        totals: &[&Total],
    ) -> Option<Position> {
        let [mask, if_true, if_false] = self.operands(next, Kind::Choice)?;
        let (condition, noted) = match [if_true, if_false].map(|it| it == phi) {
            [false, true] => (mask, if_true),
            [true, false] => (self.not(mask), if_false),
            _ => return None,
        };
        let mut noted = self.unwrapped(noted, ty.bits());
        let mut offset = 0;
        if let Some([counter, step]) = self.operands(noted, Kind::Ring(BinaryOp::Add)) {
            offset = self.as_constant(step)?;
            noted = self.unwrapped(counter, ty.bits());
        }
        let is_simple =
            matches!(self[noted].kind, Kind::Counter(_) | Kind::Constant(_) | Kind::Outside(_));
        if !is_simple || !ty.is_int() || self.dependents_of(phi)[condition] {
            return None;
        }
        let Some(total) = totals.iter().find(|it| self.dependents_of(it.node)[condition]) else {
            return Some(Position { condition, noted, offset, follows: None, first_wins: false });
        };
        let first_wins = self.is_strictly_better(condition, total)?;
        Some(Position { condition, noted, offset, follows: Some(total.node), first_wins })
    }

    /// If a condition says that the term beats the total so far, whether a tie fails it.
    fn is_strictly_better(&self, condition: Node, total: &Total) -> Option<bool> {
        use {BinaryOp::*, Comparison::*};
        let test = self.as_not(condition).unwrap_or(condition);
        let (Kind::Compare(mut comparison) | Kind::Typed { op: Op::Compare(mut comparison), .. }) =
            self[test].kind
        else {
            return None;
        };
        if test != condition {
            comparison = comparison.negated()?;
        }
        let [mut left, mut right] = self[test].args[..].try_into().ok()?;
        if right == total.term {
            (left, right, comparison) = (right, left, comparison.swapped());
        }
        let is_total = match total.op {
            UMin | UMax => {
                self[right].kind == Kind::Wrap(self[total.node].natural, Reading::Unsigned)
                    && self[right].args == [total.node]
            }
            _ => right == total.node,
        };
        if left != total.term || !is_total || total.yields_to_term {
            return None;
        }
        match (total.op, comparison) {
            (SMax | UMax, SGt) | (SMin | UMin, SLt) | (FMax, FGt) | (FMin, FLt) => Some(true),
            (SMax | UMax, SGe) | (SMin | UMin, SLe) => Some(false),
            _ => None,
        }
    }
}

impl Chain<'_> {
    /// What has been combined with the phi to give `link`.
    fn term_of(&mut self, link: Node) -> Option<Node> {
        let link = self.kernel.unwrapped(link, self.ty.bits());
        if link == self.phi {
            return Some(self.identity());
        }
        let kind = self.kernel[link].kind;
        match self.kernel[link].args[..] {
            [mask, if_true, if_false] if kind == Kind::Choice && !self.depends[mask] => {
                let if_true = self.term_of(if_true)?;
                let if_false = self.term_of(if_false)?;
                Some(self.kernel.choice(mask, if_true, if_false))
            }
            [left, right] if self.depends[left] && !self.depends[right] => {
                self.extend(kind, left, right)
            }
            [left, right]
                if self.depends[right] && !self.depends[left] && !is_subtraction(kind) =>
            {
                self.extend(kind, right, left)
            }
            _ => None,
        }
    }

    /// The term of a link that combines an `earlier` one with some `other` number.
    fn extend(&mut self, kind: Kind, earlier: Node, other: Node) -> Option<Node> {
        use BinaryOp::*;
        let so_far = self.term_of(earlier)?;
        let is_first = so_far == self.identity();
        match (kind, self.op) {
            (Kind::Ring(op), _) if op == self.op || (op, self.op) == (Sub, Add) => {
                Some(if is_first && op != Sub {
                    other
                } else {
                    self.kernel.ring(op, so_far, other)
                })
            }
            (Kind::Min, SMin | UMin) | (Kind::Max, SMax | UMax) => {
                let all = self.all_numbers();
                if ![earlier, other].iter().all(|&it| self.kernel[it].range.is_within(all)) {
                    return None;
                }
                Some(if is_first { other } else { self.kernel.extreme(kind, so_far, other) })
            }
            (Kind::Typed { op: Op::Binary(op), flags, .. }, _)
                if flags.contains(Flags::REGROUP) =>
            {
                if op != self.op && (op, self.op) != (FSub, FAdd) {
                    return None;
                }
                Some(if is_first && op != FSub {
                    other
                } else {
                    self.kernel.any(kind, &[so_far, other], self.ty)
                })
            }
            _ => None,
        }
    }

    fn all_numbers(&self) -> Range {
        let is_unsigned = matches!(self.op, BinaryOp::UMin | BinaryOp::UMax);
        Range::of(self.ty.bits(), if is_unsigned { Reading::Unsigned } else { Reading::Signed })
    }

    fn identity(&mut self) -> Node {
        let bits = identity(self.op, self.ty);
        match self.op {
            BinaryOp::FAdd | BinaryOp::FMul => self.kernel.float_constant(self.ty, bits),
            BinaryOp::UMin => self.kernel.constant(bits as i128),
            _ => self.kernel.constant(self.ty.signed(bits)),
        }
    }
}

fn is_subtraction(kind: Kind) -> bool {
    matches!(kind, Kind::Ring(BinaryOp::Sub) | Kind::Typed { op: Op::Binary(BinaryOp::FSub), .. })
}

/// The bits of the term that changes nothing.
pub fn identity(op: BinaryOp, ty: Type) -> u128 {
    use BinaryOp::*;
    match op {
        And | UMin => ty.mask(),
        SMin => ty.signed_max() as u128,
        // The second is -0, since 0 + -0 is 0.
        SMax | FAdd => 1 << (ty.bits() - 1),
        Mul => 1,
        FMul if ty == Type::F32 => 1f32.to_bits().into(),
        FMul => 1f64.to_bits().into(),
        _ => 0,
    }
}
