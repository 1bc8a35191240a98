//! The code that is being planned, as a graph of its own.
//!
//! Asking twice for the same operation gives the same node, so the pieces of a long vector share what
//! they can. A node that nothing comes to need is never written, so trying a way costs nothing. And a
//! node is just a register: whoever uses it says as what type, and the casts are written last.

use glass_ssa::{Flags, Op, Type, Value, eval_lanes};
use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

index_vec::define_index_type! {
    /// A vector register, or a scalar.
    pub(super) struct Node = u32;
}

/// How many parts of an instruction a price is counted in, so that it can be shared out evenly.
const FRACTIONS: u32 = 840;

/// Where one byte of a vector is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Byte {
    /// It does not matter.
    Any,
    Constant(u8),
    /// At this position in a register.
    Of(Node, u8),
}

pub(super) const ZERO: Byte = Byte::Constant(0);

/// Where each byte of a vector is.
pub(super) type View = Vec<Byte>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    /// A value that the function has already, and keeps.
    Given(Value),
    Constant(Vec<u8>),
    Undefined,
    Operation(Operation),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Operation {
    pub op: Op,
    /// The type from which those of the operands follow.
    pub subject: Type,
    pub args: SmallVec<[Node; 3]>,
    pub flags: Flags,
    /// For an access, how far past its first operand that is.
    pub offset: usize,
}

impl Operation {
    pub fn new(op: Op, subject: Type, args: &[Node]) -> Operation {
        Operation { op, subject, args: args.into(), flags: Flags::NONE, offset: 0 }
    }
}

pub(super) struct NodeData {
    pub kind: Kind,
    pub ty: Type,
    /// The instruction that it is to be written before.
    pub anchor: Option<Value>,
    /// If it is known to repeat itself, after how many bytes.
    pub period: Option<usize>,
    cost: u32,
    /// How many results are expected to use it.
    sharers: u32,
    is_committed: bool,
}

pub(super) struct Graph {
    pub nodes: IndexVec<Node, NodeData>,
    /// The nodes that must be written even if nothing uses them.
    pub effects: Vec<Node>,
    /// The anchor of new nodes.
    pub anchor: Option<Value>,
    /// What all the nodes cost that have been decided on.
    pub committed_cost: u32,
    existing: FxHashMap<(Kind, Type), Node>,
}

impl Graph {
    pub fn new() -> Graph {
        Graph {
            nodes: IndexVec::new(),
            effects: Vec::new(),
            anchor: None,
            committed_cost: 0,
            existing: FxHashMap::default(),
        }
    }

    /// Adds a node, even if there is one like it.
    pub fn add(&mut self, kind: Kind, ty: Type, cost: u32) -> Node {
        let anchor = self.anchor;
        self.nodes.push(NodeData {
            kind,
            ty,
            anchor,
            period: None,
            cost,
            sharers: 1,
            is_committed: false,
        })
    }

    /// Adds a node, unless there is one like it.
    pub fn share(&mut self, kind: Kind, ty: Type, cost: u32) -> Node {
        let key = (kind, ty);
        if let Some(&node) = self.existing.get(&key) {
            return node;
        }
        let node = self.add(key.0.clone(), ty, cost);
        self.existing.insert(key, node);
        node
    }

    /// Adds an operation that must happen.
    pub fn add_effect(&mut self, operation: Operation, ty: Type, cost: u32) -> Node {
        let node = self.add(Kind::Operation(operation), ty, cost);
        self.effects.push(node);
        self.commit(node);
        node
    }

    pub fn forget_operations(&mut self) {
        self.existing.clear();
    }

    pub fn given(&mut self, value: Value, ty: Type) -> Node {
        self.add(Kind::Given(value), ty, 0)
    }

    pub fn undefined(&mut self) -> Node {
        self.share(Kind::Undefined, Type::I8x16, 0)
    }

    pub fn constant(&mut self, bytes: Vec<u8>) -> Node {
        let ty = Type::I8.with_lanes(bytes.len().next_power_of_two() as u32);
        self.share(Kind::Constant(bytes), ty, 0)
    }

    /// The constant with the same bits in every lane. It may be a scalar.
    pub fn uniform(&mut self, ty: Type, bits: u128) -> Node {
        self.constant(ty.bytes_of(&vec![bits; ty.lanes() as usize]))
    }

    /// A pure operation, or its result if it is on constant integers.
    pub fn pure(&mut self, op: Op, subject: Type, ty: Type, args: &[Node], cost: u32) -> Node {
        match self.fold(op, subject, ty, args) {
            Some(bytes) => self.constant(bytes),
            None => self.verbatim(op, subject, ty, args, cost),
        }
    }

    /// A pure operation that is part of a pattern, which the back end must find as it is.
    pub fn verbatim(&mut self, op: Op, subject: Type, ty: Type, args: &[Node], cost: u32) -> Node {
        self.share(Kind::Operation(Operation::new(op, subject, args)), ty, cost)
    }

    fn fold(&self, op: Op, subject: Type, ty: Type, args: &[Node]) -> Option<Vec<u8>> {
        if !ty.is_vector() || !ty.lane().is_int() || !subject.lane().is_int() {
            return None;
        }
        let mut operands = Vec::new();
        for (&arg, ty) in args.iter().zip(op.operand_types(subject)) {
            operands.push(ty.lanes_in(self.as_constant(arg)?));
        }
        let operands: Vec<&[u128]> = operands.iter().map(Vec::as_slice).collect();
        Some(ty.bytes_of(&eval_lanes(op, ty, subject, &operands)?))
    }

    pub fn add_phi_operand(&mut self, phi: Node, operand: Node) {
        if let Kind::Operation(operation) = &mut self.nodes[phi].kind {
            operation.args.push(operand);
        }
    }

    pub fn as_constant(&self, node: Node) -> Option<&[u8]> {
        match &self.nodes[node].kind {
            Kind::Constant(bytes) => Some(bytes),
            _ => None,
        }
    }

    /// The bits of each lane, if the node is a constant whose lanes are all alike.
    pub fn as_uniform(&self, node: Node, ty: Type) -> Option<u128> {
        let lanes = ty.lanes_in(self.as_constant(node)?);
        lanes.iter().all(|&lane| lane == lanes[0]).then_some(lanes[0])
    }

    pub fn operation(&self, node: Node) -> Option<&Operation> {
        match &self.nodes[node].kind {
            Kind::Operation(operation) => Some(operation),
            _ => None,
        }
    }

    pub fn args(&self, node: Node) -> &[Node] {
        self.operation(node).map_or(&[], |operation| &operation.args)
    }

    /// The size of a node's register.
    pub fn bytes(&self, node: Node) -> usize {
        self.nodes[node].ty.bytes() as usize
    }

    /// The first bytes of a node.
    pub fn view(&self, node: Node, length: usize) -> View {
        let byte = |at: usize| match &self.nodes[node].kind {
            Kind::Undefined => Byte::Any,
            Kind::Constant(bytes) => bytes.get(at).map_or(Byte::Any, |&it| Byte::Constant(it)),
            _ if at >= self.bytes(node) => Byte::Any,
            _ => Byte::Of(node, at as u8),
        };
        (0..length).map(byte).collect()
    }

    /// The nodes that these need and that have not been decided on.
    fn undecided(&self, roots: &[Node]) -> Vec<Node> {
        let mut seen = FxHashSet::default();
        let mut found = Vec::new();
        let mut waiting = roots.to_vec();
        while let Some(node) = waiting.pop() {
            if !self.nodes[node].is_committed && seen.insert(node) {
                found.push(node);
                waiting.extend(self.args(node));
            }
        }
        found
    }

    /// What these nodes would cost, beyond what has been decided on, in small fractions of an instruction.
    pub fn price(&self, roots: &[Node]) -> u32 {
        let share = |node: Node| FRACTIONS * self.nodes[node].cost / self.nodes[node].sharers;
        self.undecided(roots).into_iter().map(share).sum()
    }

    /// Whether a node would cost no more than so many instructions.
    pub fn costs_at_most(&self, node: Node, instructions: usize) -> bool {
        self.price(&[node]) <= FRACTIONS * instructions as u32
    }

    /// Expects so many results to use a node, which makes it cheaper for each.
    pub fn discount(&mut self, node: Node, sharers: usize) {
        self.nodes[node].sharers = self.nodes[node].sharers.max(sharers as u32);
    }

    /// Expects all these results to be wanted.
    pub fn share_among(&mut self, results: &[Node]) {
        let mut needed: Vec<Node> = results.iter().flat_map(|&it| self.undecided(&[it])).collect();
        needed.sort_unstable();
        for same in needed.chunk_by(|a, b| a == b) {
            self.discount(same[0], same.len());
        }
    }

    /// The first of the cheapest ways to one result.
    pub fn cheapest(&self, ways: impl IntoIterator<Item = Node>) -> Node {
        ways.into_iter().min_by_key(|&way| self.price(&[way])).expect("there is always some way")
    }

    /// Decides on a node. From now on it is there for nothing.
    pub fn commit(&mut self, root: Node) {
        let mut waiting = vec![root];
        while let Some(node) = waiting.pop() {
            if !std::mem::replace(&mut self.nodes[node].is_committed, true) {
                self.committed_cost += self.nodes[node].cost;
                waiting.extend(self.args(node));
            }
        }
    }
}
