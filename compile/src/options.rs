//! Everything that can be asked of a compilation, and each stage's share of it.

use glass_codegen_x86::{Allocator, Relocation};
use glass_preprocess::{Language, MacroOption, Purpose};
use glass_source::{PrefixMap, SharedHost, Symbol, WarningPolicy};
use glass_ssa::{Canary, Detail, Level, Protection, Recording};
use glass_target::{Features, Switch, Target};

use crate::{Passes, Profiling};

/// How to compile.
#[derive(Clone, Debug)]
pub struct Options {
    /// Where files and the time come from.
    pub host: SharedHost,
    /// The machine to compile for.
    pub target: &'static Target,
    /// How hard to optimize.
    pub level: Level,
    /// Whether small code matters more than fast code.
    pub for_size: bool,
    /// Changes to the level's choice of passes.
    pub passes: Passes,
    /// Whether to make a profile, or to use one.
    pub profiling: Profiling,
    /// Whether to verify the IR after every pass, and to check every register allocation.
    pub verify: bool,
    /// How many rewrites to allow.
    pub fuel: Option<u64>,
    /// How much of each decision to keep in the [`Account`](crate::Account).
    pub detail: Option<Detail>,
    /// Which warnings to give.
    pub warnings: WarningPolicy,
    /// How many errors to show.
    pub max_errors: Option<usize>,
    /// The dialect, the macros and the search path.
    pub preprocess: glass_preprocess::Options,
    /// What the optimizer may assume of C.
    pub lower: glass_lower::Options,
    /// What the `-m` options say of the machine.
    pub machine: Switch,
    /// What the code will be linked into.
    pub relocation: Relocation,
    /// Whether a program may replace a shared library's functions even in the library's own calls.
    pub interposition: bool,
    /// Which register allocator to use.
    pub allocator: Allocator,
    /// Whether `%rbp` points at every frame. Left open, it does only without optimization.
    pub frame_pointer: Option<bool>,
    /// Which of the processor's checks of control flow the code must be fit for.
    pub protection: Protection,
    /// Whether objects whose lives do not overlap may share their room in a frame.
    pub share_slots: bool,
    /// Whether each function gets a section of its own.
    pub function_sections: bool,
    /// Whether each variable does.
    pub data_sections: bool,
    /// Whether a call to another file may go by way of a stub. If not, it reads the address itself.
    pub plt: bool,
    /// Whether a `switch` may jump through a table.
    pub jump_tables: bool,
    /// Whether the stack can be unwound from any instruction.
    pub asynchronous_unwind_tables: bool,
    /// Whether it must be possible from calls, even if not from there.
    pub unwind_tables: bool,
    /// The edition of DWARF in which a debugger is told of the program, from 2 to 5.
    pub dwarf_version: u16,
    /// What it is told in place of the beginnings of paths.
    pub debug_prefix_map: PrefixMap,
}

impl Default for Options {
    fn default() -> Options {
        Options::at_level(Level::O0)
    }
}

impl Options {
    /// What `-O0` to `-O3` give by themselves.
    pub fn at_level(level: Level) -> Options {
        let target = Target::DEFAULT;
        let mut preprocess = glass_preprocess::Options::default();
        preprocess.standard.unsigned_char = !target.layouts.char_is_signed;
        Options {
            host: SharedHost::default(),
            target,
            level,
            for_size: false,
            passes: Passes::default(),
            profiling: Profiling::None,
            verify: false,
            fuel: None,
            detail: None,
            warnings: WarningPolicy::default(),
            max_errors: None,
            preprocess,
            lower: glass_lower::Options::default(),
            machine: Switch::NONE,
            relocation: Relocation::Executable,
            interposition: true,
            allocator: Allocator::default(),
            frame_pointer: None,
            protection: Protection::None,
            share_slots: true,
            function_sections: false,
            data_sections: false,
            plt: true,
            jump_tables: true,
            dwarf_version: 4,
            debug_prefix_map: PrefixMap::default(),
            asynchronous_unwind_tables: true,
            unwind_tables: false,
        }
    }

    /// Whether `other` would make the same code from the same IR.
    pub fn treats_ir_like(&self, other: &Options) -> bool {
        let agree = |pass| {
            self.passes.includes(pass, self.level) == other.passes.includes(pass, other.level)
        };
        self.for_back_end(None) == other.for_back_end(None) && Passes::all().all(agree)
    }

    pub(crate) fn for_preprocessor(
        &self,
        language: Language,
        purpose: Purpose,
    ) -> glass_preprocess::Options {
        let mut options = glass_preprocess::Options {
            language,
            purpose,
            host: self.host.clone(),
            target: self.target,
            features: self.features(),
            has_builtin: glass_typeck::has_builtin,
            has_attribute: glass_typeck::has_attribute,
            ..self.preprocess.clone()
        };
        let described = self.describing_macros().into_iter();
        options.macros.splice(0..0, described.map(|it| MacroOption::Define(it.into())));
        options
    }

    /// Freestanding code may run before any constructor, or with no system to save its registers.
    fn features(&self) -> Features {
        let features = Features::BASELINE.switched(self.machine);
        if self.preprocess.standard.hosted { features } else { features.closed() }
    }

    /// The macros by which a header can tell how it is being compiled.
    fn describing_macros(&self) -> Vec<&'static str> {
        let mut macros =
            vec![if self.level == Level::O0 { "__NO_INLINE__" } else { "__OPTIMIZE__" }];
        macros.extend(self.for_size.then_some("__OPTIMIZE_SIZE__"));
        macros.extend(match self.protection {
            Protection::None => None,
            Protection::Branch => Some("__CET__=1"),
            Protection::Return => Some("__CET__=2"),
            Protection::Full => Some("__CET__=3"),
        });
        macros.extend(self.lower.unwinding.then_some("__EXCEPTIONS"));
        macros.extend(match self.relocation {
            Relocation::Static => &[][..],
            Relocation::Executable => &["__pic__=2", "__PIC__=2", "__pie__=2", "__PIE__=2"],
            Relocation::Shared => &["__pic__=2", "__PIC__=2"],
        });
        macros.extend(match self.lower.canary {
            Canary::None => None,
            Canary::IfExposed => Some("__SSP_STRONG__=3"),
            Canary::Always => Some("__SSP_ALL__=2"),
        });
        macros
    }

    pub(crate) fn for_lowering(&self) -> glass_lower::Options {
        let interposable = self.interposition && self.relocation == Relocation::Shared;
        glass_lower::Options {
            interposable,
            features: self.features(),
            optimizing: self.level > Level::O0,
            ..self.lower
        }
    }

    /// A pass that is asked for by name at `-O0` gets the budgets of `-O2`.
    pub(crate) fn for_optimizer(&self, recording: Option<Recording>) -> glass_opt::Options {
        let level = if self.level == Level::O0 { Level::O2 } else { self.level };
        let (for_size, verify) = (self.for_size, self.verify);
        let host = self.host.clone();
        let target = self.target;
        glass_opt::Options { host, target, level, for_size, verify, recording, may_renumber: false }
    }

    pub(crate) fn for_back_end(&self, source: Option<Symbol>) -> glass_codegen_x86::Options {
        let defaults = glass_codegen_x86::Options::at_level(self.level);
        glass_codegen_x86::Options {
            passes: self.passes.machine_passes(self.level),
            relocation: self.relocation,
            allocator: self.allocator,
            function_sections: self.function_sections,
            data_sections: self.data_sections,
            frame_pointer: self.frame_pointer.unwrap_or(defaults.frame_pointer),
            plt: self.plt,
            jump_tables: self.jump_tables,
            unwind_tables: self.asynchronous_unwind_tables
                || self.unwind_tables
                || self.lower.unwinding,
            dwarf_version: self.dwarf_version,
            debug_prefix_map: self.debug_prefix_map.clone(),
            protection: self.protection,
            share_slots: self.share_slots,
            verify: self.verify,
            debug: self.lower.debug,
            source_name: self.debug_prefix_map.apply(source.map_or("", |name| name.as_str())),
            ..defaults
        }
    }
}
