use ordered_json::{Value, json};

use super::*;
use crate::support::events::*;
use crate::unit::facts_keeping;

const MODES: [CallsKept; 3] = [CallsKept::Latest, CallsKept::Open, CallsKept::All];

fn runs(id: &str, command: &str) -> Value {
    calls(id, "Bash", json!({"command": command}))
}

/// Each call of the finished table, by its target and its outcome.
fn table_of(kept: CallsKept, events: &[Value]) -> String {
    let show = |call: &Call| {
        let target = call.target.as_deref().unwrap_or("?");
        format!("{target} {}", call.outcome().name())
    };
    let calls = facts_keeping(kept, events).calls.finish();
    Vec::from_iter(calls.iter().map(show)).join(", ")
}

fn worked(count: usize) -> Vec<Value> {
    let ids = (0..count).map(|n| format!("w{n}"));
    let pairs = ids.map(|id| [runs(&id, "w"), tool_result(&id, false, "")]);
    pairs.flatten().collect()
}

#[test]
fn a_result_finds_its_call_after_the_turn_has_ended() {
    let events = [
        init(),
        runs("c1", "a"),
        result(""),
        tool_result("c1", false, ""),
    ];
    assert_eq!(table_of(CallsKept::All, &events), "a ok");
}

#[test]
fn a_later_turns_denial_does_not_go_to_an_earlier_call_with_its_id() {
    let denied = system("permission_denied", json!({"tool_use_id": "c1"}));
    let first = [
        init(),
        runs("c1", "a"),
        tool_result("c1", false, ""),
        result(""),
    ];
    let events = [&first[..], &[denied, runs("c1", "b"), rejected("c1", "no")]].concat();
    assert_eq!(table_of(CallsKept::All, &events), "a ok, b denied");
    assert_eq!(table_of(CallsKept::Latest, &events), "b denied");
}

#[test]
fn every_call_of_one_message_stays_open_however_many_there_are() {
    let ids = Vec::from_iter((0..500).map(|n| format!("c{n}")));
    let mut events = Vec::from_iter(ids.iter().map(|id| in_message("m1", runs(id, id))));
    events.push(rejected("c0", "no"));
    for kept in MODES {
        assert!(table_of(kept, &events).starts_with("c0 denied"));
    }
}

#[test]
fn where_results_are_read_a_call_stays_open_until_its_own() {
    let events = [
        vec![runs("c1", "a")],
        worked(500),
        vec![rejected("c1", "no")],
    ]
    .concat();
    assert_eq!(table_of(CallsKept::Open, &events), "a denied");
    assert_eq!(table_of(CallsKept::Latest, &events), "? denied");
}

#[test]
fn calls_that_are_over_are_forgotten_unless_all_are_asked_for() {
    let sizes =
        |events: &[Value]| MODES.map(|kept| facts_keeping(kept, events).calls.table.all().len());
    let [latest, open, all] = sizes(&worked(1000));
    assert!(
        latest <= 128 && open <= 128 && all == 1000,
        "{latest} {open} {all}"
    );
    assert_eq!(
        sizes(&[worked(1000), vec![result("")]].concat()),
        [0, 0, 1000]
    );
}
