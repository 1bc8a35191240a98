//! Keeping a module's IR in its object file, so that `-flto` can optimize it again at the link.

use std::fmt::Write;

use glass_ssa::Module;

/// Assembly that puts the text of `module` in the section `section`. The flag `e` tells the linker
/// to leave that section out of the program.
pub fn store_ir(module: &Module, section: &str) -> String {
    let mut assembly = format!("\t.section {section},\"e\",@progbits\n");
    for line in module.to_string().split_inclusive('\n') {
        assembly += "\t.ascii \"";
        for byte in line.bytes() {
            match byte {
                b' '..=b'~' if !matches!(byte, b'"' | b'\\') => assembly.push(byte.into()),
                _ => _ = write!(assembly, "\\{byte:03o}"),
            }
        }
        assembly += "\"\n";
    }
    assembly
}
