//! Finding a header.
//!
//! The folders form one list. `#include "x.h"` tries the including file's own folder and then the
//! whole list, `#include <x.h>` starts after the folders that are only for quotes, and
//! `#include_next` starts after the folder in which the including file was found.
//!
//! The headers that belong to the compiler and not to the C library are embedded in the program.
//! They appear in the list as a folder that is on no disk. So do the small headers of the
//! interpreter's library, but only where the target's C library is not to be found, as in a browser.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use glass_source::{FileKind, SharedHost};
use rustc_hash::FxHashMap;

use crate::Options;

/// Scripts that find dependencies in the output of `-E` know to pass over this name.
const EMBEDDED_FOLDER: &str = "<built-in>";
const SMALL_LIBRARY_FOLDER: &str = "<built-in>/library";

macro_rules! embed {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("../include/", $name)))),*] };
}

const EMBEDDED: &[(&str, &str)] = embed!(
    "float.h" "iso646.h" "limits.h" "stdalign.h" "stdarg.h" "stdatomic.h" "stdbool.h"
    "stdckdint.h" "stddef.h" "stdnoreturn.h" "tgmath.h"
    "cet.h" "cpuid.h" "mm_malloc.h" "simd-tables.h" "immintrin.h" "x86intrin.h" "x86gprintrin.h"
    "mmintrin.h" "xmmintrin.h" "emmintrin.h" "pmmintrin.h" "tmmintrin.h" "smmintrin.h"
    "nmmintrin.h" "wmmintrin.h" "avxintrin.h" "avx2intrin.h" "fmaintrin.h"
    "bmiintrin.h" "bmi2intrin.h" "lzcntintrin.h" "popcntintrin.h"
    "library/assert.h" "library/ctype.h" "library/errno.h" "library/inttypes.h" "library/math.h"
    "library/pthread.h" "library/stdint.h" "library/stdio.h" "library/stdlib.h" "library/string.h"
    "library/strings.h" "library/time.h" "library/unistd.h"
);

/// The folders that the command line names.
#[derive(Clone, Default, Debug)]
pub struct SearchPath {
    /// `-iquote`: only for `#include "…"`.
    pub quote: Vec<PathBuf>,
    /// `-I`.
    pub user: Vec<PathBuf>,
    /// `-isystem`: before the standard folders, and as quiet as they are.
    pub system: Vec<PathBuf>,
    /// `-idirafter`: after the standard folders.
    pub after: Vec<PathBuf>,
    /// `-nostdinc`: leave the standard folders out.
    pub omit_standard: bool,
}

/// A header that exists.
#[derive(Clone)]
pub(crate) struct Header {
    pub path: PathBuf,
    pub is_system: bool,
    /// Where in the list `#include_next` is to go on, if the header was found through the list.
    pub next_folder: Option<usize>,
}

/// The whole list of folders.
pub struct Folders {
    /// Each with whether it holds system headers.
    list: Vec<(PathBuf, bool)>,
    /// Where `#include <…>` starts.
    pub(crate) first_for_brackets: usize,
    /// What each search has found. The C library's headers ask for the same few again and again.
    found: FxHashMap<(OsString, usize), Option<Header>>,
}

impl Folders {
    /// The list that these options ask for. Naming a system folder with `-I` does not move it
    /// forward, or the C library's `limits.h` would hide the compiler's.
    pub fn new(options: &Options) -> Folders {
        let SearchPath { quote, user, system, after, omit_standard } = &options.search_path;
        let standard = if *omit_standard { Vec::new() } else { standard_folders(options) };
        let system = [system, &standard, after].map(Vec::as_slice).concat();
        let user = user.iter().filter(|folder| !system.contains(folder));

        let mut list: Vec<_> = quote.iter().map(|folder| (folder.clone(), false)).collect();
        let user = user.map(|folder| (folder.clone(), false));
        for folder in user.chain(system.iter().map(|folder| (folder.clone(), true))) {
            if !list[quote.len()..].contains(&folder) {
                list.push(folder);
            }
        }
        Folders { list, first_for_brackets: quote.len(), found: FxHashMap::default() }
    }

    /// Those that `#include <…>` tries, in order.
    pub fn for_brackets(&self) -> impl Iterator<Item = &Path> {
        self.list[self.first_for_brackets..].iter().map(|(folder, _)| folder.as_path())
    }

    /// Whether the interpreter's small headers stand in for the C library's.
    pub(crate) fn has_small_library(&self) -> bool {
        self.for_brackets().any(|folder| folder == Path::new(SMALL_LIBRARY_FOLDER))
    }

    /// The first header called `name` in the folders from number `first` on.
    pub(crate) fn find(&mut self, name: &Path, first: usize, host: &SharedHost) -> Option<Header> {
        let search = || {
            self.list.iter().enumerate().skip(first).find_map(|(index, (folder, is_system))| {
                let header = Header::at(folder.join(name), *is_system, host)?;
                Some(Header { next_folder: Some(index + 1), ..header })
            })
        };
        self.found.entry((name.into(), first)).or_insert_with(search).clone()
    }
}

/// The compiler's own folders, and then the system's.
fn standard_folders(options: &Options) -> Vec<PathBuf> {
    let toolchain = &options.target.toolchain;
    let SearchPath { user, system, after, .. } = &options.search_path;
    let of_system: Vec<PathBuf> = toolchain.header_folders.iter().map(PathBuf::from).collect();
    let mut everywhere = of_system.iter().chain(user).chain(system).chain(after);
    let has_library =
        everywhere.any(|folder| options.host.kind(&folder.join(toolchain.telltale_header)).is_ok());

    let mut folders = vec![PathBuf::from(EMBEDDED_FOLDER)];
    if !has_library {
        folders.push(SMALL_LIBRARY_FOLDER.into());
    }
    folders.extend(of_system);
    folders
}

impl Header {
    /// The header at exactly `path`, if there is one.
    pub fn at(path: PathBuf, is_system: bool, host: &SharedHost) -> Option<Header> {
        let exists =
            embedded(&path).is_some() || host.kind(&path).is_ok_and(|it| it != FileKind::Folder);
        exists.then_some(Header { path, is_system, next_folder: None })
    }

    pub fn is_embedded(&self) -> bool {
        embedded(&self.path).is_some()
    }

    pub fn read(&self, host: &SharedHost) -> io::Result<Vec<u8>> {
        match embedded(&self.path) {
            Some(text) => Ok(text.into()),
            None => host.read_source(&self.path),
        }
    }
}

fn embedded(path: &Path) -> Option<&'static str> {
    // Taking a path apart is slow, and few are worth it.
    if !path.as_os_str().as_encoded_bytes().starts_with(EMBEDDED_FOLDER.as_bytes()) {
        return None;
    }
    let name: PathBuf = path.strip_prefix(EMBEDDED_FOLDER).ok()?.components().collect();
    EMBEDDED.iter().find(|&&(known, _)| name.as_os_str() == known).map(|&(_, text)| text)
}
