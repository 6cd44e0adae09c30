//! The gates on calls, and `files_changed`.
//!
//! One pass goes through the finished tables, parses each shell line once, and shows the call to
//! each gate. A message repeats the user's rule, and nothing of the call, whose target may hold
//! secrets.

mod changed;
mod exempt;
mod forbidden;
mod invalidation;
mod passing;
mod required;
mod scope;
mod wording;

use std::collections::BTreeSet;

use crate::audit::action::{Action, Replay};
use crate::audit::rule::Rule;
use crate::common::message::Message;
use crate::report::{Figure, Figures, Missing, Report, SessionCalls, cannot_check, cannot_tell};
use crate::run::Call;
use changed::ChangedFiles;
use forbidden::ForbiddenCalls;
use passing::PassingChecks;
pub use passing::hides_status;
use required::RequiredCalls;

/// The rules of each option that names calls.
pub struct CallRules<'a> {
    pub allow_denied: Vec<&'a Rule>,
    pub forbid_call: Vec<&'a Rule>,
    pub require_call: Vec<&'a Rule>,
    pub require_passing: Vec<&'a Rule>,
    pub allow_after: Vec<&'a Rule>,
    pub harmless: Vec<&'a Rule>,
    pub lists_changed_files: bool,
}

/// What the gates on calls found. Each list of messages has one for each rule that failed.
pub struct CallFindings<'a> {
    /// The denied calls that `--allow-denied` does not accept.
    pub denied: Vec<&'a Call>,
    pub forbid_call: Vec<Message>,
    pub require_call: Vec<Message>,
    pub require_passing: Vec<Message>,
    pub files_changed: Figure<BTreeSet<String>>,
}

pub fn judge<'a>(rules: &CallRules, report: &'a Report) -> CallFindings<'a> {
    let mut denied = Vec::new();
    let mut forbidden = ForbiddenCalls::new(&rules.forbid_call);
    let mut required = RequiredCalls::new(&rules.require_call);
    let mut passing = PassingChecks::new(&rules.require_passing, &rules.allow_after);
    let mut changed = rules.lists_changed_files.then(ChangedFiles::default);
    let mut last_session = None;
    for session in &report.figures.calls {
        let is_last = session.session_id == report.session_id;
        if is_last {
            last_session = Some(session);
        }
        each_action(rules, session, is_last, |action| {
            let call = action.call;
            if call.is_denied() && !exempt::is_exempt(action, &rules.allow_denied) {
                denied.push(call);
            }
            // A call with no row is known by its denial alone.
            let Some(row) = call.row else { return };
            if is_last {
                required.observe(row, action);
            }
            if call.is_denied() {
                return;
            }
            forbidden.observe(row, action);
            if is_last {
                passing.observe(row, action);
            }
            if let Some(changed) = &mut changed {
                changed.observe(row, action);
            }
        });
    }
    let figures = &report.figures;
    let unknown = unknown_calls(figures);
    let lost = last_session.and_then(|session| session.lost_calls);
    let lost = lost.map(|lost| Missing::Calls(lost).explanation());
    CallFindings {
        denied,
        forbid_call: forbidden.failures(figures),
        require_call: match &unknown {
            Some(why) => for_each_rule(&rules.require_call, why),
            None => required.failures(),
        },
        require_passing: match unknown.or(lost) {
            Some(why) => for_each_rule(&rules.require_passing, &why),
            None => passing.failures(),
        },
        files_changed: changed.map_or(Figure::stated(None), |changed| changed.figure(figures)),
    }
}

/// Returns a message for each of the `rules`, which all fail for one reason.
fn for_each_rule(rules: &[&Rule], why: &Message) -> Vec<Message> {
    let message = |rule: &&Rule| why.clone().led_by(&format!("{}: ", rule.text));
    rules.iter().map(message).collect()
}

/// Visits a session's calls in the order of the input. A line is parsed only if a gate needs it.
fn each_action<'a>(
    rules: &CallRules,
    session: &'a SessionCalls,
    is_last: bool,
    mut visit: impl FnMut(&Action<'a>),
) {
    let need_lines = |rules: &[&Rule]| rules.iter().any(|rule| rule.needs_shell_lines());
    let parses_all = is_last && need_lines(&rules.require_call);
    let parses_denied = parses_all || need_lines(&rules.allow_denied);
    let parses_others = parses_all
        || rules.lists_changed_files
        || need_lines(&rules.forbid_call)
        || (is_last && !rules.require_passing.is_empty());
    let mut calls = Vec::from_iter(&session.calls);
    calls.sort_by_key(|call| call.row);
    let mut replay = Replay::new(&session.restarts);
    for call in calls {
        let parses_line = if call.is_denied() {
            parses_denied
        } else {
            parses_others
        };
        let mut action = replay.next(call, parses_line);
        let harmless = || rules.harmless.iter();
        let tool = call.tool();
        action.assume_harmless(
            harmless().any(|rule| rule.matches_whole(&action)),
            |command| {
                harmless().any(|rule| rule.names_tool(tool) || rule.matches_command(tool, command))
            },
        );
        visit(&action);
    }
}

/// Says why `--calls` may list too few, where no warning or error says so already.
pub fn calls_left_out(figures: &Figures) -> Option<Message> {
    if figures.missing.contains(&Missing::Conversation) && figures.results.value() > Some(&0) {
        return Some(cannot_tell(Missing::Conversation));
    }
    figures.missing_calls().map(Missing::explanation)
}

/// Says why the input cannot show the last session's calls, if it cannot.
fn unknown_calls(figures: &Figures) -> Option<Message> {
    if figures.has_gap() {
        return Some(cannot_check());
    }
    if figures.tools.value().is_none() {
        return Some(cannot_tell(Missing::Conversation));
    }
    None
}
