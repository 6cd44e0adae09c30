//! How much of each event is wanted. More takes longer, and never changes a verdict.

use std::cell::RefCell;

use foldhash::HashSet;

use crate::claude::event::{Body, Event, Role};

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
///
/// Once a session has shown a time, its tool results need not be read for one. That spares `--json`
/// a quarter of its instructions on a new version's log.
pub struct Depth {
    wanted: Detail,
    /// The session of the latest `init` or message that had a time.
    timed: RefCell<Option<String>>,
    /// Those that may have shown none yet. A skipped tool result could be any session's.
    untimed: RefCell<HashSet<String>>,
}

impl Depth {
    pub fn new(wanted: Detail) -> Self {
        Self {
            wanted,
            timed: RefCell::default(),
            untimed: RefCell::default(),
        }
    }

    pub fn note(&self, event: &Event) {
        if self.wanted != Detail::Start || event.role == Role::Follows {
            return;
        }
        let Some(session) = event.session_id else {
            return;
        };
        let mut timed = self.timed.borrow_mut();
        if timed.as_deref() == Some(session) {
            return;
        }
        if event.time.is_some() && matches!(event.body, Body::Init(_) | Body::Assistant(_)) {
            self.untimed.borrow_mut().remove(session);
            *timed = Some(session.into());
        } else {
            self.untimed.borrow_mut().insert(session.into());
        }
    }

    /// Whether successful tool results are read.
    pub fn reads_successes(&self) -> bool {
        match self.wanted {
            Detail::Evidence => false,
            Detail::Start => self.timed.borrow().is_none() || !self.untimed.borrow().is_empty(),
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
