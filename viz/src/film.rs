//! The observer, and the record that it keeps.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use glass_codegen_x86::{Assembly, Assignment, lir};
use glass_compile::{Event, Form, Moment, Observer, Part, State};
use glass_parser::ast;
use glass_source::{Outline, SourceMap, Span, Symbol, Word};
use glass_ssa::{Entry, Func, Globals, Op, Outcome, Value};
use indexmap::IndexMap;

/// How many functions are recorded when none is asked for by name.
pub const FUNCTION_LIMIT: usize = 20;
/// In a function with more instructions than this, dependences through memory are not looked for.
pub(crate) const DEPENDENCE_LIMIT: usize = 2000;

/// Watches a compilation.
pub struct Recorder(Mutex<Film>);

/// What a [`Recorder`] has seen.
#[derive(Default)]
pub struct Film {
    pub(crate) wanted: Option<Symbol>,
    pub(crate) histories: IndexMap<Symbol, History>,
    /// The user's functions that did not fit within [`FUNCTION_LIMIT`].
    pub(crate) left_out: IndexMap<Symbol, ()>,
    /// For every function, recorded or not, whom it calls from each moment on.
    pub(crate) calls: IndexMap<Symbol, Vec<(Moment, Arc<Callees>)>>,
    /// The latest step on SSA. A function that has no frame for it has been deleted.
    pub(crate) last_on_ssa: Option<Moment>,
    /// Whether the latest syntax tree was Go's.
    is_go: bool,
    /// The preprocessor's output, until the parser has said where the functions are.
    tokens: Option<(Vec<Word>, Duration)>,
}

/// The target of each call in a function. A call through a pointer has none.
pub(crate) type Callees = Vec<Option<Symbol>>;

/// One function, from source to assembly.
pub(crate) struct History {
    pub name: Symbol,
    pub span: Span,
    pub is_go: bool,
    pub frames: Vec<Frame>,
}

/// One function after one step.
pub(crate) struct Frame {
    pub moment: Moment,
    pub time: Duration,
    pub entries: Vec<Entry>,
    /// For machine code, the edits of those entries. On SSA, each entry holds its own.
    pub edits: Vec<(usize, lir::Edit)>,
    /// Shared with the frame before, if the step changed nothing.
    pub code: Arc<Code>,
}

/// A function in one of its forms.
pub(crate) enum Code {
    Tokens(Vec<Word>),
    Tree(Outline),
    Hir(Vec<TextLine>),
    Ssa(Box<Ssa>),
    Lir(Box<lir::Function>, Option<Box<Assignment>>),
    Assembly(Box<Assembly>),
}

/// A line of a dump, with the places in the source of what is on it.
pub(crate) type TextLine = (String, Vec<Span>);

/// A body, with the facts that cannot be worked out once its module has moved on.
pub(crate) struct Ssa {
    pub func: Func,
    pub dead: Vec<Value>,
    /// Pairs of a write and a load that may see it.
    pub memory_dependences: Vec<(Value, Value)>,
    pub nests: Vec<glass_opt::NestReport>,
}

impl Recorder {
    /// A recorder of one function, or else of those that the user wrote.
    pub fn new(function: Option<Symbol>) -> Recorder {
        Recorder(Mutex::new(Film { wanted: function, ..Film::default() }))
    }

    /// What has been seen so far.
    pub fn film(&self) -> MutexGuard<'_, Film> {
        self.0.lock().expect("no observer has panicked")
    }
}

impl Observer for Recorder {
    fn follows(&self, function: Symbol) -> bool {
        // A special copy records whatever its original does.
        let film = self.film();
        film.histories.contains_key(&function)
            || film.wanted.map(glass_ssa::original_name) == Some(function)
    }

    fn observe(&self, event: &Event<'_>) {
        let film = &mut *self.film();
        match event.state {
            State::Tokens(tokens) => film.tokens = Some((tokens(), event.time)),
            State::Parts { form, parts } => film.add_parts(form, parts(), event),
            State::Tree(tree) => film.add_tree(tree, event),
            State::Hir(unit) => {
                for history in film.histories.values_mut().filter(|it| it.frames.len() == 2) {
                    history.add(event, &[], Code::Hir(unit.dump_lines(history.name.as_str())));
                }
            }
            State::Ssa { func, globals, entries } => film.add_ssa(func, globals, entries, event),
            State::Lir { code, entries, edits, assignment } => {
                let Some(history) = film.histories.get_mut(&code.name) else { return };
                let assignment = assignment.cloned().map(Box::new);
                let code = Arc::new(Code::Lir(Box::new(code.clone()), assignment));
                history
                    .frames
                    .push(Frame { edits: edits.to_vec(), ..Frame::new(event, entries, code) });
            }
            State::Assembly { function, assembly } => {
                let Some(history) = film.histories.get_mut(&function) else { return };
                history.add(event, &[], Code::Assembly(Box::new(assembly.clone())));
            }
        }
    }
}

impl Film {
    /// The history of a function, which starts now if it is wanted and there is room.
    fn admit(&mut self, name: Symbol, span: Span, sources: &SourceMap) -> Option<&mut History> {
        let is_wanted = self.wanted.map_or(!sources.is_in_system_header(span), |it| it == name);
        if is_wanted && !self.histories.contains_key(&name) {
            let history = History { name, span, is_go: self.is_go, frames: Vec::new() };
            match self.histories.len() < FUNCTION_LIMIT {
                true => _ = self.histories.insert(name, history),
                false => _ = self.left_out.insert(name, ()),
            }
        }
        self.histories.get_mut(&name)
    }

    fn add_tree(&mut self, tree: &ast::TranslationUnit, event: &Event) {
        self.is_go = false;
        let (tokens, time) = self.tokens.take().unwrap_or_default();
        let preprocessing = Event { moment: Moment::first("preprocess"), time, ..*event };
        for item in &tree.items {
            let ast::Item::Function(function) = item else { continue };
            let Some(name) = function.declarator.name else { continue };
            let history = self.admit(name.symbol, name.span, event.sources);
            let Some(history) = history.filter(|it| it.frames.is_empty()) else { continue };
            let Some(outline) = tree.function_outline(name.symbol) else { continue };
            history.span = outline.span;
            history.add(&preprocessing, &[], Code::Tokens(tokens_of(outline.span, &tokens)));
            history.add(event, &[], Code::Tree(outline));
        }
    }

    fn add_parts(&mut self, form: Form, parts: Vec<Part>, event: &Event) {
        self.is_go = true;
        let (tokens, time) = self.tokens.take().unwrap_or_default();
        let scanning = Event { moment: Moment::first("scan"), time, ..*event };
        // The type checker names the functions `init` and `_`, of which there may be several.
        let is_named =
            |name: &Symbol| form == Form::Hir || !matches!(name.as_str(), "main.init" | "main._");
        for Part { function, outline } in parts {
            let history = function
                .filter(is_named)
                .and_then(|it| self.admit(it, outline.span, event.sources));
            let Some(history) = history else { continue };
            if form == Form::Hir {
                history.add(event, &[], Code::Hir(lines_of(&outline)));
            } else {
                history.add(&scanning, &[], Code::Tokens(tokens_of(outline.span, &tokens)));
                history.add(event, &[], Code::Tree(outline));
            }
        }
    }

    fn add_ssa(&mut self, func: &Func, globals: &Globals, entries: &[Entry], event: &Event) {
        self.last_on_ssa = Some(event.moment);
        self.add_calls(func, event);
        let Some(history) = self.admit(func.name, func.span, event.sources) else { return };
        let changed = entries.iter().any(|entry| entry.outcome == Outcome::Applied);
        match history.frames.last().map(|frame| frame.code.clone()) {
            Some(code) if !changed && matches!(*code, Code::Ssa(_)) => {
                history.frames.push(Frame::new(event, entries, code));
            }
            _ => history.add(event, entries, Code::Ssa(Box::new(Ssa::new(func, globals)))),
        }
    }

    fn add_calls(&mut self, func: &Func, event: &Event) {
        if event.sources.is_in_system_header(func.span) {
            return;
        }
        let calls = func.all_instructions().filter(|&value| matches!(func.op(value), Op::Call(_)));
        let callees: Callees = calls.map(|call| func.callee(call)).collect();
        let moments = self.calls.entry(func.name).or_default();
        let same = moments.last().map(|(_, last)| last.clone()).filter(|last| **last == callees);
        moments.push((event.moment, same.unwrap_or_else(|| Arc::new(callees))));
    }
}

impl Frame {
    fn new(event: &Event, entries: &[Entry], code: Arc<Code>) -> Frame {
        let entries = entries.to_vec();
        Frame { moment: event.moment, time: event.time, entries, edits: Vec::new(), code }
    }
}

impl History {
    fn add(&mut self, event: &Event, entries: &[Entry], code: Code) {
        self.frames.push(Frame::new(event, entries, Arc::new(code)));
    }

    /// The position of the last frame that `is_it`.
    pub fn last(&self, is_it: impl Fn(&Code) -> bool) -> Option<usize> {
        self.frames.iter().rposition(|frame| is_it(&frame.code))
    }

    /// The position of the frame for `moment`.
    pub fn at(&self, moment: Moment) -> Option<usize> {
        self.frames.iter().position(|frame| frame.moment == moment)
    }
}

impl Ssa {
    fn new(func: &Func, globals: &Globals) -> Ssa {
        let mut memory_dependences = Vec::new();
        let mut nests = Vec::new();
        if func.instruction_count() <= DEPENDENCE_LIMIT {
            let mut reachable = func.clone();
            reachable.remove_unreachable_blocks();
            memory_dependences = glass_opt::memory_dependences(&reachable, globals);
            nests = glass_opt::nest_reports(&reachable, globals);
        }
        Ssa {
            func: func.clone(),
            dead: glass_opt::dead_values(func, globals),
            memory_dependences,
            nests,
        }
    }
}

/// A tree's text, which has a line for each node.
pub(crate) fn lines_of(root: &Outline) -> Vec<TextLine> {
    let mut spans = Vec::new();
    let mut pending = vec![root];
    while let Some(outline) = pending.pop() {
        spans.push(vec![outline.span]);
        pending.extend(outline.children.iter().rev());
    }
    root.to_string().lines().map(String::from).zip(spans).collect()
}

/// The tokens from the first of `span` to its last.
fn tokens_of(span: Span, tokens: &[Word]) -> Vec<Word> {
    let rest = tokens.iter().position(|token| token.span.before() == span.before());
    let rest = &tokens[rest.unwrap_or(tokens.len())..];
    let length = rest.iter().position(|token| token.span.after() == span.after());
    rest[..length.map_or(0, |last| last + 1)].to_vec()
}
