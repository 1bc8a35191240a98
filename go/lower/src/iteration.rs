//! `range`, which is a different loop for each kind of container.
//!
//! The container is evaluated once, and the loop has a counter that the body cannot reach. So the
//! elements of a slice are read with no bounds check at all.

use glass_go_types::hir::{Expr, LocalId, Loop};
use glass_go_types::{Basic, Shape, Type};
use glass_ssa::{BinaryOp, Comparison, Type as Scalar, Value};

use crate::emit::Body;

impl Body<'_, '_> {
    pub fn range(&mut self, subject: &Expr, temporaries: &[LocalId], body: &Loop) {
        let element = subject.ty.element();
        match *subject.ty.shape() {
            Shape::Map(key, _) => self.range_over_map(subject, key, temporaries, body),
            Shape::Chan(..) => self.range_over_channel(subject, temporaries, body),
            Shape::Array(length, _) => {
                // Without a variable for the elements, the array itself is not needed.
                let is_needed = temporaries.len() == 2 || subject.has_call();
                let copy =
                    if is_needed { self.copy_of(subject) } else { self.func.undef(Scalar::Ptr) };
                let length = self.int(length);
                self.range_over_elements(copy, length, element, temporaries, body);
            }
            _ => {
                let header = self.expr(subject);
                match subject.ty.is_string() {
                    true => self.range_over_string(&header, temporaries, body),
                    false => {
                        self.range_over_elements(header[0], header[1], element, temporaries, body)
                    }
                }
            }
        }
    }

    fn range_over_elements(
        &mut self,
        base: Value,
        length: Value,
        element: Type,
        temporaries: &[LocalId],
        body: &Loop,
    ) {
        let counter = self.allocate(Basic::Int.into(), false);
        let test = |this: &mut Self, exit| {
            let index = this.load_scalar(Scalar::I64, counter, 0);
            let is_inside = this.at().compare(Comparison::SLt, index, length);
            this.continue_if(is_inside, "for.body", exit);
            temporaries.iter().take(1).for_each(|&key| this.define(key, &[index]));
            if let Some(&temporary) = temporaries.get(1) {
                let address = this.element(base, index, element);
                let value = this.load(element, address);
                this.define(temporary, &value);
            }
        };
        self.repeat(body, test, |this| {
            let index = this.load_scalar(Scalar::I64, counter, 0);
            let next = this.at().binary_const(BinaryOp::Add, index, 1);
            this.store_scalar(counter, 0, next);
        });
    }

    fn range_over_string(&mut self, string: &[Value], temporaries: &[LocalId], body: &Loop) {
        let counter = self.allocate(Basic::Int.into(), false);
        let test = |this: &mut Self, exit| {
            let index = this.load_scalar(Scalar::I64, counter, 0);
            let is_inside = this.at().compare(Comparison::SLt, index, string[1]);
            this.continue_if(is_inside, "for.body", exit);
            let decoded = this.runtime("decodeRune", &[string[0], string[1], index]);
            this.store_scalar(counter, 0, decoded[1]);
            temporaries
                .iter()
                .zip([index, decoded[0]])
                .for_each(|(&temporary, value)| this.define(temporary, &[value]));
        };
        self.repeat(body, test, |_| {});
    }

    fn range_over_map(&mut self, subject: &Expr, key: Type, temporaries: &[LocalId], body: &Loop) {
        let (map, cursor) = (self.scalar(subject), self.allocate(Basic::Pointer.into(), false));
        let test = |this: &mut Self, exit| {
            let previous = this.load_scalar(Scalar::Ptr, cursor, 0);
            let next = this.runtime("mapNext", &[map, previous]);
            this.store_scalar(cursor, 0, next[0]);
            let is_there = this.is_set(next[0]);
            this.continue_if(is_there, "for.body", exit);
            for (&temporary, (ty, address)) in
                temporaries.iter().zip([(key, next[1]), (subject.ty.element(), next[2])])
            {
                let value = this.load(ty, address);
                this.define(temporary, &value);
            }
        };
        self.repeat(body, test, |_| {});
    }

    fn range_over_channel(&mut self, subject: &Expr, temporaries: &[LocalId], body: &Loop) {
        let channel = self.scalar(subject);
        let test = |this: &mut Self, exit| {
            let room = match temporaries.first() {
                Some(&temporary) => this.declare(temporary),
                None => this.slot(subject.ty.element()),
            };
            let succeeded = this.runtime("channelReceive", &[channel, room])[0];
            let is_open = this.is_set(succeeded);
            this.continue_if(is_open, "for.body", exit);
        };
        self.repeat(body, test, |_| {});
    }
}
