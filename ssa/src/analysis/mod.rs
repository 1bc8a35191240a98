//! Facts about a function, computed on demand.
//!
//! Those that depend only on the control-flow graph are cached in the function, and every change
//! to the graph empties the cache. A pass just asks, as in `func.dominators()`, and never
//! refreshes anything. What it gets is a snapshot that stays usable while it edits, and that knows
//! nothing of blocks made since.

mod control_dependence;
mod dominance;
mod dominators;
mod frequency;
mod frontiers;
mod liveness;
mod loops;
mod order;
mod probability;

use std::sync::{Arc, OnceLock};

pub use control_dependence::ControlDependence;
pub use dominators::DominatorTree;
pub use frequency::Frequencies;
pub use frontiers::Frontiers;
pub use liveness::Liveness;
pub use loops::{LoopData, Loops};
pub use order::ReversePostorder;

use crate::Func;

#[derive(Clone, Debug, Default)]
pub(crate) struct Cache {
    order: OnceLock<Arc<ReversePostorder>>,
    dominators: OnceLock<Arc<DominatorTree>>,
    post_dominators: OnceLock<Arc<DominatorTree>>,
    loops: OnceLock<Arc<Loops>>,
}

impl Cache {
    #[inline]
    pub(crate) fn clear(&mut self) {
        // Every other analysis is built on the order.
        if self.order.get().is_some() {
            *self = Cache::default();
        }
    }
}

impl Func {
    /// The reachable blocks, each before its successors except along a cycle's closing edge.
    pub fn reverse_postorder(&self) -> Arc<ReversePostorder> {
        cached(&self.analyses.order, || ReversePostorder::new(self))
    }

    /// Which blocks lie on every path from the entry to which others.
    pub fn dominators(&self) -> Arc<DominatorTree> {
        cached(&self.analyses.dominators, || DominatorTree::forward(self))
    }

    /// Which blocks lie on every path to an exit from which others.
    pub fn post_dominators(&self) -> Arc<DominatorTree> {
        cached(&self.analyses.post_dominators, || DominatorTree::backward(self))
    }

    /// The natural loops, and how they nest.
    pub fn loops(&self) -> Arc<Loops> {
        cached(&self.analyses.loops, || Loops::new(self))
    }
}

fn cached<T>(cell: &OnceLock<Arc<T>>, compute: impl FnOnce() -> T) -> Arc<T> {
    cell.get_or_init(|| Arc::new(compute())).clone()
}
