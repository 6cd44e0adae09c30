//! The warning `tool-failing`.

use ordered_json::{Value, json};

use crate::events::*;
use crate::fixtures;
use crate::harness::{codes, on_events, on_fixture, report, report_of_turn, run};

const BROKEN: &str = "Stream closed";

/// A call for each letter: `f` fails, `b` finds the tool broken, `d` is denied, and `.` works.
fn calls_of(tool: &str, letters: &str) -> Vec<Value> {
    let mut events = Vec::new();
    for (place, letter) in letters.chars().enumerate() {
        let id = format!("c{place}");
        events.push(calls(&id, tool, json!({})));
        events.push(match letter {
            'f' => tool_result(&id, true, "Exit code 1"),
            'b' => tool_result(&id, true, BROKEN),
            'd' => rejected(&id, "No."),
            _ => tool_result(&id, false, BROKEN),
        });
    }
    events
}

fn warns(report: &Value) -> bool {
    codes(&report["warnings"]).contains(&"tool-failing")
}

#[test]
fn it_takes_the_last_three_calls_or_a_last_one_that_found_the_tool_broken() {
    for letters in ["fff", ".fff", "fdfdfd", ".b", "bd", &"f".repeat(300)] {
        assert!(
            warns(&report_of_turn(&calls_of("Bash", letters))),
            "{letters}"
        );
    }
    for letters in ["ff", "fff.", "ff.f", "fdf", "ddd", "b.", "bf"] {
        assert!(
            !warns(&report_of_turn(&calls_of("Bash", letters))),
            "{letters}"
        );
    }
}

#[test]
fn each_tool_is_judged_alone_but_agent() {
    let warns_of = |parts: [(&str, &str); 2]| {
        let events = parts.map(|(tool, letters)| calls_of(tool, letters));
        warns(&report_of_turn(&events.concat()))
    };
    assert!(warns_of([("Bash", "fff"), ("Read", ".")]));
    assert!(!warns_of([("Bash", "ff"), ("Read", "f")]));
    assert!(!warns_of([("Agent", "fff"), ("Task", "b")]));
}

#[test]
fn calls_count_in_their_own_order_and_a_late_list_takes_its_denials_out() {
    let mut events = calls_of("Bash", "f.");
    events[1] = tool_result("c0", true, BROKEN);
    events.swap(1, 2);
    assert!(!warns(&report_of_turn(&events)));

    let listed = with(
        result("hi"),
        json!({"permission_denials": [{"tool_use_id": "c2"}]}),
    );
    let events = [vec![init()], calls_of("Bash", "fff"), vec![listed]].concat();
    assert!(!warns(&report(&events)));
}

#[test]
fn it_names_the_tool_and_quotes_no_error() {
    for (name, tool) in [
        ("2.1.358/shell-missing", "Bash"),
        ("2.1.358/permission-tool-crashes", "Bash"),
        ("reported/sandbox-breaks-every-bash", "Bash"),
        ("reported/mcp-server-omitted-on-resume", "mcp__orders"),
    ] {
        let ran = on_fixture("-q --fail-on any", name);
        let said = |words| ran.stderr.contains(words);
        assert!(
            ran.code == 1 && said(tool) && said("--calls") && !said("bwrap"),
            "{ran}"
        );
    }
}

#[test]
fn only_the_last_session_counts() {
    let log = fixtures::log(&["2.1.358/shell-missing", "plain"]);
    assert_eq!(run("--fail-on tool-failing", &log).code, 0);
    assert_eq!(run("--each-session --fail-on tool-failing", &log).code, 1);
}

#[test]
fn a_server_that_died_is_a_broken_tool() {
    assert_eq!(
        on_fixture("--fail-on tool-failing", "2.1.358/mcp-server-dies").code,
        1
    );
}

#[test]
fn asking_for_calls_does_not_change_it_where_a_list_names_a_call_long_ago() {
    let mut events = vec![
        init(),
        calls("c0", "Bash", json!({})),
        tool_result("c0", true, "Stream closed"),
    ];
    events.extend((1..300).map(|n| calls(&format!("c{n}"), "Read", json!({}))));
    events.push(with(
        result("hi"),
        json!({"permission_denials": [{"tool_use_id": "c0"}]}),
    ));
    let code = |output| on_events(&format!("{output} --fail-on tool-failing"), &events).code;
    assert_eq!(code("-q"), code("--calls"));
}
