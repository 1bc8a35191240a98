//! The builtins that rearrange the lanes of vectors.
//!
//! ```text
//! __builtin_shuffle(a, b, mask)                the numbers of the lanes are in a vector
//! __builtin_shufflevector(a, b, 0, 4, 1, 5)    they are constants, and there may be more or fewer
//! __builtin_shuffle_blocks(a, b, 1, 2)         for four lanes, that is (a, b, 1, 4, 3, 6)
//! ```
//!
//! The last is our own. It cuts the vectors into blocks as long as its list, and does the same to
//! each, as AVX2 does to the halves of a register. A number outside the two blocks gives zero.

use glass_parser::ast;

use super::Call;
use crate::checker::Checker;
use crate::constant::{Constant, Reads};
use crate::expression::Purpose;
use crate::hir::{Builtin, Expr, ExprKind, Place, PlaceKind, VectorOp};
use crate::types::{MOST_LANES, Type, TypeKind};

pub(super) const NAMES: &str = "shuffle shufflevector shuffle_blocks";

impl Checker<'_> {
    pub(super) fn shuffle_builtin(&mut self, name: &str, call: Call) -> Option<Expr> {
        if name == "shuffle" {
            return self.shuffle_by_mask(call);
        }
        let count = call.arguments.len().saturating_sub(2);
        if !count.is_power_of_two() || count > MOST_LANES as usize {
            let rule = "takes two vectors, and the numbers of 1, 2, 4, 8 or so of their lanes";
            self.error(call.span, format!("`{}` {rule}", call.name.symbol));
            return None;
        }
        let first = self.vector_argument(&call.arguments[0])?;
        let second = self.vector_argument(&call.arguments[1])?;
        let numbers = call.arguments[2..].iter();
        let numbers = numbers.map(|it| Some(self.integer_constant(it, "the number of a lane")?.0));
        let numbers = numbers.collect::<Option<Vec<i128>>>()?;
        match name {
            "shufflevector" => self.shuffle_by_numbers(first, second, &numbers, call),
            _ => self.shuffle_blocks(first, second, &numbers, call),
        }
    }

    fn shuffle_by_mask(&mut self, call: Call) -> Option<Expr> {
        let written = self.counted(call, call.arguments.len().clamp(2, 3))?;
        let mut arguments: Vec<Expr> =
            written.iter().map(|it| self.vector_argument(it)).collect::<Option<_>>()?;
        let mask = arguments.pop()?;
        let ty = arguments[0].ty;
        let measure = |ty| (self.types.lane_count(ty), self.types.fixed_size(ty));
        if !self.has_integer_lanes(mask.ty) || measure(mask.ty) != measure(ty) {
            let rule = "the mask needs integer lanes, as many and as wide as the vector's";
            self.wrong_type(mask.span, rule, mask.ty);
            return None;
        }
        let mut arguments: Vec<Expr> =
            arguments.into_iter().map(|it| self.coerce(it, ty, Purpose::Argument(2))).collect();
        let Some(numbers) = self.lanes_of_constant(&mask) else {
            arguments.push(mask);
            return Some(Expr::builtin(
                Builtin::Vector(VectorOp::Permute),
                arguments,
                ty,
                call.span,
            ));
        };
        let total = i128::from(self.types.lane_count(ty)) * arguments.len() as i128;
        let mut vectors = arguments.into_iter();
        let first = vectors.next()?;
        let second = vectors.next().unwrap_or_else(|| self.zeros_like(&first));
        Some(self.shuffled(first, second, numbers.iter().map(|it| it.rem_euclid(total))))
    }

    /// The vectors may differ in length, and -1 says that any lane will do.
    fn shuffle_by_numbers(
        &mut self,
        first: Expr,
        second: Expr,
        numbers: &[i128],
        call: Call,
    ) -> Option<Expr> {
        let counts = [&first, &second].map(|it| i128::from(self.types.lane_count(it.ty)));
        let total = counts[0] + counts[1];
        if let Some(position) = numbers.iter().position(|it| !(-1..total).contains(it)) {
            let message = format!("the two vectors have only lanes 0 to {}", total - 1);
            self.error(call.arguments[2 + position].span, message);
            return None;
        }
        let longest = counts[0].max(counts[1]);
        let [first, second] = [first, second].map(|vector| self.lengthened(vector, longest));
        let second = self.coerce(second, first.ty, Purpose::Argument(2));
        let picks = (0..).zip(numbers).map(|(position, &number)| match number {
            -1 => position % longest,
            _ if number < counts[0] => number,
            _ => number - counts[0] + longest,
        });
        Some(self.shuffled(first, second, picks))
    }

    fn shuffle_blocks(
        &mut self,
        first: Expr,
        second: Expr,
        numbers: &[i128],
        call: Call,
    ) -> Option<Expr> {
        let count = i128::from(self.types.lane_count(first.ty));
        let block = numbers.len() as i128;
        if block > count {
            self.error(call.span, "there are more numbers than a vector has lanes");
            return None;
        }
        let second = self.coerce(second, first.ty, Purpose::Argument(2));
        let pick = |lane: i128| {
            let number = numbers[(lane % block) as usize];
            let start = lane - lane % block + if number < block { 0 } else { count };
            (0..2 * block).contains(&number).then_some(start + number % block)
        };
        let mixed = self.shuffled(first, second, (0..count).map(|it| pick(it).unwrap_or(it)));
        if (0..count).all(|lane| pick(lane).is_some()) {
            return Some(mixed);
        }
        let zeros = self.zeros_like(&mixed);
        let picks = (0..count).map(|lane| if pick(lane).is_some() { lane } else { count + lane });
        Some(self.shuffled(mixed, zeros, picks))
    }

    fn vector_argument(&mut self, argument: &ast::Expr) -> Option<Expr> {
        let value = self.value(argument);
        if !self.types.is_vector(value.ty) {
            self.wrong_type(argument.span, "only a vector can be shuffled", value.ty);
            return None;
        }
        Some(value)
    }

    /// The lanes of a vector that is read from a constant table.
    fn lanes_of_constant(&self, vector: &Expr) -> Option<Vec<i128>> {
        let ExprKind::Load(whole) = &vector.kind else { return None };
        let ty = self.types.lane(vector.ty).filter(|_| !whole.ty.is_volatile())?;
        let lane = |index: u32| {
            let index = Box::new(Expr::integer(index, Type::LONG, vector.span));
            let lane = Place { kind: PlaceKind::Element(whole.clone(), index), ty, ..**whole };
            match self.evaluator(Reads::ReadOnly).evaluate(&lane.load()) {
                Ok(Constant::Integer(number)) => Some(number),
                _ => None,
            }
        };
        (0..self.types.lane_count(vector.ty)).map(lane).collect()
    }

    /// The vector, followed by zeros up to `count` lanes.
    fn lengthened(&mut self, vector: Expr, count: i128) -> Expr {
        let present = i128::from(self.types.lane_count(vector.ty));
        if present == count {
            return vector;
        }
        let zeros = self.zeros_like(&vector);
        self.shuffled(vector, zeros, (0..count).map(|lane| lane.min(present)))
    }

    fn zeros_like(&self, vector: &Expr) -> Expr {
        let lane = self.types.lane(vector.ty).unwrap_or(Type::ERROR);
        let zero = self.convert(Expr::integer(0, Type::INT, vector.span), lane);
        Expr::builtin(Builtin::Vector(VectorOp::Splat), vec![zero], vector.ty, vector.span)
    }

    fn shuffled(&mut self, first: Expr, second: Expr, picks: impl Iterator<Item = i128>) -> Expr {
        let span = first.span;
        let Some(lane) = self.types.lane(first.ty) else { return Expr::error(span) };
        let mut arguments = vec![first, second];
        arguments.extend(picks.map(|pick| Expr::integer(pick, Type::INT, span)));
        let ty = self.types.intern(TypeKind::Vector(lane, arguments.len() as u32 - 2));
        Expr::builtin(Builtin::Vector(VectorOp::Shuffle), arguments, ty, span)
    }
}
