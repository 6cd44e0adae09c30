//! How long a session has run, by its events' own times. Only a session with no result needs this.

use jiff::Timestamp;

use crate::claude::event::{Body, Event};

/// The first and last timestamps of a session, in milliseconds since 1970.
#[derive(Default)]
pub struct Elapsed {
    first: Option<i64>,
    latest: i64,
}

impl Elapsed {
    /// Notes an event's time. Tool results are left out, since most options leave their times
    /// unread.
    pub fn observe(&mut self, event: &Event) {
        if matches!(event.body, Body::Init(_) | Body::Assistant(_))
            && let Some(time) = event.time.and_then(|time| time.parse::<Timestamp>().ok())
        {
            self.first.get_or_insert(time.as_millisecond());
            self.latest = self.latest.max(time.as_millisecond());
        }
    }

    pub fn milliseconds(&self) -> Option<u64> {
        (self.latest - self.first?).try_into().ok()
    }
}
