//! The programs that are built and measured: real ones, small kernels, and loops over arrays.
//!
//! `corpus/programs.toml` lists the real ones, and says what each of its keys means.

use std::path::{Path, PathBuf};
use std::{fs, io};

use glass_tests::c_files_under;
use glass_tests::process::Job;
use serde::Deserialize;
use serde_json::Value;

use crate::cache::Cache;
use crate::debian;

/// A program that always prints the same for the same [`Input`].
pub struct Program {
    pub name: String,
    pub group: Group,
    pub sources: Vec<PathBuf>,
    /// Options for compiling each source.
    pub flags: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Group {
    /// Real programs that were studied in order to improve glasscc.
    Tuned,
    /// Real programs that are only ever measured.
    HeldOut,
    /// Libraries whose hot loops are written with intrinsics.
    Intrinsics,
    /// Small loops of our own.
    Kernels,
    /// Loops over arrays, on which the vectorizer may be tuned.
    TunedLoops,
    /// More of those, which are only ever measured.
    HeldOutLoops,
}

/// The two inputs of a real program.
#[derive(Clone, Copy, Hash)]
pub enum Input {
    Measured,
    /// The one from which a profile is made.
    Training,
}

#[derive(Deserialize)]
struct Catalogue {
    program: Vec<Recipe>,
}

/// An entry of the catalogue. Its lists are words between spaces.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Recipe {
    name: String,
    half: Group,
    from: Package,
    #[serde(default)]
    folder: String,
    sources: String,
    #[serde(default)]
    except: String,
    #[serde(default)]
    include: String,
    #[serde(default)]
    flags: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Package {
    Crate(String),
    Debian(String),
}

/// The programs that `names` asks for, singly or by group. No names at all ask for every program.
/// The first use of a real program downloads it.
pub fn select(names: &[String], cache: &Cache) -> io::Result<Vec<Program>> {
    let recipes = recipes()?;
    let mut kernels = kernels()?;
    kernels.extend(array_loops()?);
    let mut known = vec!["real", "tuned", "held-out", "intrinsics", "kernels"];
    known.extend(["loops", "tuned-loops", "held-out-loops"]);
    known.extend(recipes.iter().map(|recipe| recipe.name.as_str()));
    known.extend(kernels.iter().map(|kernel| kernel.name.as_str()));
    if let Some(name) = names.iter().find(|name| !known.contains(&name.as_str())) {
        return Err(io::Error::other(format!("`{name}` is none of {}", known.join(", "))));
    }

    let mut programs = Vec::new();
    for recipe in recipes.iter().filter(|recipe| is_named(&recipe.name, recipe.half, names)) {
        programs.push(recipe.locate(cache)?);
    }
    kernels.retain(|kernel| is_named(&kernel.name, kernel.group, names));
    programs.append(&mut kernels);
    Ok(programs)
}

fn is_named(program: &str, group: Group, names: &[String]) -> bool {
    let has = |wanted: &str| names.iter().any(|name| name == wanted);
    let has_both_halves = (group.is_real() && has("real")) || (group.is_of_loops() && has("loops"));
    names.is_empty() || has(program) || has(group.name()) || has_both_halves
}

impl Group {
    pub fn name(self) -> &'static str {
        match self {
            Group::Tuned => "tuned",
            Group::HeldOut => "held-out",
            Group::Intrinsics => "intrinsics",
            Group::Kernels => "kernels",
            Group::TunedLoops => "tuned-loops",
            Group::HeldOutLoops => "held-out-loops",
        }
    }

    pub fn is_real(self) -> bool {
        matches!(self, Group::Tuned | Group::HeldOut)
    }

    pub fn is_of_loops(self) -> bool {
        matches!(self, Group::TunedLoops | Group::HeldOutLoops)
    }
}

impl Input {
    /// What tells a driver to use this input.
    pub fn argument(self) -> Option<&'static str> {
        match self {
            Input::Measured => None,
            Input::Training => Some("train"),
        }
    }
}

fn corpus_folder() -> PathBuf {
    crate::home().join("corpus")
}

fn recipes() -> io::Result<Vec<Recipe>> {
    let text = fs::read_to_string(corpus_folder().join("programs.toml"))?;
    let catalogue: Catalogue = toml::from_str(&text).map_err(io::Error::other)?;
    Ok(catalogue.program)
}

impl Recipe {
    fn locate(&self, cache: &Cache) -> io::Result<Program> {
        let package = match &self.from {
            Package::Crate(name) => crate_folder(name)?,
            Package::Debian(name) => debian::source(name, cache)?,
        };
        let folder = package.join(&self.folder);

        let mut sources = self.sources_in(&folder)?;
        sources.push(corpus_folder().join(&self.name).with_extension("c"));
        let mut flags: Vec<String> = self.flags.split_whitespace().map(Into::into).collect();
        flags.push(format!("-I{}", folder.display()));
        for headers in self.include.split_whitespace() {
            flags.push(format!("-I{}", folder.join(headers).display()));
        }
        Ok(Program { name: self.name.clone(), group: self.half, sources, flags })
    }

    fn sources_in(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let mut sources = Vec::new();
        for path in self.sources.split_whitespace().map(|name| folder.join(name)) {
            if path.is_dir() {
                sources.extend(files_in(&path, "c")?);
            } else {
                sources.push(path.with_extension("c"));
            }
        }
        for ending in self.except.split_whitespace() {
            sources.retain(|source| !stem(source).ends_with(ending));
        }
        Ok(sources)
    }
}

/// Where Cargo has unpacked one of the crates of `corpus/Cargo.toml`.
fn crate_folder(name: &str) -> io::Result<PathBuf> {
    let cargo = Job::new(env!("CARGO")).in_folder(&corpus_folder());
    let metadata = cargo.args(["metadata", "--locked", "--format-version=1"]).succeed()?;
    let metadata: Value = serde_json::from_str(&metadata.stdout)?;
    let mut packages = metadata["packages"].as_array().into_iter().flatten();
    let manifest = packages
        .find(|package| package["name"] == name)
        .and_then(|package| package["manifest_path"].as_str())
        .ok_or_else(|| io::Error::other(format!("Cargo did not find {name}")))?;
    Ok(Path::new(manifest).with_file_name(""))
}

/// The kernels: one file each.
fn kernels() -> io::Result<Vec<Program>> {
    let kernel = |source: PathBuf| Program {
        name: stem(&source),
        group: Group::Kernels,
        sources: vec![source],
        flags: Vec::new(),
    };
    Ok(c_files_under(&crate::home().join("kernels"))?.into_iter().map(kernel).collect())
}

/// The loops over arrays: one file each, and a caller that they share.
fn array_loops() -> io::Result<Vec<Program>> {
    let folder = crate::home().join("array-loops");
    let mut programs = Vec::new();
    for (half, group) in [("tuned", Group::TunedLoops), ("held-out", Group::HeldOutLoops)] {
        for source in files_in(&folder.join(half), "c")? {
            let name = stem(&source);
            let flags = vec![format!("-DKERNEL_{name}")];
            programs.push(Program {
                name,
                group,
                sources: vec![source, folder.join("caller.c")],
                flags,
            });
        }
    }
    Ok(programs)
}

/// The text of `source` and of the headers beside it, on which its object file may depend.
pub fn text_with_headers(source: &Path) -> io::Result<Vec<Vec<u8>>> {
    let mut files = vec![source.to_owned()];
    files.extend(files_in(&source.with_file_name(""), "h")?);
    files.iter().map(fs::read).collect()
}

/// The files with an extension that are in `folder` itself, sorted.
fn files_in(folder: &Path, extension: &str) -> io::Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut files = entries.collect::<io::Result<Vec<PathBuf>>>()?;
    files.retain(|file| file.extension().is_some_and(|its| its == extension));
    files.sort();
    Ok(files)
}

fn stem(file: &Path) -> String {
    file.file_stem().unwrap_or_default().display().to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_real_program_has_a_driver_with_two_inputs() {
        for recipe in recipes().unwrap() {
            let driver = corpus_folder().join(&recipe.name).with_extension("c");
            assert!(
                fs::read_to_string(driver).unwrap().contains("choose_input("),
                "{}",
                recipe.name
            );
        }
    }

    #[test]
    fn every_loop_has_a_call() {
        let calls = fs::read_to_string(crate::home().join("array-loops/calls.h")).unwrap();
        let loops = array_loops().unwrap();
        assert_eq!(calls.matches("#define CALL ").count(), loops.len());
        for Program { name, .. } in loops {
            assert!(calls.contains(&format!("defined KERNEL_{name}\n")), "{name}");
        }
    }

    #[test]
    fn a_program_is_named_by_itself_or_by_a_group() {
        let chosen = |name: &str| {
            let programs = [("lua", Group::Tuned), ("xz", Group::HeldOut), ("sum", Group::Kernels)];
            programs.map(|(program, group)| is_named(program, group, &[name.into()]))
        };
        assert_eq!(chosen("xz"), [false, true, false]);
        assert_eq!(chosen("tuned"), [true, false, false]);
        assert_eq!(chosen("real"), [true, true, false]);
    }
}
