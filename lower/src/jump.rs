//! Labels and the jumps to them.
//!
//! A label gets its block when it is first mentioned, so a jump forward needs no patching. But what
//! a `goto` must clean up depends on the scope of its label, which may not have been seen yet. The
//! block of each `goto` is therefore left open until the end of the function.
//!
//! All the `goto *address` of a function lead to one block that makes the indirect jump. With *n*
//! such jumps and *n* labels, as in an interpreter, that takes 2*n* edges instead of *n*².

use glass_source::{Span, Symbol};
use glass_ssa::{Block, Intern, Op, Value};
use glass_typeck::hir::{self, Expr, LabelId};
use index_vec::{IndexVec, index_vec};

use crate::function::Lowering;
use crate::scope::Scope;

/// A block, and the scope that it lies in.
#[derive(Clone, Copy)]
pub struct Point {
    block: Block,
    scope: Scope,
}

/// Where the jumps of a function go.
pub struct Jumps {
    pub on_break: Option<Point>,
    pub on_continue: Option<Point>,
    label_blocks: IndexVec<LabelId, Option<Block>>,
    label_scopes: IndexVec<LabelId, Scope>,
    gotos: Vec<(Point, LabelId, Span)>,
    computed_gotos: Vec<(Block, Value, Span)>,
}

impl Jumps {
    pub fn new(function: &hir::Function) -> Jumps {
        Jumps {
            on_break: None,
            on_continue: None,
            label_blocks: index_vec![None; function.labels.len()],
            label_scopes: index_vec![Scope::default(); function.labels.len()],
            gotos: Vec::new(),
            computed_gotos: Vec::new(),
        }
    }
}

impl<'a> Lowering<'a, '_> {
    /// `block` as a target for `break` or `continue`.
    pub fn exit(&self, block: Block) -> Option<Point> {
        Some(Point { block, scope: self.scopes.current() })
    }

    /// `break` or `continue`
    pub fn leave_for(&mut self, target: Option<Point>, span: Span) {
        let target = target.expect("the checker allows this only in a loop or a `switch`");
        self.leave_scopes(self.scopes.current(), target.scope);
        self.jump(target.block, span);
    }

    /// The block that starts at a label. It is named after the label or, failing that, `role`.
    pub fn label_block(&mut self, label: LabelId, role: &str) -> Block {
        *self.jumps.label_blocks[label].get_or_insert_with(|| {
            let name = self.source.labels[label].name.unwrap_or_else(|| Symbol::intern(role));
            self.func.add_block(Some(name))
        })
    }

    /// `label:`
    pub fn label(&mut self, label: LabelId, span: Span) {
        self.jumps.label_scopes[label] = self.scopes.current();
        let block = self.label_block(label, "label");
        self.enter(block, span);
    }

    /// `&&label`
    pub fn label_address(&mut self, label: LabelId) -> Value {
        self.func.global(self.context.label_symbol(self.id, label))
    }

    /// `goto label;`
    pub fn goto(&mut self, label: LabelId, span: Span) {
        if let Some(block) = self.current.take() {
            self.jumps.gotos.push((Point { block, scope: self.scopes.current() }, label, span));
        }
    }

    /// `goto *address;`
    pub fn computed_goto(&mut self, address: &'a Expr, span: Span) {
        let address = self.scalar(address);
        if let Some(block) = self.current.take() {
            self.jumps.computed_gotos.push((block, address, span));
        }
    }

    /// Finishes the blocks that were left open.
    pub fn finish_jumps(&mut self) {
        for (from, label, span) in std::mem::take(&mut self.jumps.gotos) {
            self.current = Some(from.block);
            self.leave_scopes(from.scope, self.jumps.label_scopes[label]);
            let target = self.label_block(label, "label");
            self.jump(target, span);
        }
        if let Some(&(_, _, span)) = self.jumps.computed_gotos.first() {
            self.dispatch(span);
        }
    }

    fn dispatch(&mut self, span: Span) {
        let dispatch = self.new_block("dispatch");
        let mut addresses = Vec::new();
        for (from, address, span) in std::mem::take(&mut self.jumps.computed_gotos) {
            self.current = Some(from);
            self.jump(dispatch, span);
            addresses.push(address);
        }
        self.enter(dispatch, span);
        let address = self.phi(&addresses, span);

        let labels = &self.source.labels;
        let (symbols, targets): (Vec<Symbol>, Vec<Block>) = labels
            .indices()
            .filter(|&label| labels[label].is_address_taken)
            .map(|label| {
                (self.context.label_symbol(self.id, label), self.label_block(label, "label"))
            })
            .unzip();
        match targets.is_empty() {
            true => self.terminate(Op::Trap, &[], &[], span),
            false => {
                self.terminate(Op::IndirectJump(Intern::new(symbols)), &[address], &targets, span)
            }
        }
    }
}
