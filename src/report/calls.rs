//! What the run did: a row for each call.

use jiff::Timestamp;

use crate::run::{CallOutcome, Facts, MadeCall};

#[derive(Debug, PartialEq)]
pub struct CallRow {
    /// Its place among all the calls of the input, from 1.
    pub row: u64,
    pub tool: String,
    /// It may hold secrets, and so may the reason.
    pub target: Option<String>,
    pub outcome: CallOutcome,
    /// None on the main thread.
    pub subagent_type: Option<String>,
    pub started_at: Option<String>,
    pub duration_ms: Option<u64>,
    pub session_id: Option<String>,
    pub reason: Option<String>,
}

impl CallRow {
    pub(super) fn of(call: MadeCall, facts: &Facts) -> Self {
        let fate = call.followed.fate();
        let mut row = Self {
            row: call.followed.row,
            tool: call.tool,
            target: call.target,
            outcome: call.followed.outcome(&facts.denials),
            subagent_type: call.subagent_type,
            duration_ms: duration_ms(call.started_at.as_deref(), fate.ended_at()),
            started_at: call.started_at,
            session_id: facts.session_id.clone(),
            reason: fate.reason().map(Into::into),
        };
        if let Some(denial) = facts.denials.get(call.followed.key) {
            row.target = denial.target.clone().or(row.target);
            row.reason = denial.bare_reason().map(Into::into).or(row.reason);
        }
        row
    }
}

fn duration_ms(started_at: Option<&str>, ended_at: Option<Timestamp>) -> Option<u64> {
    let started_at: Timestamp = started_at?.parse().ok()?;
    ended_at?
        .duration_since(started_at)
        .as_millis()
        .try_into()
        .ok()
}
