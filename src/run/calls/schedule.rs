//! Work that the model put off until later. A headless run ends without doing it.

use std::collections::BTreeMap;

use super::{CallKey, Calls, Keys, Lease};
use crate::claude::event::{Body, Purpose, ToolCall};

#[derive(Default)]
pub struct Schedule {
    /// The call with which the newest turn scheduled a wake-up.
    wakeup: Option<(CallKey, Option<Lease>)>,
    /// The calls that made jobs, less those that failed.
    jobs_made: BTreeMap<CallKey, Option<Lease>>,
    jobs_cancelled: usize,
}

impl Schedule {
    pub fn observe(&mut self, body: &Body, keys: &Keys, calls: &mut Calls) {
        match body {
            Body::Init(_) => self.wakeup = None,
            Body::Assistant(message) if message.is_main_thread() => {
                for (call, made) in message.calls().zip(&keys.made) {
                    self.observe_call(call, made.key, calls);
                }
            }
            _ => {}
        }
        for key in &keys.failed {
            self.take_back(*key);
        }
    }

    fn observe_call(&mut self, call: &ToolCall, key: CallKey, calls: &mut Calls) {
        match call.purpose {
            Purpose::ScheduleWakeup => self.wakeup = Some((key, calls.lease(key))),
            Purpose::CancelWakeup => self.wakeup = None,
            Purpose::ScheduleJob => _ = self.jobs_made.insert(key, calls.lease(key)),
            Purpose::CancelJob => self.jobs_cancelled += 1,
            _ => {}
        }
    }

    /// A call that failed scheduled nothing.
    fn take_back(&mut self, key: CallKey) {
        self.wakeup.take_if(|(call, _)| *call == key);
        self.jobs_made.remove(&key);
    }

    pub fn has_job(&self) -> bool {
        self.jobs_made.len() > self.jobs_cancelled
    }

    pub fn has_wakeup(&self) -> bool {
        self.wakeup.is_some()
    }
}
