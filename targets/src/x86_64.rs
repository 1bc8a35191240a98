//! x86-64 with SSE2, which every such processor has, under Linux and the System V ABI.

use crate::Extension::*;
use crate::{
    Costs, Extension, FeatureNames, FloatFormat, Layouts, ListMember, Operations, Switch, Target,
    Toolchain,
};

pub static LINUX: Target = Target {
    triple: "x86_64-linux-gnu",
    layouts: LAYOUTS,
    macros: include_str!("x86_64.h"),
    stack_pointer: &["rsp", "esp", "sp"],
    features: FEATURES,
    wider_vectors: Some(crate::Extension::Avx2),
    operations: OPERATIONS,
    vectors: crate::x86_64_vectors::VECTORS,
    costs: COSTS,
    toolchain: TOOLCHAIN,
};

const LAYOUTS: Layouts = Layouts {
    char_is_signed: true,
    long_double: FloatFormat::Extended,
    greatest_alignment: 16,
    large_array_alignment: 16,
    va_list: &[
        ("gp_offset", ListMember::Offset),
        ("fp_offset", ListMember::Offset),
        ("overflow_arg_area", ListMember::Pointer),
        ("reg_save_area", ListMember::Pointer),
    ],
};

const OPERATIONS: Operations = Operations {
    // Sixteen, less the stack pointer and the frame pointer.
    integer_registers: 14,
    largest_index_shift: 3,
    selects_floats: true,
    returns_extended_on_stack: true,
    result_bytes: 16,
};

const COSTS: Costs = Costs {
    multiply: 3,
    float_arithmetic: 3,
    divide: 20,
    load: 4,
    reduce: 4,
    count_ones: 4,
    call: 10,
    branch: 4,
};

const TOOLCHAIN: Toolchain = Toolchain {
    header_folders: &["/usr/local/include", "/usr/include/x86_64-linux-gnu", "/usr/include"],
    telltale_header: "gnu/stubs-64.h",
    // Those of Debian, Fedora and Arch, in that order.
    library_folders: &[
        "/usr/lib/x86_64-linux-gnu",
        "/lib/x86_64-linux-gnu",
        "/usr/lib64",
        "/lib64",
        "/usr/lib",
        "/lib",
    ],
    dynamic_linker: "/lib64/ld-linux-x86-64.so.2",
    assembler_options: &["--64"],
    linker_emulation: "elf_x86_64",
};

const FEATURES: FeatureNames = FeatureNames {
    switches: &[
        ("sse2", Switch { vectors: Some(true), ..Switch::NONE }),
        ("no-sse2", Switch { vectors: Some(false), ..Switch::NONE }),
        ("80387", Switch { extended_floats: Some(true), ..Switch::NONE }),
        ("no-80387", Switch { extended_floats: Some(false), ..Switch::NONE }),
    ],
    synonyms: &[
        ("general-regs-only", "no-sse2 no-80387"),
        ("sse", "sse2"),
        ("no-sse", "no-sse2"),
        ("sse4", "sse4.2"),
        ("no-sse4", "no-sse4.1"),
        ("abm", "lzcnt popcnt"),
    ],
    satisfied: SATISFIED,
    unused_extensions: &[("sse4a", Sse3), ("fma4 f16c xop", Avx), (AFTER_AVX2, Avx2)],
    permissions: PERMISSIONS,
    processors: PROCESSORS,
    tunings: "generic intel",
    limit: "x86-64 and its extensions up to AVX2",
};

const SATISFIED: &str = "\
    64 mmx no-mmx no-3dnow fpmath=sse red-zone cmodel=small omit-leaf-frame-pointer \
    no-omit-leaf-frame-pointer vzeroupper no-avx256-split-unaligned-load \
    no-avx256-split-unaligned-store";

const AFTER_AVX2: &str = "\
    avxvnni avx512f avx512pf avx512er avx512cd avx512vl avx512bw avx512dq avx512ifma avx512vbmi \
    avx512vbmi2 avx512bf16 avx512fp16 avx512bitalg avx512vnni avx512vpopcntdq avx512vp2intersect \
    avx5124fmaps avx5124vnniw";

const PERMISSIONS: &str = "\
    3dnow abm adx aes align-stringops amx apx avx bmi branch-cost= cld clflushopt clwb clzero \
    cmpccxadd crc32 cx16 default enqcmd evex512 fancy-math-387 fsgsbase fxsr gfni hle hreset \
    ieee-fp inline- kl lwp lzcnt mmx movbe movdir mwait pclmul pconfig pku popcnt \
    prefer-vector-width= prefetch prfchw ptwrite raoint rdpid rdrnd rdseed recip \
    relax-cmpxchg-loop rtm sahf serialize sgx sha shstk sm3 sm4 tbm tsxldtrk uintr usermsr vaes \
    vpclmulqdq waitpkg wbnoinvd widekl xsave";

/// gcc's names for the processors that run 64-bit code.
const PROCESSORS: &[(&str, &[Extension])] = &[
    ("x86-64 k8 opteron athlon64 athlon-fx", &[]),
    ("nocona eden-x2 k8-sse3 opteron-sse3 athlon64-sse3", &[Sse3]),
    ("amdfam10 barcelona", &[Sse3, Popcnt, Lzcnt]),
    ("core2 bonnell atom nano nano-1000 nano-2000", &[Ssse3]),
    ("btver1", &[Ssse3, Popcnt, Lzcnt]),
    ("eden-x4 nano-3000 nano-x2 nano-x4", &[Sse41]),
    ("x86-64-v2 nehalem corei7", &[Sse42]),
    ("westmere silvermont slm", &[Sse42, Pclmul]),
    ("goldmont goldmont-plus tremont", &[Sse42, Pclmul, Aes]),
    ("sandybridge corei7-avx ivybridge core-avx-i", &[Avx, Pclmul]),
    ("bdver1", &[Avx, Lzcnt, Pclmul, Aes]),
    ("btver2", &[Avx, Lzcnt, Bmi, Pclmul, Aes]),
    ("bdver2 bdver3", &[Fma, Lzcnt, Bmi, Pclmul, Aes]),
    ("x86-64-v3 x86-64-v4", &[Avx2, Fma, Lzcnt, Bmi, Bmi2]),
    ("haswell core-avx2 broadwell", &[Avx2, Fma, Lzcnt, Bmi, Bmi2, Pclmul]),
    (RECENT_PROCESSORS, &[Avx2, Fma, Lzcnt, Bmi, Bmi2, Pclmul, Aes]),
];

const RECENT_PROCESSORS: &str = "\
    skylake skylake-avx512 cannonlake icelake-client rocketlake icelake-server cascadelake \
    tigerlake cooperlake sapphirerapids emeraldrapids graniterapids alderlake raptorlake \
    meteorlake arrowlake lunarlake gracemont sierraforest grandridge knl knm bdver4 znver1 znver2 \
    znver3 znver4 znver5";
