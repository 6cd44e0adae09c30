//! The output options, several files, and bad usage.

use ordered_json::{Value, json};

use crate::events::*;
use crate::fixtures;
use crate::harness::{on_events, on_fixture, run, snapshot, snapshot_cases};

#[test]
fn reports() {
    snapshot_cases(
        "reports",
        &[
            ("three-agents", "--json --forbid fork"),
            ("structured-then-fork", "--json"),
            ("success-then-error", "--json"),
            ("killed-in-tool", "--json"),
            ("fork-json.json", "--json"),
            ("mcp-server-failed", "--json"),
            ("2.1.358/fork-and-fresh", "--json"),
            ("api-401", "--count"),
            ("fork", "--verbose"),
        ],
    );
}

#[test]
fn fields() {
    snapshot_cases(
        "fields",
        &[
            ("fork", "-g subagents"),
            ("fork", "-g subagents.FORK"),
            ("fork", "-g subagents.Plan"),
            ("fork", "-g tokens.input"),
            ("fork", "-g status.deeper"),
            ("fork-deny-rule", "-g denied_tools.Task --forbid fork"),
            ("agent-resumed", "-g subagent_tokens.general-purpose"),
            ("2.1.358/workflow-explore", "-g subagent_tokens"),
            ("2.0.77/api-429", "-g api_error_status"),
            ("fork-json.json", "-g subagents_refused.fork"),
            ("structured", "-g structured_output.findings.0.note"),
            ("structured", "-g structured_output.findings.1"),
            ("structured-missing", "-g structured_output"),
            ("empty-answer", "-g last_message"),
        ],
    );
}

/// The snapshot has the system's words for a missing file and a folder.
#[test]
#[cfg(unix)]
fn several_files() {
    snapshot_cases(
        "several-files",
        &[
            (
                "fork",
                "-s 2.1.302/plain.jsonl - 2.1.302/api-429.jsonl 2.1.302/api-401.jsonl",
            ),
            (
                "fork",
                "-s 2.1.302/plain.jsonl missing.jsonl 2.1.302 2.1.302/killed-in-tool.jsonl",
            ),
            ("fork", "-q --forbid fork - 2.1.302/api-429.jsonl"),
            (
                "fork",
                "-q 2.1.302/killed-in-tool.jsonl 2.1.302/api-401.jsonl",
            ),
            ("fork", "-g file 2.1.302/plain.jsonl"),
            ("fork", "-g resets_at 2.1.302/plain.jsonl -"),
            (
                "fork",
                "--each-session 2.1.302/api-429.jsonl 2.1.358/fork-then-clear.jsonl",
            ),
        ],
    );
}

#[test]
fn bad_usage() {
    let args = [
        "-s -c",
        "--nonsense",
        "--forbid",
        "--fail-on nonsense",
        "-g nonsense",
        "-g tokens.",
        "a b",
        "--progress x",
        "-g result",
        "-g status,cost",
        "-g .session_id",
        "-g models[0]",
        "--each-session --text",
        "--idle-timeout 0",
        "--idle-timeout soon",
        "--require turns",
        "--require turns<few",
        "--require exit_status=0",
        "--require answer~",
        "--require 'cost_usd!=0 && turns<1'",
        "--require 'tools.Bash(ls *)=0'",
        "--forbid Agent(fork",
    ];
    snapshot_cases("bad-usage", &args.map(|args| ("plain", args)));
}

#[test]
fn event_is_the_last_result_on_one_line() {
    let events = fixtures::events("fork");
    let printed = run(
        "--event",
        format!("{:#}", Value::from(&events[..])).as_bytes(),
    )
    .stdout;
    assert_eq!(printed, format!("{}\n", events.last().unwrap()));
}

#[test]
fn structured_output_keeps_its_order_and_digits() {
    let result =
        br#"{"type":"result","structured_output":{ "z" : [12345678901234567890123, 1.10], "a" : "x y\u00e9\ud83d\u0022\\\u000a\/" }}"#;
    assert_eq!(
        run("", result).stdout,
        "{\"z\":[12345678901234567890123,1.10],\"a\":\"x y\u{e9}\u{fffd}\\\"\\\\\\n/\"}\n"
    );
}

#[test]
fn text_from_the_stream_stays_text() {
    let hostile = "a\n::error::b ###[error]c ##vso[d] ##teamcity[e] \x1b[31m\u{9b}\u{2028}\u{202e}";
    let events = [
        with(init(), json!({"permissionMode": "##[group]"})),
        calls("c0", hostile, json!({"command": "SECRET"})),
        asks_for("c1", hostile),
        tool_result("c1", true, hostile),
        error(&format!("{hostile}{}", "x".repeat(1000))),
    ];
    snapshot(
        "hostile-text",
        &on_events("-s --require-mode plan", &events).to_string(),
    );
    let progress = on_events("-q --progress always", &events).stderr;
    assert!(
        progress
            .lines()
            .all(|line| line.starts_with("cc-last-result: ")),
        "{progress}"
    );
    assert!(
        !["SECRET", "##[", "##vso[", "##teamcity[", "\x1b"]
            .iter()
            .any(|text| progress.contains(text)),
        "{progress}"
    );
}

#[test]
fn plain_progress_has_a_line_for_each_call_and_subagent() {
    let steps = |name| {
        let stderr = on_fixture("-q --progress always", name).stderr;
        stderr
            .lines()
            .map(|line| line.splitn(3, ' ').last().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(steps("busy"), ["Read", "Bash"].repeat(6));
    assert_eq!(
        steps("skill-context-fork"),
        ["Skill", "subagent started general-purpose"]
    );
}

#[test]
fn a_row_stays_one_row() {
    let output = json!({"a,b": "x\ty\r\nz\\", "a": "", "n": null});
    let events = [with(result(""), json!({"structured_output": output}))];
    let row = on_events(
        "-g status,structured_output.a,b,structured_output.a -g structured_output.n,results",
        &events,
    );
    assert_eq!(row.outcome(), (0, "ok\tx\\ty\\r\\nz\\\\\t\tnull\t1\n"));
    assert_eq!(
        on_events("-g structured_output.a,b", &events).stdout,
        "x\ty\r\nz\\\n"
    );
    assert_eq!(
        on_events("--each-session -g structured_output.a", &events).stdout,
        "\n"
    );
}

#[test]
fn of_an_option_that_is_given_twice_the_later_wins() {
    let name = "2.1.358/tests-fail";
    for (twice, once) in [
        ("-v -v", "-v"),
        ("-s -s", "-s"),
        ("--progress always --progress never", ""),
        ("--idle-timeout 1e-9 --idle-timeout 60", ""),
    ] {
        assert_eq!(on_fixture(twice, name), on_fixture(once, name), "{twice}");
    }
    let gates = "--require turns=0 --require turns=6";
    assert_eq!(on_fixture(gates, name).code, 1, "gates add up");
}

#[test]
fn json_with_get_prints_those_fields_as_one_object() {
    let ran = on_fixture(
        "-j -g status,subagents.Fork,cause -g results,status",
        "fork",
    );
    let object = r#"{"status":"ok","subagents.Fork":1,"cause":null,"results":2}"#;
    assert_eq!(ran.outcome(), (0, &*format!("{object}\n")));
    let each = run(
        "--each-session -jg results",
        &fixtures::log(&["plain", "fork"]),
    );
    assert_eq!(each.stdout, "{\"results\":1}\n{\"results\":2}\n");
    for other in ["-s", "-q", "-c", "--text", "--markdown", "--event"] {
        assert_eq!(
            on_fixture(&format!("-j {other}"), "fork").code,
            2,
            "{other}"
        );
    }
}

#[test]
fn the_summary_ends_with_each_gate_that_failed() {
    let gates = "-s --forbid fork --require turns=0 --require results=0 --require-no-denials";
    let summary = on_fixture(gates, "fork").stdout;
    assert!(
        summary.ends_with(" status=ok failed=forbid,require\n"),
        "{summary}"
    );
}

#[test]
fn the_event_and_its_field_are_both_the_last_sessions() {
    let log = fixtures::log(&["2.1.302/plain", "2.1.302/killed-in-tool"]);
    assert_eq!(run("--event", &log).outcome(), (4, ""));
    assert_eq!(run("--event", &log), run("--get event", &log));
}

#[test]
fn any_white_space_is_quoted_in_the_summary() {
    let events = [
        with(init(), json!({"permissionMode": "a\u{a0}b"})),
        result("hi"),
    ];
    assert!(
        on_events("-s", &events)
            .stdout
            .starts_with("mode=\"a\u{a0}b\" ")
    );
}

#[cfg(unix)]
#[test]
fn text_and_trace_in_one_pipe_keep_to_their_own_lines() {
    let (mut reader, writer) = std::io::pipe().unwrap();
    let mut filter = crate::harness::command("--text --trace 2.1.302/plain.jsonl");
    filter.stdout(writer.try_clone().unwrap()).stderr(writer);
    assert!(filter.status().unwrap().success());
    drop(filter);
    let both = std::io::read_to_string(&mut reader).unwrap();
    assert!(both.contains("\nHello.\n0:00"), "{both}");
}
