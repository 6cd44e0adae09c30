//! One tool call, with all that is known of it.

use std::sync::Arc;

use jiff::Timestamp;

use super::CallKey;
use crate::claude::denial::DenialKind;
use crate::claude::event::{ResultDetails, TaskUpdate};
use crate::claude::names::UNKNOWN;
use crate::claude::phrases;

#[derive(Debug, Default, PartialEq)]
pub struct Call {
    pub key: CallKey,
    pub(super) id: Box<str>,
    /// The call's row in `--calls`, counted from 1 over the whole input. It has none if only other
    /// events name it.
    pub row: Option<u64>,
    /// The call's position among those of its tool, from 1.
    pub(super) number_in_tool: u64,
    /// Other events have named the call, and its own event is yet to come.
    pub(super) is_expected: bool,
    /// The call that started the subagent which made this call.
    pub parent: Option<CallKey>,
    /// A hash that all the calls of one message share, and no others.
    pub(super) message: u64,
    pub(super) has_subagent: bool,
    pub(super) has_child_event: bool,
    /// The latest earlier call that had the same id and started a subagent.
    pub(super) namesake_with_subagent: Option<CallKey>,

    pub(super) tool: Option<Box<str>>,
    /// The call's command, path or the like, which may hold secrets.
    pub target: Option<Box<str>>,
    /// The folder that a search tool looks in.
    pub search_path: Option<Box<str>>,
    /// The subagent type that the call asks for, if any.
    pub subagent_type: Option<Box<str>>,
    pub denial: Option<Denial>,

    // The rest is filled in only where an option reads it.
    /// A short summary of the input of a call that has no target.
    pub gist: Option<Box<str>>,
    /// The call's scalar arguments by name, if a rule may ask for them.
    pub arguments: Vec<(String, String)>,
    /// The files that a search is limited to.
    pub search_glob: Option<Box<str>>,
    /// The call asks that its subagent work in a copy of the project.
    pub asks_for_isolation: bool,
    /// The type of the subagent that made the call.
    pub agent: Option<Box<str>>,
    /// The call's timestamp, as the CLI wrote it.
    pub started_at: Option<Box<str>>,
    /// The number of the turn in which the call was made.
    pub turn: u64,
    /// The `cwd` of the turn in which the call was made.
    pub cwd: Option<Arc<str>>,
    pub full_text: Option<Box<FullText>>,
    pub result: Option<CallResult>,
    /// The call's result only says that it was launched in the background.
    pub went_to_background: bool,
    pub(super) task_end: Option<TaskEnd>,
}

/// All that went into a call and came out of it, which only `--calls --json` keeps.
#[derive(Debug, PartialEq)]
pub struct FullText {
    /// The input as compact JSON, or empty where there is none.
    pub input: String,
    pub output: Option<String>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Denial {
    /// The call was surely denied. This is false for an error that only looks like a denial, until
    /// a result lists it.
    pub(super) is_sure: bool,
    pub(super) is_listed: bool,
    pub(super) reason: Option<Box<str>>,
    pub(super) denial_kind: Option<DenialKind>,
}

#[derive(Debug, Default, PartialEq)]
pub struct CallResult {
    /// A one-line summary of how the call failed.
    pub(super) failure: Option<Box<str>>,
    /// The start of the result's text, if that is an error.
    pub(super) error: Option<Box<str>>,
    pub(super) time: Option<Timestamp>,
    pub details: Option<ResultDetails>,
    /// A hook changed the call's input.
    pub was_rewritten: bool,
}

#[derive(Debug, PartialEq)]
pub(super) struct TaskEnd {
    completed: bool,
    failed: bool,
    time: Option<Timestamp>,
    /// The number of calls in the input when the task ended.
    calls_before: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Ok,
    Failed,
    Denied,
    Unfinished,
}

impl Outcome {
    pub fn name(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::Failed => "failed",
            Self::Denied => "denied",
            Self::Unfinished => "unfinished",
        }
    }
}

impl Call {
    pub fn tool(&self) -> &str {
        self.tool.as_deref().unwrap_or(UNKNOWN)
    }

    pub(super) fn may_be_of(&self, tool: Option<&str>) -> bool {
        self.tool.is_none() || tool.is_none() || self.tool.as_deref() == tool
    }

    pub fn has_error(&self) -> bool {
        self.result.as_ref().is_some_and(|one| one.error.is_some())
    }

    pub fn is_denied(&self) -> bool {
        self.denial.as_ref().is_some_and(|denial| denial.is_sure)
    }

    pub fn outcome(&self) -> Outcome {
        let is_done = if self.went_to_background {
            self.task_end.as_ref().is_some_and(|end| end.completed)
        } else {
            self.result.is_some()
        };
        if self.is_denied() {
            Outcome::Denied
        } else if self.failure().is_some() {
            Outcome::Failed
        } else if is_done {
            Outcome::Ok
        } else {
            Outcome::Unfinished
        }
    }

    /// Returns a one-line summary of how the call failed.
    pub fn failure(&self) -> Option<&str> {
        match self.failure_of_result() {
            None if self.task_failed() => Some("its task failed"),
            of_result => of_result,
        }
    }

    /// Returns the row of the latest call that was made before this one's task ended, if it has.
    pub fn last_row_before_task_ended(&self) -> Option<u64> {
        self.task_end.as_ref().map(|end| end.calls_before)
    }

    pub fn task_failed(&self) -> bool {
        self.task_end.as_ref().is_some_and(|end| end.failed)
    }

    fn failure_of_result(&self) -> Option<&str> {
        self.result.as_ref()?.failure.as_deref()
    }

    /// Returns the CLI's reason for a denial, which may repeat the call's input.
    pub fn denial_reason(&self) -> Option<&str> {
        let denial = self.denial.as_ref().filter(|denial| denial.is_sure)?;
        let error = self.result.as_ref().and_then(|one| one.error.as_deref());
        denial.reason.as_deref().or(error).map(phrases::bare_error)
    }

    pub fn denial_kind(&self) -> DenialKind {
        let kind = self.denial.as_ref().and_then(|denial| denial.denial_kind);
        kind.unwrap_or(DenialKind::Unknown)
    }

    pub fn details(&self) -> Option<&ResultDetails> {
        self.result.as_ref()?.details.as_ref()
    }

    pub fn duration_ms(&self) -> Option<u64> {
        let started_at: Timestamp = self.started_at.as_ref()?.parse().ok()?;
        let ended_at = if self.went_to_background && self.failure_of_result().is_none() {
            self.task_end.as_ref()?.time?
        } else {
            self.result.as_ref()?.time?
        };
        let duration = ended_at.duration_since(started_at);
        duration.as_millis().try_into().ok()
    }

    pub(super) fn keep_output(&mut self, output: Option<&str>) {
        if self.failure_of_result().is_none()
            && let Some(text) = &mut self.full_text
        {
            text.output = output.map(Into::into);
        }
    }

    pub(super) fn take_result(&mut self, result: CallResult) {
        // Two calls that share an id cannot be told apart, and a success must not cover a failure.
        if self.failure_of_result().is_none() {
            self.result = Some(result);
        }
    }

    /// Applies an update of the call's background task. `time` is the timestamp of the update's
    /// event.
    pub(super) fn take_update(
        &mut self,
        update: &TaskUpdate,
        time: Option<Timestamp>,
        calls_before: u64,
    ) {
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
            calls_before: self.last_row_before_task_ended().unwrap_or(calls_before),
        });
    }
}

fn from_milliseconds(since_1970: u64) -> Option<Timestamp> {
    Timestamp::from_millisecond(since_1970.try_into().ok()?).ok()
}
