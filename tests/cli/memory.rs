//! Memory does not follow the stream, but only the calls where an option asks about them.
//! The peak is read from `/proc`.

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
fn with_calls_that_all_seem_to_be_of_one_message() {
    let events = (0..50_000).map(|n| in_message("m1", runs(n, "ls")));
    assert_is_bounded("-q", events);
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
            with(call, json!({"session_id": format!("s{}", n / 2000)}))
        };
        assert_is_bounded("-q", (0..20_000).map(call));
    }
}

#[test]
fn calls_are_kept_only_where_an_option_asks_about_them() {
    const CALLS: usize = 20_000;
    let events = || {
        (0..CALLS).flat_map(|n| {
            let call = runs(n, &format!("pytest {n:0290}.py"));
            [call, tool_result(&format!("c{n}"), n % 2 == 0, "")]
        })
    };
    for args in ["-q", "--json"] {
        assert_is_bounded(args, events());
    }
    let gates = "-q --require-passing 'pytest *' --forbid-call curl";
    let growth = peak_kib(gates, events()) - peak_kib(gates, [init()].into_iter());
    let bytes_a_call = (growth << 10) / CALLS as u64;
    assert!(bytes_a_call < 1200, "{bytes_a_call}");
}
