//! What the run did: how each call ended, and how the last call of each required kind did.

use jiff::Timestamp;

use crate::claude::denial::DeniedCall;
use crate::rule::Candidate;
use crate::run::{Facts, Fate, RuleMatch};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CallOutcome {
    Ok,
    Failed,
    Denied,
    Unfinished,
}

impl CallOutcome {
    pub fn name(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::Failed => "failed",
            Self::Denied => "denied",
            Self::Unfinished => "unfinished",
        }
    }
}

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

#[derive(Debug, PartialEq)]
pub struct RequiredCall {
    pub rule: String,
    /// Of the last call that the rule covers, if there is one.
    pub outcome: Option<CallOutcome>,
}

/// It takes the ledger's rows, which may be many, out of `facts`.
pub fn take_rows(facts: &mut Facts) -> Vec<CallRow> {
    let made = std::mem::take(&mut facts.ledger.rows);
    let mut rows = Vec::with_capacity(made.len());
    for call in made {
        let fate = facts.ledger.fates.get(&call.key);
        let mut row = CallRow {
            row: call.row,
            tool: call.tool,
            target: call.target,
            outcome: outcome(fate),
            subagent_type: call.subagent_type,
            duration_ms: duration_ms(call.started_at.as_deref(), fate),
            started_at: call.started_at,
            session_id: facts.session_id.clone(),
            reason: fate.and_then(Fate::error).map(Into::into),
        };
        if let Some(denial) = facts.denials.get(call.key) {
            row.outcome = CallOutcome::Denied;
            row.target = denial.target.clone().or(row.target);
            row.reason = denial.bare_reason().map(Into::into).or(row.reason);
        }
        rows.push(row);
    }
    rows
}

pub fn required(facts: &Facts) -> Vec<RequiredCall> {
    let of_rule = |latest: &RuleMatch| {
        // A hook may have rewritten a later call, which the rule covers only as it was denied.
        let is_later = |(row, denial): (u64, &DeniedCall)| {
            row > latest.row && latest.rule.matches(Candidate::of_denial(denial))
        };
        if facts.denials.with_rows().any(is_later) || facts.denials.get(latest.key?).is_some() {
            return Some(CallOutcome::Denied);
        }
        Some(outcome(facts.ledger.fates.get(&latest.key?)))
    };
    let matches = facts.ledger.matches.iter();
    matches
        .map(|latest| RequiredCall {
            rule: latest.rule.text.clone(),
            outcome: of_rule(latest),
        })
        .collect()
}

/// Of a call that was not denied.
fn outcome(fate: Option<&Fate>) -> CallOutcome {
    let Some(fate) = fate else {
        return CallOutcome::Unfinished;
    };
    if fate.error().is_some() {
        return CallOutcome::Failed;
    }
    match &fate.background {
        Some(task) if task.completed => CallOutcome::Ok,
        Some(task) if task.failed => CallOutcome::Failed,
        None if fate.result.is_some() => CallOutcome::Ok,
        Some(_) | None => CallOutcome::Unfinished,
    }
}

fn duration_ms(started_at: Option<&str>, fate: Option<&Fate>) -> Option<u64> {
    let fate = fate?;
    let ended_at = match &fate.background {
        Some(task) if fate.error().is_none() => task.ended_at?,
        _ => fate.result.as_ref()?.time?,
    };
    let started_at: Timestamp = started_at?.parse().ok()?;
    ended_at
        .duration_since(started_at)
        .as_millis()
        .try_into()
        .ok()
}
