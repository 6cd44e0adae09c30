//! What ends a pass of `--require-passing`, and what is excused.

use crate::action::{Action, Changes};
use crate::rule::{Extent, Rule};
use crate::run::Outcome;
use crate::shell::Command;

#[derive(Clone, Copy, PartialEq)]
pub enum Lapse {
    Changed,
    MayHaveChanged,
}

/// One call, with the rules that may excuse what it did.
pub struct Excuses<'a> {
    action: &'a Action<'a>,
    /// Those of `--require-passing`.
    checks: &'a [&'a Rule],
    /// Those of `--allow-after`.
    allowed: &'a [&'a Rule],
    is_allowed_whole: bool,
    has_check: bool,
}

impl<'a> Excuses<'a> {
    pub fn new(action: &'a Action, checks: &'a [&'a Rule], allowed: &'a [&'a Rule]) -> Self {
        let is_allowed_whole = |rule: &&Rule| match action.line {
            Some(_) => rule.covers_whole(action),
            None => rule.matches_whole(action),
        };
        let mut excuses = Self {
            action,
            checks,
            allowed,
            is_allowed_whole: allowed.iter().any(is_allowed_whole),
            has_check: false,
        };
        excuses.has_check = action.commands().iter().any(|one| excuses.is_check(one));
        excuses
    }

    /// With other words than paths, a check may rewrite files, as `--fix` does.
    fn is_check(&self, command: &Command) -> bool {
        self.runs_check(command, |extent| extent <= Extent::SomeFiles)
    }

    fn runs_check(&self, command: &Command, is_wanted: fn(Extent) -> bool) -> bool {
        let checks = self.checks.iter();
        let mut runs = checks.filter_map(|check| check.run_in(self.action, command));
        runs.any(|run| is_wanted(run.extent))
    }

    fn is_excused(&self, command: &Command) -> bool {
        let is_allowed = |rule: &&Rule| rule.form_of(self.action, command).is_some();
        self.is_check(command) || self.allowed.iter().any(is_allowed)
    }

    pub fn lapse_by(&self, command: &Command) -> Option<Lapse> {
        if self.is_excused(command) || (self.has_check && command.is("tee")) {
            return None;
        }
        if self.runs_check(command, |extent| extent == Extent::Nothing) {
            return self.lapse(self.action.outputs_of(command));
        }
        self.lapse(self.action.changes_of(command))
    }

    /// By a file tool, an MCP tool, a line that is unread, or a diff. A diff does not say which
    /// command made it, so an excused one excuses it, and the others are judged by their words.
    pub fn lapse_beside_commands(&self) -> Option<Lapse> {
        let action = self.action;
        let wrote_nothing = action.is_edit_tool() && action.call.outcome() == Outcome::Failed;
        if wrote_nothing || action.commands().iter().any(|one| self.is_excused(one)) {
            return None;
        }
        self.lapse(action.changes_beside_commands())
    }

    fn lapse(&self, changes: Changes) -> Option<Lapse> {
        if self.is_allowed_whole {
            return None;
        }
        let cwd = &self.action.cwd;
        for place in changes.files.iter().map(|change| &change.place) {
            let is_allowed = self.allowed.iter().any(|one| one.matches_edit(place, cwd));
            if !is_allowed && !place.is_notes() && !place.is_scratch(cwd) {
                return Some(Lapse::Changed);
            }
        }
        changes.may_be_more().then_some(Lapse::MayHaveChanged)
    }
}
