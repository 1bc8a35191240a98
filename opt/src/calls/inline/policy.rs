//! Whether a call is worth inlining.
//!
//! The wishes of the program, and of a front end that has a rule of its own, come first.
//! After that, a call is inlined if the [cost] of
//! the copy fits a budget: the size of the call that it replaces, plus an allowance for growth that
//! is larger where the call runs often, and largest where a profile shows it to be hot. A function's
//! only call is nearly always inlined, since the original can then be deleted. A caller that has
//! grown big takes only what costs nothing.
//!
//! Inlining each link of a chain into the next copies the first link once for every link, which is
//! quadratic. So a long chain is [cut](crate::CallGraph::tops_chain) into lengths.

use glass_source::Symbol;
use glass_ssa::{Flags, Frequencies, Func, Global, Inlining, Linkage, Op, Value, features_of};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::cost::{self, Known};
use super::obstacles;
use super::verdict::{Price, Setting, Verdict};
use crate::{Context, Level};

/// A caller may grow to this many instructions, or to twice its own size.
const BIG_CALLER: usize = 5000;
/// The most instructions that `always_inline` may add to one caller. A few dozen functions that each
/// call the next one twice would otherwise fill any memory.
const MOST_DEMANDED: usize = 100_000;
/// The largest function that is inlined for being called only once.
const LARGEST_ONLY_CALL: usize = 2000;
/// The most bytes of variables that one callee may add to its caller's frame.
const LARGEST_FRAME: u64 = 512;
/// How often a call runs, for each run of its caller, to count as rare or as frequent.
const RARE: f64 = 0.02;
const FREQUENT: f64 = 2.0;

/// A direct call to a function that this module defines.
pub struct Site<'a> {
    /// The call.
    pub call: Value,
    /// What the program asked for.
    pub request: Inlining,
    /// The callee's body, unless it is being worked on too.
    pub body: Option<&'a Func>,
    /// The callee's name.
    pub name: Symbol,
    /// Its properties.
    pub global: &'a Global,
    /// Whether a chain of calls is cut here.
    pub tops_chain: bool,
}

impl<'a> Site<'a> {
    /// Looks up the callee. A function from elsewhere is no candidate, and gets no remark.
    pub fn new(func: &Func, context: &Context<'a>, call: Value) -> Option<Site<'a>> {
        let name = func.callee(call)?;
        let global = context.globals.get(&name)?;
        if global.linkage == Linkage::InlineOnly && func.flags(call).contains(Flags::EXTERNAL) {
            return None;
        }
        let function = global.function()?;
        if !function.defined {
            return None;
        }
        let request = function.inlining;
        let graph = context.call_graph;
        let tops_chain = graph.position(name).is_some_and(|callee| graph.tops_chain(callee));
        Some(Site { call, request, body: context.body(name), name, global, tops_chain })
    }
}

/// Judges the calls of one caller.
pub struct Policy<'a> {
    context: &'a Context<'a>,
    /// How many instructions the caller may still gain.
    room: usize,
    /// And how many it has gained.
    gained: usize,
    /// Whether the caller is small enough for its own callers to want it, and so should stay so.
    is_wanted: bool,
    objections: FxHashMap<Symbol, Option<Verdict>>,
}

impl<'a> Policy<'a> {
    /// Starts on a caller.
    pub fn new(func: &Func, context: &'a Context<'a>) -> Policy<'a> {
        let size = func.instruction_count();
        let room = BIG_CALLER.saturating_sub(size).max(size);
        let is_wanted = is_wanted(func, context);
        Policy { context, room, gained: 0, is_wanted, objections: FxHashMap::default() }
    }

    /// A verdict for each site. Those that run most often have first claim on the room.
    pub fn judge(&mut self, func: &Func, sites: &[Site]) -> Vec<Verdict> {
        let frequencies = self.context.analyses.frequencies(func);
        let frequency = |index: usize| frequencies.block(func.home(sites[index].call));
        let mut order: Vec<usize> = (0..sites.len()).collect();
        order.sort_by(|&a, &b| frequency(b).total_cmp(&frequency(a)));

        let mut verdicts = vec![Verdict::Forbidden; sites.len()];
        for index in order {
            verdicts[index] = self.judge_one(func, &sites[index], &frequencies);
        }
        verdicts
    }

    fn judge_one(&mut self, func: &Func, site: &Site, frequencies: &Frequencies) -> Verdict {
        let body = match permitted_body(func, site, self.context) {
            Ok(body) => body,
            Err(refusal) => return refusal,
        };
        let setting = self.setting(func, site, body, frequencies);
        let verdict = if site.request == Inlining::Always {
            self.judge_demand(func, site, body)
        } else if site.request == Inlining::Approved && setting > Setting::BigCaller {
            Verdict::Approved
        } else if setting > Setting::Rare && self.is_only_call(func, site, body) {
            self.judge_only_call(func, site, body, setting)
        } else {
            self.weigh(func, site, body, setting)
        };
        // Reading a whole body is slow, and can only turn a yes into a no, or give a better reason.
        if (verdict.is_yes() || func.wants_remarks())
            && let Some(refusal) = self.objection(site, body)
        {
            return refusal;
        }
        if verdict.is_yes() {
            self.room = self.room.saturating_sub(body.instruction_count());
            self.gained += body.instruction_count();
        }
        verdict
    }

    /// `always_inline` is obeyed up to a limit. At a cut in a chain, it waits for the first caller
    /// that will not be copied itself.
    fn judge_demand(&self, func: &Func, site: &Site, body: &Func) -> Verdict {
        let caller = self.context.globals.get(&func.name).and_then(Global::function);
        if site.tops_chain && caller.is_some_and(|caller| caller.inlining == Inlining::Always) {
            Verdict::Postponed
        } else if self.gained + body.instruction_count() > MOST_DEMANDED {
            Verdict::PastLimit
        } else {
            Verdict::Demanded
        }
    }

    /// At a cut in a chain, being the only call is not reason enough.
    fn judge_only_call(&self, func: &Func, site: &Site, body: &Func, setting: Setting) -> Verdict {
        if !site.tops_chain {
            return Verdict::OnlyCall;
        }
        match self.weigh(func, site, body, setting) {
            Verdict::TooCostly(_) => Verdict::LongChain,
            verdict => verdict,
        }
    }

    /// What in the callee's body speaks against inlining it.
    fn objection(&mut self, site: &Site, body: &Func) -> Option<Verdict> {
        *self.objections.entry(site.name).or_insert_with(|| {
            if let Some(obstacle) = obstacles::in_body(body, self.context.globals) {
                Some(Verdict::Obstructed(obstacle))
            } else if site.request != Inlining::Always && frame_size(body) > LARGEST_FRAME {
                Some(Verdict::NeedsStack)
            } else {
                None
            }
        })
    }

    fn setting(&self, func: &Func, site: &Site, body: &Func, frequencies: &Frequencies) -> Setting {
        let block = func.home(site.call);
        let frequency = frequencies.block(block);
        let is_cold = func.flags(site.call).contains(Flags::COLD)
            || site.global.function().is_some_and(|it| it.cold || it.no_return);
        if body.instruction_count() > self.room {
            Setting::BigCaller
        } else if frequencies.is_hot(block) {
            Setting::Hot
        } else if (is_cold || frequency < RARE) && !gains_a_check(body) {
            Setting::Rare
        } else if frequency >= FREQUENT {
            Setting::Frequent
        } else {
            Setting::Ordinary
        }
    }

    /// Whether the callee will be left without uses. The call graph was made before any inlining,
    /// so its count holds only for a call that this caller had then.
    fn is_only_call(&self, func: &Func, site: &Site, body: &Func) -> bool {
        let graph = self.context.call_graph;
        let (Some(caller), Some(callee)) = (graph.position(func.name), graph.position(site.name))
        else {
            return false;
        };
        site.global.linkage == Linkage::Internal
            && !site.global.used
            && !self.is_wanted
            && body.instruction_count() <= LARGEST_ONLY_CALL
            && graph.only_user(callee) == Some(caller)
            && func.uses(func.arg(site.call, 0)).len() == 1
    }

    fn weigh(&self, func: &Func, site: &Site, body: &Func, setting: Setting) -> Verdict {
        let arguments: SmallVec<[Option<Known>; 8]> = func.args(site.call)[1..]
            .iter()
            .map(|&argument| Known::about(func, argument))
            .collect();
        let budget =
            cost::size_of(func, site.call) + allowance(self.context, site.request, setting);
        // A remark gives the whole cost. The verdict needs to know only that it is too much.
        let limit = if func.wants_remarks() { u32::MAX } else { budget };
        let price = Price { cost: cost::estimate(body, &arguments, limit), budget, setting };
        if price.cost <= budget { Verdict::Affordable(price) } else { Verdict::TooCostly(price) }
    }
}

/// Whether a function is likely to be inlined itself, and in more than one place.
fn is_wanted(func: &Func, context: &Context) -> bool {
    let Some(position) = context.call_graph.position(func.name) else { return false };
    if context.call_graph.mentions(position) <= 1 {
        return false;
    }
    let Some(function) = context.globals.get(&func.name).and_then(Global::function) else {
        return false;
    };
    match function.inlining {
        Inlining::Never | Inlining::Refused => false,
        Inlining::Always | Inlining::Approved => true,
        request => {
            // Suppose an ordinary call, of whose arguments nothing is known.
            let size_of_call = func.signature.params.len() as u32 + 2;
            let budget = size_of_call + allowance(context, request, Setting::Ordinary);
            cost::estimate(func, &[], budget) <= budget
        }
    }
}

/// The callee's body, if the program lets it stand in for this call.
fn permitted_body<'a>(
    func: &Func,
    site: &Site<'a>,
    context: &Context,
) -> Result<&'a Func, Verdict> {
    match site.request {
        Inlining::Never => return Err(Verdict::Forbidden),
        Inlining::Refused => return Err(Verdict::Refused),
        _ => {}
    }
    if !site.global.is_definitive() {
        return Err(Verdict::Replaceable);
    }
    let features = |name| features_of(name, context.globals);
    let (ours, theirs) = (features(func.name), features(site.name));
    // A wrapper that must be inlined does without the registers that its caller does without.
    let fits = match site.request {
        Inlining::Always => ours.first_lacking(theirs).is_none(),
        _ => ours.includes(theirs),
    };
    if !fits {
        return Err(Verdict::OtherFeatures);
    }
    let body = site.body.ok_or(Verdict::Recursive)?;
    match func.op(site.call) {
        Op::Call(signature) if obstacles::signatures_agree(&signature, &body.signature) => Ok(body),
        _ => Err(Verdict::Mismatched),
    }
}

/// Whether a small function asks for a size that only its caller can know. Inlining it may then catch
/// an overflow, which is worth as much on a rare path as on any other.
fn gains_a_check(body: &Func) -> bool {
    const SMALL: usize = 64;
    body.instruction_count() <= SMALL
        && body.all_instructions().any(|value| matches!(body.op(value), Op::ObjectSize(_)))
}

/// How much larger than the call its replacement may be.
fn allowance(context: &Context, request: Inlining, setting: Setting) -> u32 {
    let (ordinary, hinted) = match context.options.level {
        _ if context.options.for_size => (0, 0),
        Level::O0 | Level::O1 => (2, 20),
        Level::O2 => (12, 60),
        Level::O3 => (30, 150),
    };
    match (setting, request) {
        (Setting::BigCaller | Setting::Rare, _) => 0,
        (Setting::Hot, _) => 5 * hinted,
        (Setting::Ordinary, Inlining::Hinted) => hinted,
        (Setting::Frequent, Inlining::Hinted) => 2 * hinted,
        (Setting::Ordinary, _) => ordinary,
        (Setting::Frequent, _) => 3 * ordinary,
    }
}

/// The bytes that a function's variables take, which has no limit if it allocates as it runs.
fn frame_size(body: &Func) -> u64 {
    let size = |value| match body.op(value) {
        Op::Slot(layout) => layout.size,
        Op::Alloca(_) => u64::MAX,
        _ => 0,
    };
    body.all_instructions().map(size).fold(0, u64::saturating_add)
}
