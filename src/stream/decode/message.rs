//! Assistant and user events.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::collections::BTreeMap;

use super::call::{describe, tool_call};
use super::wire::{self, Content, Object, ToolDetails, Usage};
use crate::claude::api::RequestSize;
use crate::claude::denial::DenialKind;
use crate::claude::event::*;
use crate::claude::phrases;
use crate::common::json::Json;
use crate::stream::DetailLevel;

pub fn assistant<'a>(object: &'a Object, json: Json<'a>, detail: DetailLevel) -> Assistant<'a> {
    let message = &object.message;
    let outcome = object.slash_outcome.field("kind").str();
    Assistant {
        child: child(object),
        message_id: message.id.get(),
        synthetic: &*message.model == "<synthetic>",
        model: message.model.get(),
        blocks: blocks(&message.content, json, detail),
        request: request(&message.usage),
        error: object.error.get(),
        aborted: object.aborted.is_true(),
        slash_failed: matches!(
            outcome.as_deref(),
            Some("failed" | "unavailable_headless" | "unknown" | "disabled")
        ),
    }
}

fn blocks<'a>(content: &'a Content, event: Json<'a>, detail: DetailLevel) -> Vec<Block<'a>> {
    let whole_inputs = LazyCell::new(|| whole_inputs(event));
    let mut blocks = Vec::with_capacity(content.blocks.len());
    for (position, block) in content.blocks.iter().enumerate() {
        let whole_input = || whole_inputs.get(position).copied().unwrap_or_default();
        let call = || {
            let mut call = tool_call(&block.id, block.name.get(), &block.input, whole_input);
            if detail >= DetailLevel::Calls {
                describe(&mut call, &block.input, whole_input);
                call.arguments = Some(RawInput {
                    event,
                    position,
                    find: whole_input_at,
                });
            }
            call
        };
        match &*block.kind {
            "text" => blocks.extend(block.text.get().map(Block::Text)),
            "tool_use" => blocks.push(Block::Call(call())),
            "server_tool_use" => blocks.push(Block::ServerCall(call())),
            _ => {}
        }
    }
    blocks.extend(content.text.get().map(Block::Text));
    blocks
}

/// The `input` of each block that has a type, which are those that [`Content`] keeps.
fn whole_inputs(event: Json<'_>) -> Vec<Json<'_>> {
    let content = event.field("message").field("content");
    content.filter_items(|block| {
        let [kind, input] = block.fields(["type", "input"]);
        kind.text().and(Some(input))
    })
}

fn whole_input_at(event: Json<'_>, position: usize) -> Json<'_> {
    whole_inputs(event)
        .get(position)
        .copied()
        .unwrap_or_default()
}

fn child<'a>(object: &'a Object) -> Option<SubagentSource<'a>> {
    Some(SubagentSource {
        call_id: object.parent_call.get()?,
        agent_id: object.agent_id.get(),
        subagent_type: object.subagent_type.get(),
    })
}

/// Reads token counts. A missing one is 0, unless all are missing: then nothing is known, and a 0
/// would pass a limit.
pub fn token_counts<const N: usize>(fields: [Json; N]) -> Option<[u64; N]> {
    let counts = fields.map(Json::count);
    if counts.iter().all(Option::is_none) {
        return None;
    }
    Some(counts.map(Option::unwrap_or_default))
}

fn request(usage: &Usage) -> Option<RequestSize> {
    let [input, cache_read, cache_creation] =
        token_counts([usage.input, usage.cache_read, usage.cache_creation])?;
    Some(RequestSize {
        input,
        cache_read,
        cache_creation,
    })
}

pub fn user<'a>(object: &'a Object) -> Body<'a> {
    let content = &object.message.content;
    let results = content
        .blocks
        .iter()
        .filter(|block| &*block.kind == "tool_result");
    let Some(first) = results.clone().next() else {
        let text = content
            .blocks
            .iter()
            .find_map(|block| block.text.get())
            .unwrap_or(&content.text);
        return Body::User(User {
            child: child(object),
            synthetic: object.is_synthetic.is_true(),
            text,
            withdraws_draft: object.retracted.item(0).is_present(),
            reports_safety_stop: object.refusal_retry.is_true(),
        });
    };
    let rejections = LazyCell::new(|| rejections(object.tool_result_meta));
    let failed = results.filter(|block| block.is_error.is_true());
    let errors: Vec<_> = failed.map(|block| error(block, &rejections)).collect();
    let details = object.tool_details.0.as_ref();
    let agent = details.and_then(|details| agent_result(first, details));
    if errors.is_empty() && agent.is_none() {
        return Body::ToolSucceeded { is_damaged: false };
    }
    Body::ToolResults(ToolResults {
        child: child(object),
        errors,
        agent,
    })
}

fn agent_result<'a>(block: &'a wire::Block, details: &'a ToolDetails) -> Option<AgentResult<'a>> {
    Some(AgentResult {
        call_id: &block.call_id,
        agent_id: details.agent_id.get()?,
        succeeded: !block.is_error.is_true(),
        completed: &*details.status == "completed",
        tokens: details.total_tokens.count(),
        calls: details.total_calls.count(),
        last_request: request(&details.usage),
    })
}

/// The kind of reason for each call that the CLI marked as denied, by the call's id.
type Rejections<'a> = BTreeMap<Cow<'a, str>, Cow<'a, str>>;

fn rejections(meta: Json<'_>) -> Rejections<'_> {
    let mut rejections = Rejections::new();
    meta.each_item(|entry| {
        let [id, decision] = entry.fields(["id", "permission_decision"]);
        let [verdict, reason_type, source] = decision.fields(["decision", "reason_type", "source"]);
        if verdict.is_str("reject") {
            let kind = if source.is_str("hook") {
                source
            } else {
                reason_type
            };
            rejections.insert(id.str().unwrap_or_default(), kind.str().unwrap_or_default());
        }
    });
    rejections
}

fn error<'a>(block: &'a wire::Block, rejections: &Rejections) -> ToolError<'a> {
    let text = result_text(block.content).unwrap_or_default();
    let rejection = rejections.get(&*block.call_id);
    let is_denial = rejection.is_some() || phrases::is_denial(&text);
    let denial_kind = if is_denial {
        denial_kind(rejection.map_or("", |kind| kind), &text).or(Some(DenialKind::Unknown))
    } else {
        // A failed command's output follows the first line, and may say anything.
        denial_kind("", text.lines().next().unwrap_or_default())
    };
    ToolError {
        call_id: &block.call_id,
        text,
        is_denial,
        denial_kind,
    }
}

/// Returns the text of a tool result's content, which is a string or a list of parts.
pub fn result_text(content: Json<'_>) -> Option<Cow<'_, str>> {
    let parts = content.filter_items(|part| part.field("text").text());
    if parts.is_empty() {
        return content.str();
    }
    Some(parts.join("\n").into())
}

/// Classifies a denial by its kind of reason, which newer versions name, or else by its words.
pub fn denial_kind(reason_type: &str, reason: &str) -> Option<DenialKind> {
    if reason_type == "hook" || phrases::is_denial_by_hook(reason) {
        Some(DenialKind::Hook)
    } else if reason_type == "rule" || phrases::is_denial_by_rule(reason) {
        Some(DenialKind::Rule)
    } else if phrases::says_unchecked(reason) {
        Some(DenialKind::Unchecked)
    } else if reason_type == "workingDir" || phrases::says_outside(reason) {
        Some(DenialKind::Outside)
    } else if reason_type == "safetyCheck" || phrases::says_protected(reason) {
        Some(DenialKind::Protected)
    } else if phrases::wants_approval(reason) {
        Some(DenialKind::Approval)
    } else {
        None
    }
}
