//! One glob of a path rule, with the folder that it starts from.

use globset::{GlobBuilder, GlobMatcher};

use crate::audit::action::{NormalizedPath, without_private};
use crate::claude::names::Wildcard;

/// The folder in which the CLI makes worktrees. A rule treats each of them as the project root.
const WORKTREES: &str = ".claude/worktrees/";

/// How many folders are tried as the project root where that is unknown. Each costs a match.
const MAX_CANDIDATE_FOLDERS: usize = 64;

#[derive(Clone)]
pub struct PathGlob {
    base: Base,
    /// The glob may start at any depth under its base.
    is_unanchored: bool,
    /// The glob's path components after any `..`.
    names: Vec<String>,
    glob: GlobMatcher,
}

#[derive(Clone, Copy)]
enum Base {
    Root,
    /// The project root, or the folder so many levels above it.
    Folder {
        levels_up: usize,
    },
}

impl PathGlob {
    pub fn new(pattern: &str) -> Result<Self, globset::Error> {
        let path = match pattern.strip_prefix('/') {
            Some(absolute) if absolute.starts_with('/') => without_private(absolute),
            _ => pattern,
        };
        let mut names = Vec::from_iter(path.split('/').filter(|name| !matches!(*name, "" | ".")));
        let levels_up = names.iter().take_while(|name| **name == "..").count();
        names.drain(..levels_up);
        let folder = Base::Folder { levels_up };
        let (base, is_unanchored) = match pattern.trim_end_matches('/').split_once('/') {
            _ if pattern.starts_with("//") => (Base::Root, false),
            _ if names.is_empty() => (folder, false),
            Some(("" | "." | "..", _)) => (folder, false),
            Some(("~", _)) => {
                names.remove(0);
                (Base::Root, true)
            }
            Some(_) => (folder, true),
            None => (Base::Root, true),
        };
        let mut glob = String::from(if is_unanchored { "**/" } else { "" });
        for name in &names {
            // The library takes `**` only as a whole name.
            if name.starts_with("**") && *name != "**" {
                glob += "**/";
            }
            glob += name;
            glob += "/";
        }
        // A folder covers what is in it.
        glob += "**";
        let mut glob = GlobBuilder::new(&glob);
        let glob = glob
            .literal_separator(true)
            .backslash_escape(true)
            .empty_alternates(true);
        Ok(Self {
            base,
            is_unanchored,
            names: names.into_iter().map(String::from).collect(),
            glob: glob.build()?.compile_matcher(),
        })
    }

    pub fn matches(&self, path: &NormalizedPath, cwd: &NormalizedPath) -> bool {
        let matches = |relative_path: &str| self.glob.is_match(format!("{relative_path}/"));
        let whole = path.as_str();
        match self.base {
            Base::Root => matches(whole.trim_start_matches('/')),
            // The project root may be any of the folders that the path is in.
            Base::Folder { .. } if cwd.is_unknown_cwd() && path.relative_to(cwd).is_none() => {
                let mut slashes = whole.match_indices('/').take(MAX_CANDIDATE_FOLDERS);
                slashes.any(|(at, _)| matches(&whole[at + 1..]))
            }
            Base::Folder { .. } => path
                .relative_to(&self.base(cwd))
                .is_some_and(|relative_path| {
                    let worktree = relative_path.strip_prefix(WORKTREES);
                    let in_worktree =
                        worktree.map(|rest| rest.split_once('/').unwrap_or_default().1);
                    matches(relative_path) || in_worktree.is_some_and(matches)
                }),
        }
    }

    /// Whether a path outside the project root may be in the same project, and match there.
    /// `claude` may have been started in a subfolder.
    pub fn may_match_outside(&self, path: &NormalizedPath, cwd: &NormalizedPath) -> bool {
        if !self.is_unanchored || path.relative_to(cwd).is_some() {
            return false;
        }
        let shared = path.shared_folder(cwd);
        shared != NormalizedPath::ROOT && self.matches(path, &shared)
    }

    /// Returns the folder that the glob starts from. For an unanchored absolute one, that is the
    /// likeliest folder to find it in.
    fn base(&self, cwd: &NormalizedPath) -> NormalizedPath {
        match self.base {
            Base::Root if self.is_unanchored => cwd.clone(),
            Base::Root => NormalizedPath::ROOT,
            Base::Folder { levels_up } => cwd.join(&"../".repeat(levels_up)),
        }
    }

    /// Whether a file name with wildcards, such as `.env*` or `*.lock`, may be the one that this
    /// glob names in full.
    pub fn names_one_of(&self, path: &NormalizedPath, cwd: &NormalizedPath) -> bool {
        let name = path.name();
        let is_telling = name.find('*').is_some_and(|at| at >= 2) || name.contains("*.");
        self.names.last().is_some_and(|last| {
            is_telling
                && is_literal(last)
                && shell_matches(name, last)
                && self.matches(&path.join("..").join(last), cwd)
        })
    }

    pub fn may_be_within(&self, folder: &NormalizedPath, cwd: &NormalizedPath) -> bool {
        let leading = Vec::from_iter(self.names.iter().take_while(|name| is_literal(name)));
        let base = self.base(cwd);
        let start = leading
            .iter()
            .fold(base.clone(), |folder, name| folder.join(name));
        if may_lead_to(folder, &start) {
            return true;
        }
        // `src/core/**` is also in `app/src`.
        let mut suffix = String::new();
        let is_deeper = leading.iter().any(|name| {
            suffix += &format!("/{name}");
            folder.as_str().ends_with(&suffix)
        });
        self.is_unanchored
            && is_deeper
            && (matches!(self.base, Base::Root) || folder.relative_to(&base).is_some())
    }
}

/// Whether `path` is `folder` or above it, or has wildcards by which it may be in it.
fn may_lead_to(path: &NormalizedPath, folder: &NormalizedPath) -> bool {
    let mut own_names = folder.as_str().split('/');
    let mut has_wildcard = false;
    for name in path.as_str().split('/') {
        match own_names.next() {
            _ if name == "**" => return true,
            Some(own) if shell_matches(name, own) => has_wildcard |= name != own,
            Some(_) => return false,
            None => return has_wildcard,
        }
    }
    true
}

fn is_literal(name: &str) -> bool {
    !name.contains(['*', '?', '[', '{', '\\'])
}

/// Matches `name` as a shell does, for which a leading `*` matches no leading dot.
fn shell_matches(pattern: &str, name: &str) -> bool {
    let is_hidden = pattern.starts_with('*') && name.starts_with('.');
    pattern == name || (pattern.contains('*') && !is_hidden && Wildcard::new(pattern).matches(name))
}
