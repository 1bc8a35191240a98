//! Putting the graph into the function.
//!
//! Each node that is needed goes just before the instruction that it was made for, or takes that over if
//! it is the same operation. No pass comes after this one, so what does not change in a loop is put
//! before the loop at once.

use std::sync::Arc;

use glass_source::Span;
use glass_ssa::{Block, Conversion, Func, Intern, Loops, Op, Position, Type, Value};
use glass_target::BLOCK;
use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::{Graph, Kind, Node, Operation};
use super::remarks::{self, Treatment};
use super::{Plan, order, resized};
use crate::vectors::VectorUnit;

struct Writer<'a> {
    func: &'a mut Func,
    graph: &'a Graph,
    loops: Arc<Loops>,
    values: IndexVec<Node, Option<Value>>,
    /// The old instructions that nodes have taken over.
    reused: FxHashSet<Value>,
    /// The casts that each block has so far.
    casts: FxHashMap<(Block, Value, Type), Value>,
}

pub(super) fn write(
    func: &mut Func,
    unit: VectorUnit,
    graph: &Graph,
    plans: &[(Value, Plan)],
    by_lanes: &FxHashSet<Value>,
) {
    let needed = needed_nodes(graph, plans);
    let plan_of: FxHashMap<Value, &Plan> =
        plans.iter().map(|(value, plan)| (*value, plan)).collect();
    let blocks = func.reverse_postorder();
    let old: Vec<Value> = blocks.iter().flat_map(|block| func.instructions(block)).collect();
    let values = graph.nodes.iter().map(|_| None).collect();
    let loops = func.loops();
    let mut writer = Writer {
        func,
        graph,
        loops,
        values,
        reused: Default::default(),
        casts: Default::default(),
    };
    let mut split_blocks = Vec::new();
    for value in old {
        let nodes = needed.get(&value).map_or(&[][..], Vec::as_slice);
        let plan = plan_of.get(&value).copied();
        if nodes.is_empty() && plan.is_none() {
            continue;
        }
        let ty = longest_type(writer.func, value);
        let is_split = ty.bytes() > unit.bytes.into();
        if is_split {
            split_blocks.push(writer.func.home(value));
        }
        let treatment = match ty {
            _ if by_lanes.contains(&value) => Treatment::ByLanes,
            _ if is_split => Treatment::Split,
            _ if ty.is_vector() && ty.bytes() < BLOCK as u64 => Treatment::Widened,
            _ => Treatment::Expanded,
        };
        let explain = |func: &Func| remarks::treated(func, unit, value, ty, treatment);
        let span = writer.func.span(value);
        match nodes {
            [_, _, ..] | [_] if plan.is_some() && !writer.can_take_over(nodes[0], value) => {
                writer.func.begin_required_rewrite(treatment.topic(), span, explain)
            }
            _ => writer.func.begin_chore("vectors renamed", span, |_| remarks::old_code_removed()),
        }
        writer.write_for(value, nodes, plan);
    }
    writer.func.begin_chore("old vectors removed", Span::NONE, |_| remarks::old_code_removed());
    writer.finish(plans, &needed);
    split_blocks.dedup();
    for block in split_blocks {
        order::depth_first(func, block);
    }
}

/// The operations that are needed, by their anchors, each after its operands.
fn needed_nodes(graph: &Graph, plans: &[(Value, Plan)]) -> FxHashMap<Value, Vec<Node>> {
    let mut waiting = graph.effects.clone();
    for (_, plan) in plans {
        match plan {
            Plan::Vector(_) => {}
            Plan::Scalar(node) => waiting.push(*node),
            Plan::Kept(operands) => waiting.extend(operands.iter().map(|&(_, node)| node)),
        }
    }
    let mut is_needed: IndexVec<Node, bool> = graph.nodes.iter().map(|_| false).collect();
    while let Some(node) = waiting.pop() {
        if !std::mem::replace(&mut is_needed[node], true) {
            waiting.extend(graph.args(node));
        }
    }
    let mut needed: FxHashMap<Value, Vec<Node>> = FxHashMap::default();
    for (node, data) in graph.nodes.iter_enumerated().filter(|&(node, _)| is_needed[node]) {
        if let (Kind::Operation(_), Some(anchor)) = (&data.kind, data.anchor) {
            needed.entry(anchor).or_default().push(node);
        }
    }
    needed
}

fn longest_type(func: &Func, value: Value) -> Type {
    let types = func.args(value).iter().chain([&value]).map(|&it| func.ty(it));
    types.filter(|ty| ty.is_vector()).max_by_key(|ty| ty.bytes()).unwrap_or(Type::Void)
}

impl Writer<'_> {
    /// Writes what has been planned for one old instruction.
    fn write_for(&mut self, old: Value, nodes: &[Node], plan: Option<&Plan>) {
        for &node in nodes {
            let is_last = Some(&node) == nodes.last();
            let is_replaced = matches!(plan, Some(Plan::Vector(_) | Plan::Scalar(_)));
            let is_result = match plan {
                Some(&Plan::Vector(Some(result)) | &Plan::Scalar(result)) => result == node,
                _ => self.func.ty(old) == Type::Void,
            };
            let takes_over = is_last && is_replaced && is_result && self.can_take_over(node, old);
            self.values[node] = Some(self.write_node(node, old, takes_over));
        }
        if let Some(Plan::Kept(operands)) = plan {
            for &(index, node) in operands {
                let operand = self.value_as(node, self.func.ty(self.func.arg(old, index)), old);
                self.change_operand(old, index, operand);
            }
        }
    }

    /// Whether a node is just what an old instruction is, apart from where its operands come from.
    fn can_take_over(&self, node: Node, old: Value) -> bool {
        let func = &*self.func;
        let Some(operation) = self.graph.operation(node) else { return false };
        let types = func.args(old).iter().map(|&it| func.ty(it));
        operation.op == func.op(old)
            && self.graph.nodes[node].ty == func.ty(old)
            && operation.offset == 0
            && (operation.op == Op::Phi || types.eq(operation.op.operand_types(operation.subject)))
    }

    fn write_node(&mut self, node: Node, old: Value, takes_over: bool) -> Value {
        let Operation { op, subject, args, flags, offset } =
            self.graph.operation(node).expect("only operations are written");
        let ty = self.graph.nodes[node].ty;
        if takes_over {
            self.reused.insert(old);
        }
        match *op {
            Op::Phi if takes_over => return old,
            Op::Phi => return self.func.add_phi(self.func.home(old), ty, self.func.span(old)),
            Op::Slot(layout) => return self.func.build_before(old).slot(layout),
            _ => {}
        }
        let mut operands = Vec::new();
        for (&arg, ty) in args.iter().zip(op.operand_types(*subject)) {
            operands.push(self.value_as(arg, ty, old));
        }
        if takes_over {
            operands
                .iter()
                .enumerate()
                .for_each(|(index, &it)| self.change_operand(old, index, it));
            return old;
        }
        if *offset > 0 {
            operands[0] = self.func.build_before(old).offset(operands[0], *offset as i64);
        }
        let value = self.func.build_before(old).emit(*op, ty, &operands);
        self.func.set_flags(value, *flags);
        self.hoist(value);
        value
    }

    fn change_operand(&mut self, user: Value, index: usize, operand: Value) {
        if self.func.arg(user, index) != operand {
            self.func.set_arg(user, index, operand);
        }
    }

    /// Moves a new instruction out of each loop that does not change its operands.
    fn hoist(&mut self, value: Value) {
        let func = &*self.func;
        let is_outside = |id| {
            let mut homes = func.args(value).iter().filter_map(|&operand| func.block_of(operand));
            !self.loops.is_too_big(id) && homes.all(|home| !self.loops.contains(id, home))
        };
        let outermost = self.loops.around(func.home(value)).take_while(|&id| is_outside(id)).last();
        let before = outermost.and_then(|id| func.dominators().parent(self.loops[id].header));
        if let Some(before) = before.filter(|_| func.can_speculate(value)) {
            self.func.move_to(value, Position::End(before));
        }
    }

    /// The value of a node, as the type that some `user` wants.
    fn value_as(&mut self, node: Node, ty: Type, user: Value) -> Value {
        let value = match &self.graph.nodes[node].kind {
            Kind::Constant(bytes) => return self.func.constant_of_lanes(ty, &ty.lanes_in(bytes)),
            Kind::Undefined => return self.func.undef(ty),
            Kind::Given(value) => *value,
            Kind::Operation(_) => {
                self.values[node].expect("operands are written before their users")
            }
        };
        let own = self.func.ty(value);
        if own == ty {
            return value;
        }
        // The length is changed in the narrower lanes, of which both sizes hold a whole number.
        if own.lane().bits() <= ty.lane().bits() {
            let value = self.cast(value, resized(own, ty.bytes() as usize), user);
            self.cast(value, ty, user)
        } else {
            let value = self.cast(value, resized(ty, own.bytes() as usize), user);
            self.cast(value, ty, user)
        }
    }

    /// The same register with other lanes, or with more or fewer of them.
    fn cast(&mut self, value: Value, ty: Type, user: Value) -> Value {
        let own = self.func.ty(value);
        if own == ty {
            return value;
        }
        let key = (self.func.home(user), value, ty);
        if let Some(&cast) = self.casts.get(&key) {
            return cast;
        }
        let nothing = self.func.undef(own);
        let mut builder = self.func.build_before(user);
        let cast = if own.bytes() == ty.bytes() {
            builder.convert(Conversion::Bitcast, ty, value)
        } else {
            let picks = (0..ty.lanes()).map(|lane| lane.min(own.lanes())).collect();
            builder.emit(Op::Shuffle(Intern::new(picks)), ty, &[value, nothing])
        };
        self.hoist(cast);
        self.casts.insert(key, cast);
        cast
    }

    /// Gives the phis their operands, and removes the old instructions.
    fn finish(&mut self, plans: &[(Value, Plan)], needed: &FxHashMap<Value, Vec<Node>>) {
        for (old, _) in
            plans.iter().filter(|(old, _)| self.func.op(*old) == Op::Phi).collect::<Vec<_>>()
        {
            let edges = self.func.incoming(self.func.home(*old)).to_vec();
            for &node in needed.get(old).into_iter().flatten() {
                let phi = self.values[node].expect("it has been written");
                for (index, (&arg, edge)) in self.graph.args(node).iter().zip(&edges).enumerate() {
                    let operand =
                        self.value_as(arg, self.func.ty(phi), self.func.terminator(edge.from));
                    self.change_operand(phi, index, operand);
                }
            }
        }
        for (old, plan) in plans.iter().rev() {
            match *plan {
                _ if self.reused.contains(old) => {}
                Plan::Kept(_) => {}
                Plan::Scalar(node) => {
                    let new = self.value_as(node, self.func.ty(*old), *old);
                    self.func.replace(*old, new);
                }
                Plan::Vector(_) => self.func.delete(*old),
            }
        }
    }
}
