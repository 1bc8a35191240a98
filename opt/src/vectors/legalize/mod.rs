//! `legalize`: makes every vector fit a register, and every operation on one an instruction.
//!
//! ```text
//!                                       a0 = load i32x4 p          with SSE2, whose registers have
//!   a = load i32x8 p                    a1 = load i32x4 p + 16     16 bytes, and which has no `abs`
//!   b = abs i32x8 a                     s0 = ashr i32x4 a0, 31
//!                                       x0 = xor i32x4 a0, s0
//!                                       b0 = sub i32x4 x0, s0      and the same for a1
//! ```
//!
//! Other passes write what they mean, at any length. This one *splits* a vector that is longer than a
//! register, *widens* one that is shorter, and *expands* an operation that the machine lacks into
//! others, or at worst into one for each lane. The target's tables say what there is.
//!
//! It keeps a *view* of each vector, which says for each byte which byte of which register that is.
//! Splitting, joining, shuffling and casting only make new views. Code is needed when an operation wants
//! some bytes side by side in one register, and finding that code is called *gathering* them.
//!
//! | Module | Its part |
//! |---|---|
//! | `graph` | The new code, apart from the function, so that several ways can be tried and priced |
//! | `lanes`, `memory` | Splitting and widening |
//! | `arithmetic`, `masks`, `multiply`, `shifts`, `convert`, `known` | Expanding |
//! | `gather`, `blocks`, `bytes`, `strides` | Shuffling |
//! | `write`, `order` | Putting what is needed of the graph into the function |
//! | `cost` | Dry runs, for the cost models |
//!
//! The spare lanes of a widened vector hold anything, so they are never loaded, stored or divided.
//! For arithmetic on floats they repeat the real ones, and so raise nothing that those do not.

mod arithmetic;
mod blocks;
mod bytes;
mod convert;
mod cost;
mod gather;
mod graph;
mod known;
mod lanes;
mod masks;
mod memory;
mod multiply;
mod order;
mod remarks;
mod shifts;
mod strides;
mod write;

use glass_ssa::{Conversion, Func, Op, Type, Value, features_of};
use glass_target::{BLOCK, Features};
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) use self::cost::cost;
use self::graph::{Byte, Graph, Node, View};
use self::known::Known;
use super::VectorUnit;
use crate::Context;

pub(crate) fn run(func: &mut Func, context: &Context) {
    if !func.has_vectors() {
        return;
    }
    // If the function may use no vector register, the back end says so.
    let features = Features { vectors: true, ..features_of(func.name, context.globals) };
    let unit = VectorUnit::with(context.options.target, features).expect("it has vectors");
    let mut legalizer = Legalizer::new(func, unit);
    legalizer.legalize_function();
    let Legalizer { graph, plans, by_lanes, .. } = legalizer;
    write::write(func, unit, &graph, &plans, &by_lanes);
}

/// An instruction and, if it is a shuffle, the first few others of the same vectors.
fn siblings(func: &Func, value: Value) -> Vec<Value> {
    const MOST: usize = 16;
    let mut siblings = vec![value];
    if let Op::Shuffle(_) = func.op(value) {
        for user in func.users(func.arg(value, 0)).take(MOST) {
            let is_alike =
                matches!(func.op(user), Op::Shuffle(_)) && func.args(user) == func.args(value);
            if is_alike && !siblings.contains(&user) {
                siblings.push(user);
            }
        }
    }
    siblings.sort_unstable();
    siblings
}

/// What becomes of an instruction.
enum Plan {
    /// It goes. If it gives a vector that is one register, that is this node.
    Vector(Option<Node>),
    /// This takes its place.
    Scalar(Node),
    /// It stays, as a call does, and gets these in place of some of its operands.
    Kept(Vec<(usize, Node)>),
}

struct Legalizer<'a> {
    func: &'a Func,
    unit: VectorUnit,
    graph: Graph,
    views: FxHashMap<Value, View>,
    /// The scalars that come from vectors.
    scalars: FxHashMap<Value, Node>,
    /// The new phis that stand for each old one.
    phis: FxHashMap<Value, Vec<Node>>,
    /// What has been gathered in this block.
    gathered: FxHashMap<View, Node>,
    /// The loads that stand for a part of another: by that, where the part starts, and its type.
    parts_of_loads: FxHashMap<(Node, usize, Type), Node>,
    /// While a register is being gathered, how many smaller problems that has led to.
    searches: Option<u32>,
    known: FxHashMap<Value, Known>,
    /// In the order of the instructions.
    plans: Vec<(Value, Plan)>,
    /// The instructions that had to be done lane by lane.
    by_lanes: FxHashSet<Value>,
}

impl<'a> Legalizer<'a> {
    fn new(func: &'a Func, unit: VectorUnit) -> Legalizer<'a> {
        Legalizer {
            func,
            unit,
            graph: Graph::new(),
            views: FxHashMap::default(),
            scalars: FxHashMap::default(),
            phis: FxHashMap::default(),
            gathered: FxHashMap::default(),
            parts_of_loads: FxHashMap::default(),
            known: FxHashMap::default(),
            searches: None,
            plans: Vec::new(),
            by_lanes: FxHashSet::default(),
        }
    }

    fn legalize_function(&mut self) {
        let func = self.func;
        let order = func.reverse_postorder();
        for block in order.iter() {
            self.forget_block();
            for value in func.instructions(block) {
                let mut types = func.args(value).iter().chain([&value]).map(|&it| func.ty(it));
                if types.any(Type::is_vector) {
                    self.legalize(value);
                }
            }
        }
        // A phi's operands may come later than it does, so they are filled in last.
        for block in order.iter() {
            for phi in func.phis(block).filter(|&phi| func.ty(phi).is_vector()) {
                for &edge in func.incoming(block) {
                    self.forget_block();
                    self.graph.anchor = Some(func.terminator(edge.from));
                    let view = self.view(func.phi_arg(phi, edge));
                    for (register, piece) in self.registers(&view).into_iter().zip(&self.phis[&phi])
                    {
                        self.graph.add_phi_operand(*piece, register);
                    }
                }
            }
        }
    }

    /// Code is shared only within a block, where what came earlier is sure to have run.
    fn forget_block(&mut self) {
        self.gathered.clear();
        self.graph.forget_operations();
    }

    fn legalize(&mut self, value: Value) {
        let func = self.func;
        let args = func.args(value);
        let ty = func.ty(value);
        self.graph.anchor = Some(value);
        let view = match func.op(value).without_strictness() {
            Op::Phi => self.phi(value),
            Op::Load(access) => self.load(value, access),
            Op::LoadMasked => self.load_masked(value),
            Op::Store(access) => {
                self.store(value, access);
                return self.plans.push((value, Plan::Vector(None)));
            }
            Op::StoreMasked => {
                self.store_masked(value);
                return self.plans.push((value, Plan::Vector(None)));
            }

            Op::Shuffle(picks) => self.shuffle(args[0], args[1], &picks),
            Op::Splat => self.splat(args[0], ty),
            Op::SetLane(index) => self.set_lane(args[0], index, args[1]),
            Op::Convert(Conversion::Bitcast) if ty.is_vector() => self.bytes_of_any(args[0]),
            Op::Convert(Conversion::Bitcast) | Op::Lane(_) | Op::Reduce(_) | Op::SignBits => {
                let scalar = self.scalar_result(value);
                self.graph.commit(scalar);
                self.scalars.insert(value, scalar);
                return self.plans.push((value, Plan::Scalar(scalar)));
            }

            Op::Convert(conversion) => self.convert(value, conversion),
            Op::Binary(op) if op.is_shift() => self.shift(value, op),
            Op::Unary(_) | Op::Binary(_) | Op::Compare(_) | Op::Dot | Op::SumDifferences => {
                self.arithmetic(value)
            }
            Op::Blend | Op::Select => self.choice(value),
            _ => return self.keep(value),
        };
        self.define(value, view);
    }

    /// Gathers a result into registers, unless its users only want to rearrange it further.
    fn define(&mut self, value: Value, mut view: View) {
        let mut only = None;
        if !self.may_stay_scattered(value) {
            let registers = self.settle(&view);
            only = Some(registers[0]).filter(|_| registers.len() == 1);
            view = self.view_of_registers(&registers, view.len());
        }
        self.views.insert(value, view);
        self.plans.push((value, Plan::Vector(only)));
    }

    /// Only shuffles with a regular stride are composed with the next. A clever sequence that somebody
    /// has worked out by hand might not be found again.
    fn may_stay_scattered(&self, value: Value) -> bool {
        let func = self.func;
        let all_users = |is_fit: fn(Op) -> bool| {
            let is_near = |user| func.block_of(user) == func.block_of(value);
            !func.uses(value).is_empty()
                && func.users(value).all(|user| is_fit(func.op(user)) && is_near(user))
        };
        let is_rearranging = |op| matches!(op, Op::Shuffle(_) | Op::Lane(_));
        let is_extending =
            |op| matches!(op, Op::Convert(Conversion::ZeroExtend | Conversion::SignExtend));
        let is_regular = |picks: &[u32]| {
            picks.windows(3).all(|it| it[1].wrapping_sub(it[0]) == it[2].wrapping_sub(it[1]))
        };
        let has_one_use = func.uses(value).len() == 1;
        match func.op(value) {
            Op::SetLane(_) => has_one_use && all_users(|op| matches!(op, Op::SetLane(_))),
            Op::Shuffle(picks) if is_regular(&picks) && all_users(is_rearranging) => true,
            Op::Shuffle(_) => has_one_use && all_users(is_extending),
            _ => false,
        }
    }

    /// An instruction that this pass has no say in takes and gives its vectors whole.
    fn keep(&mut self, value: Value) {
        let func = self.func;
        let mut operands = Vec::new();
        for (index, &operand) in func.args(value).iter().enumerate() {
            if func.ty(operand).is_vector() {
                let view = self.view(operand);
                let whole = self.whole(&view);
                self.graph.commit(whole);
                operands.push((index, whole));
            }
        }
        if func.ty(value).is_vector() {
            let given = self.graph.given(value, func.ty(value));
            // Any code that takes it apart comes after it, and after the other results of its call.
            let mut later = std::iter::successors(func.next(value), |&it| func.next(it));
            self.graph.anchor = later.find(|&it| !matches!(func.op(it), Op::Extract(_)));
            let view = self.view_of_whole(given, func.ty(value));
            self.views.insert(value, view);
        }
        self.plans.push((value, Plan::Kept(operands)));
    }

    /// Where the bytes of a vector are.
    fn view(&self, value: Value) -> View {
        let ty = self.func.ty(value);
        match self.func.op(value) {
            Op::Vector(lanes) => ty.bytes_of(&lanes).into_iter().map(Byte::Constant).collect(),
            Op::Undef => vec![Byte::Any; ty.bytes() as usize],
            _ => self.views[&value].clone(),
        }
    }

    /// The node for a scalar.
    fn scalar(&mut self, value: Value) -> Node {
        let ty = self.func.ty(value);
        match (self.scalars.get(&value), self.func.as_bits(value)) {
            (Some(&node), _) => node,
            (_, Some(bits)) => self.graph.uniform(ty, bits),
            _ => {
                let node = self.graph.given(value, ty);
                self.scalars.insert(value, node);
                node
            }
        }
    }

    /// The type of the registers that hold a vector.
    fn piece_type(&self, ty: Type) -> Type {
        resized(ty, self.piece_bytes(ty.bytes() as usize))
    }

    fn piece_bytes(&self, bytes: usize) -> usize {
        bytes.clamp(BLOCK, self.unit.bytes as usize)
    }
}

/// The vector of so many bytes, with lanes like this type's.
fn resized(ty: Type, bytes: usize) -> Type {
    ty.with_lanes((bytes / lane_bytes(ty)) as u32)
}

/// The vector of the same size, with lanes of another type.
fn recast(ty: Type, lane: Type) -> Type {
    resized(lane, ty.bytes() as usize)
}

fn lane_bytes(ty: Type) -> usize {
    ty.lane().bytes() as usize
}

/// The integer type of so many bytes.
fn integer(bytes: usize) -> Type {
    Type::int(8 * bytes as u32).expect("a lane is as wide as some integer")
}
