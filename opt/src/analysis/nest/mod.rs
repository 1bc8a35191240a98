//! Loop nests: how each access walks through memory, and which iterations must stay in order.
//!
//! ```text
//! for (i = 0; i < m; i++)                        start   stride in i   stride in j
//!     for (j = 0; j < n; j++)           load     a - 8n      8n             8
//!         a[i*n + j] += a[(i-1)*n + j]  store    a           8n             8
//! ```
//!
//! A [`Nest`] is a chain of loops, each the only one inside the last, whose trip counts are all known
//! before it starts. So its iterations are the points of a box. [`distance`] finds how far apart two
//! points are that touch the same bytes, and [`dependence`] turns that into [`direction`] vectors.

pub mod dependence;
pub mod direction;
mod distance;
pub mod report;

use std::collections::BTreeSet;

use glass_ssa::{Func, Loop, Op, Value};

use super::Analyses;
use super::evolution::{Evolutions, Formula, Polynomial};
use super::memory::{Aliases, Location};
use super::shape::Shape;

/// The most loops that are looked at together.
const DEEPEST: usize = 4;

/// The most loads and stores. Each pair of them is compared.
const MOST_REFERENCES: usize = 40;

/// Some loops, one inside another.
pub struct Nest {
    /// The outermost is first.
    pub levels: Vec<Level>,
    /// The loads and stores in the order of the code, but for the loads that are fixed.
    pub references: Vec<Reference>,
    /// The instructions inside that give one result all through the nest.
    fixed: BTreeSet<Value>,
}

/// One loop of a nest.
pub struct Level {
    pub shape: Shape,
    /// One less than the number of its iterations.
    pub repeats: Polynomial,
}

/// A load or a store in a nest.
pub struct Reference {
    pub access: Value,
    /// How many of the nest's loops are around it.
    pub depth: usize,
    pub is_write: bool,
    /// How many bytes it touches.
    pub size: i64,
    /// Where it may be, in any iteration.
    pub location: Location,
    /// Where it is in each, if that is known.
    pub walk: Option<Walk>,
}

/// The address `base + start + strides[0] * iteration[0] + strides[1] * iteration[1] + …`
pub struct Walk {
    pub base: Value,
    pub start: Polynomial,
    /// In bytes, with one for each level.
    pub strides: Vec<Polynomial>,
}

/// For each innermost loop, the chain of loops that hold nothing else, the outermost first.
pub fn chains(func: &Func) -> Vec<Vec<Loop>> {
    let loops = func.loops();
    let parent = |&id: &Loop| loops[id].parent.filter(|&parent| loops[parent].children.len() == 1);
    let mut chains = Vec::new();
    for id in loops.inner_first().filter(|&id| loops[id].children.is_empty()) {
        let mut chain: Vec<Loop> = std::iter::successors(Some(id), parent).take(DEEPEST).collect();
        chain.reverse();
        chains.push(chain);
    }
    chains
}

impl Nest {
    /// The nest that some loops make, if they are counted and touch memory only by plain accesses.
    pub fn of(func: &Func, analyses: &Analyses, chain: &[Loop]) -> Option<Nest> {
        let shapes: Vec<Shape> =
            chain.iter().map(|&id| Shape::of(func, id)).collect::<Option<_>>()?;
        if shapes.iter().any(|shape| shape.exits.len() != 1) {
            return None;
        }
        let accesses = plain_accesses(func, &shapes[0])?;
        let aliases = analyses.aliases(func);
        let fixed = fixed_values(func, &aliases, &shapes, &accesses);

        // Each trip count must be known before the outermost loop starts.
        let ranges = analyses.ranges(func);
        let evolutions = shapes.iter().map(|shape| Evolutions::new(func, &ranges, shape));
        let mut evolutions: Vec<_> =
            evolutions.map(|it| it.assuming_fixed(fixed.iter().copied().collect())).collect();
        let mut counts = Vec::new();
        for depth in 0..shapes.len() {
            let repeats = evolutions[depth].wide_repeats()?;
            let (repeats, strides) = unwind(&mut evolutions[..depth], repeats)?;
            if !strides.iter().all(Polynomial::is_zero) {
                return None;
            }
            counts.push(Polynomial::of(&repeats));
        }

        let mut references = Vec::new();
        for access in accesses.into_iter().filter(|access| !fixed.contains(access)) {
            let location = aliases.accessed_by(func, access)?;
            let depth = shapes.iter().filter(|shape| shape.defines(func, access)).count();
            references.push(Reference {
                access,
                depth,
                is_write: matches!(func.op(access), Op::Store(_)),
                size: location.size? as i64,
                location: location.anywhere(),
                walk: Walk::of(func.arg(access, 0), &mut evolutions[..depth], shapes.len()),
            });
        }
        let levels =
            shapes.into_iter().zip(counts).map(|(shape, repeats)| Level { shape, repeats });
        Some(Nest { levels: levels.collect(), references, fixed })
    }

    pub fn outermost(&self) -> &Shape {
        &self.levels[0].shape
    }

    pub fn innermost(&self) -> &Shape {
        &self.levels[self.levels.len() - 1].shape
    }

    /// Whether a value is the same all through the nest.
    pub fn is_fixed(&self, func: &Func, value: Value) -> bool {
        self.fixed.contains(&value) || !self.outermost().defines(func, value)
    }
}

impl Level {
    /// How many iterations it has.
    pub fn count(&self) -> Polynomial {
        self.repeats.plus(&Polynomial::constant(1))
    }
}

impl Walk {
    /// The walk of an address that is used inside the loops of these evolutions. It stands still in
    /// the deeper ones.
    fn of(address: Value, around: &mut [Evolutions], levels: usize) -> Option<Walk> {
        let formula = around[0].formula(address)?;
        let (start, mut strides) = unwind(around, formula)?;
        strides.resize(levels, Polynomial::default());
        Some(Walk { base: start.base?, start: Polynomial::of(&start), strides })
    }
}

/// Takes a formula back to the first iteration of each loop around it, from the inside out. Gives
/// what it then is, and its stride in each loop.
fn unwind(around: &mut [Evolutions], mut formula: Formula) -> Option<(Formula, Vec<Polynomial>)> {
    let mut strides = Vec::new();
    for depth in (0..around.len()).rev() {
        let evolution = around[depth].affine_formula(&formula)?;
        // The stride must itself be the same in every iteration of the outer loops.
        let (stride, changes) = unwind(&mut around[..depth], evolution.step)?;
        if !changes.iter().all(Polynomial::is_zero) {
            return None;
        }
        strides.insert(0, Polynomial::of(&stride));
        formula = evolution.start;
    }
    Some((formula, strides))
}

/// The loads and stores of a loop, if it does nothing else but compute and branch.
fn plain_accesses(func: &Func, shape: &Shape) -> Option<Vec<Value>> {
    let mut accesses = Vec::new();
    for value in shape.instructions(func) {
        match func.op(value) {
            Op::Load(access) | Op::Store(access) if access.is_plain() => accesses.push(value),
            Op::Phi | Op::Jump | Op::Branch(_) | Op::Switch(_) => {}
            op if op.is_pure() => {}
            _ => return None,
        }
    }
    (accesses.len() <= MOST_REFERENCES).then_some(accesses)
}

/// What `licm` has had to leave inside, since it is computed only if an inner loop runs.
fn fixed_values(
    func: &Func,
    aliases: &Aliases,
    shapes: &[Shape],
    accesses: &[Value],
) -> BTreeSet<Value> {
    let outermost = &shapes[0];
    let innermost = &shapes[shapes.len() - 1];
    let is_unchanged = |load| {
        let location = aliases.accessed_by(func, load).expect("a load has a location").anywhere();
        !accesses.iter().any(|&access| aliases.may_change(func, access, &location))
    };
    let mut fixed = BTreeSet::new();
    for value in outermost.instructions(func) {
        let is_fixed = |arg: &Value| fixed.contains(arg) || !outermost.defines(func, *arg);
        if !func.args(value).iter().all(is_fixed) {
            continue;
        }
        let block = func.home(value);
        let is_conditional = innermost.contains(block) && !innermost.is_on_every_iteration(block);
        let op = func.op(value);
        let repeats_itself = op.is_pure() || matches!(op, Op::Load(_)) && is_unchanged(value);
        if repeats_itself && (!is_conditional || func.can_speculate(value)) {
            fixed.insert(value);
        }
    }
    fixed
}
