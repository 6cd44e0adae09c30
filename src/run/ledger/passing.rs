//! For `--require-passing`: what the runs of a command have shown since the last edit.

use std::sync::Arc;

use super::fate::{CallOutcome, CommandStatus, HiddenBy};
use super::followed::FollowedCall;
use super::queue::{Moment, Queue};
use crate::rule::{Candidate, MatchedCommand, Operands, Rule};
use crate::run::calls::CallKey;
use crate::run::calls::denials::Denials;

/// Past this, the oldest two become one, which only a pass that covers both can mend.
const MOST_FAILURES: usize = 32;

/// Only so many of the newest are searched for a call that returns.
const MOST_OPEN_CALLS: usize = 256;

/// Each number is a call's row.
#[derive(Debug, Default, PartialEq)]
pub struct Runs {
    pub rule: String,
    /// At any time.
    pub has_run: bool,
    pub last_edit: Option<u64>,
    /// This and the rest are since that edit.
    pub has_passed: bool,
    pub last_hidden: Option<(u64, HiddenBy)>,
    /// Those that no later pass has mended, oldest first.
    pub failures: Vec<FailedRun>,
}

#[derive(Debug, PartialEq)]
pub struct FailedRun {
    pub row: u64,
    pub is_unfinished: bool,
    /// A narrower run has passed since.
    pub has_passed_in_part: bool,
    operands: Operands,
}

enum Work {
    Edit,
    Run(Vec<MatchedCommand>),
}

pub struct Passing {
    rule: Arc<Rule>,
    queue: Queue<Work>,
    pub(super) runs: Runs,
}

impl Passing {
    pub fn new(rule: &Arc<Rule>) -> Self {
        Self {
            rule: Arc::clone(rule),
            queue: Queue::new(),
            runs: Runs {
                rule: rule.text.clone(),
                ..Runs::default()
            },
        }
    }

    pub fn offer(&mut self, call: &Candidate, follow: impl FnOnce() -> FollowedCall) {
        let mut commands = self.rule.commands_in(call);
        commands.retain(|command| !command.is_no_run);
        if call.is_edit() {
            self.queue.push(follow(), Work::Edit);
        } else if !commands.is_empty() {
            self.queue.push(follow(), Work::Run(commands));
        }
    }

    pub fn catch_up(&mut self, moment: Moment, denials: &Denials) {
        while let Some((call, work)) = self.queue.pop(moment, denials) {
            match (work, call.outcome(denials)) {
                (_, CallOutcome::Denied) | (Work::Edit, CallOutcome::Failed) => {}
                (Work::Edit, CallOutcome::Ok | CallOutcome::Unfinished) => self.runs.edit(call.row),
                (Work::Run(commands), outcome) => {
                    for command in commands {
                        self.runs.run(&call, outcome, command);
                    }
                }
            }
        }
    }

    /// Whether this call, which has just returned, ran the command and hides how that ended.
    pub fn is_hidden_in(&self, key: CallKey) -> bool {
        let mut open = self.queue.newest_first().take(MOST_OPEN_CALLS);
        let Some((call, Work::Run(commands))) = open.find(|(call, _)| call.key == key) else {
            return false;
        };
        let fate = call.fate();
        let is_hidden = |command| matches!(fate.status_of(command), CommandStatus::Hidden(_));
        fate.outcome() == CallOutcome::Ok && commands.iter().any(is_hidden)
    }
}

impl Runs {
    fn edit(&mut self, row: u64) {
        self.last_edit = Some(row);
        self.has_passed = false;
        self.last_hidden = None;
        self.failures.clear();
    }

    fn run(&mut self, call: &FollowedCall, outcome: CallOutcome, command: MatchedCommand) {
        self.has_run = true;
        let status = match outcome {
            CallOutcome::Ok => call.fate().status_of(&command),
            CallOutcome::Failed | CallOutcome::Denied | CallOutcome::Unfinished => {
                CommandStatus::Failed
            }
        };
        match status {
            CommandStatus::Passed => self.pass(&command.operands),
            CommandStatus::Hidden(by) => self.last_hidden = Some((call.row, by)),
            CommandStatus::Failed => self.fail(FailedRun {
                row: call.row,
                is_unfinished: outcome == CallOutcome::Unfinished,
                has_passed_in_part: false,
                operands: command.operands,
            }),
        }
    }

    fn pass(&mut self, operands: &Operands) {
        self.has_passed = true;
        self.failures
            .retain(|failure| !operands.cover(&failure.operands));
        for failure in &mut self.failures {
            failure.has_passed_in_part = true;
        }
    }

    fn fail(&mut self, failure: FailedRun) {
        self.failures
            .retain(|earlier| earlier.operands != failure.operands);
        if self.failures.len() == MOST_FAILURES {
            let oldest = self.failures.remove(0);
            self.failures[0].operands.widen_to(&oldest.operands);
        }
        self.failures.push(failure);
    }
}
