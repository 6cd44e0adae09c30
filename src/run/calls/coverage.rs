//! Whether the input shows every call that subagents made. The CLI leaves out those of a nested
//! subagent in the foreground, but still counts them.

use foldhash::HashMap;

use crate::claude::event::Body;
use crate::run::calls::Keys;
use crate::run::tasks::Tasks;

#[derive(Default)]
struct Counts {
    reported: u64,
    shown: u64,
}

#[derive(Default)]
pub struct Coverage {
    /// Kept apart, so that one subagent that reports no count cannot cover for another.
    by_task: HashMap<String, Counts>,
    /// Old versions name a subagent only once it has ended, so these may be any task's.
    shown_without_task: u64,
}

impl Coverage {
    pub fn observe(&mut self, body: &Body, keys: &Keys, tasks: &Tasks) {
        match body {
            Body::Assistant(message) if !keys.made.is_empty() => {
                let Some(child) = &message.child else { return };
                let calls = keys.made.len() as u64;
                match child.agent_id.or_else(|| tasks.id_of_call(keys.parent)) {
                    Some(task_id) => self.by_task.entry(task_id.into()).or_default().shown += calls,
                    None => self.shown_without_task += calls,
                }
            }
            Body::TaskUpdate(update) => self.report(update.task_id, update.calls),
            Body::ToolResults(results) => {
                if let Some(agent) = &results.agent {
                    self.report(agent.agent_id, agent.calls);
                }
            }
            _ => {}
        }
    }

    fn report(&mut self, task_id: &str, calls: Option<u64>) {
        if let Some(calls @ 1..) = calls {
            let counts = self.by_task.entry(task_id.into()).or_default();
            counts.reported = counts.reported.max(calls);
        }
    }

    pub fn lacks_calls(&self) -> bool {
        let lacking = self
            .by_task
            .values()
            .map(|counts| counts.reported.saturating_sub(counts.shown));
        lacking.fold(0, u64::saturating_add) > self.shown_without_task
    }
}
