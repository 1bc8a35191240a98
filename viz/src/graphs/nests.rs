//! The dependences of each loop nest, with their direction vectors.

use glass_opt::NestReport;
use glass_ssa::{Func, Op, Value};
use indexmap::IndexMap;

use super::loop_titles::LoopTitles;
use crate::diagram::{Diagram, Group, GroupKind, LinkKind, Look, Node};
use crate::film::{DEPENDENCE_LIMIT, Ssa};
use crate::listing::Listing;

/// The most nests that are shown.
const NEST_LIMIT: usize = 6;

/// A frame for each nest, with a box for each load and store. `func` can quote its source.
pub fn draw(ssa: &Ssa, func: &Func, listing: &Listing, titles: &LoopTitles) -> Diagram {
    let mut diagram = Diagram::default();
    let nests: Vec<&NestReport> =
        ssa.nests.iter().filter(|nest| !nest.accesses.is_empty()).collect();
    for nest in nests.iter().take(NEST_LIMIT) {
        let mut lines = Vec::new();
        for (depth, &header) in nest.headers.iter().enumerate() {
            let section = listing.sections.iter().find(|section| section.origin == header);
            let title = section.map_or(format!("the loop at {header}"), |it| titles.of(it));
            lines.push(format!("{}: {title}", depth + 1));
        }
        if nest.assumes_rows {
            lines.push("if each row ends before the next begins".to_string());
        }
        let heading = format!("nest{}", nest.headers[0]);
        let mut nodes = vec![Node::new(&heading, lines.join("\n")).looking(Look::Heading)];
        nodes.extend(nest.accesses.iter().map(|&access| node(func, access)));
        diagram.contents.groups.push(Group { kind: GroupKind::Region, nodes, ..Group::default() });
        for access in &nest.accesses {
            diagram.link(&heading, access, LinkKind::Above, "");
        }
        add_links(&mut diagram, nest);
    }

    if func.instruction_count() > DEPENDENCE_LIMIT {
        diagram.add(Node::new("none", "too large to analyse").looking(Look::Faint));
    } else if nests.is_empty() {
        diagram.add(
            Node::new("none", "no loop can be analysed (none can below -O1)").looking(Look::Faint),
        );
    } else if nests.len() > NEST_LIMIT {
        diagram.caption.push(format!("Only {NEST_LIMIT} of {} nests are shown.", nests.len()));
    }
    diagram
}

fn node(func: &Func, access: Value) -> Node {
    let verb = if let Op::Store(_) = func.op(access) { "store" } else { "load" };
    Node::new(access.to_string(), format!("{verb} {}", func.describe(access).replace('`', "")))
}

/// One arrow stands for all the dependences from one access to another that are carried, or are not.
fn add_links(diagram: &mut Diagram, nest: &NestReport) {
    let mut arrows: IndexMap<(Value, Value, bool), Vec<&str>> = IndexMap::new();
    for dependence in &nest.dependences {
        let key = (dependence.source, dependence.sink, dependence.is_carried);
        arrows.entry(key).or_default().push(&dependence.directions);
    }
    for ((source, sink, is_carried), vectors) in arrows {
        let kind = if is_carried { LinkKind::Back } else { LinkKind::Plain };
        diagram.link(source, sink, kind, &vectors.join(" "));
    }
    for &[first, second] in &nest.rivals {
        diagram.link(first, second, LinkKind::Conflict, "may overlap");
    }
}
