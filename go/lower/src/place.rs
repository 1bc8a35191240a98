//! Places, and assignment to them.
//!
//! An assignment has two phases. First every operand is evaluated, on the left and on the right.
//! Only then is anything stored, which is why `a, b = b, a` swaps.

use glass_go_types::hir::{Expr, LocalId, Op};
use glass_go_types::{Operator, Shape};
use glass_ssa::Value;

use crate::emit::Body;
use crate::representation::Parts;

/// The left side of an assignment, with its operands evaluated.
enum Target {
    Nowhere,
    Memory(Value),
    /// A map, and the address of a key.
    Entry(Value, Value),
}

impl Body<'_, '_> {
    /// The address of a variable, or else of a copy of the value.
    pub fn place(&mut self, expr: &Expr) -> Value {
        self.spanning(expr.span, |this| match expr.op {
            Op::Local(local) => this.variables[&local],
            Op::Global(global) => {
                let symbol = this.unit.variable(global);
                this.func.global(symbol)
            }
            Op::Deref => {
                let pointer = this.scalar(&expr.args[0]);
                this.check_pointer(pointer);
                pointer
            }
            Op::Field(index) => {
                let whole = this.place(&expr.args[0]);
                this.at().offset(whole, expr.args[0].ty.fields()[index].0)
            }
            Op::Index => this.indexed(&expr.args[0], &expr.args[1]),
            _ => {
                let value = this.expr(expr);
                this.spill(expr.ty, &value)
            }
        })
    }

    /// The address of an element, after the check that there is one.
    fn indexed(&mut self, container: &Expr, index: &Expr) -> Value {
        let (base, length) = match *container.ty.shape() {
            Shape::Array(length, _) => (self.place(container), self.int(length)),
            _ => {
                let header = self.expr(container);
                (header[0], header[1])
            }
        };
        let index = self.index(index);
        self.check_bounds(index, length, "panicIndex");
        self.element(base, index, container.ty.element())
    }

    /// Gives a value to memory that is new and zero. A literal is built right there.
    pub fn initialize(&mut self, address: Value, value: &Expr) {
        match &value.op {
            Op::Zero => {}
            Op::Composite(positions) => {
                let fields = value.ty.fields();
                for (&position, element) in positions.iter().zip(&value.args) {
                    let offset = match value.ty.shape() {
                        Shape::Struct(_) => fields[position as usize].0,
                        _ => position * element.ty.size(),
                    };
                    let part = self.at().offset(address, offset);
                    self.initialize(part, element);
                }
            }
            _ => {
                let parts = self.expr(value);
                self.store(value.ty, address, &parts);
            }
        }
    }

    pub fn assign(&mut self, declares: &[LocalId], targets: &[Expr], values: &[Expr]) {
        if let ([local], [value]) = (declares, values) {
            if value.op == Op::Zero || matches!(value.op, Op::Composite(_)) {
                let address = self.declare(*local);
                return self.initialize(address, value);
            }
            let value = self.expr(value);
            return self.define(*local, &value);
        }
        declares.iter().for_each(|&local| _ = self.declare(local));
        let (places, values) = self.both_sides(targets, values);
        for ((place, target), value) in places.into_iter().zip(targets).zip(values) {
            if let Some(address) = self.spanning(target.span, |this| this.address_of(place)) {
                self.store(target.ty, address, &value);
            }
        }
    }

    pub fn update(&mut self, operator: Operator, target: &Expr, value: &Expr) {
        let (mut places, values) =
            self.both_sides(std::slice::from_ref(target), std::slice::from_ref(value));
        let address = self.address_of(places.remove(0)).expect("`_` cannot be updated");
        let old = self.load(target.ty, address);
        let new = self.arithmetic(operator, target.ty, &old, value.ty, &values[0]);
        self.store(target.ty, address, &new);
    }

    /// Calls happen from left to right. Go leaves the rest of the order open, and programs expect
    /// `s[i] = f()` to see what `f` has done to `s`.
    fn both_sides(&mut self, targets: &[Expr], values: &[Expr]) -> (Vec<Target>, Vec<Parts>) {
        let left = |this: &mut Self| targets.iter().map(|target| this.target(target)).collect();
        let early = targets.iter().any(Expr::has_call).then(|| left(self));
        let values = values.iter().map(|value| self.expr(value)).collect();
        (early.unwrap_or_else(|| left(self)), values)
    }

    fn target(&mut self, target: &Expr) -> Target {
        match target.op {
            Op::Blank => Target::Nowhere,
            Op::Lookup => {
                Target::Entry(self.scalar(&target.args[0]), self.copy_of(&target.args[1]))
            }
            _ => Target::Memory(self.place(target)),
        }
    }

    fn address_of(&mut self, target: Target) -> Option<Value> {
        match target {
            Target::Nowhere => None,
            Target::Memory(address) => Some(address),
            Target::Entry(map, key) => Some(self.runtime_here("mapInsert", &[map, key])[0]),
        }
    }

    /// The address of a copy of a value, which is how the runtime takes one of any type.
    pub fn copy_of(&mut self, value: &Expr) -> Value {
        let parts = self.expr(value);
        self.spill(value.ty, &parts)
    }
}
