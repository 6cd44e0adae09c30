//! The gate `--require-call`, which holds if the last call that matches a rule succeeded.

use super::wording::{about_rows, hidden_status, how_it_failed};
use crate::audit::action::{Action, Change, CommandStatus, HiddenBy};
use crate::audit::rule::Rule;
use crate::claude::tools::BASH;
use crate::common::message::Message;
use crate::run::Outcome;

/// Each rule, with the last call that matches it.
pub struct RequiredCalls<'a>(Vec<(&'a Rule, Option<LastMatch>)>);

struct LastMatch {
    row: u64,
    outcome: Outcome,
    status: CommandStatus,
}

impl<'a> RequiredCalls<'a> {
    pub fn new(rules: &[&'a Rule]) -> Self {
        Self(rules.iter().map(|rule| (*rule, None)).collect())
    }

    pub fn observe(&mut self, row: u64, action: &Action) {
        for (rule, last) in &mut self.0 {
            if let Some(status) = status(rule, action) {
                let outcome = action.call.outcome();
                *last = Some(LastMatch {
                    row,
                    outcome,
                    status,
                });
            }
        }
    }

    /// Returns a message for each rule that is not met.
    pub fn failures(&self) -> Vec<Message> {
        let failure =
            |(rule, last): &(&Rule, Option<LastMatch>)| why_unmet(&rule.text, last.as_ref());
        self.0.iter().filter_map(failure).collect()
    }
}

fn why_unmet(rule: &str, last: Option<&LastMatch>) -> Option<Message> {
    let Some(last) = last else {
        let what = format!("no call of the last session is sure to match {rule}");
        return Some(Message::new(what).point_to("--calls", "lists the calls"));
    };
    match last.status {
        CommandStatus::Passed => None,
        CommandStatus::Hidden(by) => Some(hidden_status(rule, last.row, by)),
        CommandStatus::Failed => Some(about_rows(format!(
            "the last call that matches {rule} {} (row {})",
            how_it_failed(last.outcome),
            last.row
        ))),
    }
}

/// Returns how the part of this call that `rule` names ended, or None if the call does not match.
fn status(rule: &Rule, action: &Action) -> Option<CommandStatus> {
    let tool = action.call.tool();
    let mut has_command = false;
    let mut statuses = Vec::new();
    for command in action.commands() {
        if rule.matches_command(tool, command) {
            has_command = true;
            if !rule.is_no_run(tool, command) {
                statuses.push(action.status(command));
            }
        }
    }
    if has_command {
        let mut weightiest = [CommandStatus::Failed, CommandStatus::Passed].into_iter();
        let found = weightiest.find(|status| statuses.contains(status));
        return found.or(statuses.last().copied());
    }

    let is_ok = action.call.outcome() == Outcome::Ok;
    if !rule.matches_whole(action) {
        return (is_ok && writes_file(rule, action)).then_some(CommandStatus::Passed);
    }
    Some(if !is_ok {
        CommandStatus::Failed
    } else if tool == BASH && rule.misses_commands(action) {
        CommandStatus::Hidden(HiddenBy::UnparsedLine)
    } else {
        CommandStatus::Passed
    })
}

/// Whether a shell line surely wrote a file that `rule` names: the CLI lists it, or its command
/// passed.
fn writes_file(rule: &Rule, action: &Action) -> bool {
    let is_wanted = |change: &Change| match change {
        Change::Written(path) => rule.matches_edit(path, &action.cwd),
        _ => false,
    };
    let mut passed = action
        .commands_with_changes()
        .filter(|(command, _)| action.status(command) == CommandStatus::Passed);
    let is_listed = action.changes_beside_commands().iter().any(is_wanted);
    action.line.is_some() && (is_listed || passed.any(|(_, changes)| changes.all().any(is_wanted)))
}
