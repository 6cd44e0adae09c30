//! How one session ended. Unlike its figures, none of this adds up over sessions.

use super::answer::{answer, displaced_answer};
use super::certainty::Figure;
use super::error_kind::{http_status, stated_reset};
use super::failing_tools::failing_tools;
use super::figures::doubt_cost;
use super::reason::{cause, reason, remedy};
use super::status::{Status, status};
use crate::claude::SharedText;
use crate::claude::api::Tokens;
use crate::claude::names::STRUCTURED_OUTPUT_TOOL;
use crate::run::{ClosedTurn, Facts, SinceResult};

#[derive(Debug, PartialEq)]
pub struct Conclusion {
    pub status: Status,
    pub reason: Option<String>,
    /// What to try, where `reason` is in the CLI's words.
    pub remedy: Option<&'static str>,
    pub cause: Option<String>,
    /// Present exactly when the status is ok, so that nothing else can pass for an answer.
    pub success: Option<Success>,
    /// Compact JSON.
    pub structured_output: Option<SharedText>,
    pub last_message: Option<SharedText>,
    pub cost_usd: Figure<f64>,
    pub tokens: Option<Tokens>,
    pub api_error_status: Option<u64>,
    pub resets_at: Option<u64>,
    pub limit_used: Option<f64>,
}

/// The answer of a run that is ok, and what may still be wrong with it.
#[derive(Debug, PartialEq)]
pub struct Success {
    pub answer: SharedText,
    pub displaced_answer: Option<SharedText>,
    /// A slash command answered without the model.
    pub answer_is_the_clis: bool,
    pub failing_tools: Vec<String>,
    pub left_command_running: bool,
    pub left_wakeup: bool,
    pub left_job: bool,
    pub structured_output_is_earlier: bool,
    /// It was asked for, and no result has any.
    pub lacks_structured_output: bool,
    pub had_earlier_error: bool,
    /// Only follow-ups came after that error.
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
            success: match (status, last) {
                (Status::Ok, Some(last)) => Some(Success::of(last, facts)),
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
        self.success.as_ref()?.displaced_answer.as_deref()
    }

    pub fn answer(&self) -> Option<&str> {
        self.success.as_ref().map(|success| success.answer.as_str())
    }
}

impl Success {
    fn of(last: &ClosedTurn, facts: &Facts) -> Self {
        let results = &facts.results;
        let answer = answer(&last.result, facts);
        Self {
            displaced_answer: displaced_answer(&answer, facts),
            answer,
            answer_is_the_clis: last.result.slash_kind.is_some() && !last.model_ran(),
            failing_tools: failing_tools(facts),
            left_command_running: last.left_command_running,
            left_wakeup: facts.schedule.has_wakeup(),
            left_job: facts.schedule.has_job(),
            structured_output_is_earlier: results.had_structured_output
                && last.result.structured_output.is_none(),
            lacks_structured_output: !results.had_structured_output
                && facts.startup.offers_tool(STRUCTURED_OUTPUT_TOOL),
            had_earlier_error: results.had_earlier_error,
            last_prompt_failed: results.before_follow_ups.had_error,
        }
    }
}

/// The text of a success is the model's, and a status in it is only its subject.
fn api_error_status(last: &ClosedTurn) -> Option<u64> {
    if last.is_error() {
        http_status(&last.result)
    } else {
        last.result.api_error_status
    }
}

/// Only the newest turn counts: a script would otherwise wait for a limit that has lifted.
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
