//! The gate `--require-passing`. The command that it names is called a check. The gate holds if the
//! whole check passed, nothing has changed since, and each failure of it has a later pass.

use std::collections::BTreeMap;

use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::invalidation::{Excuses, Invalidation};
use super::scope::Scope;
use super::wording::{about_rows, hidden_status, how_it_failed};
use crate::audit::action::Command;
use crate::audit::action::{Action, CommandStatus};
use crate::audit::rule::{Extent, Rule};
use crate::common::message::Message;
use crate::run::{Call, Outcome};

/// A failure is compared with a pass of just its own scope, and with this many of the latest other
/// passes. To compare it with all would take quadratic time.
const MAX_PASSES_COMPARED: usize = 64;

/// The last row before the end of a task that never ends.
const NEVER: u64 = u64::MAX - 1;

pub struct PassingChecks<'a> {
    rules: &'a [&'a Rule],
    allow_after: &'a [&'a Rule],
    /// The history of each rule.
    histories: Vec<History>,
    /// What each background call did, by the last row before its task ended and then by its own.
    pending: BTreeMap<(u64, u64), Invalidation>,
}

/// The runs of one `--require-passing` command, and what has happened since. Each number is a
/// call's row.
#[derive(Clone, Default)]
struct History {
    /// The command's runs since the last certain change.
    runs: Vec<Run>,
    last_run: Option<Run>,
    /// The row of the latest whole pass, if nothing since may have changed the code.
    passed_in: Option<u64>,
    /// The first change or possible change since the last run.
    invalidation: Option<(u64, Invalidation)>,
    last_unparsed_line: Option<u64>,
    last_pass_in_copy: Option<u64>,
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
            pending: BTreeMap::new(),
        }
    }

    pub fn observe(&mut self, row: u64, action: &Action) {
        if self.rules.is_empty() {
            return;
        }
        self.end_tasks_before(row);
        let excuses = Excuses::new(action, self.rules, self.allow_after);
        let beside_commands = excuses.beside_commands();
        let mut gravest = beside_commands;
        for (command, changes) in action.commands_with_changes() {
            let invalidation = excuses.by_command(command, changes);
            gravest = gravest.max(invalidation);
            for (rule, history) in self.rules.iter().zip(&mut self.histories) {
                history.invalidate(row, invalidation);
                history.observe_command(rule, row, action, command);
            }
        }
        for history in &mut self.histories {
            history.invalidate(row, beside_commands);
            if action.unparsed_text().is_some() {
                history.last_unparsed_line = Some(row);
            }
        }
        if action.call.went_to_background
            && let Some(invalidation) = gravest
        {
            let last_row = action.call.last_row_before_task_ended().unwrap_or(NEVER);
            self.pending.insert((last_row, row), invalidation);
        }
    }

    /// Applies what each background call did whose task ended before `row`. It may have done that
    /// at any time until then.
    fn end_tasks_before(&mut self, row: u64) {
        while let Some(entry) = self.pending.first_entry()
            && entry.key().0 < row
        {
            let ((_, own_row), invalidation) = entry.remove_entry();
            // Within its own line, the order of the commands tells.
            let others = self
                .histories
                .iter_mut()
                .filter(|one| one.passed_in.is_some_and(|passed| passed != own_row));
            others.for_each(|history| history.invalidate(own_row, Some(invalidation)));
        }
    }

    /// Returns a message for each rule that is not met.
    pub fn failures(mut self) -> Vec<Message> {
        self.end_tasks_before(NEVER + 1);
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
    if !checks.iter().any(|check| check.may_be_in(call)) {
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
    fn observe_command(&mut self, rule: &Rule, row: u64, action: &Action, command: &Command) {
        match Run::of(rule, row, action, command) {
            Some(run) if action.is_in_copy && run.status != CommandStatus::Failed => {
                self.last_pass_in_copy = Some(row)
            }
            Some(run) => self.add_run(run),
            None if action.status(command) == CommandStatus::Failed
                && rule.has_runner_of(action.call.tool(), command) =>
            {
                self.invalidate(row, Some(Invalidation::OtherFailure))
            }
            None => {}
        }
    }

    fn invalidate(&mut self, row: u64, invalidation: Option<Invalidation>) {
        let Some(invalidation) = invalidation else {
            return;
        };
        self.passed_in = None;
        self.invalidation.get_or_insert((row, invalidation));
        if invalidation == Invalidation::Changed {
            self.runs.clear();
        }
    }

    fn add_run(&mut self, run: Run) {
        if run.is_whole && run.status == CommandStatus::Passed {
            self.passed_in = Some(run.row);
        }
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
        if self.passed_in.is_some() {
            return None;
        }
        if let Some(row) = self.last_pass_in_copy
            && self.last_run.as_ref().is_none_or(|run| run.row < row)
        {
            let what = format!(
                "{rule} ran in a subagent's own copy of the project (row {row}), which may lack the changes"
            );
            return Some(about_rows(what).advise("tell the model to run it itself"));
        }
        let Some(run) = &self.last_run else {
            return Some(never_ran(rule, self.last_unparsed_line));
        };
        Some(match (run.status, self.invalidation) {
            (CommandStatus::Failed, _) => failed_run(rule, run, false),
            (CommandStatus::Hidden(by), _) if run.is_whole => hidden_status(rule, run.row, by),
            (CommandStatus::Passed, Some((row, kind))) if run.is_whole => {
                invalidated(rule, row, kind, run.row)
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
            scope: Scope::of(command),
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

fn invalidated(rule: &str, row: u64, kind: Invalidation, pass_row: u64) -> Message {
    let (what, other_remedy) = match kind {
        Invalidation::Changed => (
            "a file was edited".into(),
            ", or excuse that with --allow-after",
        ),
        Invalidation::MayHaveChanged(program) => (
            format!("{} may have edited a file", program.unwrap_or("a call")),
            ", or excuse that with --allow-after or --harmless",
        ),
        Invalidation::OtherFailure => ("another run of tests failed".into(), ""),
    };
    let when = if row < pass_row {
        "in the background, perhaps after"
    } else {
        "after"
    };
    about_rows(format!("{what} (row {row}) {when} {rule} passed"))
        .advise(format!("tell the model to run it last{other_remedy}"))
}
