//! The inliner's decisions, and how they are put into words.

use glass_ssa::{Func, Inlining, Remark};

use super::cost;
use super::obstacles::Obstacle;
use super::policy::Site;
use crate::CallGraph;

/// A decision, with its reason.
#[derive(Clone, Copy, Debug)]
pub enum Verdict {
    Demanded,
    Approved,
    OnlyCall,
    Affordable(Price),
    Forbidden,
    Refused,
    Replaceable,
    Recursive,
    Mismatched,
    OtherFeatures,
    Obstructed(Obstacle),
    NeedsStack,
    PastLimit,
    LongChain,
    Postponed,
    TooCostly(Price),
}

/// A cost, and the budget that it was held against.
#[derive(Clone, Copy, Debug)]
pub struct Price {
    /// The size of the copy.
    pub cost: u32,
    /// The most that it may be.
    pub budget: u32,
    /// Why that is so.
    pub setting: Setting,
}

/// What the budget depends on, from the least generous to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Setting {
    BigCaller,
    Rare,
    Ordinary,
    Frequent,
    Hot,
}

impl Verdict {
    /// Whether the call is to be inlined.
    pub fn is_yes(&self) -> bool {
        matches!(
            self,
            Verdict::Demanded | Verdict::Approved | Verdict::OnlyCall | Verdict::Affordable(_)
        )
    }

    /// One line with the decision and its reason, and the figures as a note.
    pub fn explain(&self, func: &Func, site: &Site) -> Remark {
        let callee = site.name;
        let reason = self.reason(func, site);
        let remark = Remark::new(match self.is_yes() {
            true => format!("inlining call to `{callee}`, because {reason}"),
            false => format!("cannot inline `{callee}`, because {reason}"),
        });
        let remark = self.add_details(remark, site).about(site.call);
        if self.is_yes() {
            return remark;
        }
        let remark = remark.while_kept(func, site.call);
        match self {
            Verdict::TooCostly(_) | Verdict::NeedsStack | Verdict::LongChain
                if site.request != Inlining::Approved =>
            {
                remark.advise("to insist, mark it `__attribute__((always_inline))`")
            }
            _ => remark,
        }
    }

    fn add_details(&self, remark: Remark, site: &Site) -> Remark {
        let callee = site.name;
        match (*self, site.body) {
            (Verdict::Obstructed(obstacle), Some(body)) => {
                remark.because(body.span(obstacle.culprit), "here")
            }
            (Verdict::Forbidden | Verdict::Replaceable | Verdict::Mismatched, _) => {
                remark.because(site.global.span, format!("`{callee}` is defined here"))
            }
            (Verdict::Affordable(price) | Verdict::TooCostly(price), _) => {
                remark.note(price.to_string())
            }
            (Verdict::Approved | Verdict::Refused, _) => remark,
            (_, Some(body)) => remark.note(format!("cost {}", cost::estimate(body, &[], u32::MAX))),
            (_, None) => remark,
        }
    }

    fn reason(&self, func: &Func, site: &Site) -> String {
        let reason = match *self {
            Verdict::Demanded => "it is marked `always_inline`",
            Verdict::Approved | Verdict::Refused => {
                let given = site.global.function().and_then(|it| it.inlining_reason);
                given.map_or("its front end has ruled so", |reason| reason.as_str())
            }
            Verdict::OnlyCall => "this is its only call",
            Verdict::Affordable(Price { setting: Setting::Hot, .. }) => {
                "it is small enough for a call that the profile shows to be hot"
            }
            Verdict::Affordable(_) => "it is small enough",
            Verdict::Forbidden => "it is marked `noinline`",
            Verdict::Replaceable => "another file's definition may take its place",
            Verdict::Recursive => "it is recursive",
            Verdict::Mismatched => "the call does not match its definition",
            Verdict::OtherFeatures => {
                "it may use registers or instructions that its caller may not"
            }
            Verdict::Obstructed(obstacle) => obstacle.reason,
            Verdict::NeedsStack => "its variables would take too much of the caller's stack",
            Verdict::PastLimit => "the caller would pass glasscc's limit on its size",
            Verdict::LongChain => {
                let length = CallGraph::LONGEST_CHAIN;
                return format!(
                    "it is big, and already tops a chain of {length} only calls, which is glasscc's limit"
                );
            }
            Verdict::Postponed => {
                return format!("it tops a long chain, and waits until `{}` is inlined", func.name);
            }
            Verdict::TooCostly(price) => match price.setting {
                Setting::BigCaller => return format!("`{}` is too big already", func.name),
                Setting::Rare => "this call rarely runs",
                Setting::Ordinary | Setting::Frequent | Setting::Hot => "it is too big",
            },
        };
        reason.to_string()
    }
}

impl std::fmt::Display for Price {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let verb = if self.cost <= self.budget { "fits" } else { "exceeds" };
        let setting = match self.setting {
            Setting::BigCaller => " for a big caller",
            Setting::Rare => " for a call that rarely runs",
            Setting::Ordinary => "",
            Setting::Frequent => " for a call in a loop",
            Setting::Hot => " for a hot call",
        };
        write!(f, "cost {} {verb} budget {}{setting}", self.cost, self.budget)
    }
}
