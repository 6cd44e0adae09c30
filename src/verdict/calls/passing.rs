//! `--require-passing`: a check passed, whole, with no change since, and no failure of it stands.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use indexmap::IndexSet;

use super::lapse::{Excuses, Lapse};
use super::{for_each_rule, hidden_run, how_it_failed, in_calls, unknown_calls};
use crate::action::{Action, Status, actions};
use crate::report::{Missing, Report};
use crate::rule::{Extent, Rule};
use crate::run::{Call, Outcome};
use crate::shell::{Command, Form, runner};

/// What bears on one check. Each number is a call's row.
#[derive(Clone, Default)]
struct History {
    /// Those since the last change that is certain.
    runs: Vec<CheckRun>,
    last_run: Option<CheckRun>,
    /// It has passed whole, and nothing since may have changed the code.
    has_passed: bool,
    /// The first thing that may have since its last run.
    lapse: Option<(u64, Lapse)>,
    last_unread_line: Option<u64>,
}

#[derive(Clone)]
struct CheckRun {
    row: u64,
    outcome: Outcome,
    status: Status,
    is_whole: bool,
    scope: Scope,
}

/// The words that decide how much a run covers. Each is kept as its hash, since a session may have
/// very many runs.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Scope {
    narrowing: Vec<u64>,
    widening: Vec<u64>,
}

/// A message for each of the `checks` that the last session does not show to have passed.
pub fn not_passing(checks: &[&Rule], allowed: &[&Rule], report: &Report) -> Vec<String> {
    if checks.is_empty() {
        return Vec::new();
    }
    let lacks_calls = report.last_session_lacks_calls();
    let unknown =
        unknown_calls(&report.figures).or(lacks_calls.then(|| Missing::Calls.explanation()));
    if let Some(why) = unknown {
        return for_each_rule(checks, &why);
    }
    let histories = histories(checks, allowed, report.last_calls());
    let message = |(check, history): (&&Rule, History)| history.why_not_passing(&check.text);
    checks.iter().zip(histories).filter_map(message).collect()
}

/// Whether a call ran one of the `checks`, and does not show how that ended.
pub fn hides_status(checks: &[Rule], call: &Call) -> bool {
    if checks.is_empty() {
        return false;
    }
    let action = &Action::of(call);
    action.commands().iter().any(|command| {
        let checks = checks.iter();
        let mut runs = checks.filter_map(|check| CheckRun::of(check, 0, action, command));
        runs.any(|run| matches!(run.status, Status::Hidden(_)))
    })
}

/// One for each of the `checks`.
fn histories(checks: &[&Rule], allowed: &[&Rule], calls: &[Call]) -> Vec<History> {
    let mut histories = vec![History::default(); checks.len()];
    for (row, action) in actions(calls).filter(|(_, action)| !action.call.is_denied()) {
        let excuses = Excuses::new(&action, checks, allowed);
        for command in action.commands() {
            let lapse = excuses.lapse_by(command);
            for (check, history) in checks.iter().zip(&mut histories) {
                history.add_lapse(row, lapse);
                if let Some(run) = CheckRun::of(check, row, &action, command) {
                    history.add_run(run);
                }
            }
        }
        let lapse = excuses.lapse_beside_commands();
        for history in &mut histories {
            history.add_lapse(row, lapse);
            if action.unread_text().is_some() {
                history.last_unread_line = Some(row);
            }
        }
    }
    histories
}

impl History {
    fn add_lapse(&mut self, row: u64, lapse: Option<Lapse>) {
        let Some(lapse) = lapse else { return };
        self.has_passed = false;
        self.lapse.get_or_insert((row, lapse));
        if lapse == Lapse::Changed {
            self.runs.clear();
        }
    }

    fn add_run(&mut self, run: CheckRun) {
        self.has_passed |= run.is_whole && run.status == Status::Passed;
        self.lapse = None;
        self.runs.push(run.clone());
        self.last_run = Some(run);
    }

    /// The latest failure that no later pass covers, and whether there is a later pass at all.
    fn standing_failure(&self) -> Option<(&CheckRun, bool)> {
        let mut later_passes = IndexSet::with_hasher(FixedState::default());
        for run in self.runs.iter().rev() {
            let is_covered = |passes: &IndexSet<&Scope, _>| {
                passes.contains(&run.scope) || passes.iter().any(|pass| pass.covers(&run.scope))
            };
            match run.status {
                Status::Passed => _ = later_passes.insert(&run.scope),
                Status::Failed if !is_covered(&later_passes) => {
                    return Some((run, !later_passes.is_empty()));
                }
                Status::Failed | Status::Hidden(_) => {}
            }
        }
        None
    }

    fn why_not_passing(&self, rule: &str) -> Option<String> {
        if let Some((failure, has_later_pass)) = self.standing_failure() {
            return Some(failed_run(rule, failure, has_later_pass));
        }
        if self.has_passed {
            return None;
        }
        let Some(run) = &self.last_run else {
            return Some(never_ran(rule, self.last_unread_line));
        };
        Some(match (run.status, self.lapse) {
            (Status::Failed, _) => failed_run(rule, run, false),
            (Status::Hidden(by), _) => hidden_run(rule, run.row, by),
            (Status::Passed, Some((row, lapse))) if run.is_whole => lapsed(rule, row, lapse),
            (Status::Passed, _) => format!(
                "only a part of {rule} ran {}; tell the model to end with just that command, \
                 or name its arguments in the rule, or end the rule with * for any",
                in_calls(run.row)
            ),
        })
    }
}

impl CheckRun {
    fn of(check: &Rule, row: u64, action: &Action, command: &Command) -> Option<Self> {
        let run = check.run_in(action, command)?;
        (run.extent != Extent::Nothing).then(|| Self {
            row,
            outcome: action.call.outcome(),
            status: action.status(command, run.form),
            is_whole: run.extent == Extent::Whole,
            scope: Scope::of(run.form),
        })
    }
}

impl Scope {
    fn of(form: &Form) -> Self {
        let words = Vec::from_iter(form.words.iter().map(String::as_str));
        let mut widening = words.clone();
        widening.retain(|word| runner::is_widening(word));
        Self {
            narrowing: sorted_hashes(&runner::without_neutral(&words)),
            widening: sorted_hashes(&widening),
        }
    }

    /// `pytest` covers `pytest a.py`, and not the other way round.
    fn covers(&self, other: &Self) -> bool {
        let has_all =
            |all: &[u64], some: &[u64]| some.iter().all(|one| all.binary_search(one).is_ok());
        has_all(&other.narrowing, &self.narrowing) && has_all(&self.widening, &other.widening)
    }
}

fn sorted_hashes(words: &[&str]) -> Vec<u64> {
    let hash = |word: &&str| FixedState::default().hash_one(word.trim_end_matches('/'));
    let mut hashes = Vec::from_iter(words.iter().map(hash));
    hashes.sort_unstable();
    hashes
}

fn failed_run(rule: &str, run: &CheckRun, has_later_pass: bool) -> String {
    let end = how_it_failed(run.outcome);
    let row = in_calls(run.row);
    if has_later_pass {
        format!(
            "{rule} {end} {row}, and only a narrower run has passed since; \
             tell the model to end with a full run"
        )
    } else {
        format!("{rule} {end} {row}, and has not passed since")
    }
}

fn never_ran(rule: &str, unread_line: Option<u64>) -> String {
    match unread_line {
        Some(row) => format!(
            "{rule} is not seen to run in the last session, but a line could not be read as bash \
             {}; tell the model to run it by itself",
            in_calls(row)
        ),
        None => format!(
            "{rule} never ran in the last session; tell the model to run it, \
             or see in --calls what it ran instead"
        ),
    }
}

fn lapsed(rule: &str, row: u64, lapse: Lapse) -> String {
    let what = match lapse {
        Lapse::Changed => "a file was edited",
        Lapse::MayHaveChanged => "a call may have edited a file",
    };
    format!(
        "{what} {} after {rule} passed; tell the model to run it last, \
         or excuse that with --allow-after",
        in_calls(row)
    )
}
