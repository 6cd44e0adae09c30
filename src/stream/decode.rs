//! A JSON object to an [`Event`]. This file and `skip.rs` alone know the CLI's field names.

use std::rc::Rc;

use memchr::memmem;

use super::event::*;
use crate::json::Json;
use crate::report::{AGENT_TOOL, Denial, Identity, Table, Tokens, tool_name};

/// None for an object that has no `type`. `prefixed` objects need a session too.
pub fn event(json: Json<'_>, prefixed: bool) -> Option<Event<'_>> {
    let [kind, subtype, session_id, mode, prevents_continuation, transcript_parent] =
        json.fields(["type", "subtype", "session_id", "permissionMode", "prevent_continuation", "parentUuid"]);
    let (kind, session_id) = (kind.str()?, session_id.text());
    if prefixed && session_id.is_none() {
        return None;
    }
    let body = match &*kind {
        "result" => Body::Result(Box::new(result(json))),
        _ if transcript_parent.is_present() && session_id.is_none() => Body::TranscriptEntry,
        "assistant" => Body::Assistant(assistant(json)),
        "user" => Body::User(user(json)),
        "rate_limit_event" => rate_limit(json),
        "system" => match &*subtype.str().unwrap_or_default() {
            "init" => Body::Init(init(json)),
            "status" => mode.text().map_or(Body::Other, Body::Mode),
            "permission_denied" => Body::Denied(denied_call(json)),
            "task_started" => Body::TaskStarted(task_started(json)),
            "task_progress" | "task_updated" => Body::TaskUpdate(task_update(json, false)),
            "task_notification" => Body::TaskUpdate(task_update(json, true)),
            _ if prevents_continuation.bool() == Some(true) => Body::ContinuationPrevented,
            _ => Body::Other,
        },
        _ => Body::Other,
    };
    let names_session = match &body {
        Body::Assistant(reply) => reply.parent_call.is_none(),
        _ => matches!(&*kind, "system" | "result"),
    };
    Some(Event { session_id: session_id.filter(|_| names_session), body, json })
}

/// Whether damaged text may have taken a result with it, or the `init` that owes one.
pub fn may_hold_result(damaged: &[u8]) -> bool {
    let start: Vec<u8> = damaged.iter().copied().filter(|b| !b.is_ascii_whitespace()).take(32).collect();
    let is_message = [r#"{"type":"user""#, r#"{"type":"assistant""#, r#"{"type":"stream_event""#]
        .iter()
        .any(|opening| start.starts_with(opening.as_bytes()));
    let holds = |mark: &str| memmem::find(damaged, mark.as_bytes()).is_some();
    !is_message || holds(r#""permission_denials""#) || holds(r#""subtype":"init""#)
}

fn init(json: Json) -> Init {
    let [mode, version, model, analytics_disabled, tools, agents, servers, plugin_errors] = json.fields([
        "permissionMode",
        "claude_code_version",
        "model",
        "analytics_disabled",
        "tools",
        "agents",
        "mcp_servers",
        "plugin_errors",
    ]);
    let named = |name: Json| name.text().unwrap_or_else(|| "unknown".into());
    let mut problems = servers.filter_items(|server| {
        let [name, status] = server.fields(["name", "status"]);
        status.is_str("failed").then(|| format!("MCP server {}", named(name)))
    });
    plugin_errors.each_item(|error| problems.push(format!("plugin {}", named(error.field("plugin")))));
    Init {
        mode: mode.text(),
        identity: Identity {
            version: version.text(),
            model: model.text(),
            analytics_disabled: analytics_disabled.bool(),
        },
        tools: tools.filter_items(|tool| tool.text().map(tool_name)),
        agents: agents.filter_items(Json::text),
        problems,
    }
}

fn assistant(json: Json) -> Assistant {
    let [message, parent, error, outcome] =
        json.fields(["message", "parent_tool_use_id", "error", "local_command_outcome"]);
    let [model, content] = message.fields(["model", "content"]);
    let mut last_text = content.text();
    let calls = content.filter_items(|block| {
        let [kind, text, id, name, input] = block.fields(["type", "text", "id", "name", "input"]);
        if kind.is_str("text") {
            last_text = text.text().or(last_text.take());
        }
        kind.is_str("tool_use").then(|| {
            let tool = name.text().map_or_else(|| "unknown".into(), tool_name);
            let subagent_type = (tool == AGENT_TOOL).then(|| requested_type(input));
            ToolCall { id: id.text().unwrap_or_default(), tool, subagent_type }
        })
    });
    let outcome = outcome.field("kind");
    Assistant {
        parent_call: parent.text(),
        last_text,
        synthetic: model.is_str("<synthetic>"),
        calls,
        rate_limited: error.is_str("rate_limit"),
        command_failed: outcome.is_str("failed") || outcome.is_str("unavailable_headless"),
    }
}

fn requested_type(input: Json) -> String {
    input.field("subagent_type").text().unwrap_or_else(|| DEFAULT_SUBAGENT.into())
}

fn user(json: Json) -> User {
    let [message, parent, details] = json.fields(["message", "parent_tool_use_id", "tool_use_result"]);
    let [agent_id, agent_tokens] = details.fields(["agentId", "totalTokens"]);
    let tool_results = message.field("content").filter_items(|block| {
        let [kind, call_id, is_error, content] = block.fields(["type", "tool_use_id", "is_error", "content"]);
        kind.is_str("tool_result").then(|| ToolResult {
            call_id: call_id.text().unwrap_or_default(),
            error: (is_error.bool() == Some(true)).then(|| first_text(content)),
        })
    });
    User { parent_call: parent.text(), tool_results, agent_id: agent_id.text(), agent_tokens: agent_tokens.count() }
}

fn first_text(content: Json) -> String {
    let mut first = content.text();
    content.each_item(|block| first = first.take().or_else(|| block.field("text").text()));
    first.unwrap_or_default()
}

fn rate_limit(json: Json) -> Body {
    let [status, resets_at] = json.field("rate_limit_info").fields(["status", "resetsAt"]);
    Body::RateLimit { rejected: status.is_str("rejected"), resets_at: resets_at.count() }
}

fn denied_call(json: Json) -> DeniedCall {
    let [call_id, tool, input] = json.fields(["tool_use_id", "tool_name", "tool_input"]);
    let tool = tool.text().map(tool_name);
    let names_subagent = tool.as_deref() == Some(AGENT_TOOL) && input.is_object();
    let subagent_type = names_subagent.then(|| requested_type(input));
    DeniedCall { call_id: call_id.text().unwrap_or_default(), denial: Denial { tool, subagent_type } }
}

fn task_started(json: Json) -> TaskStarted {
    let [task_id, call_id, task_type, subagent_type, backgrounded, ambient] =
        json.fields(["task_id", "tool_use_id", "task_type", "subagent_type", "is_backgrounded", "ambient"]);
    let subagent_type = subagent_type.text();
    TaskStarted {
        task_id: task_id.text().or_else(|| call_id.text()).unwrap_or_default(),
        call_id: call_id.text().unwrap_or_default(),
        kind: match task_type.str().as_deref() {
            Some("local_agent") => TaskKind::Subagent,
            Some("local_workflow") => TaskKind::Workflow,
            None if subagent_type.is_some() => TaskKind::Subagent,
            _ => TaskKind::Command,
        },
        subagent_type,
        foreground: backgrounded.bool() == Some(false),
        ambient: ambient.bool() == Some(true),
    }
}

fn task_update(json: Json, notifies: bool) -> TaskUpdate {
    let [task_id, call_id, status, patch, usage, workflow] =
        json.fields(["task_id", "tool_use_id", "status", "patch", "usage", "workflow_progress"]);
    let [new_status, backgrounded] = patch.fields(["status", "is_backgrounded"]);
    TaskUpdate {
        task_id: task_id.text().or_else(|| call_id.text()).unwrap_or_default(),
        notifies,
        ended: notifies || matches!(new_status.str().as_deref(), Some("completed" | "failed" | "killed")),
        failed: status.is_str("failed") || new_status.is_str("failed"),
        backgrounded: backgrounded.bool() == Some(true),
        tokens: usage.field("total_tokens").count(),
        workflow_agents: workflow.filter_items(|step| {
            let [agent_id, agent_type, tokens] = step.fields(["agentId", "agentType", "tokens"]);
            Some(WorkflowAgent {
                // A step without an id never ran.
                agent_id: agent_id.text()?,
                subagent_type: agent_type.text(),
                tokens: tokens.count(),
            })
        }),
    }
}

fn result(json: Json) -> TurnResult {
    let [is_error, subtype, errors, text, structured_output, stop_reason, terminal_reason, api_error_status] = json
        .fields([
            "is_error",
            "subtype",
            "errors",
            "result",
            "structured_output",
            "stop_reason",
            "terminal_reason",
            "api_error_status",
        ]);
    let [origin, index, turns, cost, model_usage, denials, stats] = json.fields([
        "origin",
        "result_index",
        "num_turns",
        "total_cost_usd",
        "modelUsage",
        "permission_denials",
        "subagent_stats",
    ]);
    TurnResult {
        // Unlike other fields, these two do not count as absent when they are of the wrong type.
        flagged_error: (is_error.is_present() && is_error.bool() != Some(false))
            || (subtype.is_present() && !subtype.is_str("success")),
        subtype: subtype.text(),
        errors: errors.filter_items(Json::text),
        text: text.text().map(Rc::new),
        structured_output: (!structured_output.is_absent_or_null()).then(|| structured_output.compact()),
        has_stop_reason: stop_reason.str().is_some(),
        terminal_reason: terminal_reason.str().map(Into::into),
        api_error_status: api_error_status.count(),
        origin: origin.is_object().then(|| match origin.field("kind").is_str("task-notification") {
            true => Origin::TaskNotification,
            false => Origin::Other,
        }),
        index: index.count(),
        turns: turns.count(),
        cost_usd: cost.number(),
        tokens: model_usage.is_object().then(|| tokens(model_usage)),
        denials: denials.is_array().then(|| denials.filter_items(|entry| Some(denied_call(entry)))),
        stats: subagent_stats(stats),
    }
}

fn tokens(model_usage: Json) -> Tokens {
    let mut sums = [0u64; 4];
    model_usage.each_member(|_, usage| {
        let counts = usage.fields(["inputTokens", "outputTokens", "cacheReadInputTokens", "cacheCreationInputTokens"]);
        for (sum, count) in sums.iter_mut().zip(counts) {
            *sum = sum.saturating_add(count.count().unwrap_or(0));
        }
    });
    let [input, output, cache_read, cache_creation] = sums;
    Tokens { input, output, cache_read, cache_creation }
}

fn subagent_stats(stats: Json) -> SubagentStats {
    let [spawned, completed, failed, killed, by_type] =
        stats.fields(["spawned", "completed", "failed", "killed", "by_type"]);
    let [by_parent, by_user] = killed.fields(["parent", "user"]);
    let count = |json: Json| json.count().unwrap_or(0);
    let mut types = Table::new();
    by_type.each_member(|name, ran| {
        if count(ran) > 0 {
            types.insert(name.into(), count(ran));
        }
    });
    SubagentStats {
        by_type: by_type.is_object().then_some(types),
        failed: count(failed),
        unfinished: [completed, failed, by_parent, by_user]
            .into_iter()
            .map(count)
            .fold(count(spawned), u64::saturating_sub),
    }
}
