//! Work that the model put off until later. A headless run ends without doing it.

use std::collections::BTreeSet;

use super::{CallKey, Keys};
use crate::claude::event::{Body, Purpose, ToolCall};

#[derive(Default)]
pub struct Schedule {
    /// The call with which the newest turn scheduled a wake-up.
    wakeup: Option<CallKey>,
    /// The calls that made jobs, less those that failed.
    jobs_made: BTreeSet<CallKey>,
    jobs_cancelled: usize,
}

impl Schedule {
    pub fn observe(&mut self, body: &Body, keys: &Keys) {
        match body {
            Body::Init(_) => self.wakeup = None,
            Body::Assistant(message) if message.is_main_thread() => {
                for (call, made) in message.calls().zip(&keys.made) {
                    self.observe_call(call, made.key);
                }
            }
            _ => {}
        }
        for key in &keys.failed {
            self.take_back(*key);
        }
    }

    fn observe_call(&mut self, call: &ToolCall, key: CallKey) {
        match call.purpose {
            Purpose::ScheduleWakeup => self.wakeup = Some(key),
            Purpose::CancelWakeup => self.wakeup = None,
            Purpose::ScheduleJob => _ = self.jobs_made.insert(key),
            Purpose::CancelJob => self.jobs_cancelled += 1,
            _ => {}
        }
    }

    /// A call that failed scheduled nothing.
    fn take_back(&mut self, key: CallKey) {
        if self.wakeup == Some(key) {
            self.wakeup = None;
        }
        self.jobs_made.remove(&key);
    }

    pub fn has_job(&self) -> bool {
        self.jobs_made.len() > self.jobs_cancelled
    }

    pub fn has_wakeup(&self) -> bool {
        self.wakeup.is_some()
    }
}
