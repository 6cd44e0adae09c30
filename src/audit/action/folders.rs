//! The folders that a shell may be in, and where a word leads from those.

use std::rc::Rc;

use super::NormalizedPath;
use crate::audit::shell::{Destination, Move, expand_known_variable, find_expansion, to_glob};

/// A shell that may be in more folders than this may be anywhere.
const MAX_FOLDERS: usize = 16;

/// A longer path counts as unknown, so that a line of ever deeper `cd`s takes linear memory.
const MAX_PATH_BYTES: usize = 1 << 10;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Folders {
    /// The shell is in one of these, which are sorted and distinct.
    OneOf(Rc<[NormalizedPath]>),
    Unknown,
}

/// The paths that a word may stand for, each once.
pub enum Resolved {
    Literal(Vec<NormalizedPath>),
    /// Paths that have a `*` in place of each variable.
    Glob(Vec<NormalizedPath>),
    Anywhere,
}

impl Folders {
    pub fn just(folder: &NormalizedPath) -> Self {
        Self::OneOf([folder.clone()].into())
    }

    pub fn any_of(folders: Vec<NormalizedPath>) -> Self {
        let folders = distinct(folders);
        if folders.len() > MAX_FOLDERS {
            return Self::Unknown;
        }
        Self::OneOf(folders.into())
    }

    pub fn known(&self) -> Option<&[NormalizedPath]> {
        match self {
            Self::OneOf(folders) => Some(folders),
            Self::Unknown => None,
        }
    }

    pub fn or(&self, other: &Self) -> Self {
        match (self.known(), other.known()) {
            (Some(own), Some(other)) => Self::any_of([own, other].concat()),
            _ => Self::Unknown,
        }
    }

    /// Returns where a shell that starts here may be after the `moves`.
    pub fn after(&self, moves: &[Move]) -> Self {
        let mut now = self.clone();
        let mut visited = self.clone();
        for next in moves {
            let moved = match &next.to {
                Destination::Path(path) => now.enter(path),
                Destination::Earlier => visited.clone(),
                Destination::Unknown => Self::Unknown,
            };
            now = if next.is_sure { moved } else { now.or(&moved) };
            visited = visited.or(&now);
        }
        now
    }

    pub fn enter(&self, word: &str) -> Self {
        match self.resolve(word) {
            Resolved::Literal(paths) => Self::any_of(paths),
            Resolved::Glob(_) | Resolved::Anywhere => Self::Unknown,
        }
    }

    pub fn resolve(&self, word: &str) -> Resolved {
        let word = expand_known_variable(word);
        let folders = match self.known() {
            _ if word.starts_with(['/', '~']) => &[NormalizedPath::ROOT],
            Some(folders) => folders,
            None => return Resolved::Anywhere,
        };
        let is_too_long =
            |folder: &NormalizedPath| word.len() + folder.as_str().len() > MAX_PATH_BYTES;
        match find_expansion(&word) {
            _ if folders.iter().any(is_too_long) => Resolved::Anywhere,
            None => Resolved::Literal(from_each(folders, &word)),
            Some(0) => Resolved::Anywhere,
            Some(_) => Resolved::Glob(from_each(folders, &to_glob(&word))),
        }
    }
}

/// Returns where `path` leads from each of the `folders`, each place once.
pub(super) fn from_each(folders: &[NormalizedPath], path: &str) -> Vec<NormalizedPath> {
    distinct(folders.iter().map(|folder| folder.join(path)).collect())
}

fn distinct(mut paths: Vec<NormalizedPath>) -> Vec<NormalizedPath> {
    paths.sort_unstable();
    paths.dedup();
    paths
}
