//! Visiting every node of a tree, for questions that concern only a few kinds of node.

use super::*;

/// Any node of a function's body.
#[derive(Clone, Copy, Debug)]
pub enum Node<'a> {
    /// A statement.
    Stmt(&'a Stmt),
    /// A value.
    Expr(&'a Expr),
    /// A place.
    Place(&'a Place),
}

type Visit<'v, 'a> = &'v mut dyn FnMut(Node<'a>);

impl Function {
    /// Calls `visit` on every node of the body and of the cleanups, parents before children.
    pub fn walk<'a>(&'a self, mut visit: impl FnMut(Node<'a>)) {
        let cleanups = self.locals.iter().filter_map(|local| local.cleanup.as_deref());
        for node in self.body.statements.iter().map(Node::Stmt).chain(cleanups.map(Node::Expr)) {
            node.walk(&mut visit);
        }
    }
}

impl<'a> Node<'a> {
    /// Calls `visit` on this node and all below it, parents before children.
    pub fn walk(self, visit: &mut impl FnMut(Node<'a>)) {
        visit(self);
        self.for_each_child(&mut |child| child.walk(visit));
    }

    /// Calls `visit` on the nodes just below this one, in the order in which they are written.
    pub fn for_each_child(self, visit: Visit<'_, 'a>) {
        match self {
            Node::Stmt(statement) => statement_children(statement, visit),
            Node::Expr(expr) => expression_children(expr, visit),
            Node::Place(place) => place_children(place, visit),
        }
    }
}

fn expressions<'a>(all: impl IntoIterator<Item = &'a Expr>, visit: Visit<'_, 'a>) {
    all.into_iter().map(Node::Expr).for_each(visit);
}

fn statements<'a>(all: &'a [Stmt], visit: Visit<'_, 'a>) {
    all.iter().map(Node::Stmt).for_each(visit);
}

fn statement_children<'a>(statement: &'a Stmt, visit: Visit<'_, 'a>) {
    match &statement.kind {
        StmtKind::Expr(expr) | StmtKind::ComputedGoto(expr) => visit(Node::Expr(expr)),
        StmtKind::Declare(_, initializer) => {
            expressions(initializer.iter().flat_map(|it| &it.stores).map(|it| &it.value), visit);
        }
        StmtKind::Block(block) => statements(&block.statements, visit),
        StmtKind::If(arms, otherwise) => {
            for (condition, body) in arms {
                visit(Node::Expr(condition));
                statements(&body.statements, visit);
            }
            otherwise.iter().for_each(|block| statements(&block.statements, visit));
        }
        StmtKind::Loop(repeat) => {
            expressions(&repeat.condition, visit);
            statements(&repeat.body.statements, visit);
            expressions(&repeat.step, visit);
        }
        StmtKind::Switch(switch) => {
            visit(Node::Expr(&switch.value));
            statements(&switch.body.statements, visit);
        }
        StmtKind::Return(value) => expressions(value, visit),
        StmtKind::Asm(asm) => {
            asm.outputs.iter().for_each(|(_, place)| visit(Node::Place(place)));
            asm.inputs.iter().for_each(|(_, input)| match input {
                AsmInput::Value(value) => visit(Node::Expr(value)),
                AsmInput::Memory(place) => visit(Node::Place(place)),
            });
        }
        StmtKind::Label(_) | StmtKind::Goto(_) | StmtKind::Break | StmtKind::Continue => {}
    }
}

fn expression_children<'a>(expr: &'a Expr, visit: Visit<'_, 'a>) {
    use ExprKind::*;
    match &expr.kind {
        Nothing | Integer(_) | Float(_) | LabelAddress(_) => {}
        Load(place) | Address(place) => visit(Node::Place(place)),
        Convert(operand) | Unary(_, operand) => visit(Node::Expr(operand)),
        Binary(_, left, right)
        | Compare(_, left, right)
        | Offset(left, right)
        | Distance(left, right)
        | Logical(_, left, right)
        | Sequence(left, right) => expressions([&**left, right], visit),
        Conditional(test, then, otherwise) => expressions([&**test, then, otherwise], visit),
        Assign(place, value) => [Node::Place(place), Node::Expr(value)].into_iter().for_each(visit),
        Update(it) => [Node::Place(&it.place), Node::Expr(&it.operand)].into_iter().for_each(visit),
        Call(callee, arguments) => expressions([&**callee].into_iter().chain(arguments), visit),
        Builtin(_, arguments) => expressions(arguments, visit),
        Statements(body, value) => {
            statements(body, visit);
            visit(Node::Expr(value));
        }
    }
}

fn place_children<'a>(place: &'a Place, visit: Visit<'_, 'a>) {
    match &place.kind {
        PlaceKind::Local(_) | PlaceKind::Global(_) => {}
        PlaceKind::Deref(value) | PlaceKind::Temporary(value) => visit(Node::Expr(value)),
        PlaceKind::Member { record: whole, .. } | PlaceKind::Part(whole, _) => {
            visit(Node::Place(whole));
        }
        PlaceKind::Element(array, index) => {
            visit(Node::Place(array));
            visit(Node::Expr(index));
        }
        PlaceKind::Literal(_, initializer) => {
            expressions(initializer.stores.iter().map(|store| &store.value), visit);
        }
    }
}
