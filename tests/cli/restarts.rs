//! Runs that were killed, and taken up again by another process.

use ordered_json::{Value, json};

use crate::events::*;
use crate::harness::{codes, on_events, on_fixture, report};

const KILLED: &str = "2.1.358/sigkill-in-tool-then-continue";
const TERMINATED: &str = "2.1.358/sigterm-in-tool-then-continue";
const KILLED_AFTER_RESULT: &str = "2.1.358/sigkill-after-result-then-continue";
const KILLED_THEN_FRESH: &str = "2.1.358/sigkill-in-tool-then-fresh-run";

#[test]
fn a_lost_result_makes_turns_and_time_lower_bounds() {
    for name in [KILLED, TERMINATED, KILLED_THEN_FRESH] {
        let code = |test| on_fixture(&format!("--require {test}"), name).code;
        let tests = ["turns<3", "duration_ms<4000", "turns>=1"];
        assert_eq!(tests.map(code), [1, 1, 0], "{name}");
    }
    let whole = on_fixture("--fail-on any --require turns<9", "2.1.358/resumed");
    assert_eq!((whole.code, &*whole.stderr), (0, ""));
}

#[test]
fn so_does_a_result_that_lacks_the_figure() {
    let whole = with(result("hi"), json!({"duration_ms": 5}));
    for (lacking, codes) in [("num_turns", [1, 0]), ("duration_ms", [0, 1])] {
        let events = [whole.clone(), with(whole.clone(), json!({lacking: null}))];
        let code = |test| on_events(&format!("--require {test}"), &events).code;
        assert_eq!(["turns<9", "duration_ms<99"].map(code), codes);
    }
}

#[test]
fn a_result_is_lost_only_once_the_session_has_moved_on() {
    let warnings = |events: &[Value]| report(events)["warnings"].clone();
    let moved_on = [init(), init(), says("hi"), result("hi")];
    assert_eq!(codes(&warnings(&moved_on)), ["evidence-missing"]);
    assert_eq!(warnings(&moved_on[..3]), json!([]));
    assert_eq!(warnings(&[init(), result("hi"), init()]), json!([]));
}

#[test]
fn a_cost_that_a_kill_left_too_low_warns_and_fails_a_limit() {
    for (name, is_too_low) in [
        (KILLED, true),
        (KILLED_AFTER_RESULT, true),
        (KILLED_THEN_FRESH, true),
        (TERMINATED, false),
    ] {
        for gate in ["--fail-on cost-uncounted", "--require total_cost_usd<5"] {
            let ran = on_fixture(gate, name);
            assert_eq!(ran.code, i32::from(is_too_low), "{name} {gate}");
        }
        assert_eq!(on_fixture("--require total_cost_usd>0", name).code, 0);
    }
}

#[test]
fn cached_input_counts_on_both_sides_of_that_warning() {
    let mut request = says("Working.");
    request["message"]["usage"] = json!({"input_tokens": 1, "cache_read_input_tokens": 9});
    let code = |cached: u64| {
        let usage = json!({"m": {"inputTokens": 2, "cacheCreationInputTokens": cached}});
        let last = with(result("hi"), json!({"modelUsage": usage}));
        let events = [init(), request.clone(), init(), says("hi"), last];
        on_events("--fail-on cost-uncounted", &events).code
    };
    assert_eq!([7, 8].map(code), [1, 0]);
}

#[test]
fn cost_and_tokens_are_the_costliest_results() {
    let ran = on_fixture("-g cost_usd,tokens.input", KILLED_AFTER_RESULT);
    assert_eq!(ran.stdout, "0.2253\t450000\n");

    let costing = |(cost, tokens): (Value, u64)| {
        let usage = json!({"m": {"inputTokens": tokens}});
        with(
            result("hi"),
            json!({"total_cost_usd": cost, "modelUsage": usage}),
        )
    };
    let results = [
        (json!(2), 1),
        (json!(2), 2),
        (json!(0), 3),
        (json!(null), 4),
    ];
    let ran = on_events("-g cost_usd,tokens.input", &results.map(costing));
    assert_eq!((&*ran.stdout, &*ran.stderr), ("2\t2\n", ""));
}

/// A turn that ends in a result with this `result_index`.
fn turn(text: &str, index: u64) -> Vec<Value> {
    let numbered = with(result(text), json!({"result_index": index}));
    vec![init(), says(text), numbered]
}

#[test]
fn a_task_dies_with_its_process() {
    let nested = on_fixture("", "2.1.358/sigkill-in-nested-subagent-then-continue");
    assert_eq!(nested.outcome(), (0, "FINAL\n"));

    for task_type in ["local_agent", "local_bash"] {
        let code = |next_index| {
            let mut events = [turn("one", 0), turn("two", next_index)].concat();
            events.insert(1, task("t1", task_type, json!({})));
            on_events("-q", &events).code
        };
        assert_eq!([0, 1].map(code), [0, 4], "{task_type}");
    }
}

#[test]
fn a_task_that_starts_just_before_an_init_is_of_that_turn() {
    let subagent = task("t1", "local_agent", json!({}));
    let after_result = [turn("one", 0), vec![subagent.clone()]].concat();
    let after_command = vec![init(), slash_task("t0"), subagent.clone()];
    let started_again = [vec![init(), subagent], after_result.clone()].concat();
    for before in [after_result, after_command, started_again] {
        let events = [before, turn("two", 0)].concat();
        assert_eq!(on_events("", &events).code, 4, "{events:?}");
    }
}

#[test]
fn structured_output_is_the_newest_turns_if_that_turn_gave_it() {
    let resumed = on_fixture("", "2.1.358/schema-after-kill");
    assert_eq!(resumed.outcome(), (0, "{\"approved\":true}\n"));

    let gives = |output| calls("c1", "StructuredOutput", output);
    let same = gives(json!({"b": [2], "a": 1}));
    let other = gives(json!({"a": 1, "b": [3]}));
    let last = with(result(""), json!({"structured_output": {"a": 1, "b": [2]}}));
    for (middle, code) in [
        (vec![other.clone(), same.clone()], 0),
        (vec![same.clone(), other], 4),
        (vec![child_of("c0", same.clone())], 4),
        (vec![same, init(), says("A later turn.")], 4),
    ] {
        let events = [
            vec![init(), init(), says("Here.")],
            middle,
            vec![last.clone()],
        ]
        .concat();
        assert_eq!(on_events("", &events).code, code, "{events:?}");
    }
}

#[test]
fn a_session_with_a_reply_and_no_cost_lowers_the_total() {
    let code = |first: &[ordered_json::Value]| {
        let paid = with(
            result("hi"),
            json!({"session_id": "s2", "total_cost_usd": 1}),
        );
        on_events("--require total_cost_usd<5", &[first, &[paid]].concat()).code
    };
    assert_eq!([code(&[init()]), code(&[init(), says("Working.")])], [0, 1]);
}
