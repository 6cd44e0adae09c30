//! Whether a result is an error, and whether waiting may cure it.

use crate::claude::event::TurnResult;
use crate::claude::phrases;

/// What a turn's other events say about its result.
#[derive(Default)]
pub struct Marks {
    /// The prompt never reached the model; with the CLI's words, where the result will not have them.
    pub blocked: Option<String>,
    /// The subagent that runs a slash command.
    pub command_task: Option<String>,
    pub command_failed: bool,
    /// The latest `error` of a main-thread message.
    pub reply_error: Option<String>,
    pub limit_blocks: bool,
    pub needs_credits: bool,
}

pub struct Failure {
    pub retryable: bool,
    pub api_status: Option<u64>,
    pub reason: String,
}

impl Failure {
    pub fn of(result: &TurnResult, marks: &Marks, held_back: bool) -> Option<Self> {
        let is_error = result.flagged_error
            || result.stop_reason.as_deref() == Some("refusal")
            || (result.stop_reason.is_none() && phrases::is_failed_command(&result.text))
            || (result.is_local_command && marks.command_failed)
            || (marks.blocked.is_some() && !held_back);
        is_error.then(|| {
            let api_status = result
                .api_error_status
                .or_else(|| phrases::api_status(&result.text));
            let retryable = !is_permanent(result, marks) && may_pass(result, marks, api_status);
            Self {
                retryable,
                api_status,
                reason: reason(result, marks),
            }
        })
    }
}

fn is_permanent(result: &TurnResult, marks: &Marks) -> bool {
    let api_error = result.api_error.as_deref().unwrap_or_default();
    result
        .subtype
        .as_ref()
        .is_some_and(|subtype| subtype.starts_with("error_max_"))
        || api_error.starts_with("tls_")
        || api_error.ends_with("credits_required")
        || marks.needs_credits
        || phrases::names_certificate(&result.text)
}

fn may_pass(result: &TurnResult, marks: &Marks, api_status: Option<u64>) -> bool {
    let network_failed = matches!(
        result.api_error.as_deref(),
        Some("connection_failed" | "request_timeout")
    );
    matches!(api_status, Some(408 | 409 | 429 | 500..=599))
        || matches!(
            marks.reply_error.as_deref(),
            Some("rate_limit" | "overloaded" | "server_error")
        )
        || marks.limit_blocks
        || (result.api_error_status.is_none()
            && (network_failed || phrases::is_passing_trouble(&result.text)))
}

/// In the CLI's words.
fn reason(result: &TurnResult, marks: &Marks) -> String {
    let subtype = result
        .subtype
        .as_deref()
        .filter(|subtype| *subtype != "success");
    let errors = result.errors.join("; ");
    let words = [
        Some(errors.as_str()),
        Some(&result.text),
        marks.blocked.as_deref(),
        subtype,
    ];
    words
        .into_iter()
        .flatten()
        .find(|words| !words.is_empty())
        .unwrap_or("the CLI gave no reason")
        .into()
}
