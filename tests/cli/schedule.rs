//! Wake-ups and cron jobs that a run leaves undone.

use ordered_json::json;

use crate::events::*;
use crate::harness::{codes, on_events, report_of_turn};

#[test]
fn a_wakeup_counts_until_it_is_stopped_or_fails() {
    let wakeup = |id, stop| calls(id, "ScheduleWakeup", json!({"stop": stop}));
    assert_eq!(
        codes(&report_of_turn(&[wakeup("c1", false)])["warnings"]),
        ["task-unfinished"]
    );
    for end in [
        vec![wakeup("c2", true)],
        vec![tool_result("c1", true, "no")],
        vec![result("later"), init()],
    ] {
        let events = [vec![wakeup("c1", false)], end].concat();
        assert_eq!(report_of_turn(&events)["warnings"], json!([]));
    }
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
fn a_cancellation_that_failed_cancels_nothing() {
    for (schedules, cancels) in [
        ("CronCreate", "CronDelete"),
        ("ScheduleWakeup", "ScheduleWakeup"),
    ] {
        let code = |fails| {
            let events = [
                init(),
                calls("c1", schedules, json!({})),
                calls("c2", cancels, json!({"stop": true})),
                tool_result("c2", fails, ""),
                result("hi"),
            ];
            on_events("-q", &events).code
        };
        assert_eq!([false, true].map(code), [0, 4], "{cancels}");
    }
}

#[test]
fn an_error_long_after_a_job_was_made_is_its_own_unless_another_call_took_its_id() {
    let code = |next_id| {
        let mut made = vec![
            calls("c0", "CronCreate", json!({})),
            calls(next_id, "Read", json!({})),
        ];
        made.extend((2..300).map(|n| calls(&format!("c{n}"), "Read", json!({}))));
        let mut events = vec![init()];
        events.extend(made.into_iter().map(|call| in_message("m1", call)));
        events.extend([tool_result("c0", true, "no"), result("hi")]);
        on_events("-q", &events).code
    };
    assert_eq!(["c1", "c0"].map(code), [0, 4]);
}
