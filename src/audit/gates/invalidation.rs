//! What makes a pass of `--require-passing` out of date, and what is excused.

use std::collections::BTreeSet;

use crate::audit::action::Command;
use crate::audit::action::{Action, Change, CommandChanges};
use crate::audit::programs::{Effect, Trait};
use crate::audit::rule::Rule;

/// Why an earlier pass of the tests no longer counts. The more certain reason is the greater.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Invalidation {
    /// The check's test runner failed with other arguments than the rule's.
    OtherFailure,
    /// A call may have changed a file. Its program is named if the table knows it.
    MayHaveChanged(Option<&'static str>),
    Changed,
}

/// One call, with the rules that may excuse what it did.
pub struct Excuses<'a> {
    action: &'a Action<'a>,
    require_passing: &'a [&'a Rule],
    allow_after: &'a [&'a Rule],
    is_allowed_whole: bool,
    pipelines_with_check: BTreeSet<usize>,
}

impl<'a> Excuses<'a> {
    pub fn new(action: &'a Action, require_passing: &'a [&Rule], allow_after: &'a [&Rule]) -> Self {
        let is_allowed_whole = |rule: &&Rule| {
            if action.is_shell_tool() {
                rule.covers_whole(action)
            } else {
                rule.matches_whole(action)
            }
        };
        let mut excuses = Self {
            action,
            require_passing,
            allow_after,
            is_allowed_whole: allow_after.iter().any(is_allowed_whole),
            pipelines_with_check: BTreeSet::new(),
        };
        let checks = action
            .commands()
            .iter()
            .filter(|command| excuses.is_check(command));
        excuses.pipelines_with_check = checks
            .map(|command| command.syntax.pipeline_number)
            .collect();
        excuses
    }

    /// Whether `command` only runs tests, or is a `--require-passing` command with nothing like
    /// `--fix` added.
    fn is_check(&self, command: &Command) -> bool {
        let rules = self.require_passing.iter();
        let mut runs = rules.filter_map(|rule| rule.check_run(self.action.call.tool(), command));
        command.program.effect == Effect::RunsTests || runs.any(|run| run.adds_only_safe_words)
    }

    fn is_allowed(&self, command: &Command) -> bool {
        let mut rules = self.allow_after.iter();
        rules.any(|rule| rule.matches_command(self.action.call.tool(), command))
    }

    pub fn by_command(&self, command: &Command, changes: &CommandChanges) -> Option<Invalidation> {
        let is_part_of_check = self
            .pipelines_with_check
            .contains(&command.syntax.pipeline_number)
            && (command.program.has(Trait::SavesOutput) || self.is_check(command));
        if is_part_of_check || self.is_allowed(command) {
            return None;
        }
        match self.by_changes(changes.all())? {
            Invalidation::MayHaveChanged(_) => {
                Some(Invalidation::MayHaveChanged(command.program.known_name))
            }
            other => Some(other),
        }
    }

    /// Returns how a file tool, an unparsed line or the CLI's diff invalidates a pass. A diff does
    /// not say which command made it, so one excused command excuses it, and the others are judged
    /// by their words.
    pub fn beside_commands(&self) -> Option<Invalidation> {
        let action = self.action;
        let has_excuse = !self.pipelines_with_check.is_empty()
            || action
                .commands()
                .iter()
                .any(|command| self.is_allowed(command));
        if action.is_failed_edit() || has_excuse {
            return None;
        }
        self.by_changes(action.changes_beside_commands().iter())
    }

    fn by_changes<'c>(&self, changes: impl Iterator<Item = &'c Change>) -> Option<Invalidation> {
        if self.is_allowed_whole {
            return None;
        }
        changes.filter_map(|change| self.by_change(change)).max()
    }

    fn by_change(&self, change: &Change) -> Option<Invalidation> {
        if change.is_open_ended() {
            return Some(Invalidation::MayHaveChanged(None));
        }
        let file = change.file()?;
        let cwd = &self.action.cwd;
        let is_allowed = self
            .allow_after
            .iter()
            .any(|rule| rule.matches_edit(file, cwd));
        if is_allowed || file.is_documentation_or_log() || file.is_temporary(cwd) {
            return None;
        }
        Some(if change.is_sure() {
            Invalidation::Changed
        } else {
            Invalidation::MayHaveChanged(None)
        })
    }
}
