//! Which subagents ran, were refused or failed, and whether the model heard of them.

use ordered_json::{Value, json};

use crate::events::*;
use crate::harness::{codes, exit, on_events, report, report_of_turn};

#[test]
fn the_model_must_hear_how_a_background_subagent_ended() {
    let run = |fields, middle: &[Value]| {
        exit(
            &[
                &[init(), task("t1", "local_agent", fields), says("hi")],
                middle,
                &[result("hi")],
            ]
            .concat(),
        )
    };
    let to_background = system(
        "task_updated",
        json!({"task_id": "t1", "patch": {"is_backgrounded": true}}),
    );
    assert_eq!(run(json!({}), &[]), 4);
    assert_eq!(run(json!({}), &[notification("t1", "completed")]), 4);
    assert_eq!(
        run(
            json!({}),
            &[notification("t1", "completed"), child_of("c2", says("hi"))]
        ),
        4
    );
    assert_eq!(
        run(json!({}), &[notification("t1", "completed"), says("hi")]),
        0
    );
    assert_eq!(
        run(
            json!({}),
            &[
                notification("t1", "completed"),
                says("hi"),
                task("t1", "local_agent", json!({}))
            ]
        ),
        4
    );
    assert_eq!(run(json!({"ambient": true}), &[]), 0);
    assert_eq!(run(json!({"is_backgrounded": false}), &[]), 0);
    assert_eq!(run(json!({"is_backgrounded": false}), &[to_background]), 4);
}

#[test]
fn a_results_statistics_tell_of_unfinished_subagents_only_where_no_task_does() {
    let one_left = with(
        result("hi"),
        json!({"subagent_stats": {"spawned": 1, "completed": 0}}),
    );
    assert_eq!(exit(&[init(), says("hi"), one_left.clone()]), 4);
    let started = task("t1", "local_agent", json!({}));
    assert_eq!(
        exit(&[
            init(),
            started,
            notification("t1", "stopped"),
            says("hi"),
            one_left
        ]),
        0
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
