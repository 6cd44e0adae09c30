//! `--require-passing`.

use ordered_json::{Value, json};

use crate::events::*;
use crate::fixtures;
use crate::harness::{on_events, on_fixture, run, snapshot_cases};

const GATE: &str = "-q --require-passing pytest";

#[test]
fn recordings() {
    let names = [
        "2.1.358/fail-fix-pass",
        "2.1.358/miss-uv",
        "2.1.358/subagent-passes",
        "2.1.358/background-passes",
        "2.1.358/pass-kill-resume",
        "2.1.358/pass-then-denied-variant",
        "2.1.358/version-only",
        "2.1.358/mention-commit",
        "2.1.358/pass-then-edit",
        "2.1.358/pipe-tail",
        "2.1.358/pipefail-tail",
        "2.1.358/real-output-pipe-tail",
        "2.1.358/and-grep",
        "2.1.358/background-pipefail-grep",
        "2.1.358/hook-rewrites-away",
        "2.1.358/subset-after-failure",
        "2.1.358/background-ends-later",
        "2.1.358/monitor-fails",
        "2.1.358/nested-subagent-fails",
        "reported/old-background-command",
        "plain-json.json",
    ];
    snapshot_cases("gate-require-passing", &names.map(|name| (name, GATE)));
}

/// Each step is a command, or `edit PATH`, behind a mark for its end: `+` ok, `-` failed, `!`
/// denied, `?` none.
fn events_of(steps: &[&str]) -> Vec<Value> {
    let mut events = vec![init()];
    for (number, step) in steps.iter().enumerate() {
        let id = &format!("c{number}");
        let (end, work) = step.split_at(1);
        events.push(match work.strip_prefix("edit ") {
            Some(path) => calls(id, "Write", json!({"file_path": path})),
            None => calls(id, "Bash", json!({"command": work})),
        });
        match end {
            "+" => events.push(with(
                tool_result(id, false, ""),
                json!({"tool_use_result": {}}),
            )),
            "-" => events.push(tool_result(id, true, "Exit code 1")),
            "!" => events.push(rejected(id, "no")),
            _ => {}
        }
    }
    events.push(result("hi"));
    events
}

#[track_caller]
fn assert_codes(cases: &[(&[&str], i32)]) {
    for (steps, code) in cases {
        assert_eq!(on_events(GATE, &events_of(steps)).code, *code, "{steps:?}");
    }
}

#[test]
fn the_pass_must_come_after_the_last_edit() {
    assert_codes(&[
        (&["-pytest", "+edit a.py", "+cd api && pytest a.py"], 0),
        (&["+pytest", "+edit a.py"], 1),
        (&["+pytest", "?edit a.py"], 1),
        (
            &["+pytest", "-edit a.py", "!edit a.py", "+edit NOTES.md"],
            0,
        ),
    ]);
}

#[test]
fn a_failure_stands_until_a_pass_that_is_no_narrower() {
    assert_codes(&[
        (&["-pytest a.py b.py", "+uv run pytest -q b.py"], 0),
        (&["-pytest a.py", "-pytest b.py", "+pytest a.py"], 1),
        (&["-pytest", "+pytest -k fast"], 1),
        (&["+pytest", "-pytest a.py"], 1),
        (&["+pytest", "?pytest"], 1),
        (&["-pytest", "+pytest | tail"], 1),
        (
            &["+pytest", "+pytest | tail", "!pytest", "-pytest --help"],
            0,
        ),
    ]);
}

#[test]
fn the_first_of_many_failures_is_not_forgotten() {
    let runs = |end: char| Vec::from_iter((0..50).map(|n| format!("{end}pytest {n}.py")));
    let (failed, passed) = (runs('-'), runs('+'));
    let steps = Vec::from_iter(failed.iter().chain(&passed[1..]).map(String::as_str));
    assert_codes(&[(&steps, 1), (&[&steps[..], &["+pytest"]].concat(), 0)]);
}

#[test]
fn a_forgiven_end_hides_a_status_only_where_the_result_has_no_details() {
    let mut events = events_of(&["+pytest && git diff"]);
    assert_eq!(on_events(GATE, &events).code, 0);
    events[2]["tool_use_result"] = json!("no object");
    assert_eq!(on_events(GATE, &events).code, 1);
}

#[test]
fn a_run_in_the_background_may_pass_in_a_later_turn() {
    let mut events = events_of(&["+pytest"]);
    events.insert(2, task("t1", "local_bash", json!({"tool_use_id": "c0"})));
    assert_eq!(on_events(GATE, &events).code, 1);
    events.extend([notification("t1", "completed"), init(), result("hi")]);
    assert_eq!(on_events(GATE, &events).code, 0);
}

#[test]
fn a_rule_may_name_a_no_run_option_or_have_alternatives() {
    let events = events_of(&["+cargo publish --dry-run"]);
    let code = |rule| on_events(&format!("--require-passing '{rule}'"), &events).code;
    let rules = [
        "cargo publish",
        "cargo publish --dry-run",
        "make or Bash(cargo *--dry-run)",
        "make,cargo publish --dry-run",
    ];
    assert_eq!(rules.map(code), [1, 0, 0, 1]);
}

#[test]
fn only_the_last_session_counts_but_a_gap_in_any_fails() {
    let [passes, nested] = ["2.1.358/fail-fix-pass", "2.1.358/nested-subagent-fails"];
    assert_eq!(run(GATE, &fixtures::log(&[nested, passes])).code, 0);
    assert_eq!(run(GATE, &fixtures::log(&[passes, "plain"])).code, 1);
    let damaged = [&b"{\"type\":\"assistant\",\n"[..], &fixtures::bytes(passes)].concat();
    assert_eq!(run(GATE, &damaged).code, 1);
}

#[test]
fn the_trace_shows_the_output_behind_a_hidden_status_only_for_this_gate() {
    let shows = |args| {
        on_fixture(args, "2.1.358/pipe-tail")
            .stderr
            .contains("1 failed, 2 passed")
    };
    let options = [
        "--trace --require-passing pytest",
        "--trace --require-passing make",
        "--trace",
        GATE,
    ];
    assert_eq!(options.map(shows), [true, false, false, false]);
}
