//! `specialize`: copies a function for the calls that pass it certain constants.
//!
//! ```text
//! func @sort(a, less):  … call less(x, y) …        func @sort.special1(a, _):  … call @by_age(x, y) …
//! call @sort(p, @by_age)                      =>   call @sort.special1(p, @by_age)
//! call @sort(q, @by_age)                           call @sort.special1(q, @by_age)
//! call @sort(r, chosen)                            call @sort(r, chosen)
//! ```
//!
//! It gives much of what inlining would, where the function is too big for that or is recursive, and
//! one copy serves any number of calls. The pass runs before the inliner, which can then put `by_age`
//! into the copy.
//!
//! - [`gains`] says what it is worth to know each parameter;
//! - the calls of a function are grouped by the [`constants`] that they pass for those that matter;
//! - a group gets a copy if its calls together gain enough for the copy's size.
//!
//! Callers go first, and a copy's own calls join the lists, so a constant travels down a chain of
//! calls. All the copies of a module share a budget, which bounds the cost.

mod constants;
mod gains;
mod remarks;

use glass_source::Symbol;
use glass_ssa::{
    Frequencies, Func, Global, GlobalKind, Globals, Linkage, Meaning, Module, Op, SPECIAL,
};
use rustc_hash::FxHashMap;

use self::constants::{Constants, agrees_with, constants_passed};
use self::gains::Gains;
use super::inline::cost::{self, Known};
use super::inline::obstacles;
use crate::analysis::call_sites::{CallSites, Site, used_params};
use crate::program::{arguments, debug};
use crate::{CallGraph, Level, ModuleContext};

/// The most copies of one function.
const MOST_COPIES: usize = 8;

/// The calls that could share a copy.
struct Group {
    constants: Constants,
    sites: Vec<Site>,
    /// How many instructions the copy would save, if each of their callers ran once.
    gain: f64,
}

/// Makes the copies that pay, while the budget lasts.
pub fn run(module: &mut Module, context: &mut ModuleContext) {
    if context.options.for_size {
        return;
    }
    let graph = CallGraph::new(module);
    let mut sites = CallSites::new(module, &graph);
    let mut gains = Gains::new(module, &graph);
    let mut frequencies = FxHashMap::default();
    let mut room = budget(module, context.options.level);
    let mut copies = Vec::new();
    for &callee in graph.bottom_up().iter().rev() {
        // Where all the calls agree, the function itself will do.
        for position in gains.positions_that_matter(callee) {
            if sites.are_all_known(callee) {
                arguments::settle(module, callee, sites.of(callee), position);
            }
            if used_params(&module.funcs[callee], position).is_empty() {
                gains.forget(callee, position);
            }
        }

        let groups = group_calls(module, callee, sites.of(callee), &gains, &mut frequencies);
        for group in groups.iter().take(MOST_COPIES) {
            let original = &module.funcs[callee];
            let size = size_with(original, &group.constants);
            let pays = group.gain >= f64::from(size) * least_return(context.options.level);
            if !pays || size > room || !can_copy(original, &module.globals) {
                continue;
            }
            let Some(name) = specialize(module, callee, group, size) else { continue };
            sites.add_caller(module, &graph, module.funcs.len() - 1);
            room -= size;
            copies.push(name);
        }
    }
    if let Some(info) = &mut module.debug {
        debug::describe_copies(info, &copies);
    }
}

/// How much all the copies of a module may cost together.
fn budget(module: &Module, level: Level) -> u32 {
    let size: usize = module.funcs.iter().map(Func::instruction_count).sum();
    let (least, share) = if level == Level::O3 { (1000, 20) } else { (400, 100) };
    (size / share).max(least) as u32
}

/// How many instructions a copy must save, for each that it adds.
fn least_return(level: Level) -> f64 {
    if level == Level::O3 { 0.5 } else { 2.0 }
}

/// Sorts the calls from other functions by their constants. The groups that gain most come first.
fn group_calls(
    module: &Module,
    callee: usize,
    sites: &[Site],
    gains: &Gains,
    frequencies: &mut FxHashMap<usize, Frequencies>,
) -> Vec<Group> {
    let positions = gains.positions_that_matter(callee);
    let mut groups: Vec<Group> = Vec::new();
    let mut places = FxHashMap::default();
    for &site in sites.iter().filter(|site| site.caller != callee) {
        let caller = &module.funcs[site.caller];
        let constants = constants_passed(caller, site.call, &positions, &module.globals);
        if constants.is_empty() {
            continue;
        }
        let frequencies =
            frequencies.entry(site.caller).or_insert_with(|| Frequencies::new(caller));
        let each_time: f64 = constants.iter().map(|&(at, _)| gains.of(callee, at)).sum();

        let place = *places.entry(constants.clone()).or_insert(groups.len());
        if place == groups.len() {
            groups.push(Group { constants, sites: Vec::new(), gain: 0.0 });
        }
        groups[place].sites.push(site);
        groups[place].gain += each_time * frequencies.worth(caller.home(site.call));
    }
    groups.sort_by(|a, b| b.gain.total_cmp(&a.gain));
    groups
}

/// What will be left of a function once the constants have been folded in.
fn size_with(func: &Func, constants: &Constants) -> u32 {
    let mut known = vec![None; func.signature.params.len()];
    for &(position, constant) in constants {
        if let Op::Const(bits) = constant {
            known[position] = Some(Known::Constant(bits.get()));
        }
    }
    cost::estimate(func, &known, u32::MAX).max(1)
}

/// Assembly may define a name, which a copy would define again.
fn can_copy(func: &Func, globals: &Globals) -> bool {
    obstacles::to_copying(func, globals).is_none()
        && !func.all_instructions().any(|value| matches!(func.op(value), Op::Asm(_)))
}

/// Leads a group's calls to a new copy of the callee, and gives its name, if there is fuel.
fn specialize(module: &mut Module, callee: usize, group: &Group, size: u32) -> Option<Symbol> {
    let original = module.funcs[callee].name;
    let mut names = (1..).map(|number| Symbol::intern(&format!("{original}{SPECIAL}{number}")));
    let name = names.find(|name| !module.globals.contains_key(name))?;
    let condition = remarks::condition(&module.funcs[callee], &group.constants);

    let mut is_used = false;
    for &Site { caller, call } in &group.sites {
        let func = &mut module.funcs[caller];
        let explain = |_: &Func| remarks::redirected(call, name, &condition, group.gain, size);
        if func.begin_rewrite("calls specialized", func.span(call), explain) {
            let address = func.global(name);
            func.set_arg(call, 0, address);
            is_used = true;
        }
    }
    if !is_used {
        return None;
    }
    let mut copy = copy_body(&module.funcs[callee], name, &group.constants);
    copy.note_speciality(condition);
    module.funcs.push(copy);
    module.globals.insert(name, copy_global(&module.globals[&original]));
    Some(name)
}

/// The body with the constants in place. A recursive call that passes the same ones stays in the copy.
fn copy_body(original: &Func, name: Symbol, constants: &Constants) -> Func {
    let mut copy = original.clone();
    copy.name = name;
    for &(position, constant) in constants {
        for param in used_params(&copy, position) {
            let constant = copy.immediate(constant, copy.ty(param));
            copy.replace(param, constant);
        }
    }
    for value in copy.all_instructions().collect::<Vec<_>>() {
        if agrees_with(&copy, value, original, constants) {
            let address = copy.global(name);
            copy.set_arg(value, 0, address);
        }
    }
    // The copy's story starts here.
    copy.take_log();
    copy
}

/// A copy behaves as its original does, but has no part in the program other than to be called.
pub fn copy_global(original: &Global) -> Global {
    let mut function = original.function().expect("only a function has a body").clone();
    function.meaning = Meaning::Unknown;
    function.constructor = None;
    function.destructor = None;
    Global::new(GlobalKind::Function(function), Linkage::Internal, original.span)
}
