//! The status of a session. It is decided here and nowhere else.
//!
//! [`status`] looks only at the facts, so it can be asked after any event, and a rule holds
//! wherever the input ends. To add one, add an [`IncompleteReason`], a line below, and its words
//! in `reason`.

use super::error_kind::is_retryable;
use super::missing_answer::{MissingAnswer, UnfinishedTask, missing_answers};
use crate::claude::turn_result::{Origin, TurnResult};
use crate::claude::{phrases, written_call};
use crate::run::{ClosedTurn, Facts, SinceResult, SlashSubagent};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Status {
    Ok,
    Error,
    /// The run ended in an error that waiting may cure.
    Retryable,
    Incomplete(IncompleteReason),
}

/// Why there is no final result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum IncompleteReason {
    NoResult,

    // More was coming after the last result.
    DamageAfterResult,
    ConversationWentOn,
    CompactionNeverEnded,
    CompactionFailed,
    ResultStillOwed,

    // The last result is a success, yet the work was not done.
    CliStoppedEarly,
    ModelStoppedEarly,
    ContinuationNeverCame,
    StopHookUnanswered,
    PartOfReplyMayBeLost,
    PartOfSlashMayBeLost,
    TaskMayBeLost,
    ReplyAborted,
    PromptStillQueued,
    PlaceholderReply,
    SlashGaveNoReport,
    OnlyOpensResumedRun,
    SubagentUnheard,
    CallWrittenAsText,
    ModelNeverReplied,

    /// The run is over and has no answer, and nothing else is wrong with it.
    NoAnswer(MissingAnswer),
}

/// Returns a session's status. The user has `accepted` some ways of lacking an answer.
pub fn status(facts: &Facts, accepted: &[MissingAnswer]) -> Status {
    let Some(last) = &facts.results.last else {
        return Status::Incomplete(IncompleteReason::NoResult);
    };
    if let Some(why) = more_was_coming(facts) {
        return Status::Incomplete(why);
    }
    if last.is_error() {
        return status_of_error(last);
    }
    if let Some(why) = unfinished(last, facts) {
        return Status::Incomplete(why);
    }
    // A remark on a background task does not undo the failure of the prompt.
    if let Some(error) = &facts.results.before_follow_ups.latest_error {
        return status_of_error(error);
    }
    let mut missing = missing_answers(last, facts).into_iter();
    match missing.find(|missing| !accepted.contains(missing)) {
        Some(missing) => Status::Incomplete(IncompleteReason::NoAnswer(missing)),
        None => Status::Ok,
    }
}

fn status_of_error(error: &ClosedTurn) -> Status {
    if is_retryable(error) {
        Status::Retryable
    } else {
        Status::Error
    }
}

/// Returns the turn whose result gave a session this `status`: the last, or an error that only
/// follow-ups came after.
pub(super) fn deciding_turn(status: Status, facts: &Facts) -> Option<&ClosedTurn> {
    let last = facts.results.last.as_ref()?;
    match status {
        Status::Error | Status::Retryable if !last.is_error() => {
            facts.results.before_follow_ups.latest_error.as_deref()
        }
        _ => Some(last),
    }
}

/// Returns why the last result is not the end of the run, if it is not.
pub(super) fn more_was_coming(facts: &Facts) -> Option<IncompleteReason> {
    match facts.results.since_last {
        SinceResult::Damage => Some(IncompleteReason::DamageAfterResult),
        SinceResult::Conversation => Some(IncompleteReason::ConversationWentOn),
        SinceResult::OpenCompaction => Some(IncompleteReason::CompactionNeverEnded),
        SinceResult::FailedCompaction => Some(IncompleteReason::CompactionFailed),
        SinceResult::Nothing if facts.turns.owes_result() => {
            Some(IncompleteReason::ResultStillOwed)
        }
        SinceResult::Nothing => None,
    }
}

/// Returns why a successful result does not show that the work was done, if it does not.
fn unfinished(last: &ClosedTurn, facts: &Facts) -> Option<IncompleteReason> {
    let result = &last.result;
    if cli_stopped_early(result) {
        return Some(IncompleteReason::CliStoppedEarly);
    }
    if model_stopped_early(last) {
        return Some(IncompleteReason::ModelStoppedEarly);
    }
    if facts.replies.awaits_continuation {
        return Some(IncompleteReason::ContinuationNeverCame);
    }
    if facts.replies.awaits_answer_to_hook {
        return Some(IncompleteReason::StopHookUnanswered);
    }
    if result.slash_kind.is_some() && last.signs.since_result.has_damaged_line {
        return Some(IncompleteReason::PartOfSlashMayBeLost);
    }
    if facts.evidence.may_hide_task {
        return Some(IncompleteReason::TaskMayBeLost);
    }
    if part_of_reply_may_be_lost(last, facts) {
        return Some(IncompleteReason::PartOfReplyMayBeLost);
    }
    if last.signs.ends_aborted {
        return Some(IncompleteReason::ReplyAborted);
    }
    if result.queued_prompts > 0 {
        return Some(IncompleteReason::PromptStillQueued);
    }
    if phrases::is_placeholder(&result.text) {
        return Some(IncompleteReason::PlaceholderReply);
    }
    if slash_gave_no_report(last) {
        return Some(IncompleteReason::SlashGaveNoReport);
    }
    if only_opens_resumed_run(result) {
        return Some(IncompleteReason::OnlyOpensResumedRun);
    }
    if subagent_is_unheard(facts) {
        return Some(IncompleteReason::SubagentUnheard);
    }
    if answer_is_written_call(last, facts) {
        return Some(IncompleteReason::CallWrittenAsText);
    }
    if model_never_replied(last, facts) {
        return Some(IncompleteReason::ModelNeverReplied);
    }
    None
}

fn cli_stopped_early(result: &TurnResult) -> bool {
    !matches!(
        result.terminal_reason.as_deref(),
        None | Some("completed" | "stop_hook_prevented")
    )
}

/// Whether the model stopped short. A gateway passes its own stop reasons through, so only those
/// known to be good are accepted.
fn model_stopped_early(last: &ClosedTurn) -> bool {
    match last.result.stop_reason.as_deref() {
        None | Some("end_turn" | "stop_sequence" | "stop") => false,
        // Structured output is given by calling a tool.
        Some("tool_use") => last.last_words().trim().is_empty(),
        Some(_) => true,
    }
}

fn part_of_reply_may_be_lost(last: &ClosedTurn, facts: &Facts) -> bool {
    last.signs.may_hide_reply || (last.signs.head_is_cut && facts.replies.closing_was_continued())
}

fn slash_gave_no_report(last: &ClosedTurn) -> bool {
    last.slash_subagent != SlashSubagent::Absent && phrases::is_no_report(&last.result.text)
}

/// Whether `result` ends the turn in which a resumed run tells the model of the tasks that died
/// with the old process.
fn only_opens_resumed_run(result: &TurnResult) -> bool {
    result.rounds == Some(0) && result.origin != Origin::Prompt && result.slash_kind.is_none()
}

fn subagent_is_unheard(facts: &Facts) -> bool {
    if facts.tasks.saw_start_event {
        facts.tasks.has_unheard_since(facts.process.first_turn)
    } else {
        facts.results.subagent_stats.unfinished > 0
    }
}

fn answer_is_written_call(last: &ClosedTurn, facts: &Facts) -> bool {
    if last.result.structured_output.is_some() {
        return false;
    }

    let tool = written_call::closing_json_call(&last.text);
    written_call::is_in_tags(&last.text)
        || tool.is_some_and(|tool| facts.startup.offers_tool(&tool))
}

/// Whether the turn ended with no reply from the model. A bare result with no `init` shows no
/// conversation, so it cannot lack one.
fn model_never_replied(last: &ClosedTurn, facts: &Facts) -> bool {
    facts.turns.begun > 0
        && !facts.replies.has_any
        && last.result.slash_kind.is_none()
        && last.last_words().trim().is_empty()
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::Error => "error",
            Self::Retryable => "retryable",
            Self::Incomplete(_) => "incomplete",
        }
    }

    /// Whether the run is over, well or badly, so that no more events are to be expected.
    pub fn is_final(self, facts: &Facts) -> bool {
        let why = match self {
            Self::Ok | Self::Error | Self::Retryable => return true,
            Self::Incomplete(why) => why,
        };
        match why {
            IncompleteReason::NoAnswer(MissingAnswer::TaskUnfinished) => {
                let task = facts
                    .results
                    .last
                    .as_ref()
                    .and_then(|last| UnfinishedTask::of(last, facts));
                !task.is_some_and(UnfinishedTask::may_start_turn)
            }
            IncompleteReason::NoResult
            | IncompleteReason::DamageAfterResult
            | IncompleteReason::ConversationWentOn
            | IncompleteReason::CompactionNeverEnded
            | IncompleteReason::CompactionFailed
            | IncompleteReason::ResultStillOwed
            | IncompleteReason::PromptStillQueued
            | IncompleteReason::OnlyOpensResumedRun
            | IncompleteReason::SubagentUnheard => false,
            IncompleteReason::CliStoppedEarly
            | IncompleteReason::ModelStoppedEarly
            | IncompleteReason::ContinuationNeverCame
            | IncompleteReason::StopHookUnanswered
            | IncompleteReason::PartOfReplyMayBeLost
            | IncompleteReason::PartOfSlashMayBeLost
            | IncompleteReason::TaskMayBeLost
            | IncompleteReason::ReplyAborted
            | IncompleteReason::PlaceholderReply
            | IncompleteReason::SlashGaveNoReport
            | IncompleteReason::CallWrittenAsText
            | IncompleteReason::ModelNeverReplied
            | IncompleteReason::NoAnswer(_) => true,
        }
    }

    pub fn missing_answer(self) -> Option<MissingAnswer> {
        match self {
            Self::Incomplete(IncompleteReason::NoAnswer(missing_answer)) => Some(missing_answer),
            _ => None,
        }
    }

    pub fn is_incomplete(self) -> bool {
        matches!(self, Self::Incomplete(_))
    }
}

#[cfg(test)]
mod tests {
    use ordered_json::{Value, json};

    use super::*;
    use crate::support::events::*;
    use crate::unit::facts_of;

    fn status_of(events: &[Value]) -> Status {
        status(&facts_of(events), &[])
    }

    /// Returns the status of a whole turn, with `changes` made to its result.
    fn ending_with(changes: Value) -> Status {
        status_of(&[init(), says("hi"), with(result("hi"), changes)])
    }

    #[test]
    fn the_status_follows_a_background_subagent_line_by_line() {
        let steps = [
            (init(), IncompleteReason::NoResult),
            (
                task("t1", "local_agent", json!({})),
                IncompleteReason::NoResult,
            ),
            (says("wait"), IncompleteReason::NoResult),
            (result("wait"), IncompleteReason::SubagentUnheard),
            (
                notification("t1", "completed"),
                IncompleteReason::SubagentUnheard,
            ),
            (init(), IncompleteReason::ConversationWentOn),
            (init(), IncompleteReason::ConversationWentOn),
            (says("done"), IncompleteReason::ConversationWentOn),
            (result("held back"), IncompleteReason::ResultStillOwed),
        ];
        let mut events = Vec::new();
        for (event, why) in steps {
            events.push(event);
            assert_eq!(status_of(&events), Status::Incomplete(why), "{events:?}");
        }
        events.push(result("done"));
        assert_eq!(status_of(&events), Status::Ok);
    }

    #[test]
    fn more_to_come_outweighs_an_error_and_an_error_outweighs_unfinished_work() {
        let failed = with(error("no"), json!({"stop_reason": "max_tokens"}));
        assert_eq!(status_of(&[init(), failed.clone()]), Status::Error);
        assert_eq!(
            status_of(&[init(), failed, init()]),
            Status::Incomplete(IncompleteReason::ConversationWentOn)
        );
    }

    #[test]
    fn a_success_can_show_that_the_work_was_not_done() {
        for (changes, why) in [
            (
                json!({"terminal_reason": "aborted_streaming"}),
                IncompleteReason::CliStoppedEarly,
            ),
            (
                json!({"stop_reason": "max_tokens"}),
                IncompleteReason::ModelStoppedEarly,
            ),
            (
                json!({"queued_turn_count": 1}),
                IncompleteReason::PromptStillQueued,
            ),
            (
                json!({"num_turns": 0, "origin": {}}),
                IncompleteReason::OnlyOpensResumedRun,
            ),
            (
                json!({"subagent_stats": {"spawned": 1}}),
                IncompleteReason::SubagentUnheard,
            ),
        ] {
            assert_eq!(ending_with(changes), Status::Incomplete(why));
        }
    }

    #[test]
    fn their_healthy_twins_are_ok() {
        for changes in [
            json!({"terminal_reason": "completed"}),
            json!({"terminal_reason": "stop_hook_prevented"}),
            json!({"stop_reason": "tool_use"}),
            json!({"queued_turn_count": 0}),
            json!({"num_turns": 0}),
            json!({"subagent_stats": {"spawned": 1, "killed": {"user": 1}}}),
        ] {
            assert_eq!(ending_with(changes.clone()), Status::Ok, "{changes}");
        }
    }
}
