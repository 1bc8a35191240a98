//! The programs that are built and measured: six real ones, and small kernels.

use std::path::{Path, PathBuf};
use std::{fs, io};

use glass_tests::c_files_under;
use glass_tests::process::Job;
use serde_json::Value;

/// A program that takes no input and always prints the same.
pub struct Program {
    pub name: String,
    pub sources: Vec<PathBuf>,
    /// Options for compiling each source.
    pub flags: Vec<String>,
}

/// Where a real program's sources are, in the crate that bundles them.
struct Bundled {
    name: &'static str,
    package: &'static str,
    folder: &'static str,
    /// Source files without `.c`, or folders to take whole.
    sources: &'static str,
    flags: &'static str,
}

const REAL_PROGRAMS: [Bundled; 6] = [
    Bundled {
        name: "sqlite",
        package: "libsqlite3-sys",
        folder: "sqlite3",
        sources: "sqlite3",
        flags: "",
    },
    Bundled { name: "lua", package: "lua-src", folder: "lua-5.4.9", sources: ".", flags: "" },
    Bundled {
        name: "zlib",
        package: "libz-sys",
        folder: "src/zlib",
        sources: "adler32 compress crc32 deflate infback inffast inflate inftrees trees uncompr zutil",
        flags: "",
    },
    Bundled {
        name: "bzip2",
        package: "bzip2-sys",
        folder: "bzip2-1.0.8",
        sources: "blocksort bzlib compress crctable decompress huffman randtable",
        flags: "",
    },
    Bundled {
        name: "lz4",
        package: "lz4-sys",
        folder: "liblz4/lib",
        sources: "lz4 lz4frame lz4hc xxhash",
        flags: "",
    },
    Bundled {
        name: "zstd",
        package: "zstd-sys",
        folder: "zstd/lib",
        sources: "common compress decompress",
        flags: "-DZSTD_DISABLE_ASM -DZSTD_NO_INTRINSICS -DDYNAMIC_BMI2=0 -DZSTD_TRACE=0",
    },
];

/// The real programs, each with its driver. The first use downloads them.
pub fn real() -> io::Result<Vec<Program>> {
    let corpus = crate::home().join("corpus");
    let cargo = Job::new(env!("CARGO")).in_folder(&corpus);
    let metadata = cargo.args(["metadata", "--locked", "--format-version=1"]).succeed()?;
    let metadata: Value = serde_json::from_str(&metadata.stdout)?;
    REAL_PROGRAMS.iter().map(|bundled| bundled.locate(&metadata, &corpus)).collect()
}

impl Bundled {
    fn locate(&self, metadata: &Value, corpus: &Path) -> io::Result<Program> {
        let mut packages = metadata["packages"].as_array().into_iter().flatten();
        let manifest = packages
            .find(|package| package["name"] == self.package)
            .and_then(|package| package["manifest_path"].as_str())
            .ok_or_else(|| io::Error::other(format!("Cargo did not find {}", self.package)))?;
        let folder = Path::new(manifest).with_file_name(self.folder);

        let mut sources = Vec::new();
        for path in self.sources.split(' ').map(|name| folder.join(name)) {
            if path.is_dir() {
                sources.extend(c_files_under(&path)?);
            } else {
                sources.push(path.with_extension("c"));
            }
        }
        sources.push(corpus.join(self.name).with_extension("c"));
        let mut flags: Vec<String> = self.flags.split_whitespace().map(Into::into).collect();
        flags.push(format!("-I{}", folder.display()));
        Ok(Program { name: self.name.into(), sources, flags })
    }
}

/// The kernels: one file each.
pub fn kernels() -> io::Result<Vec<Program>> {
    let kernel = |source: PathBuf| Program {
        name: source.file_stem().unwrap_or_default().display().to_string(),
        sources: vec![source],
        flags: Vec::new(),
    };
    Ok(c_files_under(&crate::home().join("kernels"))?.into_iter().map(kernel).collect())
}

/// Fails if one of `names` is no program's name.
pub fn check_names(names: &[String], programs: &[&Program]) -> io::Result<()> {
    let known: Vec<&str> = programs.iter().map(|program| program.name.as_str()).collect();
    match names.iter().find(|name| !known.contains(&name.as_str())) {
        Some(name) => Err(io::Error::other(format!("`{name}` is none of {}", known.join(", ")))),
        None => Ok(()),
    }
}

impl Program {
    /// Whether `names` selects this program. No names at all select every program.
    pub fn is_among(&self, names: &[String]) -> bool {
        names.is_empty() || names.contains(&self.name)
    }
}

/// The text of `source` and of the headers beside it, on which its object file may depend.
pub fn text_with_headers(source: &Path) -> io::Result<Vec<Vec<u8>>> {
    let mut files = vec![source.to_owned()];
    for entry in fs::read_dir(source.with_file_name(""))? {
        files.extend(Some(entry?.path()).filter(|path| path.extension().is_some_and(|e| e == "h")));
    }
    files[1..].sort();
    files.iter().map(fs::read).collect()
}
