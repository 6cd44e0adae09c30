//! Which results are errors, and what is said of them.

use ordered_json::json;

use crate::events::*;
use crate::harness::{exit, on_events, on_fixture, report};

#[test]
fn an_odd_is_error_or_subtype_is_an_error() {
    for odd in [
        json!({"is_error": null}),
        json!({"is_error": "false"}),
        json!({"subtype": 0}),
        json!({"subtype": "new"}),
    ] {
        assert_eq!(exit(&[with(result("hi"), odd.clone())]), 3, "{odd}");
    }
}

#[test]
fn the_model_may_write_about_an_api_error() {
    assert_eq!(exit(&[result("API Error: 500 is what the log says")]), 0);
    assert_eq!(
        exit(&[with(result("API Error: 500"), json!({"stop_reason": null}))]),
        5
    );
}

#[test]
fn a_hook_blocks_the_prompt_only_before_a_reply() {
    let stop = system("informational", json!({"prevent_continuation": true}));
    assert_eq!(exit(&[init(), stop.clone(), result("blocked")]), 3);
    assert_eq!(exit(&[init(), says("hi"), stop.clone(), result("hi")]), 0);
    assert_eq!(
        exit(&[
            init(),
            stop,
            result("blocked"),
            init(),
            says("hi"),
            result("hi")
        ]),
        0
    );
}

#[test]
fn the_cause_is_of_the_last_results_own_turn() {
    let failed = with(synthetic("no"), json!({"error": "server_error"}));
    let held_back = [
        init(),
        says("wait"),
        init(),
        failed,
        result("wait"),
        error("no"),
    ];
    assert_eq!(
        on_events("-g status,cause", &held_back).stdout,
        "retryable\tserver_error\n"
    );
    assert_eq!(
        on_events("-g status,cause", &[&held_back[..], &[init()]].concat()).stdout,
        "incomplete\tnull\n"
    );
}

#[test]
fn a_reason_leaves_out_the_clis_diagnostics_and_a_blocked_prompt() {
    let reason = |name| on_fixture("-g reason", name).stdout;
    assert_eq!(
        reason("interrupted-in-tool"),
        "the run was interrupted (aborted_tools)\n"
    );
    assert!(
        reason("prompt-blocked-by-hook")
            .starts_with("UserPromptSubmit operation blocked by hook (")
    );
    let trace = on_fixture("--trace", "prompt-blocked-by-hook").stderr;
    assert!(
        trace.contains("]: not today\n") && !trace.contains("Original prompt"),
        "{trace}"
    );
    let stop = system(
        "informational",
        json!({"prevent_continuation": true, "content": "Not now."}),
    );
    assert_eq!(
        report(&[init(), stop, result("")])["reason"],
        "a hook blocked the prompt (--trace shows the rest, which may hold secrets)"
    );
}
