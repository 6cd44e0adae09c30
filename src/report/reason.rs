//! Why a run is not ok: in words for people, and in the CLI's own name for scripts.

use super::error_kind;
use super::status::{IncompleteReason, MissingAnswer, Status, more_was_coming};
use crate::claude::phrases;
use crate::claude::turn_result::TurnResult;
use crate::common::excerpt::shorten;
use crate::common::message::{Hint, Message};
use crate::run::{ClosedTurn, Facts, SinceResult, Task};

const RESUME: &str = "claude --resume carries on";
const KEEP_ALL: &str = "check that all of claude's output reaches the filter";
const LAST_MESSAGE: &str = "--get last_message";

/// Says why a run is not ok. An incomplete run's reason includes what to try. An error's is in the
/// CLI's words; see [`remedy`].
pub fn reason(status: Status, facts: &Facts) -> Option<Message> {
    let reason = match (status, &facts.results.last) {
        (Status::Ok, _) => return None,
        (_, None) => no_result(facts),
        (Status::Incomplete(why), Some(last)) => incomplete(why, &last.result, facts),
        (Status::Error | Status::Retryable, Some(last)) => error(last),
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
    Message::new(what).point_to(LAST_MESSAGE, "prints what came")
}

fn damage(doubt: &str) -> Message {
    Message::new(doubt).advise(KEEP_ALL).point_to(
        "--get event.result",
        "prints what the CLI gave as the answer",
    )
}

fn incomplete(why: IncompleteReason, result: &TurnResult, facts: &Facts) -> Message {
    let terminal_reason = shorten(result.terminal_reason.as_deref().unwrap_or_default());
    let stop_reason = shorten(result.stop_reason.as_deref().unwrap_or_default());
    match why {
        IncompleteReason::NoResult => no_result(facts),
        IncompleteReason::DamageAfterResult => {
            Message::new("an event after the last result is cut off or is not valid JSON")
                .advise(KEEP_ALL)
        }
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
        IncompleteReason::NoAnswer(missing_answer) => describe_missing_answer(missing_answer),
    }
}

fn describe_missing_answer(missing_answer: MissingAnswer) -> Message {
    let what = match missing_answer {
        MissingAnswer::EmptyAnswer => {
            "the answer is empty, so the model may have stopped in mid-work"
        }
        MissingAnswer::NoStructuredOutput => {
            "structured output was asked for, and the model gave none"
        }
        MissingAnswer::EarlierStructuredOutput => {
            "the model gave structured output only in an earlier turn, before it heard the rest"
        }
    };
    Message::new(what)
        .point_to(LAST_MESSAGE, "prints its last text, if it wrote any")
        .advise(RESUME)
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

fn was_interrupted(result: &TurnResult) -> bool {
    let terminal_reason = result.terminal_reason.as_deref();
    terminal_reason.is_some_and(|reason| reason.starts_with("aborted"))
}

fn interruption(result: &TurnResult) -> String {
    let terminal_reason = result.terminal_reason.as_deref().unwrap_or_default();
    format!("the run was interrupted ({})", shorten(terminal_reason))
}

fn error(last: &ClosedTurn) -> Message {
    Message::default().quoting(error_text(last))
}

fn error_text(last: &ClosedTurn) -> String {
    let result = &last.result;
    let mut errors = result.errors.clone();
    errors.retain(|error| !phrases::is_internal_diagnostic(error));
    if was_interrupted(result) {
        errors.insert(0, interruption(result));
    }
    if !errors.is_empty() {
        return errors.join("; ");
    }
    let blocked = last.signs.blocked.as_deref().unwrap_or_default();
    let of_compaction = last.slash_compact_error().unwrap_or_default();
    for words in [result.text.as_str(), blocked, of_compaction] {
        if !words.is_empty() {
            return phrases::without_blocked_prompt(words).into();
        }
    }
    match result.subtype.as_deref() {
        None | Some("success") => "the CLI gave no reason".into(),
        Some(subtype) => subtype.into(),
    }
}

/// What to try after an error that waiting will not cure.
pub fn remedy(status: Status, facts: &Facts) -> Option<Hint> {
    if status != Status::Error {
        return None;
    }
    let last = facts.results.last.as_ref()?;
    let advice = match last.result.subtype.as_deref() {
        Some("error_max_turns") => "raise claude's --max-turns",
        Some("error_max_budget_usd") => "raise claude's --max-budget-usd",
        Some("error_max_structured_output_retries") => "simplify claude's --json-schema",
        _ if was_interrupted(&last.result) => RESUME,
        _ if error_kind::unchecked_calls(&last.result).is_some() => {
            "choose another --permission-mode for claude"
        }
        _ if error_kind::is_out_of_money(last) => "add credit, or raise the account's limit",
        _ if error_kind::is_certificate_fault(&last.result) => {
            "check the certificate, or name its issuer in NODE_EXTRA_CA_CERTS"
        }
        _ if is_login_fault(last) => "check claude's login or API key",
        _ if last.model_refused() => "the model refused, so reword the prompt",
        _ if last.slash_compact_error().is_some() => "the compaction failed, so run /compact again",
        _ if last.result.slash_kind.is_some() => "check the slash command or skill",
        _ if last.signs.blocked.is_some() => "check the prompt, and any hook that reads it",
        _ => {
            return Some(Hint::Pointer {
                option: "--trace".into(),
                does: "shows what led to it",
            });
        }
    };
    Some(Hint::Advice(advice.into()))
}

fn is_login_fault(error: &ClosedTurn) -> bool {
    error_kind::http_status(&error.result) == Some(401)
        || error.signs.reply_error.as_deref() == Some("authentication_failed")
}

pub fn cause(status: Status, facts: &Facts) -> Option<String> {
    // A result that is not the last word says nothing of how the run ended.
    if status == Status::Ok || more_was_coming(facts).is_some() {
        return None;
    }
    let last = facts.results.last.as_ref()?;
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
