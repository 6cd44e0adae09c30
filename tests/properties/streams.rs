//! Strategies for streams: recorded, generated and mutated.

use std::sync::LazyLock;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use super::events::*;
use super::fixtures;
use super::forms::FORMS;
use crate::stream::REMEMBERED_CALLS;

/// The events of each recording that has some.
pub static RECORDINGS: LazyLock<Vec<Vec<Value>>> = LazyLock::new(|| {
    fixtures::names().iter().map(|name| fixtures::events(name)).filter(|events| !events.is_empty()).collect()
});

pub fn recorded_or_generated() -> impl Strategy<Value = Vec<Value>> {
    prop_oneof![1 => select(&RECORDINGS[..]), 4 => vec(event(), 1..16)]
}

/// Long enough that the fast path drops lines.
pub fn long() -> impl Strategy<Value = Vec<Value>> {
    let stretch = (vec(event(), 0..8), vec(routine(), 1..6), 0..REMEMBERED_CALLS * 2);
    vec(stretch, 1..3).prop_map(|stretches| {
        let mut events = vec![init()];
        for (before, routine, repeats) in &stretches {
            events.extend_from_slice(before);
            events.extend(routine.iter().cycle().take(routine.len() * repeats).cloned());
        }
        events.extend([tool_result("c0", true, UNLISTED_DENIAL), result("one")]);
        events
    })
}

/// Each event buried under enough replies to be dropped, and a reply buried under each routine event.
pub fn buried() -> impl Iterator<Item = Vec<Value>> {
    let under_replies = EVIDENCE.iter().map(|event| (event.clone(), says("later")));
    let under_routine = ROUTINE.iter().map(|event| (says("buried"), event.clone()));
    under_replies.chain(under_routine).flat_map(|(first, filler)| {
        let fillers = vec![[filler, calls("c9", "Bash", json!({}))]; REMEMBERED_CALLS + 2].concat();
        [result("one"), error("failed")].map(|last| [&[init(), first.clone()], &fillers[..], &[last]].concat())
    })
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
    let edits = vec((any::<Index>(), prop_oneof![Just(0), 1..20usize], select(&PIECES[..])), 1..5);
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
    let status = |uuid, session| system("status", json!({"uuid": uuid, "status": "requesting", "session_id": session}));
    let mut synthetic = says("made up");
    synthetic["message"]["model"] = json!("<synthetic>");
    vec![
        says("one"),
        says("two \"quoted\" \u{2028} 結果 {"),
        says(""),
        synthetic,
        child_of("c1", says("child")),
        calls("c0", "Read", json!({"type": "text", "parent_tool_use_id": null})),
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
        with(init(), json!({"session_id": "s2", "permissionMode": "auto"})),
        with(says("two"), json!({"session_id": "s2"})),
        system("status", json!({"uuid": "0a", "permissionMode": "plan"})),
        asks_for("c1", "fork"),
        calls("c2", "Task", json!({})),
        child_of("c2", tool_result("c4", false, "")),
        tool_result("c1", true, "Agent type 'fork' has been denied by permission rule"),
        tool_result("c2", true, "failed"),
        tool_result("c3", true, UNLISTED_DENIAL),
        with(tool_result("c2", false, ""), json!({"tool_use_result": {"agentId": "a2", "totalTokens": 7}})),
        task("t1", "local_agent", json!({"tool_use_id": "c1"})),
        task("t2", "local_bash", json!({"tool_use_id": "c3"})),
        notification("t1", "completed"),
        notification("t2", "failed"),
        system("permission_denied", json!({"tool_use_id": "c0", "tool_name": "Read"})),
        system("informational", json!({"prevent_continuation": true})),
        with(says("one"), json!({"error": "rate_limit"})),
        with(says("one"), json!({"local_command_outcome": {"kind": "failed"}})),
        rate_limit("rejected"),
        result("one"),
        with(result("two"), json!({"result_index": 1, "subagent_stats": stats})),
        with(result(""), json!({"structured_output": {"b": [1, "é"], "a": null}})),
        error("API Error: 401"),
    ]
});

fn routine() -> impl Strategy<Value = Value> {
    select(&ROUTINE[..])
}

fn event() -> impl Strategy<Value = Value> {
    prop_oneof![1 => routine(), 2 => select(&EVIDENCE[..])]
}
