//! The terminals of the grammar: what each token counts as.
//!
//! To the preprocessor `while` is a name like any other, and a macro may be called that. So
//! keywords are recognized only here, after expansion. Which words are keywords depends on the
//! dialect, and most have a second spelling with underscores that works in every dialect.

use glass_lexer::{Edition, Punct, Standard, Token, TokenKind};

use crate::ast::{RecordKind, StorageClass, TypeKeyword};

/// The class of a token, as the grammar sees it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Terminal {
    Identifier,
    Number,
    Character,
    String,
    Punct(Punct),
    /// A token that the grammar has no place for.
    Stray,
    End,

    Type(TypeKeyword),
    Record(RecordKind),
    Enum,
    Typeof,
    TypeofUnqualified,
    AutoType,
    /// Any storage class but `static`, which has a second use in array declarators.
    Storage(StorageClass),
    Static,
    Const,
    Volatile,
    Restrict,
    Atomic,
    Inline,
    Noreturn,
    Alignas,
    Attribute,
    StaticAssert,

    If,
    Else,
    Switch,
    Case,
    Default,
    While,
    Do,
    For,
    Goto,
    Continue,
    Break,
    Return,
    Asm,
    LocalLabel,

    Sizeof,
    Alignof,
    Generic,
    True,
    False,
    Nullptr,
    Real,
    Imaginary,
    VaArg,
    ConvertVector,
    Offsetof,
    TypesCompatible,
    /// `__extension__`, which changes no meaning. The cursor skips it.
    Extension,
}

impl Terminal {
    /// What `token` is in the dialect `standard`.
    pub fn of(token: &Token, standard: Standard) -> Terminal {
        match token.kind {
            TokenKind::Identifier => {
                let word = token.text.as_str();
                keyword(word)
                    .or_else(|| type_keyword(word).map(Terminal::Type))
                    .or_else(|| dialect_keyword(word, standard))
                    .unwrap_or(Terminal::Identifier)
            }
            TokenKind::Number => Terminal::Number,
            TokenKind::Character => Terminal::Character,
            TokenKind::String => Terminal::String,
            TokenKind::Punct(punct) => Terminal::Punct(punct),
            TokenKind::Pragma(_) | TokenKind::Other => Terminal::Stray,
            TokenKind::End => Terminal::End,
        }
    }

    /// Whether this keyword starts a type specifier.
    pub fn is_type_specifier(self) -> bool {
        use Terminal::*;
        matches!(self, Type(_) | Record(_) | Enum | Typeof | TypeofUnqualified | AutoType)
    }

    /// Whether this keyword starts a declaration specifier of any kind.
    pub fn is_specifier(self) -> bool {
        use Terminal::*;
        self.is_type_specifier()
            || matches!(self, Storage(_) | Static | Inline | Noreturn | Alignas)
            || matches!(self, Const | Volatile | Restrict | Atomic)
    }
}

/// The words that are reserved in every dialect, other than those that name types.
fn keyword(word: &str) -> Option<Terminal> {
    Some(match word {
        "struct" => Terminal::Record(RecordKind::Struct),
        "union" => Terminal::Record(RecordKind::Union),
        "enum" => Terminal::Enum,
        "__typeof__" | "__typeof" => Terminal::Typeof,
        "__typeof_unqual__" | "__typeof_unqual" => Terminal::TypeofUnqualified,
        "__auto_type" => Terminal::AutoType,
        "typedef" => Terminal::Storage(StorageClass::Typedef),
        "extern" => Terminal::Storage(StorageClass::Extern),
        "auto" => Terminal::Storage(StorageClass::Auto),
        "register" => Terminal::Storage(StorageClass::Register),
        "_Thread_local" | "__thread" => Terminal::Storage(StorageClass::ThreadLocal),
        "static" => Terminal::Static,
        "const" | "__const__" | "__const" => Terminal::Const,
        "volatile" | "__volatile__" | "__volatile" => Terminal::Volatile,
        "__restrict__" | "__restrict" => Terminal::Restrict,
        "_Atomic" => Terminal::Atomic,
        "__inline__" | "__inline" => Terminal::Inline,
        "_Noreturn" => Terminal::Noreturn,
        "_Alignas" => Terminal::Alignas,
        "__attribute__" | "__attribute" => Terminal::Attribute,
        "_Static_assert" => Terminal::StaticAssert,
        "if" => Terminal::If,
        "else" => Terminal::Else,
        "switch" => Terminal::Switch,
        "case" => Terminal::Case,
        "default" => Terminal::Default,
        "while" => Terminal::While,
        "do" => Terminal::Do,
        "for" => Terminal::For,
        "goto" => Terminal::Goto,
        "continue" => Terminal::Continue,
        "break" => Terminal::Break,
        "return" => Terminal::Return,
        "__asm__" | "__asm" => Terminal::Asm,
        "__label__" => Terminal::LocalLabel,
        "sizeof" => Terminal::Sizeof,
        "_Alignof" | "__alignof__" | "__alignof" => Terminal::Alignof,
        "_Generic" => Terminal::Generic,
        "__real__" | "__real" => Terminal::Real,
        "__imag__" | "__imag" => Terminal::Imaginary,
        "__builtin_va_arg" => Terminal::VaArg,
        "__builtin_convertvector" => Terminal::ConvertVector,
        "__builtin_offsetof" => Terminal::Offsetof,
        "__builtin_types_compatible_p" => Terminal::TypesCompatible,
        "__extension__" => Terminal::Extension,
        _ => return None,
    })
}

fn type_keyword(word: &str) -> Option<TypeKeyword> {
    Some(match word {
        "void" => TypeKeyword::Void,
        "_Bool" => TypeKeyword::Bool,
        "char" => TypeKeyword::Char,
        "short" => TypeKeyword::Short,
        "int" => TypeKeyword::Int,
        "long" => TypeKeyword::Long,
        "__int128" | "__int128__" => TypeKeyword::Int128,
        "signed" | "__signed__" | "__signed" => TypeKeyword::Signed,
        "unsigned" => TypeKeyword::Unsigned,
        "float" => TypeKeyword::Float,
        "double" => TypeKeyword::Double,
        "_Complex" | "__complex__" | "__complex" => TypeKeyword::Complex,
        "_Float16" => TypeKeyword::Float16,
        "_Float32" => TypeKeyword::Float32,
        "_Float64" => TypeKeyword::Float64,
        "_Float128" | "__float128" => TypeKeyword::Float128,
        "_Float32x" => TypeKeyword::Float32x,
        "_Float64x" | "__float80" => TypeKeyword::Float64x,
        _ => return None,
    })
}

/// The words that a program in an older or stricter dialect may use as names.
fn dialect_keyword(word: &str, standard: Standard) -> Option<Terminal> {
    let (c99, c23) = (standard.has(Edition::C99), standard.has(Edition::C23));
    Some(match word {
        "asm" if standard.gnu => Terminal::Asm,
        "inline" if standard.gnu || c99 => Terminal::Inline,
        "restrict" if c99 => Terminal::Restrict,
        "typeof" if standard.gnu || c23 => Terminal::Typeof,
        "typeof_unqual" if c23 => Terminal::TypeofUnqualified,
        "bool" if c23 => Terminal::Type(TypeKeyword::Bool),
        "true" if c23 => Terminal::True,
        "false" if c23 => Terminal::False,
        "nullptr" if c23 => Terminal::Nullptr,
        "alignas" if c23 => Terminal::Alignas,
        "alignof" if c23 => Terminal::Alignof,
        "static_assert" if c23 => Terminal::StaticAssert,
        "thread_local" if c23 => Terminal::Storage(StorageClass::ThreadLocal),
        "constexpr" if c23 => Terminal::Storage(StorageClass::Constexpr),
        _ => return None,
    })
}

/// A punctuator's terminal, as a value or a pattern: `T![;]`, `T![+=]`, `T!['(']`.
macro_rules! T {
    [@$name:ident] => { $crate::terminal::Terminal::Punct(glass_lexer::Punct::$name) };
    ['('] => { T![@LeftParen] };
    [')'] => { T![@RightParen] };
    ['['] => { T![@LeftBracket] };
    [']'] => { T![@RightBracket] };
    ['{'] => { T![@LeftBrace] };
    ['}'] => { T![@RightBrace] };
    [.] => { T![@Dot] };
    [->] => { T![@Arrow] };
    [++] => { T![@PlusPlus] };
    [--] => { T![@MinusMinus] };
    [&] => { T![@Amp] };
    [*] => { T![@Star] };
    [+] => { T![@Plus] };
    [-] => { T![@Minus] };
    [~] => { T![@Tilde] };
    [!] => { T![@Bang] };
    [/] => { T![@Slash] };
    [%] => { T![@Percent] };
    [<<] => { T![@LessLess] };
    [>>] => { T![@GreaterGreater] };
    [<] => { T![@Less] };
    [>] => { T![@Greater] };
    [<=] => { T![@LessEqual] };
    [>=] => { T![@GreaterEqual] };
    [==] => { T![@EqualEqual] };
    [!=] => { T![@BangEqual] };
    [^] => { T![@Caret] };
    [|] => { T![@Pipe] };
    [&&] => { T![@AmpAmp] };
    [||] => { T![@PipePipe] };
    [?] => { T![@Question] };
    [:] => { T![@Colon] };
    [;] => { T![@Semicolon] };
    [...] => { T![@Ellipsis] };
    [=] => { T![@Equal] };
    [*=] => { T![@StarEqual] };
    [/=] => { T![@SlashEqual] };
    [%=] => { T![@PercentEqual] };
    [+=] => { T![@PlusEqual] };
    [-=] => { T![@MinusEqual] };
    [<<=] => { T![@LessLessEqual] };
    [>>=] => { T![@GreaterGreaterEqual] };
    [&=] => { T![@AmpEqual] };
    [^=] => { T![@CaretEqual] };
    [|=] => { T![@PipeEqual] };
    [,] => { T![@Comma] };
}
pub(crate) use T;
