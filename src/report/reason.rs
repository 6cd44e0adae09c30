//! Why a run is not ok: in words for people, and in the CLI's own name for scripts.

use super::status::{Status, Why, more_was_coming};
use crate::run::{Facts, SinceResult, Task, TurnOutcome};

pub fn reason(status: Status, facts: &Facts) -> Option<String> {
    let reason = match (status, &facts.results.last) {
        (Status::Ok, _) => return None,
        (_, None) => no_result(facts).into(),
        (Status::Incomplete(why), Some(last)) => incomplete(why, last, facts),
        (Status::Error | Status::Retryable, Some(last)) => error(last),
    };
    Some(match facts.retries.pending {
        Some(retry) => format!("it was stopped while it retried a request ({retry}); {reason}"),
        None => reason,
    })
}

fn no_result(facts: &Facts) -> &'static str {
    if facts.results.since_last == SinceResult::Damage {
        "there is no result, and the last event is cut off or is not valid JSON"
    } else {
        "there is no result; claude was stopped, or its output was cut off"
    }
}

fn incomplete(why: Why, last: &TurnOutcome, facts: &Facts) -> String {
    let result = &last.result;
    match why {
        Why::NoResult => no_result(facts).into(),
        Why::DamageAfterResult => {
            "an event after the last result is cut off or is not valid JSON".into()
        }
        Why::ConversationWentOn => {
            "the run went on after its last result, and was stopped before the next".into()
        }
        Why::CompactionNeverEnded => {
            "a compaction began after the last result, and never ended".into()
        }
        Why::ResultStillOwed => "the newest turn has no result; the output was cut off".into(),
        Why::CliStoppedEarly => format!(
            "the run stopped early, with terminal_reason {}",
            result.terminal_reason.as_deref().unwrap_or_default()
        ),
        Why::ModelStoppedEarly => format!(
            "the model stopped before its final reply was done, with stop_reason {}",
            result.stop_reason.as_deref().unwrap_or_default()
        ),
        Why::PromptStillQueued => "a prompt was still waiting at the last result".into(),
        Why::CommandGaveNoReport => format!(
            "the command's subagent ended without a report. The CLI said: {}",
            result.text.trim()
        ),
        Why::OnlyOpensResumedRun => {
            "the last result only opens a resumed run, which was stopped before it answered".into()
        }
        Why::SubagentUnheard => format!(
            "the model never heard how its {} subagent ended; give it more time",
            unheard_type(facts)
        ),
    }
}

fn unheard_type(facts: &Facts) -> &str {
    let unheard = facts.tasks.all().filter(|task| task.is_unheard());
    unheard
        .filter_map(Task::subagent_type)
        .min()
        .unwrap_or("background")
}

/// In the CLI's words.
fn error(last: &TurnOutcome) -> String {
    let result = &last.result;
    if !result.errors.is_empty() {
        return result.errors.join("; ");
    }
    if !result.text.is_empty() {
        return result.text.to_string();
    }
    if let Some(words) = &last.turn.blocked
        && !words.is_empty()
    {
        return words.clone();
    }
    match result.subtype.as_deref() {
        None | Some("success") => "the CLI gave no reason".into(),
        Some(subtype) => subtype.into(),
    }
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
        &last.turn.reply_error,
    ];
    let says_nothing =
        |name: &str| matches!(name, "success" | "completed" | "api_error" | "unknown");
    names
        .into_iter()
        .flatten()
        .find(|name| !says_nothing(name))
        .cloned()
}
