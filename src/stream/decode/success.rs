//! Tool results that are no errors. Only the options on calls read them.

use super::message::result_text;
use super::wire::{Block, Object, ToolDetails};
use crate::claude::event::{Details, Success, Successes};
use crate::common::json::Json;
use crate::stream::detail::Depth;

pub fn successes<'a>(object: &'a Object, depth: &Depth) -> Successes<'a> {
    let blocks = object.message.content.blocks.iter();
    let succeeded =
        blocks.filter(|block| &*block.kind == "tool_result" && !block.is_error.is_true());
    let rewritten = rewritten_calls(object.tool_result_meta);
    Successes {
        parent_call_id: object.parent_call.get(),
        results: succeeded
            .map(|block| success(block, object, &rewritten, depth))
            .collect(),
    }
}

fn success<'a>(
    block: &'a Block,
    object: &'a Object,
    rewritten: &[String],
    depth: &Depth,
) -> Success<'a> {
    let written = object.tool_details.0.as_ref();
    let mut success = Success {
        call_id: &block.call_id,
        details: written.map(details),
        background_task: written.and_then(|details| details.background_task.get()),
        was_rewritten: rewritten.iter().any(|id| id == &*block.call_id),
        output: "".into(),
    };
    // A subagent's result is a success even where its task failed.
    let is_agents = written.is_some_and(|details| !details.agent_id.is_empty());
    if depth.reads_outputs() || is_agents || success.failure(true).is_some() {
        success.output = result_text(block.content);
    }
    success
}

fn details(written: &ToolDetails) -> Details {
    let is_set = |mark: Json| !matches!(mark.as_str(), "" | "null" | "false" | r#""""#);
    Details {
        shows_failure: is_set(written.hidden_run_failure),
        forgave_status: is_set(written.return_code_interpretation),
        code: written.code.count().and_then(|code| code.try_into().ok()),
    }
}

fn rewritten_calls(meta: Json) -> Vec<String> {
    meta.filter_items(|entry| {
        let [id, input_changed] = entry.fields(["id", "input_changed"]);
        if input_changed.is_true() {
            id.owned_text()
        } else {
            None
        }
    })
}
