//! The rules for counting that no recording reaches.

use ordered_json::json;

use crate::events::*;
use crate::harness::{codes, on_events, on_fixture, report, report_of_turn};

#[test]
fn modes_are_distinct_and_in_order() {
    let mode = |name| system("status", json!({"permissionMode": name}));
    assert_eq!(
        report_of_turn(&[mode("plan"), mode("default"), mode("auto")])["mode"],
        "default,plan,auto"
    );
}

#[test]
fn a_subagent_that_ran_and_then_failed_was_not_refused() {
    let signs = [
        child_of("c1", says("working")),
        child_of("c1", nudge("the prompt")),
        child_of("c1", tool_result("c2", true, "no")),
        task("t1", "local_agent", json!({"tool_use_id": "c1"})),
        task("t1", "new_kind", json!({"tool_use_id": "c1"})),
    ];
    for sign in signs {
        let report = report_of_turn(&[
            asks_for("c1", "fork"),
            sign,
            tool_result("c1", true, "crashed"),
        ]);
        assert_eq!(
            (&report["subagents"], &report["subagents_refused"]),
            (&json!({"fork": 1}), &json!({}))
        );
    }
}

#[test]
fn an_agent_id_in_an_error_does_not_show_that_the_subagent_ran() {
    let refused = with(
        tool_result("c1", true, "no"),
        json!({"tool_use_result": {"agentId": "a1"}}),
    );
    assert_eq!(
        report_of_turn(&[asks_for("c1", "fork"), refused])["subagents_refused"],
        json!({"fork": 1})
    );
}

#[test]
fn an_agent_resumed_without_task_events_counts_once() {
    let answered = |id, tokens| {
        let done = with(
            tool_result(id, false, ""),
            json!({"tool_use_result": {"agentId": "a1", "totalTokens": tokens}}),
        );
        [asks_for(id, "Explore"), child_of(id, says("working")), done]
    };
    let report = report_of_turn(&[answered("c1", 5), answered("c2", 9)].concat());
    assert_eq!(
        (&report["subagents"], &report["subagent_tokens"]),
        (&json!({"Explore": 1}), &json!({"Explore": 9}))
    );
}

#[test]
fn the_results_own_counts_are_a_floor_whatever_the_case() {
    let last = with(
        result("hi"),
        json!({"subagent_stats": {"by_type": {"fork": 2, "Plan": 0}}}),
    );
    assert_eq!(
        report(&[init(), asks_for("c1", "Fork"), last])["subagents"],
        json!({"fork": 2})
    );
}

#[test]
fn a_later_results_lower_counts_hide_nothing() {
    let counting = |n| {
        with(
            result("hi"),
            json!({"subagent_stats": {"by_type": {"fork": n + 1}, "failed": n}}),
        )
    };
    let report = report(&[init(), counting(1), init(), counting(0)]);
    assert_eq!(report["subagents"], json!({"fork": 2}));
    assert_eq!(codes(&report["warnings"]), ["subagent-failed"]);
}

#[test]
fn a_task_alone_does_not_show_that_no_other_subagent_ran() {
    let events = [
        task("t1", "local_agent", json!({"ambient": true})),
        result("hi"),
    ];
    assert_eq!(
        on_events("-g subagents --forbid fork", &events).outcome(),
        (1, "")
    );
}

#[test]
fn a_call_id_used_again_in_another_session_is_another_call() {
    let later = |event| with(event, json!({"session_id": "s2"}));
    let refused = [
        init(),
        asks_for("c1", "fork"),
        tool_result("c1", true, "no"),
    ];
    let report = report(
        &[
            &refused[..],
            &[later(init()), later(asks_for("c1", "fork"))],
        ]
        .concat(),
    );
    assert_eq!(
        (&report["subagents"], &report["subagents_refused"]),
        (&json!({"fork": 1}), &json!({"fork": 1}))
    );
}

#[test]
fn a_call_id_used_again_cannot_hide_a_denial() {
    let denied = |tool| {
        system(
            "permission_denied",
            json!({"tool_use_id": "c1", "tool_name": tool}),
        )
    };
    assert_eq!(
        report_of_turn(&[denied("Task"), denied("Agent")])["denied_tools"],
        json!({"Agent": 1})
    );
    assert_eq!(
        report_of_turn(&[denied("Read"), denied("Bash")])["denied_tools"],
        json!({"Bash": 1, "Read": 1})
    );
}

#[test]
fn denials_without_a_call_id_each_count() {
    let denied = system("permission_denied", json!({"tool_name": "Bash"}));
    assert_eq!(
        report_of_turn(&[denied.clone(), denied])["denied_tools"],
        json!({"Bash": 2})
    );
}

#[test]
fn an_unlisted_denial_is_named_when_a_result_comes_between_it_and_its_call() {
    let (call, denial) = (
        calls("c2", "Read", json!({})),
        tool_result("c2", true, UNLISTED_DENIAL),
    );
    let subagent = task("t1", "local_agent", json!({"tool_use_id": "c1"}));
    for events in [
        [
            init(),
            subagent,
            child_of("c1", call.clone()),
            result("wait"),
            child_of("c1", denial.clone()),
        ],
        [init(), init(), call, result("held back"), denial],
    ] {
        assert_eq!(report(&events)["denied_tools"], json!({"Read": 1}));
    }
}

#[test]
fn an_unlisted_denial_is_named_from_the_256_latest_calls() {
    for (calls_between, tool) in [(255, "Read"), (256, "unknown")] {
        let mut events = vec![calls("c1", "Read", json!({}))];
        events.extend(
            (0..calls_between).flat_map(|_| [calls("c2", "Bash", json!({})), says("next")]),
        );
        events.push(tool_result("c1", true, UNLISTED_DENIAL));
        assert_eq!(report_of_turn(&events)["denied_tools"], json!({tool: 1}));
    }
}

#[test]
fn text_that_only_quotes_a_denial_is_none() {
    let quoted = format!("Exit code 1\n{UNLISTED_DENIAL}");
    assert_eq!(
        report_of_turn(&[
            tool_result("c1", false, UNLISTED_DENIAL),
            tool_result("c2", true, &quoted)
        ])["denials"],
        0
    );
}

#[test]
fn a_gap_in_the_result_indexes_makes_denials_unknown() {
    let denials = |indexes: &[u64]| {
        let results: Vec<_> = indexes
            .iter()
            .map(|index| with(result("hi"), json!({"result_index": index})))
            .collect();
        report(&results)["denials"].as_u64()
    };
    assert_eq!([denials(&[0, 1, 2]), denials(&[0, 1, 0, 1])], [Some(0); 2]);
    assert_eq!(
        [denials(&[1]), denials(&[0, 2]), denials(&[0, 1, 1])],
        [None; 3]
    );
}

#[test]
fn a_gap_shows_even_when_the_index_follows_another_sessions() {
    let late =
        json!({"session_id": "s2", "result_index": 1, "origin": {"kind": "task-notification"}});
    let results = [
        with(result("hi"), json!({"result_index": 0})),
        with(result("hi"), late),
    ];
    assert_eq!(report(&results)["warnings"][0]["code"], "evidence-missing");
}

#[test]
fn a_failed_command_is_not_a_failed_subagent() {
    let after = |task_type| {
        report_of_turn(&[
            task("t1", task_type, json!({})),
            notification("t1", "failed"),
        ])
    };
    assert_eq!(after("local_bash")["warnings"], json!([]));
    assert_eq!(
        after("local_agent")["warnings"][0]["code"],
        "subagent-failed"
    );
}

#[test]
fn a_task_that_comes_before_its_call_counts_once_and_takes_its_type() {
    let early = task(
        "t1",
        "local_agent",
        json!({"tool_use_id": "c1", "is_backgrounded": false}),
    );
    assert_eq!(
        report_of_turn(&[early, asks_for("c1", "Plan")])["subagents"],
        json!({"Plan": 1})
    );
}

#[test]
fn a_successful_tool_result_is_no_sign_that_a_subagent_ran() {
    let events = [
        asks_for("c1", "fork"),
        child_of("c1", tool_result("c2", false, "")),
        tool_result("c1", true, "no"),
    ];
    assert_eq!(
        report_of_turn(&events)["subagents_refused"],
        json!({"fork": 1})
    );
}

#[test]
fn a_workflows_agent_can_fail_before_it_has_an_id() {
    let progress = system(
        "task_progress",
        json!({"task_id": "w1", "workflow_progress": [{"state": "error"}]}),
    );
    let report = report_of_turn(&[
        task("w1", "local_workflow", json!({})),
        progress,
        notification("w1", "completed"),
    ]);
    assert_eq!(
        (codes(&report["warnings"]), &report["subagents"]),
        (vec!["subagent-failed"], &json!({}))
    );
}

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
            "tests-fail",
            r#"{"Bash":1,"Edit":1,"Read":1,"Skill":1} {"style":1} 1 0 ["claude-haiku-5-5"]"#,
        ),
        (
            "fork-and-fresh",
            r#"{"Agent":2,"Bash":2} {} 0 0 ["claude-haiku-5-5"]"#,
        ),
        ("compacted", r#"{"Bash":4} {} 0 1 ["claude-haiku-5-5"]"#),
        ("fallback-model", r#"{} {} 0 0 ["claude-sonnet-5-6"]"#),
        ("usage-limit", "{} {} 0 0 []"),
        ("continue-plain-j.json", "null null null null null"),
    ] {
        assert_eq!(
            on_fixture(fields, &format!("2.1.358/{name}"))
                .stdout
                .trim()
                .replace('\t', " "),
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

#[test]
fn a_cron_job_counts_unless_it_is_durable_failed_or_a_subagents() {
    let create = |id, durable| calls(id, "CronCreate", json!({"durable": durable}));
    let failed = tool_result("c1", true, "no");
    for (events, is_pending) in [
        (
            vec![
                create("c1", false),
                create("c2", false),
                calls("c3", "CronDelete", json!({})),
            ],
            true,
        ),
        (
            vec![
                create("c1", false),
                calls("c1", "Bash", json!({})),
                failed.clone(),
            ],
            true,
        ),
        (vec![create("c1", false), result("later"), init()], true),
        (vec![create("c1", false), failed], false),
        (vec![create("c1", true)], false),
        (vec![child_of("c0", create("c1", false))], false),
    ] {
        let report = report_of_turn(&events);
        assert_eq!(
            codes(&report["warnings"]) == ["task-unfinished"],
            is_pending,
            "{events:?}"
        );
    }
}

#[test]
fn a_subagent_that_was_resumed_past_its_turn_limit_has_not_failed() {
    let started = task("t1", "local_agent", json!({}));
    let ended = notification("t1", "completed");
    let stopped = with(ended.clone(), json!({"turn_limit": {"turns": 2}}));
    assert_eq!(
        report_of_turn(&[started.clone(), stopped, started, ended])["warnings"],
        json!([])
    );
}

#[test]
fn a_subagent_call_with_the_id_of_one_that_has_returned_is_another_call() {
    let refused = [asks_for("c1", "fork"), tool_result("c1", true, "no")];
    let report = report_of_turn(&[&refused[..], &[asks_for("c1", "fork")]].concat());
    assert_eq!(report["subagents"], json!({"fork": 1}));
    assert_eq!(report["subagents_refused"], json!({"fork": 1}));
}
