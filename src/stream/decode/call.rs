//! Tool calls: what each acts on, and what it is for.

use super::gist::gist;
use super::wire::Input;
use crate::claude::event::{Purpose, ToolCall};
use crate::claude::names::{
    AGENT_TOOL, DEFAULT_SUBAGENT, STRUCTURED_OUTPUT_TOOL, UNKNOWN, tool_name,
};
use crate::claude::tools::{SEARCH_TOOLS, SKILL, TASK_STOP};
use crate::common::json::Json;

/// Decodes a tool call. `whole_input` finds the input as it was written, which takes time and which
/// few calls need.
pub fn tool_call<'a>(
    id: &'a str,
    name: Option<&'a str>,
    input: &'a Input,
    whole_input: impl Fn() -> Json<'a>,
) -> ToolCall<'a> {
    let tool = name.map_or(UNKNOWN, tool_name);
    ToolCall {
        id,
        tool,
        target: target(input),
        search_path: search_path(tool, input),
        search_glob: input.glob.get().filter(|_| SEARCH_TOOLS.contains(&tool)),
        asks_for_isolation: input.isolation.get().is_some(),
        arguments: None,
        description: None,
        gist: None,
        purpose: purpose(tool, input, whole_input),
    }
}

/// Adds the call's description and gist, which only a person needs.
pub fn describe<'a>(call: &mut ToolCall<'a>, input: &'a Input, whole_input: impl Fn() -> Json<'a>) {
    if input.command.get().is_some() {
        call.description = input.description.text();
    } else if call.target.is_none() {
        call.gist = gist(whole_input());
    }
}

fn target<'a>(input: &'a Input) -> Option<&'a str> {
    let candidates = [
        &input.command,
        &input.file_path,
        &input.notebook_path,
        &input.url,
        &input.pattern,
        &input.query,
        &input.skill,
        &input.subagent_type,
    ];
    candidates.into_iter().find_map(|target| target.get())
}

fn search_path<'a>(tool: &str, input: &'a Input) -> Option<&'a str> {
    let path = input.path.get()?;
    SEARCH_TOOLS.contains(&tool).then_some(path)
}

fn purpose<'a>(tool: &str, input: &'a Input, whole_input: impl Fn() -> Json<'a>) -> Purpose<'a> {
    match tool {
        AGENT_TOOL => Purpose::Subagent(input.subagent_type.get().unwrap_or(DEFAULT_SUBAGENT)),
        STRUCTURED_OUTPUT_TOOL => Purpose::GiveOutput(whole_input().as_str()),
        SKILL => Purpose::Skill(input.skill.get().unwrap_or(UNKNOWN)),
        "ScheduleWakeup" if input.stop.is_true() => Purpose::CancelWakeup,
        "ScheduleWakeup" => Purpose::ScheduleWakeup,
        "CronCreate" if !input.durable.is_true() => Purpose::ScheduleJob,
        "CronDelete" => Purpose::CancelJob,
        "TodoWrite" | "TaskUpdate" | TASK_STOP => Purpose::Bookkeeping,
        _ => Purpose::Other,
    }
}
