//! A formula with its products multiplied out, so that `(i + 1) * n` and `i * n` can be subtracted.

use std::collections::BTreeMap;

use glass_ssa::{BinaryOp, Type};

use super::formula::{Atom, Formula};

/// A sum of constant multiples of products of atoms, all of 64 bits.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Polynomial {
    /// Each product is sorted, and no factor is zero. The constant goes with the empty product.
    terms: BTreeMap<Vec<Atom>, i64>,
}

impl Polynomial {
    pub fn constant(constant: i64) -> Polynomial {
        let mut polynomial = Polynomial::default();
        polynomial.add(Vec::new(), constant);
        polynomial
    }

    /// An integer, or how far an address is from its base.
    pub fn of(formula: &Formula) -> Polynomial {
        let mut sum = Polynomial::constant(formula.constant);
        for (atom, factor) in &formula.terms {
            let term = match atom {
                Atom::Binary(BinaryOp::Mul, sides) => {
                    Polynomial::of(&sides[0]).times(&Polynomial::of(&sides[1]))
                }
                _ => Polynomial { terms: BTreeMap::from([(vec![atom.clone()], 1)]) },
            };
            sum = sum.plus(&term.scaled(*factor));
        }
        sum
    }

    /// The same number, in the form that can be emitted.
    pub fn formula(&self) -> Formula {
        let mut sum = Formula::constant(Type::I64, 0);
        for (atoms, &factor) in &self.terms {
            let mut product = Formula::constant(Type::I64, 1);
            for atom in atoms {
                product = product.times(&Formula::atom(Type::I64, atom.clone()));
            }
            sum = sum.plus(&product.scaled(factor));
        }
        sum
    }

    pub fn as_constant(&self) -> Option<i64> {
        let (degree, factor) = self.rank();
        (degree == 0).then_some(factor)
    }

    pub fn is_zero(&self) -> bool {
        self.terms.is_empty()
    }

    /// How many atoms its longest product has, and the factor of that. With large atoms, this says
    /// roughly how large it is.
    pub fn rank(&self) -> (usize, i64) {
        self.leading_term().map_or((0, 0), |(atoms, &factor)| (atoms.len(), factor))
    }

    /// It or its negation, whichever is positive if the atoms are large.
    pub fn magnitude(&self) -> Polynomial {
        self.scaled(self.rank().1.signum())
    }

    /// Whether the two have the same longest product, and so are about in a fixed ratio.
    pub fn grows_like(&self, other: &Polynomial) -> bool {
        self.leading_term().map(|(atoms, _)| atoms) == other.leading_term().map(|(atoms, _)| atoms)
    }

    /// The number of times that `divisor` goes into this, to the nearest, judged by its longest product.
    pub fn quotient(&self, divisor: &Polynomial) -> i64 {
        let Some((atoms, &below)) = divisor.leading_term() else { return 0 };
        let above = self.terms.get(atoms).copied().unwrap_or(0);
        (above as f64 / below as f64).round() as i64
    }

    pub fn plus(&self, other: &Polynomial) -> Polynomial {
        let mut sum = self.clone();
        for (atoms, &factor) in &other.terms {
            sum.add(atoms.clone(), factor);
        }
        sum
    }

    pub fn minus(&self, other: &Polynomial) -> Polynomial {
        self.plus(&other.scaled(-1))
    }

    pub fn scaled(&self, by: i64) -> Polynomial {
        self.times(&Polynomial::constant(by))
    }

    pub fn times(&self, other: &Polynomial) -> Polynomial {
        let mut product = Polynomial::default();
        for (left, left_factor) in &self.terms {
            for (right, &right_factor) in &other.terms {
                let mut atoms = [&left[..], right].concat();
                atoms.sort();
                product.add(atoms, left_factor.wrapping_mul(right_factor));
            }
        }
        product
    }

    fn leading_term(&self) -> Option<(&Vec<Atom>, &i64)> {
        self.terms.iter().max_by_key(|(atoms, _)| atoms.len())
    }

    fn add(&mut self, atoms: Vec<Atom>, factor: i64) {
        let sum = self.terms.remove(&atoms).unwrap_or(0).wrapping_add(factor);
        if sum != 0 {
            self.terms.insert(atoms, sum);
        }
    }
}
