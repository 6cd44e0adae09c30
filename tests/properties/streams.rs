//! Strategies for streams: recorded, generated and mutated.

use std::sync::LazyLock;

use ordered_json::{Value, json};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::support::events::*;
use crate::support::fixtures;
use crate::support::forms::FORMS;

/// The events of each recording that has some.
pub static RECORDINGS: LazyLock<Vec<Vec<Value>>> = LazyLock::new(|| {
    fixtures::names()
        .iter()
        .map(|name| fixtures::events(name))
        .filter(|events| !events.is_empty())
        .collect()
});

pub fn recorded_or_generated() -> impl Strategy<Value = Vec<Value>> {
    prop_oneof![1 => select(&RECORDINGS[..]), 4 => vec(event(), 1..16)]
}

/// The events of sessions with ids in sorted order. Each opens with a system event.
pub fn several_sessions() -> impl Strategy<Value = Vec<Vec<Value>>> {
    vec(recorded_or_generated(), 2..5).prop_map(|sessions| {
        let own = |(id, events): (usize, Vec<Value>)| {
            // A session's numbers may carry on from the one before, so here each has a result 0 of
            // its own.
            let opening = [
                system("hook_started", json!({})),
                with(result(""), json!({"result_index": 0})),
            ];
            let carries_on = events
                .iter()
                .find(|e| e["type"] == "result")
                .is_some_and(|e| e["result_index"].as_u64() > Some(0));
            let events = opening
                .into_iter()
                .take(1 + usize::from(carries_on))
                .chain(events);
            events
                .map(|event| with(event, json!({"session_id": id.to_string()})))
                .collect()
        };
        sessions.into_iter().enumerate().map(own).collect()
    })
}

/// Takes each event from the session whose turn it is, keeping every session's order.
pub fn interleave(sessions: Vec<Vec<Value>>, turns: &[Index]) -> Vec<Value> {
    let mut unfinished = Vec::from_iter(sessions.into_iter().map(Vec::into_iter));
    let mut log = Vec::new();
    for turn in turns.iter().cycle() {
        unfinished.retain(|events| events.len() > 0);
        if unfinished.is_empty() {
            break;
        }
        log.extend(turn.get_mut(&mut unfinished).next());
    }
    log
}

pub fn in_any_form(events: impl Strategy<Value = Vec<Value>>) -> impl Strategy<Value = Vec<u8>> {
    (events, select(&FORMS[..])).prop_map(|(events, (_, write))| write(&events))
}

const PIECES: [&[u8]; 20] = [
    b"{",
    b"}",
    b"[",
    b"]",
    b"\"",
    b"\\",
    b",",
    b":",
    b"\n",
    b"\r",
    b" ",
    b"{\"",
    b"\\ud83d",
    b"\xff",
    b"\x1b",
    b"null",
    b"1e999",
    b"18446744073709551616",
    b"\xff\xfe",
    br#"{"type":"result","session_id":"s1"}"#,
];

pub fn arbitrary_or_mutated() -> impl Strategy<Value = Vec<u8>> {
    let edits = vec(
        (
            any::<Index>(),
            prop_oneof![Just(0), 1..20usize],
            select(&PIECES[..]),
        ),
        1..5,
    );
    let mutated = (in_any_form(recorded_or_generated()), edits).prop_map(|(mut bytes, edits)| {
        for (at, removed, piece) in edits {
            let at = at.index(bytes.len());
            bytes.splice(at..bytes.len().min(at + removed), piece.iter().copied());
        }
        bytes
    });
    prop_oneof![1 => vec(any::<u8>(), 0..200), 2 => vec(select(&PIECES[..]), 0..40).prop_map(|p| p.concat()), 3 => mutated]
}

/// Few ids and texts, so that events often refer to one another.
static ROUTINE: LazyLock<Vec<Value>> = LazyLock::new(|| {
    let status = |uuid, session| {
        system(
            "status",
            json!({"uuid": uuid, "status": "requesting", "session_id": session}),
        )
    };
    vec![
        says("one"),
        says("two \"quoted\" \u{2028} 結果 {"),
        says(""),
        synthetic("made up"),
        in_message("m1", says("half")),
        nudge(CONTINUE),
        child_of("c1", tool_result("c4", false, "fn main() {")),
        child_of("c1", says("child")),
        calls(
            "c0",
            "Read",
            json!({"type": "text", "parent_tool_use_id": null}),
        ),
        calls("c3", "Bash", json!({"command": "true"})),
        child_of("c1", calls("c4", "Grep", json!({}))),
        tool_result("c1", false, "\"is_error\":true"),
        status("0a", "s1"),
        status("f3", "s1"),
        status("0a", "s2"),
        json!({"type": "stream_event", "event": {"delta": {"text": "a word or two"}}, "session_id": "s1"}),
    ]
});

static EVIDENCE: LazyLock<Vec<Value>> = LazyLock::new(|| {
    let stats = json!({"spawned": 2, "completed": 1, "by_type": {"fork": 2}});
    vec![
        init(),
        with(
            init(),
            json!({"session_id": "s2", "permissionMode": "auto"}),
        ),
        with(says("two"), json!({"session_id": "s2"})),
        system("status", json!({"uuid": "0a", "permissionMode": "plan"})),
        asks_for("c1", "fork"),
        calls("c2", "Task", json!({})),
        child_of("c2", tool_result("c4", false, "")),
        tool_result(
            "c1",
            true,
            "Agent type 'fork' has been denied by permission rule",
        ),
        tool_result("c2", true, "failed"),
        tool_result("c3", true, UNLISTED_DENIAL),
        with(
            tool_result("c2", false, ""),
            json!({"tool_use_result": {"agentId": "a2", "totalTokens": 7}}),
        ),
        task("t1", "local_agent", json!({"tool_use_id": "c1"})),
        task("t2", "local_bash", json!({"tool_use_id": "c3"})),
        notification("t1", "completed"),
        notification("t2", "failed"),
        system(
            "permission_denied",
            json!({"tool_use_id": "c0", "tool_name": "Read"}),
        ),
        system("informational", json!({"prevent_continuation": true})),
        with(says("one"), json!({"error": "rate_limit"})),
        with(
            says("one"),
            json!({"local_command_outcome": {"kind": "failed"}}),
        ),
        rate_limit("rejected"),
        slash_task("t2"),
        result("one"),
        with(
            result("two"),
            json!({"result_index": 1, "subagent_stats": stats}),
        ),
        with(
            result(""),
            json!({"structured_output": {"b": [1, "é"], "a": null}}),
        ),
        error("API Error: 401"),
    ]
});

fn routine() -> impl Strategy<Value = Value> {
    select(&ROUTINE[..])
}

pub fn event() -> impl Strategy<Value = Value> {
    prop_oneof![1 => routine(), 2 => select(&EVIDENCE[..])]
}
