//! `dispatch`: a second version of a loop, for processors with longer vectors.
//!
//! ```text
//!                                   if (n >= 64 && this processor has AVX2)
//! for (i = 0; i < n; i++)     =>        f.special1(a, n);           the same loop, and may use AVX2
//!     a[i] *= 3;                    else
//!                                       for (i = 0; i < n; i++) a[i] *= 3;
//! ```
//!
//! The program must run on any processor, so it may use the later instructions only behind a test.
//! Which instructions may be used is a property of a function. So the loop is [copied out](outline)
//! into a new one, together with the loops around it, and `vectorize` then finds each version where it
//! is. Both compute the same bits.
//!
//! The test and the call take time, so a short loop stays on the plain path.

mod outline;
mod remarks;

use glass_source::Symbol;
use glass_ssa::{
    Func, Global, Globals, Module, Position, SPECIAL, Type, features_of, original_name,
};
use glass_target::Extension;

use super::canonical::canonical_loops;
use super::vectorize::{Finding, Stages, decide, is_below, study_all};
use crate::analysis::Analyses;
use crate::analysis::evolution::{Evolutions, Formula};
use crate::analysis::shape::Shape;
use crate::calls::inline::obstacles;
use crate::calls::specialize::copy_global;
use crate::program::debug::describe_copies;
use crate::vectors::VectorUnit;
use crate::{ModuleContext, Options};
use outline::Outline;

/// The second version must be this many times as fast as the first.
const LEAST_GAIN: f64 = 1.25;

/// What the test and the call cost, in the units of the vectorizer's cost model.
const OVERHEAD: f64 = 24.0;

/// The size of the largest nest that is copied for the sake of a loop in it.
const LARGEST_NEST: usize = 600;

/// Gives a second version to each nest that has a loop which gains by it.
pub fn run(module: &mut Module, context: &mut ModuleContext) {
    let options = context.options;
    let Some(extension) = options.target.wider_vectors.filter(|_| !options.for_size) else {
        return;
    };
    let mut copies = Vec::new();
    for position in 0..module.funcs.len() {
        let Module { funcs, globals, .. } = &mut *module;
        let func = &mut funcs[position];
        if !is_candidate(func, globals, extension) {
            continue;
        }
        let mut new_funcs = Vec::new();
        let loops = canonical_loops(func);
        for nest in nests_that_gain(func, globals, options, extension, &loops) {
            new_funcs.extend(dispatch(func, globals, options, extension, &nest));
        }
        copies.extend(new_funcs.iter().map(|it| it.name));
        funcs.extend(new_funcs);
    }
    if let Some(info) = &mut module.debug {
        describe_copies(info, &copies);
    }
}

fn is_candidate(func: &Func, globals: &Globals, extension: Extension) -> bool {
    let Some(function) = globals.get(&func.name).and_then(Global::function) else { return false };
    let features = function.features;
    features.may_add(extension)
        && !features.has(extension)
        && !function.unoptimized
        && !function.cold
        && !func.loops().is_empty()
        && obstacles::to_copying(func, globals).is_none()
}

/// A loop to copy, for its own sake or for that of loops inside.
struct Nest<'a> {
    root: &'a Shape,
    /// The one loop that gains, with the iterations that it needs for that. Several have no such test.
    length: Option<(&'a Shape, u32)>,
    /// The loop to name in the remark.
    gainer: &'a Shape,
}

/// Each comes before any that leads to it.
fn nests_that_gain<'a>(
    func: &Func,
    globals: &Globals,
    options: &Options,
    extension: Extension,
    loops: &'a [Shape],
) -> Vec<Nest<'a>> {
    let features = features_of(func.name, globals);
    let [Some(plain), Some(wider)] =
        [features, features.with(extension)].map(|it| VectorUnit::with(options.target, it))
    else {
        return Vec::new();
    };
    let studies = study_all(func, &Analyses::new(globals), options, loops);
    let before = decide(func, loops, &studies, plain, options);
    let after = decide(func, loops, &studies, wider, options);

    let mut nests: Vec<Nest> = Vec::new();
    for (position, gainer) in loops.iter().enumerate() {
        let Some(fewest) = iterations_to_gain(&before[position], &after[position]) else {
            continue;
        };
        let around = loops.iter().filter(|it| it.contains(gainer.header));
        let fitting = around.take_while(|it| {
            outline::is_possible(func, it)
                && (it.header == gainer.header
                    || it.size(func) <= LARGEST_NEST && !it.has_call(func))
        });
        let Some(root) = fitting.last() else { continue };
        match nests.iter_mut().find(|it| it.root.header == root.header) {
            Some(nest) => nest.length = None,
            None => {
                // The loops around it share the cost of the call.
                let Some(Ok(stages)) = &after[position] else { continue };
                let fewest =
                    if root.header == gainer.header { fewest } else { stages.fewest_iterations };
                nests.push(Nest { root, length: Some((gainer, fewest)), gainer });
            }
        }
    }
    nests.sort_by_key(|nest| loops.iter().position(|it| it.header == nest.root.header));
    nests
}

/// With how many iterations the longer vectors make up for the call, if they gain enough at all.
fn iterations_to_gain(before: &Finding<Stages>, after: &Finding<Stages>) -> Option<u32> {
    let after = after.as_ref()?.as_ref().ok()?;
    let gain_before = if let Some(Ok(stages)) = before { stages.gain } else { 1.0 };
    if after.gain < gain_before * LEAST_GAIN {
        return None;
    }
    let saved = after.scalar_cost / gain_before - after.scalar_cost / after.gain;
    Some(((OVERHEAD / saved) as u32).max(after.fewest_iterations))
}

/// Puts a test and a call in front of a nest, and gives the function that is called.
fn dispatch(
    func: &mut Func,
    globals: &mut Globals,
    options: &Options,
    extension: Extension,
    nest: &Nest,
) -> Option<Func> {
    let length = length_to_test(func, globals, nest);
    if length
        .as_ref()
        .is_some_and(|(count, fewest)| count.as_count().is_some_and(|it| it < u64::from(*fewest)))
    {
        return None;
    }
    let original = original_name(func.name);
    let mut names = (1..).map(|number| Symbol::intern(&format!("{original}{SPECIAL}{number}")));
    let name = names.find(|name| !globals.contains_key(name))?;
    let outline = Outline::of(func, nest.root)?;
    let mut copy = outline.function(func, nest.root, name);
    let mut global = copy_global(&globals[&func.name]);
    outline::describe(&mut global, extension);
    globals.insert(name, global);

    // Out of its surroundings, less may be known of the loop.
    let fewest = length.as_ref().filter(|(count, _)| count.as_count().is_none()).map(|&(_, it)| it);
    let explain = |func: &Func| remarks::dispatched(func, nest.gainer, extension, fewest);
    if !is_vectorized(&mut copy, globals, options)
        || !func.begin_rewrite("loops given a second version", nest.gainer.span, explain)
    {
        globals.shift_remove(&name);
        return None;
    }
    copy.note_speciality(remarks::condition(extension));
    copy.take_log();

    let mut before = func.build(Position::End(nest.root.preheader()), nest.root.span.before());
    let is_short = match length {
        Some((count, fewest)) => is_below(&mut before, &count, fewest),
        None => before.int(Type::I1, 0),
    };
    outline.call_if(func, nest.root, is_short, extension, &copy);
    Some(copy)
}

/// How many iterations the loop that gains has and must have, if that is known before the nest.
fn length_to_test(func: &Func, globals: &Globals, nest: &Nest) -> Option<(Formula, u32)> {
    let (shape, fewest) = nest.length?;
    let ranges = Analyses::new(globals).ranges(func);
    let mut evolutions = Evolutions::new(func, &ranges, shape);
    let count = shape.exits.iter().rev().find_map(|&exit| evolutions.count_at(exit))?;
    let changes = count.repeats.mentions(&|value| nest.root.defines(func, value));
    (!changes).then(|| (count.repeats.plus_constant(1), fewest))
}

fn is_vectorized(func: &mut Func, globals: &Globals, options: &Options) -> bool {
    let Some(unit) = VectorUnit::with(options.target, features_of(func.name, globals)) else {
        return false;
    };
    let loops = canonical_loops(func);
    let studies = study_all(func, &Analyses::new(globals), options, &loops);
    decide(func, &loops, &studies, unit, options).iter().any(|it| matches!(it, Some(Ok(_))))
}
