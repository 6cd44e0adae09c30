//! One session, and the questions that a live output may ask of it while it runs.

use super::calls::{Call, CallKey};
use super::facts::Facts;
use super::tasks::task::Task;
use super::tasks::type_of_child;
use crate::claude::api::{Retry, Tokens};
use crate::claude::event::SubagentSource;

/// One session as seen from outside this module. Its facts are boxed so that a growing list of
/// sessions moves little.
pub struct Session(pub(super) Box<Facts>);

impl Session {
    /// Returns the facts that a report is made from.
    pub fn facts(&self) -> &Facts {
        &self.0
    }

    pub fn into_facts(self) -> Facts {
        *self.0
    }

    pub fn id(&self) -> Option<&str> {
        self.0.session_id.as_deref()
    }

    pub fn started_at(&self) -> Option<&str> {
        self.0.clock.started_at()
    }

    pub fn working_folder(&self) -> Option<&str> {
        self.0.startup.cwd.as_deref()
    }

    pub fn pending_retry(&self) -> Option<Retry> {
        self.0.api.pending_retry
    }

    pub fn running_subagents(&self) -> usize {
        self.0.tasks.running_subagents()
    }

    pub fn has_task_events(&self) -> bool {
        self.0.tasks.saw_start_event
    }

    /// Returns a task's subagent type, or None if the task is a shell command.
    pub fn type_of_task(&self, task_id: &str) -> Option<&str> {
        self.0.tasks.get(task_id).and_then(Task::subagent_type)
    }

    /// Returns the type of the subagent that the call `parent` started.
    pub fn type_of_child<'a>(
        &'a self,
        child: &'a SubagentSource,
        parent: Option<CallKey>,
    ) -> &'a str {
        type_of_child(child, parent, &self.0.tasks, &self.0.subagent_calls)
    }

    pub fn call(&self, key: CallKey) -> Option<&Call> {
        self.0.calls.get(key)
    }

    /// Returns the calls that have no result, the newest first.
    pub fn open_calls(&self) -> impl Iterator<Item = &Call> {
        self.0.calls.open()
    }

    pub fn denial_count(&self) -> u64 {
        self.0.calls.denial_count
    }

    pub fn cost_usd(&self) -> Option<f64> {
        self.0.spending.cost_usd
    }

    /// Returns the rounds with the model, which the report calls `turns`.
    pub fn rounds(&self) -> Option<u64> {
        self.0.results.rounds
    }

    pub fn tokens(&self) -> Option<Tokens> {
        self.0.spending.tokens
    }
}
