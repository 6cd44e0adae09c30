//! Slash commands and compactions, whose results are clean successes however they went.

use ordered_json::{Value, json};

use crate::events::*;
use crate::harness::{exit, on_events, on_fixture};

fn compaction(ended: &str) -> Value {
    system("status", json!({"compact_result": ended}))
}

fn answered_by(command: &str, text: &str) -> Value {
    with(
        result(text),
        json!({"local_command": command, "stop_reason": null}),
    )
}

#[test]
fn a_failed_commands_words_count_unless_they_are_the_models() {
    for text in [
        "Shell command failed for pattern \"!`a`\": no",
        "Shell command permission check failed for pattern \"!`a`\": no",
        "Error during compaction: no",
    ] {
        assert_eq!(exit(&[answered_by("other", text)]), 3, "{text}");
        assert_eq!(exit(&[result(text)]), 0, "{text}");
    }
}

#[test]
fn a_failed_compaction_fails_only_the_command_that_asked_for_it() {
    let failed = compaction("failed");
    let command = answered_by("compact", "");
    for (events, code) in [
        (vec![failed.clone(), init(), command.clone()], 3),
        // The turn before it was killed.
        (
            vec![init(), says("a"), failed.clone(), init(), command.clone()],
            3,
        ),
        (
            vec![
                failed.clone(),
                compaction("success"),
                init(),
                command.clone(),
            ],
            0,
        ),
        (
            vec![init(), failed.clone(), result("a"), init(), command],
            0,
        ),
        (vec![init(), failed, says("a"), result("a")], 0),
    ] {
        assert_eq!(exit(&events), code, "{events:?}");
    }
}

#[test]
fn a_compaction_after_the_last_result_must_succeed() {
    let running = system("status", json!({"status": "compacting"}));
    let idle = system("status", json!({}));
    let code = |ended| {
        exit(&[
            result("a"),
            running.clone(),
            compaction(ended),
            idle.clone(),
        ])
    };
    assert_eq!(["success", "failed"].map(code), [0, 4]);
}

#[test]
fn the_end_of_a_compaction_ends_its_retries() {
    let ran = on_fixture("", "2.1.358/auto-compaction-fails-then-killed");
    assert!(ran.code == 4 && !ran.stderr.contains("retried"), "{ran}");

    let retry = system("api_retry", json!({"error_status": 529}));
    let blames_retry = |next| {
        on_events("", &[init(), retry.clone(), next])
            .stderr
            .contains("529")
    };
    let after = [compaction("success"), system("status", json!({}))];
    assert_eq!(after.map(blames_retry), [false, true]);
}
