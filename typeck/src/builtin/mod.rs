//! Builtins: what looks like a call, and is known to the compiler by name.
//!
//! A name is first sorted into a [`Known`] family, which also answers `__has_builtin`. Few builtins
//! need an operation of their own. Most become a constant, a call of the library, or ordinary C.

mod atomic;
mod float;
mod integer;
pub mod library;
mod locked;
mod overflow;
mod processor;
mod query;
mod shuffle;
mod variadic;
mod vector;

pub use query::unknown_size;

use glass_parser::ast::{self, Name};
use glass_source::{Span, Symbol};
use glass_target::instructions::Instruction;

use crate::checker::{Checker, Entity};
use crate::expression::{Operand, Purpose};
use crate::hir::{Asm, Builtin, Expr, ExprKind, Place, Stmt, StmtKind};
use crate::types::{Qualifiers, Type, TypeKind};

/// The families of builtins.
#[derive(Clone, Copy)]
enum Known {
    Plain(&'static str),
    Variadic(&'static str),
    Processor(&'static str),
    Machine(Instruction),
    Shuffle(&'static str),
    Vector(vector::Operation),
    Integer(integer::Operation),
    Float(float::Operation),
    Atomic(atomic::Operation),
    Library(&'static str),
}

const PLAIN: &str = "alloca assume_aligned choose_expr classify_type constant_p \
    dynamic_object_size expect expect_with_probability extract_return_addr frame_address \
    ia32_pause object_size prefetch return_address thread_pointer trap unreachable \
    __clear_cache";

/// The builtins that take a type, and so are the parser's to recognize.
const SYNTAX: [&str; 4] = [
    "__builtin_convertvector",
    "__builtin_offsetof",
    "__builtin_types_compatible_p",
    "__builtin_va_arg",
];

/// The answer to `__has_builtin`.
pub fn has_builtin(name: &str) -> bool {
    recognize(name).is_some() || SYNTAX.contains(&name)
}

fn recognize(name: &str) -> Option<Known> {
    let Some(name) = name.strip_prefix("__builtin_") else {
        return atomic::recognize(name).map(Known::Atomic);
    };
    let find = |list: &'static str| list.split(' ').find(|&entry| entry == name);
    (find(PLAIN).map(Known::Plain))
        .or_else(|| find(variadic::NAMES).map(Known::Variadic))
        .or_else(|| find(processor::NAMES).map(Known::Processor))
        .or_else(|| Instruction::named(name.strip_prefix("x86_")?).map(Known::Machine))
        .or_else(|| find(shuffle::NAMES).map(Known::Shuffle))
        .or_else(|| vector::recognize(name).map(Known::Vector))
        .or_else(|| integer::recognize(name).map(Known::Integer))
        .or_else(|| float::recognize(name).map(Known::Float))
        .or_else(|| library::recognize(name).map(Known::Library))
}

/// A call of a builtin, as written.
#[derive(Clone, Copy)]
struct Call<'t> {
    name: Name,
    arguments: &'t [ast::Expr],
    span: Span,
}

impl Checker<'_> {
    /// Checks `name(arguments)`, if `name` is a builtin.
    pub fn builtin_call(
        &mut self,
        name: Name,
        arguments: &[ast::Expr],
        span: Span,
    ) -> Option<Operand> {
        let (call, text) = (Call { name, arguments, span }, name.symbol.as_str());
        let known = match recognize(text).or_else(|| self.always_expanded(name)) {
            Some(Known::Plain("choose_expr")) => {
                return Some(self.choose(call).unwrap_or(Expr::error(span).into()));
            }
            Some(known) => known,
            None if text.starts_with("__builtin_") && self.names.find(name.symbol).is_none() => {
                return Some(self.other_builtin(call).into());
            }
            None => return None,
        };
        let result = self.with_prelude(|it| {
            let result = match known {
                Known::Plain(name) => it.plain_builtin(name, call),
                Known::Variadic(name) => it.variadic_builtin(name, call),
                Known::Processor(name) => it.processor_builtin(name, call),
                Known::Machine(instruction) => it.machine_builtin(instruction, call),
                Known::Shuffle(name) => it.shuffle_builtin(name, call),
                Known::Vector(operation) => it.vector_builtin(operation, call),
                Known::Integer(operation) => it.integer_builtin(operation, call),
                Known::Float(operation) => it.float_builtin(operation, call),
                Known::Atomic(operation) => it.atomic_builtin(operation, call),
                Known::Library(name) => Some(it.library_builtin(name, call)),
            };
            result.map_or(Expr::error(span), |result| it.simplified(result.at(span)))
        });
        Some(result.into())
    }

    /// The table of the library has only the common functions. Any other needs a system header to
    /// have declared it.
    fn other_builtin(&mut self, call: Call) -> Expr {
        let text = call.name.symbol.as_str();
        let declared = self.linked.get(&Symbol::intern(&text["__builtin_".len()..]));
        match declared.copied().filter(|&id| self.globals[id].span.is_in_system_header()) {
            Some(id) => {
                let arguments = call.arguments.iter().map(|it| self.value(it)).collect();
                self.call_global(id, arguments, call.span)
            }
            None => self.invalid(call.name.span, format!("the builtin `{text}` is not supported")),
        }
    }

    /// The builtin that a library function's own name stands for. No library has `alloca`, and
    /// programs that use only these few functions of the maths library expect to link without it.
    fn always_expanded(&self, name: Name) -> Option<Known> {
        const MATHS: [&str; 4] = ["fabs", "creal", "cimag", "conj"];
        let text = name.symbol.as_str();
        let is_maths = |stem: &&str| matches!(text.strip_prefix(stem), Some("" | "f" | "l"));
        if text != "alloca" && !MATHS.iter().any(is_maths) {
            return None;
        }
        let is_the_librarys = match self.names.find(name.symbol) {
            None => text == "alloca",
            Some((Entity::Global(id), span)) => {
                self.globals[id].definition.is_none()
                    && (text == "alloca" || span.is_in_system_header())
            }
            Some(_) => false,
        };
        recognize(&format!("__builtin_{text}")).filter(|_| is_the_librarys)
    }

    /// The arguments, of which there must be `N`.
    fn written<'t, const N: usize>(&mut self, call: Call<'t>) -> Option<&'t [ast::Expr; N]> {
        self.counted(call, N)?.try_into().ok()
    }

    /// The arguments, of which there must be `count`.
    fn counted<'t>(&mut self, call: Call<'t>, count: usize) -> Option<&'t [ast::Expr]> {
        let (name, given) = (call.name.symbol, call.arguments.len());
        if given != count {
            let plural = if count == 1 { "" } else { "s" };
            self.error(call.span, format!("`{name}` takes {count} argument{plural}, not {given}"));
            return None;
        }
        Some(call.arguments)
    }

    /// The values of the arguments, of which there must be `N`.
    fn values<const N: usize>(&mut self, call: Call) -> Option<[Expr; N]> {
        let values = self.written::<N>(call)?.each_ref().map(|argument| self.value(argument));
        values.iter().all(|value| !value.ty.is_error()).then_some(values)
    }

    /// The arguments, converted as for a function with these parameters.
    fn converted<const N: usize>(
        &mut self,
        call: Call,
        parameters: [Type; N],
    ) -> Option<[Expr; N]> {
        let mut number = 0;
        Some(self.values::<N>(call)?.map(|value| {
            number += 1;
            self.coerce(value, parameters[number - 1], Purpose::Argument(number))
        }))
    }

    fn plain_builtin(&mut self, name: &str, call: Call) -> Option<Expr> {
        let target = self.types.qualified(Type::VOID, Qualifiers::CONST | Qualifiers::VOLATILE);
        let (pointer, any_pointer) = (self.types.void_pointer(), self.types.pointer_to(target));
        let node = |builtin, arguments: &[Expr], ty| {
            Expr::builtin(builtin, arguments.to_vec(), ty, call.span)
        };
        Some(match name {
            "alloca" => node(Builtin::Alloca, &self.converted(call, [Type::SIZE])?, pointer),
            "trap" => node(Builtin::Trap, &self.converted(call, [])?, Type::VOID),
            "unreachable" => node(Builtin::Unreachable, &self.converted(call, [])?, Type::VOID),
            "ia32_pause" => {
                self.converted(call, []).map(|[]| instruction("pause", None, call.span))?
            }
            "thread_pointer" => {
                let ([], result) = (self.converted(call, [])?, self.temporary(pointer, call.span));
                instruction("movq %%fs:0, %0", Some(result), call.span)
            }
            // The x86 keeps its instruction cache coherent by itself.
            "__clear_cache" => {
                let [start, end] = self.converted(call, [any_pointer; 2])?;
                start.then(end).then(Expr::nothing(call.span))
            }
            "frame_address" => {
                self.own_frame(call).map(|()| node(Builtin::FrameAddress, &[], pointer))?
            }
            "return_address" => {
                self.own_frame(call).map(|()| node(Builtin::ReturnAddress, &[], pointer))?
            }
            "prefetch" => {
                node(Builtin::Prefetch, &self.converted(call.first(1), [any_pointer])?, Type::VOID)
            }
            "assume_aligned" | "extract_return_addr" => {
                let [address] = self.converted(call.first(1), [any_pointer])?;
                self.convert(address, pointer)
            }
            "expect" | "expect_with_probability" => {
                let [value, expected] = self.converted(call.first(2), [Type::LONG; 2])?;
                match self.known_integer(&expected) {
                    Some(_) => Expr::builtin(
                        Builtin::Expect,
                        vec![value, self.folded(expected)],
                        Type::LONG,
                        call.span,
                    ),
                    None => expected.then(value),
                }
            }
            "constant_p" => self.constant_p(call)?,
            "classify_type" => self
                .values(call)
                .map(|[it]| Expr::integer(self.type_class(it.ty), Type::INT, call.span))?,
            _ => self.object_size(call, name == "dynamic_object_size")?,
        })
    }

    /// `__builtin_choose_expr(condition, first, second)` is one of the two, with its own type.
    fn choose(&mut self, call: Call) -> Option<Operand> {
        let [condition, first, second] = self.written(call)?;
        let (condition, _) = self.integer_constant(condition, "the first argument")?;
        let (first, second) = (self.operand(first), self.operand(second));
        Some(if condition != 0 { first } else { second })
    }

    fn own_frame(&mut self, call: Call) -> Option<()> {
        let [level] = self.written(call)?;
        if self.integer_constant(level, "the number of a frame")?.0 != 0 {
            self.error(level.span, "only frame 0, the function's own, is supported");
        }
        Some(())
    }

    /// The numbers are those of GNU C.
    fn type_class(&self, ty: Type) -> i32 {
        match self.types.kind(ty) {
            TypeKind::Integer(_) | TypeKind::Enum(_) => 1,
            TypeKind::Pointer(_) => 5,
            TypeKind::Float(_) => 8,
            TypeKind::Complex(_) => 9,
            TypeKind::Record(id)
                if self.types.records[id].kind == crate::types::RecordKind::Struct =>
            {
                12
            }
            TypeKind::Record(_) => 13,
            _ => 0,
        }
    }
}

/// `({ asm volatile (text : "=r"(result)); result; })`
fn instruction(text: &str, result: Option<Place>, span: Span) -> Expr {
    let outputs = result.iter().map(|place| ("=r".to_owned(), place.clone())).collect();
    let asm = Asm {
        template: text.to_owned(),
        is_extended: true,
        is_volatile: true,
        outputs,
        ..Asm::default()
    };
    let statements = vec![Stmt { kind: StmtKind::Asm(Box::new(asm)), span }];
    let value = result.map_or(Expr::nothing(span), Place::load);
    let ty = value.ty;
    Expr::new(ExprKind::Statements(statements, Box::new(value)), ty, span)
}

impl Call<'_> {
    /// The same call without the arguments past `count`, which are only hints.
    fn first(self, count: usize) -> Self {
        Call { arguments: &self.arguments[..count.min(self.arguments.len())], ..self }
    }
}
