//! Tool results that are no errors. Only the options on calls read them.

use std::collections::BTreeSet;

use super::message::result_text;
use super::wire::{Block, Object, ToolDetails};
use crate::claude::event::{Diff, ResultDetails, ToolSuccess, ToolSuccesses};
use crate::claude::phrases;
use crate::claude::tools::WEB_FETCH;
use crate::common::json::Json;
use crate::stream::DetailLevel;

pub fn successes<'a>(object: &'a Object, detail: DetailLevel) -> ToolSuccesses<'a> {
    let blocks = object.message.content.blocks.iter();
    let succeeded =
        blocks.filter(|block| &*block.kind == "tool_result" && !block.is_error.is_true());
    let rewritten = rewritten_calls(object.tool_result_meta);
    ToolSuccesses {
        parent_call_id: object.parent_call.get(),
        results: succeeded
            .map(|block| success(block, object, &rewritten, detail))
            .collect(),
    }
}

fn success<'a>(
    block: &'a Block,
    object: &'a Object,
    rewritten: &[String],
    detail: DetailLevel,
) -> ToolSuccess<'a> {
    let written = object.tool_details.0.as_ref();
    let mut success = ToolSuccess {
        call_id: &block.call_id,
        details: written.map(details),
        background_task: written.and_then(|details| details.background_task.get()),
        was_rewritten: rewritten.iter().any(|id| id == &*block.call_id),
        output: None,
    };
    // A subagent's result is a success even where its task failed.
    let is_agents = written.is_some_and(|details| !details.agent_id.is_empty());
    let may_have_failed = success
        .details
        .as_ref()
        .is_some_and(|details| details.failure(WEB_FETCH).is_some());
    if detail == DetailLevel::Outputs || is_agents || may_have_failed {
        success.output = result_text(block.content);
    }
    success
}

fn details(written: &ToolDetails) -> ResultDetails {
    let is_set = |mark: Json| !matches!(mark.as_str(), "" | "null" | "false" | r#""""#);
    let [commit, push, pull_request] = written.git_operation.fields(["commit", "push", "pr"]);
    ResultDetails {
        shows_failure: is_set(written.hidden_run_failure),
        forgave_status: is_set(written.return_code_interpretation),
        code: written.code.count().and_then(|code| code.try_into().ok()),
        was_interrupted: written.interrupted.is_true(),
        is_staged: written.staged.is_true(),
        has_error_text: written.error.text().is_some(),
        is_unsuccessful: written.success.bool() == Some(false),
        worktree: written.worktree.get().map(Into::into),
        committed: commit.is_object() && !commit.field("kind").is_str("cherry-picked"),
        pushed: push.is_object(),
        changed_pull_request: pull_request.is_object()
            && pull_request.field("changed").bool() != Some(false),
        diff: written
            .diff
            .is_object()
            .then(|| Box::new(diff(written.diff))),
        stale_files: written.stale_files_hint.get().map(stale_files),
    }
}

fn stale_files(hint: &str) -> Box<Diff> {
    let (paths, is_whole) = phrases::stale_files(hint);
    Box::new(Diff {
        changed: paths.into_iter().map(String::from).collect(),
        deleted: BTreeSet::new(),
        is_cut: !is_whole,
    })
}

/// Decodes a command's diff. Its `files` are those whose lines it shows, and `moreFiles` counts the
/// rest.
fn diff(diff: Json) -> Diff {
    let [changed, deleted, shown, more] =
        diff.fields(["changedFiles", "deletedFiles", "files", "moreFiles"]);
    let shown = shown.filter_items(|file| file.field("filePath").owned_text());
    let total = more.count().unwrap_or(0).saturating_add(shown.len() as u64);
    let changed = if changed.is_array() {
        changed.filter_items(Json::owned_text)
    } else {
        shown
    };
    Diff {
        is_cut: (changed.len() as u64) < total,
        changed,
        deleted: deleted.filter_items(Json::owned_text).into_iter().collect(),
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
