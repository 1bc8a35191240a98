//! Natural loops.
//!
//! A *back edge* goes to a block that dominates its start. That block is a loop's *header*, the
//! start is a *latch*, and the loop is every block that reaches a latch without passing the header.
//! Two such loops are disjoint or nested, so they form a forest.
//!
//! We take headers from last to first, which finds inner loops first, and walk backward from the
//! latches. On meeting a block that is in a loop already, we adopt that loop and skip to its header.
//!
//! A cycle that can be entered at two places has no header. It is *irreducible*: it is no loop
//! here, and the loops around it are marked.

use index_vec::IndexVec;

use crate::{Block, Edge, Func, Loop};

/// The loops of a function.
#[derive(Debug)]
pub struct Loops {
    /// Each loop comes before the one around it.
    loops: IndexVec<Loop, LoopData>,
    innermost: IndexVec<Block, Option<Loop>>,
    irreducible: bool,
}

/// One natural loop.
#[derive(Debug)]
pub struct LoopData {
    /// The only way in.
    pub header: Block,
    /// The edges from inside the loop to its header.
    pub back_edges: Vec<Edge>,
    /// Its blocks, those of inner loops included, in reverse postorder: the header is first.
    pub blocks: Vec<Block>,
    /// The loop directly around it.
    pub parent: Option<Loop>,
    /// The loops directly inside it.
    pub children: Vec<Loop>,
    /// How many loops its header is in: 1 for an outermost loop.
    pub depth: u32,
    /// Whether an irreducible cycle lies inside it.
    pub has_irreducible_cycle: bool,
}

impl Loops {
    pub(super) fn new(func: &Func) -> Loops {
        let (order, dominators) = (func.reverse_postorder(), func.dominators());
        let innermost = func.block_table(None);
        let mut forest = Loops { loops: IndexVec::new(), innermost, irreducible: false };
        for header in order.iter().rev() {
            let incoming = func.incoming(header).iter().copied();
            let back_edges: Vec<Edge> =
                incoming.filter(|edge| dominators.dominates(header, edge.from)).collect();
            if !back_edges.is_empty() {
                forest.add_loop(func, header, back_edges);
            }
        }
        forest.list_members(func);
        forest.mark_irreducible_cycles(func);
        forest
    }

    fn add_loop(&mut self, func: &Func, header: Block, back_edges: Vec<Edge>) {
        let order = func.reverse_postorder();
        let mut pending: Vec<Block> = back_edges.iter().map(|edge| edge.from).collect();
        let this = self.loops.push(LoopData {
            header,
            back_edges,
            blocks: Vec::new(),
            parent: None,
            children: Vec::new(),
            depth: 1,
            has_irreducible_cycle: false,
        });
        self.innermost[header] = Some(this);
        while let Some(block) = pending.pop() {
            let entrance = match self.around(block).last() {
                Some(outermost) if outermost == this => continue,
                Some(inner) => {
                    self.loops[inner].parent = Some(this);
                    self.loops[this].children.push(inner);
                    self.loops[inner].header
                }
                None => {
                    self.innermost[block] = Some(this);
                    block
                }
            };
            pending.extend(func.predecessors(entrance).filter(|&from| order.is_reachable(from)));
        }
    }

    fn list_members(&mut self, func: &Func) {
        for id in self.loops.indices().rev() {
            self.loops[id].depth = self.loops[id].parent.map_or(1, |outer| self[outer].depth + 1);
        }
        for block in func.reverse_postorder().iter() {
            let mut next = self.innermost[block];
            while let Some(id) = next {
                self.loops[id].blocks.push(block);
                next = self.loops[id].parent;
            }
        }
    }

    /// A retreating edge that is not a back edge closes an irreducible cycle.
    fn mark_irreducible_cycles(&mut self, func: &Func) {
        let (order, dominators) = (func.reverse_postorder(), func.dominators());
        for edge in order.iter().flat_map(|block| func.outgoing(block)) {
            let target = func.target(edge);
            if order.is_retreating(func, edge) && !dominators.dominates(target, edge.from) {
                self.irreducible = true;
                for id in self.around(target).collect::<Vec<_>>() {
                    self.loops[id].has_irreducible_cycle |= self.contains(id, edge.from);
                }
            }
        }
    }

    /// Every loop, each before the one around it. Reverse it for outer loops first.
    pub fn inner_first(&self) -> impl DoubleEndedIterator<Item = Loop> + ExactSizeIterator + use<> {
        (0..self.loops.len()).map(Loop::new)
    }

    /// Whether there are no loops.
    pub fn is_empty(&self) -> bool {
        self.loops.is_empty()
    }

    /// Whether the function has an irreducible cycle anywhere.
    pub fn has_irreducible_cycle(&self) -> bool {
        self.irreducible
    }

    /// The innermost loop that a block is in.
    #[inline]
    pub fn innermost(&self, block: Block) -> Option<Loop> {
        *self.innermost.get(block)?
    }

    /// The loops that a block is in, from the inside out.
    pub fn around(&self, block: Block) -> impl Iterator<Item = Loop> {
        std::iter::successors(self.innermost(block), |&id| self[id].parent)
    }

    /// The loop whose header this is.
    pub fn headed_by(&self, block: Block) -> Option<Loop> {
        self.innermost(block).filter(|&id| self[id].header == block)
    }

    /// How many loops a block is in.
    pub fn depth(&self, block: Block) -> u32 {
        self.innermost(block).map_or(0, |id| self[id].depth)
    }

    /// Whether a block is in the loop, perhaps within an inner one.
    #[inline]
    pub fn contains(&self, id: Loop, block: Block) -> bool {
        self.around(block).find(|&other| other >= id) == Some(id)
    }

    /// The edges that leave the loop.
    pub fn exits(&self, func: &Func, id: Loop) -> Vec<Edge> {
        let edges = self[id].blocks.iter().flat_map(|&block| func.outgoing(block));
        edges.filter(|&edge| !self.contains(id, func.target(edge))).collect()
    }

    /// The edges that enter the loop.
    pub fn entries(&self, func: &Func, id: Loop) -> Vec<Edge> {
        let edges = func.incoming(self[id].header).iter().copied();
        edges.filter(|edge| !self.contains(id, edge.from)).collect()
    }

    /// The one block outside that leads to the header, if it leads nowhere else.
    pub fn preheader(&self, func: &Func, id: Loop) -> Option<Block> {
        let [entry] = self.entries(func, id)[..] else { return None };
        (func.successors(entry.from).len() == 1).then_some(entry.from)
    }
}

impl std::ops::Index<Loop> for Loops {
    type Output = LoopData;

    fn index(&self, id: Loop) -> &LoopData {
        &self.loops[id]
    }
}
