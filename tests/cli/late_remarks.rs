//! A short remark after the real answer does not cost the answer.

use ordered_json::{Value, json};

use crate::events::*;
use crate::harness::{on_events, on_fixture};

const LATE: &str = "2.1.358/report-then-shell-remark";

fn long(word: &str) -> String {
    word.repeat(250 / word.len())
}

fn follow_up(text: &str) -> [Value; 3] {
    let origin = json!({"origin": {"kind": "task-notification"}});
    [init(), says(text), with(result(text), origin)]
}

fn answer(parts: &[&[Value]]) -> String {
    on_events("", &parts.concat()).stdout
}

fn launch(task_id: &str) -> [Value; 3] {
    let launched = json!({"tool_use_result": {"agentId": task_id, "status": "async_launched"}});
    [
        asks_for(task_id, "fork"),
        task(task_id, "local_agent", json!({"tool_use_id": task_id})),
        with(tool_result(task_id, false, ""), launched),
    ]
}

#[test]
fn the_answer_holds_the_report_and_then_the_remark() {
    let ran = on_fixture("", LATE);
    assert_eq!(ran.code, 0);
    assert!(ran.stdout.starts_with("Review: BLOCK. cart.py:12"), "{ran}");
    assert!(
        ran.stdout.ends_with("check.\n\nThat was only the build.\n"),
        "{ran}"
    );
    assert!(ran.stderr.contains("the answer holds both"), "{ran}");
    assert_eq!(
        on_fixture("-g last_message", LATE).stdout,
        "That was only the build.\n"
    );
}

#[test]
fn json_stands_alone() {
    let report = long("a");
    let first = [init(), says(&report), result(&report)];
    for json in [r#"{"ok":true}"#, "[1]"] {
        assert_eq!(answer(&[&first, &follow_up(json)]), format!("{json}\n"));
    }
    for prose in ["[done] ok", "7"] {
        assert_eq!(
            answer(&[&first, &follow_up(prose)]),
            format!("{report}\n\n{prose}\n")
        );
    }
}

#[test]
fn a_report_that_hit_the_output_limit_is_kept_whole() {
    let (head, tail) = (long("a"), long("b"));
    let first = [
        init(),
        says(&head),
        nudge(CONTINUE),
        says(&tail),
        result(&tail),
    ];
    assert_eq!(
        answer(&[&first, &follow_up("ok")]),
        format!("{head}{tail}\n\nok\n")
    );
}

#[test]
fn still_running_is_never_printed_however_long() {
    let ran = on_fixture("", "2.1.358/long-wait-then-fork");
    assert_eq!(ran.outcome(), (0, "PERSIMMON\n"));

    let waits = long("waiting ");
    let (wait, ended) = (
        [says(&waits), result(&waits)],
        [notification("t1", "completed")],
    );
    let start = [&[init()], &launch("t1")[..]].concat();
    assert_eq!(answer(&[&start, &wait, &ended, &follow_up("ok")]), "ok\n");
    // A quick subagent ends while the model is still writing that it waits.
    assert_eq!(answer(&[&start, &ended, &wait, &follow_up("ok")]), "ok\n");
    // A log without task events has only the result's counts.
    let counted = with(
        result(&waits),
        json!({"subagent_stats": {"started_in_background": 1}}),
    );
    assert_eq!(
        answer(&[&[init(), says(&waits), counted], &follow_up("ok")]),
        "ok\n"
    );
}

#[test]
fn a_report_after_the_subagent_ended_wins_over_a_longer_wait() {
    let (waits, report) = (long("w").repeat(2), long("r"));
    let events: &[&[Value]] = &[
        &[init()],
        &launch("t1"),
        &[
            says(&waits),
            result(&waits),
            notification("t1", "completed"),
        ],
        &follow_up(&report),
        &follow_up("ok"),
    ];
    assert_eq!(answer(events), format!("{report}\n\nok\n"));
}

#[test]
fn a_subagent_that_ends_during_a_call_is_no_longer_waited_for() {
    let report = long("r");
    let events: &[&[Value]] = &[
        &[init()],
        &launch("t1"),
        &[
            calls("c1", "TaskOutput", json!({})),
            notification("t1", "completed"),
        ],
        &[tool_result("c1", false, ""), says(&report), result(&report)],
        &follow_up("ok"),
    ];
    assert_eq!(answer(events), format!("{report}\n\nok\n"));
}
