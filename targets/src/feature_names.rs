//! What options, attributes and pragmas call the parts of a machine.

use crate::{Extension, Extensions, Switch};

/// The words that may follow `-m`, or stand in the attribute `target`, besides the names of the
/// extensions. A list has spaces between its words.
#[derive(Debug, PartialEq, Eq)]
pub struct FeatureNames {
    /// Those that change which registers may be used.
    pub switches: &'static [(&'static str, Switch)],
    /// Those that stand for some others.
    pub synonyms: &'static [(&'static str, &'static str)],
    /// Those that ask for what is so anyway.
    pub satisfied: &'static str,
    /// The vector instructions that no code of ours uses, with the extension that they build on.
    pub unused_extensions: &'static [(&'static str, Extension)],
    /// The beginnings of the other words that only permit an instruction, or tune.
    pub permissions: &'static str,
    /// The processors, for `arch=` and `tune=`, with the extensions of ours that they have.
    pub processors: &'static [(&'static str, &'static [Extension])],
    /// What else may follow `tune=`.
    pub tunings: &'static str,
    /// The most that we make code for, in words for a message.
    pub limit: &'static str,
}

impl FeatureNames {
    /// What this word does after `-m`, if it may stand there. Build scripts take an option that is
    /// accepted as a promise of its intrinsics, so the extensions that we lack may not.
    pub fn option(&self, word: &str) -> Option<Switch> {
        if let Some(&(_, switch)) = self.switches.iter().find(|row| row.0 == word) {
            return Some(switch);
        }
        if let Some((_, words)) = self.synonyms.iter().find(|row| row.0 == word) {
            let mut words = words.split(' ');
            return words.try_fold(Switch::NONE, |all, it| Some(self.option(it)?.or(all)));
        }
        if lists(self.satisfied, word) {
            return Some(Switch::NONE);
        }
        match (word.split_once('='), word.strip_prefix("no-")) {
            (Some(("arch", name)), _) => {
                Some(Switch { processor: Some(self.processor(name)?), ..Switch::NONE })
            }
            (Some(("tune", name)), _) => {
                let is_known = self.processor(name).is_some() || lists(self.tunings, name);
                is_known.then_some(Switch::NONE)
            }
            (_, Some(name)) if self.base_of(name).is_some() => Some(Switch::NONE),
            (_, Some(name)) => Extension::named(name).map(Switch::removing),
            (_, None) => Extension::named(word).map(Switch::adding),
        }
    }

    /// What this word does in the attribute or the pragma `target`, if it may stand there.
    pub fn attribute(&self, word: &str) -> Option<Switch> {
        let name = word.strip_prefix("no-").unwrap_or(word);
        let only_permits = || self.permissions.split(' ').any(|start| name.starts_with(start));
        (self.option(word))
            .or_else(|| self.base_of(word).map(Switch::adding))
            .or_else(|| only_permits().then_some(Switch::NONE))
    }

    /// All that may follow `arch=`.
    pub fn processor_names(&self) -> impl Iterator<Item = &'static str> {
        self.processors.iter().flat_map(|row| row.0.split(' ')).chain(["native"])
    }

    fn processor(&self, name: &str) -> Option<Extensions> {
        if name == "native" {
            return Some(Extensions::such_that(Extension::is_native));
        }
        let (_, extensions) = self.processors.iter().find(|row| lists(row.0, name))?;
        Some(extensions.iter().fold(Extensions::NONE, |all, &it| all.with(it)))
    }

    fn base_of(&self, unused: &str) -> Option<Extension> {
        self.unused_extensions.iter().find(|row| lists(row.0, unused)).map(|row| row.1)
    }
}

fn lists(list: &str, word: &str) -> bool {
    list.split(' ').any(|entry| entry == word)
}
