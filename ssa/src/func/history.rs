//! Where a function's code has come from, so that a remark can say what it is about.
//!
//! A span says where an instruction was written, but not which copy of that text it is. In
//!
//! ```text
//! for (i = 0; i < 3; i++) total += a[i];
//! ```
//!
//! `i < 3` is always true in the copy that `rotate` puts before the loop, and `total += a[i]` is just
//! `a[i]` in the first copy that `full-unroll` makes. Neither is true of the program. So while
//! remarks are wanted, a function remembers what has been copied within it and what has been inlined
//! into it, and every remark about such text opens by saying so.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use glass_source::{FileId, Position, SourceMap, Span, Symbol};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Func;
use crate::{Block, Loop, Loops, Op, Outcome, Remark, SPECIAL, Value, original_name};

/// A loop as the programmer wrote it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LoopStatement {
    /// All of it, from its keyword on.
    pub span: Span,
    /// The test that comes before each iteration, if it has one.
    pub first_test: Span,
}

/// What has happened to the code of one function.
#[derive(Clone, Debug, Default)]
pub(super) struct History {
    /// The function's own text, and that of each function that has been inlined into it.
    bodies: Nested<Body>,
    /// The loops of all of those.
    loops: Nested<LoopStatement>,
    /// The call that brought each inlined instruction here.
    calls: FxHashMap<Value, Span>,
    /// The passes that have copied the code of a span, in order.
    copiers: FxHashMap<Span, SmallVec<[&'static str; 2]>>,
    /// What tells the copy of a loop with this header from its other copies.
    versions: FxHashMap<Block, String>,
    /// The loop that the branch with this span ends, where loops no longer nest as they were written.
    loop_tests: FxHashMap<Span, LoopStatement>,
    /// If the whole function is a copy of another, what sets it apart.
    speciality: Option<String>,
}

/// How the text of one function comes to be here.
#[derive(Clone, Copy, Debug)]
struct Body {
    /// The most calls that led to it. That is 0 for the function's own text.
    depth: usize,
    /// How many times it has been inlined.
    copies: usize,
    /// The first call that brought it.
    call: Span,
}

impl History {
    /// The history of a function that is as it was written.
    pub(super) fn new(func: &Func, sources: &SourceMap) -> History {
        let mut history = History::default();
        if let Some(extent) = Extent::of(func.span, sources) {
            history.bodies.0.insert(extent, Body { depth: 0, copies: 0, call: Span::NONE });
        }
        for &statement in &func.loop_statements {
            if let Some(extent) = Extent::of(statement.span, sources) {
                history.loops.0.insert(extent, statement);
            }
        }
        history
    }

    fn absorb(&mut self, callee: &History, call: Span, depth_of_call: usize) {
        for (&extent, inner) in &callee.bodies.0 {
            let body = self.bodies.0.entry(extent).or_insert(Body { depth: 0, copies: 0, call });
            // The functions that one macro defines all have the same text.
            if !body.call.is_none() {
                body.depth = body.depth.max(depth_of_call + 1 + inner.depth);
                body.copies = body.copies.saturating_add(inner.copies.max(1));
            }
        }
        self.loops.0.extend(&callee.loops.0);
        self.copiers.extend(callee.copiers.clone());
    }
}

/// For the passes that copy code.
impl Func {
    /// Notes that the body of `callee` takes the place of the call at `call`, as the values from
    /// `first` on.
    pub fn note_inlining(&mut self, callee: &Func, call: Span, first: usize) {
        let Some(sources) = self.sources().cloned() else { return };
        let depth = self.body_at(call).map_or(0, |body| body.depth);
        let values = (first..self.value_limit()).map(Value::new);
        let Some(history) = self.history_mut() else { return };
        history.calls.extend(values.map(|value| (value, call)));
        match callee.history() {
            Some(inner) => history.absorb(inner, call, depth),
            None => history.absorb(&History::new(callee, &sources), call, depth),
        }
    }

    /// Notes that `copy` now does part of the work of `original`.
    /// [`Region::paste`](crate::Region::paste) does this by itself.
    #[inline]
    pub fn note_copy(&mut self, original: Value, copy: Value) {
        let span = self.span(original);
        let Some(pass) = self.current_pass().filter(|_| !span.is_none()) else { return };
        let Some(history) = self.history_mut() else { return };
        if let Some(&call) = history.calls.get(&original) {
            history.calls.insert(copy, call);
        }
        let copiers = history.copiers.entry(span).or_default();
        if !copiers.contains(&pass) {
            copiers.push(pass);
        }
    }

    /// Notes that a loop is to be known by the branch that ends it, wherever in its nest that goes.
    pub fn note_loop_test(&mut self, loops: &Loops, id: Loop) {
        let Some(statement) = self.loop_statement(loops, id) else { return };
        let test = self.span(self.terminator(loops[id].back_edges[0].from));
        if let Some(history) = self.history_mut().filter(|_| !test.is_empty()) {
            history.loop_tests.insert(test, statement);
        }
    }

    /// Notes which calls a copy of a whole function is for: "`less` is `by_age`".
    pub fn note_speciality(&mut self, condition: String) {
        if let Some(history) = self.history_mut() {
            history.speciality = Some(condition);
        }
    }

    /// Notes when the copy of a loop that starts at `header` runs: "`negate` is true".
    pub fn note_version(&mut self, header: Block, condition: String) {
        if let Some(history) = self.history_mut() {
            history.versions.insert(header, condition);
        }
    }
}

/// For remarks.
impl Func {
    /// The passes that have copied the code of a span within this function, in order.
    pub fn copiers_of(&self, span: Span) -> &[&'static str] {
        self.history().and_then(|it| it.copiers.get(&span)).map_or(&[], |passes| passes)
    }

    /// When the loop that starts at `header` runs, if it is one of several versions.
    pub fn version_of(&self, header: Block) -> Option<&str> {
        self.history()?.versions.get(&header).map(String::as_str)
    }

    /// Where a span starts.
    pub fn position(&self, span: Span) -> Option<Position> {
        self.sources()?.position(span)
    }

    /// Whether the text of `inner` lies within that of `outer`.
    pub fn encloses(&self, outer: Span, inner: Span) -> bool {
        self.extent(outer).zip(self.extent(inner)).is_some_and(|(a, b)| a.contains(b))
    }

    /// The statement that a loop was written as. One that `goto` or recursion makes has none.
    pub fn loop_statement(&self, loops: &Loops, id: Loop) -> Option<LoopStatement> {
        let test = self.span(self.terminator(loops[id].back_edges[0].from));
        if let Some(&statement) = self.history()?.loop_tests.get(&test) {
            return Some(statement);
        }
        let statement = self.statement_around(loops, id)?;
        let outer = loops[id].parent.and_then(|parent| self.statement_around(loops, parent));
        (outer != Some(statement)).then_some(statement)
    }

    /// Whether another loop starts on the same line as this one.
    pub fn shares_line(&self, statement: LoopStatement) -> bool {
        let (Some(history), Some(extent)) = (self.history(), self.extent(statement.span)) else {
            return false;
        };
        let line = |span| self.position(span).map(|at| (at.file, at.line));
        let before = history.loops.0.range(..extent).next_back();
        let after = history.loops.0.range(extent..).nth(1);
        before.into_iter().chain(after).any(|(_, it)| line(it.span) == line(statement.span))
    }

    /// The innermost loop statement that holds a loop's branches, calls and stores, which unlike its
    /// other instructions stay where they were written. What has been inlined into it lies elsewhere.
    fn statement_around(&self, loops: &Loops, id: Loop) -> Option<LoopStatement> {
        const ENOUGH_BLOCKS: usize = 16;
        let latches = loops[id].back_edges.iter().map(|edge| &edge.from).take(ENOUGH_BLOCKS);
        let blocks = loops[id].blocks.iter().take(ENOUGH_BLOCKS).chain(latches);
        let mut anchors = Vec::new();
        for value in blocks.flat_map(|&block| self.instructions(block)) {
            let op = self.op(value);
            if (op.is_terminator() || matches!(op, Op::Call(_) | Op::Store(_)))
                && let Some(extent) = self.extent(self.span(value))
            {
                let body = self.history()?.bodies.around(extent).next();
                anchors.push((body.map_or(0, |(_, body)| body.depth), extent));
            }
        }
        let &(least_depth, first) = anchors.iter().min()?;
        anchors.retain(|&(depth, _)| depth == least_depth);
        let mut statements = self.history()?.loops.around(first);
        let found = statements.find(|(whole, _)| anchors.iter().all(|&(_, it)| whole.contains(it)));
        found.map(|(_, &statement)| statement)
    }

    /// Makes a remark about the text at `span` say which copy of that text it speaks of.
    pub(super) fn qualify(&self, span: Span, outcome: Outcome, mut remark: Remark) -> Remark {
        // What the compiler has made up is no news.
        remark.notable &= !span.is_empty();
        // Nor are the parts of a macro, which all have one text, but for the loops and calls among them.
        let is_landmark = remark.subject.is_some_and(|it| match self.op(it) {
            op if op.is_terminator() => remark.in_loop.is_some(),
            op => matches!(op, Op::Call(_)),
        });
        remark.notable &= is_landmark || !self.is_inside_macro(span);

        remark.message = self.in_written_names(&remark.message);
        for (_, label) in &mut remark.labels {
            *label = self.in_written_names(label);
        }

        let mut copies = Vec::new();
        if let Some(condition) = self.history().and_then(|it| it.speciality.as_ref()) {
            copies.push(format!("in the copy where {condition}"));
        }
        if let Some(body) = self.body_at(span).filter(|body| body.copies > 0) {
            let call = self.call_that_brought(body, remark.subject);
            copies.push(self.inlined_copy(body, call));
            remark.notable &= call.is_some();
        }
        // Work that stays in one copy is still done. Work that goes from one may stay in the others.
        let is_of_all = outcome == Outcome::Declined || remark.in_loop.is_some();
        if let Some(pass) = self.copiers_of(span).last().filter(|_| !is_of_all) {
            copies.push(format!("in one of the copies made by `{pass}`"));
            remark.notable = false;
        }
        if !copies.is_empty() {
            let preface = self.in_written_names(&copies.join(", ")) + ", ";
            remark.message.insert_str(0, &preface);
            remark.preface = preface.len();
        }
        remark
    }

    /// Takes the names of special copies, which the program does not have, out of a text. If this
    /// function is one, the remark's preface says which.
    fn in_written_names(&self, text: &str) -> String {
        let mut written = text.to_string();
        for quoted in text.split('`').skip(1).step_by(2).filter(|it| it.contains(SPECIAL)) {
            let name = Symbol::intern(quoted);
            let original = original_name(name);
            if original != name {
                let article = if name == self.name { "" } else { "a copy of " };
                written = written.replace(&format!("`{name}`"), &format!("{article}`{original}`"));
            }
        }
        written
    }

    fn call_that_brought(&self, body: Body, subject: Option<Value>) -> Option<Span> {
        if body.copies == 1 {
            return Some(body.call);
        }
        self.history()?.calls.get(&subject?).copied()
    }

    fn inlined_copy(&self, body: Body, call: Option<Span>) -> String {
        let article = if body.copies == 1 { "the" } else { "a" };
        if self.span.is_in_system_header() {
            return format!("in {article} copy inlined into a hidden function");
        }
        let copy = format!("in {article} copy inlined into `{}`", self.name);
        // The line of a call that was itself inlined is no line of this function.
        let is_own = |&call: &Span| self.body_at(call).is_some_and(|it| it.depth == 0);
        match call.filter(is_own).and_then(|call| self.position(call)) {
            Some(at) => format!("{copy} on line {}", at.line),
            None => copy,
        }
    }

    fn body_at(&self, span: Span) -> Option<Body> {
        self.history()?.bodies.around(self.extent(span)?).next().map(|(_, &body)| body)
    }

    fn extent(&self, span: Span) -> Option<Extent> {
        Extent::of(span, self.sources()?)
    }
}

/// Some bytes of a file. In their order, each comes after those that contain it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Extent {
    file: FileId,
    start: usize,
    end: Reverse<usize>,
}

impl Extent {
    fn of(span: Span, sources: &SourceMap) -> Option<Extent> {
        let (file, range) = sources.locate(span)?;
        Some(Extent { file, start: range.start, end: Reverse(range.end) })
    }

    fn contains(self, other: Extent) -> bool {
        self.file == other.file && self.start <= other.start && other.end.0 <= self.end.0
    }
}

/// Things whose texts may lie within one another, and otherwise do not overlap.
#[derive(Clone, Debug)]
struct Nested<T>(BTreeMap<Extent, T>);

impl<T> Default for Nested<T> {
    fn default() -> Nested<T> {
        Nested(BTreeMap::new())
    }
}

impl<T> Nested<T> {
    /// Those that contain `extent`, from the inside out.
    fn around(&self, extent: Extent) -> impl Iterator<Item = (&Extent, &T)> {
        self.0.range(..=extent).rev().filter(move |(outer, _)| outer.contains(extent))
    }
}
