//! Conversions, which change the width of the lanes, and so the number of registers.

use glass_ssa::BinaryOp::*;
use glass_ssa::Conversion::*;
use glass_ssa::{Comparison, Conversion, Intern, Op, Type, Value};
use glass_target::BLOCK;

use super::graph::{Byte, Node, View, ZERO};
use super::known::Known;
use super::lanes::as_run;
use super::{Legalizer, integer, lane_bytes, recast, resized};

impl Legalizer<'_> {
    pub(super) fn convert(&mut self, value: Value, conversion: Conversion) -> View {
        let func = self.func;
        let operand = func.arg(value, 0);
        let from = func.ty(operand);
        let to = func.ty(value).lane();
        let view = self.view(operand);
        let known = self.known(operand);
        let is_natural = known.is_natural(from.lane().bits());
        let is_strict = matches!(func.op(value), Op::Strict(_));
        let longs = from.with_lane(Type::I32);
        match conversion {
            SignExtend if is_natural => self.extend(ZeroExtend, from, to, &view),
            SignExtend if known.signed_bits == 1 => self.extend_mask(from, to, &view),
            ZeroExtend | SignExtend => self.extend(conversion, from, to, &view),
            Truncate => self.truncate(from, to, &view, known),
            SaturateSigned | SaturateUnsigned => self.saturate(conversion, from, to, &view),
            FloatToFloat => self.convert_directly(conversion, from, to, &view),

            SignedToFloat | UnsignedToFloat => {
                let is_signed = conversion == SignedToFloat;
                let fits = if is_signed { known.signed_bits <= 32 } else { known.is_natural(32) };
                let view = match from.lane() {
                    Type::I32 if !fits && !is_strict => {
                        return self.unsigned_to_float(from, to, &view);
                    }
                    _ if !fits => return self.lane_by_lane(value),
                    Type::I32 => view,
                    Type::I64 => self.truncate(from, Type::I32, &view, known),
                    _ => self.extend(
                        if is_signed { SignExtend } else { ZeroExtend },
                        from,
                        Type::I32,
                        &view,
                    ),
                };
                self.convert_directly(SignedToFloat, longs, to, &view)
            }
            _ if to == Type::I64 || is_strict => self.lane_by_lane(value),
            FloatToUnsigned if to == Type::I32 => self.float_to_unsigned(from, &view),
            _ => {
                let view = self.convert_directly(FloatToSigned, from, Type::I32, &view);
                self.truncate(longs, to, &view, Known { unsigned_bits: 32, signed_bits: 32 })
            }
        }
    }

    /// The cheapest of several views of one vector, when it comes to gathering them.
    fn cheapest_view(&mut self, ways: Vec<View>) -> View {
        let gathered: Vec<Vec<Node>> = ways.iter().map(|way| self.registers(way)).collect();
        let best = gathered.iter().min_by_key(|registers| self.graph.price(registers));
        self.view_of_registers(best.expect("there is always some way"), ways[0].len())
    }

    /// A conversion that the machine has. Each instruction has a register's worth of the wider lanes.
    fn convert_directly(
        &mut self,
        conversion: Conversion,
        from: Type,
        to: Type,
        view: &[Byte],
    ) -> View {
        let instruction = self.unit.conversion(conversion.keyword(), from.lane().bits(), to.bits());
        let cost = instruction.expect("the target has this conversion").cost;
        let wider = if to.bits() > from.lane().bits() { from.with_lane(to) } else { from };
        let count = self.piece_type(wider).lanes();
        let source = from.with_lanes(count);
        let result = to.with_lanes(count);
        let mut converted = View::new();
        for bytes in view.chunks(source.bytes() as usize) {
            let operand = if matches!(conversion, ZeroExtend | SignExtend) {
                self.short_operand(bytes, source)
            } else {
                self.short_operand(&bytes.repeat(source.bytes() as usize / bytes.len()), source)
            };
            let node = self.as_written(Op::Convert(conversion), source, result, &[operand], cost);
            converted
                .extend(self.graph.view(node, bytes.len() / lane_bytes(from) * lane_bytes(to)));
        }
        converted
    }

    /// Gathers an operand that may be less than a register. If it is part of a load, just that is loaded.
    fn short_operand(&mut self, bytes: &[Byte], ty: Type) -> Node {
        let run = as_run(bytes).filter(|_| bytes.len() >= 4);
        let part =
            run.and_then(|(node, start)| self.load_part(node, start, resized(ty, bytes.len())));
        part.unwrap_or_else(|| self.gather(bytes))
    }

    fn extend(&mut self, conversion: Conversion, from: Type, to: Type, view: &[Byte]) -> View {
        let mut ways = Vec::new();
        let is_direct =
            self.unit.conversion(conversion.keyword(), from.lane().bits(), to.bits()).is_some();
        let registers = self.registers(view);
        let gathered = self.view_of_registers(&registers, view.len());
        if is_direct {
            ways.push(self.convert_directly(conversion, from, to, &gathered));
        }
        // Lanes that have to be moved anyway might as well go straight to their places.
        let is_scattered = gathered != view;
        if is_scattered || self.unit.looks_up_bytes() {
            ways.extend(self.extend_by_moving(conversion, from, to, view));
        }
        if !is_direct || self.unit.bytes as usize == BLOCK {
            ways.push(self.double_until(from, to, gathered, |this, ty, view| match conversion {
                ZeroExtend => vec![ZERO; view.len()],
                _ => this.piecewise(ty, [view], |this, ty, [it]| this.sign(ty, it)),
            }));
        }
        self.cheapest_view(ways)
    }

    /// Puts each lane at the bottom of a wider one among zeros, or at the top, to be shifted down.
    fn extend_by_moving(
        &mut self,
        conversion: Conversion,
        from: Type,
        to: Type,
        view: &[Byte],
    ) -> Option<View> {
        let lanes = view.chunks(lane_bytes(from));
        let spare = lane_bytes(to) - lane_bytes(from);
        if conversion == ZeroExtend {
            return Some(lanes.flat_map(|lane| [lane, &vec![ZERO; spare]].concat()).collect());
        }
        if !self.has("ashr_all", to) {
            return None;
        }
        let raised: View =
            lanes.flat_map(|lane| [&vec![Byte::Any; spare], lane].concat()).collect();
        Some(self.piecewise(from.with_lane(to), [&raised], |this, ty, [it]| {
            this.shift_by_constant(AShr, ty, it, 8 * spare as u32)
        }))
    }

    /// The lanes of a mask are their own signs.
    fn extend_mask(&mut self, from: Type, to: Type, view: &[Byte]) -> View {
        let doubled = self.double_until(from, to, view.to_vec(), |_, _, view| view.to_vec());
        let ways = vec![self.extend(SignExtend, from, to, view), doubled];
        self.cheapest_view(ways)
    }

    /// Doubles the width of the lanes again and again, by interleaving them with their upper halves.
    fn double_until(
        &mut self,
        mut from: Type,
        to: Type,
        mut view: View,
        upper_halves: impl Fn(&mut Self, Type, &[Byte]) -> View,
    ) -> View {
        while from.lane() != to {
            let width = lane_bytes(from);
            let uppers = upper_halves(self, from, &view);
            let pairs = view.chunks(width).zip(uppers.chunks(width));
            let doubled: View = pairs.flat_map(|(low, high)| [low, high].concat()).collect();
            let registers = self.registers(&doubled);
            view = self.view_of_registers(&registers, doubled.len());
            from = from.with_lane(integer(2 * width));
        }
        view
    }

    /// The machine narrows only by saturating, which does no harm to a number that fits.
    fn truncate(&mut self, from: Type, to: Type, view: &[Byte], known: Known) -> View {
        if from.lane() == to {
            return view.to_vec();
        }
        let width = lane_bytes(to);
        let picked =
            || view.chunks(lane_bytes(from)).flat_map(|lane| &lane[..width]).copied().collect();
        if to == Type::I32 {
            return picked();
        }
        let can_pack_unsigned = self.has("upack", integer(2 * width));
        let packed = if known.signed_bits <= to.bits() {
            self.pack(SaturateSigned, from, to, view)
        } else if known.unsigned_bits <= to.bits() && can_pack_unsigned {
            self.pack(SaturateUnsigned, from, to, view)
        } else {
            // Of a lane of `i64`, only the lower half is looked at.
            let ty = recast(from, from.lane().min(Type::I32));
            let spare = ty.lane().bits() - to.bits();
            let fitting = self.piecewise(ty, [view], |this, ty, [it]| {
                if can_pack_unsigned {
                    return this.with_constant(And, ty, it, to.mask());
                }
                let raised = this.shift_by_constant(Shl, ty, it, spare);
                this.shift_by_constant(AShr, ty, raised, spare)
            });
            self.pack(
                if can_pack_unsigned { SaturateUnsigned } else { SaturateSigned },
                from,
                to,
                &fitting,
            )
        };
        let mut ways = vec![packed];
        if view.len() <= 2 * self.unit.bytes as usize {
            ways.push(picked());
        }
        self.cheapest_view(ways)
    }

    fn saturate(&mut self, conversion: Conversion, from: Type, to: Type, view: &[Byte]) -> View {
        let is_signed = conversion == SaturateSigned;
        if from.lane() != Type::I64 && (is_signed || self.has("upack", integer(2 * lane_bytes(to))))
        {
            return self.pack(conversion, from, to, view);
        }
        let (least, most) =
            if is_signed { (to.signed_min(), to.signed_max()) } else { (0, to.mask() as i128) };
        let clamped = self.piecewise(from, [view], |this, ty, [it]| {
            let raised = this.with_constant(SMax, ty, it, least as u128);
            this.with_constant(SMin, ty, raised, most as u128)
        });
        let known = if is_signed {
            Known { unsigned_bits: from.lane().bits(), signed_bits: to.bits() }
        } else {
            Known { unsigned_bits: to.bits(), signed_bits: to.bits() + 1 }
        };
        self.truncate(from, to, &clamped, known)
    }

    /// Halves the width of the lanes again and again, making one register of two each time. Lanes of
    /// `i64` lose their upper halves, and the others saturate.
    ///
    /// Each step works within blocks, and so jumbles the lanes. The view that comes out says where they
    /// have got to, and they are put in order once, when that is gathered.
    pub(super) fn pack(&mut self, last: Conversion, from: Type, to: Type, view: &[Byte]) -> View {
        let mut ty = self.piece_type(from);
        let mut registers = self.registers(view);
        // Which lane of the vector is in each place, counting through all the registers.
        let mut order: Vec<usize> = (0..registers.len() * ty.lanes() as usize).collect();
        while ty.lane() != to {
            if let [only] = registers[..] {
                // A register is packed with its own upper block, or else with itself.
                if ty.bytes() as usize > BLOCK {
                    registers = vec![only, self.block(only, 1)];
                    ty = resized(ty, BLOCK);
                } else {
                    registers.push(only);
                    order.extend_from_within(..);
                }
            }
            let narrower = recast(ty, integer(lane_bytes(ty) / 2));
            let conversion = if narrower.lane() == to { last } else { SaturateSigned };
            registers = registers
                .chunks(2)
                .map(|it| self.pack_two(conversion, ty, [it[0], it[1]]))
                .collect();
            let places = packed_order(ty);
            order = order
                .chunks(places.len())
                .flat_map(|pair| places.iter().map(|&at| pair[at as usize]))
                .collect();
            ty = narrower;
        }
        let jumbled = self.view_of_registers(&registers, registers.len() * ty.bytes() as usize);
        let mut lanes = vec![&jumbled[..0]; order.len()];
        for (&lane, bytes) in order.iter().zip(jumbled.chunks(lane_bytes(to))).rev() {
            lanes[lane] = bytes;
        }
        lanes[..from.lanes() as usize].concat()
    }

    /// One such step.
    pub(super) fn pack_two(&mut self, conversion: Conversion, ty: Type, pair: [Node; 2]) -> Node {
        let bytes = ty.bytes() as usize;
        let order = packed_order(ty);
        if ty.lane() == Type::I64 {
            let both = self.view_of_registers(&pair, 2 * bytes);
            let halves: View =
                order.iter().flat_map(|&at| &both[8 * at as usize..][..4]).copied().collect();
            return self.gather(&halves);
        }
        // A signed saturation treats a number and its complement alike, so two `not`s can be one.
        if let (SaturateSigned, [Some(a), Some(b)]) =
            (conversion, pair.map(|it| self.under_not(it)))
        {
            let packed = self.pack_two(conversion, ty, [a, b]);
            return self.not(ty, packed);
        }
        let half = ty.with_lane(integer(lane_bytes(ty) / 2));
        let halves =
            pair.map(|it| self.graph.verbatim(Op::Convert(conversion), ty, half, &[it], 0));
        self.graph.verbatim(Op::Shuffle(Intern::new(order)), half, resized(half, bytes), &halves, 1)
    }

    /// From `u32`, of which the machine converts only the lower half of the range.
    fn unsigned_to_float(&mut self, from: Type, to: Type, view: &[Byte]) -> View {
        let floats = from.with_lane(to);
        if to == Type::F64 {
            let lowered = self
                .piecewise(from, [view], |this, ty, [it]| this.with_constant(Xor, ty, it, 1 << 31));
            let converted = self.convert_directly(SignedToFloat, from, to, &lowered);
            return self.on_floats(floats, [&converted], |this, ty, [it]| {
                this.with_constant(FAdd, ty, it, power_of_two(to, 31))
            });
        }
        // Each half converts exactly, so only the sum is rounded.
        let [upper, lower] = [(LShr, 16), (And, 0xffff)].map(|(op, right)| {
            let half = self
                .piecewise(from, [view], |this, ty, [it]| this.with_constant(op, ty, it, right));
            self.convert_directly(SignedToFloat, from, to, &half)
        });
        self.on_floats(floats, [&upper, &lower], |this, ty, [upper, lower]| {
            let upper = this.with_constant(FMul, ty, upper, power_of_two(to, 16));
            this.binary(FAdd, ty, upper, lower)
        })
    }

    /// To `u32`. A number of `2^31` or more loses that much, which is exact, and gets it back as a bit.
    fn float_to_unsigned(&mut self, from: Type, view: &[Byte]) -> View {
        let limit = power_of_two(from.lane(), 31);
        let large = self.on_floats(from, [view], |this, ty, [it]| {
            let limit = this.graph.uniform(ty, limit);
            this.compare(Comparison::FLe, ty, limit, it)
        });
        let reduced = self.on_floats(from, [view, &large], |this, ty, [it, is_large]| {
            let excess = this.with_constant(And, ty.truth(), is_large, limit);
            this.binary(FSub, ty, it, excess)
        });
        let longs = from.with_lane(Type::I32);
        let large = self.truncate(
            from.truth(),
            Type::I32,
            &large,
            Known { unsigned_bits: 64, signed_bits: 1 },
        );
        let converted = self.convert_directly(FloatToSigned, from, Type::I32, &reduced);
        self.piecewise(longs, [&converted, &large], |this, ty, [converted, large]| {
            let top_bit = this.shift_by_constant(Shl, ty, large, 31);
            this.binary(Xor, ty, converted, top_bit)
        })
    }
}

/// Where the lanes of a pack come from, if those of the second register follow those of the first.
fn packed_order(ty: Type) -> Vec<u32> {
    let in_block = (BLOCK / lane_bytes(ty)) as u32;
    let starts = (0..ty.lanes()).step_by(in_block as usize).flat_map(|it| [it, ty.lanes() + it]);
    starts.flat_map(|start| start..start + in_block).collect()
}

fn power_of_two(float: Type, exponent: i32) -> u128 {
    match float {
        Type::F32 => 2f32.powi(exponent).to_bits().into(),
        _ => 2f64.powi(exponent).to_bits().into(),
    }
}
