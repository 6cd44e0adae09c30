//! What old versions of the CLI write differently.

use ordered_json::{Value, json};

use crate::events::*;
use crate::harness::{codes, exit, on_fixture, report};

#[test]
fn a_subagent_whose_call_completed_is_heard_wherever_its_task_starts() {
    let started = task("a1", "local_agent", json!({"tool_use_id": "c1"}));
    let returned = |status| {
        let details = json!({"tool_use_result": {"agentId": "a1", "status": status}});
        with(tool_result("c1", false, ""), details)
    };
    let [completed, launched] = ["completed", "async_launched"].map(returned);
    for (middle, code) in [
        (vec![completed.clone(), started.clone()], 0),
        (vec![started.clone(), completed.clone()], 0),
        (vec![launched, started.clone()], 4),
        // The second start resumes it.
        (vec![started.clone(), completed.clone(), started.clone()], 4),
        (vec![completed, started.clone(), started], 4),
    ] {
        let events = [
            vec![init(), asks_for("c1", "Plan")],
            middle,
            vec![result("hi")],
        ]
        .concat();
        assert_eq!(exit(&events), code, "{events:?}");
    }
    let rows = on_fixture("--calls", "reported/old-agent-starts-after-its-result").stdout;
    assert!(rows.starts_with("Agent\tExplore\tok\t"), "{rows}");
}

#[test]
fn a_result_with_no_origin_is_a_follow_up_if_a_notification_led_to_its_turn() {
    let long = "x".repeat(200);
    let is_displaced = |between: &[Value], last: Value| {
        let events = [
            &[init(), says(&long), result(&long)],
            between,
            &[says("hi"), last],
        ]
        .concat();
        codes(&report(&events)["warnings"]).contains(&"answer-displaced")
    };
    let notified = notification("t1", "completed");
    let woken = [notified.clone(), init()];
    assert!(is_displaced(&woken, result("hi")));
    assert!(!is_displaced(
        &woken,
        with(result("hi"), json!({"result_index": 1}))
    ));
    assert!(!is_displaced(&[init(), notified.clone()], result("hi")));
    assert!(!is_displaced(
        &[slash_task("t1"), notified, init()],
        result("hi")
    ));
}

#[test]
fn two_older_wordings_are_denials() {
    let ran = on_fixture("-g denials", "reported/old-denial-wordings-killed");
    assert_eq!(ran.outcome(), (4, "2\n"));
}
