//! What has become of one call: its result, and the end of any task that it started.

use jiff::Timestamp;

use crate::claude::event::{Details, Success, TaskUpdate};
use crate::rule::MatchedCommand;
use crate::run::calls::Lease;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CallOutcome {
    Ok,
    Failed,
    Denied,
    Unfinished,
}

impl CallOutcome {
    pub fn name(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::Failed => "failed",
            Self::Denied => "denied",
            Self::Unfinished => "unfinished",
        }
    }
}

/// What a call that is ok shows of one command in its line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CommandStatus {
    Passed,
    Failed,
    Hidden(HiddenBy),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HiddenBy {
    /// The line's exit status is another command's.
    RestOfLine,
    /// It rewrote the call, and the stream does not show to what.
    Hook,
    /// The CLI would have forgiven an exit status of 1, and does not say whether it did.
    ForgivenEnd,
}

#[derive(Default)]
pub struct Fate {
    /// Until it has succeeded, a result or a list may name it by its id.
    pub(super) lease: Option<Lease>,
    pub(super) is_fetch: bool,
    /// Its result only says that it was launched.
    pub(super) went_to_background: bool,
    result: Option<CallResult>,
    task_end: Option<TaskEnd>,
}

struct CallResult {
    /// In a line.
    failure: Option<Box<str>>,
    time: Option<Timestamp>,
    details: Option<Details>,
    was_rewritten: bool,
}

struct TaskEnd {
    completed: bool,
    failed: bool,
    time: Option<Timestamp>,
}

impl Fate {
    pub(super) fn take_success(&mut self, success: &Success, time: Option<Timestamp>) {
        self.lease = None;
        self.went_to_background |= success.background_task.is_some();
        self.take_result(CallResult {
            failure: success.failure(self.is_fetch).map(Into::into),
            time,
            details: success.details,
            was_rewritten: success.was_rewritten,
        });
    }

    pub(super) fn take_error(&mut self, first_line: String, time: Option<Timestamp>) {
        self.take_result(CallResult {
            failure: Some(first_line.into()),
            time,
            details: None,
            was_rewritten: false,
        });
    }

    fn take_result(&mut self, result: CallResult) {
        // Two calls that share an id cannot be told apart, and a success must not cover a failure.
        if self.failure_of_result().is_none() {
            self.result = Some(result);
        }
    }

    /// A task that was resumed has not ended after all.
    pub(super) fn take_start(&mut self) {
        self.task_end = None;
    }

    /// `time` is the event's own.
    pub(super) fn take_update(&mut self, update: &TaskUpdate, time: Option<Timestamp>) {
        // A later process cannot know when or how the task ended.
        if update.end.is_none() || update.found_dead {
            return;
        }
        let earlier = self.task_end.as_ref().and_then(|end| end.time);
        let stated = update.end_time.and_then(from_milliseconds);
        self.task_end = Some(TaskEnd {
            completed: update.completed(),
            failed: update.failed(),
            time: earlier.or(stated).or(time),
        });
    }

    fn failure_of_result(&self) -> Option<&str> {
        self.result.as_ref()?.failure.as_deref()
    }

    fn task_failed(&self) -> bool {
        self.task_end.as_ref().is_some_and(|end| end.failed)
    }

    /// Of a call that was not denied.
    pub(super) fn outcome(&self) -> CallOutcome {
        if self.failure_of_result().is_some() || self.task_failed() {
            return CallOutcome::Failed;
        }
        let is_done = if self.went_to_background {
            self.task_end.as_ref().is_some_and(|end| end.completed)
        } else {
            self.result.is_some()
        };
        if is_done {
            CallOutcome::Ok
        } else {
            CallOutcome::Unfinished
        }
    }

    pub(super) fn is_in_background(&self) -> bool {
        self.went_to_background && self.task_end.is_none()
    }

    /// A failure in the background has none, as in every release, since scripts may go by that.
    pub fn reason(&self) -> Option<&str> {
        match self.failure_of_result() {
            None if self.task_failed() && !self.went_to_background => Some("its task failed"),
            of_result => of_result,
        }
    }

    pub fn ended_at(&self) -> Option<Timestamp> {
        if self.went_to_background && self.failure_of_result().is_none() {
            self.task_end.as_ref()?.time
        } else {
            self.result.as_ref()?.time
        }
    }

    /// Of a command in a call that is ok.
    pub(super) fn status_of(&self, command: &MatchedCommand) -> CommandStatus {
        let details = self.result.as_ref().and_then(|result| result.details);
        if !command.decides {
            return CommandStatus::Hidden(HiddenBy::RestOfLine);
        }
        if details.is_some_and(|details| details.forgave_status) {
            return CommandStatus::Failed;
        }
        if self
            .result
            .as_ref()
            .is_some_and(|result| result.was_rewritten)
        {
            return CommandStatus::Hidden(HiddenBy::Hook);
        }
        if command.may_be_forgiven && (details.is_none() || self.went_to_background) {
            return CommandStatus::Hidden(HiddenBy::ForgivenEnd);
        }
        CommandStatus::Passed
    }
}

fn from_milliseconds(since_1970: u64) -> Option<Timestamp> {
    Timestamp::from_millisecond(since_1970.try_into().ok()?).ok()
}
