//! Instructions that only move bytes about, and finding one that does a given shuffle.
//!
//! Such an instruction is steered by a few *choices*, which are fields of an immediate or lanes of a
//! constant. Each byte of the result depends on just one. So to fit an instruction to a shuffle, go
//! through the bytes, and strike out each option that would put the wrong thing there:
//!
//! ```text
//! wanted    a2 a2 ?  a0          `pshufd` has a choice for each lane, with options 0 to 3
//! left      2  2  any  0         none has run out, so it fits
//! ```

use crate::{Extension, Features, Vectors};

/// The size of the smallest register. A larger one is two such *blocks*, and most instructions do the
/// same in each, without a byte passing between them.
pub const BLOCK: usize = 16;

/// An instruction that moves bytes.
#[derive(Debug, PartialEq, Eq)]
pub struct Shuffle {
    /// Its name in assembly.
    pub mnemonic: &'static str,
    /// Where it can move them.
    pub pattern: Pattern,
    /// What brought it.
    pub needs: Option<Extension>,
    /// How many additions the machine could do instead.
    pub cost: u32,
}

/// The ways in which an instruction can move bytes. A number is the size of the units that it moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    /// The first unit, everywhere.
    Broadcast(usize),
    /// Each unit stays in its place, and comes from either operand.
    Blend(usize),
    /// The units from the lower halves of two blocks, in turn.
    InterleaveLow(usize),
    /// Likewise from the upper halves.
    InterleaveHigh(usize),
    /// Four units, which start so many bytes into each block, in any order. The rest stay.
    Four(usize, usize),
    /// Any units of the first operand's block, for one half, and then any of the second's.
    HalfOfEach(usize),
    /// The bytes of each unit move up, and zeros follow.
    ShiftUp(usize),
    /// They move down.
    ShiftDown(usize),
    /// A block's worth from anywhere in the second operand's block followed by the first's.
    Slide,
    /// Zero, or any byte of the same block.
    Lookup,
    /// Any units of a double register.
    Permute(usize),
    /// The upper block, alone.
    UpperBlock,
    /// The first operand, with either block replaced by the second's lower one.
    InsertBlock,
    /// Any two blocks of two operands.
    Blocks,
}

/// What a byte of a shuffle's result is to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pick {
    /// It does not matter.
    Any,
    /// Zero.
    Zero,
    /// This byte of the first source.
    First(usize),
    /// This byte of the second.
    Second(usize),
}

/// What an instruction is given as one of its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    /// The shuffle's first source.
    First,
    /// Its second.
    Second,
    /// A register of zeros.
    Zeros,
}

/// An instruction that does a shuffle, and how.
#[derive(Clone, Copy, Debug)]
pub struct Fit {
    /// Which instruction.
    pub shuffle: &'static Shuffle,
    /// Its operands. If it has only one, the two are alike.
    pub inputs: [Input; 2],
    /// The option that is taken at each choice.
    pub choices: [usize; 2 * BLOCK],
}

impl Vectors {
    /// The best instruction that gives these bytes, which fill a register, if any does.
    pub fn fit(&self, picks: &[Pick], features: Features) -> Option<Fit> {
        use Input::*;
        let arrangements: &[[Input; 2]] = if picks.iter().any(|it| matches!(it, Pick::Second(_))) {
            &[[First, Second], [Second, First]]
        } else if picks.contains(&Pick::Zero) {
            &[[First, First], [First, Zeros], [Zeros, First]]
        } else {
            &[[First, First]]
        };
        for shuffle in self.shuffles {
            let is_there = shuffle.needs.is_none_or(|extension| features.has(extension));
            if !is_there || !shuffle.pattern.gives(picks.len()) {
                continue;
            }
            for &inputs in arrangements {
                if (shuffle.pattern.has_two_operands() || inputs == [First, First])
                    && let Some(fit) = shuffle.fit(picks, inputs)
                {
                    return Some(fit);
                }
            }
        }
        None
    }
}

impl Shuffle {
    fn fit(&'static self, picks: &[Pick], inputs: [Input; 2]) -> Option<Fit> {
        // For each choice, a bit for each option that is still open.
        let mut open = [(1u32 << self.pattern.options()) - 1; 2 * BLOCK];
        for (at, &wanted) in picks.iter().enumerate() {
            if wanted == Pick::Any {
                continue;
            }
            let options = &mut open[self.pattern.choice(at)];
            for option in 0..self.pattern.options() {
                if *options & 1 << option != 0 && self.pattern.pick(inputs, option, at) != wanted {
                    *options &= !(1 << option);
                }
            }
            if *options == 0 {
                return None;
            }
        }
        let choices = open.map(|options| options.trailing_zeros() as usize);
        Some(Fit { shuffle: self, inputs, choices })
    }
}

impl Fit {
    /// What the instruction puts in a byte, whether or not that matters.
    pub fn pick(&self, at: usize) -> Pick {
        let pattern = self.shuffle.pattern;
        pattern.pick(self.inputs, self.choices[pattern.choice(at)], at)
    }
}

impl Pattern {
    /// Whether it reads two registers.
    pub fn has_two_operands(self) -> bool {
        use Pattern::*;
        matches!(self, Blend(_) | InterleaveLow(_) | InterleaveHigh(_) | HalfOfEach(_))
            || matches!(self, Slide | InsertBlock | Blocks)
    }

    /// Whether its result can be of this size.
    fn gives(self, bytes: usize) -> bool {
        match self {
            Pattern::Permute(_) | Pattern::InsertBlock | Pattern::Blocks => bytes > BLOCK,
            Pattern::UpperBlock => bytes == BLOCK,
            _ => true,
        }
    }

    /// How many options each choice has.
    fn options(self) -> usize {
        use Pattern::*;
        match self {
            Broadcast(_) | InterleaveLow(_) | InterleaveHigh(_) | UpperBlock => 1,
            Blend(_) | InsertBlock => 2,
            Four(..) | Blocks => 4,
            HalfOfEach(unit) => BLOCK / unit,
            ShiftUp(unit) | ShiftDown(unit) => unit,
            Slide => BLOCK,
            Lookup => BLOCK + 1,
            Permute(unit) => 2 * BLOCK / unit,
        }
    }

    /// Which choice decides a byte. Where an immediate's eight bits run out, both blocks share them.
    fn choice(self, at: usize) -> usize {
        use Pattern::*;
        match self {
            Blend(2) => at % BLOCK / 2,
            Four(unit, _) => at / unit % 4,
            HalfOfEach(unit) => at / unit % 4,
            Blend(unit) | Permute(unit) => at / unit,
            Lookup => at,
            Blocks => at / BLOCK,
            _ => 0,
        }
    }

    /// What an option puts in a byte.
    fn pick(self, inputs: [Input; 2], option: usize, at: usize) -> Pick {
        use Pattern::*;
        let within = at % BLOCK;
        let block = at - within;
        let interleaved = |unit: usize| block + within / (2 * unit) * unit + at % unit;
        let (operand, byte) = match self {
            Broadcast(unit) => (0, at % unit),
            Blend(_) => (option, at),
            InterleaveLow(unit) => (at / unit % 2, interleaved(unit)),
            InterleaveHigh(unit) => (at / unit % 2, interleaved(unit) + BLOCK / 2),
            Four(unit, start) if (start..start + 4 * unit).contains(&within) => {
                (0, block + start + option * unit + at % unit)
            }
            Four(..) => (0, at),
            HalfOfEach(unit) => (within / (BLOCK / 2), block + option * unit + at % unit),
            ShiftUp(unit) if at % unit >= option => (0, at - option),
            ShiftDown(unit) if at % unit + option < unit => (0, at + option),
            Lookup if option > 0 => (0, block + option - 1),
            ShiftUp(_) | ShiftDown(_) | Lookup => return Pick::Zero,
            Slide => (usize::from(within + option < BLOCK), block + (within + option) % BLOCK),
            Permute(unit) => (0, option * unit + at % unit),
            UpperBlock => (0, BLOCK + at),
            InsertBlock if at / BLOCK == option => (1, within),
            InsertBlock => (0, at),
            Blocks => (option / 2, option % 2 * BLOCK + within),
        };
        match inputs[operand] {
            Input::First => Pick::First(byte),
            Input::Second => Pick::Second(byte),
            Input::Zeros => Pick::Zero,
        }
    }
}
