//! What kind of error a result is, and above all whether waiting may cure it.

use crate::claude::api::RateLimit;
use crate::claude::phrases;
use crate::claude::turn_result::{TurnResult, Unchecked};
use crate::run::ClosedTurn;

pub fn is_retryable(error: &ClosedTurn) -> bool {
    if is_remark_on_cut_reply(error) {
        return false;
    }
    if let Some(unchecked) = unchecked_calls(&error.result) {
        return unchecked == Unchecked::Outage;
    }
    may_start_later(&error.result) || (!is_permanent(error) && is_transient(error))
}

/// Whether the result's text is only what the model said after a safety check cut its reply.
pub fn is_remark_on_cut_reply(error: &ClosedTurn) -> bool {
    error.signs.cut_by_safety_check && !error.result.flagged_error
}

/// Returns why auto mode could not check calls, where that is all that made this result an error.
pub fn unchecked_calls(error: &TurnResult) -> Option<Unchecked> {
    if error.subtype.as_deref() != Some("success") || error.api_error_status.is_some() {
        return None;
    }
    error.unchecked_calls
}

fn may_start_later(error: &TurnResult) -> bool {
    matches!(
        error.startup_failure.as_deref(),
        Some("org_config_required_unavailable" | "worktree_unverified")
    )
}

/// Returns the error's text if the CLI wrote it. Where the only fault is that auto mode could not
/// check some calls, the text is the model's answer, which may merely discuss an error.
fn cli_text(error: &TurnResult) -> &str {
    match unchecked_calls(error) {
        Some(_) => "",
        None => &error.text,
    }
}

/// Returns the error's HTTP status, which a failed slash command gives only in its text.
pub fn http_status(error: &TurnResult) -> Option<u64> {
    error
        .api_error_status
        .or_else(|| phrases::api_status(cli_text(error)))
}

/// Returns when an old CLI's text says that its usage limit ends.
pub fn stated_reset(error: &TurnResult) -> Option<u64> {
    phrases::limit_reset(cli_text(error))
}

/// Whether an error will recur tomorrow, though it comes with a 429 or a network failure.
fn is_permanent(error: &ClosedTurn) -> bool {
    let subtype = error.result.subtype.as_deref().unwrap_or_default();
    subtype.starts_with("error_max_")
        || is_certificate_fault(&error.result)
        || is_out_of_money(error)
}

pub fn is_certificate_fault(error: &TurnResult) -> bool {
    let api_error = error.api_error.as_deref().unwrap_or_default();
    api_error.starts_with("tls_") || phrases::names_certificate(&error.text)
}

pub fn is_out_of_money(error: &ClosedTurn) -> bool {
    let ClosedTurn { result, signs, .. } = error;
    let api_error = result.api_error.as_deref().unwrap_or_default();
    let resets_at = stated_reset(result).or(signs.limit.and_then(RateLimit::blocks_until));
    api_error.ends_with("credits_required")
        || signs.needs_credits
        || signs.limit.is_some_and(|limit| limit.never_resets)
        || (phrases::says_money_is_spent(&result.text) && resets_at.is_none())
}

fn is_transient(error: &ClosedTurn) -> bool {
    let reply_error = error.signs.reply_error.as_deref();
    let http_status = http_status(&error.result);
    matches!(http_status, Some(408 | 409 | 429 | 500..=599))
        || matches!(
            reply_error,
            Some("rate_limit" | "overloaded" | "server_error")
        )
        || error.signs.limit.is_some_and(|limit| limit.blocks)
        || (http_status.is_none() && names_transient_error(&error.result))
}

fn names_transient_error(error: &TurnResult) -> bool {
    matches!(
        error.api_error.as_deref(),
        Some("connection_failed" | "request_timeout")
    ) || phrases::is_transient_error(&error.text)
}

#[cfg(test)]
mod tests {
    use ordered_json::{Value, json};

    use crate::report::{Status, status};
    use crate::support::events::*;
    use crate::unit::facts_of;

    fn is_retryable(events: &[Value]) -> bool {
        match status(&facts_of(events), &[]) {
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

    fn unchecked(reasons: &[&str], text: &str) -> Value {
        let entries = reasons
            .iter()
            .map(|reason| json!({"auto_mode_unchecked": reason}));
        let list = Vec::from_iter(entries.chain([json!({"tool_name": "Write"})]));
        with(error(text), json!({"permission_denials": list}))
    }

    #[test]
    fn unchecked_calls_may_pass_only_if_each_got_no_verdict_whatever_the_model_says() {
        assert!(is_retryable(&[unchecked(
            &["no_verdict"; 2],
            "A certificate."
        )]));
        assert!(!is_retryable(&[unchecked(
            &["no_verdict", "new"],
            "API Error: 503"
        )]));
    }

    #[test]
    fn another_error_beside_unchecked_calls_is_judged_by_itself() {
        for other in [
            json!({"api_error_status": 401}),
            json!({"subtype": "error_max_turns"}),
        ] {
            assert!(!is_retryable(&[with(
                unchecked(&["no_verdict"], ""),
                other
            )]));
        }
    }

    #[test]
    fn two_failures_to_start_may_pass() {
        let retryable =
            |name| is_retryable(&[with(error(""), json!({"startup_failure_reason": name}))]);
        let names = [
            "org_config_required_unavailable",
            "worktree_unverified",
            "new",
        ];
        assert_eq!(names.map(retryable), [true, true, false]);
    }

    #[test]
    fn a_permanent_cause_outweighs_a_limit() {
        let limit = rate_limit("rejected");
        assert!(is_retryable(&[init(), limit.clone(), error("no")]));
        assert!(!is_retryable(&[init(), limit, error("Bad certificate")]));
    }
}
