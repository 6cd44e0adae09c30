//! How many calls were denied, and when that cannot be known.

use ordered_json::json;

use crate::events::*;
use crate::harness::{on_events, report, report_of_turn};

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
fn every_output_knows_a_denied_call_however_many_were_open() {
    for count in [40, 1000] {
        let ids = || (0..count).map(|n| format!("c{n}"));
        let call = |id: String| {
            let made = calls(&id, "Bash", json!({"command": format!("make {id}")}));
            in_message(&id, made)
        };
        let mut events = vec![init()];
        events.extend(ids().map(call));
        events.extend(ids().rev().map(|id| rejected(&id, "no")));
        events.push(result("hi"));
        let rows =
            String::from_iter(ids().map(|id| format!("Bash\tmake {id}\tno\tnull\ts1\tnull\n")));
        assert_eq!(on_events("--denials", &events).stdout, rows);
        assert_eq!(report(&events)["denied_tools"], json!({"Bash": count}));
        let gate = "--require-no-denials --allow-denied 'Bash(make *)'";
        assert_eq!(on_events(gate, &events).code, 0);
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
