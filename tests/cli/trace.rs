//! `--trace`, as it reads in a log. `terminal.rs` has its colours and wrapping.

use ordered_json::{Value, json};

use crate::events::*;
use crate::fixtures;
use crate::harness::{on_events, on_fixture, snapshot, snapshot_cases};

#[test]
fn recordings() {
    let names = [
        "2.1.358/workday",
        "2.1.358/fork-and-fresh",
        "2.1.358/denied-commands",
        "2.1.358/fallback-model",
        "2.1.358/compacted",
        "2.1.358/fork-then-clear",
        "2.1.358/skill-usage-limit",
        "denied-by-hook",
        "denied-in-fork",
    ];
    snapshot_cases("trace", &names.map(|name| (name, "--trace")));
}

#[test]
fn watching_changes_no_report() {
    for name in fixtures::names() {
        assert_eq!(
            on_fixture("-j --trace", &name).outcome(),
            on_fixture("-j", &name).outcome(),
            "{name}"
        );
    }
}

/// The trace of `events`, which are stamped ten seconds apart.
fn trace(events: &[Value]) -> String {
    let stamp = |at: usize| json!({"timestamp": format!("2026-01-01T00:{:02}:{:02}Z", at / 6, at % 6 * 10)});
    let stamped = Vec::from_iter(
        events
            .iter()
            .enumerate()
            .map(|(at, event)| with(event.clone(), stamp(at))),
    );
    on_events("-q --trace", &stamped).stderr
}

#[test]
fn what_is_cut_and_what_is_left_out() {
    let long_error = format!("Exit code 1\n\n{}\nthree\nfour\nfive", "e".repeat(300));
    let shown = trace(&[
        with(init(), json!({"cwd": "/app"})),
        calls(
            "c1",
            "Bash",
            json!({"command": format!("cd src\n{}", "x".repeat(300))}),
        ),
        calls(
            "c2",
            "Edit",
            json!({"file_path": "/app/a.py", "old_string": "SECRET"}),
        ),
        calls("c3", "Read", json!({"file_path": "/apple/b.py"})),
        tool_result("c3", false, "SECRET"),
        tool_result("c1", true, &long_error),
        tool_result(
            "c2",
            true,
            "<tool_use_error>String not found.\nString: SECRET</tool_use_error>",
        ),
        says("A list:\n\n\tindented"),
    ]);
    assert!(!shown.contains("SECRET"), "{shown}");
    snapshot("trace-cuts", &shown);
}

#[test]
fn text_from_the_stream_stays_text() {
    let hostile = "a\n::error::b\r::warning::c ##[error]d ##vso[e] ##teamcity[f] \x1b[31m\u{9b}\u{2028}\n0:00 end ok";
    let shown = trace(&[
        with(init(), json!({"model": hostile})),
        says(hostile),
        calls("c1", hostile, json!({"command": hostile})),
        tool_result("c1", true, hostile),
        task(
            "t1",
            "local_agent",
            json!({"tool_use_id": "c2", "subagent_type": hostile, "description": hostile}),
        ),
        child_of("c2", says(hostile)),
        system(
            "permission_denied",
            json!({"tool_use_id": "c3", "tool_name": hostile, "message": hostile}),
        ),
        system(
            "model_fallback",
            json!({"fallback_model": hostile, "session_id": hostile}),
        ),
    ]);
    for line in shown
        .lines()
        .filter(|line| !line.starts_with("cc-last-result: "))
    {
        let is_entry =
            line.starts_with(|c: char| c.is_ascii_digit()) && !line.starts_with("0:00 end");
        assert!(
            is_entry || line.trim_start().starts_with(['>', '|']),
            "{line}"
        );
    }
    let commands = [
        "##[",
        "##vso[",
        "##teamcity[",
        "\x1b",
        "\r",
        "\u{9b}",
        "\u{2028}",
    ];
    assert!(
        shown.contains("::error::b") && !commands.iter().any(|command| shown.contains(command)),
        "{shown}"
    );
}
