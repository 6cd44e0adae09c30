//! What a run used: requests, tokens, cost and its share of a limit.

use ordered_json::json;

use crate::events::*;
use crate::harness::{on_events, on_fixture, report, report_of_turn};

#[test]
fn a_request_counts_once_however_its_blocks_are_interleaved() {
    let block = |id, tokens| {
        let mut event = in_message(id, says("part"));
        event["message"]["usage"] = json!({"input_tokens": tokens, "cache_read_input_tokens": 100});
        event
    };
    let returns = |tokens| {
        let details = json!({"agentId": "a1", "usage": {"input_tokens": tokens, "cache_read_input_tokens": 100}});
        with(
            tool_result("c1", false, ""),
            json!({"tool_use_result": details}),
        )
    };
    let (main, child) = (block("m1", 1), child_of("c1", block("m2", 20)));
    let usage = |last| {
        report_of_turn(&[
            asks_for("c1", "Plan"),
            main.clone(),
            child.clone(),
            main.clone(),
            child.clone(),
            returns(last),
        ])
    };
    let sent = |requests: u64, input, peak| json!({"requests": requests, "input": input, "cache_read": requests * 100, "cache_creation": 0, "peak": peak});
    assert_eq!(usage(20)["main_usage"], sent(1, 1, 101));
    assert_eq!(
        usage(20)["subagent_usage"],
        json!({"Plan": sent(1, 20, 120)})
    );
    assert_eq!(
        usage(30)["subagent_usage"],
        json!({"Plan": sent(2, 50, 130)})
    );
}

#[test]
fn work_is_counted_at_any_depth() {
    let fields = "-g tools,skills,tool_errors,compactions,models";
    for (name, row) in [
        (
            "2.1.358/tests-fail",
            r#"{"Bash":1,"Edit":1,"Read":1,"Skill":1} {"style":1} 1 0 ["claude-haiku-5-5"]"#,
        ),
        (
            "2.1.358/fork-and-fresh",
            r#"{"Agent":2,"Bash":2} {} 0 0 ["claude-haiku-5-5"]"#,
        ),
        (
            "2.1.358/compacted",
            r#"{"Bash":4} {} 0 1 ["claude-haiku-5-5"]"#,
        ),
        (
            "2.1.358/fallback-model",
            r#"{} {} 0 0 ["claude-sonnet-5-6"]"#,
        ),
        ("2.1.358/usage-limit", "{} {} 0 0 []"),
        ("2.1.358/continue-plain-j.json", "null null null null null"),
    ] {
        assert_eq!(
            on_fixture(fields, name).stdout.trim().replace('\t', " "),
            row,
            "{name}"
        );
    }
}

#[test]
fn a_cost_is_written_without_an_exponent_and_survives_a_crash() {
    let costs = |costs: &[f64]| {
        let results = Vec::from_iter(
            costs
                .iter()
                .map(|cost| with(result("hi"), json!({"total_cost_usd": cost}))),
        );
        on_events("-g cost_usd,total_cost_usd", &results).stdout
    };
    assert_eq!(costs(&[0.0]), "0\t0\n");
    assert_eq!(costs(&[0.0000012]), "0.0000012\t0.000001\n");
    assert_eq!(costs(&[1.5, 4.25, 0.0]), "4.25\t4.25\n");
}

#[test]
fn a_message_id_used_again_with_other_counts_is_another_request() {
    let block = |tokens| {
        let mut event = in_message("m1", says("part"));
        event["message"]["usage"] = json!({"input_tokens": tokens});
        event
    };
    assert_eq!(
        report_of_turn(&[block(5), block(5), block(9)])["main_usage"]["input"],
        14
    );
}

#[test]
fn tokens_of_another_shape_are_null() {
    let input = |usage| {
        report(&[with(result("hi"), json!({"modelUsage": usage}))])["tokens"]["input"].as_u64()
    };
    assert_eq!(
        input(json!({"a": {"inputTokens": 2}, "b": {"inputTokens": 3}})),
        Some(5)
    );
    assert_eq!(input(json!({})), Some(0));
    assert_eq!(input(json!({"a": {"inputTokens": 2}, "b": 1.5})), None);
    assert_eq!(input(json!({"a": {"input_tokens": 2}})), None);
}

#[test]
fn limit_used_is_the_largest_share_in_the_latest_event_that_has_one() {
    let limit = |info| with(rate_limit(""), json!({"rate_limit_info": info}));
    let windows = json!({"five_hour": {"utilization": 0.2}, "seven_day": {"utilization": 0.6}});
    let events = [
        limit(json!({"utilization": 0.9})),
        limit(json!({"utilization": 0.2, "unifiedWindows": windows})),
        limit(json!({"status": "allowed"})),
    ];
    assert_eq!(report_of_turn(&events[..1])["limit_used"], 0.9);
    assert_eq!(report_of_turn(&events)["limit_used"], 0.6);
    assert_eq!(report_of_turn(&events[2..])["limit_used"], json!(null));
}
