//! Choosing among free registers, so that as many moves as possible vanish.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::Greedy;
use super::bundle::Bundle;
use crate::machine::{Reg, RegSet};
use crate::sites::{Access, Site, price};
use crate::timeline::Cost;

impl Greedy<'_> {
    /// Lets each value that arrives or leaves in a fixed register have that one, if it can.
    /// Otherwise some temporary, to which any register would do, might take it first.
    pub(super) fn grant_fixed_hints(&mut self) {
        let mut wishes = Vec::new();
        for (id, bundle) in self.bundles.iter_enumerated() {
            let hints = self.hints(bundle);
            wishes.extend(hints.into_iter().map(|(reg, saving)| (Reverse(saving), id, reg)));
        }
        wishes.sort_unstable();
        for (_, id, reg) in wishes {
            let bundle = &self.bundles[id];
            if bundle.register.is_none() && !self.registers.free(reg.into(), bundle).is_empty() {
                self.assign(id, reg);
            }
        }
    }

    /// The one of `free` that suits `bundle` best.
    pub(super) fn favourite(&self, bundle: &Bundle, free: RegSet) -> Option<Reg> {
        let hinted = self.hints(bundle).into_iter().filter(|&(reg, _)| free.contains(reg));
        let hinted = hinted.max_by_key(|&(_, saving)| saving).map(|(reg, _)| reg);
        let first_of = |set: RegSet| {
            self.preference_order(bundle).iter().copied().find(|&reg| set.contains(reg))
        };
        hinted
            .or(self.latest_register[bundle.web].filter(|&reg| free.contains(reg)))
            .or_else(|| first_of(free - self.untouched))
            .or_else(|| first_of(free))
    }

    /// The registers in which `bundle` would need fewer moves, each with what that would save.
    fn hints(&self, bundle: &Bundle) -> SmallVec<[(Reg, Cost); 4]> {
        let mut hints: SmallVec<[(Reg, Cost); 4]> = SmallVec::new();
        for (reg, saving) in bundle.sites.iter().filter_map(|site| self.hint(site)) {
            match hints.iter_mut().find(|(other, _)| *other == reg) {
                Some((_, total)) => *total += saving,
                None => hints.push((reg, saving)),
            }
        }
        hints
    }

    /// The register that would make the move at `site` vanish, and what that would save.
    pub(super) fn hint(&self, site: &Site) -> Option<(Reg, Cost)> {
        let reg = match site.access {
            Access::Fixed(reg) => reg,
            Access::Edge(other) => self.latest_register[self.webs[other]]?,
            _ => return None,
        };
        Some((reg, site.gain * price::COPY / price::MEMORY_OPERAND))
    }
}
