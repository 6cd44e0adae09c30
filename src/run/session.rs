//! One session, and the questions that a live output may ask of it while it runs.

use super::calls::{Call, CallKey};
use super::facts::Facts;
use super::tasks::task::Task;
use super::tasks::type_of_child;
use crate::claude::api::Retry;
use crate::claude::event::Child;

/// The facts are boxed so that a growing list of sessions moves little.
pub struct Session(pub(super) Box<Facts>);

impl Session {
    /// For `report`.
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
        self.0.startup.started_at()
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

    /// None for a task that is a command.
    pub fn type_of_task(&self, task_id: &str) -> Option<&str> {
        self.0.tasks.get(task_id).and_then(Task::subagent_type)
    }

    /// `parent` is the call that started it.
    pub fn type_of_child<'a>(&'a self, child: &'a Child, parent: Option<CallKey>) -> &'a str {
        type_of_child(child, parent, &self.0.tasks, &self.0.subagent_calls)
    }

    pub fn call(&self, key: CallKey) -> Option<&Call> {
        self.0.calls.get(key)
    }

    /// Those that have no result, the newest first.
    pub fn open_calls(&self) -> impl Iterator<Item = &Call> {
        self.0.calls.open()
    }

    pub fn denial_count(&self) -> u64 {
        self.0.calls.denial_count
    }

    pub fn cost_usd(&self) -> Option<f64> {
        self.0.spending.cost_usd
    }

    pub fn duration_ms(&self) -> Option<u64> {
        self.0.results.duration_ms
    }
}
