//! What has become of one call: its result, and the end of any task that it left in the background.

use jiff::Timestamp;

use crate::claude::event::TaskUpdate;
use crate::run::calls::Lease;

#[derive(Default)]
pub struct Fate {
    pub lease: Option<Lease>,
    pub result: Option<CallResult>,
    pub background: Option<Background>,
}

pub struct CallResult {
    /// The first line of its error, if it is one.
    pub error: Option<Box<str>>,
    pub time: Option<Timestamp>,
}

#[derive(Default)]
pub struct Background {
    pub completed: bool,
    pub failed: bool,
    pub ended_at: Option<Timestamp>,
}

impl Fate {
    pub fn error(&self) -> Option<&str> {
        self.result.as_ref()?.error.as_deref()
    }

    pub fn take_result(&mut self, result: CallResult) {
        // Two calls that share an id cannot be told apart, and a success must not cover a failure.
        if self.error().is_none() {
            self.result = Some(result);
        }
    }

    /// `time` is the event's own.
    pub fn take_update(&mut self, update: &TaskUpdate, time: Option<Timestamp>) {
        let task = self.background.get_or_insert_default();
        // A later process cannot know when or how the task ended.
        if update.end.is_none() || update.found_dead {
            return;
        }
        task.completed = update.completed();
        task.failed = update.failed();
        let stated = update.end_time.and_then(from_milliseconds);
        task.ended_at = task.ended_at.or(stated).or(time);
    }
}

fn from_milliseconds(since_1970: u64) -> Option<Timestamp> {
    Timestamp::from_millisecond(since_1970.try_into().ok()?).ok()
}
