//! A session's finished table of calls.

use crate::run::{Call, Facts};

#[derive(Debug, Default, PartialEq)]
pub struct SessionCalls {
    pub session_id: Option<String>,
    /// Only those that were denied, unless an option asked for all. One that has no row is known
    /// by its denial alone.
    pub calls: Vec<Call>,
    /// Its subagents report more calls than the input shows.
    pub lacks_calls: bool,
}

impl SessionCalls {
    /// None where there is nothing to tell.
    pub(super) fn take(facts: &mut Facts) -> Option<Self> {
        let mut calls = std::mem::take(&mut facts.calls).finish();
        let lacks_calls = facts.coverage.lacks_calls();
        if calls.is_empty() && !lacks_calls {
            return None;
        }
        for call in calls.iter_mut().filter(|call| call.cwd.is_none()) {
            call.cwd.clone_from(&facts.startup.cwd);
        }
        Some(Self {
            session_id: facts.session_id.clone(),
            calls,
            lacks_calls,
        })
    }
}
