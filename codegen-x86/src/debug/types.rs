//! The entries for types. All are made first and filled in afterwards, because they form cycles.

use gimli::write::AttributeValue::{self, FlagPresent, Sdata, Udata};
use gimli::write::{Expression, UnitEntryId};
use gimli::{DwAte, DwTag, constants as dw};
use glass_source::Symbol;
use glass_ssa::debug::{Encoding, Length, Member, Qualifier, Size, Type, TypeId};
use rustc_hash::FxHashMap;

use super::Notes;
use super::entries::{Unit, push_address};

/// What is known of each function's frame, by the function's name.
type Frames<'a> = FxHashMap<Symbol, &'a Notes>;

impl Unit<'_> {
    pub fn add_types(&mut self, frames: &Frames) {
        let root = self.dwarf.unit.root();
        let entries = self.info.types.iter().map(|ty| Some(self.dwarf.unit.add(root, tag(ty)?)));
        self.types = entries.collect();
        for (id, ty) in self.info.types.iter_enumerated() {
            if let Some(entry) = self.types[id] {
                self.fill_type(entry, ty, frames);
            }
        }
    }

    fn fill_type(&mut self, entry: UnitEntryId, ty: &Type, frames: &Frames) {
        match *ty {
            Type::Void => {}
            Type::Base { name, size, encoding } => {
                self.set_name(entry, Some(name));
                self.set(entry, dw::DW_AT_byte_size, Udata(size));
                self.set(entry, dw::DW_AT_encoding, AttributeValue::Encoding(code(encoding)));
            }
            Type::Pointer(inner) | Type::Qualified(_, inner) => self.set_type(entry, inner),
            Type::Named(name, meaning) => {
                self.set_name(entry, Some(name));
                self.set_type(entry, meaning);
            }
            Type::Array(element, length) => {
                self.set_type(entry, element);
                let indices = self.dwarf.unit.add(entry, dw::DW_TAG_subrange_type);
                if let Some(count) = count(length, frames) {
                    self.set(indices, dw::DW_AT_count, count);
                }
            }
            Type::Record { name, size, ref members, .. } => {
                self.set_name(entry, name);
                match size {
                    Some(size) => self.set(entry, dw::DW_AT_byte_size, Udata(size)),
                    None => self.set(entry, dw::DW_AT_declaration, FlagPresent),
                }
                members.iter().for_each(|member| self.add_member(entry, member));
            }
            Type::Enum { name, underlying, size, ref values } => {
                self.set_name(entry, name);
                self.set_type(entry, underlying);
                self.set(entry, dw::DW_AT_byte_size, Udata(size));
                values.iter().for_each(|&(name, value)| self.add_enumerator(entry, name, value));
            }
            Type::Function { result, ref parameters, is_variadic } => {
                self.set_type(entry, result);
                self.add_parameters(entry, parameters.as_deref(), is_variadic);
            }
        }
    }

    fn add_parameters(
        &mut self,
        entry: UnitEntryId,
        parameters: Option<&[TypeId]>,
        is_variadic: bool,
    ) {
        self.set(entry, dw::DW_AT_prototyped, AttributeValue::Flag(parameters.is_some()));
        for &ty in parameters.unwrap_or_default() {
            let parameter = self.dwarf.unit.add(entry, dw::DW_TAG_formal_parameter);
            self.set_type(parameter, ty);
        }
        if is_variadic {
            self.dwarf.unit.add(entry, dw::DW_TAG_unspecified_parameters);
        }
    }

    fn add_member(&mut self, record: UnitEntryId, member: &Member) {
        let entry = self.dwarf.unit.add(record, dw::DW_TAG_member);
        self.set_name(entry, member.name);
        self.set_type(entry, member.ty);
        let Some((shift, width)) = member.bits else {
            return self.set(entry, dw::DW_AT_data_member_location, Udata(member.offset));
        };
        self.set(entry, dw::DW_AT_data_bit_offset, Udata(8 * member.offset + u64::from(shift)));
        self.set(entry, dw::DW_AT_bit_size, Udata(width.into()));
    }

    fn add_enumerator(&mut self, enumeration: UnitEntryId, name: Symbol, value: i128) {
        let entry = self.dwarf.unit.add(enumeration, dw::DW_TAG_enumerator);
        self.set_name(entry, Some(name));
        let value = u64::try_from(value).map_or(Sdata(value as i64), Udata);
        self.set(entry, dw::DW_AT_const_value, value);
    }
}

/// The number of an array's elements, or a program that computes it.
fn count(length: Length, frames: &Frames) -> Option<AttributeValue> {
    let (function, sizes) = match length {
        Length::Unknown => return None,
        Length::Fixed(count) => return Some(Udata(count)),
        Length::Computed { function, array, element } => (function, [array, element]),
    };
    let mut program = Expression::new();
    for size in sizes {
        match size {
            Size::Fixed(bytes) => program.op_constu(bytes),
            Size::Stored(slot) => {
                push_address(&mut program, slot, frames.get(&function)?)?;
                program.op_deref();
            }
        }
    }
    program.op(dw::DW_OP_div);
    Some(AttributeValue::Exprloc(program))
}

fn tag(ty: &Type) -> Option<DwTag> {
    Some(match ty {
        Type::Void => return None,
        Type::Base { .. } => dw::DW_TAG_base_type,
        Type::Pointer(_) => dw::DW_TAG_pointer_type,
        Type::Named(..) => dw::DW_TAG_typedef,
        Type::Qualified(Qualifier::Constant, _) => dw::DW_TAG_const_type,
        Type::Qualified(Qualifier::Volatile, _) => dw::DW_TAG_volatile_type,
        Type::Qualified(Qualifier::Restrict, _) => dw::DW_TAG_restrict_type,
        Type::Qualified(Qualifier::Atomic, _) => dw::DW_TAG_atomic_type,
        Type::Array(..) => dw::DW_TAG_array_type,
        Type::Record { is_union: false, .. } => dw::DW_TAG_structure_type,
        Type::Record { is_union: true, .. } => dw::DW_TAG_union_type,
        Type::Enum { .. } => dw::DW_TAG_enumeration_type,
        Type::Function { .. } => dw::DW_TAG_subroutine_type,
    })
}

fn code(encoding: Encoding) -> DwAte {
    match encoding {
        Encoding::Boolean => dw::DW_ATE_boolean,
        Encoding::Signed => dw::DW_ATE_signed,
        Encoding::Unsigned => dw::DW_ATE_unsigned,
        Encoding::SignedCharacter => dw::DW_ATE_signed_char,
        Encoding::UnsignedCharacter => dw::DW_ATE_unsigned_char,
        Encoding::Float => dw::DW_ATE_float,
        Encoding::Complex => dw::DW_ATE_complex_float,
    }
}
