//! Events of type `system`.

use std::borrow::Cow;

use super::message::denial_kind;
use super::wire::Object;
use crate::claude::api::Retry;
use crate::claude::denial::{DenialKind, DeniedCall};
use crate::claude::event::*;
use crate::claude::names::{AGENT_TOOL, UNKNOWN, tool_name};
use crate::claude::phrases;
use crate::claude::setup::{Identity, McpServer};
use crate::common::json::Json;

pub fn event<'a>(object: &'a Object) -> Body<'a> {
    match &*object.subtype.str().unwrap_or_default() {
        "init" => Body::Init(Box::new(init(object))),
        "status" => Body::Status {
            mode: object.mode.get(),
            compaction: compaction(object),
        },
        "compact_boundary" => Body::Compacted,
        "permission_denied" => Body::Denied {
            call: denied_call(object),
            agent_id: object.agent_id.get(),
        },
        "api_retry" => Body::Retry(Retry {
            http_status: object.error_status.count(),
            attempt: object.attempt.count(),
            max_attempts: object.max_retries.count(),
        }),
        "model_fallback" | "model_refusal_fallback" => Body::ModelFallback {
            from: object.original_model.get(),
            to: object.fallback_model.get(),
        },
        "hook_started" | "hook_progress" | "hook_response" => Body::Hook(Hook {
            name: &object.hook_name,
            failure: hook_failure(object),
        }),
        "task_started" => Body::TaskStarted(task_started(object)),
        "task_progress" | "task_updated" => Body::TaskUpdate(task_update(object, false)),
        "task_notification" => Body::TaskUpdate(task_update(object, true)),
        _ if object.prevent_continuation.is_true() => Body::ContinuationPrevented {
            reason: object.content.owned_text(),
        },
        _ => Body::Other,
    }
}

fn compaction<'a>(object: &'a Object) -> Compaction<'a> {
    match object.compact_result.get() {
        Some("failed") => Compaction::Failed(&object.compact_error),
        _ if &*object.status == "compacting" => Compaction::Running,
        Some("success") => Compaction::Succeeded,
        _ => Compaction::NotRunning,
    }
}

fn init<'a>(object: &'a Object) -> Init<'a> {
    let servers = servers(object.servers);
    Init {
        mode: object.mode.get(),
        cwd: object.cwd.get(),
        identity: Identity {
            version: object.version.get().map(Into::into),
            model: object.model.get().map(Into::into),
            analytics_disabled: object.analytics_disabled.bool(),
            api_key_source: object.api_key_source.get().map(Into::into),
        },
        tools: &object.tools.lines,
        agents: &object.agents.lines,
        problems: startup_problems(object, servers.as_deref().unwrap_or_default()),
        servers,
    }
}

fn servers(list: Json) -> Option<Vec<McpServer>> {
    if !list.is_array() {
        return None;
    }
    Some(list.filter_items(|server| {
        let [name, status] = server.fields(["name", "status"]);
        server.is_object().then(|| McpServer {
            name: name_in(name),
            status: status.owned_text(),
        })
    }))
}

fn startup_problems(object: &Object, servers: &[McpServer]) -> Vec<String> {
    let mut problems = Vec::new();
    for server in servers.iter().filter(|server| server.has_failed()) {
        problems.push(format!("MCP server {}", server.name));
    }
    object
        .server_errors
        .each_item(|error| problems.push(format!("MCP server {}", name_in(error.field("name")))));
    object
        .plugin_errors
        .each_item(|error| problems.push(format!("plugin {}", name_in(error.field("plugin")))));
    problems
}

fn name_in(name: Json) -> String {
    name.owned_text().unwrap_or(UNKNOWN.into())
}

fn hook_failure<'a>(object: &'a Object) -> Option<HookFailure<'a>> {
    let exit_code = object.exit_code.count();
    let failed = match object.outcome.get() {
        Some(outcome) => outcome != "success",
        None => exit_code.is_some_and(|code| code != 0),
    };
    if !failed {
        return None;
    }
    let output = object.stderr.text().or_else(|| object.output.text());
    Some(HookFailure {
        exit_code,
        output: output.unwrap_or_default(),
    })
}

fn denied_call(object: &Object) -> DeniedCall {
    let reason = &object.message.content.text;
    DeniedCall {
        call_id: object.call_id.to_string(),
        tool: object.tool_name.get().map(|name| tool_name(name).into()),
        denial_kind: denial_kind(&object.decision_reason_type, reason),
        reason: reason.get().map(Into::into),
        ..DeniedCall::default()
    }
}

fn task_id<'a>(object: &'a Object) -> &'a str {
    object.task_id.get().unwrap_or(&object.call_id)
}

fn task_started<'a>(object: &'a Object) -> TaskStarted<'a> {
    let subagent_type = object.subagent_type.get();
    TaskStarted {
        task_id: task_id(object),
        call_id: &object.call_id,
        task_type: match object.task_type.get() {
            Some("local_agent") => TaskType::Subagent,
            Some("local_workflow") => TaskType::Workflow,
            None if subagent_type.is_some() => TaskType::Subagent,
            _ => TaskType::Other,
        },
        subagent_type,
        description: object.description.get(),
        foreground: object.is_backgrounded.bool() == Some(false),
        ambient: object.ambient.is_true(),
    }
}

fn task_update<'a>(object: &'a Object, notifies: bool) -> TaskUpdate<'a> {
    let [patched_status, backgrounded, end_time] =
        object
            .patch
            .fields(["status", "is_backgrounded", "end_time"]);
    let status = object
        .status
        .get()
        .map(Cow::from)
        .or_else(|| patched_status.text());
    let end = match status.as_deref() {
        Some("completed" | "failed" | "killed") => status,
        // A notification ends its task, whatever its status.
        _ if notifies => Some(status.unwrap_or("ended".into())),
        _ => None,
    };
    // The summary of a success may be a subagent's whole report.
    let summary = match end.as_deref() {
        Some("failed") => object.summary.text(),
        _ => None,
    };
    TaskUpdate {
        task_id: task_id(object),
        notifies,
        end,
        end_time: end_time.count(),
        summary,
        found_dead: matches!(
            object.reason.str().as_deref(),
            Some("unfinished_at_resume" | "worker_restart")
        ),
        backgrounded: backgrounded.is_true(),
        out_of_rounds: !object.turn_limit.is_absent_or_null(),
        tokens: object.usage.total.count(),
        calls: object.usage.calls.count(),
        is_owned_by_subagent: object.owned_by_subagent.is_true(),
        asked_for_subagent: tool_name(&object.last_tool) == AGENT_TOOL,
        workflow_agents: workflow_agents(object),
    }
}

fn workflow_agents(object: &Object) -> Vec<WorkflowAgent> {
    let mut position = 0;
    object.workflow_progress.filter_items(|step| {
        let [index, agent_id, agent_type, tokens, state, error] =
            step.fields(["index", "agentId", "agentType", "tokens", "state", "error"]);
        position += 1;
        // A step has no call of its own, and each progress event repeats it.
        let step_id = || {
            format!(
                "{} step {}",
                task_id(object),
                index.count().unwrap_or(position)
            )
        };
        let error = error
            .text()
            .filter(|error| phrases::is_denied_workflow_step(error));
        Some(WorkflowAgent {
            agent_id: agent_id.owned_text(),
            subagent_type: agent_type.owned_text(),
            tokens: tokens.count(),
            failed: state.is_str("error"),
            denial: error.map(|error| denied_step(step_id(), &error)),
        })
    })
}

fn denied_step(step_id: String, error: &str) -> DeniedCall {
    let subagent_type = phrases::type_of_denied_step(error).map(String::from);
    DeniedCall {
        call_id: step_id,
        tool: Some(AGENT_TOOL.into()),
        target: subagent_type.clone(),
        subagent_type,
        reason: Some(error.into()),
        denial_kind: Some(DenialKind::Rule),
        ..DeniedCall::default()
    }
}
