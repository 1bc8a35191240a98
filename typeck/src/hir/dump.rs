//! The HIR as text, for `--emit=hir`.
//!
//! Statements look like C. Values look like calls, with their type in angle brackets where it
//! decides what they do. A bare name is a *place*; its value is `load(name)`.

use std::fmt::Debug;

use glass_source::Span;

use super::*;
use crate::constant::float;
use crate::types::{BitField, Type};

impl Unit {
    /// What the unit defines, or with `only`, just the function of that name. Of what system
    /// headers define, only the part that the unit needs is shown.
    pub fn dump(&self, only: Option<&str>) -> String {
        self.write(only).text
    }

    /// The lines of one function's dump, each with the places in the source of what is on it.
    pub fn dump_lines(&self, function: &str) -> Vec<(String, Vec<Span>)> {
        let dump = self.write(Some(function));
        let mut spans = dump.spans.into_iter().peekable();
        let mut lines = Vec::new();
        let mut end = 0;
        for line in dump.text.lines() {
            end += line.len() + 1;
            let on_line = std::iter::from_fn(|| spans.next_if(|&(offset, _)| offset < end));
            lines.push((line.into(), on_line.map(|(_, span)| span).collect()));
        }
        lines
    }

    fn write(&self, only: Option<&str>) -> Dump<'_> {
        let mut dump =
            Dump { unit: self, function: None, text: String::new(), spans: Vec::new(), depth: 0 };
        for global in &self.globals {
            let is_wanted = match only {
                Some(only) => global.name.is_some_and(|name| name == only),
                None if global.linkage == Linkage::Literal => false,
                None => global.is_needed || !global.span.is_in_system_header(),
            };
            if let Some(definition) = global.definition.as_ref().filter(|_| is_wanted) {
                dump.definition(global, definition);
            }
        }
        dump
    }
}

struct Dump<'a> {
    unit: &'a Unit,
    function: Option<&'a Function>,
    text: String,
    /// Where in the text each statement and expression starts, and where in the source.
    spans: Vec<(usize, Span)>,
    depth: usize,
}

impl<'a> Dump<'a> {
    fn put(&mut self, text: &str) -> &mut Self {
        self.text += text;
        self
    }

    /// Notes where what is written next comes from.
    fn at(&mut self, span: Span) -> &mut Self {
        self.spans.push((self.text.len(), span));
        self
    }

    fn line(&mut self) -> &mut Self {
        self.text.push('\n');
        self.text.extend(std::iter::repeat_n("    ", self.depth));
        self
    }

    fn definition(&mut self, global: &Global, definition: &'a Definition) {
        let declaration = self.unit.types.declaration(global.ty, global.symbol.as_str());
        self.at(global.span).put(&words(global.linkage)).put(" ").put(&declaration);
        match definition {
            Definition::Alias(target) => _ = self.put(" = alias ").global(*target),
            Definition::Data(data) => self.data(data),
            Definition::Function(function) => {
                self.function = Some(function);
                self.put(" ").braces(|dump| {
                    for parameter in &function.parameters {
                        let span = function.locals[parameter.local].span;
                        dump.line().at(span).put("parameter ").variable(parameter.local);
                    }
                    dump.statements(&function.body.statements);
                });
            }
        }
        self.put("\n");
    }

    fn data(&mut self, data: &Data) {
        self.put(&format!(" = {} bytes", data.size));
        for (offset, piece) in &data.pieces {
            self.put(&format!("\n    +{offset}:"));
            match piece {
                Piece::Bytes(bytes) => {
                    self.text.extend(bytes.iter().map(|it| format!(" {it:02x}")))
                }
                Piece::Address(Target::Global(id), addend) => {
                    self.put(" address(").global(*id).put(&format!("){addend:+}"));
                }
                Piece::Address(Target::Label(function, label), addend) => {
                    let label = label.index();
                    self.put(" label ").global(*function).put(&format!(".{label}{addend:+}"));
                }
            }
        }
    }

    fn braces(&mut self, inside: impl FnOnce(&mut Self)) -> &mut Self {
        self.put("{").depth += 1;
        inside(self);
        self.depth -= 1;
        self.line().put("}")
    }

    fn block(&mut self, block: &Block) -> &mut Self {
        self.braces(|dump| dump.statements(&block.statements))
    }

    fn statements(&mut self, statements: &[Stmt]) {
        for statement in statements {
            self.line().statement(statement);
        }
    }

    fn statement(&mut self, statement: &Stmt) -> &mut Self {
        self.at(statement.span);
        match &statement.kind {
            StmtKind::Expr(expr) => self.expr(expr),
            StmtKind::Declare(local, None) => self.put("declare ").variable(*local),
            StmtKind::Declare(local, Some(initializer)) => {
                self.put("declare ").variable(*local).put(" = ").initializer(initializer)
            }
            StmtKind::Block(block) => self.block(block),
            StmtKind::If(arms, otherwise) => {
                for (index, (condition, body)) in arms.iter().enumerate() {
                    self.put(if index == 0 { "if " } else { " else if " });
                    self.expr(condition).put(" ").block(body);
                }
                otherwise.iter().fold(self, |dump, block| dump.put(" else ").block(block))
            }
            StmtKind::Loop(repeat) => self.repeat(repeat),
            StmtKind::Switch(switch) => self.switch(switch),
            StmtKind::Label(label) => self.label(*label).put(":"),
            StmtKind::Goto(label) => self.put("goto ").label(*label),
            StmtKind::ComputedGoto(address) => self.put("goto *").expr(address),
            StmtKind::Break => self.put("break"),
            StmtKind::Continue => self.put("continue"),
            StmtKind::Return(None) => self.put("return"),
            StmtKind::Return(Some(value)) => self.put("return ").expr(value),
            StmtKind::Asm(asm) => {
                self.put(&format!("asm {:?} ", asm.template)).children(Node::Stmt(statement))
            }
        }
    }

    fn repeat(&mut self, repeat: &Loop) -> &mut Self {
        self.put(if repeat.tests_first { "loop " } else { "loop at least once " });
        for (keyword, expr) in [("while ", &repeat.condition), ("step ", &repeat.step)] {
            if let Some(expr) = expr {
                self.put(keyword).expr(expr).put(" ");
            }
        }
        self.block(&repeat.body)
    }

    fn switch(&mut self, switch: &Switch) -> &mut Self {
        self.put("switch ").expr(&switch.value).put(" [");
        for &Case { first, last, label } in &switch.cases {
            let range = if first == last { String::new() } else { format!("...{last}") };
            self.put(&format!("{first}{range}: ")).label(label).put(", ");
        }
        match switch.default {
            Some(label) => self.put("default: ").label(label),
            None => self.put("default: break"),
        };
        self.put("] ").block(&switch.body)
    }

    fn initializer(&mut self, initializer: &Initializer) -> &mut Self {
        if let (false, [Store { value, .. }]) = (initializer.clears, &initializer.stores[..]) {
            return self.expr(value);
        }
        self.braces(|dump| {
            if initializer.clears {
                dump.line().put("zeros");
            }
            for store in &initializer.stores {
                dump.line().put(&position(store.offset, store.bits)).put(": ").expr(&store.value);
            }
        })
    }

    fn expr(&mut self, expr: &Expr) -> &mut Self {
        use ExprKind::*;
        self.at(expr.span);
        match &expr.kind {
            Integer(value) if expr.ty == Type::INT => return self.put(&value.to_string()),
            Integer(value) => return self.put(&value.to_string()).ty(expr.ty),
            Float(bits) => {
                let kind = self.unit.types.as_floating(expr.ty).expect("a floating type");
                return self
                    .put(&float::display(*bits, kind.format(self.unit.types.target)))
                    .ty(expr.ty);
            }
            LabelAddress(label) => return self.put("&&").label(*label),
            Statements(body, value) => {
                return self.braces(|dump| {
                    dump.statements(body);
                    dump.line().expr(value);
                });
            }
            Nothing => self.put("nothing"),
            Load(_) => self.put("load"),
            Address(_) => self.put("address"),
            Convert(_) => self.put("convert").ty(expr.ty),
            Unary(op, operand) => self.put(&words(op)).ty(operand.ty),
            Binary(op, ..) => self.put(&words(op)).ty(expr.ty),
            Compare(comparison, left, _) => self.put(&words(comparison)).ty(left.ty),
            Offset(..) => self.put("offset").ty(expr.ty),
            Distance(left, _) => self.put("distance").ty(left.ty),
            Logical(op, ..) => self.put("logical_").put(&words(op)),
            Conditional(..) => self.put("choose"),
            Sequence(..) => self.put("sequence"),
            Assign(..) => self.put("assign"),
            Update(update) => {
                self.put(if update.yields == Yields::Old { "post_" } else { "update_" });
                self.put(&words(update.op)).ty(update.operand.ty)
            }
            Call(..) => self.put("call"),
            Builtin(super::Builtin::Machine(instruction, immediate), _) => {
                self.put(&format!("machine({}, {immediate})", instruction.name()))
            }
            Builtin(builtin, _) => self.put(&words(builtin)),
        };
        self.children(Node::Expr(expr))
    }

    fn children(&mut self, node: Node) -> &mut Self {
        let mut separator = "";
        self.put("(");
        node.for_each_child(&mut |child| {
            self.put(std::mem::replace(&mut separator, ", "));
            match child {
                Node::Stmt(statement) => self.statement(statement),
                Node::Expr(expr) => self.expr(expr),
                Node::Place(place) => self.place(place),
            };
        });
        self.put(")")
    }

    fn place(&mut self, place: &Place) -> &mut Self {
        match &place.kind {
            PlaceKind::Local(local) => self.put(&self.local_name(*local)),
            PlaceKind::Global(id) => self.global(*id),
            PlaceKind::Deref(_) => self.put("at").children(Node::Place(place)),
            PlaceKind::Temporary(_) => self.put("temporary").children(Node::Place(place)),
            PlaceKind::Member { record, index, offset, bits } => {
                let name =
                    self.unit.types.record(record.ty).and_then(|it| it.members()[*index].name);
                let name = name.map_or("", |name| name.as_str());
                self.place(record).put(&format!(".{name}{{{}}}", position(*offset, *bits)))
            }
            PlaceKind::Element(array, index) => self.place(array).put("[").expr(index).put("]"),
            PlaceKind::Part(whole, part) => self.place(whole).put(".").put(&words(part)),
            PlaceKind::Literal(_, initializer) => {
                self.put("literal").ty(place.ty).put("(").initializer(initializer).put(")")
            }
        }
    }

    fn global(&mut self, id: GlobalId) -> &mut Self {
        let global = &self.unit.globals[id];
        match global.string_bytes() {
            Some(bytes) => self.put(&format!("\"{}\"", bytes.escape_ascii())),
            None => self.put(global.symbol.as_str()),
        }
    }

    fn ty(&mut self, ty: Type) -> &mut Self {
        self.put(&format!("<{}>", self.unit.types.display(ty)))
    }

    fn function(&self) -> &'a Function {
        self.function.expect("locals and labels occur only in functions")
    }

    fn local_name(&self, local: LocalId) -> String {
        let name = self.function().locals[local].name;
        name.map_or(format!("tmp.{}", local.index()), |name| name.to_string())
    }

    fn variable(&mut self, local: LocalId) -> &mut Self {
        let ty = self.function().locals[local].ty;
        self.put(&self.unit.types.declaration(ty, &self.local_name(local)))
    }

    fn label(&mut self, label: LabelId) -> &mut Self {
        match self.function().labels[label].name {
            Some(name) => self.put(name.as_str()),
            None => self.put(&format!("case.{}", label.index())),
        }
    }
}

fn position(offset: u64, bits: Option<BitField>) -> String {
    match bits {
        Some(BitField { shift, width, .. }) => {
            format!("+{offset} bits {shift}..{}", u32::from(shift) + u32::from(width))
        }
        None => format!("+{offset}"),
    }
}

/// The name of a variant in lower case: `shift_left` for `ShiftLeft`.
fn words(variant: impl Debug) -> String {
    let mut words = String::new();
    for letter in format!("{variant:?}").chars() {
        if letter.is_uppercase() && words.ends_with(char::is_lowercase) {
            words.push('_');
        }
        words.push(letter.to_ascii_lowercase());
    }
    words
}
