//! The syntax tree as a plain labelled tree, for showing.
//!
//! The typed tree has dozens of kinds of node. A text dump, a graph and a viewer each want just
//! one: a label, a span and children. Converting once spares each of them a walk of its own.

mod declaration;
mod expression;
mod statement;

use std::fmt;

use glass_source::{Span, Symbol};

use crate::ast::{Attribute, Item, Name, StringLiteral, TranslationUnit};

/// A node of the syntax tree, with everything below it.
#[derive(Clone, Debug)]
pub struct Outline {
    /// What the node is to its parent, such as "condition", where order alone would not say.
    pub role: Option<&'static str>,
    /// What the node is, such as `binary +`. It may quote the user's text.
    pub label: String,
    /// The source that it covers.
    pub span: Span,
    /// Its parts, in the order in which they are read.
    pub children: Vec<Outline>,
}

impl TranslationUnit {
    /// The whole tree.
    pub fn outline(&self) -> Outline {
        Outline::new("translation unit", Span::NONE).with_all(&self.items)
    }

    /// The tree of one function's definition, if there is one of that name.
    pub fn function_outline(&self, name: Symbol) -> Option<Outline> {
        let mut functions = self.items.iter().filter_map(|item| match item {
            Item::Function(function) => Some(function),
            _ => None,
        });
        let found = functions.rfind(|it| it.declarator.name.is_some_and(|it| it.symbol == name));
        found.map(|function| function.outline())
    }
}

impl Outline {
    fn new(label: impl Into<String>, span: Span) -> Outline {
        Outline { role: None, label: label.into(), span, children: Vec::new() }
    }

    /// A node labelled `what`, followed by the name if there is one.
    fn named(what: &str, name: Option<Name>, span: Span) -> Outline {
        match name {
            Some(name) => Outline::new(format!("{what} {}", name.symbol), span),
            None => Outline::new(what, span),
        }
    }

    fn with(self, child: &impl ToOutline) -> Outline {
        self.with_all([child])
    }

    fn with_all<'a, T: ToOutline + 'a>(self, children: impl IntoIterator<Item = &'a T>) -> Outline {
        self.with_nodes(children.into_iter().map(T::outline))
    }

    fn with_role<'a, T: ToOutline + 'a>(
        self,
        role: &'static str,
        children: impl IntoIterator<Item = &'a T>,
    ) -> Outline {
        let role = Some(role);
        self.with_nodes(children.into_iter().map(|child| Outline { role, ..child.outline() }))
    }

    fn with_nodes(mut self, children: impl IntoIterator<Item = Outline>) -> Outline {
        self.children.extend(children);
        self
    }

    /// Writes this node's label, then its children, each after `margin` and a branch.
    fn draw(&self, f: &mut fmt::Formatter, margin: &mut String) -> fmt::Result {
        if let Some(role) = self.role {
            write!(f, "{role}: ")?;
        }
        writeln!(f, "{}", self.label)?;
        for (index, child) in self.children.iter().enumerate() {
            let is_last = index + 1 == self.children.len();
            let (branch, trunk) = if is_last { ("└─ ", "   ") } else { ("├─ ", "│  ") };
            write!(f, "{margin}{branch}")?;
            margin.push_str(trunk);
            child.draw(f, margin)?;
            margin.truncate(margin.len() - trunk.len());
        }
        Ok(())
    }
}

/// A line for each node, joined by branches.
impl fmt::Display for Outline {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.draw(f, &mut String::new())
    }
}

/// A node of the typed tree.
trait ToOutline {
    fn outline(&self) -> Outline;
}

impl<T: ToOutline> ToOutline for Box<T> {
    fn outline(&self) -> Outline {
        T::outline(self)
    }
}

impl ToOutline for Item {
    fn outline(&self) -> Outline {
        match self {
            Item::Declaration(declaration) => declaration.outline(),
            Item::Function(function) => function.outline(),
            Item::StaticAssert(assertion) => assertion.outline(),
            Item::Asm(text) => Outline::new("asm", text.span).with(text),
        }
    }
}

impl ToOutline for Name {
    fn outline(&self) -> Outline {
        Outline::named("name", Some(*self), self.span)
    }
}

impl ToOutline for StringLiteral {
    fn outline(&self) -> Outline {
        let pieces: Vec<&str> = self.pieces.iter().map(|piece| piece.text.as_str()).collect();
        Outline::new(format!("string {}", pieces.join(" ")), self.span)
    }
}

impl ToOutline for Attribute {
    fn outline(&self) -> Outline {
        Outline::named("attribute", Some(self.name), self.span).with_all(&self.arguments)
    }
}
