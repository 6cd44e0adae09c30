//! Why a run is not ok: in words for people, and in the CLI's own name for scripts.

use super::error_reason::{self, RESUME, Secrets, interruption, was_interrupted};
use super::missing_answer::UnfinishedTask;
use super::status::{IncompleteReason, Status, deciding_turn, more_was_coming};
use crate::common::excerpt::shorten;
use crate::common::message::Message;
use crate::run::{ClosedTurn, Facts, SinceResult, Task};

const KEEP_ALL: &str = "check that all of claude's output reaches the filter";

/// Says why a run is not ok. An incomplete run's reason includes what to try. An error's is in the
/// CLI's words; see [`error_reason::remedy`].
pub fn reason(status: Status, facts: &Facts, secrets: Secrets) -> Option<Message> {
    let reason = match (status, deciding_turn(status, facts)) {
        (Status::Ok, _) => return None,
        (_, None) => no_result(facts),
        (Status::Incomplete(why), Some(last)) => incomplete(why, last, facts),
        (Status::Error | Status::Retryable, Some(error)) => {
            error_reason::describe(error, facts, secrets)
        }
    };
    Some(match facts.api.pending_retry {
        Some(retry) => reason.led_by(&format!(
            "it was stopped while it retried a request ({retry}); "
        )),
        None => reason,
    })
}

fn no_result(facts: &Facts) -> Message {
    if facts.results.since_last == SinceResult::Damage {
        Message::new("there is no result, and the last event is cut off or is not valid JSON")
            .advise(KEEP_ALL)
    } else {
        resumable("there is no result, so claude was stopped or its output was cut off")
    }
}

fn resumable(what: impl Into<String>) -> Message {
    Message::new(what).advise(RESUME)
}

fn broken_reply(what: impl Into<String>) -> Message {
    Message::new(what).point_to("--get last_message", "prints what came")
}

fn damage(doubt: &str) -> Message {
    Message::new(doubt).advise(KEEP_ALL).point_to(
        "--get event.result",
        "prints what the CLI gave as the answer",
    )
}

fn incomplete(why: IncompleteReason, last: &ClosedTurn, facts: &Facts) -> Message {
    let result = &last.result;
    let terminal_reason = shorten(result.terminal_reason.as_deref().unwrap_or_default());
    let stop_reason = shorten(result.stop_reason.as_deref().unwrap_or_default());
    match why {
        IncompleteReason::NoResult => no_result(facts),
        IncompleteReason::DamageAfterResult => Message::new(
            "an event after the last result is cut off, in another encoding, or not valid JSON",
        )
        .advise(KEEP_ALL),
        IncompleteReason::ConversationWentOn => {
            resumable("the run went on after its last result, and was stopped before the next")
        }
        IncompleteReason::CompactionNeverEnded => {
            resumable("a compaction began after the last result, and never ended")
        }
        IncompleteReason::CompactionFailed => {
            resumable("a compaction failed after the last result, and no result followed")
        }
        IncompleteReason::ResultStillOwed => {
            Message::new("the newest turn has no result").advise(KEEP_ALL)
        }
        IncompleteReason::CliStoppedEarly if was_interrupted(result) => {
            resumable(interruption(result))
        }
        IncompleteReason::CliStoppedEarly => resumable(format!(
            "the run stopped early, with terminal_reason {terminal_reason}"
        )),
        IncompleteReason::ModelStoppedEarly => broken_reply(format!(
            "the model stopped with stop_reason {stop_reason}, which does not show that its reply \
             was done"
        ))
        .advise(RESUME),
        IncompleteReason::ContinuationNeverCame => {
            broken_reply("the reply was cut off, and the model added nothing when asked to go on")
                .advise("ask for less or raise CLAUDE_CODE_MAX_OUTPUT_TOKENS")
        }
        IncompleteReason::StopHookUnanswered => {
            Message::new("a Stop hook still objected when the CLI ended the turn")
                .point_to("--trace", "shows the objection")
                .advise("meet it, or mend the hook")
        }
        IncompleteReason::PartOfReplyMayBeLost => {
            damage("a line that is damaged or missing may hold a part of the reply")
        }
        IncompleteReason::PartOfSlashMayBeLost => {
            damage("a line that may show whether the slash command worked is damaged")
        }
        IncompleteReason::TaskMayBeLost => {
            damage("a damaged line starts a task, which may never have ended")
        }
        IncompleteReason::ReplyAborted => {
            broken_reply("the model's last message was interrupted").advise(RESUME)
        }
        IncompleteReason::PromptStillQueued => {
            Message::new("a prompt was still waiting at the last result")
                .advise("give claude time to answer it")
        }
        IncompleteReason::PlaceholderReply => {
            resumable("the result is the CLI's placeholder, and no reply of the model")
        }
        IncompleteReason::SlashGaveNoReport => {
            Message::new("the slash command's subagent ended without a report")
                .quoting(shorten(&result.text))
                .advise("run it again, or allow it more turns")
        }
        IncompleteReason::OnlyOpensResumedRun => Message::new(
            "the last result only opens a resumed run, which was stopped before it answered",
        )
        .advise("resume it again"),
        IncompleteReason::SubagentUnheard => Message::new(format!(
            "the model never heard how its {} subagent ended",
            shorten(unheard_type(facts))
        ))
        .advise("give it more time"),
        IncompleteReason::CallWrittenAsText => {
            Message::new("the model wrote a tool call as text, so the call never ran")
                .advise(format!("run it again, or {RESUME}"))
        }
        IncompleteReason::ModelNeverReplied => {
            Message::new("the result is empty, and the model never replied")
                .advise("check the prompt and any hook or gateway, and run it again")
        }
        IncompleteReason::NoAnswer(missing) => missing
            .describe(UnfinishedTask::of(last, facts))
            .advise(RESUME)
            .advise(format!(
                "if that is expected, add --ignore {}",
                missing.code()
            )),
    }
}

fn unheard_type(facts: &Facts) -> &str {
    facts
        .tasks
        .all()
        .filter(|task| task.is_unheard() && task.turn >= facts.process.first_turn)
        .filter_map(Task::subagent_type)
        .min()
        .unwrap_or("background")
}

pub fn cause(status: Status, facts: &Facts) -> Option<String> {
    // A result that is not the last word says nothing of how the run ended.
    if status == Status::Ok || more_was_coming(facts).is_some() {
        return None;
    }
    let last = deciding_turn(status, facts)?;
    let names = [
        &last.result.subtype,
        &last.result.terminal_reason,
        &last.signs.reply_error,
    ];
    let says_nothing =
        |name: &str| matches!(name, "success" | "completed" | "api_error" | "unknown");
    names
        .into_iter()
        .flatten()
        .find(|name| !says_nothing(name))
        .cloned()
}
