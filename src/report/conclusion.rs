//! How one session ended. Unlike its figures, none of this adds up over sessions.

use super::answer::{answer, displaced_answer};
use super::certainty::Figure;
use super::error_kind::{http_status, stated_reset};
use super::failing_tools::failing_tools;
use super::figures::doubt_cost;
use super::reason::{cause, reason, remedy};
use super::status::{IncompleteReason, Status, status};
use crate::claude::SharedText;
use crate::claude::api::Tokens;
use crate::common::message::{Hint, Message};
use crate::run::{ClosedTurn, Facts, SinceResult};

#[derive(Debug, PartialEq)]
pub struct Conclusion {
    pub status: Status,
    pub reason: Option<Message>,
    /// What the user can try, where `reason` is in the CLI's words.
    pub remedy: Option<Hint>,
    pub cause: Option<String>,
    /// How the run ended, if it is ok or only lacks its answer.
    pub finished: Option<FinishedRun>,
    /// The structured output, as compact JSON.
    pub structured_output: Option<SharedText>,
    pub last_message: Option<SharedText>,
    pub cost_usd: Figure<f64>,
    pub tokens: Option<Tokens>,
    pub api_error_status: Option<u64>,
    pub resets_at: Option<u64>,
    pub limit_used: Option<f64>,
}

/// How a finished run ended, and what may still be wrong with it.
#[derive(Debug, PartialEq)]
pub struct FinishedRun {
    pub answer: SharedText,
    pub displaced_answer: Option<SharedText>,
    /// A slash command answered without the model.
    pub answer_is_from_cli: bool,
    pub failing_tools: Vec<String>,
    pub left_command_running: bool,
    pub left_wakeup: bool,
    pub left_job: bool,
    pub structured_output_is_earlier: bool,
    pub had_earlier_error: bool,
    /// The last prompt ended in an error, and only follow-up turns came after that.
    pub last_prompt_failed: bool,
}

impl Conclusion {
    pub fn of(facts: &Facts) -> Self {
        let status = status(facts);
        let last = facts.results.last.as_ref();
        Self {
            status,
            reason: reason(status, facts),
            remedy: remedy(status, facts),
            cause: cause(status, facts),
            finished: match (status, last) {
                (Status::Ok | Status::Incomplete(IncompleteReason::NoAnswer(_)), Some(last)) => {
                    Some(FinishedRun::of(last, facts))
                }
                _ => None,
            },
            structured_output: facts.results.structured_output.clone(),
            last_message: facts.replies.latest(),
            cost_usd: doubt_cost(Figure::stated(facts.spending.cost_usd), facts),
            tokens: facts.spending.tokens,
            api_error_status: last.and_then(api_error_status),
            resets_at: resets_at(facts),
            limit_used: facts.api.limit_used,
        }
    }

    pub fn displaced_answer(&self) -> Option<&String> {
        self.finished.as_ref()?.displaced_answer.as_deref()
    }

    pub fn answer(&self) -> Option<&str> {
        match (self.status, &self.finished) {
            (Status::Ok, Some(finished)) => Some(&finished.answer),
            _ => None,
        }
    }
}

impl FinishedRun {
    fn of(last: &ClosedTurn, facts: &Facts) -> Self {
        let results = &facts.results;
        let answer = answer(&last.result, facts);
        Self {
            displaced_answer: displaced_answer(&answer, facts),
            answer,
            answer_is_from_cli: last.result.slash_kind.is_some() && !last.model_ran(),
            failing_tools: failing_tools(facts),
            left_command_running: last.left_command_running,
            left_wakeup: facts.schedule.has_wakeup(),
            left_job: facts.schedule.has_job(),
            structured_output_is_earlier: results.had_structured_output
                && last.result.structured_output.is_none(),
            had_earlier_error: results.had_earlier_error,
            last_prompt_failed: results.before_follow_ups.had_error,
        }
    }
}

/// Returns the HTTP status of a failed turn. A success has none, since a status in the model's text
/// is only its subject.
fn api_error_status(last: &ClosedTurn) -> Option<u64> {
    if last.is_error() {
        http_status(&last.result)
    } else {
        last.result.api_error_status
    }
}

/// Returns when the usage limit ends. Only the newest turn counts, or a script would wait for a
/// limit that has lifted.
fn resets_at(facts: &Facts) -> Option<u64> {
    if let Some(last) = &facts.results.last
        && last.is_error()
        && facts.results.since_last != SinceResult::Conversation
        && let Some(stated) = stated_reset(&last.result)
    {
        return Some(stated);
    }
    facts.turns.limit_resets_at()
}
