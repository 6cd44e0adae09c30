//! One subagent, workflow or command, and the states that it goes through.

use crate::claude::event::TaskUpdate;
use crate::claude::names::{DEFAULT_SUBAGENT, WORKFLOW};
use crate::run::calls::CallKey;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Subagent,
    /// A subagent that only its workflow reports on.
    WorkflowAgent,
    Workflow,
    Command,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum State {
    /// Running for the CLI itself.
    Ambient,
    /// Running while its caller waits. It may yet be sent to the background.
    Foreground,
    Background,
    /// It ended in the background, and no notification has come.
    Ended,
    /// The notification came, but the conversation has not gone on since.
    Notified,
    /// Nothing more is to come of it.
    Settled,
}

/// The call that started a task.
#[derive(Clone, Copy)]
pub struct TaskCall {
    pub key: CallKey,
    /// It has returned, but is over only when its task is.
    pub is_in_background: bool,
}

pub struct Task {
    pub(super) kind: Kind,
    pub(super) state: State,
    /// The number of the turn in which it last started.
    pub turn: u64,
    /// The call that last started it.
    pub(super) call: Option<CallKey>,
    /// Since then, its caller has stopped waiting for it, or never began to.
    pub(super) went_to_background: bool,
    pub(super) given_type: Option<String>,
    /// The size of its latest request.
    pub tokens: Option<u64>,
    /// It failed at some time, even if it was resumed since.
    pub failed: bool,
    /// Its latest end was `completed`.
    pub completed: bool,
    /// Its latest notification said so.
    pub out_of_rounds: bool,
}

impl Task {
    /// None for a command.
    pub fn subagent_type(&self) -> Option<&str> {
        let default = match self.kind {
            Kind::Subagent => DEFAULT_SUBAGENT,
            Kind::WorkflowAgent | Kind::Workflow => WORKFLOW,
            Kind::Command => return None,
        };
        Some(self.given_type.as_deref().unwrap_or(default))
    }

    /// A workflow is not one, though its agents are.
    pub fn is_subagent(&self) -> bool {
        matches!(self.kind, Kind::Subagent | Kind::WorkflowAgent)
    }

    /// Whether the model has yet to hear how it ended. A command may be left running.
    pub fn is_unheard(&self) -> bool {
        self.kind != Kind::Command
            && matches!(
                self.state,
                State::Background | State::Ended | State::Notified
            )
    }

    pub(super) fn is_running_subagent(&self) -> bool {
        self.kind != Kind::Command
            && matches!(
                self.state,
                State::Ambient | State::Foreground | State::Background
            )
    }

    pub(super) fn is_background_command(&self) -> bool {
        self.kind == Kind::Command && self.state == State::Background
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

    /// The CLI repeats this figure as it grows, so the latest replaces the rest.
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
