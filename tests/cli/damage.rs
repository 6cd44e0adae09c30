//! Recordings with one line torn, repeated or in another encoding.

use ordered_json::{Value, json};

use crate::events::*;
use crate::harness::{on_events, run};
use crate::{fixtures, forms};

fn with_line(name: &str, at: usize, change: impl Fn(&[u8]) -> Vec<u8>) -> Vec<u8> {
    let whole = fixtures::bytes(name);
    let mut lines: Vec<_> = whole
        .split_inclusive(|byte| *byte == b'\n')
        .map(Vec::from)
        .collect();
    lines[at] = change(&lines[at]);
    lines.concat()
}

fn torn(name: &str, at: usize, length: usize) -> Vec<u8> {
    with_line(name, at, |line| {
        [&line[..length], b"\n", &line[length..]].concat()
    })
}

#[test]
fn a_torn_call_or_error_fails_the_gate_that_it_would_have_failed() {
    for (name, line, gate, code) in [
        ("2.0.77/general-purpose", 1, "--forbid general-purpose", 4),
        ("2.1.358/tests-fail", 2, "--require tools.Read=0", 1),
        ("fork-deny-rule", 2, "--require-no-denials", 4),
    ] {
        let ran = run(gate, &torn(name, line, 60));
        assert!(
            ran.code == code && ran.stderr.contains(gate.split(' ').next().unwrap()),
            "{name}\n{ran}"
        );
        assert!(ran.stderr.contains("evidence-missing"), "{name}\n{ran}");
    }
}

#[test]
fn long_output_that_a_journal_split_is_no_gap() {
    let ran = run("-q --require-no-denials", &torn("busy", 29, 48 << 10));
    assert_eq!((ran.code, &*ran.stderr), (0, ""));
}

#[test]
fn a_gap_spoils_a_reply_only_after_the_last_call_of_its_own_turn() {
    let continued = "2.1.358/output-limit";
    assert_eq!(run("", &torn(continued, 1, 60)).outcome(), (4, ""));
    assert_eq!(
        run("", &with_line(continued, 0, |_| Vec::new())).outcome(),
        (4, "")
    );
    let half = run("", &torn("two-text-blocks", 1, 60));
    assert!(
        half.outcome() == (4, "") && half.stderr.contains("--get event.result"),
        "{half}"
    );
    assert_eq!(
        run("", &torn("2.1.358/output-limit-then-call", 1, 60)).outcome(),
        (0, "It passed.\n")
    );
    let then_whole = [torn(continued, 1, 60), fixtures::bytes(continued)].concat();
    assert_eq!(run("", &then_whole).code, 0);
}

#[test]
fn a_damaged_line_that_is_visibly_a_tool_result_hides_no_reply() {
    let code = |rest: &str| {
        let cut = format!(r#"{{"type":"user","message":{{"content":[{{{rest}"#);
        let input = format!("{}\n{cut}\n{}\n{}\n", init(), says("hi"), result("hi"));
        run("", input.as_bytes()).code
    };
    assert_eq!([r#""tool_use_id":"c"#, r#""tool_u"#].map(code), [0, 4]);
}

#[test]
fn a_damaged_start_of_a_task_spoils_the_whole_session() {
    let code = |subtype| {
        let cut = &system(subtype, json!({})).to_string()[..50];
        let later = [calls("c1", "Read", json!({})), says("hi"), result("hi")];
        let input = [
            format!("{}\n{cut}\n", init()).into_bytes(),
            forms::lines(&later),
        ];
        run("", &input.concat()).code
    };
    assert_eq!(["task_started", "task_updated"].map(code), [4, 0]);
}

#[test]
fn no_halved_line_of_a_recording_leaves_exit_0_with_another_answer() {
    for name in [
        "two-text-blocks",
        "three-agents",
        "2.1.358/output-limit",
        "terminated-awaiting-fork",
    ] {
        let whole = run("", &fixtures::bytes(name));
        for at in 0..fixtures::events(name).len() {
            let halve = |line: &[u8]| [&line[..line.len() / 2], b"\n"].concat();
            let ran = run("", &with_line(name, at, halve));
            assert!(
                ran.code != 0 || ran.outcome() == whole.outcome(),
                "{name} {at}"
            );
        }
    }
}

#[test]
fn a_reply_that_was_delivered_twice_counts_once() {
    let doubled = with_line("plain", 1, |line| line.repeat(2));
    assert_eq!(run("", &doubled).outcome(), (0, "Hello.\n"));
    assert_eq!(run("--text", &doubled).stdout, "Hello.\n");
    assert_eq!(
        run("-q --trace", &doubled).stderr.matches("Hello.").count(),
        1
    );
}

#[test]
fn a_run_appended_in_another_encoding_is_not_overlooked() {
    let plain = fixtures::bytes("plain");
    let utf16 = fixtures::bytes("api-401")
        .into_iter()
        .flat_map(|byte| [byte, 0]);
    assert_eq!(
        run("", &[plain.clone(), utf16.collect()].concat()).outcome(),
        (4, "")
    );
    // A log that was truncated under its writer starts with a hole.
    let after_hole = [vec![0; 5000], plain].concat();
    assert_eq!(
        run("--require-no-denials", &after_hole).outcome(),
        (0, "Hello.\n")
    );
}

#[test]
fn a_build_servers_braces_are_no_damage() {
    let block = b"[Pipeline] {\n[Pipeline] sh\n".to_vec();
    let log = [
        block,
        fixtures::bytes("plain"),
        b"[Pipeline] }\n[Pipeline] {\n".into(),
    ]
    .concat();
    let ran = run("--require-no-denials", &log);
    assert_eq!((ran.outcome(), &*ran.stderr), ((0, "Hello.\n"), ""));
}

#[test]
fn a_result_that_was_delivered_twice_pays_for_one_turn() {
    let whole = String::from_utf8(fixtures::bytes("fork")).unwrap();
    let mut lines: Vec<_> = whole.lines().collect();
    let last = lines.len() - 1;
    lines[last] = lines[last - 1];
    assert_eq!(run("", lines.join("\n").as_bytes()).outcome(), (4, ""));
    assert_eq!(
        run("--require-no-denials", &fixtures::log(&["plain", "plain"])).outcome(),
        (0, "Hello.\n")
    );
}

#[test]
fn a_continued_reply_that_a_call_follows_is_not_the_answer_and_a_gap_does_not_spoil_it() {
    let structured = with(result(""), json!({"structured_output": true}));
    let gives_output = calls("c1", "StructuredOutput", json!({}));
    let without_init = [
        says("One."),
        nudge(CONTINUE),
        says("Two."),
        gives_output,
        structured,
    ];
    assert_eq!(on_events("", &without_init).outcome(), (0, "true\n"));
}

#[test]
fn an_init_or_a_result_that_was_delivered_twice_is_ignored() {
    for name in ["fork", "2.1.358/skill-without-reply"] {
        let whole = run("--json", &fixtures::bytes(name));
        for (at, event) in fixtures::events(name).iter().enumerate() {
            if event["subtype"] == "init" || event["type"] == "result" {
                let doubled = with_line(name, at, |line| line.repeat(2));
                assert_eq!(run("--json", &doubled), whole, "{name}, line {at}");
            }
        }
    }
}

#[test]
fn the_warning_names_the_first_damaged_line() {
    let lines = [torn("2.1.358/tests-fail", 2, 60), torn("fork", 1, 60)].concat();
    let pretty = format!("text\n{:#}\n{}\n", says("hi"), result("hi")).replace(": null", ": nul");
    for (input, line) in [(lines, "line 3 "), (pretty.into_bytes(), "line 2 ")] {
        let ran = run("", &input);
        assert!(ran.stderr.contains(line), "{ran}");
    }
}

#[test]
fn a_slash_commands_turn_must_have_no_damaged_line() {
    for name in ["2.1.358/skill-without-reply", "2.1.358/skill-succeeds"] {
        assert_eq!(run("", &torn(name, 0, 60)).outcome(), (4, ""), "{name}");
    }
}

#[test]
fn a_run_that_is_appended_to_half_a_line_is_read_whole() {
    let partial = r#"{"type":"stream_event","event":{"a":[1,"#;
    let output = tool_result("c1", false, "a, b").to_string();
    let halves = [
        r#"{""#,
        r#"12:00 {"type":"assi"#,
        partial,
        output.split_once(" b").unwrap().0,
    ];
    for name in ["2.1.358/output-limit", "2.1.358/skill-without-reply"] {
        let alone = run("-g status,answer,subagents", &fixtures::bytes(name)).stdout;
        for half in halves {
            let killed = format!("{}\n{half}", init());
            let log = [killed.into_bytes(), fixtures::bytes(name)].concat();
            let rows = run("--each-session -g status,answer,subagents", &log).stdout;
            let (first, second) = rows.split_once('\n').unwrap();
            assert!(first.starts_with("incomplete"), "{rows}");
            assert_eq!(second, alone, "{name} after {half}");
        }
    }
}

#[test]
fn an_error_or_a_compaction_that_was_delivered_twice_counts_once() {
    let counts = |uuids: [&str; 2]| {
        let twice = |event: Value| uuids.map(|uuid| with(event.clone(), json!({"uuid": uuid})));
        let [errors, compactions] = [
            tool_result("c1", true, "no"),
            system("compact_boundary", json!({})),
        ]
        .map(twice);
        let events = [
            &[init()],
            &errors[..],
            &[says("hi")],
            &compactions,
            &[result("hi")],
        ]
        .concat();
        on_events("-g tool_errors,compactions", &events).stdout
    };
    assert_eq!(
        [["u1", "u1"], ["u1", "u2"]].map(counts),
        ["1\t1\n", "2\t2\n"]
    );
}
