//! Whether a result is an error, and whether waiting may cure it.

use std::rc::Rc;

use crate::stream::event::TurnResult;

const API_ERROR: &str = "API Error";

/// What a turn's other events say about its result.
#[derive(Clone, Copy, Default)]
pub struct Marks {
    pub prompt_blocked: bool,
    pub reply_rate_limited: bool,
    pub limit_rejected: bool,
}

#[derive(Clone, Copy)]
pub struct Failure {
    pub retryable: bool,
    pub api_status: Option<u64>,
}

impl Failure {
    pub fn of(result: &TurnResult, marks: Marks) -> Option<Self> {
        let api_error = result.text.as_deref().and_then(|text| text.strip_prefix(API_ERROR));
        // A slash command that failed is a clean success in every other way.
        let command_failed = api_error.is_some() && !result.has_stop_reason;
        (result.flagged_error || command_failed || marks.prompt_blocked).then(|| {
            let statuses = [result.api_error_status, api_error.and_then(status_in)];
            let temporary = statuses.iter().any(|status| matches!(status, Some(429 | 500..=599)));
            Self {
                retryable: temporary || marks.reply_rate_limited || marks.limit_rejected,
                api_status: statuses[0].or(statuses[1]),
            }
        })
    }
}

/// The HTTP status in what follows "API Error": `: 429 {…}`, `: Request rejected (429)` or
/// `: Repeated 529 Overloaded errors`. A number elsewhere in a sentence is a size or a limit.
fn status_in(message: &str) -> Option<u64> {
    message.char_indices().find_map(|(at, _)| {
        let (before, rest) = message.split_at(at);
        let introduced = before == " " || [": ", "(", "Repeated "].iter().any(|lead| before.ends_with(lead));
        let (digits, after) = rest.split_at_checked(3).filter(|_| introduced)?;
        digits.parse().ok().filter(|status| (100..600).contains(status) && !after.starts_with(char::is_alphanumeric))
    })
}

/// Why a result is an error, in the CLI's words.
pub fn reason(result: TurnResult) -> String {
    let errors = (!result.errors.is_empty()).then(|| result.errors.join("; "));
    let subtype = result.subtype.filter(|subtype| subtype != "success");
    errors.or(result.text.map(Rc::unwrap_or_clone)).or(subtype).unwrap_or_else(|| "the CLI gave no reason".into())
}
