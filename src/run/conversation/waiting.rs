//! Whether the model is waiting for a subagent, so that its words are only "still running".

use crate::claude::event::Body;
use crate::run::tasks::Tasks;

#[derive(Default)]
pub struct Waiting {
    /// The main thread may be in a tool call. A report that comes now is in its next request.
    may_be_in_call: bool,
    /// A subagent reported while the model was already writing, so its reply knows nothing of that.
    report_came_too_late: bool,
    is_subagent_at_work: bool,
}

impl Waiting {
    /// Takes in an event that `tasks` has already seen. `first_turn` is that of the CLI's process.
    pub fn observe(&mut self, body: &Body, tasks: &Tasks, first_turn: u64) {
        match body {
            Body::Init(_) => *self = Self::default(),
            Body::Assistant(message) if message.is_main_thread() => {
                self.is_subagent_at_work = tasks.has_unheard_since(first_turn);
                self.may_be_in_call = message.calls().next().is_some();
                if self.may_be_in_call {
                    self.report_came_too_late = false;
                }
            }
            Body::ToolResults(results) if results.child.is_none() => self.may_be_in_call = false,
            Body::TaskUpdate(update) if update.notifies && !self.may_be_in_call => {
                let task = tasks.get(update.task_id);
                self.report_came_too_late |= task.is_some_and(|task| task.is_unheard());
            }
            _ => {}
        }
    }

    pub fn is_waiting(&self) -> bool {
        self.is_subagent_at_work || self.report_came_too_late
    }
}
