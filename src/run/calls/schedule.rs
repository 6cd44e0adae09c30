//! Work that the model put off until later. A headless run ends without doing it.

use std::collections::BTreeMap;

use super::{CallKey, Keys};
use crate::claude::event::{Body, Purpose, ToolCall};

/// The calls that have not failed.
type Standing = BTreeMap<CallKey, Change>;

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
    pub fn observe(&mut self, body: &Body, keys: &Keys) {
        match body {
            Body::Init(_) => self.wakeups.clear(),
            Body::Assistant(message) if message.is_main_thread() => {
                for (call, made) in message.calls().zip(&keys.made) {
                    self.observe_call(call, made.key);
                }
            }
            _ => {}
        }
        for key in &keys.failed {
            self.wakeups.remove(key);
            self.jobs.remove(key);
        }
    }

    fn observe_call(&mut self, call: &ToolCall, key: CallKey) {
        let (standing, change) = match call.purpose {
            Purpose::ScheduleWakeup => (&mut self.wakeups, Change::Schedules),
            Purpose::CancelWakeup => (&mut self.wakeups, Change::Cancels),
            Purpose::ScheduleJob => (&mut self.jobs, Change::Schedules),
            Purpose::CancelJob => (&mut self.jobs, Change::Cancels),
            _ => return,
        };
        standing.insert(key, change);
    }

    pub fn has_job(&self) -> bool {
        let count = |wanted| self.jobs.values().filter(|one| **one == wanted).count();
        count(Change::Schedules) > count(Change::Cancels)
    }

    pub fn has_wakeup(&self) -> bool {
        self.wakeups.values().next_back() == Some(&Change::Schedules)
    }
}
