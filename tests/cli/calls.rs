//! `--calls`.

use ordered_json::{Value, json};

use crate::events::*;
use crate::harness::{on_events, on_fixture, run, snapshot_cases};

#[test]
fn recordings() {
    let names = [
        "2.1.358/listing-edits-and-commit",
        "2.1.358/listing-timeouts-and-background",
        "2.1.358/listing-subagents",
        "2.1.358/rich-day",
        "2.1.358/rewritten-command-denied",
        "2.1.358/skill-starts-agent",
        "2.1.358/sigkill-after-result-then-continue",
        "2.1.100/bg-agent",
        "2.0.77/general-purpose",
        "agent-stopped-on-purpose",
        "plain",
        "background-shell",
        "2.1.358/real-output-pipe-tail",
        "2.1.358/skill-fork-fails",
        "2.1.358/defer-then-resume",
        "reported/old-background-command",
    ];
    snapshot_cases("calls", &names.map(|name| (name, "--calls")));
}

/// These columns of each row, counted from 0, with a space between two and a comma between rows.
fn columns(events: &[Value], wanted: &[usize]) -> String {
    let stdout = on_events("--calls", events).stdout;
    let pick = |row: &str| {
        let cells: Vec<_> = row.split('\t').collect();
        assert_eq!(cells.len(), 9, "{row}");
        Vec::from_iter(wanted.iter().map(|column| cells[*column])).join(" ")
    };
    Vec::from_iter(stdout.lines().map(pick)).join(", ")
}

fn outcomes(events: &[Value]) -> String {
    columns(events, &[1, 2])
}

fn runs(id: &str, command: &str) -> Value {
    calls(id, "Bash", json!({"command": command}))
}

#[test]
fn each_result_goes_to_its_own_call_however_they_are_ordered_or_packed() {
    let mut both = tool_result("c3", false, "");
    let second = tool_result("c1", false, "")["message"]["content"][0].clone();
    both["message"]["content"]
        .as_array_mut()
        .unwrap()
        .push(second);
    let made = ["c1", "c2", "c3", "c4"].map(|id| runs(id, id));
    let events = [&made[..], &[tool_result("c2", true, "no"), both]].concat();
    assert_eq!(outcomes(&events), "c1 ok, c2 failed, c3 ok, c4 unfinished");
}

#[test]
fn calls_that_share_an_id_keep_their_own_outcomes() {
    let events = [
        runs("c1", "a"),
        tool_result("c1", true, "no"),
        runs("c1", "b"),
        child_of("c0", runs("c1", "c")),
        tool_result("c1", false, ""),
        child_of("c0", rejected("c1", "no")),
    ];
    assert_eq!(outcomes(&events), "a failed, b ok, c denied");
}

/// Where a gateway gives two calls of one message the same id, both results go to the second.
#[test]
fn a_success_does_not_cover_a_failure_under_the_same_id() {
    let results = [true, false].map(|is_error| tool_result("c1", is_error, ""));
    let events = [&[runs("c1", "a"), runs("c1", "b")], &results[..]].concat();
    assert_eq!(outcomes(&events), "a unfinished, b failed");
}

#[test]
fn a_call_is_followed_however_many_come_before_its_end() {
    let listed = json!({"permission_denials": [{"tool_use_id": "c3", "tool_name": "Bash"}]});
    let mut events = vec![init()];
    events.extend(["c1", "c2", "c3"].map(|id| runs(id, id)));
    events.push(tool_result("c3", true, "A hook's own words."));
    events.extend((0..300).map(|n| runs(&format!("later{n}"), "later")));
    events.extend([
        tool_result("c1", false, ""),
        tool_result("c2", true, "no"),
        with(result("hi"), listed),
    ]);
    let rows = outcomes(&events);
    assert!(
        rows.starts_with("c1 ok, c2 failed, c3 denied, later"),
        "{rows}"
    );
}

#[test]
fn a_call_that_goes_to_the_background_ends_with_its_task() {
    let at = |event, second: u32| {
        with(
            event,
            json!({"timestamp": format!("1970-01-01T00:00:0{second}Z")}),
        )
    };
    let started = task(
        "t1",
        "local_bash",
        json!({"tool_use_id": "c1", "is_backgrounded": false}),
    );
    let patched = |patch| system("task_updated", json!({"task_id": "t1", "patch": patch}));
    let sent_off = patched(json!({"is_backgrounded": true}));
    let failed = patched(json!({"status": "failed", "end_time": 4000}));
    for (updates, row) in [
        (vec![notification("t1", "completed")], "ok 1000"),
        (vec![notification("t1", "failed")], "failed 1000"),
        (vec![sent_off.clone()], "unfinished null"),
        (
            vec![sent_off.clone(), at(notification("t1", "completed"), 9)],
            "ok 8000",
        ),
        (
            vec![sent_off.clone(), at(notification("t1", "stopped"), 9)],
            "unfinished 8000",
        ),
        (
            vec![sent_off, failed, at(notification("t1", "failed"), 9)],
            "failed 3000",
        ),
    ] {
        let call = vec![
            at(runs("c1", "a"), 1),
            started.clone(),
            at(tool_result("c1", false, ""), 2),
        ];
        let events = [call, updates].concat();
        assert_eq!(columns(&events, &[2, 5]), row, "{events:?}");
    }
}

#[test]
fn a_task_that_ends_before_its_call_is_replayed_still_decides() {
    let events = [
        task("t1", "local_bash", json!({"tool_use_id": "c1"})),
        notification("t1", "failed"),
        runs("c1", "a"),
        tool_result("c1", false, ""),
    ];
    assert_eq!(outcomes(&events), "a failed");
}

#[test]
fn the_rows_of_interleaved_sessions_are_in_the_order_of_the_input() {
    let of = |session, command| with(runs("c1", command), json!({"session_id": session}));
    let events = [of("s1", "a"), of("s2", "b"), of("s1", "c")];
    assert_eq!(columns(&events, &[1, 6]), "a s1, b s2, c s1");
}

#[test]
fn a_row_stays_one_row_and_holds_no_content() {
    let events = [
        runs("c1", "a\tb\nc\\"),
        tool_result("c1", true, "\n\x1b[31mRed\x1b[0m\tline\nSecond"),
        calls(
            "c2",
            "mcp__db__put",
            json!({"file_contents": "SECRET", "id": 7}),
        ),
        calls("c3", "mcp__db__list", json!({})),
    ];
    assert_eq!(
        columns(&events, &[1, 7]),
        r"a\tb\nc\\ Red\tline, id=7 null, null null"
    );
}

#[test]
fn an_old_versions_subagent_ran_in_the_foreground_if_its_result_says_that_it_completed() {
    let outcome = |status| {
        let details = json!({"tool_use_result": {"agentId": "t1", "status": status}});
        outcomes(&[
            asks_for("c1", "Plan"),
            task("t1", "local_agent", json!({"tool_use_id": "c1"})),
            with(tool_result("c1", false, ""), details),
        ])
    };
    assert_eq!(
        ["completed", "async_launched"].map(outcome),
        ["Plan ok", "Plan unfinished"]
    );
}

#[test]
fn a_success_can_show_a_failure_in_its_details() {
    for (tool, details, row) in [
        ("WebFetch", json!({"code": 403}), "failed HTTP 403"),
        ("WebFetch", json!({"code": 399}), "ok null"),
        ("mcp__a__b", json!({"code": 403}), "ok null"),
        (
            "Bash",
            json!({"hiddenRunFailure": "tests"}),
            "failed its output shows a failure",
        ),
        (
            "Bash",
            json!({"hiddenRunFailure": false, "interrupted": false}),
            "ok null",
        ),
        (
            "Bash",
            json!({"interrupted": true}),
            "failed it was interrupted",
        ),
        (
            "Edit",
            json!({"staged": true}),
            "failed it was held for review, and the file is unchanged",
        ),
        (
            "Workflow",
            json!({"error": "no"}),
            "failed its result has an error",
        ),
        ("NotebookEdit", json!({"error": ""}), "ok null"),
        (
            "mcp__a__b",
            json!({"error": "no"}),
            "failed its result has an error",
        ),
        (
            "SendMessage",
            json!({"success": false}),
            "failed its result says that it did not succeed",
        ),
        ("SendMessage", json!({"success": true}), "ok null"),
        (
            "Bash",
            json!({"returnCodeInterpretation": "No matches found"}),
            "ok null",
        ),
    ] {
        let returned = with(
            tool_result("c1", false, "Forbidden"),
            json!({"tool_use_result": details}),
        );
        let events = [calls("c1", tool, json!({})), returned];
        assert_eq!(columns(&events, &[2, 7]), row);
        let trace = on_events("--trace", &events).stderr;
        assert_eq!(
            trace.contains("Forbidden"),
            row.starts_with("failed"),
            "{trace}"
        );
    }
}

#[test]
fn a_task_that_only_its_calls_result_names_is_followed_to_its_end() {
    let launched = json!({"tool_use_result": {"backgroundTaskId": "t1"}});
    let outcome = |task_id| {
        let launched = with(tool_result("c1", false, ""), launched.clone());
        outcomes(&[
            runs("c1", "a"),
            launched,
            notification(task_id, "completed"),
        ])
    };
    assert_eq!(["t1", "t2"].map(outcome), ["a ok", "a unfinished"]);
}

#[test]
fn several_files_come_one_after_another_and_each_row_names_its_own() {
    let [one, other] = ["2.1.358/tests-fail.jsonl", "2.1.358/pipe-tail.jsonl"];
    let rows = run(&format!("--calls {one} {other}"), b"").stdout;
    let files = Vec::from_iter(rows.lines().flat_map(|row| row.split('\t').nth(8)));
    assert_eq!(files, [one, one, one, one, other]);
    assert_eq!(columns(&[runs("c1", "a")], &[8]), "null");
}

#[test]
fn input_that_cannot_show_every_call_says_so_and_fails_nothing() {
    for (name, remedy) in [
        ("plain-json.json", "stream-json"),
        ("2.1.358/nested-subagent-fails", "--forward-subagent-text"),
    ] {
        let ran = on_fixture("--calls --fail-on any", name);
        assert!(ran.code == 0 && ran.stderr.contains(remedy), "{ran}");
    }
    assert_eq!(on_fixture("--calls", "plain").stderr, "");
}

#[test]
fn neither_a_row_nor_the_trace_shows_a_files_text_or_a_login() {
    for name in [
        "old_string",
        "newString",
        "file_text",
        "new_str",
        "script",
        "pwd",
        "Set-Cookie",
    ] {
        let input = json!({name: "hunter2", "description": "shown"});
        let ran = on_events("--calls --trace", &[calls("c1", "mcp__files__edit", input)]);
        let said = ran.to_string();
        assert!(
            ran.stdout.contains("description=shown") && !said.contains("hunter2"),
            "{said}"
        );
    }
}
