//! Work that the model put off until later. A headless run ends without doing it.

use std::collections::BTreeMap;

use super::{CallKey, Calls, Keys, Lease};
use crate::claude::event::{Body, Purpose, ToolCall};

/// The calls that have not failed. Each is leased, since it may yet.
type Standing = BTreeMap<CallKey, (Change, Option<Lease>)>;

#[derive(Clone, Copy, PartialEq)]
enum Change {
    Schedules,
    Cancels,
}

#[derive(Default)]
pub struct Schedule {
    /// Of the newest turn.
    wakeups: Standing,
    jobs: Standing,
}

impl Schedule {
    pub fn observe(&mut self, body: &Body, keys: &Keys, calls: &mut Calls) {
        match body {
            Body::Init(_) => self.wakeups.clear(),
            Body::Assistant(message) if message.is_main_thread() => {
                for (call, made) in message.calls().zip(&keys.made) {
                    self.observe_call(call, made.key, calls);
                }
            }
            _ => {}
        }
        for key in &keys.failed {
            self.wakeups.remove(key);
            self.jobs.remove(key);
        }
    }

    fn observe_call(&mut self, call: &ToolCall, key: CallKey, calls: &mut Calls) {
        let (standing, change) = match call.purpose {
            Purpose::ScheduleWakeup => (&mut self.wakeups, Change::Schedules),
            Purpose::CancelWakeup => (&mut self.wakeups, Change::Cancels),
            Purpose::ScheduleJob => (&mut self.jobs, Change::Schedules),
            Purpose::CancelJob => (&mut self.jobs, Change::Cancels),
            _ => return,
        };
        standing.insert(key, (change, calls.lease(key)));
    }

    pub fn has_job(&self) -> bool {
        let count = |wanted| {
            self.jobs
                .values()
                .filter(|(change, _)| *change == wanted)
                .count()
        };
        count(Change::Schedules) > count(Change::Cancels)
    }

    pub fn has_wakeup(&self) -> bool {
        matches!(
            self.wakeups.values().next_back(),
            Some((Change::Schedules, _))
        )
    }
}
