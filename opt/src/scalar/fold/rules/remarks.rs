//! What `fold` says when it applies a rule.

use glass_ssa::{Func, Remark, Value};

use super::matching::Match;
use super::syntax::{Rule, Term};
use crate::scalar::wording::{always, expression, is_nameless, is_written_out};

pub fn applied(func: &Func, value: Value, rule: &Rule, found: &Match) -> Remark {
    let subject = expression(func, value);
    if func.ty(value).is_vector() {
        return Remark::routine(format!("the rule `{}` holds in every lane", rule.text));
    }
    let constant = found.constant(func, &rule.result, func.ty(value));
    let remark = match (constant, &rule.result, rule.table.news) {
        (Some(bits), ..) => always(func, value, bits),
        (None, &Term::Variable(name), Some(_)) => is_just(func, value, found.value(name)),
        (None, _, Some(news)) => Remark::new(format!("{subject} {news}")).while_kept(func, value),
        (None, _, None) => Remark::routine(format!("{subject} has a simpler form")),
    };
    let notable = remark.notable && is_written_out(func, value);
    Remark { notable, ..remark.about(value).note(format!("by the rule `{}`", rule.text)) }
}

/// The operand goes by its text or its variable, either of which may mean something else by now.
fn is_just(func: &Func, value: Value, operand: Value) -> Remark {
    let subject = expression(func, value);
    let [whole, part] = [value, operand].map(|it| func.span(it));
    if is_nameless(func, operand) || func.encloses(part, whole) {
        return Remark::routine(format!("{subject} is just one of its operands"));
    }
    if func.encloses(whole, part) {
        return Remark::new(format!("{subject} is just {}", expression(func, operand)));
    }
    Remark::new(format!("{subject} is just an earlier value of {}", func.describe(operand)))
}
