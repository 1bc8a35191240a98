//! The symbols of a module: functions, static objects and their first values.

use glass_source::{Span, Symbol};
use glass_ssa::{
    Align, Canary, Content, Effects, Function, Global, GlobalKind, Inlining, Layout, Linkage,
    Meaning, Piece, ThreadModel, TopLevel, Variable, Visibility,
};
use glass_target::Features;
use glass_target::library::AllocationSize;
use glass_typeck::hir::{self, Definition, GlobalId, LabelId, Target};

use crate::Context;
use crate::debug::Frame;
use crate::function::lower_function;
use crate::types::variable_alignment;

impl<'unit> Context<'unit> {
    /// Enters a global in the module. If several share a symbol, the one that defines it counts.
    pub fn declare(&mut self, global: &hir::Global) {
        if global.definition.is_none() && self.module.globals.contains_key(&global.symbol) {
            return;
        }
        let kind = match &global.definition {
            Some(Definition::Alias(target)) => GlobalKind::Alias(self.unit.globals[*target].symbol),
            _ if self.unit.types.is_function(global.ty) => {
                GlobalKind::Function(self.function(global))
            }
            _ => GlobalKind::Variable(self.variable(global)),
        };
        let lowered = Global {
            visibility: self.visibility(global),
            section: global.attributes.section,
            used: is_used_unseen(global),
            retained: global.attributes.is_retained,
            may_be_null: self.options.null_is_valid && global.definition.is_none(),
            ..Global::new(kind, self.linkage(global), global.span)
        };
        self.module.globals.insert(global.symbol, lowered);
    }

    /// Lowers the body of a global, if it has one.
    pub fn define_if_function(&mut self, id: GlobalId) -> Option<Frame<'unit>> {
        let global = &self.unit.globals[id];
        let Some(Definition::Function(body)) = &global.definition else { return None };
        let of_unit = self.options;
        self.options = of_unit.for_function(global.attributes.options);
        let (func, slots) = lower_function(self, id, body);
        self.options = of_unit;
        for (label, _) in body.labels.iter_enumerated().filter(|(_, label)| label.is_address_taken)
        {
            let kind = GlobalKind::Label(global.symbol);
            let declared = Global::new(kind, Linkage::Internal, body.labels[label].span);
            self.module.globals.insert(self.label_symbol(id, label), declared);
        }
        self.module.funcs.push(func);
        Some(Frame { id, body, slots })
    }

    /// The symbol of a function in the C library or the compiler's runtime library.
    pub fn library_function(&mut self, name: &str, effects: Effects) -> Symbol {
        let symbol = Symbol::intern(name);
        self.module.globals.entry(symbol).or_insert_with(|| {
            let function =
                Function { effects, meaning: Meaning::of(symbol), ..Function::default() };
            Global::new(GlobalKind::Function(function), Linkage::External, Span::NONE)
        });
        symbol
    }

    /// The symbol of a new constant that holds `text` as a C string.
    pub fn string(&mut self, text: &str) -> Symbol {
        let symbol = Symbol::intern(&format!(".message.{}", self.module.globals.len()));
        let pieces = vec![Piece { offset: 0, content: Content::Bytes(text.into()) }];
        let layout = Layout::new(text.len() as u64 + 1, 1);
        let variable =
            Variable { constant: true, mergeable: true, ..Variable::new(layout, Some(pieces)) };
        let global = Global::new(GlobalKind::Variable(variable), Linkage::Internal, Span::NONE);
        self.module.globals.insert(symbol, global);
        symbol
    }

    /// What the module calls a definition or an `asm` of the unit.
    pub fn top_level(&self, item: hir::TopLevel) -> TopLevel {
        match item {
            hir::TopLevel::Global(id) => TopLevel::Global(self.unit.globals[id].symbol),
            hir::TopLevel::Assembly(number) => TopLevel::Assembly(number),
        }
    }

    /// The symbol for `&&label`.
    pub fn label_symbol(&self, function: GlobalId, label: LabelId) -> Symbol {
        Symbol::intern(&format!(".L{}.label.{}", self.unit.globals[function].symbol, label.index()))
    }

    pub fn function(&self, global: &hir::Global) -> Function {
        let attributes = &global.attributes;
        let defined = global.definition.is_some();
        let options = self.options.for_function(attributes.options);
        // A header's wrappers work only if they are simplified, whatever pragma they are read under.
        let unoptimized = attributes.options.optimizes == Some(false)
            && attributes.inlining != hir::Inlining::Always;
        Function {
            defined,
            inlining_reason: None,
            inlining: match attributes.inlining {
                hir::Inlining::Unspecified | hir::Inlining::Hint if unoptimized => Inlining::Never,
                hir::Inlining::Unspecified => Inlining::Allowed,
                hir::Inlining::Hint => Inlining::Hinted,
                hir::Inlining::Always => Inlining::Always,
                hir::Inlining::Never => Inlining::Never,
            },
            effects: match attributes.effects {
                _ if attributes.never_returns || attributes.returns_twice => Effects::Any,
                hir::Effects::Any => Effects::Any,
                hir::Effects::ReadsOnly => Effects::Reads,
                hir::Effects::None => Effects::None,
            },
            summary: None,
            no_return: attributes.never_returns,
            no_unwind: attributes.never_unwinds,
            allocation_size: attributes
                .allocation_size
                .map(|(size, times)| AllocationSize { size, times }),
            cold: attributes.is_cold,
            meaning: if self.options.builtins {
                Meaning::of(global.symbol)
            } else {
                Meaning::NoBuiltin
            },
            // To declare a function `inline` is to promise that all its definitions are alike.
            interposable: self.options.interposable
                && self.visibility(global) == Visibility::Default
                && !matches!(attributes.inlining, hir::Inlining::Hint | hir::Inlining::Always),
            canary: match options.canary {
                _ if !defined || attributes.refuses_canary => Canary::None,
                Canary::IfExposed if attributes.wants_canary => Canary::Always,
                canary => canary,
            },
            opaque: attributes.is_opaque,
            no_clone: attributes.no_clone,
            unoptimized,
            frame_pointer: attributes.options.frame_pointer.unwrap_or(unoptimized),
            no_stub: attributes.avoids_stub,
            features: if defined { options.features } else { Features::BASELINE },
            align: match global.definition {
                Some(_) => Align::new(global.align.max(self.options.function_align)),
                None => Align::new(global.align),
            },
            constructor: attributes.constructor,
            destructor: attributes.destructor,
        }
    }

    fn variable(&self, global: &hir::Global) -> Variable {
        let (size, contents) = match &global.definition {
            Some(Definition::Data(data)) => (data.size, Some(self.pieces(data))),
            _ if self.unit.types.ends_in_flexible_array(global.ty) => (0, None),
            _ => (self.unit.types.fixed_size(global.ty), None),
        };
        // The objects of a named section often form one table, which padding would break.
        let is_ours =
            contents.is_some() && global.name.is_some() && global.attributes.section.is_none();
        let align = if is_ours {
            variable_alignment(&self.unit.types, global.ty, global.align)
        } else {
            global.align
        };
        Variable {
            constant: global.is_read_only,
            mergeable: global.linkage == hir::Linkage::Literal,
            thread_local: global.is_thread_local,
            thread_model: match global.attributes.thread_model {
                None if global.is_thread_local => self.options.thread_model,
                None | Some(hir::ThreadModel::Dynamic) => ThreadModel::Dynamic,
                Some(hir::ThreadModel::InitialExec) => ThreadModel::InitialExec,
                Some(hir::ThreadModel::LocalExec) => ThreadModel::LocalExec,
            },
            ..Variable::new(Layout::new(size, align), contents)
        }
    }

    fn pieces(&self, data: &hir::Data) -> Vec<Piece> {
        let content = |piece: &hir::Piece| match *piece {
            hir::Piece::Bytes(ref bytes) => Content::Bytes(bytes.clone()),
            hir::Piece::Address(Target::Global(id), offset) => {
                Content::Address(self.unit.globals[id].symbol, offset)
            }
            hir::Piece::Address(Target::Label(function, label), offset) => {
                Content::Address(self.label_symbol(function, label), offset)
            }
        };
        let pieces = data.pieces.iter();
        pieces.map(|(offset, piece)| Piece { offset: *offset, content: content(piece) }).collect()
    }

    fn linkage(&self, global: &hir::Global) -> Linkage {
        match global.linkage {
            hir::Linkage::Internal | hir::Linkage::Literal => Linkage::Internal,
            hir::Linkage::InlineOnly if global.definition.is_some() => Linkage::InlineOnly,
            _ if global.attributes.is_weak => Linkage::Weak,
            _ if self.is_common(global) => Linkage::Common,
            _ => Linkage::External,
        }
    }

    fn is_common(&self, global: &hir::Global) -> bool {
        let attributes = &global.attributes;
        let needs_a_section =
            global.is_thread_local || attributes.section.is_some() || attributes.is_retained;
        attributes.is_common.unwrap_or(self.options.common)
            && global.is_tentative
            && !needs_a_section
    }

    fn visibility(&self, global: &hir::Global) -> Visibility {
        let is_exported = global.linkage == hir::Linkage::External && global.definition.is_some();
        match global.attributes.visibility {
            Some(hir::Visibility::Hidden) => Visibility::Hidden,
            Some(hir::Visibility::Protected) => Visibility::Protected,
            None if is_exported => self.options.visibility,
            Some(hir::Visibility::Default) | None => Visibility::Default,
        }
    }
}

fn is_used_unseen(global: &hir::Global) -> bool {
    let attributes = &global.attributes;
    attributes.is_used
        || attributes.is_retained
        || (attributes.is_externally_visible && global.linkage == hir::Linkage::External)
}
