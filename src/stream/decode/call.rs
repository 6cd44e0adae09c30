//! Tool calls: what each acts on, and what it is for.

use std::borrow::Cow;

use super::wire::Input;
use crate::claude::event::{Gist, Purpose, ToolCall};
use crate::claude::names::{
    AGENT_TOOL, DEFAULT_SUBAGENT, STRUCTURED_OUTPUT_TOOL, UNKNOWN, is_private_argument, tool_name,
};
use crate::stream::json::Json;

const ARGUMENTS_IN_GIST: usize = 2;

/// `whole_input` finds the input as it was written. That takes time, and few calls need it.
pub fn tool_call<'a>(
    id: &'a str,
    name: Option<&'a str>,
    input: &'a Input,
    whole_input: impl Fn() -> Json<'a>,
) -> ToolCall<'a> {
    let tool = name.map_or(UNKNOWN, tool_name);
    let target = target(input);
    ToolCall {
        id,
        tool,
        target,
        gist: gist(target, input, &whole_input),
        purpose: purpose(tool, input, &whole_input),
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

fn purpose<'a>(tool: &str, input: &'a Input, whole_input: impl Fn() -> Json<'a>) -> Purpose<'a> {
    match tool {
        AGENT_TOOL => Purpose::Subagent(input.subagent_type.get().unwrap_or(DEFAULT_SUBAGENT)),
        STRUCTURED_OUTPUT_TOOL => Purpose::GiveOutput(whole_input().as_str()),
        "Skill" => Purpose::Skill(input.skill.get().unwrap_or(UNKNOWN)),
        "ScheduleWakeup" if input.stop.is_true() => Purpose::CancelWakeup,
        "ScheduleWakeup" => Purpose::ScheduleWakeup,
        "CronCreate" if !input.durable.is_true() => Purpose::ScheduleJob,
        "CronDelete" => Purpose::CancelJob,
        "TodoWrite" | "TaskUpdate" | "TaskStop" => Purpose::Bookkeeping,
        _ => Purpose::Other,
    }
}

fn gist<'a>(
    target: Option<&str>,
    input: &'a Input,
    whole_input: impl Fn() -> Json<'a>,
) -> Gist<'a> {
    if input.command.get().is_some()
        && let Some(description) = input.description.text()
    {
        return Gist::Description(description);
    }
    if target.is_some() {
        return Gist::Target;
    }
    let whole_input = whole_input();
    if let Some(todo) = todo_in_progress(whole_input.field("todos")) {
        return Gist::Todo(todo);
    }
    let mut arguments = Vec::new();
    whole_input.each_member(|name, value| {
        if arguments.len() < ARGUMENTS_IN_GIST
            && !is_private_argument(name)
            && let Some(scalar) = value.scalar()
        {
            arguments.push((name.into(), scalar));
        }
    });
    Gist::Arguments(arguments)
}

fn todo_in_progress(todos: Json<'_>) -> Option<Cow<'_, str>> {
    let in_progress = todos.filter_items(|todo| {
        let [status, content] = todo.fields(["status", "content"]);
        if status.is_str("in_progress") {
            content.text()
        } else {
            None
        }
    });
    in_progress.into_iter().next()
}
