//! Work that the model put off until later. A headless run ends without doing it.

use std::collections::BTreeSet;

use crate::claude::event::{Body, Purpose, ToolCall};

#[derive(Default)]
pub struct Schedule {
    /// The call with which the newest turn scheduled a wake-up.
    wakeup: Option<String>,
    jobs_made: usize,
    jobs_cancelled: usize,
    /// The calls that made those jobs, any of which may yet fail.
    job_calls: BTreeSet<String>,
}

impl Schedule {
    pub fn observe(&mut self, body: &Body) {
        match body {
            Body::Init(_) => self.wakeup = None,
            Body::Assistant(message) if message.is_main_thread() => {
                for call in message.calls() {
                    self.observe_call(call);
                }
            }
            Body::ToolResults(results) => {
                for error in &results.errors {
                    self.take_back(error.call_id);
                }
            }
            _ => {}
        }
    }

    fn observe_call(&mut self, call: &ToolCall) {
        // Some gateways use an id again.
        self.job_calls.remove(call.id);
        match call.purpose {
            Purpose::ScheduleWakeup => self.wakeup = Some(call.id.into()),
            Purpose::CancelWakeup => self.wakeup = None,
            Purpose::ScheduleJob => {
                self.jobs_made += 1;
                self.job_calls.insert(call.id.into());
            }
            Purpose::CancelJob => self.jobs_cancelled += 1,
            _ => {}
        }
    }

    /// A call that failed scheduled nothing.
    fn take_back(&mut self, call_id: &str) {
        if self.wakeup.as_deref() == Some(call_id) {
            self.wakeup = None;
        }
        if self.job_calls.remove(call_id) {
            self.jobs_made -= 1;
        }
    }

    pub fn has_job(&self) -> bool {
        self.jobs_made > self.jobs_cancelled
    }

    pub fn has_wakeup(&self) -> bool {
        self.wakeup.is_some()
    }
}
