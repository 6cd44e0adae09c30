//! The rules for ok, error, incomplete and retryable that no recording reaches.

use serde_json::{Value, json};

use crate::events::*;
use crate::fixtures;
use crate::harness::{on_events, report, run};

fn exit(events: &[Value]) -> i32 {
    on_events("-q", events).code
}

#[test]
fn an_odd_is_error_or_subtype_is_an_error() {
    for odd in
        [json!({"is_error": null}), json!({"is_error": "false"}), json!({"subtype": 0}), json!({"subtype": "new"})]
    {
        assert_eq!(exit(&[with(result("hi"), odd.clone())]), 3, "{odd}");
    }
}

#[test]
fn other_fields_of_the_wrong_type_are_absent() {
    let odd = json!({"terminal_reason": 3, "num_turns": [], "origin": "x", "subagent_stats": 3, "errors": {}, "modelUsage": 1});
    assert_eq!(on_events("", &[with(result("hi"), odd)]).outcome(), (0, "hi\n"));
}

#[test]
fn the_model_may_write_about_an_api_error() {
    assert_eq!(exit(&[result("API Error: 500 is what the log says")]), 0);
    assert_eq!(exit(&[with(result("API Error: 500"), json!({"stop_reason": null}))]), 5);
}

#[test]
fn only_a_status_in_the_text_makes_it_retryable() {
    for (text, code) in [
        ("API Error: 503 upstream", 5),
        ("API Error: Request rejected (429)", 5),
        ("API Error: Repeated 529 Overloaded errors", 5),
        ("API Error: 400 max_tokens: 500 is too few", 3),
        ("API Error: the reply exceeded the 512 token maximum", 3),
        ("API Error: 5000 tokens", 3),
        ("Exit code: 500", 3),
    ] {
        assert_eq!(exit(&[error(text)]), code, "{text}");
    }
}

#[test]
fn a_limit_makes_only_its_own_turn_retryable() {
    let limited = with(says("You have hit your limit"), json!({"error": "rate_limit"}));
    assert_eq!(exit(&[init(), limited.clone(), error("limit")]), 5);
    assert_eq!(exit(&[init(), child_of("c1", limited), error("bad key")]), 3);
    assert_eq!(exit(&[init(), rate_limit("rejected"), error("limit")]), 5);
    assert_eq!(exit(&[init(), rate_limit("rejected"), rate_limit("allowed"), error("bad key")]), 3);
    assert_eq!(exit(&[init(), rate_limit("rejected"), error("limit"), init(), error("bad key")]), 3);
    assert_eq!(exit(&[init(), rate_limit("rejected"), says("hi"), result("hi")]), 0);
}

#[test]
fn resets_at_comes_from_a_rejection() {
    assert_eq!(report(&[init(), rate_limit("rejected"), error("limit")])["resets_at"], 1_800_000_000);
    assert_eq!(report(&[init(), rate_limit("allowed"), error("bad key")])["resets_at"], Value::Null);
}

#[test]
fn a_hook_blocks_the_prompt_only_before_a_reply() {
    let stop = system("informational", json!({"prevent_continuation": true}));
    assert_eq!(exit(&[init(), stop.clone(), result("blocked")]), 3);
    assert_eq!(exit(&[init(), says("hi"), stop.clone(), result("hi")]), 0);
    assert_eq!(exit(&[init(), stop, result("blocked"), init(), says("hi"), result("hi")]), 0);
}

#[test]
fn only_the_main_thread_can_go_on_after_a_result() {
    let after = |event| exit(&[init(), says("hi"), result("hi"), event]);
    assert_eq!([after(init()), after(says("more")), after(calls("c1", "Bash", json!({})))], [4, 4, 4]);
    assert_eq!([after(child_of("c1", says("late"))), after(tool_result("c1", false, ""))], [0, 0]);
}

#[test]
fn a_result_clears_the_debt_only_if_it_answers_the_newest_turn() {
    let structured = with(result(""), json!({"structured_output": {}}));
    assert_eq!(exit(&[init(), says("wait"), init(), says("done"), result("wait")]), 4);
    assert_eq!(exit(&[init(), says("wait"), init(), says("done"), result("done")]), 0);
    assert_eq!(exit(&[init(), says("wait"), init(), says("done"), error("failed")]), 3);
    assert_eq!(exit(&[init(), says("wait"), init(), says("done"), structured.clone()]), 4);
    assert_eq!(exit(&[init(), says("wait"), init(), structured]), 0);
}

#[test]
fn the_result_that_opens_a_resumed_run_is_not_final() {
    assert_eq!(exit(&[init(), with(result(""), json!({"num_turns": 0, "origin": {"kind": "task-notification"}}))]), 4);
}

#[test]
fn the_model_must_hear_how_a_background_subagent_ended() {
    let run = |fields, middle: &[Value]| {
        exit(&[&[init(), task("t1", "local_agent", fields), says("hi")], middle, &[result("hi")]].concat())
    };
    let to_background = system("task_updated", json!({"task_id": "t1", "patch": {"is_backgrounded": true}}));
    assert_eq!(run(json!({}), &[]), 4);
    assert_eq!(run(json!({}), &[notification("t1", "completed")]), 4);
    assert_eq!(run(json!({}), &[notification("t1", "completed"), says("hi")]), 0);
    assert_eq!(run(json!({}), &[notification("t1", "completed"), says("hi"), task("t1", "local_agent", json!({}))]), 4);
    assert_eq!(run(json!({"ambient": true}), &[]), 0);
    assert_eq!(run(json!({"is_backgrounded": false}), &[]), 0);
    assert_eq!(run(json!({"is_backgrounded": false}), &[to_background]), 4);
}

#[test]
fn an_appended_log_has_the_status_of_its_last_run() {
    let log = |first, second| run("", &[fixtures::bytes(first), fixtures::bytes(second)].concat());
    assert_eq!(log("plain", "killed-in-tool").outcome(), (4, ""));
    assert_eq!(log("killed-awaiting-fork", "plain").outcome(), (0, "Hello.\n"));
    assert_eq!(log("structured", "plain").outcome(), (0, "Hello.\n"));
    assert_eq!(exit(&[init(), result("hi"), system("hook_started", json!({"session_id": "s2"}))]), 4);
}
