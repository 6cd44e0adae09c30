//! One subagent, workflow or command, and the states that it goes through.

use crate::claude::event::TaskUpdate;
use crate::claude::names::{DEFAULT_SUBAGENT, WORKFLOW};
use crate::run::calls::CallKey;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum TaskKind {
    Subagent,
    /// A subagent that only its workflow reports on.
    WorkflowAgent,
    Workflow,
    Command,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum State {
    /// The task is running for the CLI itself.
    Ambient,
    /// The task is running while its caller waits, and may yet be sent to the background.
    Foreground,
    Background,
    /// The task ended in the background, and no notification has come.
    Ended,
    /// The task's notification came, but the conversation has not gone on since.
    Notified,
    /// Nothing more is to come of the task.
    Settled,
}

/// The call that started a task.
#[derive(Clone, Copy)]
pub struct TaskCall {
    pub key: CallKey,
    /// The call has returned, but its work is over only when its task is.
    pub is_in_background: bool,
}

pub struct Task {
    pub(super) kind: TaskKind,
    pub(super) state: State,
    /// The number of the turn in which the task last started.
    pub turn: u64,
    /// The call that last started the task.
    pub(super) call: Option<CallKey>,
    /// The task's latest caller has stopped waiting for it, or never began to.
    pub(super) went_to_background: bool,
    pub(super) given_type: Option<String>,
    /// The size of the subagent's latest request.
    pub tokens: Option<u64>,
    /// The task failed at some time, even if it was resumed since.
    pub failed: bool,
    /// The task's latest end was `completed`.
    pub completed: bool,
    /// The task's latest notification said that it reached its limit of rounds.
    pub out_of_rounds: bool,
}

impl Task {
    /// Returns the task's subagent type, or None if it is a shell command.
    pub fn subagent_type(&self) -> Option<&str> {
        let default = match self.kind {
            TaskKind::Subagent => DEFAULT_SUBAGENT,
            TaskKind::WorkflowAgent | TaskKind::Workflow => WORKFLOW,
            TaskKind::Command => return None,
        };
        Some(self.given_type.as_deref().unwrap_or(default))
    }

    /// Whether the task is a subagent. A workflow is not, though its agents are.
    pub fn is_subagent(&self) -> bool {
        matches!(self.kind, TaskKind::Subagent | TaskKind::WorkflowAgent)
    }

    /// Whether the model has yet to be told how the task ended. A shell command does not count,
    /// since it may be left running on purpose.
    pub fn is_unheard(&self) -> bool {
        self.kind != TaskKind::Command
            && matches!(
                self.state,
                State::Background | State::Ended | State::Notified
            )
    }

    pub(super) fn is_running_subagent(&self) -> bool {
        self.kind != TaskKind::Command
            && matches!(
                self.state,
                State::Ambient | State::Foreground | State::Background
            )
    }

    pub(super) fn is_background_command(&self) -> bool {
        self.kind == TaskKind::Command && self.state == State::Background
    }

    pub(super) fn task_call(&self) -> Option<TaskCall> {
        Some(TaskCall {
            key: self.call?,
            is_in_background: self.went_to_background,
        })
    }

    pub(super) fn set_type(&mut self, given: Option<&str>) {
        if let Some(given) = given {
            self.given_type = Some(given.into());
        }
    }

    /// Sets the task's tokens. The CLI repeats this figure as it grows, so the latest replaces the
    /// earlier ones.
    pub(super) fn set_tokens(&mut self, latest: Option<u64>) {
        if latest.is_some() {
            self.tokens = latest;
        }
    }

    pub(super) fn state_after(&self, update: &TaskUpdate) -> State {
        let state = match self.state {
            State::Foreground if update.backgrounded => State::Background,
            unchanged => unchanged,
        };
        if update.end.is_none() {
            return state;
        }
        match state {
            State::Background | State::Ended if update.notifies => State::Notified,
            State::Background | State::Ended => State::Ended,
            State::Notified => State::Notified,
            State::Ambient | State::Foreground | State::Settled => State::Settled,
        }
    }
}
