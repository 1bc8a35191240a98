//! Finding how each access of a loop can reach the elements of several iterations at once.
//!
//! ```text
//! a[i]         | 0 | 1 | 2 | 3 |                      consecutive
//! a[n - i]     | 3 | 2 | 1 | 0 |                      the same, and then reversed
//! a[2*i + 1]   |   | 0 |   | 1 |   | 2 |   | 3 |      interleaved with `a[2*i]`
//! a[k]         |all|                                  fixed
//! a[n*i]       | 0 |  …  | 1 |  …  | 2 |  …  | 3 |    one by one
//! ```

use glass_ssa::{Access, Block, Func, Op, Type, Value};
use rustc_hash::FxHashMap;

use super::Obstacle;
use super::form::{Form, Motion};
use super::paths::Paths;
use crate::analysis::evolution::{Evolutions, Formula};
use crate::analysis::memory::Aliases;
use crate::analysis::ranges::Ranges;

/// The size of the shortest vector register in bytes.
pub const VECTOR_BYTES: i64 = 16;

/// The most elements that one iteration may step over, for them to be shuffled apart.
const LARGEST_GROUP: u64 = 8;

/// How the lanes of an access get to memory, or from it.
pub enum Recipe {
    /// By one access to the elements that follow this first address. All accesses with this recipe
    /// have elements of one size, and move the same way.
    Access(Formula),
    /// Likewise, for elements of another size, or that go the other way.
    Consecutive,
    /// By one access to whole groups of elements, of which this is a `member`, and a shuffle.
    Interleaved { member: u32, members: u32 },
    /// The address is the same in every lane. So a load is a scalar one, and a store is left to the
    /// last iteration.
    Fixed,
    /// By a scalar access for each lane.
    OneByOne,
}

/// The elements that one access visits.
pub struct Stream {
    pub motion: Motion,
    /// The type of a lane that holds one.
    pub lane: Type,
    pub is_store: bool,
    /// What the vector access may promise.
    pub properties: Access,
    /// Whether it must keep to the iterations that really make it.
    pub is_masked: bool,
    /// Earlier stores to the same element, whose work this one does.
    pub absorbed: Vec<Value>,
    /// The first and the last position in the body at which it is made, or at which an access that
    /// it stands for was.
    pub since: usize,
    pub at: usize,
}

/// How a loop's accesses are vectorized.
pub struct Plan {
    /// 1 if those with [`Recipe::Access`] move up through memory, and -1 if down.
    pub direction: i64,
    /// The bytes by which they move in an iteration.
    pub pace: u64,
    /// The accesses, in the loop's order.
    pub recipes: Vec<(Value, Recipe)>,
    pub streams: FxHashMap<Value, Stream>,
    /// Whether a load takes in elements that are only known to be there if another iteration follows.
    pub reads_gaps: bool,
}

impl Plan {
    pub fn new(
        func: &Func,
        (ranges, aliases): (&Ranges, &Aliases),
        evolutions: &mut Evolutions,
        paths: &Paths,
    ) -> Result<Plan, Obstacle> {
        let mut streams = Vec::new();
        for (at, access) in paths.instructions().filter(|&it| is_access(func, it)).enumerate() {
            streams.push((access, Stream::of(func, ranges, evolutions, paths.form, access, at)?));
        }
        mask_conditional_accesses(func, aliases, paths, &mut streams);
        let reads_next = unmask_next_elements(func, paths, &mut streams);

        let pace = pace(&streams).filter(|_| paths.form.inner.is_empty());
        let mut plan = Plan {
            direction: pace.map_or(1, i64::signum),
            pace: pace.map_or(1, i64::unsigned_abs),
            recipes: Vec::new(),
            streams: FxHashMap::default(),
            reads_gaps: reads_next,
        };
        for (access, stream) in &streams {
            let recipe = plan.recipe(func, paths, stream, *access, pace, &streams)?;
            plan.recipes.push((*access, recipe));
        }
        plan.streams = streams.into_iter().collect();
        plan.delay_interleaved_stores();
        Ok(plan)
    }

    fn recipe(
        &mut self,
        func: &Func,
        paths: &Paths,
        stream: &Stream,
        access: Value,
        pace: Option<i64>,
        all: &[(Value, Stream)],
    ) -> Result<Recipe, Obstacle> {
        let step = stream.motion.step.as_constant();
        if stream.is_consecutive() {
            let start = stream.motion.start.clone();
            return Ok(if step == pace { Recipe::Access(start) } else { Recipe::Consecutive });
        }
        if stream.is_masked {
            return Err(Obstacle::Sometimes(access));
        }
        let is_made_last = paths.last_one_runs(func.home(access));
        if step == Some(0) {
            let can_wait =
                is_made_last && stream.absorbed.is_empty() && paths.form.inner.is_empty();
            return if stream.is_store && !can_wait {
                Err(Obstacle::Stride(access))
            } else {
                Ok(Recipe::Fixed)
            };
        }
        let level = paths.shape.loops().innermost(func.home(access));
        let near =
            all.iter().filter(|(it, _)| paths.shape.loops().innermost(func.home(*it)) == level);
        Ok(self
            .interleaved(stream, is_made_last, near.map(|(_, it)| it))
            .unwrap_or(Recipe::OneByOne))
    }

    /// Finds a stream's place in a group, which starts at the lowest of its fellows.
    fn interleaved<'s>(
        &mut self,
        stream: &Stream,
        is_made_last: bool,
        others: impl Iterator<Item = &'s Stream>,
    ) -> Option<Recipe> {
        let step = stream.motion.step.as_constant()?;
        let size = stream.lane.bytes();
        let members = step.unsigned_abs() / size;
        if !step.unsigned_abs().is_multiple_of(size) || members > LARGEST_GROUP {
            return None;
        }

        // Where each fellow is, in elements from this one. The stream is its own fellow.
        let fellows = others.filter(|it| it.is_store == stream.is_store && !it.is_masked);
        let places: Vec<i64> = fellows.filter_map(|it| it.elements_from(stream)).collect();
        let member = (-places.iter().min()?).rem_euclid(members as i64);
        let how_many_at = |it: i64| places.iter().filter(|&&place| place == it - member).count();

        // A store must not touch a gap. A load may, if the old loop will read an element beyond it.
        if stream.is_store && (0..members as i64).any(|it| how_many_at(it) != 1) {
            return None;
        }
        if how_many_at(members as i64 - 1) == 0 {
            if step < 0 || !is_made_last {
                return None;
            }
            self.reads_gaps = true;
        }
        Some(Recipe::Interleaved { member: member as u32, members: members as u32 })
    }

    /// A group is stored when its last member is known.
    fn delay_interleaved_stores(&mut self) {
        for (access, recipe) in &self.recipes {
            if self.streams[access].is_store && matches!(recipe, Recipe::Interleaved { .. }) {
                let last = self.group_of(*access).iter().map(|it| self.streams[it].at).max();
                let stream = self.streams.get_mut(access).expect("every access has a stream");
                stream.at = last.expect("a store is in its own group");
            }
        }
    }

    /// The recipe of an access.
    pub fn recipe_of(&self, access: Value) -> &Recipe {
        let found = self.recipes.iter().find(|(it, _)| *it == access);
        &found.expect("every access has a recipe").1
    }

    /// The stores that are interleaved with one, itself included, from the lowest to the highest.
    pub fn group_of(&self, store: Value) -> Vec<Value> {
        let &Recipe::Interleaved { member: own, .. } = self.recipe_of(store) else {
            return vec![store];
        };
        let mut group = Vec::new();
        for (other, recipe) in &self.recipes {
            let stream = &self.streams[other];
            if let &Recipe::Interleaved { member, .. } = recipe
                && stream.is_store
                && stream.elements_from(&self.streams[&store])
                    == Some(i64::from(member) - i64::from(own))
            {
                group.push((member, *other));
            }
        }
        group.sort_unstable();
        group.into_iter().map(|(_, store)| store).collect()
    }

    /// The stores to one address, of which only the last iteration's matters.
    pub fn sunk_stores(&self) -> impl Iterator<Item = Value> {
        let fixed = self.recipes.iter().filter(|(_, recipe)| matches!(recipe, Recipe::Fixed));
        fixed.map(|&(access, _)| access).filter(|access| self.streams[access].is_store)
    }

    /// Whether any access is made lane by lane.
    pub fn moves_single_lanes(&self) -> bool {
        self.recipes.iter().any(|(_, recipe)| matches!(recipe, Recipe::OneByOne))
    }

    /// The first store of the body.
    pub fn first_store(&self) -> Option<Value> {
        self.recipes.iter().map(|&(access, _)| access).find(|it| self.streams[it].is_store)
    }
}

impl Stream {
    fn of(
        func: &Func,
        ranges: &Ranges,
        evolutions: &mut Evolutions,
        form: &Form,
        access: Value,
        at: usize,
    ) -> Result<Stream, Obstacle> {
        let is_store = matches!(func.op(access), Op::Store(_));
        let element = if is_store { func.arg(access, 1) } else { access };
        let lane = lane_for(func.ty(element)).ok_or(Obstacle::Operation(access))?;
        let address = (func.arg(access, 0), func.home(access));
        let motion =
            form.motion(func, ranges, evolutions, address).ok_or(Obstacle::Stride(access))?;
        let properties = func.op(access).access().expect("it is an access");
        Ok(Stream {
            motion,
            lane,
            is_store,
            properties,
            is_masked: false,
            absorbed: Vec::new(),
            since: at,
            at,
        })
    }

    /// Whether each iteration moves on by just one element, up or down.
    pub fn is_consecutive(&self) -> bool {
        self.motion.step.as_constant().map(i64::unsigned_abs) == Some(self.lane.bytes())
    }

    /// How many bytes it is above another stream, if that never changes.
    pub fn bytes_from(&self, other: &Stream) -> Option<i64> {
        let (own, other) = (&self.motion, &other.motion);
        let moves_alike = own.step == other.step
            && own.inner_steps == other.inner_steps
            && own.start.base == other.start.base
            && own.start.terms == other.start.terms;
        moves_alike.then(|| own.start.constant.wrapping_sub(other.start.constant))
    }

    /// The same in elements, for a stream of like elements that is not far away.
    fn elements_from(&self, other: &Stream) -> Option<i64> {
        let bytes = i64::from(i32::try_from(self.bytes_from(other)?).ok()?);
        let size = self.lane.bytes() as i64;
        (self.lane == other.lane && bytes % size == 0).then_some(bytes / size)
    }
}

/// The lane that holds a scalar of this type, if any does.
pub fn lane_for(ty: Type) -> Option<Type> {
    let lane = if ty == Type::Ptr { Type::I64 } else { ty };
    lane.vector(1).map(Type::lane)
}

fn is_access(func: &Func, value: Value) -> bool {
    matches!(func.op(value), Op::Load(_) | Op::Store(_))
}

/// The step of the first consecutive store or, failing that, of the first consecutive load.
fn pace(streams: &[(Value, Stream)]) -> Option<i64> {
    let consecutive = || streams.iter().map(|(_, it)| it).filter(|it| it.is_consecutive());
    consecutive().find(|it| it.is_store).or(consecutive().next())?.motion.step.as_constant()
}

/// An access that some iterations skip must be masked, unless they all touch its element anyway.
/// Stores to one element become a single store, in the place of the last.
fn mask_conditional_accesses(
    func: &Func,
    aliases: &Aliases,
    paths: &Paths,
    streams: &mut Vec<(Value, Stream)>,
) {
    let loops = paths.shape.loops();
    let mut position = 0;
    while position < streams.len() {
        let (access, stream) = &streams[position];
        let is_twin = |(other, it): &&(Value, Stream)| {
            it.elements_from(stream) == Some(0)
                && (it.is_store || !stream.is_store)
                && loops.innermost(func.home(*other)) == loops.innermost(func.home(*access))
        };
        let twins: Vec<&(Value, Stream)> = streams.iter().filter(is_twin).collect();
        let is_conditional = |access: &Value| !paths.always_pass(&[func.home(*access)]);
        let parts = || twins.iter().flat_map(|(it, stream)| stream.absorbed.iter().chain([it]));

        // A store with a later twin hands its work on, if it saves a mask that way.
        let later = twins.iter().find(|(_, it)| it.at > stream.at).map(|(it, _)| *it);
        if let Some(later) = later.filter(|_| stream.is_store && parts().any(is_conditional)) {
            let (access, mut stream) = streams.remove(position);
            let heir = streams.iter_mut().find(|(it, _)| *it == later).expect("it comes later");
            stream.absorbed.push(access);
            heir.1.absorbed = stream.absorbed;
            heir.1.since = stream.since;
            heir.1.properties =
                Access::aligned(heir.1.properties.align.min(stream.properties.align));
            continue;
        }

        let blocks: Vec<Block> = match stream.is_store {
            true => stream.absorbed.iter().chain([access]).map(|&it| func.home(it)).collect(),
            false => parts().map(|&it| func.home(it)).collect(),
        };
        let is_harmless = || {
            let place = aliases.accessed_by(func, *access).expect("it is an access");
            !stream.is_store && aliases.is_always_readable(func, &place)
        };
        streams[position].1.is_masked = !paths.always_pass(&blocks) && !is_harmless();
        position += 1;
    }
}

/// In `s[i] == ' ' && s[i + 1] != ' '`, the next iteration reads the second element anyway. So that
/// needs no mask, if there is a next iteration. Says whether any load relies on that.
fn unmask_next_elements(func: &Func, paths: &Paths, streams: &mut [(Value, Stream)]) -> bool {
    let mut is_relied_on = false;
    for position in 0..streams.len() {
        let stream = &streams[position].1;
        if !stream.is_masked || stream.is_store || !stream.is_consecutive() {
            continue;
        }
        let gets_there_next = |(access, other): &(Value, Stream)| {
            let block = func.home(*access);
            other.lane == stream.lane
                && stream.bytes_from(other) == stream.motion.step.as_constant()
                && paths.always_pass(&[block])
                && paths.last_one_runs(block)
        };
        if paths.form.inner.is_empty() && streams.iter().any(gets_there_next) {
            streams[position].1.is_masked = false;
            is_relied_on = true;
        }
    }
    is_relied_on
}
