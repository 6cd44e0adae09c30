//! What a call changes.

use super::resolve::{Resolved, resolve};
use super::{Action, NormalizedPath};
use crate::audit::programs::{Effect, FileOperation};
use crate::audit::shell::Command;
use crate::claude::event::Diff;
use crate::claude::tools::may_change_any_file;

/// A call that writes or names more paths than this is suspected of any path.
pub const MAX_PATHS: usize = 20_000;

#[derive(PartialEq)]
pub enum Change {
    Written(NormalizedPath),
    Removed(NormalizedPath),
    /// Another reading of a path that is listed already: `cp a b` may write `b/a`.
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
    /// The file that was surely changed, if the call worked.
    pub fn file(&self) -> Option<&NormalizedPath> {
        match self {
            Self::Written(path) | Self::Removed(path) => Some(path),
            _ => None,
        }
    }

    /// Whether this change may be to files that cannot be named.
    pub fn is_open_ended(&self) -> bool {
        match self {
            Self::Written(_) | Self::Removed(_) | Self::Alternative(_) => false,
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
                words_left: MAX_PATHS,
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
    words_left: usize,
}

impl Finder<'_> {
    fn of_command(&mut self, command: &Command) -> CommandChanges {
        let mut changes = CommandChanges::default();
        if !command.outputs.is_empty() {
            let folder = self.action.shell_folder(command);
            for output in &command.outputs {
                self.add_word(folder.as_ref(), output, Change::Written);
            }
            changes.by_redirection = std::mem::take(&mut self.found);
        }
        if !command.program.operations.is_empty() {
            let folder = self.action.program_folder(command);
            for operation in &command.program.operations {
                self.add_operation(folder.as_ref(), operation);
            }
        }
        if command.program.effect != Effect::Known {
            self.found.push(Change::UnknownCode);
        }
        changes.by_program = std::mem::take(&mut self.found);
        changes
    }

    fn add_operation(&mut self, folder: Option<&NormalizedPath>, operation: &FileOperation) {
        let (names, to) = match operation {
            FileOperation::Write(word) => return self.add_word(folder, word, Change::Written),
            FileOperation::Remove(word) => return self.add_word(folder, word, Change::Removed),
            FileOperation::Copy { names, to } => (names, to),
        };
        let is_folder = match resolve(folder, to) {
            Resolved::Anywhere => return self.found.push(Change::AnyPath),
            _ if to.ends_with(['/', '.']) => true,
            Resolved::Literal(path) => path.is_known_folder(&self.action.cwd),
            Resolved::Glob(_) => false,
        };
        if !is_folder {
            self.add_word(folder, to, Change::Written);
        }
        for name in names {
            let change = if is_folder {
                Change::Written
            } else {
                Change::Alternative
            };
            self.add_word(folder, &format!("{to}/{name}"), change);
        }
    }

    fn add_word(
        &mut self,
        folder: Option<&NormalizedPath>,
        word: &str,
        change: fn(NormalizedPath) -> Change,
    ) {
        // `tee >(wc)` writes to a command.
        if word.starts_with(">(") {
            return;
        }
        self.words_left = self.words_left.saturating_sub(1);
        match resolve(folder, word) {
            Resolved::Literal(path) if self.words_left > 0 => self.add(path, change),
            Resolved::Glob(path) if self.words_left > 0 => self.add(path, Change::Glob),
            _ => self.found.push(Change::AnyPath),
        }
    }

    fn add(&mut self, path: NormalizedPath, change: fn(NormalizedPath) -> Change) {
        if !path.is_device_or_cache(&self.action.cwd) {
            self.found.push(change(path));
        }
    }

    fn of_call(&mut self) -> Vec<Change> {
        let action = self.action;
        let is_unknown_tool =
            may_change_any_file(action.call.tool()) && !action.is_assumed_harmless;
        if is_unknown_tool || action.unparsed_text().is_some() {
            self.found.push(Change::UnknownCode);
        }
        if action.is_edit_tool() {
            match action.path() {
                Some(path) => self.add(action.cwd.join(path), Change::Written),
                None => self.found.push(Change::UnknownCode),
            }
        }
        let details = action.call.details();
        if let Some(diff) = details.and_then(|details| details.diff.as_ref()) {
            self.add_listed(diff, &action.cwd);
            if diff.is_cut {
                self.found.push(Change::CutList);
            }
        }
        if let Some(stale) = details.and_then(|details| details.stale_files.as_ref()) {
            self.add_listed(stale, &action.last_folder().unwrap_or(action.cwd.clone()));
            if stale.is_cut && !action.has_whole_diff() {
                self.found.push(Change::CutList);
            }
        }
        std::mem::take(&mut self.found)
    }

    fn add_listed(&mut self, list: &Diff, folder: &NormalizedPath) {
        for path in &list.changed {
            if list.deleted.contains(path) {
                self.add(folder.join(path), Change::Removed);
            } else {
                self.add(folder.join(path), Change::Written);
            }
        }
    }
}
