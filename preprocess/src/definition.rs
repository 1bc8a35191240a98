//! `#define`: what a macro is, and the table of them.
//!
//! A body is taken apart once, when it is defined. Parameters become numbers, and `#` and `##` are
//! attached to their operands, so that using the macro needs no further parsing.
//!
//! ```text
//! #define FIELD(name) get_ ## name(#name)
//!
//! pieces:  `get_`   argument 0, pasted   `(`   argument 0, stringized   `)`
//! ```

use std::cell::Cell;
use std::rc::Rc;

use glass_lexer::{Punct, Token, TokenFlags, TokenKind};
use glass_source::{Diagnostic, Span, Symbol, Warning};

use crate::builtin::Builtin;
use crate::operators::spell;
use crate::reader::Preprocessor;

pub struct Macro {
    pub name: Token,
    /// `None` for an object-like macro.
    pub parameters: Option<Parameters>,
    pub body: Body,
    /// Set while its replacement is being rescanned.
    pub is_expanding: Cell<bool>,
}

#[derive(Default, PartialEq)]
pub struct Parameters {
    pub names: Vec<Symbol>,
    /// Whether the last name takes all the remaining arguments.
    pub variadic: bool,
}

pub enum Body {
    Written { tokens: Vec<Token>, pieces: Vec<Piece> },
    Computed(Builtin),
}

/// One operand of a body, with the operators that apply to it.
pub struct Piece {
    pub token: Token,
    pub operand: Operand,
    /// Whether `#` comes before it.
    pub stringized: bool,
    /// Whether `##` joins it to the piece before.
    pub pasted: bool,
}

pub enum Operand {
    /// The token itself.
    Token,
    Argument(usize),
    /// `__VA_OPT__(…)`: these pieces, if there are variadic arguments.
    Optional(Vec<Piece>),
}

/// The macros in force. Every identifier is looked up here, so it is indexed and not hashed.
#[derive(Default)]
pub struct Macros(Vec<Option<Rc<Macro>>>);

impl Macros {
    pub fn get(&self, name: Symbol) -> Option<&Rc<Macro>> {
        self.0.get(name.index())?.as_ref()
    }

    pub fn set(&mut self, name: Symbol, definition: Option<Rc<Macro>>) {
        if self.0.len() <= name.index() {
            self.0.resize(name.index() + 1, None);
        }
        self.0[name.index()] = definition;
    }

    /// Each macro as a `#define` line, in alphabetical order.
    pub fn definitions(&self) -> Vec<Vec<u8>> {
        let mut lines: Vec<_> = self.0.iter().flatten().filter_map(|it| it.spelling()).collect();
        lines.sort();
        lines
    }
}

impl Macro {
    /// The directive that would define it. Two definitions agree when these do (C17 6.10.3p1).
    fn spelling(&self) -> Option<Vec<u8>> {
        let Body::Written { tokens, .. } = &self.body else { return None };
        let mut head = format!("#define {}", self.name.text);
        if let Some(Parameters { names, variadic }) = &self.parameters {
            let names: Vec<&str> = names.iter().map(|name| name.as_str()).collect();
            let dots = if *variadic { "..." } else { "" };
            head += &format!("({}{dots})", names.join(",").trim_end_matches("__VA_ARGS__"));
        }
        Some([head.as_bytes(), b" ", &spell(tokens)].concat())
    }
}

type Parsed<T> = Result<T, Box<Diagnostic>>;

fn refuse<T>(span: Span, message: impl Into<String>) -> Parsed<T> {
    Err(Box::new(Diagnostic::error(span, message)))
}

impl Preprocessor<'_> {
    /// Obeys `#define name line`.
    pub fn define(&mut self, name: Token, line: &[Token]) {
        let definition = match parse(name, line, self.options.is_assembly()) {
            Ok(definition) => definition,
            Err(error) => return self.report(*error),
        };
        if let Some(earlier) = self.macros.get(name.text)
            && earlier.spelling() != definition.spelling()
        {
            let message = format!("`{}` is defined again, differently", name.text);
            let warning = Diagnostic::warning(Warning::MacroRedefined, name.span, message);
            self.report(warning.with_label(earlier.name.span, "the earlier definition"));
        }
        self.macros.set(name.text, Some(Rc::new(definition)));
    }
}

/// ```text
/// definition = name [ "(" parameters ] { piece }      with no space before the "("
/// ```
fn parse(name: Token, mut line: &[Token], is_assembly: bool) -> Parsed<Macro> {
    let parameters = match line {
        [open, ..] if open.is(Punct::LeftParen) && !open.has(TokenFlags::AFTER_SPACE) => {
            Some(parameters(&mut line)?)
        }
        _ => None,
    };
    let pieces = BodyParser { parameters: parameters.as_ref(), is_assembly }.pieces(line)?;
    let body = Body::Written { tokens: line.to_vec(), pieces };
    Ok(Macro { name, parameters, body, is_expanding: Cell::new(false) })
}

/// ```text
/// parameters = ")" | { name "," } ( name | "..." | name "..." ) ")"
/// ```
fn parameters(line: &mut &[Token]) -> Parsed<Parameters> {
    let open = line[0].span;
    let Some(close) = line.iter().position(|token| token.is(Punct::RightParen)) else {
        return refuse(open, "this list of macro parameters is never closed");
    };
    let list = &line[1..close];
    *line = &line[close + 1..];

    let mut parameters = Parameters::default();
    for parameter in list.split(|token| token.is(Punct::Comma)).filter(|_| !list.is_empty()) {
        let span = parameter.first().map_or(open, |token| token.span);
        let is_name = |token: &Token| token.kind == TokenKind::Identifier;
        let (name, variadic) = match parameter {
            _ if parameters.variadic => return refuse(span, "no parameter may follow `...`"),
            [name] if is_name(name) => (name.text, false),
            [dots] if dots.is(Punct::Ellipsis) => (Symbol::intern("__VA_ARGS__"), true),
            [name, dots] if is_name(name) && dots.is(Punct::Ellipsis) => (name.text, true),
            _ => return refuse(span, "expected parameter names with commas between them"),
        };
        if parameters.names.contains(&name) {
            return refuse(span, format!("two macro parameters are named `{name}`"));
        }
        parameters.names.push(name);
        parameters.variadic = variadic;
    }
    Ok(parameters)
}

struct BodyParser<'a> {
    parameters: Option<&'a Parameters>,
    is_assembly: bool,
}

impl BodyParser<'_> {
    /// ```text
    /// pieces = [ piece { [ "##" ] piece } ]
    /// ```
    fn pieces(&self, mut tokens: &[Token]) -> Parsed<Vec<Piece>> {
        for end in [tokens.first(), tokens.last()].into_iter().flatten() {
            if end.is(Punct::HashHash) {
                return refuse(end.span, "`##` needs a token on each side");
            }
        }
        let mut pieces = Vec::with_capacity(tokens.len());
        while !tokens.is_empty() {
            let pastes = tokens.iter().take_while(|token| token.is(Punct::HashHash)).count();
            tokens = &tokens[pastes..];
            pieces.push(Piece { pasted: pastes > 0, ..self.piece(&mut tokens)? });
        }
        Ok(pieces)
    }

    /// ```text
    /// piece = [ "#" ] ( parameter | "__VA_OPT__" "(" pieces ")" ) | token
    /// ```
    fn piece(&self, tokens: &mut &[Token]) -> Parsed<Piece> {
        let token = tokens[0];
        let mut stringized = token.is(Punct::Hash) && self.parameters.is_some();
        let mut rest = &tokens[usize::from(stringized)..];
        let operand = self.operand(&mut rest)?;
        if stringized && matches!(operand, Operand::Token) {
            if !self.is_assembly {
                return refuse(token.span, "`#` must be followed by a parameter of the macro");
            }
            (stringized, rest) = (false, &tokens[1..]);
        }
        *tokens = rest;
        Ok(Piece { token, operand, stringized, pasted: false })
    }

    fn operand(&self, tokens: &mut &[Token]) -> Parsed<Operand> {
        let (Some(token), Some(parameters)) = (tokens.split_off_first(), self.parameters) else {
            return Ok(Operand::Token);
        };
        if parameters.variadic && token.text == "__VA_OPT__" {
            return self.optional(token.span, tokens);
        }
        let index = parameters.names.iter().position(|&name| name == token.text);
        Ok(index.map_or(Operand::Token, Operand::Argument))
    }

    fn optional(&self, keyword: Span, tokens: &mut &[Token]) -> Parsed<Operand> {
        let mut depth = 0;
        let close = tokens.iter().position(|token| {
            depth += i32::from(token.is(Punct::LeftParen)) - i32::from(token.is(Punct::RightParen));
            depth <= 0
        });
        let Some(close @ 1..) = close else {
            return refuse(keyword, "`__VA_OPT__` must be followed by tokens in parentheses");
        };
        let inside = &tokens[1..close];
        if let Some(nested) = inside.iter().find(|token| token.text == "__VA_OPT__") {
            return refuse(nested.span, "`__VA_OPT__` cannot be nested");
        }
        *tokens = &tokens[close + 1..];
        Ok(Operand::Optional(self.pieces(inside)?))
    }
}
