//! Types as text, in C's own inside-out syntax.
//!
//! The declarator grows outward from the name while we walk inward to the base type: a pointer
//! puts a star before it, an array or a function puts brackets after it, and parentheses step in
//! where the star would otherwise bind less tightly. So "pointer to array of 3 int" goes
//! `*`, `(*)[3]`, `int (*)[3]`.

use super::{Length, Qualifiers, Signature, Type, TypeKind, Types};

impl Types {
    /// `ty` as the program wrote it, typedef names included.
    pub fn display(&self, ty: Type) -> String {
        self.declaration(ty, "")
    }

    /// A declaration of `name` with type `ty`.
    pub fn declaration(&self, ty: Type, name: &str) -> String {
        self.spell(ty, name.to_owned(), true)
    }

    /// `ty` in quotes for a message, followed by what its typedef names hide, if anything.
    pub fn describe(&self, ty: Type) -> String {
        let (written, resolved) = (self.display(ty), self.spell(ty, String::new(), false));
        if written == resolved || resolved.contains("<anonymous>") {
            format!("`{written}`")
        } else {
            format!("`{written}` (that is, `{resolved}`)")
        }
    }

    fn spell(&self, ty: Type, declarator: String, keep_typedefs: bool) -> String {
        if let Some(id) = ty.typedef.filter(|_| keep_typedefs) {
            let typedef = &self.typedefs[id];
            let added = ty.qualifiers.without(typedef.ty.qualifiers);
            return join(&join(&added.to_string(), typedef.name.as_str()), &declarator);
        }
        let qualifiers = ty.qualifiers.to_string();
        let tagged = |keyword: &str, tag: Option<glass_source::Symbol>| {
            tag.map_or(format!("{keyword} <anonymous>"), |tag| format!("{keyword} {tag}"))
        };
        let base = match self.kind(ty) {
            TypeKind::Pointer(pointee) => {
                let declarator = format!("*{}", join(&qualifiers, &declarator));
                return self.spell(pointee, declarator, keep_typedefs);
            }
            TypeKind::Array(element, length) => {
                let declarator = format!("{}[{length}]", parenthesize(declarator));
                return self.spell(element, declarator, keep_typedefs);
            }
            TypeKind::Function(id) => {
                let signature = &self.signatures[id];
                let parameters = self.spell_parameters(signature, keep_typedefs);
                let declarator = format!("{}({parameters})", parenthesize(declarator));
                return self.spell(signature.result, declarator, keep_typedefs);
            }
            TypeKind::Error => "<error>".to_owned(),
            TypeKind::Void => "void".to_owned(),
            TypeKind::Integer(kind) => kind.name().to_owned(),
            TypeKind::Float(kind) => kind.name().to_owned(),
            TypeKind::Complex(kind) => format!("_Complex {}", kind.name()),
            TypeKind::Vector(lane, count) => format!("__vector({count}) {}", self.display(lane)),
            TypeKind::Record(id) => tagged(self.records[id].kind.keyword(), self.records[id].tag),
            TypeKind::Enum(id) => tagged("enum", self.enums[id].tag),
        };
        join(&join(&qualifiers, &base), &declarator)
    }

    fn spell_parameters(&self, signature: &Signature, keep_typedefs: bool) -> String {
        let spell = |&ty: &Type| self.spell(ty, String::new(), keep_typedefs);
        let mut parameters: Vec<String> = signature.parameters.iter().map(spell).collect();
        if signature.is_variadic {
            parameters.push("...".to_owned());
        } else if signature.has_prototype && parameters.is_empty() {
            parameters.push("void".to_owned());
        }
        parameters.join(", ")
    }
}

fn join(left: &str, right: &str) -> String {
    let is_tight = left.is_empty() || right.is_empty() || right.starts_with('[');
    format!("{left}{}{right}", if is_tight { "" } else { " " })
}

fn parenthesize(declarator: String) -> String {
    if declarator.starts_with('*') { format!("({declarator})") } else { declarator }
}

impl std::fmt::Display for Length {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Length::Unknown => Ok(()),
            Length::Fixed(length) => write!(f, "{length}"),
            Length::Variable(_) | Length::Unspecified => f.write_str("*"),
        }
    }
}

impl std::fmt::Display for Qualifiers {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let all = [
            (Qualifiers::CONST, "const"),
            (Qualifiers::VOLATILE, "volatile"),
            (Qualifiers::RESTRICT, "restrict"),
            (Qualifiers::ATOMIC, "_Atomic"),
        ];
        let present = all.into_iter().filter(|&(qualifier, _)| self.contains(qualifier));
        f.write_str(&present.map(|(_, keyword)| keyword).collect::<Vec<_>>().join(" "))
    }
}
