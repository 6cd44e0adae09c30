//! A session's finished table of calls.

use crate::run::{Call, Facts, LostCalls};

#[derive(Debug, Default, PartialEq)]
pub struct SessionCalls {
    pub session_id: Option<String>,
    /// The denied calls, or all calls if an option asked for them. A call that has no row is known
    /// only by its denial.
    pub calls: Vec<Call>,
    /// The numbers of the turns with which a new CLI process began.
    pub restarts: Vec<u64>,
    pub lost_calls: Option<LostCalls>,
}

impl SessionCalls {
    /// Takes the calls out of `facts`, and returns None if there is nothing to report.
    pub(super) fn take(facts: &mut Facts) -> Option<Self> {
        let mut calls = std::mem::take(&mut facts.calls).finish();
        let lost_calls = facts.coverage.lost_calls();
        if calls.is_empty() && lost_calls.is_none() {
            return None;
        }
        for call in calls.iter_mut().filter(|call| call.cwd.is_none()) {
            call.cwd.clone_from(&facts.startup.cwd);
        }
        Some(Self {
            session_id: facts.session_id.clone(),
            calls,
            restarts: std::mem::take(&mut facts.process.restarts),
            lost_calls,
        })
    }
}
