//! How one session ended. Unlike its figures, none of this adds up over sessions.

use super::answer::answer;
use super::reason::{cause, reason};
use super::retry::http_status;
use super::status::{Status, status};
use crate::claude::api::Tokens;
use crate::claude::{SharedText, phrases};
use crate::run::{Facts, TurnOutcome};

#[derive(Debug, PartialEq)]
pub struct Outcome {
    pub status: Status,
    pub reason: Option<String>,
    pub cause: Option<String>,
    /// Present exactly when the status is ok, so that nothing else can pass for an answer.
    pub success: Option<Success>,
    /// Compact JSON.
    pub structured_output: Option<SharedText>,
    pub last_message: Option<SharedText>,
    pub cost_usd: Option<f64>,
    pub tokens: Option<Tokens>,
    pub api_error_status: Option<u64>,
    pub resets_at: Option<u64>,
}

/// The answer of a run that is ok, and what may still be wrong with it.
#[derive(Debug, PartialEq)]
pub struct Success {
    pub answer: SharedText,
    pub left_command_running: bool,
    pub left_wakeup: bool,
    pub structured_output_is_earlier: bool,
    pub had_earlier_error: bool,
}

impl Outcome {
    pub fn of(facts: &Facts) -> Self {
        let status = status(facts);
        let last = facts.results.last.as_ref();
        Self {
            status,
            reason: reason(status, facts),
            cause: cause(status, facts),
            success: match (status, last) {
                (Status::Ok, Some(last)) => Some(Success::of(last, facts)),
                _ => None,
            },
            structured_output: facts.results.structured_output.clone(),
            last_message: facts.replies.latest(),
            cost_usd: facts.results.cost_usd,
            tokens: last.and_then(|last| last.result.tokens),
            api_error_status: last.and_then(api_error_status),
            resets_at: last
                .and_then(stated_reset)
                .or(facts.retries.limit_resets_at),
        }
    }

    pub fn answer(&self) -> Option<&str> {
        self.success.as_ref().map(|success| success.answer.as_str())
    }
}

impl Success {
    fn of(last: &TurnOutcome, facts: &Facts) -> Self {
        let results = &facts.results;
        Self {
            answer: answer(&last.result, facts),
            left_command_running: last.left_command_running,
            left_wakeup: facts.schedule.has_wakeup(),
            structured_output_is_earlier: results.had_structured_output
                && last.result.structured_output.is_none(),
            had_earlier_error: results.had_earlier_error,
        }
    }
}

/// The text of a success is the model's, and a status in it is only its subject.
fn api_error_status(last: &TurnOutcome) -> Option<u64> {
    if last.is_error {
        http_status(&last.result)
    } else {
        last.result.api_error_status
    }
}

fn stated_reset(last: &TurnOutcome) -> Option<u64> {
    if !last.is_error {
        return None;
    }
    phrases::limit_reset(&last.result.text)
}
