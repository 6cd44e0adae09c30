//! Small events in the CLI's shape, for cases that no recording holds.

use ordered_json::{Value, json};

/// `event` with `changes` laid over its top level.
pub fn with(mut event: Value, changes: Value) -> Value {
    event
        .as_object_mut()
        .unwrap()
        .extend(changes.as_object().unwrap().clone());
    event
}

pub fn system(subtype: &str, fields: Value) -> Value {
    with(
        json!({"type": "system", "subtype": subtype, "session_id": "s1"}),
        fields,
    )
}

pub fn init() -> Value {
    system(
        "init",
        json!({"permissionMode": "default", "tools": ["Task", "Bash"], "agents": ["Explore"]}),
    )
}

fn message(kind: &str, block: Value) -> Value {
    json!({"type": kind, "message": {"content": [block]}, "parent_tool_use_id": null, "session_id": "s1"})
}

pub fn says(text: &str) -> Value {
    message("assistant", json!({"type": "text", "text": text}))
}

/// `event` as a block of the message `id`.
pub fn in_message(id: &str, mut event: Value) -> Value {
    event["message"]["id"] = json!(id);
    event
}

/// A message from the CLI itself, in the model's place.
pub fn synthetic(text: &str) -> Value {
    let mut event = says(text);
    event["message"]["model"] = json!("<synthetic>");
    event
}

/// A message from the CLI itself, in the user's place.
pub fn nudge(text: &str) -> Value {
    with(
        message("user", json!({"type": "text", "text": text})),
        json!({"isSynthetic": true}),
    )
}

pub fn calls(id: &str, tool: &str, input: Value) -> Value {
    message(
        "assistant",
        json!({"type": "tool_use", "id": id, "name": tool, "input": input}),
    )
}

pub fn asks_for(id: &str, subagent_type: &str) -> Value {
    calls(id, "Agent", json!({"subagent_type": subagent_type}))
}

pub fn tool_result(id: &str, is_error: bool, text: &str) -> Value {
    let block =
        json!({"tool_use_id": id, "type": "tool_result", "content": text, "is_error": is_error});
    // With its keys as the CLI orders them, which the fast path needs.
    with(
        message("user", json!({})),
        json!({"message": {"role": "user", "content": [block]}}),
    )
}

/// A tool's error that the CLI marks as a denial.
pub fn rejected(id: &str, text: &str) -> Value {
    let meta = json!([{"id": id, "permission_decision": {"decision": "reject"}}]);
    with(
        tool_result(id, true, text),
        json!({"tool_result_meta": meta}),
    )
}

pub fn child_of(id: &str, event: Value) -> Value {
    with(event, json!({"parent_tool_use_id": id}))
}

pub fn task(task_id: &str, task_type: &str, fields: Value) -> Value {
    with(
        system(
            "task_started",
            json!({"task_id": task_id, "task_type": task_type}),
        ),
        fields,
    )
}

/// The subagent that a slash command runs in.
pub fn slash_task(task_id: &str) -> Value {
    task(
        task_id,
        "local_agent",
        json!({"ambient": true, "is_backgrounded": false}),
    )
}

pub fn notification(task_id: &str, status: &str) -> Value {
    system(
        "task_notification",
        json!({"task_id": task_id, "status": status}),
    )
}

pub fn rate_limit(status: &str) -> Value {
    let info = json!({"status": status, "resetsAt": 1_800_000_000, "overageStatus": "rejected"});
    json!({"type": "rate_limit_event", "rate_limit_info": info, "session_id": "s1"})
}

pub fn result(text: &str) -> Value {
    json!({
        "stop_reason": "end_turn", "session_id": "s1", "permission_denials": [], "is_error": false,
        "num_turns": 1, "subtype": "success", "result": text, "type": "result",
    })
}

pub fn error(text: &str) -> Value {
    with(result(text), json!({"is_error": true}))
}

pub const CONTINUE: &str = "Output token limit hit. Resume directly.";

/// The text of a denial that older versions put in no list.
pub const UNLISTED_DENIAL: &str =
    "<tool_use_error>File is in a directory that is denied by your permission settings.";
