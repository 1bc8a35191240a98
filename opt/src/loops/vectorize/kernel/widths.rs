//! How wide the lanes of each node are. The narrower they are, the more fit in a register.
//!
//! Two things let a lane be narrow. From below, a number may be *small*: the sum of two bytes fits
//! in 16 bits. From above, only its low bits may be *wanted*: if a byte of that sum is stored, 8 bits
//! will do. The second holds only for operations whose low bits need no higher ones.
//!
//! ```text
//! out[i] = (a[i] * k + b[i]) >> 8;        natural     wanted      lane
//!           a[i] * k                        64          16         16
//!                    + b[i]                 64          16         16
//!                            >> 8           32           8         16
//! ```

use index_vec::IndexVec;

use super::{Kernel, Kind, Node, Range};

/// The width in bits of the lanes of each node, or 0 if nothing needs the node.
pub struct Widths(IndexVec<Node, u32>);

/// Works back from the `roots`. Gives the width of each node, or 0 if none of them needs it.
fn narrowest_lanes(kernel: &Kernel, roots: &[(Node, u32)]) -> IndexVec<Node, u32> {
    let mut widths = IndexVec::from_vec(vec![0; kernel.nodes.len()]);
    for &(root, bits) in roots {
        widths[root] = bits.max(widths[root]);
    }
    // An entry holds what the node's users want, until its own turn comes.
    for (node, facts) in kernel.nodes.iter_enumerated().rev() {
        let wanted = widths[node];
        if wanted == 0 {
            continue;
        }
        let width = match facts.kind {
            _ if facts.float.is_some() => facts.natural,
            Kind::Wrap(..) | Kind::Ring(_) | Kind::ShiftLeft(_) | Kind::Choice => wanted,
            Kind::ShiftRight(count) => (wanted + count).next_power_of_two(),
            _ => facts.natural,
        };
        widths[node] = width.min(facts.natural);
        let of_operands = match facts.kind {
            Kind::Typed { from, .. } => from.bits(),
            _ => widths[node],
        };
        for &arg in &facts.args {
            widths[arg] = of_operands.max(widths[arg]);
        }
    }
    widths
}

impl Kernel {
    /// The narrowest lane that holds a new node whole, and needs none of its operands narrowed.
    pub(super) fn natural_width(&self, kind: Kind, args: &[Node], range: Range) -> u32 {
        let operands = match kind {
            Kind::Wrap(bits, _) => return bits,
            Kind::Typed { to, .. } => return to.bits(),
            Kind::Compare(_) | Kind::Min | Kind::Max | Kind::Abs | Kind::Distance => {
                return self.width_for(args);
            }
            Kind::ShiftRight(_) => return self.width_for(args),
            Kind::Choice => &args[1..],
            Kind::Load(_) => &[],
            _ => args,
        };
        operands.iter().map(|&it| self.offered_width(it)).fold(range.width(), u32::max)
    }

    /// The narrowest lane in which all these nodes can be had whole, and be read in the same way.
    pub fn width_for(&self, nodes: &[Node]) -> u32 {
        let all = nodes.iter().map(|&it| self[it].range).reduce(Range::joined);
        let least = all.expect("there is a node").width();
        nodes.iter().map(|&it| self.offered_width(it)).fold(least, u32::max)
    }

    /// What does not come from an array costs the same at any width.
    pub(super) fn offered_width(&self, node: Node) -> u32 {
        let is_free = self[node].is_fixed || matches!(self[node].kind, Kind::Counter(_));
        if is_free { 8 } else { self[node].natural }
    }
}

impl Widths {
    /// The widths for these `roots`, each with the bits that are wanted of it.
    pub fn new(kernel: &Kernel, roots: &[(Node, u32)]) -> Widths {
        let mut widths = Widths(narrowest_lanes(kernel, roots));
        widths.combine_before_narrowing(kernel);
        widths
    }

    /// Where two masks are wide, it is cheaper to narrow their conjunction than both of them.
    fn combine_before_narrowing(&mut self, kernel: &Kernel) {
        for (node, facts) in kernel.nodes.iter_enumerated() {
            if self.0[node] == 0 || facts.range != Range::MASK || facts.is_fixed {
                continue;
            }
            if let Kind::Ring(_) = facts.kind {
                let varying = facts.args.iter().filter(|&&it| !kernel[it].is_fixed);
                let narrowest = varying.clone().map(|&it| self.0[it]).min().unwrap_or(0);
                if varying.clone().all(|&it| self.0[it] >= kernel[it].natural) {
                    self.0[node] = narrowest.max(self.0[node]);
                }
            }
        }
    }

    /// The width of a node's lanes.
    pub fn of(&self, node: Node) -> u32 {
        self.0[node]
    }

    /// The narrowest lanes of any node that changes.
    pub fn narrowest(&self, kernel: &Kernel) -> u32 {
        let changing =
            self.0.iter_enumerated().filter(|&(it, &bits)| bits > 0 && !kernel[it].is_fixed);
        changing.map(|(_, &bits)| bits).min().unwrap_or(64)
    }
}
