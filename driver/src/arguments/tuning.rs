//! gcc's `-f` options that glasscc obeys by doing nothing.
//!
//! Each is listed by its whole name, since gcc's names do not sort by meaning: `-ftree-pta` tunes,
//! and `-ftrapv` does not. A name that ends in `=` or `-` takes a value.

/// Switches for passes that glasscc lacks, and settings for those of gcc's own.
const OPTIMIZER: &str = "aggressive-loop-optimizations align-jumps align-jumps= align-labels \
    align-labels= align-loops align-loops= allocation-dce allow-store-data-races auto-inc-dec \
    branch-count-reg caller-saves combine-stack-adjustments compare-elim conserve-stack \
    cprop-registers crossjumping cse-follow-jumps cse-skip-blocks defer-pop \
    devirtualize-at-ltrans devirtualize-speculatively early-inlining expensive-optimizations \
    finite-loops force-addr forward-propagate function-cse gcse-after-reload gcse-las gcse-lm \
    gcse-sm graphite graphite-identity guess-branch-probability hoist-adjacent-loads \
    if-conversion2 indirect-inlining inline-atomics inline-functions-called-once inline-limit= \
    inline-limit- inline-small-functions ipa-bit-cp ipa-cp ipa-cp-alignment ipa-icf \
    ipa-icf-functions ipa-icf-variables ipa-matrix-reorg ipa-modref ipa-profile ipa-pta \
    ipa-pure-const ipa-ra ipa-reference ipa-stack-alignment ipa-strict-aliasing \
    ipa-struct-reorg ipa-vrp ira-algorithm= ira-hoist-pressure ira-loop-pressure ira-region= \
    ira-share-save-slots ira-share-spill-slots isolate-erroneous-paths-attribute \
    isolate-erroneous-paths-dereference live-range-shrinkage \
    loop-nest-optimize loop-strip-mine lra-remat merge-all-constants \
    merge-constants modulo-sched omit-leaf-frame-pointer optimize-strlen \
    predictive-commoning prefetch-loop-arrays printf-return-value profile-correction \
    profile-partial-training rename-registers \
    reorder-blocks-algorithm= reorder-blocks-and-partition reorder-functions \
    rerun-cse-after-loop sched-pressure schedule-fusion simd-cost-model= split-ivs-in-unroller \
    split-loops split-paths split-wide-types ssa-backprop ssa-phiopt stdarg-opt store-merging \
    strength-reduce strict-flex-arrays strict-flex-arrays= tracer tree-bit-ccp \
    tree-builtin-call-dce tree-coalesce-inlined-vars tree-coalesce-vars tree-copy-prop \
    tree-copyrename tree-cselim tree-loop-distribution \
    tree-loop-if-convert tree-loop-if-convert-stores tree-loop-ivcanon tree-loop-linear \
    tree-loop-optimize tree-lrs tree-parallelize-loops= tree-partial-pre tree-phiprop \
    tree-pta tree-salias tree-slsr tree-store-ccp tree-store-copy-prop \
    tree-tail-merge tree-ter tree-vect-loop-version tree-vectorizer-verbose= tree-vrp \
    unroll-completely-grow-size variable-expansion-in-unroller vect-cost-model vect-cost-model= \
    version-loops-for-strides web";

/// How `-flto` does its work. An object always has machine code, and the link needs no plug-in.
const WHOLE_PROGRAM: &str = "fat-lto-objects lto-compression-level= lto-odr-type-merging \
    lto-partition= use-linker-plugin";

/// How much is said to a debugger or in comments, and in what form.
const DESCRIPTIONS: &str = "debug-types-section dwarf2-cfi-asm eliminate-unused-debug-symbols \
    ident merge-debug-strings random-seed random-seed= var-tracking var-tracking-assignments \
    var-tracking-assignments-toggle var-tracking-uninit verbose-asm";

/// How a diagnostic is laid out. None of ours has a patch, a path or an address to show.
const DIAGNOSTICS: &str = "diagnostics-column-origin= diagnostics-column-unit= \
    diagnostics-escape-format= diagnostics-generate-patch diagnostics-minimum-margin-width= \
    diagnostics-parseable-fixits diagnostics-path-format= diagnostics-show-caret \
    diagnostics-show-cwe diagnostics-show-labels diagnostics-show-line-numbers \
    diagnostics-show-location= diagnostics-show-option diagnostics-show-path-depths \
    diagnostics-show-template-tree diagnostics-urls= message-length= show-column tabstop= \
    track-macro-expansion track-macro-expansion=";

/// Whether `-fNAME` and `-fno-NAME` only permit, tune or format something.
pub fn includes(name: &str) -> bool {
    let lists = [OPTIMIZER, WHOLE_PROGRAM, DESCRIPTIONS, DIAGNOSTICS];
    let mut known = lists.into_iter().flat_map(str::split_whitespace);
    known.any(|known| name == known || (known.ends_with(['=', '-']) && name.starts_with(known)))
}
