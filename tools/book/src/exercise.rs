//! The exercises, as the book shows them. `tools/learn` describes the files that they come from.

use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;
use walkdir::WalkDir;

/// What the book needs of `CRATE/exercises/NAME.toml`.
#[derive(Default, Deserialize)]
pub struct Exercise {
    #[serde(skip)]
    pub name: String,
    pub title: String,
    pub chapter: String,
    pub time: String,
    pub file: String,
    pub write: Vec<String>,
    pub task: String,
    pub success: String,
}

pub fn all(root: &Path) -> Result<Vec<Exercise>> {
    let mut exercises = Vec::new();
    let walk = WalkDir::new(root).min_depth(2).max_depth(3).into_iter();
    for entry in walk.filter_entry(|it| it.depth() == 3 || it.file_name() == "exercises") {
        let path = entry?.into_path();
        if path.extension().is_some_and(|extension| extension == "toml") {
            let text = std::fs::read_to_string(&path)?;
            let exercise = toml::from_str(&text).with_context(|| path.display().to_string())?;
            let relative = path.strip_prefix(root)?.with_extension("");
            let name = relative.to_string_lossy().replace("/exercises/", "/");
            exercises.push(Exercise { name, ..exercise });
        }
    }
    Ok(exercises)
}

/// Answers `CRATE/NAME`.
pub fn markdown(exercises: &[Exercise], name: &str) -> Result<String> {
    let found = exercises.iter().find(|exercise| exercise.name == name);
    let exercise = found.with_context(|| format!("there is no exercise named `{name}`"))?;
    let Exercise { title, time, file, task, success, .. } = exercise;
    Ok(format!(
        "### {title} {{#{}}}\n\n*About {time}, in your own copy of `{file}`.*\n\n{task}\n\
         ```sh\ncargo learn start {name}\ncargo learn watch {name}\n```\n\n\
         **When it works:** {success}",
        exercise.anchor()
    ))
}

impl Exercise {
    /// What stands before a listing that gives the answer away.
    pub fn warning(&self) -> String {
        let Exercise { title, chapter, .. } = self;
        format!(
            "<div class=\"spoiler\">\n\nThis listing answers the exercise [{title}]({chapter}#{}). \
             To try that first, skip it.\n\n</div>\n\n",
            self.anchor()
        )
    }

    fn anchor(&self) -> String {
        format!("exercise-{}", self.name.replace('/', "-"))
    }
}
