//! One function's control-flow graph at five stages, side by side.

use glass_compile::Moment;
use glass_ssa::Block;
use indexmap::IndexMap;

use super::cfg::{flow_graph, node_id};
use crate::diagram::{Diagram, LinkKind};
use crate::diff::compare;
use crate::excerpt::{Excerpt, Focus};
use crate::film::{Code, History};
use crate::listing::Listing;

/// Each block is linked to the first block of the next stage that comes from it.
pub fn stages(history: &History, focus: Focus) -> Diagram {
    let stages = [
        ("lowered", history.at(Moment::first("lower"))),
        ("in SSA", history.at(Moment::first("mem2reg"))),
        ("optimized", history.last(|code| matches!(code, Code::Ssa(_)))),
        ("selected", history.at(Moment::first("select"))),
        ("allocated", history.last(|code| matches!(code, Code::Lir(..)))),
    ];
    let mut diagram = Diagram::default();
    let mut previous: IndexMap<Block, String> = IndexMap::new();
    for (number, (title, position)) in stages.into_iter().enumerate() {
        let Some(listing) = position.and_then(|it| Listing::of(&history.frames[it].code)) else {
            continue;
        };
        let (blocks, prefix) = (compare(None, &listing), format!("s{number}_"));
        diagram.embed(flow_graph(&blocks, focus), &prefix, title.into());

        let excerpt = Excerpt::of_blocks(&blocks, focus);
        let mut current = IndexMap::new();
        for section in listing.sections.iter().filter(|section| excerpt.has(section.id)) {
            current.entry(section.origin).or_insert(prefix.clone() + &node_id(section.id));
        }
        for (origin, id) in &current {
            if let Some(earlier) = previous.get(origin) {
                diagram.link(earlier, id, LinkKind::Corresponds, "");
            }
        }
        previous = current;
    }
    diagram
}
