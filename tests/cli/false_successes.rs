//! Runs whose last result is a clean success, though the work failed or was not done.

use ordered_json::{Value, json};

use crate::events::*;
use crate::fixtures;
use crate::harness::{exit, on_events, on_fixture, run};

#[test]
fn waiting_for_a_command_is_incomplete_and_the_reason_names_ignore() {
    for name in [
        "2.1.358/terminated-awaiting-command",
        "2.1.358/skill-awaits-command",
    ] {
        let ran = on_fixture("", name);
        assert_eq!(
            (ran.outcome(), ran.stderr.lines().count()),
            ((4, ""), 1),
            "{ran}"
        );
        assert!(ran.stderr.contains("--ignore task-unfinished"), "{ran}");
    }
    let stopped_on_purpose = on_fixture("", "2.1.358/skill-stops-command");
    assert_eq!(stopped_on_purpose.outcome(), (0, "No faults.\n"));
}

#[test]
fn a_remark_on_a_task_does_not_undo_a_failed_prompt() {
    let ran = on_fixture("-g cause,reason", "2.1.358/max-turns-then-shell");
    assert_eq!(
        ran.outcome(),
        (3, "error_max_turns\tReached maximum number of turns (2)\n")
    );

    let overloaded = with(error("API Error: 529"), json!({"api_error_status": 529}));
    let remark = with(
        result("ok"),
        json!({"origin": {"kind": "task-notification"}}),
    );
    let mut events = vec![init(), overloaded, init(), says("ok"), remark];
    assert_eq!(
        on_events("-g api_error_status", &events).outcome(),
        (5, "529\n")
    );
    events.extend([init(), says("a new prompt"), result("a new prompt")]);
    assert_eq!(exit(&events), 0);
}

#[test]
fn a_reply_that_a_safety_check_cut_is_an_error_unless_work_followed() {
    let ran = on_fixture("", "2.1.358/refusal-then-reply");
    assert!(
        ran.outcome() == (3, "") && ran.stderr.contains("safety check"),
        "{ran}"
    );
    assert_eq!(on_fixture("", "2.1.358/refusal-then-work").code, 0);
}

#[test]
fn a_cut_reply_counts_for_its_own_turn_when_its_result_is_held_back() {
    let held_back = |origin: Value| {
        let cut = with(nudge("Stopped."), json!({"refusal_retry": true}));
        let last = with(result("ok"), json!({"origin": origin}));
        exit(&[
            init(),
            cut,
            says("I cannot."),
            init(),
            says("ok"),
            result("I cannot."),
            last,
        ])
    };
    assert_eq!(held_back(json!({"kind": "task-notification"})), 3);
    assert_eq!(held_back(Value::Null), 0);
}

#[test]
fn the_clis_placeholder_is_no_answer() {
    let ran = on_fixture("", "reported/placeholder-for-a-reply");
    assert!(
        ran.outcome() == (4, "") && ran.stderr.contains("placeholder"),
        "{ran}"
    );
}

#[test]
fn a_code_review_that_reached_no_model_failed() {
    let review = json!({"local_command": "code_review", "modelUsage": {}, "stop_reason": null});
    assert_eq!(
        exit(&[with(result("Credit balance is too low"), review)]),
        3
    );
}

#[test]
fn a_type_that_is_denied_in_a_workflow_is_one_denial() {
    let mut events = fixtures::events("2.1.358/workflow-type-denied");
    let progress = events
        .iter()
        .position(|event| event["workflow_progress"].is_array())
        .unwrap();
    events.insert(progress, events[progress].clone());
    let ran = on_events("-g denied_tools --require-no-denials", &events);
    assert_eq!(ran.outcome(), (1, "{\"Agent\":1}\n"));
    assert_eq!(
        on_events("-q --require-no-denials --forbid Explore", &events).code,
        0
    );
}

#[test]
fn a_nested_request_for_a_subagent_leaves_denials_in_doubt_unless_it_is_forwarded() {
    let ran = on_fixture(
        "-g denials,turns --require-no-denials",
        "2.1.358/nested-type-denied",
    );
    assert_eq!(ran.outcome(), (1, "null\t2\n"));
    assert!(ran.stderr.contains("--forward-subagent-text"), "{ran}");
    let forwarded = on_fixture("-g denials", "2.1.358/nested-type-denied-forwarded");
    assert_eq!(forwarded.outcome(), (0, "1\n"));
}

#[test]
fn a_run_appended_as_utf8_to_a_utf16_log_does_not_vanish() {
    let utf16 = |to_bytes: fn(u16) -> [u8; 2], mark: &str| {
        let text = mark.to_string() + str::from_utf8(&fixtures::bytes("2.1.302/plain")).unwrap();
        Vec::from_iter(text.encode_utf16().flat_map(to_bytes))
    };
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        for prefix in ["", "1 ", "12 "] {
            let appended = [prefix.as_bytes(), &fixtures::bytes("2.1.302/fork")].concat();
            let log = [utf16(to_bytes, "\u{feff}"), appended].concat();
            let ran = run("", &log);
            assert!(
                ran.code == 4 && ran.stderr.contains("another encoding"),
                "{ran}"
            );
            let longer = [log, utf16(to_bytes, "")].concat();
            assert_ne!(run("--forbid fork", &longer).code, 0);
        }
    }
}
