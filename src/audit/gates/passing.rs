//! The gate `--require-passing`. The command that it names is called a check. The gate holds if the
//! whole check passed, nothing has changed since, and each failure of it has a later pass.

use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::invalidation::{Excuses, Invalidation};
use super::scope::Scope;
use super::wording::{about_rows, hidden_status, how_it_failed};
use crate::audit::action::{Action, CommandStatus};
use crate::audit::rule::{Extent, Rule};
use crate::audit::shell::Command;
use crate::common::message::Message;
use crate::run::{Call, Outcome};

/// A failure is compared with a pass of just its own scope, and with this many of the latest other
/// passes. To compare it with all would take quadratic time.
const MAX_PASSES_COMPARED: usize = 64;

pub struct PassingChecks<'a> {
    rules: &'a [&'a Rule],
    allow_after: &'a [&'a Rule],
    /// The history of each rule.
    histories: Vec<History>,
}

/// The runs of one `--require-passing` command, and what has happened since. Each number is a
/// call's row.
#[derive(Clone, Default)]
struct History {
    /// The command's runs since the last certain change.
    runs: Vec<Run>,
    last_run: Option<Run>,
    /// The command has passed whole, and nothing since may have changed the code.
    has_passed: bool,
    /// The first change or possible change since the last run.
    invalidation: Option<(u64, Invalidation)>,
    last_unparsed_line: Option<u64>,
}

#[derive(Clone)]
struct Run {
    row: u64,
    outcome: Outcome,
    status: CommandStatus,
    is_whole: bool,
    scope: Scope,
}

impl<'a> PassingChecks<'a> {
    pub fn new(rules: &'a [&Rule], allow_after: &'a [&Rule]) -> Self {
        Self {
            rules,
            allow_after,
            histories: vec![History::default(); rules.len()],
        }
    }

    pub fn observe(&mut self, row: u64, action: &Action) {
        if self.rules.is_empty() {
            return;
        }
        let excuses = Excuses::new(action, self.rules, self.allow_after);
        for (command, changes) in action.commands_with_changes() {
            let invalidation = excuses.by_command(command, changes);
            for (rule, history) in self.rules.iter().zip(&mut self.histories) {
                history.invalidate(row, invalidation);
                if let Some(run) = Run::of(rule, row, action, command) {
                    history.add_run(run);
                } else if action.status(command) == CommandStatus::Failed
                    && rule.overlaps(action.call.tool(), command)
                {
                    history.invalidate(row, Some(Invalidation::OverlappingFailure));
                }
            }
        }
        let invalidation = excuses.beside_commands();
        for history in &mut self.histories {
            history.invalidate(row, invalidation);
            if action.unparsed_text().is_some() {
                history.last_unparsed_line = Some(row);
            }
        }
    }

    /// Returns a message for each rule that is not met.
    pub fn failures(&self) -> Vec<Message> {
        let failure = |(rule, history): (&&Rule, &History)| history.why_not_passing(&rule.text);
        self.rules
            .iter()
            .zip(&self.histories)
            .filter_map(failure)
            .collect()
    }
}

/// Whether a call ran one of the `--require-passing` commands, and does not show how that ended.
pub fn hides_status(checks: &[Rule], call: &Call) -> bool {
    if checks.is_empty() {
        return false;
    }
    let action = &Action::of(call);
    action.commands().iter().any(|command| {
        let mut runs = checks
            .iter()
            .filter_map(|check| Run::of(check, 0, action, command));
        runs.any(|run| matches!(run.status, CommandStatus::Hidden(_)))
    })
}

impl History {
    fn invalidate(&mut self, row: u64, invalidation: Option<Invalidation>) {
        let Some(invalidation) = invalidation else {
            return;
        };
        self.has_passed = false;
        self.invalidation.get_or_insert((row, invalidation));
        if invalidation == Invalidation::Changed {
            self.runs.clear();
        }
    }

    fn add_run(&mut self, run: Run) {
        self.has_passed |= run.is_whole && run.status == CommandStatus::Passed;
        self.invalidation = None;
        self.runs.push(run.clone());
        self.last_run = Some(run);
    }

    /// The latest failure that no later pass covers, and whether there is a later pass at all.
    fn standing_failure(&self) -> Option<(&Run, bool)> {
        let mut later_passes = IndexSet::<&Scope, RandomState>::default();
        for run in self.runs.iter().rev() {
            let is_covered = || {
                let mut latest = later_passes.iter().take(MAX_PASSES_COMPARED);
                later_passes.contains(&run.scope) || latest.any(|pass| pass.covers(&run.scope))
            };
            match run.status {
                CommandStatus::Passed => _ = later_passes.insert(&run.scope),
                CommandStatus::Failed if !is_covered() => {
                    return Some((run, !later_passes.is_empty()));
                }
                CommandStatus::Failed | CommandStatus::Hidden(_) => {}
            }
        }
        None
    }

    fn why_not_passing(&self, rule: &str) -> Option<Message> {
        if let Some((failure, has_later_pass)) = self.standing_failure() {
            return Some(failed_run(rule, failure, has_later_pass));
        }
        if self.has_passed {
            return None;
        }
        let Some(run) = &self.last_run else {
            return Some(never_ran(rule, self.last_unparsed_line));
        };
        Some(match (run.status, self.invalidation) {
            (CommandStatus::Failed, _) => failed_run(rule, run, false),
            (CommandStatus::Hidden(by), _) if run.is_whole => hidden_status(rule, run.row, by),
            (CommandStatus::Passed, Some((row, kind))) if run.is_whole => {
                invalidated(rule, row, kind)
            }
            _ => partial_run(rule, run),
        })
    }
}

impl Run {
    fn of(rule: &Rule, row: u64, action: &Action, command: &Command) -> Option<Self> {
        let extent = rule.check_run(action.call.tool(), command)?.extent;
        (extent != Extent::NoRun).then(|| Self {
            row,
            outcome: action.call.outcome(),
            status: action.status(command),
            is_whole: extent == Extent::Whole,
            scope: Scope::of(action, command),
        })
    }
}

fn partial_run(rule: &str, run: &Run) -> Message {
    let (also, ending) = match run.status {
        CommandStatus::Hidden(_) => (", and its exit status is hidden", " and nothing after it"),
        CommandStatus::Passed | CommandStatus::Failed => ("", ""),
    };
    about_rows(format!("only a part of {rule} ran (row {}){also}", run.row)).advise(format!(
        "tell the model to end with just that command{ending}, or name its arguments in the rule, \
         or end the rule with * for any"
    ))
}

fn failed_run(rule: &str, run: &Run, has_later_pass: bool) -> Message {
    let what = format!("{rule} {} (row {})", how_it_failed(run.outcome), run.row);
    if has_later_pass {
        about_rows(format!(
            "{what}, and only a narrower run, or one in another folder, has passed since"
        ))
        .advise("tell the model to end with a full run")
    } else {
        about_rows(format!("{what}, and has not passed since"))
    }
}

fn never_ran(rule: &str, unparsed_line: Option<u64>) -> Message {
    match unparsed_line {
        Some(row) => about_rows(format!(
            "{rule} is not seen to run in the last session, but a line could not be read as bash \
             (row {row})"
        ))
        .advise("tell the model to run it by itself"),
        None => Message::new(format!("{rule} never ran in the last session"))
            .advise("tell the model to run it")
            .point_to("--calls", "shows what it ran instead"),
    }
}

fn invalidated(rule: &str, row: u64, kind: Invalidation) -> Message {
    let (what, other_remedy) = match kind {
        Invalidation::Changed => ("a file was edited", ", or excuse that with --allow-after"),
        Invalidation::MayHaveChanged => (
            "a call may have edited a file",
            ", or excuse that with --allow-after or --harmless",
        ),
        Invalidation::OverlappingFailure => ("another run of those tests failed", ""),
    };
    about_rows(format!("{what} (row {row}) after {rule} passed"))
        .advise(format!("tell the model to run it last{other_remedy}"))
}
