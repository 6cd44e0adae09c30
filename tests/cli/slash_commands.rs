//! Slash commands and compactions, whose results are clean successes however they went.

use ordered_json::{Value, json};

use crate::events::*;
use crate::harness::{exit, on_events, on_fixture, report};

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

fn of_slash(text: &str) -> Value {
    with(
        result(text),
        json!({"local_command": "custom", "stop_reason": null, "num_turns": 0}),
    )
}

#[test]
fn a_command_that_never_reached_the_model_is_an_error() {
    for kind in ["failed", "unavailable_headless", "unknown", "disabled"] {
        let outcome = with(
            synthetic("no"),
            json!({"local_command_outcome": {"kind": kind}}),
        );
        assert_eq!(exit(&[init(), outcome, of_slash("no")]), 3, "{kind}");
    }
    assert_eq!(exit(&[init(), of_slash("Unknown skill: audit")]), 3);
    assert_eq!(exit(&[init(), of_slash("Skill \"audit\" is ready")]), 0);
    assert_eq!(
        exit(&[
            init(),
            child_of("c1", nudge("<local-command-stderr>no")),
            of_slash("fine")
        ]),
        0
    );
}

#[test]
fn a_commands_subagent_is_evidence_about_the_turn_that_follows_it() {
    let failed = [
        slash_task("t1"),
        notification("t1", "failed"),
        init(),
        synthetic("no"),
    ];
    let earlier = [init(), says("hi"), result("hi")];
    assert_eq!(
        exit(&[&earlier[..], &failed, &[of_slash("no")]].concat()),
        3
    );
    assert_eq!(
        exit(&[&failed[..], &[of_slash("no"), init(), of_slash("usage")]].concat()),
        0
    );
    let held_back = [&earlier[..2], &failed, &[result("hi")]].concat();
    assert_eq!(exit(&held_back), 4);
    assert_eq!(exit(&[held_back, vec![of_slash("no")]].concat()), 3);
}

#[test]
fn a_command_that_starts_before_the_previous_result_is_judged_alone() {
    let limited = with(synthetic("limit"), json!({"error": "rate_limit"}));
    for (reply, its_result) in [(says("hi"), result("hi")), (limited, error("limit"))] {
        let overlap = [init(), reply, slash_task("t1"), its_result];
        assert_eq!(
            exit(
                &[
                    &overlap[..],
                    &[notification("t1", "failed"), init(), of_slash("no")]
                ]
                .concat()
            ),
            3
        );
    }
}

#[test]
fn a_command_that_fails_within_its_turn_does_not_fail_the_next() {
    let failed = [
        init(),
        slash_task("t1"),
        notification("t1", "failed"),
        of_slash("no"),
    ];
    assert_eq!(exit(&failed), 3);
    assert_eq!(
        exit(&[&failed[..], &[init(), of_slash("usage")]].concat()),
        0
    );
}

#[test]
fn only_a_commands_subagent_can_end_without_a_report() {
    for text in [
        "Command completed",
        "NOTE: this agent stopped at its turn limit",
    ] {
        assert_eq!(
            exit(&[
                slash_task("t1"),
                notification("t1", "completed"),
                init(),
                of_slash(text)
            ]),
            4
        );
        assert_eq!(exit(&[init(), of_slash(text)]), 0);
    }
}

#[test]
fn a_compaction_after_the_last_result_must_end() {
    let status = |status: Value| system("status", json!({"status": status}));
    let compacting = [
        init(),
        says("hi"),
        result("hi"),
        status(json!("compacting")),
    ];
    assert_eq!(exit(&compacting), 4);
    assert_eq!(exit(&[&compacting[..], &[status(Value::Null)]].concat()), 0);
}

#[test]
fn the_turns_own_usage_tells_whether_a_command_reached_the_model() {
    let used = json!({"m": {"inputTokens": 1}});
    for (usage, code) in [
        (json!({"modelUsage": {}}), 3),
        (
            json!({"modelUsage": used, "model_usage_since_last_result": {}}),
            3,
        ),
        (
            json!({"modelUsage": {}, "model_usage_since_last_result": used}),
            0,
        ),
        (json!({"modelUsage": used}), 0),
    ] {
        let of_skill = with(of_slash("text"), usage.clone());
        assert_eq!(exit(&[init(), of_skill.clone()]), code, "{usage}");
        let forked = [
            slash_task("t1"),
            notification("t1", "completed"),
            init(),
            of_skill,
        ];
        assert_eq!(report(&forked)["warnings"], json!([]), "{usage}");
        assert_eq!(exit(&forked), 0, "{usage}");
    }
}
