//! The `-m` options, which say what the processor that will run the program has.

use glass_compile::Options;
use glass_source::closest_spelling;

/// Applies `-mOPTION`.
pub fn apply(options: &mut Options, option: &str) -> Result<(), String> {
    let names = &options.target.features;
    if let Some(switch) = names.option(option) {
        options.machine = switch.or(options.machine);
        return Ok(());
    }
    let Some(("arch" | "tune", name)) = option.split_once('=') else {
        return Err(format!("glasscc makes code for {} only", names.limit));
    };
    let unknown = format!("no processor of `{}` has that name", options.target.triple);
    match closest_spelling(name, names.processor_names()) {
        Some(near) => Err(format!("{unknown}; did you mean `{near}`?")),
        None => Err(unknown),
    }
}
