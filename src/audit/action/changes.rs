//! What a call changes.

use super::folders::{Resolved, from_each};
use super::{Action, Command, CommandStatus, Folders, NormalizedPath};
use crate::audit::programs::{Effect, FileOperation};
use crate::claude::event::Diff;
use crate::claude::tools::may_change_any_file;

/// A call that writes or names more paths than this is suspected of any path.
pub const MAX_PATHS: usize = 20_000;

#[derive(PartialEq)]
pub enum Change {
    Written(NormalizedPath),
    Removed(NormalizedPath),
    /// The path was written or removed if its command ran, and ran in that folder.
    Unsure(NormalizedPath),
    /// The file that a copy or a move writes if its last operand is a folder: `b/a` for `cp a b`.
    Alternative(NormalizedPath),
    /// Some file that matches, where the path had a variable in place of each `*`.
    Glob(NormalizedPath),
    AnyPath,
    /// The CLI found more changed files than it listed.
    CutList,
    /// Code ran whose changes are not known.
    UnknownCode,
}

#[derive(Default)]
pub struct CommandChanges {
    pub by_redirection: Vec<Change>,
    pub by_program: Vec<Change>,
}

pub(super) struct Changes {
    /// The changes of each of the line's commands, in order.
    of_commands: Vec<CommandChanges>,
    of_call: Vec<Change>,
}

impl Change {
    /// Returns the file that this change is to, sure or not.
    pub fn file(&self) -> Option<&NormalizedPath> {
        match self {
            Self::Written(path) | Self::Removed(path) | Self::Unsure(path) => Some(path),
            _ => None,
        }
    }

    /// Whether this change was made, if its call worked.
    pub fn is_sure(&self) -> bool {
        matches!(self, Self::Written(_) | Self::Removed(_))
    }

    /// Whether this change may be to files that cannot be named.
    pub fn is_open_ended(&self) -> bool {
        match self {
            Self::Written(_) | Self::Removed(_) | Self::Unsure(_) | Self::Alternative(_) => false,
            Self::Glob(_) | Self::AnyPath | Self::CutList | Self::UnknownCode => true,
        }
    }
}

impl CommandChanges {
    pub fn all(&self) -> impl Iterator<Item = &Change> {
        self.by_redirection.iter().chain(&self.by_program)
    }
}

impl Action<'_> {
    pub fn changes(&self) -> impl Iterator<Item = &Change> {
        let of_commands = self
            .commands_with_changes()
            .flat_map(|(_, changes)| changes.all());
        of_commands.chain(self.changes_beside_commands())
    }

    pub fn commands_with_changes(&self) -> impl Iterator<Item = (&Command, &CommandChanges)> {
        self.commands().iter().zip(&self.all_changes().of_commands)
    }

    /// The changes that belong to no one command: a file tool's, or those in the CLI's diff of a
    /// line.
    pub fn changes_beside_commands(&self) -> &[Change] {
        &self.all_changes().of_call
    }

    /// Whether the CLI has listed every file in the checkout that the call changed.
    pub fn has_whole_diff(&self) -> bool {
        let diff = self
            .call
            .details()
            .and_then(|details| details.diff.as_ref());
        diff.is_some_and(|diff| !diff.is_cut)
    }

    fn all_changes(&self) -> &Changes {
        self.changes.get_or_init(|| {
            let mut finder = Finder {
                action: self,
                found: Vec::new(),
                paths_left: MAX_PATHS,
                surely_ran: true,
            };
            let commands = self.commands().iter();
            Changes {
                of_commands: commands.map(|command| finder.of_command(command)).collect(),
                of_call: finder.of_call(),
            }
        })
    }
}

struct Finder<'a> {
    action: &'a Action<'a>,
    found: Vec<Change>,
    paths_left: usize,
    /// The command whose changes are being found surely ran.
    surely_ran: bool,
}

impl Finder<'_> {
    fn of_command(&mut self, command: &Command) -> CommandChanges {
        self.surely_ran = command.syntax.proof.always_runs
            || self.action.status(command) == CommandStatus::Passed;
        for output in &command.syntax.outputs {
            self.add_word(&command.shell_folders, output, Change::Written);
        }
        let by_redirection = std::mem::take(&mut self.found);
        if !command.program.operations.is_empty() {
            let folders = command.program_folders();
            for operation in &command.program.operations {
                self.add_operation(&folders, operation);
            }
        }
        if command.program.effect != Effect::Known {
            self.found.push(Change::UnknownCode);
        }
        CommandChanges {
            by_redirection,
            by_program: std::mem::take(&mut self.found),
        }
    }

    fn add_operation(&mut self, folders: &Folders, operation: &FileOperation) {
        let (names, to) = match operation {
            FileOperation::Write(word) => return self.add_word(folders, word, Change::Written),
            FileOperation::Remove(word) => return self.add_word(folders, word, Change::Removed),
            FileOperation::Copy { names, to } => (names, to),
        };
        let is_folder = match folders.resolve(to) {
            Resolved::Anywhere => return self.found.push(Change::AnyPath),
            _ if to.ends_with(['/', '.']) => true,
            Resolved::Literal(paths) => paths
                .iter()
                .all(|path| path.is_known_folder(&self.action.cwd)),
            Resolved::Glob(_) => false,
        };
        if !is_folder {
            self.add_word(folders, to, Change::Written);
        }
        for name in names {
            let change = if is_folder {
                Change::Written
            } else {
                Change::Alternative
            };
            self.add_word(folders, &format!("{to}/{name}"), change);
        }
    }

    fn add_word(&mut self, folders: &Folders, word: &str, change: fn(NormalizedPath) -> Change) {
        // `tee >(wc)` writes to a command.
        if word.starts_with(">(") {
            return;
        }
        match folders.resolve(word) {
            Resolved::Literal(paths) if paths.len() < self.paths_left => {
                self.add_one_of(paths, change)
            }
            Resolved::Glob(paths) if paths.len() < self.paths_left => {
                self.add_one_of(paths, Change::Glob)
            }
            _ => self.found.push(Change::AnyPath),
        }
    }

    /// Adds a change that is to one of the `paths`, depending on the shell's folder.
    fn add_one_of(&mut self, paths: Vec<NormalizedPath>, change: fn(NormalizedPath) -> Change) {
        let is_sure = self.surely_ran && paths.len() == 1;
        self.paths_left = self.paths_left.saturating_sub(paths.len());
        for path in paths {
            if path.is_device_or_cache(&self.action.cwd) {
                continue;
            }
            self.found.push(match change(path) {
                Change::Written(path) | Change::Removed(path) if !is_sure => Change::Unsure(path),
                other => other,
            });
        }
    }

    fn of_call(&mut self) -> Vec<Change> {
        let action = self.action;
        self.surely_ran = true;
        let is_unknown_tool =
            may_change_any_file(action.call.tool()) && !action.is_assumed_harmless;
        if is_unknown_tool || action.unparsed_text().is_some() {
            self.found.push(Change::UnknownCode);
        }
        if action.unparsed_text().is_some() && action.start == Folders::Unknown {
            self.found.push(Change::AnyPath);
        }
        if action.is_edit_tool() {
            match action.path() {
                Some(path) => self.add_one_of(vec![action.cwd.join(path)], Change::Written),
                None => self.found.push(Change::UnknownCode),
            }
        }
        let details = action.call.details();
        if let Some(diff) = details.and_then(|details| details.diff.as_ref()) {
            self.add_listed(diff, std::slice::from_ref(&action.cwd));
            if diff.is_cut {
                self.found.push(Change::CutList);
            }
        }
        if let Some(stale) = details.and_then(|details| details.stale_files.as_ref()) {
            let folders = action.last_folders(&action.cwd);
            self.add_listed(
                stale,
                folders.known().unwrap_or(std::slice::from_ref(&action.cwd)),
            );
            if stale.is_cut && !action.has_whole_diff() {
                self.found.push(Change::CutList);
            }
        }
        std::mem::take(&mut self.found)
    }

    fn add_listed(&mut self, list: &Diff, folders: &[NormalizedPath]) {
        for path in &list.changed {
            let change = if list.deleted.contains(path) {
                Change::Removed
            } else {
                Change::Written
            };
            self.add_one_of(from_each(folders, path), change);
        }
    }
}
