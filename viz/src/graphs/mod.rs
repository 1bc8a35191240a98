//! The kinds of graph, and choosing the frame of the film that each one draws.

mod calls;
mod cfg;
mod dependence;
mod interference;
mod loop_titles;
mod nests;
mod pipeline;
mod program_dependence;
mod trees;

use glass_compile::Moment;
use glass_source::SourceMap;

use crate::diagram::Diagram;
use crate::diff::compare;
use crate::excerpt::Focus;
use crate::film::{Code, Film, History};
use crate::listing::Listing;
use cfg::Detail;
pub(crate) use cfg::joint_label;
use loop_titles::{LoopTitles, with_sources};
pub(crate) use trees::syntax_tree;

/// How many functions one line of a caption names.
const NAMES_PER_LINE: usize = 4;

/// When loops have been tidied, and not yet reordered or vectorized.
const BEFORE_NESTS: Moment = Moment::first("if-convert");

/// A kind of graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The control-flow graph.
    Cfg,
    /// The dominator tree.
    Dominators,
    /// The post-dominator tree.
    PostDominators,
    /// Control dependence.
    ControlDependence,
    /// Data and control dependence together.
    ProgramDependence,
    /// Each block's expressions.
    Dag,
    /// How the loops nest.
    Loops,
    /// Which accesses of each loop nest must stay in order.
    NestDependence,
    /// Who calls whom.
    Calls,
    /// The syntax tree.
    Ast,
    /// The machine code's control-flow graph.
    Lir,
    /// Which values cannot share a register.
    Interference,
    /// The control-flow graph at each stage, side by side.
    Pipeline,
}

impl Kind {
    /// Each kind under its name on the command line.
    pub const NAMED: [(&'static str, Kind); 13] = [
        ("cfg", Kind::Cfg),
        ("dom", Kind::Dominators),
        ("postdom", Kind::PostDominators),
        ("cdg", Kind::ControlDependence),
        ("pdg", Kind::ProgramDependence),
        ("dag", Kind::Dag),
        ("loops", Kind::Loops),
        ("deps", Kind::NestDependence),
        ("calls", Kind::Calls),
        ("ast", Kind::Ast),
        ("lir", Kind::Lir),
        ("interference", Kind::Interference),
        ("pipeline", Kind::Pipeline),
    ];

    /// Whether it shows machine code.
    pub fn needs_back_end(self) -> bool {
        matches!(self, Kind::Lir | Kind::Interference | Kind::Pipeline)
    }

    /// Whether its boxes are blocks, or lists of them, so that it can be brief.
    pub fn draws_blocks(self) -> bool {
        !matches!(
            self,
            Kind::ProgramDependence
                | Kind::NestDependence
                | Kind::Dag
                | Kind::Calls
                | Kind::Ast
                | Kind::Interference
        )
    }
}

/// A graph that somebody wants.
#[derive(Clone, Copy, Debug)]
pub struct Request {
    /// Of what.
    pub kind: Kind,
    /// At which moment. With none, at the last at which the program has the right form.
    pub after: Option<Moment>,
    /// The source line to show, if the whole function does not fit.
    pub focus: Option<u32>,
    /// Whether blocks are drawn by name alone.
    pub is_brief: bool,
}

impl Request {
    /// A graph of the finished code.
    pub fn new(kind: Kind) -> Request {
        Request { kind, after: None, focus: None, is_brief: false }
    }
}

impl Film {
    /// The graph in DOT. Where several functions were recorded, each is in a frame of its own.
    pub fn graph(&self, request: &Request, sources: &SourceMap) -> Result<String, String> {
        let mut pictures = Vec::new();
        let mut notes = Vec::new();
        if request.kind == Kind::Calls {
            pictures.extend(calls::call_graph(self, request.after).map(|it| (String::new(), it)));
        } else {
            let mut missing = Vec::new();
            for history in self.histories.values() {
                match self.draw(history, request, sources) {
                    Some(picture) => pictures.push(picture),
                    None => missing.push(history.name.as_str()),
                }
            }
            notes.extend(missing_note(&missing, request));

            // A ring takes the whole picture, and so cannot stand in a frame beside another.
            let mut left_out = self.left_out.len();
            if request.kind == Kind::Interference && pictures.len() > 1 {
                left_out += pictures.split_off(1).len();
            }
            notes.extend(left_out_note(left_out));
        }

        for (_, picture) in &mut pictures {
            picture.thin();
        }

        let mut whole = Diagram::default();
        match pictures.len() {
            0 => return Err(self.why_nothing(request)),
            1 => {
                let (title, picture) = pictures.remove(0);
                whole = picture;
                whole.caption.splice(0..0, Some(title).filter(|title| !title.is_empty()));
            }
            _ => {
                for (number, (title, picture)) in pictures.into_iter().enumerate() {
                    whole.embed(picture, &format!("f{number}_"), title);
                }
            }
        }
        whole.caption.extend(notes);
        Ok(whole.to_dot())
    }

    pub(crate) fn left_out_note(&self) -> Option<String> {
        left_out_note(self.left_out.len())
    }

    /// One function's picture, with its title.
    fn draw(
        &self,
        history: &History,
        request: &Request,
        sources: &SourceMap,
    ) -> Option<(String, Diagram)> {
        let (name, position) = (history.name, self.position(history, request)?);
        let frame = &history.frames[position];
        let mut title = match request.after {
            Some(moment) => format!("{name} after {moment}"),
            None => name.to_string(),
        };
        if request.after.is_none() && self.is_deleted_after(history, position) {
            title += &format!(", as it was after {} (it is then deleted)", frame.moment);
        }
        let focus = Focus { line: request.focus, sources };
        let detail = if request.is_brief { Detail::Names } else { Detail::Code };
        let diagram = match (request.kind, &*frame.code) {
            (Kind::Cfg | Kind::Lir, code) => {
                let before = request.after.and_then(|_| history.listing_before(position));
                let listing = Listing::of(code)?;
                let titles = LoopTitles::new(&listing, history, position, sources);
                cfg::draw(&compare(before.as_ref(), &listing), focus, detail, &titles)
            }
            (Kind::Ast, Code::Tree(outline)) => syntax_tree(outline),
            (Kind::Dominators, Code::Ssa(ssa)) => trees::dominators(ssa, focus),
            (Kind::PostDominators, Code::Ssa(ssa)) => trees::post_dominators(ssa, focus),
            (Kind::Loops, Code::Ssa(ssa)) => {
                let listing = Listing::of_ssa(ssa);
                let titles = LoopTitles::new(&listing, history, position, sources);
                trees::loops(&ssa.func, &listing, &titles)
            }
            (Kind::NestDependence, Code::Ssa(ssa)) => {
                let listing = Listing::of_ssa(ssa);
                let titles = LoopTitles::new(&listing, history, position, sources);
                nests::draw(ssa, &with_sources(&ssa.func, sources), &listing, &titles)
            }
            (Kind::ControlDependence, Code::Ssa(ssa)) => dependence::control(ssa, focus),
            (Kind::ProgramDependence, Code::Ssa(ssa)) => program_dependence::draw(ssa, focus),
            (Kind::Dag, Code::Ssa(ssa)) => dependence::expressions(ssa, focus),
            (Kind::Interference, _) => interference::interference(history, focus)?,
            (Kind::Pipeline, _) => pipeline::stages(history, focus, detail),
            _ => return None,
        };
        Some((title, diagram))
    }

    /// The frame to draw. A deleted function is shown only to someone who asks for it by name.
    fn position(&self, history: &History, request: &Request) -> Option<usize> {
        let position = match (request.after, request.kind) {
            (Some(moment), _) => history.at(moment),
            (None, Kind::Ast) => history.last(|code| matches!(code, Code::Tree(_))),
            (None, Kind::Lir | Kind::Interference) => {
                history.last(|code| matches!(code, Code::Lir(..)))
            }
            // Finished loops have lost the shape that they were written in.
            (None, Kind::NestDependence) if history.at(BEFORE_NESTS).is_some() => {
                history.at(BEFORE_NESTS)
            }
            (None, _) => history.last(|code| matches!(code, Code::Ssa(_))),
        }?;
        let is_hidden = request.after.is_none() && self.wanted.is_none();
        (!is_hidden || !self.is_deleted_after(history, position)).then_some(position)
    }

    pub(crate) fn is_deleted_after(&self, history: &History, position: usize) -> bool {
        let frame = &history.frames[position];
        let is_last_of_ssa =
            position + 1 == history.frames.len() && matches!(*frame.code, Code::Ssa(_));
        is_last_of_ssa && Some(frame.moment) != self.last_on_ssa
    }

    fn why_nothing(&self, request: &Request) -> String {
        match (self.wanted, request.after) {
            _ if self.histories.is_empty() => "there is no function to draw".into(),
            (_, None) if request.kind == Kind::Ast => "only source code has a syntax tree".into(),
            (Some(name), Some(moment)) => format!("`{moment}` never ran on `{name}`"),
            (None, Some(moment)) => format!("`{moment}` never ran"),
            (Some(name), None) => {
                format!("`{name}` is inlined or unused, so it has no machine code")
            }
            (None, None) => {
                "every function is unused, and so is deleted; try `--after=lower`".into()
            }
        }
    }
}

fn left_out_note(count: usize) -> Option<String> {
    match count {
        0 => None,
        1 => Some("1 more function is left out. --func=NAME picks it.".into()),
        _ => Some(format!("{count} more functions are left out. --func=NAME picks one.")),
    }
}

/// Names the functions that were recorded, but have nothing to draw at the moment asked for.
fn missing_note(names: &[&str], request: &Request) -> Option<String> {
    if names.is_empty() {
        return None;
    }
    let reason = match (request.after, request.kind) {
        (Some(moment), _) => format!("{moment} never ran there"),
        (None, Kind::Ast) => "made by the compiler".into(),
        (None, _) => "inlined or unused".into(),
    };
    let lines: Vec<String> = names.chunks(NAMES_PER_LINE).map(|line| line.join(", ")).collect();
    Some(format!("Not drawn ({reason}): {}", lines.join(",\n")))
}

impl History {
    /// The listing before a step, if it is of the same form as the one after.
    pub(crate) fn listing_before(&self, position: usize) -> Option<Listing> {
        let (before, after) =
            (&*self.frames[position.checked_sub(1)?].code, &*self.frames[position].code);
        match (before, after) {
            (Code::Ssa(_), Code::Ssa(_)) | (Code::Lir(..), Code::Lir(_, None)) => {
                Listing::of(before)
            }
            _ => None,
        }
    }
}
