//! How much of each event is wanted. More takes longer, and never changes a verdict.

use std::cell::Cell;

use crate::claude::event::{Body, Event};

/// Each has all that those before it have.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Detail {
    /// What a verdict can rest on.
    Evidence,
    /// Also when each session began. In old logs, only tool results show that.
    Start,
    /// Also what each call is about, and when it succeeded.
    Calls,
    /// Also the output of calls that succeeded.
    Outputs,
}

/// Reads no more than the wanted [`Detail`] takes in this input.
pub struct Depth {
    wanted: Detail,
    /// Whether every message so far had a time. None before the first.
    messages_have_times: Cell<Option<bool>>,
}

impl Depth {
    pub fn new(wanted: Detail) -> Self {
        Self {
            wanted,
            messages_have_times: Cell::new(None),
        }
    }

    pub fn note(&self, event: &Event) {
        if let Body::Assistant(_) = event.body {
            let so_far = self.messages_have_times.get().unwrap_or(true);
            self.messages_have_times
                .set(Some(so_far && event.time.is_some()));
        }
    }

    /// Whether successful tool results are read.
    pub fn reads_successes(&self) -> bool {
        match self.wanted {
            Detail::Evidence => false,
            Detail::Start => self.messages_have_times.get() != Some(true),
            Detail::Calls | Detail::Outputs => true,
        }
    }

    /// Whether calls get their description and gist.
    pub fn describes_calls(&self) -> bool {
        self.wanted >= Detail::Calls
    }

    pub fn reads_outputs(&self) -> bool {
        self.wanted >= Detail::Outputs
    }
}
