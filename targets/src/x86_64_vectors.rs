//! The vector instructions of x86-64, from SSE2 to AVX2.

use crate::Extension::{self, *};
use crate::Pattern::{self, *};
use crate::{Shuffle, VectorRow, Vectors};

pub const VECTORS: Vectors =
    Vectors { registers: 16, doubled_by: Some(Avx2), rows: ROWS, shuffles: SHUFFLES };

const SSE2: Option<Extension> = None;
const SSSE3: Option<Extension> = Some(Ssse3);
const SSE41: Option<Extension> = Some(Sse41);
const SSE42: Option<Extension> = Some(Sse42);
const AVX: Option<Extension> = Some(Avx);
const AVX2: Option<Extension> = Some(Avx2);

const ROWS: &[VectorRow] = &[
    // Integers.
    row("add", ["paddb", "paddw", "paddd", "paddq"], SSE2, 1),
    row("sub", ["psubb", "psubw", "psubd", "psubq"], SSE2, 1),
    row("and", ["pand"; 4], SSE2, 1),
    row("and_not", ["pandn"; 4], SSE2, 1),
    row("or", ["por"; 4], SSE2, 1),
    row("xor", ["pxor"; 4], SSE2, 1),
    row("mul", ["", "pmullw", "", ""], SSE2, 1),
    row("mul", ["", "", "pmulld", ""], SSE41, 2),
    row("smulhi", ["", "pmulhw", "", ""], SSE2, 1),
    row("umulhi", ["", "pmulhuw", "", ""], SSE2, 1),
    row("umul_halves", ["", "", "", "pmuludq"], SSE2, 1),
    row("smul_halves", ["", "", "", "pmuldq"], SSE41, 1),
    row("dot", ["", "pmaddwd", "", ""], SSE2, 1),
    row("sum_differences", ["psadbw", "", "", ""], SSE2, 1),
    row("smin", ["", "pminsw", "", ""], SSE2, 1),
    row("smin", ["pminsb", "", "pminsd", ""], SSE41, 1),
    row("smax", ["", "pmaxsw", "", ""], SSE2, 1),
    row("smax", ["pmaxsb", "", "pmaxsd", ""], SSE41, 1),
    row("umin", ["pminub", "", "", ""], SSE2, 1),
    row("umin", ["", "pminuw", "pminud", ""], SSE41, 1),
    row("umax", ["pmaxub", "", "", ""], SSE2, 1),
    row("umax", ["", "pmaxuw", "pmaxud", ""], SSE41, 1),
    row("abs", ["pabsb", "pabsw", "pabsd", ""], SSSE3, 1),
    row("saddsat", ["paddsb", "paddsw", "", ""], SSE2, 1),
    row("ssubsat", ["psubsb", "psubsw", "", ""], SSE2, 1),
    row("uaddsat", ["paddusb", "paddusw", "", ""], SSE2, 1),
    row("usubsat", ["psubusb", "psubusw", "", ""], SSE2, 1),
    row("uavg", ["pavgb", "pavgw", "", ""], SSE2, 1),
    row("shl_all", ["", "psllw", "pslld", "psllq"], SSE2, 1),
    row("lshr_all", ["", "psrlw", "psrld", "psrlq"], SSE2, 1),
    row("ashr_all", ["", "psraw", "psrad", ""], SSE2, 1),
    row("shl", ["", "", "vpsllvd", "vpsllvq"], AVX2, 1),
    row("lshr", ["", "", "vpsrlvd", "vpsrlvq"], AVX2, 1),
    row("ashr", ["", "", "vpsravd", ""], AVX2, 1),
    row("eq", ["pcmpeqb", "pcmpeqw", "pcmpeqd", ""], SSE2, 1),
    row("eq", ["", "", "", "pcmpeqq"], SSE41, 1),
    row("sgt", ["pcmpgtb", "pcmpgtw", "pcmpgtd", ""], SSE2, 1),
    row("sgt", ["", "", "", "pcmpgtq"], SSE42, 1),
    // Floats.
    row("fadd", ["", "", "addps", "addpd"], SSE2, 1),
    row("fsub", ["", "", "subps", "subpd"], SSE2, 1),
    row("fmul", ["", "", "mulps", "mulpd"], SSE2, 1),
    row("fdiv", ["", "", "divps", "divpd"], SSE2, 10),
    row("fsqrt", ["", "", "sqrtps", "sqrtpd"], SSE2, 14),
    row("fmin", ["", "", "minps", "minpd"], SSE2, 1),
    row("fmax", ["", "", "maxps", "maxpd"], SSE2, 1),
    row("feq", ["", "", "cmpeqps", "cmpeqpd"], SSE2, 1),
    row("fne", ["", "", "cmpneqps", "cmpneqpd"], SSE2, 1),
    row("flt", ["", "", "cmpltps", "cmpltpd"], SSE2, 1),
    row("fle", ["", "", "cmpleps", "cmplepd"], SSE2, 1),
    row("funordered", ["", "", "cmpunordps", "cmpunordpd"], SSE2, 1),
    // Conversions.
    conversion("zext", 16, ["pmovzxbw", "", "", ""], SSE41, 1),
    conversion("zext", 32, ["pmovzxbd", "pmovzxwd", "", ""], SSE41, 1),
    conversion("zext", 64, ["pmovzxbq", "pmovzxwq", "pmovzxdq", ""], SSE41, 1),
    conversion("sext", 16, ["pmovsxbw", "", "", ""], SSE41, 1),
    conversion("sext", 32, ["pmovsxbd", "pmovsxwd", "", ""], SSE41, 1),
    conversion("sext", 64, ["pmovsxbq", "pmovsxwq", "pmovsxdq", ""], SSE41, 1),
    conversion("stof", 32, ["", "", "cvtdq2ps", ""], SSE2, 1),
    conversion("stof", 64, ["", "", "cvtdq2pd", ""], SSE2, 2),
    conversion("ftos", 32, ["", "", "cvttps2dq", ""], SSE2, 1),
    conversion("ftos", 32, ["", "", "", "cvttpd2dq"], SSE2, 2),
    conversion("fconvert", 64, ["", "", "cvtps2pd", ""], SSE2, 2),
    conversion("fconvert", 32, ["", "", "", "cvtpd2ps"], SSE2, 2),
    row("spack", ["", "packsswb", "packssdw", ""], SSE2, 1),
    row("upack", ["", "packuswb", "", ""], SSE2, 1),
    row("upack", ["", "", "packusdw", ""], SSE41, 1),
    // Masks and single lanes. Before AVX, `pblendvb` wants its mask in `%xmm0`, and is left alone.
    row("blend", ["vpblendvb", "vpblendvb", "vblendvps", "vblendvpd"], AVX, 2),
    row("sign_bits", ["pmovmskb", "", "movmskps", "movmskpd"], SSE2, 1),
    row("load_masked", ["", "", "vmaskmovps", "vmaskmovpd"], AVX, 2),
    row("store_masked", ["", "", "vmaskmovps", "vmaskmovpd"], AVX, 6),
    row("lane", ["", "pextrw", "", ""], SSE2, 2),
    row("lane", ["pextrb", "", "pextrd", "pextrq"], SSE41, 2),
    row("set_lane", ["", "pinsrw", "", ""], SSE2, 1),
    row("set_lane", ["pinsrb", "", "pinsrd", "pinsrq"], SSE41, 1),
    row("set_float_lane", ["", "", "insertps", ""], SSE41, 1),
];

const SHUFFLES: &[Shuffle] = &[
    shuffle("blendps", Blend(4), SSE41, 1),
    shuffle("vextractf128", UpperBlock, AVX, 1),
    shuffle("vinsertf128", InsertBlock, AVX, 1),
    shuffle("vpbroadcastq", Broadcast(8), AVX2, 1),
    shuffle("vpbroadcastd", Broadcast(4), AVX2, 1),
    shuffle("vpbroadcastw", Broadcast(2), AVX2, 1),
    shuffle("vpbroadcastb", Broadcast(1), AVX2, 1),
    shuffle("pshufd", Four(4, 0), SSE2, 1),
    shuffle("psrlq", ShiftDown(8), SSE2, 1),
    shuffle("psrld", ShiftDown(4), SSE2, 1),
    shuffle("psrlw", ShiftDown(2), SSE2, 1),
    shuffle("psllq", ShiftUp(8), SSE2, 1),
    shuffle("pslld", ShiftUp(4), SSE2, 1),
    shuffle("psllw", ShiftUp(2), SSE2, 1),
    shuffle("pshuflw", Four(2, 0), SSE2, 1),
    shuffle("pshufhw", Four(2, 8), SSE2, 1),
    shuffle("psrldq", ShiftDown(16), SSE2, 1),
    shuffle("pslldq", ShiftUp(16), SSE2, 1),
    shuffle("punpcklqdq", InterleaveLow(8), SSE2, 1),
    shuffle("punpckldq", InterleaveLow(4), SSE2, 1),
    shuffle("punpcklwd", InterleaveLow(2), SSE2, 1),
    shuffle("punpcklbw", InterleaveLow(1), SSE2, 1),
    shuffle("punpckhqdq", InterleaveHigh(8), SSE2, 1),
    shuffle("punpckhdq", InterleaveHigh(4), SSE2, 1),
    shuffle("punpckhwd", InterleaveHigh(2), SSE2, 1),
    shuffle("punpckhbw", InterleaveHigh(1), SSE2, 1),
    shuffle("pblendw", Blend(2), SSE41, 1),
    shuffle("shufpd", HalfOfEach(8), SSE2, 1),
    shuffle("shufps", HalfOfEach(4), SSE2, 1),
    shuffle("palignr", Slide, SSSE3, 1),
    shuffle("pshufb", Lookup, SSSE3, 1),
    shuffle("vpermq", Permute(8), AVX2, 1),
    shuffle("vperm2f128", Blocks, AVX, 1),
    shuffle("vpermd", Permute(4), AVX2, 2),
    shuffle("vpblendvb", Blend(1), AVX, 2),
];

const fn row(
    operation: &'static str,
    mnemonics: [&'static str; 4],
    needs: Option<Extension>,
    cost: u32,
) -> VectorRow {
    VectorRow { operation, to_bits: None, mnemonics, needs, cost }
}

const fn conversion(
    operation: &'static str,
    to_bits: u32,
    mnemonics: [&'static str; 4],
    needs: Option<Extension>,
    cost: u32,
) -> VectorRow {
    VectorRow { operation, to_bits: Some(to_bits), mnemonics, needs, cost }
}

const fn shuffle(
    mnemonic: &'static str,
    pattern: Pattern,
    needs: Option<Extension>,
    cost: u32,
) -> Shuffle {
    Shuffle { mnemonic, pattern, needs, cost }
}
