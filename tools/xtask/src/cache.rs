//! A folder of finished work, named by a hash of everything that went into it.
//!
//! An entry is a folder. It is made under a temporary name and then renamed, so several runs can
//! share one cache and an interrupted run leaves no half-made entry.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{fs, io};

use tempfile::TempDir;

/// The cache's folder.
#[derive(Clone)]
pub struct Cache(PathBuf);

impl Cache {
    pub fn open(folder: &Path) -> io::Result<Cache> {
        fs::create_dir_all(folder)?;
        Ok(Cache(std::path::absolute(folder)?))
    }

    /// The entry for `key`. If there is none yet, `fill` gets an empty folder in which to make it.
    pub fn entry(
        &self,
        label: &str,
        key: impl Hash,
        fill: impl FnOnce(&Path) -> io::Result<()>,
    ) -> io::Result<PathBuf> {
        let mut hasher = DefaultHasher::new();
        key.hash(&mut hasher);
        let entry = self.0.join(format!("{label}-{:016x}", hasher.finish()));
        if !entry.exists() {
            let draft = TempDir::new_in(&self.0)?;
            fill(draft.path())?;
            // Another run may have made the same entry meanwhile, and then its copy will do.
            fs::rename(draft.path(), &entry)
                .or_else(|error| if entry.exists() { Ok(()) } else { Err(error) })?;
        }
        Ok(entry)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_is_done_once_for_each_key_and_failures_are_not_kept() {
        let folder = TempDir::new().unwrap();
        let cache = Cache::open(folder.path()).unwrap();
        let get = |key: u32, text: &str| {
            let entry = cache.entry("test", key, |entry| fs::write(entry.join("text"), text));
            fs::read_to_string(entry.unwrap().join("text")).unwrap()
        };
        assert!(cache.entry("test", 1u32, |_| Err(io::Error::other("failed"))).is_err());
        assert_eq!([get(1, "a"), get(1, "b"), get(2, "c")], ["a", "a", "c"]);
    }
}
