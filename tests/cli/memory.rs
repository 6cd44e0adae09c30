//! Memory does not follow the stream. The peak is read from `/proc`.

use std::io::Write;

use ordered_json::{Value, json};

use crate::events::*;
use crate::harness::command;

/// Each load would take several times this if its calls or its text were kept.
const MOST_GROWTH_KIB: u64 = 6 << 10;

fn peak_kib(args: &str, events: impl Iterator<Item = Value>) -> u64 {
    let mut filter = command(args).spawn().unwrap();
    let stdin = filter.stdin.as_mut().unwrap();
    for event in events {
        stdin.write_all(format!("{event}\n").as_bytes()).unwrap();
    }
    // This is more than the pipe and one read hold, so all before it has been dealt with.
    stdin.write_all(&vec![b'\n'; 1 << 18]).unwrap();
    let status = std::fs::read_to_string(format!("/proc/{}/status", filter.id())).unwrap();
    filter.wait_with_output().unwrap();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    peak.unwrap()
        .trim_matches([' ', '\t', 'k', 'B'])
        .parse()
        .unwrap()
}

#[track_caller]
fn assert_is_bounded(args: &str, events: impl Iterator<Item = Value>) {
    let growth = peak_kib(args, events).saturating_sub(peak_kib(args, [init()].into_iter()));
    assert!(growth < MOST_GROWTH_KIB, "{growth} KiB");
}

fn runs(number: usize, command: &str) -> Value {
    calls(&format!("c{number}"), "Bash", json!({"command": command}))
}

#[test]
fn with_messages_that_share_one_id() {
    let text = "x".repeat(10_000);
    let events = (0..2000).flat_map(|n| [says(&text), runs(n, "ls")]);
    assert_is_bounded("-q", events.map(|event| in_message("m1", event)));
}

#[test]
fn with_long_commands() {
    let command = "x".repeat(100_000);
    assert_is_bounded("-q", (0..200).map(|n| runs(n, &command)));
}

#[test]
fn with_sessions_that_were_killed() {
    let command = "x".repeat(1000);
    for has_one_message_id in [false, true] {
        let call = |n: usize| {
            let mut call = runs(n, &command);
            if has_one_message_id {
                call["message"]["usage"] = json!({"input_tokens": n});
            } else {
                call["message"]["id"] = json!(format!("m{n}"));
            }
            with(call, json!({"session_id": format!("s{}", n / 200)}))
        };
        assert_is_bounded("-q", (0..20_000).map(call));
    }
}

#[test]
fn with_a_gate_on_calls() {
    let call = |n| calls(&format!("{n:01000}"), "Bash", json!({}));
    assert_is_bounded("-q --require-call Bash", (0..20_000).map(call));
}

#[test]
fn with_the_gates_on_commands() {
    let gates = "-q --require-passing pytest --forbid-call pytest";
    let events = (0..30_000).flat_map(|n| {
        let id = format!("c{n}");
        [
            runs(n, &format!("pytest {n}.py")),
            tool_result(&id, n % 2 == 0, ""),
        ]
    });
    assert_is_bounded(gates, events);
}
