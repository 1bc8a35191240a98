//! Local variables and temporaries: where they live, and how they get their first values.

use glass_source::Span;
use glass_ssa::{Access, Align, Layout, Op, Type, Value};
use glass_typeck::hir::{Initializer, LocalId, Store};
use glass_typeck::types::{Size, Type as CType};

use crate::function::Lowering;
use crate::lifetime::Kind;
use crate::place::Location;
use crate::scope::Obligation;
use crate::types::variable_alignment;

impl<'a> Lowering<'a, '_> {
    /// The declaration of a variable. A jump may bypass it, so the slot is in the entry block.
    pub fn declare(&mut self, id: LocalId, initializer: Option<&'a Initializer>, span: Span) {
        let local = &self.source.locals[id];
        let slot = self.slot(id);
        // A cleanup names its variable again at every exit.
        let birth = self.spot().filter(|_| local.cleanup.is_none());
        self.lifetimes.confine(slot, &[Kind::Block, Kind::StatementExpression], birth);
        if self.types.is_variable_length(local.ty) {
            self.allocate_array(id, span);
        }
        if let Some(initializer) = initializer {
            self.initialize(id, initializer);
        } else {
            self.read_named_register(id, span);
        }
        if let Some(call) = &local.cleanup {
            self.scopes.owe(Obligation::Cleanup(call));
        }
    }

    /// A variable-length array is carved from the stack, and its slot only points there.
    fn allocate_array(&mut self, id: LocalId, span: Span) {
        let local = &self.source.locals[id];
        let mark = self.at(span).emit(Op::StackSave, Type::Ptr, &[]);
        self.scopes.owe(Obligation::RestoreStack(mark, span));

        let (size, slot) = (self.size_of(local.ty, span), self.slot(id));
        let align = Align::new(variable_alignment(self.types, local.ty, local.align));
        let array = self.at(span).emit(Op::Alloca(align), Type::Ptr, &[size]);
        self.at(span).store(slot, array, Access::of(Type::Ptr));
    }

    /// A compound literal lives as long as a variable would.
    pub fn literal(&mut self, id: LocalId, initializer: &'a Initializer) -> Location {
        let slot = self.slot(id);
        self.lifetimes.confine(slot, &[Kind::Block], self.spot());
        self.initialize(id, initializer)
    }

    /// Gives a variable or a compound literal its first value.
    fn initialize(&mut self, id: LocalId, initializer: &'a Initializer) -> Location {
        let span = self.source.locals[id].span;
        let object = self.variable(id, span);
        if let Some(vector) = self.vector_of_lanes(object.ty, initializer, span) {
            self.store(object, vector);
            return object;
        }
        if initializer.clears {
            let (zero, size) = (self.func.int(Type::I8, 0), self.size_of(object.ty, span));
            self.at(span).emit(
                Op::MemSet(object.access),
                Type::Void,
                &[object.address, zero, size],
            );
        }
        for Store { offset, bits, value } in &initializer.stores {
            let part = Location { bits: *bits, ..self.part(object, *offset, value.ty) };
            self.evaluate_into(value, part);
        }
        object
    }

    /// Where a local is. `span` is the text that mentions it.
    pub fn variable(&mut self, id: LocalId, span: Span) -> Location {
        let local = &self.source.locals[id];
        let mut address = self.slot(id);
        self.lifetimes.note_mention(address);
        if self.types.is_variable_length(local.ty) {
            address = self.at(span).load(Type::Ptr, address, Access::of(Type::Ptr));
        }
        let volatile = self.types.has_volatile_part(local.ty);
        let access = Access { volatile, ..Access::aligned(Align::new(local.align)) };
        Location { address, ty: local.ty, access, bits: None, span }
    }

    pub fn slot(&mut self, id: LocalId) -> Value {
        if let Some(slot) = self.slots[id] {
            return slot;
        }
        let local = &self.source.locals[id];
        let layout = match self.types.size(local.ty) {
            Size::Fixed(size) => {
                Layout::new(size, variable_alignment(self.types, local.ty, local.align))
            }
            Size::Variable(_) => Type::Ptr.layout(),
        };
        let slot = self.add_to_entry(Op::Slot(layout), Type::Ptr, local.span);
        self.func.set_value_name(slot, local.name);
        *self.slots[id].insert(slot)
    }

    /// Room for one `ty`, which the program has no name for.
    pub fn temporary(&mut self, ty: CType, span: Span) -> Location {
        let align = self.types.align(ty).max(self.types.own_align(ty));
        let layout = Layout::new(self.types.fixed_size(ty), align);
        let slot = self.add_to_entry(Op::Slot(layout), Type::Ptr, span);
        self.lifetimes.confine(slot, &[Kind::Statement], self.spot());
        Location::plain(self.types, slot, ty, span)
    }

    /// The size of a type in bytes, as an `i64`.
    pub fn size_of(&mut self, ty: CType, span: Span) -> Value {
        match self.types.size(ty) {
            Size::Fixed(size) => self.func.int(Type::I64, size),
            Size::Variable(hidden) => {
                let slot = self.slot(hidden);
                self.at(span).load(Type::I64, slot, Access::of(Type::I64))
            }
        }
    }
}
