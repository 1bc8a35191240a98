//! Where the boxes and arrows of a step's graph go.
//!
//! The page can show a function before a step, after it, and after any rewrite in between. To lay
//! out each of those moments would take too long, and the boxes would jump about. So there is one
//! layout for each step, with room for every block at its largest and a route for every edge that
//! ever exists. The page fills in the boxes and draws the edges of the moment.

use dot_writer::{Attributes, DotWriter, Scope};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};
use serde::Serialize;

use super::tables::{Block, Scribe};
use crate::diagram::{Diagram, LinkKind};

/// The size of a character, in pixels. `viewer.css` chooses a font to match.
const CHARACTER_WIDTH: f32 = 6.7;
const ROW_HEIGHT: f32 = 14.0;
/// DOT measures in inches, and a pixel is one of its points.
const PIXELS_PER_INCH: f32 = 72.0;

/// The most lines that one box shows, and the most characters of each.
const ROW_LIMIT: usize = 48;
const COLUMN_LIMIT: usize = 64;
/// Room beside the longest line, for its sign and the margins.
const SPARE_COLUMNS: usize = 3;
/// A box that has to say what it leaves out is at least this wide.
const NOTE_COLUMNS: usize = 24;

/// What a picture must have room for.
#[derive(Default)]
pub struct Plan {
    rooms: IndexMap<usize, Room, FxBuildHasher>,
    /// The length of the longest label of each edge.
    edges: IndexMap<(usize, usize), usize, FxBuildHasher>,
    /// The blocks that have an edge which is not drawn.
    incomplete: FxHashSet<usize>,
    is_tree: bool,
}

#[derive(Default)]
struct Room {
    lines: usize,
    columns: usize,
    /// The loops that it should be kept together with, outermost first.
    loops: Vec<usize>,
}

/// A layout, in pixels from the top left.
#[derive(Default, Serialize)]
pub struct Picture {
    width: i32,
    height: i32,
    /// A block; its left, top, width and height; and how many rows fit, with its title.
    boxes: Vec<(usize, [i32; 4], usize)>,
    routes: Vec<Route>,
}

/// From, to, the control points of a spline, and the middle of the label. Each point is given from the
/// one before, which takes fewer digits.
type Route = (usize, usize, Vec<i32>, Option<[i32; 2]>);

impl Plan {
    /// For a syntax tree, whose boxes have no titles and which grows to the right.
    pub fn for_tree() -> Plan {
        Plan { is_tree: true, ..Plan::default() }
    }

    /// Gives a block a box.
    pub fn admit(&mut self, id: usize, loops: &[usize]) {
        self.rooms.entry(id).or_insert_with(|| Room { loops: loops.to_vec(), ..Room::default() });
    }

    /// How many blocks have one.
    pub fn box_count(&self) -> usize {
        self.rooms.len()
    }

    /// The loops around a block's box, if it has one.
    pub fn loops_of(&self, id: usize) -> Option<&[usize]> {
        self.rooms.get(&id).map(|room| &room.loops[..])
    }

    /// Makes room for a block as it is at some moment, and for `more` lines, if it has a box.
    pub fn make_room(&mut self, block: &Block, more: usize, scribe: &Scribe) {
        let Some(id) = block.id else { return };
        let Some(room) = self.rooms.get_mut(&id) else { return };
        room.lines = room.lines.max(block.lines.len() + more);
        room.columns = room.columns.max(columns(&block.title));
        for &line in block.lines.iter().take(ROW_LIMIT) {
            room.columns = room.columns.max(columns(scribe.text(line)));
        }
        for (target, label) in &block.exits {
            let longest = self.edges.entry((id, *target)).or_default();
            *longest = label.chars().count().max(*longest);
        }
    }

    /// Asks Graphviz for the places.
    pub fn lay_out(mut self) -> Result<Picture, String> {
        self.drop_edges();
        let mut dot = Vec::new();
        self.write(&mut DotWriter::from(&mut dot).digraph());
        let dot = String::from_utf8(dot).expect("only text was written");
        let plain = graphviz_pure::render_dot(&dot, "dot", "plain")
            .map_err(|error| format!("cannot lay the graph out: {error}"))?;
        Ok(self.read(&plain.into_output()).expect("Graphviz keeps to its format"))
    }

    /// Gives up the edges that lead to no box, and those that would take too long to lay out.
    fn drop_edges(&mut self) {
        let mut diagram = Diagram::default();
        for (from, to) in self.edges.keys().filter(|(_, to)| self.rooms.contains_key(to)) {
            diagram.link(from, to, LinkKind::Plain, "");
        }
        diagram.thin();
        let kept: FxHashSet<_> = diagram.links.into_iter().map(|it| (it.from, it.to)).collect();
        self.edges.retain(|(from, to), _| {
            let is_kept = kept.contains(&(from.to_string(), to.to_string()));
            if !is_kept {
                self.incomplete.insert(*from);
            }
            is_kept
        });
    }

    /// No text of the user's is in this: only sizes.
    fn write(&self, graph: &mut Scope) {
        match self.is_tree {
            true => graph.set("rankdir", "LR", false).set("nodesep", "0.1", false),
            false => graph.set("newrank", "true", false).set("nodesep", "0.25", false),
        };
        graph.set("ranksep", "0.3", false);
        graph.node_attributes().set("shape", "box", false).set("fixedsize", "true", false);
        graph.node_attributes().set("label", "", true);
        graph.edge_attributes().set("dir", "none", false).set("fontsize", "10", false);
        self.write_boxes(graph, self.rooms.keys().copied().collect(), 0);
        for (&(from, to), &label) in &self.edges {
            let mut edge = graph.edge(from.to_string(), to.to_string()).attributes();
            if label > 0 {
                edge.set("label", &"x".repeat(label + 1), false);
            }
        }
    }

    /// Writes boxes that are all in the same `depth` outer loops, with a cluster for each inner one.
    fn write_boxes(&self, scope: &mut Scope, ids: Vec<usize>, depth: usize) {
        let mut inner_loops: IndexMap<usize, Vec<usize>> = IndexMap::new();
        for id in ids {
            if let Some(&header) = self.rooms[&id].loops.get(depth) {
                inner_loops.entry(header).or_default().push(id);
                continue;
            }
            let (columns, rows) = self.size(id);
            let width = columns as f32 * CHARACTER_WIDTH / PIXELS_PER_INCH;
            let height = rows as f32 * ROW_HEIGHT / PIXELS_PER_INCH;
            let mut node = scope.node_named(id.to_string());
            node.set("width", &width.to_string(), false).set("height", &height.to_string(), false);
        }
        for members in inner_loops.into_values() {
            self.write_boxes(&mut scope.cluster(), members, depth + 1);
        }
    }

    /// A box's columns and rows: its title, its lines, and a note on each thing that it leaves out.
    fn size(&self, id: usize) -> (usize, usize) {
        let Room { lines, columns, .. } = self.rooms[&id];
        let notes = usize::from(lines > ROW_LIMIT) + usize::from(self.incomplete.contains(&id));
        let columns = if notes > 0 { columns.max(NOTE_COLUMNS) } else { columns };
        let rows = usize::from(!self.is_tree) + lines.min(ROW_LIMIT) + notes;
        (columns.min(COLUMN_LIMIT) + SPARE_COLUMNS, rows)
    }

    /// Reads Graphviz's format `plain`, in which `y` grows upward:
    ///
    /// ```text
    /// graph SCALE WIDTH HEIGHT
    /// node NAME X Y WIDTH HEIGHT …
    /// edge TAIL HEAD N X1 Y1 … XN YN [LABEL X Y] STYLE COLOUR
    /// ```
    fn read(&self, plain: &str) -> Option<Picture> {
        let pixels =
            |word: &str| Some((word.parse::<f32>().ok()? * PIXELS_PER_INCH).round() as i32);
        let mut picture = Picture::default();
        for line in plain.lines() {
            let point = |x: &str, y: &str| Some([pixels(x)?, picture.height - pixels(y)?]);
            match line.split(' ').collect::<Vec<_>>()[..] {
                ["graph", _, width, height] => {
                    picture.width = pixels(width)?;
                    picture.height = pixels(height)?;
                }
                ["node", id, x, y, width, height, ..] => {
                    let id = id.parse().ok()?;
                    let ([x, y], width, height) = (point(x, y)?, pixels(width)?, pixels(height)?);
                    let area = [x - width / 2, y - height / 2, width, height];
                    picture.boxes.push((id, area, self.size(id).1));
                }
                ["edge", from, to, count, ref rest @ ..] => {
                    let (numbers, rest) = rest.split_at(2 * count.parse::<usize>().ok()?);
                    let mut points = Vec::new();
                    for pair in numbers.chunks(2) {
                        points.extend(point(pair[0], pair[1])?);
                    }
                    for at in (2..points.len()).rev() {
                        points[at] -= points[at - 2];
                    }
                    let label = match rest {
                        [_, x, y, _, _] => point(x, y),
                        _ => None,
                    };
                    picture.routes.push((from.parse().ok()?, to.parse().ok()?, points, label));
                }
                _ => {}
            }
        }
        Some(picture)
    }
}

/// About how wide a text is. A tab counts as two, and so does whatever is not ASCII.
fn columns(text: &str) -> usize {
    text.chars().map(|it| if it.is_ascii() && it != '\t' { 1 } else { 2 }).sum()
}
