//! Why a result is an error, in the CLI's words as far as they are safe to quote, and what to try.

use super::error_kind;
use crate::claude::turn_result::TurnResult;
use crate::claude::{phrases, secrets};
use crate::common::excerpt::shorten;
use crate::common::message::{Hint, Message};
use crate::run::{ClosedTurn, Facts};

pub(super) const RESUME: &str = "claude --resume carries on";

/// Whether a reason may quote a hook, a slash command's preamble, or a server that refused a key.
/// People paste reasons into pull requests, so only the trace does.
#[derive(Clone, Copy, PartialEq)]
pub enum Secrets {
    Shown,
    Withheld,
}

pub(super) fn describe(error: &ClosedTurn, facts: &Facts, secrets: Secrets) -> Message {
    if error_kind::is_remark_on_cut_reply(error) {
        return Message::new("a safety check cut the reply, and the model only remarked on that");
    }
    let (text, field) = error_text(error);
    let opening = match secrets {
        Secrets::Shown => None,
        Secrets::Withheld if error.signs.hook_blocked_prompt => {
            Some(secrets::opening_of_hook_error(&text).unwrap_or("a hook blocked the prompt"))
        }
        Secrets::Withheld => secrets::opening_before_secret(&text),
    };
    let Some(opening) = opening else {
        return Message::default().quoting(text);
    };
    // The field `event` holds only the last result.
    let is_last = facts
        .results
        .last
        .as_ref()
        .is_some_and(ClosedTurn::is_error);
    let option = match field {
        Some(field) if is_last => format!("--get event.{field}"),
        _ => "--trace".into(),
    };
    Message::default()
        .quoting(opening)
        .point_to(option, "shows the rest, which may hold secrets")
}

pub(super) fn was_interrupted(result: &TurnResult) -> bool {
    let terminal_reason = result.terminal_reason.as_deref();
    terminal_reason.is_some_and(|reason| reason.starts_with("aborted"))
}

pub(super) fn interruption(result: &TurnResult) -> String {
    let terminal_reason = result.terminal_reason.as_deref().unwrap_or_default();
    format!("the run was interrupted ({})", shorten(terminal_reason))
}

/// Returns what the CLI says of an error, and the field of the result that holds it, if one does.
fn error_text(error: &ClosedTurn) -> (String, Option<&'static str>) {
    let result = &error.result;
    let mut errors = result.errors.clone();
    errors.retain(|error| !phrases::is_internal_diagnostic(error));
    if was_interrupted(result) {
        errors.insert(0, interruption(result));
    }
    if !errors.is_empty() {
        return (errors.join("; "), Some("errors"));
    }
    for (words, field) in [
        (Some(result.text.as_str()), Some("result")),
        (error.signs.blocked.as_deref(), None),
        (error.slash_compact_error(), None),
    ] {
        if let Some(words) = words.filter(|words| !words.is_empty()) {
            return (phrases::without_blocked_prompt(words).into(), field);
        }
    }
    match result.subtype.as_deref() {
        None | Some("success") => ("the CLI gave no reason".into(), None),
        Some(subtype) => (subtype.into(), None),
    }
}

/// What to try after an error that waiting will not cure.
pub(super) fn remedy(error: &ClosedTurn) -> Hint {
    let advice = match error.result.subtype.as_deref() {
        Some("error_max_turns") => "raise claude's --max-turns",
        Some("error_max_budget_usd") => "raise claude's --max-budget-usd",
        Some("error_max_structured_output_retries") => "simplify claude's --json-schema",
        _ if was_interrupted(&error.result) => RESUME,
        _ if error_kind::unchecked_calls(&error.result).is_some() => {
            "choose another --permission-mode for claude"
        }
        _ if error_kind::is_out_of_money(error) => "add credit, or raise the account's limit",
        _ if error_kind::is_certificate_fault(&error.result) => {
            "check the certificate, or name its issuer in NODE_EXTRA_CA_CERTS"
        }
        _ if is_login_fault(error) => "check claude's login or API key",
        _ if error.signs.cut_by_safety_check => "reword the prompt",
        _ if error.model_refused() => "the model refused, so reword the prompt",
        _ if error.slash_compact_error().is_some() => {
            "the compaction failed, so run /compact again"
        }
        _ if error.result.slash_kind.is_some() => "check the slash command or skill",
        _ if error.signs.blocked.is_some() => "check the prompt, and any hook that reads it",
        _ => {
            return Hint::Pointer {
                option: "--trace".into(),
                does: "shows what led to it",
            };
        }
    };
    Hint::Advice(advice.into())
}

fn is_login_fault(error: &ClosedTurn) -> bool {
    error_kind::http_status(&error.result) == Some(401)
        || error.signs.reply_error.as_deref() == Some("authentication_failed")
}
