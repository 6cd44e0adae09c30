//! How one session ended. Unlike its figures, none of this adds up over sessions.

use super::answer::Answer;
use super::certainty::Figure;
use super::error_kind::{http_status, is_remark_on_cut_reply, stated_reset};
use super::error_reason::{Secrets, remedy};
use super::failing_tools::failing_tools;
use super::figures::doubt_cost;
use super::missing_answer::{MissingAnswer, UnfinishedTask, missing_answers};
use super::reason::{cause, reason};
use super::status::{IncompleteReason, Status, deciding_turn, status};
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
    pub answer: Answer,
    /// Each way in which the run lacks its answer, accepted or not.
    pub missing_answers: Vec<MissingAnswer>,
    /// A slash command answered without the model.
    pub answer_is_from_cli: bool,
    pub failing_tools: Vec<String>,
    pub unfinished_task: Option<UnfinishedTask>,
    pub structured_output_is_earlier: bool,
    pub had_earlier_error: bool,
}

impl Conclusion {
    pub fn of(facts: &Facts, accepted: &[MissingAnswer]) -> Self {
        let status = status(facts, accepted);
        let last = deciding_turn(status, facts);
        Self {
            status,
            reason: reason(status, facts, Secrets::Withheld),
            remedy: last.filter(|_| status == Status::Error).map(remedy),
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
            resets_at: resets_at(last, facts),
            limit_used: facts.api.limit_used,
        }
    }

    pub fn displaced_answer(&self) -> Option<&String> {
        self.finished.as_ref()?.answer.displaced.as_deref()
    }

    pub fn answer(&self) -> Option<&str> {
        match (self.status, &self.finished) {
            (Status::Ok, Some(finished)) => Some(&finished.answer.text),
            _ => None,
        }
    }
}

impl FinishedRun {
    fn of(last: &ClosedTurn, facts: &Facts) -> Self {
        let results = &facts.results;
        Self {
            answer: Answer::of(last, facts),
            missing_answers: missing_answers(last, facts),
            answer_is_from_cli: last.result.slash_kind.is_some() && !last.model_ran(),
            failing_tools: failing_tools(facts),
            unfinished_task: UnfinishedTask::of(last, facts),
            structured_output_is_earlier: results.had_structured_output
                && last.result.structured_output.is_none(),
            had_earlier_error: results.had_earlier_error,
        }
    }
}

/// Returns the HTTP status of a failed turn. A success has none, since a status in the model's text
/// is only its subject.
fn api_error_status(last: &ClosedTurn) -> Option<u64> {
    if last.is_error() && !is_remark_on_cut_reply(last) {
        http_status(&last.result)
    } else {
        last.result.api_error_status
    }
}

/// Returns when the usage limit ends. Only the newest turn counts, or a script would wait for a
/// limit that has lifted.
fn resets_at(last: Option<&ClosedTurn>, facts: &Facts) -> Option<u64> {
    if let Some(last) = last
        && last.is_error()
        && facts.results.since_last != SinceResult::Conversation
        && let Some(stated) = stated_reset(&last.result)
    {
        return Some(stated);
    }
    facts.turns.limit_resets_at()
}
