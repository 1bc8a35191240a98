//! Fetching the source of a Debian package, without touching the system's lists of packages.

use std::path::{Path, PathBuf};
use std::{fs, io};

use glass_tests::process::Job;

use crate::cache::Cache;

/// The folder of a package's unpacked source.
pub fn source(package: &str, cache: &Cache) -> io::Result<PathBuf> {
    let lists = cache.entry("deb-src", source_lines()?, |folder| {
        fs::write(folder.join("sources.list"), source_lines()?)?;
        fs::create_dir_all(folder.join("lists/partial"))?;
        apt_get(folder).arg("update").succeed().map(drop)
    })?;
    let entry = cache.entry(&format!("source-{package}"), &lists, |folder| {
        apt_get(&lists).args(["source", package]).in_folder(folder).succeed().map(drop)
    })?;
    let mut paths = fs::read_dir(entry)?.flatten().map(|entry| entry.path());
    paths.find(|path| path.is_dir()).ok_or(io::Error::other(format!("`{package}` did not unpack")))
}

/// A `deb-src` line for each of Debian's archives that the system takes binaries from.
fn source_lines() -> io::Result<String> {
    let format = "deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)";
    let targets = Job::new("apt-get").args(["indextargets", "--format", format, "Origin: Debian"]);
    let listed = targets.succeed()?.stdout;
    let mut lines: Vec<&str> = listed.split_inclusive('\n').collect();
    lines.dedup();
    if lines.is_empty() {
        return Err(io::Error::other("this needs Debian, after `apt-get update`"));
    }
    Ok(lines.concat())
}

fn apt_get(lists: &Path) -> Job {
    let lists = lists.display();
    let settings = [
        format!("Dir::Etc::SourceList={lists}/sources.list"),
        format!("Dir::State::Lists={lists}/lists"),
        format!("Dir::Etc::SourceParts={lists}/lists/partial"),
        "Dir::Cache::pkgcache=".into(),
        "Dir::Cache::srcpkgcache=".into(),
    ];
    Job::new("apt-get").args(settings.map(|setting| format!("--option={setting}"))).cpu_seconds(300)
}
