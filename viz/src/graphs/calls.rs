//! The call graph.

use glass_compile::Moment;
use glass_source::Symbol;
use indexmap::{IndexMap, IndexSet};

use crate::diagram::{Diagram, Layout, LinkKind, Look, Node};
use crate::film::{Callees, Film};

/// The most functions that are shown.
const NODE_LIMIT: usize = 60;

/// Every function, or those that the one asked for leads to. Recursion is drawn as a back edge.
pub fn call_graph(film: &Film, after: Option<Moment>) -> Option<Diagram> {
    let moment = after.or(film.last_on_ssa)?;
    let bodies = film.calls.iter().filter_map(|(&name, moments)| {
        moments.iter().find(|(when, _)| *when == moment).map(|(_, callees)| (name, &**callees))
    });
    let bodies: IndexMap<Symbol, &Callees> = bodies.collect();
    let roots = bodies.keys().filter(|&&name| film.wanted.is_none_or(|wanted| wanted == name));
    let reached = reachable(roots.map(|&name| Some(name)).collect(), &bodies);

    let mut diagram = Diagram { layout: Layout::Rightward, ..Diagram::default() };
    diagram.caption.extend(after.map(|moment| format!("calls after {moment}")));
    if reached.len() > NODE_LIMIT {
        let count = reached.len();
        diagram.caption.push(format!(
            "Only {NODE_LIMIT} of {count} functions are shown. --func=NAME starts from one."
        ));
    }
    for (number, &name) in reached.iter().enumerate().take(NODE_LIMIT) {
        let node =
            Node::new(format!("f{number}"), name.map_or("(through a pointer)", Symbol::as_str));
        let callees = name.and_then(|name| bodies.get(&name));
        diagram.add(if callees.is_some() { node } else { node.looking(Look::Faint) });

        let mut counts: IndexMap<Option<Symbol>, usize> = IndexMap::new();
        callees.into_iter().copied().flatten().for_each(|&it| *counts.entry(it).or_default() += 1);
        for (callee, count) in counts {
            let Some(target) = reached.get_index_of(&callee).filter(|&it| it < NODE_LIMIT) else {
                continue;
            };
            let closes_cycle =
                target <= number && reachable(IndexSet::from([callee]), &bodies).contains(&name);
            let kind = if closes_cycle { LinkKind::Back } else { LinkKind::Plain };
            let label = if count > 1 { format!("{count}×") } else { String::new() };
            diagram.link(format!("f{number}"), format!("f{target}"), kind, &label);
        }
    }
    (!reached.is_empty()).then_some(diagram)
}

/// The set with all that its members call, nearest first.
fn reachable(
    mut found: IndexSet<Option<Symbol>>,
    bodies: &IndexMap<Symbol, &Callees>,
) -> IndexSet<Option<Symbol>> {
    let mut next = 0;
    while let Some(&name) = found.get_index(next) {
        found.extend(name.and_then(|name| bodies.get(&name)).into_iter().copied().flatten());
        next += 1;
    }
    found
}
