//! `#pragma` and `_Pragma` (C17 6.10.6 and 6.10.9).
//!
//! Some pragmas are for the preprocessor itself. Those for later stages become one token each. The
//! rest are hints that may be ignored, save the few that would change what a program means.

use std::rc::Rc;

use glass_lexer::{Pragma, Punct, Token, TokenFlags, TokenKind, Visibility, tokenize};
use glass_source::{Diagnostic, Span, Symbol, Warning, WarningPolicy};
use glass_target::{Features, Switch};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::definition::Macro;
use crate::operators::{spell, unquote};
use crate::pack::Packing;
use crate::reader::Preprocessor;
use crate::{Language, Purpose};

/// The settings that pragmas change, and those that they have pushed.
#[derive(Default)]
pub struct Pragmas {
    saved_macros: FxHashMap<Symbol, Vec<Option<Rc<Macro>>>>,
    pub packing: Packing,
    /// The names that may no longer appear.
    poisoned: FxHashSet<Symbol>,
    options: FunctionOptions,
    saved_options: Vec<FunctionOptions>,
    visibilities: Vec<Visibility>,
    /// `None` while the command line's policy holds.
    policy: Option<WarningPolicy>,
    saved_policies: Vec<Option<WarningPolicy>>,
    /// How many tokens had been put out when the policy last changed.
    policy_start: usize,
}

/// The options that are in force for functions. Each string is one or more, with commas.
#[derive(Clone, Default)]
struct FunctionOptions {
    optimize: Vec<String>,
    target: Vec<String>,
}

/// `None` says that the pragma is malformed.
type Obeyed = Option<()>;

impl Preprocessor<'_> {
    /// Reads the `("…")` after `_Pragma`, and obeys what the string says.
    pub fn pragma_operator(&mut self, keyword: Token) {
        let [open, string, close] = [(); 3].map(|()| self.next_expanded());
        if !open.is(Punct::LeftParen)
            || string.kind != TokenKind::String
            || !close.is(Punct::RightParen)
        {
            return self.error(keyword.span, "`_Pragma` takes one string literal in parentheses");
        }
        let span = keyword.span.to(close.span);
        let text = unquote(string);
        self.grow(text.len(), span);
        let file = self.sources.add_file("<_Pragma>", text);
        let mut line = tokenize(self.sources, file, self.options.standard, self.diagnostics);
        line.pop();
        line.iter_mut().for_each(|token| token.span = span);
        self.pragma(span, &line);
    }

    pub fn pragma(&mut self, span: Span, line: &[Token]) {
        let words: Vec<&str> = line.iter().map(|token| token.text.as_str()).collect();
        if !matches!(words[..], ["GCC", "poison", ..]) {
            self.refuse_poisoned(line);
        }
        let obeyed = match words[..] {
            ["once"] => self.read_only_once(),
            ["push_macro", "(", _, ")"] => self.push_macro(line[2]),
            ["pop_macro", "(", _, ")"] => self.pop_macro(line[2]),
            ["GCC", "system_header"] => self.become_system_header(),
            ["GCC", "poison", ..] => self.poison(&line[2..]),
            ["GCC", "dependency", ..] => self.depend_on(span, &line[2..]),
            ["GCC", "warning" | "error", ..] => self.complain(words[1], span, &line[2..]),
            [
                "GCC",
                "optimize" | "target" | "push_options" | "pop_options" | "reset_options",
                ..,
            ] => self.function_options(span, line),
            _ if self.options.purpose == Purpose::Print => self.pass_on(span, line),
            ["message", ..] => self.message(span, &line[1..]),
            ["pack", ..] => self.pack(span, &line[1..]),
            ["weak", _] => self.emit(Pragma::Weak, line[1].text, span),
            ["STDC", "FENV_ACCESS", switch @ ("ON" | "OFF" | "DEFAULT")] => {
                self.emit(Pragma::FloatEnvironment(switch == "ON"), line[1].text, span)
            }
            ["STDC", "FENV_ACCESS", ..] => None,
            ["GCC", "visibility", ..] => self.visibility(span, &words[2..]),
            ["GCC", "diagnostic", ..] => self.diagnostic_pragma(&words[2..]),
            _ if changes_meaning(&words) => {
                let text = String::from_utf8_lossy(&spell(line)).into_owned();
                return self.error(span, format!("`#pragma {text}` is not supported"));
            }
            ["once" | "push_macro" | "pop_macro" | "weak", ..] => None,
            [] | ["STDC", ..] | ["GCC", "ivdep" | "novector" | "unroll", ..] => return,
            ["GCC", unknown, ..] | [unknown, ..] => {
                let message = format!("`#pragma {unknown}` is ignored");
                return self.report(Diagnostic::warning(Warning::UnknownPragmas, span, message));
            }
        };
        if obeyed.is_none() {
            let message = "this pragma is malformed, and is ignored";
            self.report(Diagnostic::warning(Warning::Pragmas, span, message));
        }
    }

    fn emit(&mut self, pragma: Pragma, text: Symbol, span: Span) -> Obeyed {
        let token = Token::new(TokenKind::Pragma(pragma), text, span);
        self.output.tokens.push(token.with(TokenFlags::STARTS_LINE, true));
        Some(())
    }

    fn pass_on(&mut self, span: Span, line: &[Token]) -> Obeyed {
        let takes_macros = line.first().is_some_and(|it| it.text == "message");
        let line = if takes_macros { &self.expand_alone(line) } else { line };
        let text = [b"#pragma ", &spell(line)[..]].concat();
        self.emit(Pragma::Verbatim, Symbol::intern_bytes(&text), span)
    }

    fn read_only_once(&mut self) -> Obeyed {
        let host = &self.options.host;
        let path = host.real_path(&self.file().header.path);
        self.read_once.extend(path);
        Some(())
    }

    fn become_system_header(&mut self) -> Obeyed {
        (self.files.len() > 1).then(|| self.file().set_system(true))
    }

    fn push_macro(&mut self, string: Token) -> Obeyed {
        let name = Symbol::intern(&text_of(&[string])?);
        self.pragmas.saved_macros.entry(name).or_default().push(self.macros.get(name).cloned());
        Some(())
    }

    fn pop_macro(&mut self, string: Token) -> Obeyed {
        let name = Symbol::intern(&text_of(&[string])?);
        if let Some(saved) = self.pragmas.saved_macros.get_mut(&name).and_then(Vec::pop) {
            self.macros.set(name, saved);
        }
        Some(())
    }

    fn complain(&mut self, severity: &str, span: Span, operand: &[Token]) -> Obeyed {
        let text = text_of(operand)?;
        self.report(match severity {
            "error" => Diagnostic::error(span, text),
            _ => Diagnostic::warning(Warning::Cpp, span, text),
        });
        Some(())
    }

    fn message(&mut self, span: Span, operand: &[Token]) -> Obeyed {
        let text = text_of(&self.expand_alone(operand))?;
        self.report(Diagnostic::remark("#pragma message", span, text));
        Some(())
    }

    fn poison(&mut self, names: &[Token]) -> Obeyed {
        for name in names {
            if name.kind != TokenKind::Identifier {
                return None;
            }
            self.macros.set(name.text, None);
            self.pragmas.poisoned.insert(name.text);
        }
        Some(())
    }

    /// Checks tokens as they come from a file, so a macro defined before the poison may use them.
    #[inline]
    pub fn refuse_poisoned(&mut self, tokens: &[Token]) {
        if self.pragmas.poisoned.is_empty() {
            return;
        }
        for token in tokens {
            if self.pragmas.poisoned.contains(&token.text) {
                let message = format!("`{}` is forbidden by `#pragma GCC poison`", token.text);
                self.error(token.span, message);
            }
        }
    }

    /// Warns if the named file has changed since the current one did.
    fn depend_on(&mut self, span: Span, operand: &[Token]) -> Obeyed {
        let Some(other) = self.required_header(operand, span) else { return Some(()) };
        let host = &self.options.host;
        if let Some(own) = host.changed(&self.file().header.path)
            && host.changed(&other.path).is_some_and(|theirs| theirs > own)
        {
            let message = format!("this file is older than `{}`", other.path.display());
            self.report(Diagnostic::warning(Warning::Cpp, span, message));
        }
        Some(())
    }

    fn pack(&mut self, span: Span, operand: &[Token]) -> Obeyed {
        self.change_packing(operand)?;
        self.emit(Pragma::Pack(self.pragmas.packing.cap), Symbol::intern("#pragma pack"), span)
    }

    /// Keeps the lists, and the macros that tell of the machine. What else the options mean is the
    /// type checker's business.
    fn function_options(&mut self, span: Span, line: &[Token]) -> Obeyed {
        let (action, operand) = (line[1].text.as_str(), &line[2..]);
        let before = self.features();
        let Pragmas { options, saved_options, .. } = &mut self.pragmas;
        match action {
            "optimize" => add_options(&mut options.optimize, operand)?,
            "target" => add_options(&mut options.target, operand)?,
            "push_options" => saved_options.push(options.clone()),
            "pop_options" => *options = saved_options.pop()?,
            _ => *options = FunctionOptions::default(),
        }
        let optimize = Symbol::intern(&options.optimize.join(","));
        let target = Symbol::intern(&options.target.join(","));
        self.redescribe_machine(before, span);
        if self.options.purpose == Purpose::Print {
            return self.pass_on(span, line);
        }
        if action != "target" {
            self.emit(Pragma::Optimize, optimize, span);
        }
        if action != "optimize" {
            self.emit(Pragma::Target, target, span);
        }
        Some(())
    }

    /// The parts of the machine that a function defined here may use.
    fn features(&self) -> Features {
        let names = &self.options.target.features;
        let words = self.pragmas.options.target.iter().flat_map(|list| list.split(','));
        let switches = words.filter_map(|word| names.attribute(word.trim()));
        self.options.features.switched(switches.fold(Switch::NONE, |all, it| it.or(all)))
    }

    fn redescribe_machine(&mut self, before: Features, span: Span) {
        if self.options.language == Language::Preprocessed {
            return;
        }
        let (old, new) = (before.macros(), self.features().macros());
        for name in old.iter().filter(|name| !new.contains(name)) {
            self.macros.set(Symbol::intern(name), None);
        }
        for name in new.iter().filter(|name| !old.contains(name)) {
            let name = Token::new(TokenKind::Identifier, Symbol::intern(name), span);
            self.macros.set(name.text, None);
            self.define(name, &[Token::new(TokenKind::Number, Symbol::intern("1"), span)]);
        }
    }

    fn visibility(&mut self, span: Span, words: &[&str]) -> Obeyed {
        let stack = &mut self.pragmas.visibilities;
        match words {
            ["push", "(", "default", ")"] => stack.push(Visibility::Default),
            ["push", "(", "protected", ")"] => stack.push(Visibility::Protected),
            ["push", "(", "hidden" | "internal", ")"] => stack.push(Visibility::Hidden),
            ["pop"] => stack.pop().map(drop)?,
            _ => return None,
        }
        let pragma = Pragma::Visibility(stack.last().copied());
        self.emit(pragma, Symbol::intern("#pragma GCC visibility"), span)
    }

    fn diagnostic_pragma(&mut self, words: &[&str]) -> Obeyed {
        self.govern_warnings();
        let Pragmas { policy, saved_policies, .. } = &mut self.pragmas;
        match words {
            ["push"] => saved_policies.push(policy.clone()),
            ["pop"] => *policy = saved_policies.pop().flatten(),
            [action, option] => {
                let name = option.strip_prefix("\"-W")?.strip_suffix('"')?;
                let prefixes: &[&str] = match *action {
                    "ignored" => &["no-"],
                    "warning" => &["", "no-error="],
                    "error" => &["error="],
                    _ => return None,
                };
                let policy = policy.get_or_insert_with(|| self.diagnostics.policy().clone());
                for prefix in prefixes {
                    policy.apply(&format!("-W{prefix}{name}"));
                }
            }
            _ => return None,
        }
        Some(())
    }

    /// Tells the sink which policy holds for the tokens put out since it last changed.
    pub fn govern_warnings(&mut self) {
        let tokens = &self.output.tokens[self.pragmas.policy_start..];
        if let Some(policy) = self.pragmas.policy.as_ref().filter(|_| !tokens.is_empty()) {
            self.diagnostics.govern(tokens.iter().map(|token| token.span), policy.clone());
        }
        self.pragmas.policy_start = self.output.tokens.len();
    }
}

/// Adds strings and numbers with commas between them, which may be in parentheses.
fn add_options(list: &mut Vec<String>, operand: &[Token]) -> Obeyed {
    for option in without_parentheses(operand).split(|token| token.is(Punct::Comma)) {
        let option = match option {
            [level] if level.kind == TokenKind::Number => level.text.to_string(),
            strings => text_of(strings)?,
        };
        // Only an option's last mention counts, so repeating a pragma does not grow the list.
        list.retain(|earlier| *earlier != option);
        list.push(option);
    }
    Some(())
}

fn without_parentheses(tokens: &[Token]) -> &[Token] {
    match tokens {
        [open, inside @ .., close] if open.is(Punct::LeftParen) && close.is(Punct::RightParen) => {
            inside
        }
        _ => tokens,
    }
}

/// The text of adjacent string literals, which may be in parentheses.
fn text_of(tokens: &[Token]) -> Option<String> {
    let strings = without_parentheses(tokens);
    if strings.is_empty() || strings.iter().any(|token| token.kind != TokenKind::String) {
        return None;
    }
    let bytes: Vec<u8> = strings.iter().flat_map(|&string| unquote(string)).collect();
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

/// Whether this is a pragma that we lack, and without which a program would mean something else.
fn changes_meaning(words: &[&str]) -> bool {
    match words {
        ["scalar_storage_order", "default"] | ["scalar_storage_order", "little", ..] => false,
        ["weak", _, "=", _] | ["redefine_extname" | "scalar_storage_order", ..] => true,
        ["STDC", "FENV_ROUND", direction] => *direction != "FE_DYNAMIC",
        ["STDC", "FLOAT_CONST_DECIMAL64", "ON"] => true,
        ["GCC", "pch_preprocess", ..] => true,
        _ => false,
    }
}
