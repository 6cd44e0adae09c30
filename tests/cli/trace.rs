//! `--trace`, as it reads in a log. `terminal.rs` has its colours and wrapping.

use ordered_json::{Value, json};

use crate::events::*;
use crate::harness::{on_events, on_fixture, run, snapshot, snapshot_cases};
use crate::steps::on_steps;
use crate::{fixtures, forms};

#[test]
fn recordings() {
    let names = [
        "2.1.358/rich-day",
        "2.1.358/listing-edits-and-commit",
        "2.1.358/listing-timeouts-and-background",
        "2.1.358/sigkill-in-tool-then-continue",
        "2.1.358/sigkill-after-result-then-continue",
        "2.1.358/compact-command-interrupted",
        "2.1.358/three-reviewers",
        "2.1.358/three-prompts",
        "2.1.358/mcp-needs-auth",
        "2.1.358/hook-crashes-call-runs",
        "2.1.358/stop-hook-never-satisfied",
        "2.1.358/agent-out-of-turns",
        "2.1.358/tool-id-reused",
        "2.1.358/rewritten-command-denied",
        "2.1.358/continued-with-start-hook",
        "2.0.77/general-purpose",
        "prompt-blocked-by-hook",
        "2.1.358/denied-commands",
        "2.1.358/fallback-model",
        "2.1.358/compacted",
        "2.1.358/fork-then-clear",
        "2.1.358/skill-usage-limit",
        "denied-by-hook",
        "denied-in-fork",
        "2.1.358/real-output-pipe-tail",
        "2.1.358/skill-fork-fails",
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
        calls(
            "c4",
            "Bash",
            json!({"command": "cd /app && make", "description": "Build"}),
        ),
        calls(
            "c5",
            "Bash",
            json!({"command": "make\nmake install", "description": "Install"}),
        ),
        calls(
            "c6",
            "Bash",
            json!({"command": "y".repeat(130), "description": "Deploy"}),
        ),
        rejected("c6", "No."),
        calls(
            "c7",
            "TodoWrite",
            json!({"todos": [{"content": "Plan", "status": "completed"}, {"content": "Test it", "status": "in_progress"}]}),
        ),
        calls(
            "c8",
            "mcp__db__put",
            json!({"contents": "SECRET", "Api_Token": "SECRET", "db_password": "SECRET", "clientSecret": "SECRET", "api-key": "SECRET", "rows": ["SECRET"], "id": 7, "dry": false, "third": "SECRET"}),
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

/// The status of each `end` entry.
fn ends(trace: &str) -> Vec<&str> {
    let entries = trace
        .lines()
        .filter_map(|line| line.split_once("      end  "));
    entries
        .map(|(_, text)| text.split(',').next().unwrap())
        .collect()
}

#[test]
fn each_run_of_a_log_ends_once_and_an_open_one_last() {
    let night = fixtures::log(&["plain", "killed-in-tool", "api-429", "fork"]);
    let shown = run("-q --trace", &night).stderr;
    assert_eq!(ends(&shown), ["ok", "retryable", "ok", "incomplete"]);
    assert!(shown.contains("|  there is no result"), "{shown}");
}

#[test]
fn a_result_ends_its_run_only_if_no_more_is_to_come() {
    let cut = with(result("half"), json!({"stop_reason": "length"}));
    let subagent = task("t1", "local_agent", json!({}));
    for (events, expected) in [
        (
            vec![init(), cut, init(), result("hi")],
            &["incomplete", "ok"][..],
        ),
        (vec![init(), result("hi"), init()], &["ok", "incomplete"]),
        (
            vec![init(), result("hi"), says("more")],
            &["ok", "incomplete"],
        ),
        (
            vec![
                init(),
                subagent,
                result("wait"),
                notification("t1", "completed"),
                init(),
                result("hi"),
            ],
            &["ok"],
        ),
    ] {
        assert_eq!(ends(&trace(&events)), expected, "{events:?}");
    }
}

#[test]
fn a_log_in_which_only_tool_results_have_times_keeps_them() {
    let at = |minute: u32| {
        let time = format!("2026-01-01T00:{minute}:00Z");
        with(tool_result("c1", false, "fine"), json!({"timestamp": time}))
    };
    let details = json!({"tool_use_result": {"timestamp": "2026-01-01T09:00:00Z"}});
    let mut without_parent = at(17);
    let members = without_parent.as_object_mut().unwrap();
    members.retain(|key, _| key != "parent_tool_use_id");
    for last in [at(17), with(at(17), details), without_parent] {
        let events = [init(), at(10), last, says("hi"), result("hi")];
        let shown = on_events("-q --trace", &events).stderr;
        assert!(
            shown.contains("7:00        >  hi\n7:00      end  ok"),
            "{shown}"
        );
    }
}

#[test]
fn reading_a_tool_results_time_finds_no_damage() {
    let whole = forms::lines(&[init(), tool_result("c1", false, "fine"), result("hi")]);
    let invalid = String::from_utf8(whole).unwrap().replace(":null,", ":nul,");
    let run = |args| run(args, invalid.as_bytes());
    assert!(invalid.contains(":nul,"));
    assert_eq!(run("-j --trace").outcome(), run("-j").outcome());
}

#[test]
fn a_call_id_that_is_used_again_names_another_subagent() {
    let round = |task_id| {
        [
            asks_for("c1", "Explore"),
            task(task_id, "local_agent", json!({"tool_use_id": "c1"})),
            child_of("c1", says(task_id)),
            notification(task_id, "completed"),
            tool_result("c1", false, "Done."),
        ]
    };
    let shown = trace(&[&[init()], &round("first")[..], &round("second")].concat());
    assert!(
        shown.contains("[Explore] first") && shown.contains("[Explore #2] second"),
        "{shown}"
    );
}

#[test]
fn an_error_is_shown_as_a_denial_only_once_it_counts_as_one() {
    let look_alike = [
        init(),
        calls("c1", "Bash", json!({"command": "merge"})),
        tool_result("c1", true, "This merge requires approval"),
    ];
    let ending_with = |list| {
        trace(
            &[
                &look_alike[..],
                &[with(result("hi"), json!({"permission_denials": list}))],
            ]
            .concat(),
        )
    };
    let unlisted = ending_with(json!([]));
    assert!(
        unlisted.contains("FAILED  Bash merge") && !unlisted.contains("DENIED"),
        "{unlisted}"
    );
    let listed = ending_with(json!([{"tool_use_id": "c1"}]));
    assert_eq!(listed.matches("DENIED  Bash merge").count(), 1, "{listed}");
}

#[test]
fn only_a_turn_that_was_cut_short_shows_a_restart() {
    let call = calls("c1", "Bash", json!({"command": "make"}));
    let returned = tool_result("c1", false, "");
    let subagent = task("t1", "local_agent", json!({}));
    let reports = notification("t1", "completed");
    let found_dead = with(
        notification("t1", "stopped"),
        json!({"reason": "unfinished_at_resume"}),
    );
    for (turn, restarts) in [
        (vec![call.clone()], 1),
        (vec![call.clone(), returned.clone()], 1),
        (vec![call.clone(), found_dead.clone(), found_dead], 1),
        (vec![subagent.clone(), call.clone(), reports.clone()], 1),
        (vec![subagent, call.clone(), returned.clone(), reports], 0),
        (vec![call.clone(), says("Waiting.")], 0),
        (vec![call, returned, result("")], 0),
        (vec![calls("c1", "StructuredOutput", json!({}))], 0),
    ] {
        let shown = trace(&[&[init()], &turn[..], &[init()]].concat());
        assert_eq!(
            shown.matches("restart").count(),
            restarts,
            "{turn:?}\n{shown}"
        );
    }
}

#[test]
fn the_night_between_a_kill_and_its_resume_is_no_run_time() {
    let at = |event, time: &str| with(event, json!({"timestamp": format!("2026-01-01T{time}Z")}));
    let events = [
        at(init(), "00:00:00"),
        at(calls("c1", "Bash", json!({"command": "make"})), "00:00:10"),
        at(system("hook_started", json!({})), "09:00:00"),
        at(init(), "09:00:01"),
        at(calls("c2", "Read", json!({"file_path": "a"})), "09:00:06"),
    ];
    let shown = on_events("-q --trace", &events).stderr;
    let story = "\
0:10  restart  the run was stopped, and is resumed
            |  it was in Bash make
0:15     tool  Read a
0:15      end  incomplete, cost unknown, at least 15.0 s
            |  it was in Read a
cc-last-result: ";
    assert!(shown.contains(story), "{shown}");
}

#[test]
fn a_duration_that_nothing_shows_is_unknown() {
    let shown = on_events("-q --trace", &[init(), says("hi")]).stderr;
    assert!(shown.contains("cost unknown, duration unknown"), "{shown}");
}

#[test]
fn a_search_shows_where_it_looked() {
    let search = |id| calls(id, "Grep", json!({"pattern": "KEY", "path": "/p/conf"}));
    let events = [
        with(init(), json!({"cwd": "/p"})),
        search("c1"),
        tool_result("c1", true, "no"),
        search("c2"),
        rejected("c2", "no"),
    ];
    let trace = on_events("--trace", &events).stderr;
    for label in ["tool", "FAILED", "DENIED"] {
        assert!(
            trace.contains(&format!("{label}  Grep KEY in conf\n")),
            "{trace}"
        );
    }
}

#[test]
fn a_task_that_a_restarted_worker_found_dead_marks_a_restart() {
    let has_restart = |reason| {
        let found = with(notification("t1", "stopped"), json!({"reason": reason}));
        let events = [init(), says("Waiting."), found, init(), result("hi")];
        on_events("--trace", &events).stderr.contains("restart")
    };
    assert_eq!(["worker_restart", "other"].map(has_restart), [true, false]);
}

#[test]
fn a_hidden_status_is_shown_under_any_name_of_the_program() {
    for (rule, line) in [
        ("pytest", "py.test | tail"),
        ("mvn test", "./mvnw test; ls"),
        ("npm test", "npm t | cat"),
    ] {
        let shown = on_steps(&format!("-q --trace --require-passing '{rule}'"), line).stderr;
        assert!(shown.contains("hidden  Bash"), "{shown}");
    }
}
