//! `--require-call`.

use super::{for_each_rule, hidden_run, how_it_failed, in_calls, unknown_calls};
use crate::action::{Action, HiddenBy, Status, actions};
use crate::claude::tools::BASH;
use crate::report::Report;
use crate::rule::Rule;
use crate::run::Outcome;

/// A message for each rule that the last session does not meet.
pub fn unmet_calls(rules: &[&Rule], report: &Report) -> Vec<String> {
    if rules.is_empty() {
        return Vec::new();
    }
    if let Some(why) = unknown_calls(&report.figures) {
        return for_each_rule(rules, &why);
    }
    let mut last_matches = vec![None; rules.len()];
    for (row, action) in actions(report.last_calls()) {
        for (rule, last) in rules.iter().zip(&mut last_matches) {
            if let Some(status) = status(rule, &action) {
                *last = Some((row, action.call.outcome(), status));
            }
        }
    }
    let message = |(rule, last): (&&Rule, _)| why_unmet(&rule.text, last);
    rules.iter().zip(last_matches).filter_map(message).collect()
}

/// `last_match` starts with its row.
fn why_unmet(text: &str, last_match: Option<(u64, Outcome, Status)>) -> Option<String> {
    match last_match {
        Some((_, _, Status::Passed)) => None,
        Some((row, _, Status::Hidden(by))) => Some(hidden_run(text, row, by)),
        Some((row, outcome, Status::Failed)) => Some(format!(
            "the last call that matches {text} {} {}",
            how_it_failed(outcome),
            in_calls(row)
        )),
        None => Some(format!(
            "no call of the last session matches {text}; --calls lists the calls"
        )),
    }
}

/// What became of what `rule` names in this call. None if the call does not match.
fn status(rule: &Rule, action: &Action) -> Option<Status> {
    let mut has_command = false;
    let mut statuses = Vec::new();
    for command in action.commands() {
        if let Some(form) = rule.form_of(action, command) {
            has_command = true;
            if !rule.is_idle(action, form) {
                statuses.push(action.status(command, form));
            }
        }
    }
    if has_command {
        let mut weightiest = [Status::Failed, Status::Passed].into_iter();
        let found = weightiest.find(|status| statuses.contains(status));
        return found.or(statuses.last().copied());
    }

    let is_ok = action.call.outcome() == Outcome::Ok;
    if !rule.matches_whole(action) {
        return (is_ok && writes_file(rule, action)).then_some(Status::Passed);
    }
    Some(if !is_ok {
        Status::Failed
    } else if action.call.tool() == BASH && rule.misses_commands(action) {
        Status::Hidden(HiddenBy::UnreadLine)
    } else {
        Status::Passed
    })
}

fn writes_file(rule: &Rule, action: &Action) -> bool {
    action.line.is_some()
        && (action.changes().files.iter())
            .any(|change| !change.is_removal && rule.matches_edit(&change.place, &action.cwd))
}
