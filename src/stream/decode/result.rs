//! Events of type `result`.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::message::tool_call;
use super::wire::{Input, ModelTokens, Object, Stats};
use crate::claude::event::*;
use crate::stream::json::Json;
use crate::stream::json::shape::Shape;

pub fn result(object: &Object) -> TurnResult {
    let &Object {
        is_error,
        subtype,
        structured_output,
        origin,
        permission_denials,
        ..
    } = object;
    let text = object.result.str();
    TurnResult {
        // Unlike other fields, these two do not count as absent when they are of the wrong type.
        flagged_error: (is_error.is_present() && is_error.bool() != Some(false))
            || (subtype.is_present() && !subtype.is_str("success")),
        subtype: subtype.owned_text(),
        errors: object.errors.filter_items(Json::owned_text),
        has_text: text.is_some(),
        text: Rc::new(text.unwrap_or_default().into()),
        structured_output: (!structured_output.is_absent_or_null())
            .then(|| Rc::new(structured_output.compact())),
        stop_reason: object.stop_reason.str().map(Into::into),
        terminal_reason: object.terminal_reason.str().map(Into::into),
        api_error: object.api_error.owned_text(),
        api_error_status: object.api_error_status.count(),
        is_local_command: object.local_command.str().is_some(),
        origin: origin.is_object().then(|| {
            match origin.field("kind").is_str("task-notification") {
                true => Origin::TaskNotification,
                false => Origin::Other,
            }
        }),
        index: object.result_index.count(),
        turns: object.num_turns.count(),
        queued_turns: object.queued_turn_count.count().unwrap_or(0),
        duration_ms: object.duration_ms.count(),
        cost_usd: object.total_cost_usd.number(),
        tokens: object.model_usage.0.as_deref().map(tokens),
        denials: permission_denials
            .is_array()
            .then(|| permission_denials.filter_items(|entry| Some(denial(entry)))),
        stats: subagent_stats(&object.subagent_stats),
    }
}

fn denial(entry: Json) -> DeniedCall {
    let [id, name, input] = entry.fields(["tool_use_id", "tool_name", "tool_input"]);
    let (id, name) = (id.str().unwrap_or_default(), name.text());
    let mut fields = Input::default();
    // An input that is absent leaves them empty.
    let _ = fields.fill(input.as_str());
    let call = tool_call(&id, name.as_deref(), &fields);
    DeniedCall {
        call_id: call.id.into(),
        tool: name.is_some().then(|| call.tool.into()),
        target: call.target.map(Into::into),
        subagent_type: call
            .subagent_type()
            .filter(|_| input.is_object())
            .map(Into::into),
        ..DeniedCall::default()
    }
}

fn tokens(models: &[ModelTokens]) -> Tokens {
    let sum = |count: fn(&ModelTokens) -> Option<u64>| {
        models.iter().filter_map(count).fold(0, u64::saturating_add)
    };
    Tokens {
        input: sum(|model| model.input.count()),
        output: sum(|model| model.output.count()),
        cache_read: sum(|model| model.cache_read.count()),
        cache_creation: sum(|model| model.cache_creation.count()),
    }
}

fn subagent_stats(
    &Stats {
        spawned,
        completed,
        failed,
        killed,
        by_type,
    }: &Stats,
) -> SubagentStats {
    let [by_parent, by_user] = killed.fields(["parent", "user"]);
    let count = |json: Json| json.count().unwrap_or(0);
    let mut types = BTreeMap::new();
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
