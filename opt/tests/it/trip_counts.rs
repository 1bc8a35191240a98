//! Every kind of counted loop at 8 bits, where a counter soon wraps.
//!
//! If the passes replace a loop by a formula, the formula must give what the loop gave, and the loop
//! must have been one that ends.

use glass_opt::{Level, Pipeline};
use glass_ssa::{Comparison, Op, Type, eval, observe, parse_module};
use libtest_mimic::Trial;

const STEPS: [i8; 6] = [1, 2, 3, -1, -4, -7];
const NUMBERS: [i8; 9] = [0, 1, 6, 125, 127, -128, -126, -3, -1];

pub fn trial() -> Trial {
    Trial::test("trip-counts", || {
        let comparisons = Comparison::ALL.iter().filter(|it| !it.is_float());
        let mut deleted = 0;
        for (&comparison, step) in comparisons.flat_map(|it| STEPS.map(|step| (it, step))) {
            for form in 0..16 {
                let [is_checked, is_guarded, fixes_start, fixes_limit] =
                    [1, 2, 4, 8].map(|bit| form & bit != 0);
                let choices =
                    |is_fixed| if is_fixed { NUMBERS.map(Some).to_vec() } else { vec![None] };
                for start in choices(fixes_start) {
                    for limit in choices(fixes_limit) {
                        deleted += usize::from(check(&Loop {
                            comparison,
                            step,
                            is_checked,
                            is_guarded,
                            start,
                            limit,
                        }));
                    }
                }
            }
        }
        assert!(deleted > 9_000, "only {deleted} loops were replaced by a formula");
        Ok(())
    })
}

/// `for (i = start; i COMPARISON limit; i += step) sum += i`. A missing number is a parameter.
struct Loop {
    comparison: Comparison,
    step: i8,
    /// Whether the step promises not to overflow.
    is_checked: bool,
    /// Whether the test is also made before the first iteration.
    is_guarded: bool,
    start: Option<i8>,
    limit: Option<i8>,
}

/// Says whether the loop was deleted.
fn check(it: &Loop) -> bool {
    let text = it.text();
    let mut module = parse_module(&text).unwrap();
    let pipeline = Pipeline::from_names(["indvars", "adce"]).unwrap();
    module = super::run(&module, &pipeline, Level::O2, None).0;
    if !module.funcs[0].loops().is_empty() {
        return false;
    }
    let samples = |fixed: Option<i8>| fixed.map_or(NUMBERS.to_vec(), |number| vec![number]);
    for start in samples(it.start) {
        for limit in samples(it.limit) {
            let actual = observe(&module, "sum", &[bits(start), bits(limit)]).outcome;
            match it.run(start, limit) {
                Ending::Sum(sum) => {
                    assert_eq!(actual, Ok(vec![bits(sum)]), "{start}, {limit}\n{text}")
                }
                Ending::Never => panic!("an endless loop was deleted: {start}, {limit}\n{text}"),
                Ending::Undefined => {}
            }
        }
    }
    true
}

enum Ending {
    Sum(i8),
    Never,
    Undefined,
}

impl Loop {
    fn run(&self, start: i8, limit: i8) -> Ending {
        let goes_on = |i| {
            eval(Op::Compare(self.comparison), Type::I1, Type::I8, &[bits(i), bits(limit)])
                == Some(1)
        };
        let (mut i, mut sum) = (start, 0_i8);
        for iteration in 0..=256 {
            if (iteration > 0 || self.is_guarded) && !goes_on(i) {
                return Ending::Sum(sum);
            }
            if self.is_checked && i.checked_add(self.step).is_none() {
                return Ending::Undefined;
            }
            (i, sum) = (i.wrapping_add(self.step), sum.wrapping_add(i));
        }
        Ending::Never
    }

    fn text(&self) -> String {
        let name = |number: Option<i8>, name: &str| number.map_or(name.into(), |it| it.to_string());
        let (start, limit) = (name(self.start, "start"), name(self.limit, "limit"));
        let (compare, step) = (self.comparison.keyword(), self.step);
        let promise = if self.is_checked { "nsw" } else { "" };
        let guard = if self.is_guarded { "enters" } else { "true" };
        format!(
            "func @sum(i8, i8) -> i8 {{
             entry:
               start = param i8 0
               limit = param i8 1
               enters = {compare} i8 {start}, {limit}
               branch {guard}, body, end
             body:
               i = phi i8 [entry: {start}], [body: next]
               sum = phi i8 [entry: 0], [body: more]
               more = add i8 sum, i
               next = add {promise} i8 i, {step}
               again = {compare} i8 next, {limit}
               branch again, body, end
             end:
               result = phi i8 [entry: 0], [body: more]
               return result
             }}"
        )
    }
}

fn bits(number: i8) -> u128 {
    number.cast_unsigned().into()
}
