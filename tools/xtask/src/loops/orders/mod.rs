//! Programs for the passes that put accesses in another order: [`nest`]s of loops, and [`group`]s of
//! like statements.
//!
//! Each function works on three pointers into one pool, which are apart in some calls and overlap in
//! others. Integers are unsigned and floats are never converted to them, so nothing is undefined.

mod group;
mod nest;

use fastrand::Rng;

use crate::chance::Chance;

const FUNCTIONS: usize = 12;

/// The elements that each pointer has to itself, when they are apart.
const WINDOW: usize = 7000;

/// How far into its window a pointer points.
const MARGIN: usize = 1000;

const TYPES: [&str; 6] = ["u8", "u16", "u32", "u64", "f32", "f64"];

const PRELUDE: &str = "int printf(const char *, ...);
typedef unsigned char u8; typedef unsigned short u16; typedef unsigned u32;
typedef unsigned long long u64; typedef float f32; typedef double f64;
#define APART __attribute__((noinline))
static u64 state;
static volatile int opaque;
#define POOL(T) static T pool_##T[SIZE]; \\
    APART static void fill_##T(void) { \\
        for (int i = 0; i < SIZE; i++) { \\
            state = state * 0x2545f4914f6cdd1d + 1; \\
            pool_##T[i] = (T)0.5 ? (T)(state >> 50) / 8191 - 1 : (T)(state >> 24); \\
        } \\
    } \\
    APART static void report_##T(int number, u64 sum) { \\
        for (int i = 0; i < SIZE; i++) { \\
            union { u64 bits; T value; } both = {0}; \\
            both.value = pool_##T[i]; \\
            sum = (sum ^ sum >> 29 ^ (both.value == both.value ? both.bits : 1)) * 0x100000001b3; \\
        } \\
        printf(\"%d %llx\\n\", number, sum); \\
    }
POOL(u8) POOL(u16) POOL(u32) POOL(u64) POOL(f32) POOL(f64)
";

/// A function `u64 f(T *p, T *q, T *r, …)`.
struct Function {
    /// The parameters after the pointers.
    parameters: &'static str,
    body: String,
    /// The arguments for those, in each of its calls.
    calls: Vec<String>,
}

/// The program with this seed.
pub fn generate(seed: u64) -> String {
    let random = &mut Rng::with_seed(seed);
    let mut text = format!("#define SIZE {}\n{PRELUDE}", 3 * WINDOW);
    let mut main = String::new();
    for number in 0..FUNCTIONS {
        let ty = random.pick(&TYPES);
        let Function { parameters, body, calls } =
            if number % 3 == 0 { group::function(random, ty) } else { nest::function(random, ty) };
        let promise = if random.one_in(3) { "restrict " } else { "" };
        let pointers = ["p", "q", "r"].map(|name| format!("{ty} *{promise}{name}")).join(", ");
        text += &format!("\nAPART u64 f{number}({pointers}, {parameters}) {{\n{body}}}\n");
        for arguments in calls {
            let mut starts = [0, 1, 2].map(|window| window * WINDOW + MARGIN);
            if promise.is_empty() && random.one_in(3) {
                starts[random.usize(1..3)] =
                    MARGIN - 30 + random.pick(&[0, 28, 29, 30, 30, 31, 33, 60]);
            }
            let pointers = starts.map(|start| format!("pool_{ty} + opaque + {start}")).join(", ");
            main += &format!(
                "    fill_{ty}();\n    report_{ty}({number}, f{number}({pointers}, {arguments}));\n"
            );
        }
    }
    format!("{text}\nint main(void) {{\n    state = {seed};\n{main}}}\n")
}

fn is_float(ty: &str) -> bool {
    ty.starts_with('f')
}

/// `left op right`, in a type that cannot overflow.
fn combine(ty: &str, left: &str, op: &str, right: &str) -> String {
    let widening = if is_float(ty) { "" } else { "(0u + " };
    let closing = if is_float(ty) { "" } else { ")" };
    format!("({widening}{left}{closing} {op} {right})")
}

fn operator(random: &mut Rng, ty: &str) -> &'static str {
    random.pick(if is_float(ty) { &["+", "-", "*"] } else { &["+", "-", "*", "^", "|"] })
}
