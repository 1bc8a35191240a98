//! What `x.name` means, and which interfaces a type satisfies.
//!
//! The fields and methods of an embedded field are promoted to the struct around it. So the search
//! goes breadth first through the embedded fields: the shallowest match wins, and two at one depth
//! are no match at all.

use glass_source::Symbol;
use rustc_hash::FxHashSet;

use crate::hir::FuncId;
use crate::{Shape, Type};

/// A method that was declared for a type.
#[derive(Clone, Copy, Debug)]
pub struct Method {
    pub name: Symbol,
    pub func: FuncId,
    /// Its type, without the receiver.
    pub ty: Type,
    /// Whether its receiver is `*T` and not `T`.
    pub takes_pointer: bool,
}

/// What a name can select.
#[derive(Clone, Copy, Debug)]
pub enum Member {
    Field(usize),
    Method(Method),
    /// A method of an interface, with its type.
    Abstract(Type),
}

/// A member, and the way to it.
#[derive(Clone, Debug)]
pub struct Selection {
    /// The embedded fields to go through.
    pub path: Vec<usize>,
    pub member: Member,
    /// Whether a pointer is followed on the way, so that what is reached has an address.
    pub is_indirect: bool,
    /// The type that has the member.
    pub owner: Type,
}

impl Type {
    /// The field or method with this name.
    pub fn select(self, name: Symbol) -> Option<Selection> {
        let mut level = vec![(self, Vec::new(), false)];
        let mut seen = FxHashSet::default();
        while !level.is_empty() {
            let (mut found, mut deeper) = (Vec::new(), Vec::new());
            for (ty, path, was_indirect) in &level {
                let target = ty.pointee().filter(|target| !target.is_interface());
                let (owner, is_indirect) =
                    (target.unwrap_or(*ty), *was_indirect || target.is_some());
                let selection =
                    |member| Selection { path: path.clone(), member, is_indirect, owner };
                found.extend(owner.own_member(name).map(selection));
                let Shape::Struct(fields) = owner.shape() else { continue };
                for (index, field) in fields.iter().enumerate().filter(|(_, it)| it.is_embedded) {
                    deeper.push((field.ty, [&path[..], &[index]].concat(), is_indirect));
                }
            }
            if !found.is_empty() {
                return found.pop().filter(|_| found.is_empty());
            }
            seen.extend(level.iter().map(|(ty, ..)| *ty));
            deeper.retain(|(ty, ..)| !seen.contains(ty));
            level = deeper;
        }
        None
    }

    pub(crate) fn own_member(self, name: Symbol) -> Option<Member> {
        let declared = self.named().and_then(|named| {
            let methods = named.methods.lock().expect("the checker has not panicked");
            methods.iter().find(|method| method.name == name).copied()
        });
        declared.map(Member::Method).or_else(|| match self.shape() {
            Shape::Struct(fields) => {
                fields.iter().position(|it| it.name == name).map(Member::Field)
            }
            Shape::Interface(methods) => {
                methods.iter().find(|it| it.0 == name).map(|it| Member::Abstract(it.1))
            }
            _ => None,
        })
    }

    /// A method of this name and type, if it can be called on a value that has no address.
    pub fn method(self, name: Symbol, ty: Type) -> Option<Selection> {
        self.select(name).filter(|selection| match selection.member {
            Member::Method(method) => {
                method.ty == ty && (selection.is_indirect || !method.takes_pointer)
            }
            Member::Abstract(its) => its == ty,
            Member::Field(_) => false,
        })
    }

    /// The methods that an interface asks for.
    pub fn required_methods(self) -> &'static [(Symbol, Type)] {
        if let Shape::Interface(methods) = self.shape() { methods } else { &[] }
    }

    /// The first method that keeps this type from satisfying an interface.
    pub fn missing_method(self, interface: Type) -> Option<(Symbol, Type)> {
        interface
            .required_methods()
            .iter()
            .copied()
            .find(|&(name, ty)| self.method(name, ty).is_none())
    }
}
