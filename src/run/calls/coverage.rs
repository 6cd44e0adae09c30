//! Whether the input shows every call. The CLI leaves out those of a nested subagent in the
//! foreground, but still counts them. A log may lose or split a line.

use foldhash::HashMap;

use super::{CallKeys, Calls};
use crate::claude::event::{Body, Event};
use crate::run::tasks::Tasks;

/// Why the input may not show a call, or all that it did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LostCalls {
    DamagedResult,
    ResultWithoutCall,
    NotForwarded,
}

#[derive(Default)]
struct CallCounts {
    reported: u64,
    shown: u64,
}

#[derive(Default)]
pub struct Coverage {
    /// The counts of each subagent. They are kept apart, so that one which reports no count cannot
    /// cover for another.
    by_task: HashMap<String, CallCounts>,
    /// The number of subagents' calls whose task is unknown. Old versions name a subagent only once
    /// it has ended.
    shown_without_task: u64,
    /// The first sign that a line was lost or split.
    lost_line: Option<LostCalls>,
}

impl Coverage {
    pub fn observe(&mut self, body: &Body, keys: &CallKeys, tasks: &Tasks) {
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
            Body::ToolSucceeded { is_damaged: true }
            | Body::Damaged {
                is_tool_result: true,
                ..
            } => _ = self.lost_line.get_or_insert(LostCalls::DamagedResult),
            _ => {}
        }
    }

    /// Looks for a tool result whose call was never shown. That is a loss only within a turn:
    /// before an `init`, a result may answer a call of an earlier process.
    pub fn observe_in_turn(&mut self, event: &Event, calls: &Calls) {
        let errors = match &event.body {
            Body::ToolResults(results) => &results.errors[..],
            _ => &[],
        };
        let successes = event.successes.results.iter().map(|result| result.call_id);
        let mut ids = successes.chain(errors.iter().map(|error| error.call_id));
        if self.lost_line.is_none() && ids.any(|id| !calls.has_shown(id)) {
            self.lost_line = Some(LostCalls::ResultWithoutCall);
        }
    }

    fn report(&mut self, task_id: &str, calls: Option<u64>) {
        if let Some(calls @ 1..) = calls {
            let counts = self.by_task.entry(task_id.into()).or_default();
            counts.reported = counts.reported.max(calls);
        }
    }

    pub fn lost_calls(&self) -> Option<LostCalls> {
        if self.lost_line.is_none() && self.subagents_report_more() {
            return Some(LostCalls::NotForwarded);
        }
        self.lost_line
    }

    fn subagents_report_more(&self) -> bool {
        let lacking = self
            .by_task
            .values()
            .map(|counts| counts.reported.saturating_sub(counts.shown));
        lacking.fold(0, u64::saturating_add) > self.shown_without_task
    }
}
