//! The objects in the frame, and the operations on the stack itself.
//!
//! The stack is aligned to 16 bytes. An object that asks for more gets a slot with room to spare,
//! and its address is rounded up when the function starts.

use glass_source::Diagnostic;
use glass_ssa::{Align, Layout, Op, Param, Portion, Remark, Value};
use rustc_hash::FxHashMap;
use smallvec::smallvec;

use super::{Parts, Selected, Selector, sharing};
use crate::abi::Convention;
use crate::frame::{LIMIT, PAGE, STACK_ALIGN};
use crate::lir::{Address, Anchor, Condition, Home, Opcode, Operand, RBP, RSP, Reg, Size, SlotId};

impl Selector<'_> {
    /// Gives the function's objects their slots, and decides whether it needs a frame pointer.
    pub fn plan_frame(&mut self) -> Selected<()> {
        let func = self.func;
        let function = self.global(func.name).and_then(|global| global.function());
        self.code.has_frame_pointer =
            self.options.frame_pointer || function.is_some_and(|function| function.frame_pointer);
        let shared_rooms = self.plan_shared_rooms();
        for value in func.all_instructions() {
            match func.op(value) {
                Op::Slot(layout) if layout.size > LIMIT => {
                    let message = "this needs more than 1 GiB of stack";
                    return Err(Diagnostic::error(func.span(value).or(func.span), message).into());
                }
                Op::Slot(layout) => {
                    self.plan_slot(value, layout, shared_rooms.get(&value).copied())
                }
                Op::Alloca(_) | Op::StackRestore => self.code.moves_stack_pointer = true,
                Op::Call(signature) if signature.params.iter().any(is_over_aligned) => {
                    let convention = Convention::new(&signature, self.features);
                    self.code.moves_stack_pointer |=
                        convention.is_ok_and(|it| it.stack.align.bytes() > STACK_ALIGN);
                }
                Op::FrameAddress => self.code.has_frame_pointer = true,
                _ => {}
            }
        }
        self.code.has_frame_pointer |= self.code.moves_stack_pointer;
        self.plan_canary();
        self.plan_parameters();
        Ok(())
    }

    /// Makes a room for each group of slots that can share one, and gives that of each such slot.
    fn plan_shared_rooms(&mut self) -> FxHashMap<Value, SlotId> {
        let func = self.func;
        let mut rooms = FxHashMap::default();
        if !self.options.share_slots {
            return rooms;
        }
        self.code.log.begin_pass("select");
        for group in sharing::groups(func) {
            let room = self.code.slots.push(Layout::new(0, 1));
            rooms.insert(group[0], room);
            for &slot in &group[1..] {
                let explain = || {
                    let [this, largest] = [slot, group[0]].map(|it| func.describe(it));
                    Remark::routine(format!(
                        "{this} shares the room of {largest}: they never live together"
                    ))
                };
                if self.code.log.begin_rewrite("slots shared", func.span(slot), explain) {
                    rooms.insert(slot, room);
                }
            }
        }
        rooms
    }

    fn plan_slot(&mut self, value: Value, layout: Layout, shared_room: Option<SlotId>) {
        let needed = padded(layout);
        let room = shared_room.unwrap_or_else(|| self.code.slots.push(needed));
        let Layout { size, align } = self.code.slots[room];
        self.code.slots[room] =
            Layout { size: size.max(needed.size), align: align.max(needed.align) };
        let address = Address::of(Anchor::Slot(room));
        self.code.homes.push(Home { value, address, align: layout.align });
        if layout.align.bytes() <= STACK_ALIGN {
            self.homes.insert(value, address);
        }
    }

    pub fn select_slot(&mut self, value: Value, layout: Layout) -> Parts {
        if self.homes.contains_key(&value) {
            return Parts::new();
        }
        self.origin.span = self.func.span; // It belongs to the prologue.
        let home = self.code.homes.iter().find(|home| home.value == value);
        smallvec![self.rounded_up(home.expect("every slot was planned").address, layout.align)]
    }

    /// The first address from this one on that has the alignment.
    pub fn rounded_up(&mut self, address: Address, align: Align) -> Reg {
        let beyond = self.unary(Opcode::Lea, Size::Quad, address.plus(align.bytes() as i32 - 1));
        self.binary(Opcode::And, Size::Quad, beyond, -(align.bytes() as i64))
    }

    /// The room for stack arguments stays at the top of the stack, so the new object lies above it.
    pub fn select_alloca(&mut self, bytes: Value, align: Align) -> Reg {
        let spare = padded(Layout { size: 0, align }).size;
        let wanted = Address::at(self.reg(bytes)).plus(spare as i32);
        let rounded = self.rounded_up(wanted, Align::new(STACK_ALIGN));
        self.grow_stack(rounded);
        let start = above_stack_pointer(Anchor::AboveOutgoing);
        if spare == 0 {
            self.unary(Opcode::Lea, Size::Quad, start)
        } else {
            self.rounded_up(start, align)
        }
    }

    /// Lowers `%rsp` by an amount that is known only at run time, with a probe for each page.
    fn grow_stack(&mut self, bytes: Reg) {
        let page = Operand::Imm(PAGE.into());
        let test = self.new_block(1.0);
        let step = self.new_block(0.01);
        let rest = self.new_block(1.0);
        let left = self.add_parameters(test, [Size::Quad].into_iter())[0];
        // The prologue may have left most of a page untouched.
        self.emit(Opcode::Probe, Size::Quad, &[]);
        self.jump(self.edge_to(test, &[bytes]));

        self.label(test);
        self.emit(Opcode::Cmp, Size::Quad, &[left.into(), page]);
        self.branch(Condition::Below, self.edge_to(rest, &[]), self.edge_to(step, &[]));

        self.label(step);
        self.lower_and_probe(page);
        let fewer = self.binary(Opcode::Sub, Size::Quad, left, page);
        self.jump_from(step, test, &[fewer]);

        self.label(rest);
        self.lower_and_probe(left.into());
    }

    fn lower_and_probe(&mut self, bytes: Operand) {
        self.emit(Opcode::Sub, Size::Quad, &[RSP.into(), RSP.into(), bytes]);
        self.emit(Opcode::Probe, Size::Quad, &[]);
    }

    /// Makes room for a call's stack arguments. If that moves `%rsp`, gives its old value.
    pub fn reserve_outgoing(&mut self, convention: &Convention) -> Option<Reg> {
        let Layout { size, align } = convention.stack;
        if align.bytes() == STACK_ALIGN {
            self.code.outgoing_bytes =
                self.code.outgoing_bytes.max(size.next_multiple_of(STACK_ALIGN));
            return None;
        }
        let saved = self.unary(Opcode::Mov, Size::Quad, RSP);
        let below = self.binary(Opcode::Sub, Size::Quad, saved, size as i64);
        let aligned = self.binary(Opcode::And, Size::Quad, below, -(align.bytes() as i64));
        let bytes = self.binary(Opcode::Sub, Size::Quad, saved, aligned);
        self.grow_stack(bytes);
        Some(saved)
    }

    pub fn select_stack_restore(&mut self, mark: Value) {
        let mark = self.reg(mark);
        self.restore_stack(mark);
    }

    pub fn restore_stack(&mut self, mark: Reg) {
        self.emit(Opcode::Mov, Size::Quad, &[RSP.into(), mark.into()]);
    }

    pub fn select_frame_query(&mut self, value: Value) -> Reg {
        match self.func.op(value) {
            Op::StackSave => self.unary(Opcode::Mov, Size::Quad, RSP),
            Op::FrameAddress => self.unary(Opcode::Mov, Size::Quad, RBP),
            _ => self.load(Size::Quad, Address::of(Anchor::Incoming).plus(-8)),
        }
    }
}

/// An address that moves with the stack pointer.
pub(super) fn above_stack_pointer(anchor: Anchor) -> Address {
    Address { anchor, ..Address::at(Reg::Physical(RSP)) }
}

/// Room in the frame that is sure to contain an object with this layout.
fn padded(layout: Layout) -> Layout {
    let align = layout.align.bytes();
    Layout::new(layout.size + align.saturating_sub(STACK_ALIGN), align.min(STACK_ALIGN))
}

fn is_over_aligned(param: &Param) -> bool {
    match param {
        Param::Copy(whole) | Param::Field(Portion { whole, .. }) => {
            whole.layout.align.bytes() > STACK_ALIGN
        }
        Param::Scalar(ty, _) => ty.bytes() > STACK_ALIGN,
        Param::Result(_) => false,
    }
}
