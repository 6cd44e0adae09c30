//! How long a run took, and what each model cost.

use ordered_json::{Value, json};

use crate::events::*;
use crate::harness::{on_events, on_fixture};

fn at(second: u32, event: Value) -> Value {
    with(
        event,
        json!({"timestamp": format!("2026-10-18T01:00:{second:02}Z")}),
    )
}

fn took(seconds: u32, text: &str, more: Value) -> Value {
    with(
        with(result(text), json!({"duration_ms": seconds * 1000})),
        more,
    )
}

fn follow_up() -> Value {
    json!({"origin": {"kind": "task-notification"}})
}

/// The duration, and whether it is exact.
fn duration(events: &[Value]) -> (u64, bool) {
    let ran = on_events("-g duration_ms --require duration_ms<999999", events);
    (
        ran.stdout.trim().parse().unwrap(),
        !ran.stderr.contains("--require"),
    )
}

#[test]
fn the_wait_for_background_work_is_run_time_everywhere() {
    let name = "2.1.358/long-wait-then-fork";
    assert_eq!(on_fixture("-g duration_ms", name).stdout, "2130\n");
    assert_eq!(on_fixture("--require duration_ms<2000", name).code, 1);
    assert!(on_fixture("--trace", name).stderr.contains(", 2.1 s, "));
    assert!(on_fixture("--markdown", name).stdout.contains(" 0:02 "));
}

#[test]
fn a_wait_counts_before_a_follow_up_and_a_pause_before_a_prompt_does_not() {
    let run = |second_init: Value, kind| {
        duration(&[
            at(0, init()),
            at(5, says("a")),
            took(5, "a", json!({})),
            second_init,
            at(29, says("b")),
            took(6, "b", kind),
        ])
    };
    assert_eq!(run(at(23, init()), follow_up()), (29_000, true));
    assert_eq!(run(init(), follow_up()), (29_000, true));
    assert_eq!(run(at(23, init()), json!({})), (11_000, true));
    let resumed = with(follow_up(), json!({"result_index": 0}));
    assert_eq!(run(at(23, init()), resumed), (11_000, true));
}

#[test]
fn a_follow_up_without_times_leaves_a_lower_bound() {
    let events = [
        init(),
        took(5, "a", json!({})),
        init(),
        took(6, "b", follow_up()),
    ];
    assert_eq!(duration(&events), (11_000, false));
    assert!(
        on_events("--trace", &events)
            .stderr
            .contains("at least 11.0 s")
    );
}

#[test]
fn the_pause_between_two_killed_processes_is_no_run_time() {
    let events = [
        at(0, init()),
        at(5, says("a")),
        at(50, init()),
        at(52, says("b")),
    ];
    assert_eq!(duration(&events), (7_000, false));
}

#[test]
fn the_table_has_hours_and_the_trace_has_the_tables_dollars() {
    let events = [init(), took(172_403, "a", json!({"total_cost_usd": 3.6}))];
    let ran = on_events("--markdown --trace", &events);
    assert!(ran.stdout.contains("| $3.60 | 47:53:23 |"), "{ran}");
    assert!(ran.stderr.contains("ok, $3.60, 47:53:23"), "{ran}");
}

fn session(id: &str, cost: f64, models: Value) -> Value {
    with(
        result("a"),
        json!({"session_id": id, "total_cost_usd": cost, "modelUsage": models}),
    )
}

#[test]
fn each_models_cost_adds_up_over_the_sessions() {
    let events = [
        session("s1", 0.05, json!({"m-4.5": {"costUSD": 0.05}})),
        session("s1", 0.1, json!({"m-4.5": {"costUSD": 0.1}})),
        session(
            "s2",
            1.2,
            json!({"m-4.5": {"costUSD": 0.2}, "a": {"costUSD": 1}}),
        ),
    ];
    let ran = on_events("-g cost_by_model,cost_by_model.m-4.5", &events);
    assert_eq!(ran.outcome(), (0, "{\"a\":1,\"m-4.5\":0.3}\t0.3\n"));
}

#[test]
fn a_models_cost_is_only_as_sure_as_the_total() {
    let code = |other: Value| {
        let known = session("s1", 0.1, json!({"a": {"costUSD": 0.1}}));
        on_events(
            "-q --require cost_by_model.a<1",
            &[known, session("s2", 0.1, other)],
        )
        .code
    };
    assert_eq!(code(json!({"b": {"costUSD": 0.1}})), 0);
    assert_eq!(
        code(json!({"b": {"costUSD": 0.1, "costBasis": "unknown"}})),
        1
    );
    assert_eq!(code(json!({"a": {}})), 1);
    assert_eq!(code(Value::Null), 1);
}
