//! How a session ended: its status, and its answer if it has a final one.

use super::background::Background;
use super::failure::Failure;
use super::reply::Reply;
use super::turns::{Turn, Turns};
use crate::claude::event::{Body, Origin, Retry, TurnResult};
use crate::claude::phrases;
use crate::report::{Outcome, Status};

/// The most telling thing seen since the last result, or since the start.
#[derive(Default, PartialEq)]
enum Since {
    #[default]
    Nothing,
    Compaction,
    Conversation,
    Damage,
}

#[derive(Default)]
pub struct Ending {
    /// As the last result would have it, were it final.
    outcome: Outcome,
    has_result: bool,
    since: Since,
    /// A failed request that no reply has followed.
    pub retry: Option<Retry>,
}

impl Ending {
    pub fn observe(&mut self, body: &Body) {
        match body {
            Body::Init(_) => self.go_on(),
            Body::Assistant(reply) if reply.child.is_none() => self.go_on(),
            Body::Assistant(_) => self.retry = None,
            Body::TaskStarted(task) if task.is_command_subagent() => self.go_on(),
            Body::Status {
                compacting: true, ..
            } if self.since == Since::Nothing => self.since = Since::Compaction,
            Body::Status {
                compacting: false, ..
            }
            | Body::Compacted
                if self.since == Since::Compaction =>
            {
                self.since = Since::Nothing;
            }
            Body::Damaged { .. } => self.since = Since::Damage,
            Body::Retry(retry) => self.retry = Some(*retry),
            Body::RateLimit(limit) => {
                self.outcome.resets_at = limit.resets_at.filter(|_| limit.blocks)
            }
            _ => {}
        }
    }

    fn go_on(&mut self) {
        (self.since, self.retry) = (Since::Conversation, None);
        // It can no longer be the answer, and may be large.
        self.outcome.answer = None;
    }

    pub fn judge(
        &mut self,
        result: &TurnResult,
        failure: Option<Failure>,
        turn: &Turn,
        reply: &Reply,
        background: &Background,
    ) {
        let before = std::mem::take(&mut self.outcome);
        let whole_text = || result.has_text.then(|| reply.answer(&result.text));
        let answer = result
            .structured_output
            .clone()
            .or_else(whole_text)
            .unwrap_or_default();
        let answers_new_prompt =
            result.index.is_some() && result.origin != Some(Origin::TaskNotification);
        let had_output = before.structured_output.is_some() || before.structured_output_is_earlier;
        let earlier_output = before.structured_output.filter(|_| !answers_new_prompt);
        let api_error_status = failure
            .as_ref()
            .map_or(result.api_error_status, |failure| failure.api_status);
        let stated_reset = failure
            .as_ref()
            .and_then(|_| phrases::limit_reset(&result.text));
        let (status, reason) = match (failure, why_unfinished(result, turn, &answer)) {
            (
                Some(Failure {
                    retryable: true,
                    reason,
                    ..
                }),
                _,
            ) => (Status::Retryable, Some(reason)),
            (Some(Failure { reason, .. }), _) => (Status::Error, Some(reason)),
            (None, Some(reason)) => (Status::Incomplete, Some(reason)),
            (None, None) => (Status::Ok, None),
        };
        // The CLI's own verdict on a request that it gave up says more than its retries.
        self.retry
            .take_if(|_| status == Status::Ok || result.api_error_status.is_some());
        self.outcome = Outcome {
            status,
            reason,
            cause: cause(result, turn),
            answer: Some(answer),
            structured_output_is_earlier: result.structured_output.is_none() && had_output,
            structured_output: result.structured_output.clone().or(earlier_output),
            // A crash reports a cost of 0.
            cost_usd: result
                .cost_usd
                .map(|cost| before.cost_usd.filter(|_| cost == 0.0).unwrap_or(cost)),
            tokens: result.tokens,
            api_error_status,
            resets_at: stated_reset.or(before.resets_at),
            left_command_running: background.has_running_command(),
            left_wakeup: turn.wakeup.is_some(),
            had_earlier_error: before.had_earlier_error || is_error(before.status),
            last_message: None,
        };
        (self.has_result, self.since) = (true, Since::Nothing);
    }

    /// Why the last result, if there is one, is not the newest turn's last word.
    fn why_not_last(&self, turns: &Turns) -> Option<&'static str> {
        Some(match (self.has_result, &self.since) {
            (false, Since::Damage) => {
                "there is no result, and the last event is cut off or is not valid JSON"
            }
            (false, _) => "there is no result; claude was stopped, or its output was cut off",
            (true, Since::Damage) => {
                "an event after the last result is cut off or is not valid JSON"
            }
            (true, Since::Conversation) => {
                "the run went on after its last result, and was stopped before the next"
            }
            (true, Since::Compaction) => {
                "a compaction began after the last result, and never ended"
            }
            (true, Since::Nothing) if turns.owes_result() => {
                "the newest turn has no result; the output was cut off"
            }
            (true, Since::Nothing) => return None,
        })
    }

    pub fn why_incomplete(&self, turns: &Turns, background: &Background) -> Option<String> {
        self.why_not_last(turns)
            .map(Into::into)
            .or_else(|| match self.outcome.status {
                Status::Error | Status::Retryable => None,
                Status::Incomplete => self.outcome.reason.clone(),
                Status::Ok => background.unheard().map(|kind| {
                    format!(
                        "the model never heard how its {kind} subagent ended; give it more time"
                    )
                }),
            })
    }

    pub fn finish(self, turns: &Turns, background: &Background) -> Outcome {
        let (is_last, why_incomplete) = (
            self.why_not_last(turns).is_none(),
            self.why_incomplete(turns, background),
        );
        let mut outcome = self.outcome;
        if why_incomplete.is_some() {
            (outcome.status, outcome.reason) = (Status::Incomplete, why_incomplete);
        }
        let is_ok = outcome.status == Status::Ok;
        outcome.answer.take_if(|_| !is_ok);
        outcome.cause.take_if(|_| is_ok || !is_last);
        if let (Some(reason), Some(retry)) = (&mut outcome.reason, self.retry) {
            *reason = format!("it was stopped while it retried a request ({retry}); {reason}");
        }
        outcome
    }
}

fn is_error(status: Status) -> bool {
    matches!(status, Status::Error | Status::Retryable)
}

/// Why a result that is a success shows, of itself, that the work was not done.
fn why_unfinished(result: &TurnResult, turn: &Turn, answer: &str) -> Option<String> {
    let terminal = result
        .terminal_reason
        .as_deref()
        .filter(|end| !matches!(*end, "completed" | "stop_hook_prevented"));
    let stop = result.stop_reason.as_deref().filter(|stop| {
        matches!(*stop, "pause_turn" | "max_tokens" | "tool_deferred")
            || (*stop == "tool_use" && answer.trim().is_empty())
    });
    Some(if let Some(terminal) = terminal {
        format!("the run stopped early, with terminal_reason {terminal}")
    } else if let Some(stop) = stop {
        format!("the model stopped before its final reply was done, with stop_reason {stop}")
    } else if result.queued_turns > 0 {
        "a prompt was still waiting at the last result".into()
    } else if turn.marks.command_task.is_some() && phrases::is_no_report(&result.text) {
        format!(
            "the command's subagent ended without a report. The CLI said: {}",
            result.text.trim()
        )
    } else if result.turns == Some(0) && result.origin.is_some() && !result.is_local_command {
        "the last result only opens a resumed run, which was stopped before it answered".into()
    } else {
        return None;
    })
}

/// The CLI's own name for a bad end.
fn cause(result: &TurnResult, turn: &Turn) -> Option<String> {
    let names = [
        &result.subtype,
        &result.terminal_reason,
        &turn.marks.reply_error,
    ];
    let says_nothing =
        |name: &str| matches!(name, "success" | "completed" | "api_error" | "unknown");
    names
        .into_iter()
        .flatten()
        .find(|name| !says_nothing(name))
        .cloned()
}
