//! An error's reason leaves out what a hook, a preamble or a gateway said.

use ordered_json::{Value, json};

use crate::events::*;
use crate::fixtures;
use crate::forms;
use crate::harness::{on_fixture, run};

const SECRET: &str = "hunter2";
const RECORDINGS: [(&str, &str); 3] = [
    ("2.1.358/secret-in-hook-error", "blocked by hook"),
    ("2.1.358/secret-in-preamble", "Shell command failed"),
    ("2.1.358/secret-in-401", "API Error: 401"),
];

#[track_caller]
fn assert_withheld(input: &[u8], says: &str) {
    for option in ["-v", "--json", "--markdown"] {
        let ran = run(option, input);
        assert!(ran.stderr.contains(says), "{ran}");
        assert!(!ran.to_string().contains(SECRET), "{ran}");
    }
}

#[test]
fn the_reason_has_the_clis_opening_and_points_to_the_rest() {
    for (name, opening) in RECORDINGS {
        assert_withheld(
            &fixtures::bytes(name),
            &format!("{opening} (--get event.result"),
        );
        assert!(on_fixture("-g event.result", name).stdout.contains(SECRET));
        assert!(on_fixture("--trace", name).stderr.contains(SECRET));
    }
}

#[test]
fn the_same_errors_as_text_output_are_withheld_too() {
    for (name, opening) in RECORDINGS {
        assert_withheld(
            on_fixture("-g event.result", name).stdout.as_bytes(),
            opening,
        );
    }
}

#[test]
fn a_blocked_prompts_result_alone_is_an_error_and_no_answer() {
    let result = on_fixture("--event", "2.1.358/secret-in-hook-error").stdout;
    assert_eq!(run("", result.as_bytes()).outcome(), (3, ""));
    assert_withheld(result.as_bytes(), "blocked by hook");
}

#[test]
fn they_are_withheld_wherever_else_an_error_is_quoted() {
    let withheld = |events: &[Value], says| assert_withheld(&forms::lines(events), says);
    let refused_key = format!("API Error: 403 {SECRET}");
    let listed = json!({"errors": [format!("WorktreeCreate hook failed: {SECRET}")]});
    withheld(
        &[with(error(""), listed)],
        "hook failed (--get event.errors",
    );

    let blocked = system("informational", json!({"prevent_continuation": true}));
    withheld(
        &[init(), blocked, result(SECRET)],
        "a hook blocked the prompt",
    );

    let remark = with(
        result("ok"),
        json!({"origin": {"kind": "task-notification"}}),
    );
    withheld(
        &[init(), error(&refused_key), init(), says("ok"), remark],
        "403 (--trace",
    );

    let refusal = tool_result("c1", true, &refused_key);
    withheld(
        &[
            init(),
            asks_for("c1", "Plan"),
            refusal,
            says("ok"),
            result("ok"),
        ],
        "API Error: 403",
    );
}
