//! What a run started with, and the fields of its events that the report leaves out.

use ordered_json::json;

use crate::events::*;
use crate::fixtures;
use crate::harness::{on_events, on_fixture, report, report_of_turn, run};

#[test]
fn a_server_has_the_status_of_the_newest_list_and_a_missing_one_fails_any_test() {
    let listing = |status| {
        let servers = json!([{"name": "claude.ai Mail (work)", "status": status}]);
        with(init(), json!({"mcp_servers": servers}))
    };
    let events = [
        listing("pending"),
        listing("connected"),
        init(),
        says("hi"),
        result("hi"),
    ];
    assert_eq!(
        report(&events)["mcp_servers"],
        json!({"claude.ai Mail (work)": "connected"})
    );
    let code = |test| on_events(&format!("--require 'mcp_servers.{test}'"), &events).code;
    assert_eq!(
        ["Claude.ai mail (work)=connected", "github!=failed"].map(code),
        [0, 1]
    );
    assert_eq!(report(&[init()])["mcp_servers"], json!(null));
}

#[test]
fn init_and_event_are_the_last_sessions_newest() {
    let fields = "-g init.permissionMode,event.result_index";
    let log = fixtures::log(&["fork", "killed-in-tool"]);
    assert_eq!(run(fields, &log).stdout, "bypassPermissions\tnull\n");
    assert_eq!(
        run(&format!("--each-session {fields}"), &log).stdout,
        "default\t1\nbypassPermissions\tnull\n"
    );
    assert_eq!(
        on_fixture("-g event", "fork"),
        on_fixture("--event", "fork")
    );
}

#[test]
fn a_gate_reaches_them_and_the_report_does_not_print_them() {
    let ran = on_fixture(
        "-j --require init.cwd=/home/ci/project --require event.num_turns=1",
        "plain",
    );
    assert_eq!(ran, on_fixture("-j", "plain"));
    assert_eq!(on_fixture("--require init.nonsense!=1", "plain").code, 1);
}

#[test]
fn a_gates_message_does_not_show_a_denied_calls_input() {
    for field in [
        "event",
        "event.permission_denials",
        "event.permission_denials.0.tool_input.command",
    ] {
        let ran = on_fixture(
            &format!("-j --require {field}=[]"),
            "2.1.358/denied-commands",
        );
        assert!(
            ran.code == 1 && !ran.to_string().contains("make test"),
            "{ran}"
        );
    }
}

#[test]
fn a_tool_result_gives_the_start_where_nothing_else_does() {
    let at = |event, time| with(event, json!({"timestamp": time}));
    let mut events = vec![
        init(),
        at(tool_result("c1", false, ""), "first"),
        at(tool_result("c2", true, ""), "second"),
    ];
    assert_eq!(on_events("-g started_at", &events).stdout, "first\n");
    assert_eq!(report(&events)["started_at"], "first");
    events.push(at(says("hi"), "of a message"));
    assert_eq!(report(&events)["started_at"], "of a message");
}

#[test]
fn an_old_runs_start_is_found_after_a_new_run() {
    let old = "2.1.100/bg-agent";
    let alone = on_fixture("-g started_at", old).stdout;
    assert!(alone.starts_with("2026-"), "{alone}");
    assert_eq!(
        run("-g started_at", &fixtures::log(&["plain", old])).stdout,
        alone
    );
}

#[test]
fn a_start_does_not_depend_on_other_sessions_or_on_asking_for_calls() {
    let of = |session, time, event| with(event, json!({"session_id": session, "timestamp": time}));
    let events = [
        of("s1", "first", says("hi")),
        of("s2", "", init()),
        of("s1", "later", says("hi")),
        of("s2", "second", tool_result("c1", false, "")),
        of("s2", "", says("hi")),
    ];
    for gate in ["", "--require-call Bash"] {
        let ran = on_events(&format!("--each-session -g started_at {gate}"), &events);
        assert_eq!(ran.stdout, "first\nsecond\n", "{gate}");
    }
}

#[test]
fn modes_are_distinct_and_in_order() {
    let mode = |name| system("status", json!({"permissionMode": name}));
    assert_eq!(
        report_of_turn(&[mode("plan"), mode("default"), mode("auto")])["mode"],
        "default,plan,auto"
    );
}
