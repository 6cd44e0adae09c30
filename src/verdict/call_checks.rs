//! The three gates on calls. Each check gives a message for every way in which it fails.
//!
//! A message repeats the user's rule, and nothing of the call, whose target may hold secrets.

use super::checks::{CANNOT_CHECK, cannot_tell};
use crate::report::{Figures, Missing, Report};
use crate::rule::Rule;
use crate::run::{CallOutcome, CommandStatus, FailedRun, HiddenBy, LastMatch, Runs, Sighting};

const LACKS_CALLS: &str = "a subagent made calls that the input does not show; \
     run claude with --forward-subagent-text";

pub fn forbidden_calls<'a>(
    rules: impl Iterator<Item = &'a Rule>,
    figures: &Figures,
) -> Vec<String> {
    let mut messages = Vec::new();
    for rule in rules.map(|rule| &rule.text) {
        let calls = figures
            .forbidden_calls
            .iter()
            .filter(|call| call.rule == *rule);
        let message = match calls.min_by_key(|call| call.row) {
            Some(call) => Some(forbidden_call(rule, call.row, call.sighting)),
            None => unseen_calls(figures).map(|why| format!("{rule}: {why}")),
        };
        messages.extend(message);
    }
    messages
}

fn forbidden_call(rule: &str, row: u64, sighting: Sighting) -> String {
    let row = in_calls(row);
    match sighting {
        Sighting::Match => format!(
            "the model made a call that matches {rule} {row}; \
             claude's --disallowedTools prevents that"
        ),
        Sighting::Mention => format!(
            "{rule} is in a command that cannot be read as bash {row}, so it may have run; \
             claude's --disallowedTools prevents that"
        ),
    }
}

/// Why the input may not show a call that was made.
fn unseen_calls(figures: &Figures) -> Option<String> {
    if let Some(missing) = figures.tools.missing() {
        return Some(cannot_tell(missing));
    }
    if figures.lacks_calls {
        return Some(LACKS_CALLS.into());
    }
    None
}

/// The same, where no warning or error says so already.
pub fn calls_left_out(figures: &Figures) -> Option<String> {
    if figures.missing.contains(&Missing::Conversation) && figures.results.value() > Some(&0) {
        return Some(cannot_tell(Missing::Conversation));
    }
    if figures.lacks_calls {
        return Some(LACKS_CALLS.into());
    }
    None
}

/// Why nothing can be said of the last session's calls.
fn unknown_calls(figures: &Figures) -> Option<String> {
    if figures.has_gap() {
        return Some(CANNOT_CHECK.into());
    }
    if figures.tools.value().is_none() {
        return Some(cannot_tell(Missing::Conversation));
    }
    None
}

pub fn unmet_calls(report: &Report) -> Vec<String> {
    let mut messages = Vec::new();
    for required in &report.required_calls {
        let rule = &required.rule;
        let message = match (unknown_calls(&report.figures), &required.last) {
            (Some(why), _) => Some(format!("{rule}: {why}")),
            (None, Some(last)) => how_it_ended(last).map(|end| {
                format!(
                    "the last call that matches {rule} {end} {}",
                    in_calls(last.row)
                )
            }),
            (None, None) => Some(format!(
                "no call of the last session matches {rule}; --calls lists the calls"
            )),
        };
        messages.extend(message);
    }
    messages
}

/// None if it ended well.
fn how_it_ended(last: &LastMatch) -> Option<&'static str> {
    match last.outcome {
        CallOutcome::Ok if last.commands.contains(&CommandStatus::Failed) => {
            Some("exited 1, though the CLI took that for no error")
        }
        CallOutcome::Ok => None,
        CallOutcome::Failed => Some("failed"),
        CallOutcome::Denied => Some("was denied"),
        CallOutcome::Unfinished => Some("did not finish"),
    }
}

/// For the warning `status-hidden`.
pub fn hidden_statuses(report: &Report) -> Option<String> {
    let is_hidden = |status: &CommandStatus| matches!(status, CommandStatus::Hidden(_));
    let mut calls = Vec::new();
    for required in &report.required_calls {
        if let Some(last) = &required.last
            && !last.commands.is_empty()
            && last.commands.iter().all(is_hidden)
        {
            calls.push(format!("{} {}", required.rule, in_calls(last.row)));
        }
    }
    if calls.is_empty() {
        return None;
    }
    Some(format!(
        "the input does not show whether {} succeeded; --require-passing fails on that",
        calls.join(" or ")
    ))
}

pub fn not_passing(report: &Report) -> Vec<String> {
    let mut messages = Vec::new();
    for runs in &report.runs {
        let rule = &runs.rule;
        let message = match unknown_calls(&report.figures) {
            Some(why) => Some(format!("{rule}: {why}")),
            None if report.lacks_calls => Some(format!("{rule}: {LACKS_CALLS}")),
            None => why_not_passing(runs),
        };
        messages.extend(message);
    }
    messages
}

fn why_not_passing(runs: &Runs) -> Option<String> {
    let rule = &runs.rule;
    if let Some(failure) = runs.failures.last() {
        return Some(failed_run(rule, failure));
    }
    if runs.has_passed {
        return None;
    }
    if let Some((row, by)) = runs.last_hidden {
        return Some(hidden_run(rule, row, by));
    }
    Some(match runs.last_edit {
        Some(row) if runs.has_run => format!(
            "a file was edited {} after {rule} last ran; \
             tell the model to run it after its last edit",
            in_calls(row)
        ),
        _ => format!(
            "{rule} never ran in the last session; tell the model to run it, \
             or see in --calls what it ran instead"
        ),
    })
}

fn failed_run(rule: &str, failure: &FailedRun) -> String {
    let end = if failure.is_unfinished {
        "did not finish"
    } else {
        "failed"
    };
    let row = in_calls(failure.row);
    if failure.has_passed_in_part {
        format!(
            "{rule} {end} {row}, and only a narrower run has passed since; \
             tell the model to end with a full run"
        )
    } else {
        format!("{rule} {end} {row}, and has not passed since")
    }
}

fn hidden_run(rule: &str, row: u64, by: HiddenBy) -> String {
    let why = match by {
        HiddenBy::RestOfLine => {
            "the rest of its line hid its exit status, as \"| tail\" does. Tell the model to \
             run it with nothing after it, or to put \"set -o pipefail;\" before a pipe"
        }
        HiddenBy::ForgivenEnd => {
            "its exit status is hidden, since the CLI forgives a failure in a line that ends in \
             grep, diff or the like, even under set -o pipefail. Tell the model to run it \
             with nothing after it"
        }
        HiddenBy::Hook => {
            "a hook rewrote the call, so what really ran is hidden. \
             Have the hook leave this command alone"
        }
    };
    format!("{rule} ran {}, but may have failed: {why}", in_calls(row))
}

fn in_calls(row: u64) -> String {
    format!("(row {row} of --calls)")
}
