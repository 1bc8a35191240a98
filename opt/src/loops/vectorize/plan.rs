//! Finding a vector form for each instruction of a loop.
//!
//! The search starts from what the loop is for, its stores and its sums, and works back through
//! their operands. Addresses and the loop's test are not reached that way, and stay scalar.
//!
//! C widens a `short` to an `int` before it adds. But the low bits of a sum depend only on the low
//! bits of its operands, so a lane holds just those bits of a value that is wider than it is.

use glass_ssa::{BinaryOp, Comparison, Conversion, Func, Op, Type, UnaryOp, Value};
use glass_target::Target;
use rustc_hash::FxHashMap;

use super::Obstacle;
use super::wide_sum::WideSum;
use crate::analysis::evolution::{Evolution, Evolutions, Formula, TripCount};
use crate::analysis::ranges::Ranges;
use crate::analysis::shape::Shape;
use crate::loops::strip::Strip;
use crate::target::Abilities;

/// The size of a vector in bytes.
pub const VECTOR_BYTES: i64 = 16;

/// How the lanes of a value are computed.
pub enum Recipe {
    /// By the same operation on the lanes of its operands.
    Lanewise,
    /// They are those of its operand: a conversion that changes only higher bits.
    Unchanged,
    /// By one access to the elements that follow this first address.
    Access(Formula),
    /// They count up from a start by a constant step.
    Counter { start: Formula, step: i64 },
    /// Each gathers its own part of a sum, or of the like.
    Reduction(BinaryOp),
    /// The same, for the addition of a sum that is wider than a lane.
    WideSum(WideSum),
    /// Each is all ones if a comparison holds, and zero if not.
    Mask { comparison: Comparison, negated: bool },
}

/// How a phi goes on in the old loop after the new one.
pub enum Carried {
    Counter(Box<Evolution>),
    Reduction(BinaryOp),
}

/// All that is needed to write the vector loop.
pub struct Plan {
    pub count: TripCount,
    /// The integer type that is as wide as a lane.
    pub lane: Type,
    /// 1 if the accesses move up through memory, and -1 if down.
    pub direction: i64,
    /// The instructions that get a vector form, in the loop's order.
    pub recipes: Vec<(Value, Recipe)>,
    /// Each phi of the header, in order.
    pub carried: Vec<(Value, Carried)>,
}

impl Plan {
    pub fn new(
        func: &Func,
        target: &Target,
        ranges: &Ranges,
        shape: &Shape,
    ) -> Result<Plan, Obstacle> {
        check_form(func, shape)?;
        let mut evolutions = Evolutions::new(func, ranges, shape);
        let count = evolutions.trip_count().ok_or(Obstacle::NoTripCount)?;

        // What one iteration hands to the next must be a counter or a sum.
        let mut carried = Vec::new();
        for phi in func.phis(shape.header) {
            carried.push((phi, Carried::of(func, shape, &mut evolutions, phi)?));
        }

        // The first of the loop's goals sets the width of the lanes.
        let goals = goals(func, shape, &carried);
        let Some(&first) = goals.first() else { return Err(Obstacle::NothingToDo) };
        let lane = lane_for(func, shape, first)?;

        let mut planner = Planner { func, target, shape, evolutions, lane, direction: None };
        let recipes = planner.recipes_for(goals)?;
        let direction = planner.direction.unwrap_or(1);
        let plan = Plan { count, lane, direction, recipes, carried };

        // A vector loop that is known to run only once is not worth setting up.
        if Strip::rounds(&plan.count, plan.lanes()).as_count().is_some_and(|rounds| rounds < 2) {
            return Err(Obstacle::TooShort);
        }
        Ok(plan)
    }

    /// How many iterations a vector holds.
    pub fn lanes(&self) -> u64 {
        VECTOR_BYTES as u64 / self.lane.bytes()
    }
}

impl Carried {
    fn of(
        func: &Func,
        shape: &Shape,
        evolutions: &mut Evolutions,
        phi: Value,
    ) -> Result<Carried, Obstacle> {
        if let Some(evolution) = evolutions.of(phi) {
            return Ok(Carried::Counter(Box::new(evolution)));
        }
        match reduction(func, shape, phi) {
            Some(op) => Ok(Carried::Reduction(op)),
            None => Err(Obstacle::Recurrence(phi)),
        }
    }
}

impl Recipe {
    /// The operands that must be vectors too.
    fn operands<'f>(&'f self, func: &'f Func, value: Value) -> &'f [Value] {
        match self {
            Recipe::Counter { .. } | Recipe::Reduction(_) => &[],
            Recipe::WideSum(sum) => std::slice::from_ref(&sum.term),
            Recipe::Access(_) => &func.args(value)[1..],
            _ => func.args(value),
        }
    }
}

/// The vector that holds values of a type, or the low bits of wider integers.
pub fn vector_type(ty: Type, lane: Type) -> Option<Type> {
    match ty {
        Type::I1 => lane.vector(128 / lane.bits()),
        _ if ty.is_int() && ty >= lane => lane.vector(128 / lane.bits()),
        _ if ty.bits() == lane.bits() => ty.vector(128 / ty.bits()),
        _ => None,
    }
}

/// What the loop is for: its stores, and then the next value of each sum.
fn goals(func: &Func, shape: &Shape, carried: &[(Value, Carried)]) -> Vec<Value> {
    let is_store = |&value: &Value| matches!(func.op(value), Op::Store(_));
    let mut goals: Vec<Value> = shape.instructions(func).filter(is_store).collect();
    for (phi, how) in carried {
        if let Carried::Reduction(_) = how {
            goals.extend(shape.next_value(func, *phi));
        }
    }
    goals
}

/// The integer type that is as wide as what a goal stores or adds up.
fn lane_for(func: &Func, shape: &Shape, goal: Value) -> Result<Type, Obstacle> {
    let lane = match WideSum::ending_in(func, shape, goal) {
        Some(sum) => Some(sum.lane),
        None => Type::int(element_type(func, goal).bits()),
    };
    match lane {
        Some(lane) if lane.vector(128 / lane.bits()).is_some() => Ok(lane),
        _ => Err(Obstacle::Operation(goal)),
    }
}

/// The type of an instruction's result or, for a store, of what it stores.
fn element_type(func: &Func, value: Value) -> Type {
    func.ty(if let Op::Store(_) = func.op(value) { func.arg(value, 1) } else { value })
}

/// The loop must be one block, whose only effects are plain stores.
fn check_form(func: &Func, shape: &Shape) -> Result<(), Obstacle> {
    let is_plain = |op: Op| match op {
        Op::Load(access) | Op::Store(access) => access.is_plain(),
        _ => op.is_pure() || op.is_terminator() || op == Op::Phi,
    };
    match shape.instructions(func).find(|&value| !is_plain(func.op(value))) {
        Some(effect) => Err(Obstacle::Effect(effect)),
        None if shape.blocks().len() > 1 => Err(Obstacle::Branches),
        None => Ok(()),
    }
}

/// The operator of a phi that only gathers: one chain of that operator leads from the phi to its
/// next value, and nothing else in the loop looks at the partial results.
pub fn reduction(func: &Func, shape: &Shape, phi: Value) -> Option<BinaryOp> {
    let mut value = phi;
    let mut operator = None;
    loop {
        // Each link of the chain has just one use in the loop: the next link.
        let mut uses = func.uses(value).iter().filter(|link| shape.defines(func, link.user));
        let link = uses.next()?;
        if uses.next().is_some() {
            return None;
        }
        let op = match func.op(link.user) {
            Op::Phi if link.user == phi => return operator,
            // Taking something from the total is adding its negative.
            Op::Binary(BinaryOp::Sub) if link.index == 0 => BinaryOp::Add,
            Op::Binary(op) if op.is_associative() => op,
            _ => return None,
        };
        if operator.is_some_and(|earlier| earlier != op) {
            return None;
        }
        operator = Some(op);
        value = link.user;
    }
}

/// The search for recipes.
struct Planner<'a> {
    func: &'a Func,
    target: &'a Target,
    shape: &'a Shape,
    evolutions: Evolutions<'a>,
    lane: Type,
    /// Which way the accesses move, once one has been seen.
    direction: Option<i64>,
}

impl Planner<'_> {
    /// Works back from the goals through their operands. Gives the recipes in the loop's order.
    fn recipes_for(&mut self, goals: Vec<Value>) -> Result<Vec<(Value, Recipe)>, Obstacle> {
        let mut found = FxHashMap::default();
        let mut pending = goals;
        while let Some(value) = pending.pop() {
            // What comes from outside the loop is simply repeated in every lane.
            if !self.shape.defines(self.func, value) || found.contains_key(&value) {
                continue;
            }
            let recipe = self.recipe(value)?;
            pending.extend(recipe.operands(self.func, value));
            found.insert(value, recipe);
        }
        let mut in_order = Vec::new();
        for value in self.shape.instructions(self.func) {
            in_order.extend(found.remove_entry(&value));
        }
        Ok(in_order)
    }

    fn recipe(&mut self, value: Value) -> Result<Recipe, Obstacle> {
        let func = self.func;
        let ty = element_type(func, value);
        let vector = vector_type(ty, self.lane).ok_or(Obstacle::Width(value))?;
        // Whether a lane holds the value itself, and not only its low bits.
        let is_whole = ty.bits() == self.lane.bits();

        // Two kinds of value are known by what they compute, whatever their operation.
        if let Some(counter) = self.counter(value) {
            return Ok(counter);
        }
        if let Some(sum) = WideSum::ending_in(func, self.shape, value)
            && sum.lane == self.lane
        {
            return Ok(Recipe::WideSum(sum));
        }

        // The others go by their operation, and by the one that it needs of the machine.
        let (recipe, op) = match func.op(value) {
            Op::Load(_) | Op::Store(_) | Op::Phi if !is_whole => {
                return Err(Obstacle::Width(value));
            }
            Op::Load(_) | Op::Store(_) => return self.access(value),
            Op::Phi => {
                let op = reduction(func, self.shape, value).ok_or(Obstacle::Recurrence(value))?;
                (Recipe::Reduction(op), Op::Reduce(op))
            }
            Op::Compare(comparison) => return self.mask(value, comparison),
            Op::Select => (Recipe::Lanewise, Op::Binary(BinaryOp::And)),
            Op::Convert(conversion) => return self.conversion(value, conversion),
            op if self.is_lanewise(value, is_whole) => (Recipe::Lanewise, op),
            _ => return Err(Obstacle::Operation(value)),
        };
        let is_legal = self.target.is_legal(op, vector) && self.operands_fit(&recipe, value);
        if is_legal { Ok(recipe) } else { Err(Obstacle::Operation(value)) }
    }

    fn counter(&mut self, value: Value) -> Option<Recipe> {
        if !self.func.ty(value).is_int() {
            return None;
        }
        let evolution = self.evolutions.affine(value)?;
        Some(Recipe::Counter { step: evolution.step.as_constant()?, start: evolution.start })
    }

    fn access(&mut self, access: Value) -> Result<Recipe, Obstacle> {
        // The address must move by just one element on each iteration.
        let size = self.lane.bytes() as i64;
        let Some(address) = self.evolutions.affine(self.func.arg(access, 0)) else {
            return Err(Obstacle::Stride(access));
        };
        let direction = match address.step.as_constant() {
            Some(step) if step == size => 1,
            Some(step) if step == -size => -1,
            _ => return Err(Obstacle::Stride(access)),
        };
        // And all the accesses must move the same way.
        if self.direction.is_some_and(|earlier| earlier != direction) {
            return Err(Obstacle::Direction(access));
        }
        self.direction = Some(direction);
        Ok(Recipe::Access(address.start))
    }

    /// Whether the lanes of the operands are enough to compute those of the result.
    fn is_lanewise(&self, value: Value, is_whole: bool) -> bool {
        use BinaryOp::*;
        let count = || self.func.as_bits(self.func.arg(value, 1));
        let shifts_within_lane = || count().is_some_and(|count| count < self.lane.bits().into());
        match self.func.op(value) {
            Op::Binary(Add | Sub | Mul | And | Or | Xor)
            | Op::Unary(UnaryOp::Neg | UnaryOp::Not) => true,
            Op::Binary(Shl) => shifts_within_lane(),
            Op::Binary(op) if op.is_shift() => is_whole && shifts_within_lane(),
            Op::Binary(_) | Op::Unary(_) => is_whole,
            _ => false,
        }
    }

    fn conversion(&self, value: Value, conversion: Conversion) -> Result<Recipe, Obstacle> {
        use Conversion::*;
        let operand = self.func.arg(value, 0);
        let to = self.func.ty(value);
        let is_legal = |vector| self.target.is_legal(Op::Convert(conversion), vector);
        match (conversion, self.func.ty(operand)) {
            (Truncate, _) if to == Type::I1 => Err(Obstacle::Operation(value)),
            (ZeroExtend, Type::I1) => Ok(Recipe::Lanewise),
            (Truncate | ZeroExtend | SignExtend, from)
                if vector_type(from, self.lane).is_some() =>
            {
                Ok(Recipe::Unchanged)
            }
            (_, from) if from.bits() != to.bits() || to.bits() != self.lane.bits() => {
                Err(Obstacle::Width(operand))
            }
            _ if to.vector(128 / to.bits()).is_some_and(is_legal) => Ok(Recipe::Lanewise),
            _ => Err(Obstacle::Operation(value)),
        }
    }

    /// The machine may have only the opposite comparison.
    fn mask(&self, value: Value, comparison: Comparison) -> Result<Recipe, Obstacle> {
        let ty = self.func.ty(self.func.arg(value, 0));
        let vector = match ty.vector(128 / ty.bits()) {
            Some(vector) if ty.bits() == self.lane.bits() => vector,
            _ => return Err(Obstacle::Width(value)),
        };
        let is_legal = |comparison| self.target.is_legal(Op::Compare(comparison), vector);
        if is_legal(comparison) {
            return Ok(Recipe::Mask { comparison, negated: false });
        }
        match comparison.negated() {
            Some(comparison) if is_legal(comparison) => {
                Ok(Recipe::Mask { comparison, negated: true })
            }
            _ => Err(Obstacle::Operation(value)),
        }
    }

    fn operands_fit(&self, recipe: &Recipe, value: Value) -> bool {
        let fits = |&operand: &Value| vector_type(self.func.ty(operand), self.lane).is_some();
        recipe.operands(self.func, value).iter().all(fits)
    }
}
