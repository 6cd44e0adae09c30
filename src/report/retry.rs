//! Whether waiting may cure an error.

use crate::claude::api::RateLimit;
use crate::claude::phrases;
use crate::claude::turn_end::TurnEnd;
use crate::run::TurnOutcome;

pub fn is_retryable(error: &TurnOutcome) -> bool {
    !is_permanent(error) && may_pass(error)
}

/// A failed slash command gives its status only in its text.
pub fn http_status(error: &TurnEnd) -> Option<u64> {
    error
        .api_error_status
        .or_else(|| phrases::api_status(&error.text))
}

/// When an old CLI's text says that its usage limit ends.
pub fn stated_reset(error: &TurnEnd) -> Option<u64> {
    phrases::limit_reset(&error.text)
}

/// These come with a 429 or a network error, and still fail the same way tomorrow.
fn is_permanent(error: &TurnOutcome) -> bool {
    let subtype = error.result.subtype.as_deref().unwrap_or_default();
    subtype.starts_with("error_max_")
        || is_certificate_fault(&error.result)
        || is_out_of_money(error)
}

pub fn is_certificate_fault(error: &TurnEnd) -> bool {
    let api_error = error.api_error.as_deref().unwrap_or_default();
    api_error.starts_with("tls_") || phrases::names_certificate(&error.text)
}

pub fn is_out_of_money(error: &TurnOutcome) -> bool {
    let TurnOutcome { result, turn, .. } = error;
    let api_error = result.api_error.as_deref().unwrap_or_default();
    let resets_at = stated_reset(result).or(turn.limit.and_then(RateLimit::blocks_until));
    api_error.ends_with("credits_required")
        || turn.needs_credits
        || turn.limit.is_some_and(|limit| limit.never_resets)
        || (phrases::says_money_is_spent(&result.text) && resets_at.is_none())
}

fn may_pass(error: &TurnOutcome) -> bool {
    let reply_error = error.turn.reply_error.as_deref();
    let http_status = http_status(&error.result);
    matches!(http_status, Some(408 | 409 | 429 | 500..=599))
        || matches!(
            reply_error,
            Some("rate_limit" | "overloaded" | "server_error")
        )
        || error.turn.limit.is_some_and(|limit| limit.blocks)
        || (http_status.is_none() && names_passing_trouble(&error.result))
}

fn names_passing_trouble(error: &TurnEnd) -> bool {
    matches!(
        error.api_error.as_deref(),
        Some("connection_failed" | "request_timeout")
    ) || phrases::is_passing_trouble(&error.text)
}

#[cfg(test)]
mod tests {
    use ordered_json::{Value, json};

    use crate::report::{Status, status};
    use crate::support::events::*;
    use crate::unit::facts_of;

    fn is_retryable(events: &[Value]) -> bool {
        match status(&facts_of(events)) {
            Status::Retryable => true,
            Status::Error => false,
            other => panic!("{other:?} is no error"),
        }
    }

    fn with_status(http_status: u64, text: &str) -> Value {
        with(error(text), json!({"api_error_status": http_status}))
    }

    #[test]
    fn only_some_http_statuses_may_pass() {
        let retryable = |http_status| is_retryable(&[with_status(http_status, "no")]);
        assert_eq!([408, 409, 429, 500, 599].map(retryable), [true; 5]);
        assert_eq!([400, 401, 407, 410, 499, 600].map(retryable), [false; 6]);
    }

    #[test]
    fn words_count_only_where_there_is_no_status() {
        let text = "API Error: Connection refused";
        assert!(is_retryable(&[error(text)]));
        assert!(!is_retryable(&[with_status(403, text)]));
    }

    #[test]
    fn a_permanent_cause_outweighs_a_limit() {
        let limit = rate_limit("rejected");
        assert!(is_retryable(&[init(), limit.clone(), error("no")]));
        assert!(!is_retryable(&[init(), limit, error("Bad certificate")]));
    }
}
