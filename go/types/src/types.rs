//! Types, and how they lie in memory.
//!
//! Two types that are written out, such as `[]int` and `[]int`, are identical if their parts are.
//! Interning makes that one comparison of pointers. A declared type is identical only to itself,
//! so it is known by its address, and its definition is filled in later, which lets it mention itself.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Mutex, OnceLock};

use glass_go_syntax::ast::Direction;
use glass_source::Symbol;
use internment::Intern;

use crate::Method;

/// A type.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type(Intern<Shape>);

/// What a type is made of.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Basic(Basic),
    /// The type of a constant that has none yet, with the one that it gets by default.
    Untyped(Basic),
    /// The type of `nil`.
    Nil,
    Named(&'static Named),
    Pointer(Type),
    Slice(Type),
    Array(u64, Type),
    Map(Type, Type),
    Chan(Direction, Type),
    Func(Signature),
    Struct(Vec<Field>),
    /// The methods, sorted by name.
    Interface(Vec<(Symbol, Type)>),
    /// The results of a call that has none or several.
    Tuple(Vec<Type>),
}

/// The predeclared types. The runtime numbers its kinds in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Basic {
    Bool,
    Int,
    Int8,
    Int16,
    Int32,
    Int64,
    Uint,
    Uint8,
    Uint16,
    Uint32,
    Uint64,
    Uintptr,
    Float32,
    Float64,
    String,
    /// An address of anything, which only the library can name.
    Pointer,
}

/// A declared type.
#[derive(Debug)]
pub struct Named {
    /// As `%T` prints it.
    pub name: String,
    pub(crate) is_library: bool,
    pub(crate) definition: OnceLock<Type>,
    pub(crate) methods: Mutex<Vec<Method>>,
}

impl PartialEq for Named {
    fn eq(&self, other: &Named) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Named {}

impl Hash for Named {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self, state);
    }
}

/// A function's type. If it is variadic, its last parameter is a slice.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Signature {
    pub params: Vec<Type>,
    pub results: Vec<Type>,
    pub is_variadic: bool,
}

impl Signature {
    /// The type of a call.
    pub fn result(&self) -> Type {
        if let [only] = self.results[..] { only } else { Shape::Tuple(self.results.clone()).into() }
    }
}

/// A field of a struct.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub name: Symbol,
    pub ty: Type,
    pub is_embedded: bool,
}

impl From<Shape> for Type {
    fn from(shape: Shape) -> Type {
        Type(Intern::new(shape))
    }
}

impl From<Basic> for Type {
    fn from(basic: Basic) -> Type {
        Shape::Basic(basic).into()
    }
}

impl Type {
    /// The type of a call without results.
    pub fn void() -> Type {
        Shape::Tuple(Vec::new()).into()
    }

    /// `interface{}`
    pub fn any() -> Type {
        Shape::Interface(Vec::new()).into()
    }

    /// `*self`
    pub fn pointer(self) -> Type {
        Shape::Pointer(self).into()
    }

    /// Its declaration, if it has one.
    pub fn named(self) -> Option<&'static Named> {
        if let Shape::Named(named) = *self.0 { Some(named) } else { None }
    }

    /// The shape of its underlying type. One that is still being defined is an empty tuple.
    pub fn shape(self) -> &'static Shape {
        match self.0.as_ref() {
            Shape::Named(named) => {
                named.definition.get().copied().unwrap_or_else(Type::void).shape()
            }
            shape => shape,
        }
    }

    /// The predeclared type under it, or the default of an untyped constant.
    pub fn basic(self) -> Option<Basic> {
        if let Shape::Basic(it) | Shape::Untyped(it) = *self.shape() { Some(it) } else { None }
    }

    fn is_among(self, first: Basic, last: Basic) -> bool {
        self.basic().is_some_and(|basic| (first..=last).contains(&basic))
    }

    pub fn is_boolean(self) -> bool {
        self.basic() == Some(Basic::Bool)
    }

    pub fn is_integer(self) -> bool {
        self.is_among(Basic::Int, Basic::Uintptr)
    }

    pub fn is_signed(self) -> bool {
        self.is_among(Basic::Int, Basic::Int64)
    }

    pub fn is_float(self) -> bool {
        self.is_among(Basic::Float32, Basic::Float64)
    }

    pub fn is_numeric(self) -> bool {
        self.is_among(Basic::Int, Basic::Float64)
    }

    pub fn is_string(self) -> bool {
        self.basic() == Some(Basic::String)
    }

    pub fn is_untyped(self) -> bool {
        matches!(self.shape(), Shape::Untyped(_) | Shape::Nil)
    }

    pub fn is_interface(self) -> bool {
        matches!(self.shape(), Shape::Interface(_))
    }

    /// Whether a value is one pointer, which an interface can hold without a box.
    pub fn is_one_pointer(self) -> bool {
        use Shape::*;
        matches!(
            self.shape(),
            Pointer(_) | Map(..) | Chan(..) | Func(_) | Basic(self::Basic::Pointer)
        )
    }

    /// Whether `nil` is one of its values.
    pub fn has_nil(self) -> bool {
        self.is_one_pointer() || matches!(self.shape(), Shape::Slice(_) | Shape::Interface(_))
    }

    /// What it points to, if it is a pointer.
    pub fn pointee(self) -> Option<Type> {
        if let Shape::Pointer(target) = *self.shape() { Some(target) } else { None }
    }

    /// What a container holds. A string holds bytes.
    pub fn element(self) -> Type {
        use Shape::*;
        match *self.shape() {
            Pointer(it) | Slice(it) | Array(_, it) | Map(_, it) | Chan(_, it) => it,
            _ => self::Basic::Uint8.into(),
        }
    }

    /// Its parameters and results, if it is a function.
    pub fn signature(self) -> Option<&'static Signature> {
        if let Shape::Func(signature) = self.shape() { Some(signature) } else { None }
    }

    /// The types that lie directly inside a value of this one.
    pub fn parts(self) -> Vec<Type> {
        match self.shape() {
            Shape::Struct(fields) => fields.iter().map(|field| field.ty).collect(),
            Shape::Tuple(types) => types.clone(),
            Shape::Array(_, element) => vec![*element],
            _ => Vec::new(),
        }
    }

    /// Whether `==` applies.
    pub fn is_comparable(self) -> bool {
        !matches!(self.shape(), Shape::Slice(_) | Shape::Map(..) | Shape::Func(_) | Shape::Nil)
            && self.parts().into_iter().all(Type::is_comparable)
    }

    /// Whether a value can keep another alive.
    pub fn has_pointers(self) -> bool {
        self.has_nil() || self.is_string() || self.parts().into_iter().any(Type::has_pointers)
    }

    /// How many bytes a value takes.
    pub fn size(self) -> u64 {
        use Basic::*;
        match (self.shape(), self.basic()) {
            (_, Some(Bool | Int8 | Uint8)) => 1,
            (_, Some(Int16 | Uint16)) => 2,
            (_, Some(Int32 | Uint32 | Float32)) => 4,
            (Shape::Interface(_), _) | (_, Some(String)) => 16,
            (Shape::Slice(_), _) => 24,
            (Shape::Array(length, element), _) => length.saturating_mul(element.size()),
            (Shape::Struct(_) | Shape::Tuple(_), _) => {
                self.lay_out().1.next_multiple_of(self.align())
            }
            _ => 8,
        }
    }

    /// What its address is a multiple of.
    pub fn align(self) -> u64 {
        match self.shape() {
            Shape::Struct(_) | Shape::Tuple(_) | Shape::Array(..) => {
                self.parts().into_iter().map(Type::align).max().unwrap_or(1)
            }
            _ => self.size().min(8),
        }
    }

    /// The offset and the type of each field of a struct or a tuple.
    pub fn fields(self) -> Vec<(u64, Type)> {
        self.lay_out().0
    }

    fn lay_out(self) -> (Vec<(u64, Type)>, u64) {
        let (mut fields, mut end) = (Vec::new(), 0u64);
        for ty in self.parts() {
            let offset = end.next_multiple_of(ty.align());
            fields.push((offset, ty));
            end = offset + ty.size();
        }
        (fields, end)
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let braces = |items: Vec<String>| match items.is_empty() {
            true => "{}".to_string(),
            false => format!("{{ {} }}", items.join("; ")),
        };
        match &*self.0 {
            Shape::Basic(basic) => f.write_str(&format!("{basic:?}").to_lowercase()),
            Shape::Untyped(Basic::Int32) => write!(f, "untyped rune"),
            Shape::Untyped(Basic::Float64) => write!(f, "untyped float"),
            Shape::Untyped(basic) => write!(f, "untyped {}", Type::from(*basic)),
            Shape::Nil => write!(f, "nil"),
            Shape::Named(named) => f.write_str(&named.name),
            Shape::Pointer(target) => write!(f, "*{target}"),
            Shape::Slice(element) => write!(f, "[]{element}"),
            Shape::Array(length, element) => write!(f, "[{length}]{element}"),
            Shape::Map(key, element) => write!(f, "map[{key}]{element}"),
            Shape::Chan(Direction::Both, element) => write!(f, "chan {element}"),
            Shape::Chan(Direction::Send, element) => write!(f, "chan<- {element}"),
            Shape::Chan(Direction::Receive, element) => write!(f, "<-chan {element}"),
            Shape::Func(signature) => write!(f, "func{signature}"),
            Shape::Struct(fields) => {
                let spell = |field: &Field| match field.is_embedded {
                    true => field.ty.to_string(),
                    false => format!("{} {}", field.name, field.ty),
                };
                write!(f, "struct {}", braces(fields.iter().map(spell).collect()))
            }
            Shape::Interface(methods) => {
                let spell = |(name, ty): &(Symbol, Type)| {
                    let package =
                        if name.as_str().starts_with(char::is_uppercase) { "" } else { "main." };
                    format!("{package}{name}{}", &ty.to_string()["func".len()..])
                };
                write!(f, "interface {}", braces(methods.iter().map(spell).collect()))
            }
            Shape::Tuple(types) => {
                write!(f, "({})", types.iter().map(Type::to_string).collect::<Vec<_>>().join(", "))
            }
        }
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut params: Vec<String> = self.params.iter().map(Type::to_string).collect();
        if let Some(last) = params.last_mut().filter(|_| self.is_variadic) {
            last.replace_range(.."[]".len(), "...");
        }
        write!(f, "({})", params.join(", "))?;
        if self.results.is_empty() { Ok(()) } else { write!(f, " {}", self.result()) }
    }
}
