//! Events of type `result`.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::call::tool_call;
use super::message::token_counts;
use super::wire::{Input, ModelTokens, Object, Stats};
use crate::claude::SharedText;
use crate::claude::api::{ModelCost, Tokens};
use crate::claude::denial::DeniedCall;
use crate::claude::event::{ResultEvent, SubagentStats};
use crate::claude::turn_result::{Origin, TurnResult, Unchecked};
use crate::common::json::Json;
use crate::common::json::shape::{Shape, Str};

pub fn result(object: &Object) -> ResultEvent {
    let mut models = object.model_usage.0.iter().flatten();
    ResultEvent {
        of_turn: turn_result(object),
        index: object.result_index.count(),
        duration_ms: object.duration_ms.count(),
        cost_usd: object.total_cost_usd.number(),
        price_is_guessed: models.any(|(_, model)| model.cost_basis.is_str("unknown")),
        tokens: object.model_usage.0.as_deref().and_then(tokens),
        model_costs: object.model_usage.0.as_deref().map(model_costs),
        denials: denials(object.permission_denials),
        stats: subagent_stats(&object.subagent_stats),
    }
}

fn turn_result(object: &Object) -> TurnResult {
    let text = object.result.str();
    TurnResult {
        flagged_error: is_flagged_error(object),
        subtype: object.subtype.owned_text(),
        errors: object.errors.filter_items(Json::owned_text),
        has_text: text.is_some(),
        text: Arc::new(text.unwrap_or_default().into_owned()),
        structured_output: structured_output(object.structured_output),
        stop_reason: object.stop_reason.str().map(Into::into),
        terminal_reason: object.terminal_reason.str().map(Into::into),
        api_error: object.api_error.owned_text(),
        api_error_status: object.api_error_status.count(),
        unchecked_calls: unchecked_calls(object.permission_denials),
        startup_failure: object.startup_failure.owned_text(),
        slash_kind: object.slash_kind.str().map(Into::into),
        hook_blocked_prompt: object.prompt_ending.field("kind").is_str("blocked_by_hook"),
        origin: origin(object.origin),
        rounds: object.num_turns.count(),
        queued_prompts: object.queued_turn_count.count().unwrap_or(0),
        used_no_model: used_no_model(object),
    }
}

/// Whether `is_error` or `subtype` marks a result as an error. Unlike other fields, these do not
/// count as absent when they are of the wrong type.
fn is_flagged_error(object: &Object) -> bool {
    let by_flag = object.is_error.is_present() && object.is_error.bool() != Some(false);
    let by_subtype = object.subtype.is_present() && !object.subtype.is_str("success");
    by_flag || by_subtype
}

fn structured_output(output: Json) -> Option<SharedText> {
    if output.is_absent_or_null() {
        return None;
    }
    Some(Arc::new(output.compact()))
}

fn origin(origin: Json) -> Origin {
    if !origin.is_object() {
        return Origin::Prompt;
    }
    let [kind, sender] = origin.fields(["kind", "senderTaskId"]);
    if kind.is_str("task-notification") || sender.text().is_some() {
        Origin::FollowUp
    } else {
        Origin::Other
    }
}

fn unchecked_calls(denials: Json) -> Option<Unchecked> {
    let reasons = denials.filter_items(|entry| entry.field("auto_mode_unchecked").text());
    if reasons.is_empty() {
        None
    } else if reasons.iter().all(|reason| reason == "no_verdict") {
        Some(Unchecked::Outage)
    } else {
        Some(Unchecked::Other)
    }
}

fn denials(list: Json) -> Option<Vec<DeniedCall>> {
    if !list.is_array() {
        return None;
    }
    Some(list.filter_items(|entry| Some(denial(entry))))
}

fn denial(entry: Json) -> DeniedCall {
    let [id, name, input] = entry.fields(["tool_use_id", "tool_name", "tool_input"]);
    let id = id.str().unwrap_or_default();
    let name = name.text();
    let mut fields = Input::default();
    // An input that is absent leaves them empty.
    let _ = fields.fill(input.as_str());
    let call = tool_call(&id, name.as_deref(), &fields, || input);

    // What the entry leaves out stays unknown, so that the call itself can supply it.
    let mut denial = DeniedCall {
        call_id: call.id.into(),
        ..DeniedCall::default()
    };
    if name.is_some() {
        denial.tool = Some(call.tool.into());
    }
    if input.is_object() {
        denial.target = call.target.map(Into::into);
        denial.search_path = call.search_path.map(Into::into);
        denial.subagent_type = call.subagent_type().map(Into::into);
    }
    denial
}

fn used_no_model(object: &Object) -> bool {
    if object.model_usage_of_turn.is_object() {
        return object.model_usage_of_turn.is_empty_object();
    }
    object.model_usage.0.as_ref().is_some_and(Vec::is_empty)
}

/// Adds up the tokens of all models, or returns None if one has no count that is known here.
fn tokens(models: &[(Str, ModelTokens)]) -> Option<Tokens> {
    let mut sums = [0u64; 4];
    for (_, model) in models {
        let counts = token_counts([
            model.input,
            model.output,
            model.cache_read,
            model.cache_creation,
        ])?;
        for (sum, count) in sums.iter_mut().zip(counts) {
            *sum = sum.saturating_add(count);
        }
    }
    let [input, output, cache_read, cache_creation] = sums;
    Some(Tokens {
        input,
        output,
        cache_read,
        cache_creation,
    })
}

fn model_costs(models: &[(Str, ModelTokens)]) -> Box<[ModelCost]> {
    let cost = |(name, model): &(Str, ModelTokens)| ModelCost {
        model: Box::from(&**name),
        cost_usd: model.cost.number(),
    };
    models.iter().map(cost).collect()
}

fn subagent_stats(stats: &Stats) -> SubagentStats {
    let count = |json: Json| json.count().unwrap_or(0);
    let [killed_by_parent, killed_by_user] = stats.killed.fields(["parent", "user"]);
    let mut unfinished = count(stats.spawned);
    for finished in [
        stats.completed,
        stats.failed,
        killed_by_parent,
        killed_by_user,
    ] {
        unfinished = unfinished.saturating_sub(count(finished));
    }
    SubagentStats {
        by_type: counts_by_type(stats.by_type),
        failed: count(stats.failed),
        any_in_background: count(stats.in_background) > 0,
        unfinished,
    }
}

fn counts_by_type(by_type: Json) -> Option<BTreeMap<String, u64>> {
    if !by_type.is_object() {
        return None;
    }
    let mut counts = BTreeMap::new();
    by_type.each_member(|name, ran| {
        if let Some(ran @ 1..) = ran.count() {
            counts.insert(name.into(), ran);
        }
    });
    Some(counts)
}
