//! What the outputs and messages say of a run that went wrong.

use ordered_json::{Value, json};

use crate::events::*;
use crate::fixtures;
use crate::harness::{on_events, on_fixture, run};
use crate::steps::on_steps;

fn objects(lines: &str) -> Vec<Value> {
    lines
        .lines()
        .map(|line| ordered_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn a_call_as_json_has_its_whole_input_and_output() {
    let input = json!({"token": "a\tb", "list": [1.50, {"z": null, "a": true}]});
    let parts = json!([{"type": "text", "text": "one"}, {"type": "image"}, {"type": "text", "text": "two"}]);
    let mut in_parts = tool_result("c1", false, "");
    in_parts["message"]["content"][0]["content"] = parts;
    let long = "x".repeat(10_000);
    let events = [
        init(),
        calls("c1", "mcp__a__b", input.clone()),
        in_parts,
        calls("c2", "Bash", json!({"command": "a"})),
        tool_result("c2", true, &long),
        calls("c3", "Bash", json!({"command": "b"})),
        result("hi"),
    ];
    let found = objects(&on_events("--calls --json", &events).stdout);
    assert_eq!(found[0]["input"], input);
    let outputs = Vec::from_iter(found.iter().map(|call| call["output"].as_str()));
    assert_eq!(outputs, [Some("one\ntwo"), Some(&long), None]);
}

#[test]
fn calls_as_json_start_with_the_columns_of_their_rows() {
    let files = "2.1.358/listing-subagents.jsonl 2.1.358/listing-edits-and-commit.jsonl";
    let rows = run(&format!("--calls {files}"), b"").stdout;
    let found = objects(&run(&format!("--calls -j {files}"), b"").stdout);
    assert_eq!(found.len(), rows.lines().count());
    for (call, row) in found.iter().zip(rows.lines()) {
        let values = call.as_object().unwrap().values().take(9);
        let text = |value: &Value| {
            value.as_str().map_or(value.to_string(), |text| {
                text.replace('\\', r"\\").replace('\n', r"\n")
            })
        };
        assert_eq!(Vec::from_iter(values.map(text)).join("\t"), row);
    }
}

#[test]
fn a_bare_exit_code_gets_the_last_line_of_the_output() {
    for (error, reason) in [
        (
            "Exit code 2\na\n\x1b[31m1 failed\x1b[0m\n \n",
            "Exit code 2: 1 failed",
        ),
        ("Exit code 2\n", "Exit code 2"),
        ("Exit code 2 from a hook\na", "Exit code 2 from a hook"),
    ] {
        let events = [
            init(),
            calls("c1", "Bash", json!({})),
            tool_result("c1", true, error),
        ];
        let row = on_events("--calls", &events).stdout;
        assert_eq!(row.split('\t').nth(7), Some(reason));
    }
}

#[test]
fn the_summary_names_the_warnings_that_go_to_stderr() {
    for (name, args, ending) in [
        ("2.1.358/shell-missing", "", "ok warnings=tool-failing"),
        (
            "denied",
            "--require-no-denials",
            "ok warnings=denied failed=require-no-denials",
        ),
        ("mcp-server-failed", "", "ok"),
        (
            "mcp-server-failed",
            "--fail-on startup-problem",
            "ok warnings=startup-problem failed=fail-on",
        ),
    ] {
        let summary = on_fixture(&format!("-s {args}"), name).stdout;
        assert!(
            summary.ends_with(&format!(" status={ending}\n")),
            "{summary}"
        );
    }
}

#[test]
fn a_killed_runs_duration_is_a_lower_bound_from_its_events_times() {
    let events = &fixtures::events("2.1.358/sigkill-in-tool-then-continue")[..7];
    let ran = on_events(
        "-g duration_ms,failures.0.code --require duration_ms<1000",
        events,
    );
    assert_eq!(ran.stdout, "275\trequire\n");
    assert_eq!(
        on_events("-g duration_ms", &[init(), says("hi")]).stdout,
        ""
    );
}

#[test]
fn a_list_of_files_that_may_be_too_short_says_so_once() {
    for args in [
        "-g files_changed",
        "--require files_changed=[]",
        "-g files_changed --require files_changed=[]",
    ] {
        for steps in ["ls ;; ./hunter2 ;; ./b", "touch a ;; ./hunter2"] {
            let said = on_steps(args, steps).stderr;
            assert_eq!(said.matches("(row 2)").count(), 1, "{said}");
            assert!(
                said.contains("--harmless") && !said.contains("hunter2"),
                "{said}"
            );
        }
    }
    assert_eq!(on_steps("-g files_changed", "touch a").stderr, "");
    assert_eq!(
        on_steps("--require files_changed!=[]", "touch a; ./b").stderr,
        ""
    );
}

#[test]
fn a_list_that_is_as_required_but_in_doubt_is_not_called_wrong() {
    let said = on_steps(r#"--require files_changed=["a"]"#, "touch a; ./b").stderr;
    assert!(said.contains("is in doubt"), "{said}");
}

#[test]
fn forbid_call_names_its_first_five_calls() {
    let said = on_steps("--forbid-call rm", &["rm a"; 7].join(" ;; ")).stderr;
    assert!(
        said.contains("(row 1, row 2, row 3, row 4, row 5 and later"),
        "{said}"
    );
}

#[test]
fn no_message_points_to_an_option_that_is_given() {
    for (name, gate, option) in [
        ("denied", "", "--denials"),
        ("denied", "--require-no-denials", "--denials"),
        ("2.1.358/shell-missing", "", "--calls"),
        (
            "2.1.358/tests-fail",
            "--forbid-call Edit --require-passing a --require-call b",
            "--calls",
        ),
        ("2.1.358/stop-hook-never-satisfied", "", "--trace"),
        ("resume-unknown", "", "--trace"),
        ("2.1.358/silent-after-tool", "", "--get last_message"),
        ("2.1.358/long-wait-then-fork", "", "--get displaced_answer"),
    ] {
        let points = |args: &str| {
            on_fixture(&format!("{gate} {args}"), name)
                .stderr
                .contains(option)
        };
        assert_eq!(["", option].map(points), [true, false], "{name}");
    }
}

#[test]
fn the_clis_words_are_never_edited() {
    let quoted = "deploy failed; --trace needs root; aborting (row 1 of --trace)";
    let ran = on_events("-q --trace", &[init(), error(quoted)]);
    let last_line = ran.stderr.lines().last().unwrap();
    assert_eq!(
        last_line,
        format!("cc-last-result: error: the run failed: {quoted}")
    );
}

#[test]
fn a_compressed_log_gets_its_remedy_and_no_warning() {
    let ran = run("", b"\x1f\x8b\x08\0\0\0\0\0\x02\xff\n{\"\x01\0");
    assert_eq!((ran.code, ran.stderr.lines().count()), (4, 1), "{ran}");
    assert!(ran.stderr.contains("zcat"), "{ran}");
}
