//! What a call changes.

use super::{Action, Place};
use crate::claude::names::is_mcp_name;
use crate::shell::{Command, Effect, is_spelt_out};

/// Of one word with braces, such as `{src,tests}/a.py`. With more, it is not spelt out.
const MOST_EXPANSIONS: usize = 64;

pub struct Change {
    pub place: Place,
    pub is_removal: bool,
}

#[derive(Default)]
pub struct Changes {
    pub files: Vec<Change>,
    /// This and the rest are the reasons why there may be more.
    pub has_unknown_code: bool,
    pub has_path_not_spelt_out: bool,
    pub has_cut_diff: bool,
}

impl Changes {
    pub fn may_be_more(&self) -> bool {
        self.has_unknown_code || self.has_path_not_spelt_out || self.has_cut_diff
    }
}

impl Action<'_> {
    pub fn changes(&self) -> Changes {
        let mut changes = self.changes_beside_commands();
        for command in self.commands() {
            self.add_changes_of(command, &mut changes);
        }
        changes
    }

    pub fn changes_of(&self, command: &Command) -> Changes {
        let mut changes = Changes::default();
        self.add_changes_of(command, &mut changes);
        changes
    }

    /// Those of its redirections alone.
    pub fn outputs_of(&self, command: &Command) -> Changes {
        let mut changes = Changes::default();
        self.add_outputs_of(command, &mut changes);
        changes
    }

    fn add_outputs_of(&self, command: &Command, changes: &mut Changes) {
        for output in &command.outputs {
            self.add_word(output, &self.folder(&command.folder), false, changes);
        }
    }

    fn add_changes_of(&self, command: &Command, changes: &mut Changes) {
        self.add_outputs_of(command, changes);
        match &command.effect {
            Effect::Harmless => {}
            Effect::Unknown => changes.has_unknown_code = true,
            Effect::Writes(written) => {
                let folder = self.folder(&command.folder);
                for one in written {
                    self.add_word(&one.path, &folder, one.is_removal, changes);
                }
            }
        }
    }

    /// A file tool's path, or what the CLI found that a line had changed.
    pub fn changes_beside_commands(&self) -> Changes {
        let tool = self.call.tool();
        let mut changes = Changes {
            has_unknown_code: self.unread_text().is_some() || is_mcp_name(tool),
            ..Changes::default()
        };
        if self.is_edit_tool() {
            match self.path() {
                Some(path) => self.add(self.cwd.join(path), false, &mut changes),
                None => changes.has_path_not_spelt_out = true,
            }
        }
        if let Some(diff) = self
            .call
            .details()
            .and_then(|details| details.diff.as_ref())
        {
            changes.has_cut_diff = diff.is_cut;
            for path in &diff.changed {
                self.add(
                    self.cwd.join(path),
                    diff.deleted.contains(path),
                    &mut changes,
                );
            }
        }
        changes
    }

    fn add_word(&self, word: &str, folder: &Place, is_removal: bool, changes: &mut Changes) {
        // `tee >(wc)` writes to a command.
        if word.starts_with(">(") {
            return;
        }
        match expand_braces(word).filter(|_| is_spelt_out(word)) {
            Some(paths) => {
                for path in paths {
                    self.add(folder.join(&path), is_removal, changes);
                }
            }
            None => changes.has_path_not_spelt_out = true,
        }
    }

    fn add(&self, place: Place, is_removal: bool, changes: &mut Changes) {
        if !place.is_no_file(&self.cwd) {
            changes.files.push(Change { place, is_removal });
        }
    }
}

/// None where there are too many.
fn expand_braces(word: &str) -> Option<Vec<String>> {
    let mut paths = Vec::new();
    let mut unexpanded = vec![word.to_string()];
    while let Some(word) = unexpanded.pop() {
        match innermost_braces(&word) {
            Some((before, choices, after)) => {
                for choice in choices.rsplit(',').take(MOST_EXPANSIONS + 1) {
                    unexpanded.push(format!("{before}{choice}{after}"));
                }
            }
            None => paths.push(word),
        }
        if paths.len() + unexpanded.len() > MOST_EXPANSIONS {
            return None;
        }
    }
    Some(paths)
}

fn innermost_braces(word: &str) -> Option<(&str, &str, &str)> {
    let (open, after) = word.split_once('}')?;
    let (before, choices) = open.rsplit_once('{')?;
    choices.contains(',').then_some((before, choices, after))
}
