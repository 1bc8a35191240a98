//! `cargo xtask loops`: differential testing on random programs that are mostly loops.
//!
//! Csmith's loops seldom walk over an array, and the arithmetic in them is hidden in checks. So they
//! give little work to the passes that count iterations, move accesses and vectorize. These programs
//! are made of what those passes look for, and of what only looks like it.
//!
//! A [`program`] is a few [`kernel`]s, each called with several lengths and overlaps. An
//! [`expression`] carries the range of its value, which keeps undefined behaviour out with no check
//! at run time. Every fifth program is instead one of nests and groups, which try other [`orders`].

mod counting;
mod expression;
mod kernel;
mod lanes;
mod orders;
mod program;
mod scope;

use std::ops::RangeInclusive;
use std::{fs, io};

use crate::Setup;
use crate::difftest::{Comparison, parse_seeds};

#[derive(clap::Args)]
#[command(mut_arg("levels", |levels| levels.default_value("0,1,2,3,s")))]
pub struct Options {
    /// One seed, or the first and the last
    #[arg(default_value = "1-100", value_parser = parse_seeds)]
    seeds: RangeInclusive<u32>,
    #[command(flatten)]
    comparison: Comparison,
}

pub fn run(options: &Options, setup: &Setup) -> io::Result<()> {
    let cache = setup.cache()?;
    let generate = |&seed: &u32| {
        let text = if seed % 5 == 0 {
            orders::generate(seed.into())
        } else if seed % 2 == 0 {
            lanes::generate(seed.into())
        } else {
            program::generate(seed.into())
        };
        let write = |entry: &std::path::Path| fs::write(entry.join("random.c"), &text);
        Ok(cache.entry(&format!("loops-{seed}"), &text, write)?.join("random.c"))
    };
    let seeds: Vec<u32> = options.seeds.clone().collect();
    options.comparison.run(&seeds, generate, &[], setup)
}

#[cfg(test)]
mod tests {
    use super::program::generate;

    #[test]
    fn a_program_depends_on_its_seed_alone() {
        assert_eq!(generate(7), generate(7));
        assert_ne!(generate(7), generate(8));
    }
}
