//! Work that the model put off until later. A headless run ends without doing it.

use std::collections::BTreeMap;

use super::{CallKey, CallKeys};
use crate::claude::event::{Body, Purpose, ToolCall};

/// The calls that changed the schedule and have not failed.
type Edits = BTreeMap<CallKey, ScheduleEdit>;

#[derive(Clone, Copy, PartialEq)]
enum ScheduleEdit {
    Schedules,
    Cancels,
}

#[derive(Default)]
pub struct Schedule {
    /// The wake-ups that the newest turn scheduled.
    wakeups: Edits,
    jobs: Edits,
}

impl Schedule {
    pub fn observe(&mut self, body: &Body, keys: &CallKeys) {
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
        let (edits, edit) = match call.purpose {
            Purpose::ScheduleWakeup => (&mut self.wakeups, ScheduleEdit::Schedules),
            Purpose::CancelWakeup => (&mut self.wakeups, ScheduleEdit::Cancels),
            Purpose::ScheduleJob => (&mut self.jobs, ScheduleEdit::Schedules),
            Purpose::CancelJob => (&mut self.jobs, ScheduleEdit::Cancels),
            _ => return,
        };
        edits.insert(key, edit);
    }

    pub fn has_job(&self) -> bool {
        let count = |wanted| self.jobs.values().filter(|one| **one == wanted).count();
        count(ScheduleEdit::Schedules) > count(ScheduleEdit::Cancels)
    }

    pub fn has_wakeup(&self) -> bool {
        self.wakeups.values().next_back() == Some(&ScheduleEdit::Schedules)
    }
}
