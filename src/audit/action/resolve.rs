//! Where a word of a shell line leads, when it or its folder may hold a variable.

use super::{Action, NormalizedPath};
use crate::audit::shell::{Command, expand_known_variable, find_expansion, to_glob};

/// A longer path counts as unknown, so that a line of ever deeper `cd`s takes linear memory.
const MAX_PATH_BYTES: usize = 1 << 10;

pub enum Resolved {
    Literal(NormalizedPath),
    /// A path that has a `*` in place of each variable.
    Glob(NormalizedPath),
    Anywhere,
}

/// Resolves a shell word to a path. `folder` is None where it is unknown.
pub fn resolve(folder: Option<&NormalizedPath>, word: &str) -> Resolved {
    let word = expand_known_variable(word);
    let folder = match folder {
        _ if word.starts_with(['/', '~']) => &NormalizedPath::ROOT,
        Some(folder) => folder,
        None => return Resolved::Anywhere,
    };
    if word.len() + folder.as_str().len() > MAX_PATH_BYTES {
        return Resolved::Anywhere;
    }
    match find_expansion(&word) {
        None => Resolved::Literal(folder.join(&word)),
        Some(0) => Resolved::Anywhere,
        Some(_) => Resolved::Glob(folder.join(&to_glob(&word))),
    }
}

/// These methods return None for a folder that is unknown.
impl Action<'_> {
    /// The folder of the shell that runs `command`, from which its redirections are taken.
    pub(super) fn shell_folder(&self, command: &Command) -> Option<NormalizedPath> {
        follow(self.start.clone(), &command.folder)
    }

    /// The folder that the command's program works in.
    pub fn program_folder(&self, command: &Command) -> Option<NormalizedPath> {
        follow(self.shell_folder(command), &command.program.folders)
    }

    /// The folder in which the line leaves the shell. The CLI moves the shell back if that is
    /// outside the project root.
    pub(super) fn last_folder(&self) -> Option<NormalizedPath> {
        let moves = self.parsed_line().map_or(&[][..], |line| &line.last_folder);
        let folder = follow(self.start.clone(), moves)?;
        let folder = folder.with_likely_home(&self.cwd).unwrap_or(folder);
        match folder.relative_to(&self.cwd) {
            Some(_) => Some(folder),
            None => Some(self.cwd.clone()),
        }
    }
}

fn follow(mut folder: Option<NormalizedPath>, moves: &[String]) -> Option<NormalizedPath> {
    for operand in moves {
        folder = match resolve(folder.as_ref(), operand) {
            Resolved::Literal(path) => Some(path),
            Resolved::Glob(_) | Resolved::Anywhere => None,
        };
    }
    folder
}
