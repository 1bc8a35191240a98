//! Reading one instruction. Its operands may be defined further down, so they stay names for now.

use glass_source::{Span, Symbol};
use internment::Intern;

use super::cursor::{Cursor, Parsed, fail};
use super::spelling::constant_bits;
use crate::ir::Subject;
use crate::{
    Access, AsmOperand, AtomicOp, BinaryOp, Bits, Boundary, Case, Comparison, Conversion, Flags,
    InlineAsm, Lanes, Likelihood, Op, Ordering, Signature, SizeQuery, Type, UnaryOp,
};

/// The name of a value or a block: `v3`, `sum.3` or just `sum`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Name {
    pub stem: Option<Symbol>,
    pub id: Option<usize>,
}

/// A name, and where it was written.
pub(super) type Mention = (Name, Span);

pub(super) enum Operand {
    Immediate(Op, Type),
    Named(Mention),
}

pub(super) struct Instruction {
    pub result: Option<Mention>,
    pub op: Op,
    pub flags: Flags,
    pub ty: Type,
    pub operands: Vec<Operand>,
    /// A terminator's successors, or the predecessor of each operand of a phi.
    pub blocks: Vec<Mention>,
    /// One for each successor, or none.
    pub weights: Vec<u64>,
    pub span: Span,
}

impl Cursor<'_> {
    /// The name of a value or a block, which without a stem is `prefix` and its id.
    pub(super) fn mention(&mut self, prefix: char) -> Parsed<Mention> {
        let start = *self;
        let word = self.peek();
        let whole = self.name()?;
        let name = if word == "\"" {
            let id = self.optional(|suffix| suffix.strip_prefix('.')?.parse().ok());
            Name { stem: Some(whole), id }
        } else if let Some(Ok(id)) = word.strip_prefix(prefix).map(str::parse) {
            Name { stem: None, id: Some(id) }
        } else if let Some((stem, Ok(id))) = word.rsplit_once('.').map(|(a, b)| (a, b.parse())) {
            Name { stem: Some(Symbol::intern(stem)), id: Some(id) }
        } else {
            Name { stem: Some(whole), id: None }
        };
        Ok((name, self.since(start)))
    }

    /// Whether a name and then `token` come next.
    pub(super) fn name_precedes(mut self, token: &str) -> bool {
        self.mention('v').is_ok() && self.peek() == token
    }

    /// `instruction = [name "="] KEYWORD {flag} variant [type] operands [access] [weights]`
    pub(super) fn instruction(&mut self, function: &Signature) -> Parsed<Instruction> {
        let start = *self;
        let result = if self.name_precedes("=") { Some(self.mention('v')?) } else { None };
        self.eat("=");
        let keyword = self.peek();
        let span = self.span();
        self.name()?;
        let flags = self.flags();
        let Some(op) = self.variant(keyword)? else {
            return fail(span, format!("`{keyword}` is not an operation"));
        };
        let strict = self.optional(|word| if word == "strict" { op.strict() } else { None });
        let subject = if op.subject() == Subject::None { Type::Void } else { self.ty()? };

        // The rest of the line completes the operation, and decides the result's type.
        let mut it = Instruction {
            result,
            op,
            flags,
            ty: Type::Void,
            operands: Vec::new(),
            blocks: Vec::new(),
            weights: Vec::new(),
            span,
        };
        self.operands(&mut it, subject, function)?;
        if it.op.access().is_some() {
            it.op = it.op.with_access(self.access(subject)?);
        }
        if it.op.is_terminator() && self.eat("weights") {
            it.weights = self.weights(it.blocks.len())?;
        }
        if !matches!(it.op, Op::Convert(_)) {
            it.ty = it.op.result_type(subject);
        }
        it.op = strict.unwrap_or(it.op);
        it.span = self.since(start);
        if result.is_some() && it.ty == Type::Void {
            return fail(it.span, format!("this `{keyword}` has no result to name"));
        }
        Ok(it)
    }

    /// `weights = "weights" "(" NUMBER {"," NUMBER} ")"`
    fn weights(&mut self, edges: usize) -> Parsed<Vec<u64>> {
        let start = *self;
        let weights = self.list(["(", ")"], Cursor::number)?;
        if weights.len() != edges {
            return fail(
                self.since(start),
                format!("there must be one weight for each of the {edges} edges"),
            );
        }
        Ok(weights)
    }

    /// `{flag}`
    fn flags(&mut self) -> Flags {
        let flag_named = |word| Flags::KEYWORDS.into_iter().find(|&(_, keyword)| keyword == word);
        let mut flags = Flags::NONE;
        while let Some((flag, _)) = self.optional(flag_named) {
            flags = flags | flag;
        }
        flags
    }

    /// The operation with a keyword. What is written after its operands is filled in later.
    fn variant(&mut self, keyword: &str) -> Parsed<Option<Op>> {
        use Op::*;
        let access = Access::of(Type::Void);
        Ok(Some(match keyword {
            "slot" => Slot(self.layout()?),
            "reduce" => Reduce(self.take("an operator", BinaryOp::from_keyword)?),
            "shuffle" => Shuffle(Intern::new(self.list(["(", ")"], Cursor::number)?)),
            "lane" => Lane(self.number()?),
            "set_lane" => SetLane(self.number()?),
            "supports" => Supports(self.name()?),
            "machine" => {
                let named = glass_target::instructions::Instruction::named;
                let instruction = self.take("an instruction, such as `pshufb`", named)?;
                let has_immediate = instruction.family().has_immediate;
                Machine(instruction, if has_immediate { self.number()? } else { 0 })
            }
            "thread_local" => ThreadLocal(self.global()?),
            "atomic" => Atomic(self.take("an atomic operator", AtomicOp::from_keyword)?, access),
            "fence" => Fence(self.take("an ordering", Ordering::from_keyword)?),
            "lifetime" => Lifetime(self.take("`begin` or `end`", Boundary::from_keyword)?),
            "scope_edge" => ScopeEdge(self.name()?),
            "is_constant" => IsConstant,
            "object_size" => {
                let is_dynamic = self.eat("dynamic");
                let number =
                    self.take("a number up to 3", |n| n.parse().ok().filter(|&n| n <= 3))?;
                ObjectSize(SizeQuery::numbered(number, is_dynamic))
            }
            "member" => Member(self.byte_count()?),
            "va_arg_pack" => VaArgPack,
            "va_arg_pack_length" => VaArgPackLength,
            "alloca" => Alloca(self.align()?),
            "va_arg_copy" => VaArgCopy(self.shape()?),
            "branch" => {
                Branch(self.optional(Likelihood::from_keyword).unwrap_or(Likelihood::Unknown))
            }
            "call" => Call(Intern::default()),
            "asm" => Asm(Intern::default()),
            "switch" => Switch(Intern::default()),
            "indirect_jump" => IndirectJump(Intern::default()),
            _ => {
                let data = [Param(0), Phi, Select, PtrAdd, Extract(0), VaStart, VaArg];
                let vectors =
                    [Splat, Blend, SignBits, Dot, SumDifferences, LoadMasked, StoreMasked];
                let memory = [Load, Store, MemCopy, MemSet, CompareSwap].map(|op| op(access));
                let stack = [Prefetch, StackSave, StackRestore, FrameAddress, ReturnAddress];
                let control = [BoundsCheck, Jump, Return, Trap, Unreachable];
                let mut others =
                    data.into_iter().chain(vectors).chain(memory).chain(stack).chain(control);
                return Ok((BinaryOp::from_keyword(keyword).map(Binary))
                    .or_else(|| Comparison::from_keyword(keyword).map(Compare))
                    .or_else(|| Conversion::from_keyword(keyword).map(Convert))
                    .or_else(|| UnaryOp::from_keyword(keyword).map(Unary))
                    .or_else(|| others.find(|op| op.keyword() == keyword)));
            }
        }))
    }

    fn operands(
        &mut self,
        it: &mut Instruction,
        subject: Type,
        function: &Signature,
    ) -> Parsed<()> {
        // First come the values that it uses,
        match it.op {
            Op::Phi => return self.phi_operands(it, subject),
            Op::Asm(_) => return self.asm(it),
            Op::Store(_) => {
                let value = self.operand(subject)?;
                self.expect("to")?;
                it.operands = vec![self.operand(Type::Ptr)?, value];
            }
            Op::Return => it.operands = self.operand_list(&function.results)?,
            op => it.operands = self.operand_list(&op.operand_types(subject))?,
        }

        // and then whatever else this operation has to say.
        match it.op {
            Op::Param(_) => it.op = Op::Param(self.number()?),
            Op::Convert(_) => {
                self.expect("to")?;
                it.ty = self.ty()?;
            }
            Op::Extract(_) => {
                self.expect(",")?;
                it.op = Op::Extract(self.number()?);
            }
            Op::Call(_) => {
                let argument = |cursor: &mut Self, ty| {
                    it.operands.push(cursor.operand(ty)?);
                    Ok(())
                };
                it.op = Op::Call(self.signature(argument)?);
            }
            Op::Jump => it.blocks = vec![self.mention('b')?],
            Op::Branch(_) => it.blocks = vec![self.target_after(",")?, self.target_after(",")?],
            Op::Switch(_) => {
                self.expect(",")?;
                self.expect("default")?;
                it.blocks.push(self.target_after(":")?);
                it.op = Op::Switch(Intern::new(self.arms(it, Cursor::case)?));
            }
            Op::IndirectJump(_) => {
                it.op = Op::IndirectJump(Intern::new(self.arms(it, Cursor::global)?));
            }
            _ => {}
        }
        Ok(())
    }

    /// `operand = "undef" | global | CONSTANT | vector | name`
    fn operand(&mut self, ty: Type) -> Parsed<Operand> {
        let token = self.peek();
        let is_number = token.starts_with(|c: char| c == '-' || c.is_ascii_digit());
        let op = if self.eat("undef") {
            Op::Undef
        } else if token == "@" {
            return Ok(Operand::Immediate(Op::Global(self.global()?), Type::Ptr));
        } else if is_number || matches!(token, "true" | "false" | "null") {
            let what = format!("a constant of type {ty}");
            let bits = self.take(&what, |token| constant_bits(ty, token))?;
            match ty {
                Type::Vector(_) => Op::Vector(Intern::new(ty.lanes_in(&bits.to_le_bytes()))),
                _ => Op::Const(Bits::new(bits)),
            }
        } else if token == "<" && ty.is_vector() {
            Op::Vector(Intern::new(self.vector(ty)?))
        } else {
            return Ok(Operand::Named(self.mention('v')?));
        };
        Ok(Operand::Immediate(op, ty))
    }

    /// `vector = "<" CONSTANT ({"," CONSTANT} | "," "...") ">"`
    fn vector(&mut self, ty: Type) -> Parsed<Lanes> {
        let what = format!("a constant of type {}", ty.lane());
        let count = ty.lanes() as usize;
        let mut lanes = Vec::new();
        self.expect("<")?;
        while lanes.len() < count {
            if !lanes.is_empty() {
                self.expect(",")?;
            }
            if lanes.len() == 1 && self.eat("...") {
                lanes.resize(count, lanes[0]);
            } else {
                lanes.push(self.take(&what, |token| constant_bits(ty.lane(), token))?);
            }
        }
        self.expect(">")?;
        Ok(lanes)
    }

    fn operand_list(&mut self, types: &[Type]) -> Parsed<Vec<Operand>> {
        let mut operands = Vec::new();
        for &ty in types {
            if !operands.is_empty() {
                self.expect(",")?;
            }
            operands.push(self.operand(ty)?);
        }
        Ok(operands)
    }

    /// `"[" block ":" operand "]" {"," …}`
    fn phi_operands(&mut self, it: &mut Instruction, ty: Type) -> Parsed<()> {
        while !self.at_end_of_line() {
            if !it.operands.is_empty() {
                self.expect(",")?;
            }
            it.blocks.push(self.target_after("[")?);
            self.expect(":")?;
            it.operands.push(self.operand(ty)?);
            self.expect("]")?;
        }
        Ok(())
    }

    fn target_after(&mut self, token: &str) -> Parsed<Mention> {
        self.expect(token)?;
        self.mention('b')
    }

    /// `{"," key ":" block}`
    fn arms<T>(&mut self, it: &mut Instruction, key: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut keys = Vec::new();
        while self.eat(",") {
            keys.push(key(self)?);
            it.blocks.push(self.target_after(":")?);
        }
        Ok(keys)
    }

    /// `case = NUMBER ["to" NUMBER]`
    fn case(&mut self) -> Parsed<Case> {
        let low = self.number()?;
        Ok(Case { low, high: if self.eat("to") { self.number()? } else { low } })
    }

    /// `["volatile"] STRING "(" [asm_operand {"," …}] ")" ["clobbers" "(" STRING {"," …} ")"]`
    fn asm(&mut self, it: &mut Instruction) -> Parsed<()> {
        let volatile = self.eat("volatile");
        let template = self.string()?;
        let operands = self.list(["(", ")"], |cursor| cursor.asm_operand(it))?;
        let clobbers =
            if self.eat("clobbers") { self.list(["(", ")"], Cursor::string)? } else { Vec::new() };
        it.op = Op::Asm(Intern::new(InlineAsm { template, operands, clobbers, volatile }));
        Ok(())
    }

    /// `asm_operand = "out" STRING type | ("in" | "memory") STRING type operand`
    fn asm_operand(&mut self, it: &mut Instruction) -> Parsed<AsmOperand> {
        let kind = self.one_of("`out`, `in` or `memory`", &["out", "in", "memory"])?;
        let constraint = self.string()?;
        let ty = self.ty()?;
        if kind == "out" {
            return Ok(AsmOperand::Output(constraint, ty));
        }
        it.operands.push(self.operand(ty)?);
        Ok(if kind == "in" {
            AsmOperand::Input(constraint)
        } else {
            AsmOperand::Memory(constraint)
        })
    }
}
