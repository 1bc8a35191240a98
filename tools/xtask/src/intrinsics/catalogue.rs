//! The intrinsics that a header defines, read from what the preprocessor makes of it.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use crate::build::Compiler;

pub struct Intrinsic {
    pub name: String,
    pub form: Form,
}

#[derive(Clone)]
pub enum Form {
    /// Each parameter is a type and a name.
    Function {
        has_result: bool,
        parameters: Vec<(String, String)>,
    },
    /// The names of its parameters tell their types, as `simd-tables.h` explains.
    Macro(Vec<String>),
    Constant,
}

pub fn read(glasscc: &Compiler, header: &str, folder: &Path) -> io::Result<Vec<Intrinsic>> {
    let preprocessed = |header: &str, option: &str| {
        fs::write(folder.join("header.c"), format!("#include <{header}>\n"))?;
        let job = glasscc.job().args(["-E", option, "header.c"]).in_folder(folder);
        job.succeed().map(|outcome| outcome.stdout)
    };
    let mut forms = functions(&preprocessed(header, "-P")?);

    // The headers include <stdlib.h>, whose macros are no intrinsics.
    let others = preprocessed("stdlib.h", "-dM")?;
    let all = preprocessed(header, "-dM")?;
    let mut synonyms = Vec::new();
    for line in all.lines().filter(|line| !others.lines().any(|other| other == *line)) {
        let definition = line.trim_start_matches("#define ");
        let (head, body) = definition.split_once(' ').unwrap_or((definition, ""));
        match head.split_once('(') {
            _ if is_private(head) => {}
            Some((name, list)) => {
                let names = list.split([',', ')']).filter(|it| !it.is_empty()).map(String::from);
                forms.insert(name.to_owned(), Form::Macro(names.collect()));
            }
            None => synonyms.push((head, body)),
        }
    }
    for (name, body) in synonyms {
        forms.insert(name.to_owned(), forms.get(body).cloned().unwrap_or(Form::Constant));
    }
    forms.retain(|name, _| !is_private(name));
    Ok(forms.into_iter().map(|(name, form)| Intrinsic { name, form }).collect())
}

fn is_private(name: &str) -> bool {
    ["__SIMD", "__simd", "_GLASSCC"].iter().any(|start| name.starts_with(start))
}

fn functions(text: &str) -> BTreeMap<String, Form> {
    let definitions = text.split("__attribute__((__always_inline__))").skip(1);
    definitions.map(|it| function(it).expect("a function is defined here")).collect()
}

/// Reads the start of `__m128 _mm_add_ps(__m128 __a, __m128 __b) { … }`.
fn function(definition: &str) -> Option<(String, Form)> {
    let (head, rest) = definition.split_once('(')?;
    let (result, name) = declaration(head)?;
    let parameters = rest.split_once(')')?.0.split(',').filter_map(declaration).collect();
    Some((name, Form::Function { has_result: result != "void", parameters }))
}

/// The type and the name in `const float *__p`.
fn declaration(text: &str) -> Option<(String, String)> {
    let text = text.trim();
    let (ty, name) = text.split_at(text.rfind([' ', '*', '\n'])? + 1);
    Some((ty.trim().to_owned(), name.to_owned()))
}
