//! Which errors waiting may cure, and until when.

use ordered_json::{Value, json};

use crate::events::*;
use crate::harness::{exit, on_events, report};

#[test]
fn only_a_status_in_the_text_makes_it_retryable() {
    for (text, code) in [
        ("API Error: 503 upstream", 5),
        ("API Error: Request rejected (429)", 5),
        ("API Error: Repeated 529 Overloaded errors", 5),
        ("API Error: 400 max_tokens: 500 is too few", 3),
        ("API Error: the reply exceeded the 512 token maximum", 3),
        ("API Error (some.model): 500 upstream", 5),
        ("API Error: 403 connections are not allowed", 3),
        ("API Error: 5000 tokens", 3),
        ("Exit code: 500", 3),
    ] {
        assert_eq!(exit(&[error(text)]), code, "{text}");
    }
}

#[test]
fn a_limit_makes_only_its_own_turn_retryable() {
    let limited = with(
        says("You have hit your limit"),
        json!({"error": "rate_limit"}),
    );
    assert_eq!(exit(&[init(), limited.clone(), error("limit")]), 5);
    assert_eq!(
        exit(&[init(), child_of("c1", limited), error("bad key")]),
        3
    );
    assert_eq!(exit(&[init(), rate_limit("rejected"), error("limit")]), 5);
    assert_eq!(
        exit(&[
            init(),
            rate_limit("rejected"),
            rate_limit("allowed"),
            error("bad key")
        ]),
        3
    );
    assert_eq!(
        exit(&[
            init(),
            rate_limit("rejected"),
            error("limit"),
            init(),
            error("bad key")
        ]),
        3
    );
    assert_eq!(
        exit(&[init(), rate_limit("rejected"), says("hi"), result("hi")]),
        0
    );
}

#[test]
fn resets_at_comes_from_a_rejection() {
    assert_eq!(
        report(&[init(), rate_limit("rejected"), error("limit")])["resets_at"],
        1_800_000_000
    );
    assert_eq!(
        report(&[init(), rate_limit("allowed"), error("bad key")])["resets_at"],
        Value::Null
    );
}

#[test]
fn each_sign_of_passing_trouble_makes_an_error_retryable() {
    for text in [
        "API Error: Unable to CONNECT to API",
        "API Error: The socket was closed",
        "API Error: stream idle timeout",
        "API Error: empty or malformed response",
        "Prompt is too long: compaction failed: API Error: 529 Overloaded",
        "API Error: 409 conflict",
        "API Error: Server error. The response above may be incomplete.",
        "API Error: Stalled before a response was produced",
        "API Error: Unable to connect to port (443)",
        "Request timed out",
        "You've hit your weekly limit",
    ] {
        assert_eq!(exit(&[error(text)]), 5, "{text}");
        assert_eq!(
            exit(&[with(error(text), json!({"api_error_status": 400}))]),
            3,
            "{text}, with a status"
        );
    }
    for fields in [
        json!({"api_error": "connection_failed"}),
        json!({"api_error": "request_timeout"}),
        json!({"api_error_status": 408}),
    ] {
        assert_eq!(exit(&[with(error("no"), fields.clone())]), 5, "{fields}");
    }
    for (name, code) in [("overloaded", 5), ("server_error", 5), ("billing_error", 3)] {
        assert_eq!(
            exit(&[
                init(),
                with(synthetic("no"), json!({"error": name})),
                error("no")
            ]),
            code,
            "{name}"
        );
    }
    assert_eq!(exit(&[error("could not connect the dots")]), 3);
}

#[test]
fn a_permanent_error_outweighs_any_sign_of_passing_trouble() {
    let limited = with(error("no"), json!({"api_error_status": 429}));
    for fields in [
        json!({"subtype": "error_max_budget_usd"}),
        json!({"api_error": "tls_expired"}),
        json!({"api_error": "fast_mode_credits_required"}),
        json!({"result": "Certificate has expired"}),
    ] {
        assert_eq!(
            exit(&[with(limited.clone(), fields.clone())]),
            3,
            "{fields}"
        );
    }
    let mut needs_credits = rate_limit("rejected");
    needs_credits["rate_limit_info"]["errorCode"] = json!("credits_required");
    assert_eq!(exit(&[init(), needs_credits, limited]), 3);
}

#[test]
fn a_limit_does_not_block_an_account_on_overage() {
    let mut on_overage = rate_limit("rejected");
    on_overage["rate_limit_info"]["isUsingOverage"] = json!(true);
    assert_eq!(
        on_events("-g resets_at,status", &[init(), on_overage, error("no")]).outcome(),
        (3, "null\terror\n")
    );
}

#[test]
fn a_reset_time_beyond_the_calendar_is_left_unsaid() {
    let ran = on_events(
        "",
        &[error("Claude AI usage limit reached|18446744073709551615")],
    );
    assert!(
        ran.code == 5 && ran.stderr.contains("if tried later"),
        "{ran}"
    );
}

#[test]
fn a_spend_limit_is_retryable_only_with_a_time_to_reset() {
    let spent = with(
        error("You've hit your Spend Limit"),
        json!({"api_error_status": 429}),
    );
    assert_eq!(exit(&[init(), spent.clone()]), 3);
    assert_eq!(exit(&[init(), rate_limit("rejected"), spent]), 5);
}

#[test]
fn overage_that_is_off_is_permanent_only_if_nothing_resets() {
    for (info, code) in [
        (
            json!({"status": "rejected", "overageDisabledReason": "org"}),
            3,
        ),
        (
            json!({"status": "rejected", "overageDisabledReason": "org", "overageResetsAt": 9}),
            5,
        ),
        (json!({"status": "rejected"}), 5),
        (
            json!({"status": "allowed", "overageDisabledReason": "org"}),
            5,
        ),
    ] {
        let limit = with(rate_limit(""), json!({"rate_limit_info": info}));
        assert_eq!(
            exit(&[init(), limit, error("API Error: 429")]),
            code,
            "{info}"
        );
    }
}

#[test]
fn resets_at_is_of_the_newest_turn_only() {
    let stated = error("Claude AI usage limit reached|1700000000");
    for limited in [
        vec![init(), rate_limit("rejected"), error("limit")],
        vec![init(), stated],
    ] {
        assert!(report(&limited)["resets_at"].is_u64());
        for later in [vec![init()], vec![init(), error("bad key")]] {
            assert_eq!(
                report(&[limited.clone(), later].concat())["resets_at"],
                Value::Null
            );
        }
    }
}
