//! The rules for ok, error, incomplete and retryable that no recording reaches.

use ordered_json::{Value, json};

use crate::events::*;
use crate::harness::{codes, exit, on_events, on_fixture, report, report_of_turn};

#[test]
fn an_odd_is_error_or_subtype_is_an_error() {
    for odd in [
        json!({"is_error": null}),
        json!({"is_error": "false"}),
        json!({"subtype": 0}),
        json!({"subtype": "new"}),
    ] {
        assert_eq!(exit(&[with(result("hi"), odd.clone())]), 3, "{odd}");
    }
}

#[test]
fn other_fields_of_the_wrong_type_are_absent() {
    let odd = json!({"terminal_reason": 3, "num_turns": [], "origin": "x", "subagent_stats": 3, "errors": {}, "modelUsage": 1});
    assert_eq!(
        on_events("", &[with(result("hi"), odd)]).outcome(),
        (0, "hi\n")
    );
}

#[test]
fn the_model_may_write_about_an_api_error() {
    assert_eq!(exit(&[result("API Error: 500 is what the log says")]), 0);
    assert_eq!(
        exit(&[with(result("API Error: 500"), json!({"stop_reason": null}))]),
        5
    );
}

#[test]
fn only_a_status_in_the_text_makes_it_retryable() {
    for (text, code) in [
        ("API Error: 503 upstream", 5),
        ("API Error: Request rejected (429)", 5),
        ("API Error: Repeated 529 Overloaded errors", 5),
        ("API Error: 400 max_tokens: 500 is too few", 3),
        ("API Error: the reply exceeded the 512 token maximum", 3),
        ("API Error (some.model): 500 upstream", 5),
        ("API Error: 403 connections are not allowed", 3),
        ("API Error: 5000 tokens", 3),
        ("Exit code: 500", 3),
    ] {
        assert_eq!(exit(&[error(text)]), code, "{text}");
    }
}

#[test]
fn a_limit_makes_only_its_own_turn_retryable() {
    let limited = with(
        says("You have hit your limit"),
        json!({"error": "rate_limit"}),
    );
    assert_eq!(exit(&[init(), limited.clone(), error("limit")]), 5);
    assert_eq!(
        exit(&[init(), child_of("c1", limited), error("bad key")]),
        3
    );
    assert_eq!(exit(&[init(), rate_limit("rejected"), error("limit")]), 5);
    assert_eq!(
        exit(&[
            init(),
            rate_limit("rejected"),
            rate_limit("allowed"),
            error("bad key")
        ]),
        3
    );
    assert_eq!(
        exit(&[
            init(),
            rate_limit("rejected"),
            error("limit"),
            init(),
            error("bad key")
        ]),
        3
    );
    assert_eq!(
        exit(&[init(), rate_limit("rejected"), says("hi"), result("hi")]),
        0
    );
}

#[test]
fn resets_at_comes_from_a_rejection() {
    assert_eq!(
        report(&[init(), rate_limit("rejected"), error("limit")])["resets_at"],
        1_800_000_000
    );
    assert_eq!(
        report(&[init(), rate_limit("allowed"), error("bad key")])["resets_at"],
        Value::Null
    );
}

#[test]
fn a_hook_blocks_the_prompt_only_before_a_reply() {
    let stop = system("informational", json!({"prevent_continuation": true}));
    assert_eq!(exit(&[init(), stop.clone(), result("blocked")]), 3);
    assert_eq!(exit(&[init(), says("hi"), stop.clone(), result("hi")]), 0);
    assert_eq!(
        exit(&[
            init(),
            stop,
            result("blocked"),
            init(),
            says("hi"),
            result("hi")
        ]),
        0
    );
}

#[test]
fn only_the_main_thread_can_go_on_after_a_result() {
    let after = |event| exit(&[init(), says("hi"), result("hi"), event]);
    assert_eq!(
        [
            after(init()),
            after(says("more")),
            after(calls("c1", "Bash", json!({})))
        ],
        [4, 4, 4]
    );
    assert_eq!(
        [
            after(child_of("c1", says("late"))),
            after(tool_result("c1", false, ""))
        ],
        [0, 0]
    );
}

#[test]
fn a_result_clears_the_debt_only_if_it_answers_the_newest_turn() {
    let structured = with(result(""), json!({"structured_output": {}}));
    assert_eq!(
        exit(&[init(), says("wait"), init(), says("done"), result("wait")]),
        4
    );
    assert_eq!(
        exit(&[init(), says("wait"), init(), says("done"), result("done")]),
        0
    );
    assert_eq!(
        exit(&[init(), says("wait"), init(), says("done"), error("failed")]),
        3
    );
    assert_eq!(
        exit(&[
            init(),
            says("wait"),
            init(),
            says("done"),
            structured.clone()
        ]),
        4
    );
    assert_eq!(exit(&[init(), says("wait"), init(), structured]), 0);
}

#[test]
fn the_result_that_opens_a_resumed_run_is_not_final() {
    let opening = with(
        result(""),
        json!({"num_turns": 0, "origin": {"kind": "task-notification"}}),
    );
    assert_eq!(exit(&[init(), opening.clone()]), 4);
    assert_eq!(
        exit(&[init(), with(opening, json!({"local_command": "custom"}))]),
        0
    );
}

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
fn each_sign_of_passing_trouble_makes_an_error_retryable() {
    for text in [
        "API Error: Unable to CONNECT to API",
        "API Error: The socket was closed",
        "API Error: stream idle timeout",
        "API Error: empty or malformed response",
        "Prompt is too long: compaction failed: API Error: 529 Overloaded",
        "API Error: 409 conflict",
        "API Error: Server error. The response above may be incomplete.",
        "API Error: Stalled before a response was produced",
        "API Error: Unable to connect to port (443)",
        "Request timed out",
        "You've hit your weekly limit",
    ] {
        assert_eq!(exit(&[error(text)]), 5, "{text}");
        assert_eq!(
            exit(&[with(error(text), json!({"api_error_status": 400}))]),
            3,
            "{text}, with a status"
        );
    }
    for fields in [
        json!({"api_error": "connection_failed"}),
        json!({"api_error": "request_timeout"}),
        json!({"api_error_status": 408}),
    ] {
        assert_eq!(exit(&[with(error("no"), fields.clone())]), 5, "{fields}");
    }
    for (name, code) in [("overloaded", 5), ("server_error", 5), ("billing_error", 3)] {
        assert_eq!(
            exit(&[
                init(),
                with(synthetic("no"), json!({"error": name})),
                error("no")
            ]),
            code,
            "{name}"
        );
    }
    assert_eq!(exit(&[error("could not connect the dots")]), 3);
}

#[test]
fn a_permanent_error_outweighs_any_sign_of_passing_trouble() {
    let limited = with(error("no"), json!({"api_error_status": 429}));
    for fields in [
        json!({"subtype": "error_max_budget_usd"}),
        json!({"api_error": "tls_expired"}),
        json!({"api_error": "fast_mode_credits_required"}),
        json!({"result": "Certificate has expired"}),
    ] {
        assert_eq!(
            exit(&[with(limited.clone(), fields.clone())]),
            3,
            "{fields}"
        );
    }
    let mut needs_credits = rate_limit("rejected");
    needs_credits["rate_limit_info"]["errorCode"] = json!("credits_required");
    assert_eq!(exit(&[init(), needs_credits, limited]), 3);
}

#[test]
fn a_limit_does_not_block_an_account_on_overage() {
    let mut on_overage = rate_limit("rejected");
    on_overage["rate_limit_info"]["isUsingOverage"] = json!(true);
    assert_eq!(
        on_events("-g resets_at,status", &[init(), on_overage, error("no")]).outcome(),
        (3, "null\terror\n")
    );
}

#[test]
fn a_success_can_say_that_the_work_is_not_done() {
    for (stop, text, code) in [
        ("refusal", "no", 3),
        ("pause_turn", "half", 4),
        ("max_tokens", "half", 4),
        ("tool_deferred", "half", 4),
        ("tool_use", " ", 4),
        ("tool_use", "done", 0),
    ] {
        assert_eq!(
            exit(&[with(result(text), json!({"stop_reason": stop}))]),
            code,
            "{stop}"
        );
    }
}

fn of_slash(text: &str) -> Value {
    with(
        result(text),
        json!({"local_command": "custom", "stop_reason": null, "num_turns": 0}),
    )
}

#[test]
fn a_command_that_never_reached_the_model_is_an_error() {
    for kind in ["failed", "unavailable_headless", "unknown", "disabled"] {
        let outcome = with(
            synthetic("no"),
            json!({"local_command_outcome": {"kind": kind}}),
        );
        assert_eq!(exit(&[init(), outcome, of_slash("no")]), 3, "{kind}");
    }
    assert_eq!(exit(&[init(), of_slash("Unknown skill: audit")]), 3);
    assert_eq!(exit(&[init(), of_slash("Skill \"audit\" is ready")]), 0);
    assert_eq!(
        exit(&[
            init(),
            child_of("c1", nudge("<local-command-stderr>no")),
            of_slash("fine")
        ]),
        0
    );
}

#[test]
fn a_commands_subagent_is_evidence_about_the_turn_that_follows_it() {
    let failed = [
        slash_task("t1"),
        notification("t1", "failed"),
        init(),
        synthetic("no"),
    ];
    let earlier = [init(), says("hi"), result("hi")];
    assert_eq!(
        exit(&[&earlier[..], &failed, &[of_slash("no")]].concat()),
        3
    );
    assert_eq!(
        exit(&[&failed[..], &[of_slash("no"), init(), of_slash("usage")]].concat()),
        0
    );
    let held_back = [&earlier[..2], &failed, &[result("hi")]].concat();
    assert_eq!(exit(&held_back), 4);
    assert_eq!(exit(&[held_back, vec![of_slash("no")]].concat()), 3);
}

#[test]
fn a_command_that_starts_before_the_previous_result_is_judged_alone() {
    let limited = with(synthetic("limit"), json!({"error": "rate_limit"}));
    for (reply, its_result) in [(says("hi"), result("hi")), (limited, error("limit"))] {
        let overlap = [init(), reply, slash_task("t1"), its_result];
        assert_eq!(
            exit(
                &[
                    &overlap[..],
                    &[notification("t1", "failed"), init(), of_slash("no")]
                ]
                .concat()
            ),
            3
        );
    }
}

#[test]
fn a_command_that_fails_within_its_turn_does_not_fail_the_next() {
    let failed = [
        init(),
        slash_task("t1"),
        notification("t1", "failed"),
        of_slash("no"),
    ];
    assert_eq!(exit(&failed), 3);
    assert_eq!(
        exit(&[&failed[..], &[init(), of_slash("usage")]].concat()),
        0
    );
}

#[test]
fn only_a_commands_subagent_can_end_without_a_report() {
    for text in [
        "Command completed",
        "NOTE: this agent stopped at its turn limit",
    ] {
        assert_eq!(
            exit(&[
                slash_task("t1"),
                notification("t1", "completed"),
                init(),
                of_slash(text)
            ]),
            4
        );
        assert_eq!(exit(&[init(), of_slash(text)]), 0);
    }
}

#[test]
fn a_compaction_after_the_last_result_must_end() {
    let status = |status: Value| system("status", json!({"status": status}));
    let compacting = [
        init(),
        says("hi"),
        result("hi"),
        status(json!("compacting")),
    ];
    assert_eq!(exit(&compacting), 4);
    assert_eq!(exit(&[&compacting[..], &[status(Value::Null)]].concat()), 0);
}

#[test]
fn a_result_may_pay_with_a_whole_message_or_its_last_block() {
    let blocks = [
        in_message("m1", says("One. ")),
        in_message("m1", says("Two.")),
    ];
    for (text, code) in [("One.\n\nTwo.", 0), (" Two.", 0), ("One.", 4)] {
        assert_eq!(
            exit(&[&[init(), init()], &blocks[..], &[result(text)]].concat()),
            code,
            "{text}"
        );
    }
}

#[test]
fn the_cause_is_of_the_last_results_own_turn() {
    let failed = with(synthetic("no"), json!({"error": "server_error"}));
    let held_back = [
        init(),
        says("wait"),
        init(),
        failed,
        result("wait"),
        error("no"),
    ];
    assert_eq!(
        on_events("-g status,cause", &held_back).stdout,
        "retryable\tserver_error\n"
    );
    assert_eq!(
        on_events("-g status,cause", &[&held_back[..], &[init()]].concat()).stdout,
        "incomplete\tnull\n"
    );
}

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
fn a_reset_time_beyond_the_calendar_is_left_unsaid() {
    let ran = on_events(
        "",
        &[error("Claude AI usage limit reached|18446744073709551615")],
    );
    assert!(
        ran.code == 5 && ran.stderr.contains("if tried later"),
        "{ran}"
    );
}

#[test]
fn what_the_cli_asked_for_matters_only_in_its_own_turn() {
    for request in [nudge(CONTINUE), nudge("Stop hook feedback: no")] {
        let unanswered = [init(), says("half"), request.clone(), result("")];
        assert_eq!(exit(&unanswered), 4);
        assert_eq!(
            exit(&[&unanswered[..], &[init(), result("next")]].concat()),
            0
        );
        assert_eq!(
            exit(&[init(), says("hi"), child_of("c1", request), result("hi")]),
            0
        );
    }
}

#[test]
fn a_written_call_starts_a_line_and_ends_the_answer() {
    for (text, code) in [
        ("<invoke name=\"Bash\">\n</invoke>\n ", 4),
        (
            "Now.\n<function_calls>\n<invoke name=\"Bash\"></invoke></function_calls>",
            4,
        ),
        ("It wrote <invoke name=\"Bash\"></invoke>", 0),
        ("<invoke name=\"Bash\"></invoke> is the form.", 0),
    ] {
        assert_eq!(exit(&[result(text)]), code, "{text}");
    }
}

#[test]
fn an_empty_result_without_a_reply_is_ok_only_from_a_command_or_alone() {
    let of_clear = with(result(""), json!({"local_command": "clear"}));
    assert_eq!(exit(&[init(), result(" ")]), 4);
    assert_eq!(exit(&[init(), child_of("c1", says("hi")), result("")]), 4);
    assert_eq!([exit(&[init(), of_clear]), exit(&[result("")])], [0, 0]);
}

#[test]
fn the_turns_own_usage_tells_whether_a_command_reached_the_model() {
    let used = json!({"m": {"inputTokens": 1}});
    for (usage, code) in [
        (json!({"modelUsage": {}}), 3),
        (
            json!({"modelUsage": used, "model_usage_since_last_result": {}}),
            3,
        ),
        (
            json!({"modelUsage": {}, "model_usage_since_last_result": used}),
            0,
        ),
        (json!({"modelUsage": used}), 0),
    ] {
        let of_skill = with(of_slash("text"), usage.clone());
        assert_eq!(exit(&[init(), of_skill.clone()]), code, "{usage}");
        let forked = [
            slash_task("t1"),
            notification("t1", "completed"),
            init(),
            of_skill,
        ];
        assert_eq!(report(&forked)["warnings"], json!([]), "{usage}");
        assert_eq!(exit(&forked), 0, "{usage}");
    }
}

#[test]
fn a_spend_limit_is_retryable_only_with_a_time_to_reset() {
    let spent = with(
        error("You've hit your Spend Limit"),
        json!({"api_error_status": 429}),
    );
    assert_eq!(exit(&[init(), spent.clone()]), 3);
    assert_eq!(exit(&[init(), rate_limit("rejected"), spent]), 5);
}

#[test]
fn overage_that_is_off_is_permanent_only_if_nothing_resets() {
    for (info, code) in [
        (
            json!({"status": "rejected", "overageDisabledReason": "org"}),
            3,
        ),
        (
            json!({"status": "rejected", "overageDisabledReason": "org", "overageResetsAt": 9}),
            5,
        ),
        (json!({"status": "rejected"}), 5),
        (
            json!({"status": "allowed", "overageDisabledReason": "org"}),
            5,
        ),
    ] {
        let limit = with(rate_limit(""), json!({"rate_limit_info": info}));
        assert_eq!(
            exit(&[init(), limit, error("API Error: 429")]),
            code,
            "{info}"
        );
    }
}

#[test]
fn resets_at_is_of_the_newest_turn_only() {
    let stated = error("Claude AI usage limit reached|1700000000");
    for limited in [
        vec![init(), rate_limit("rejected"), error("limit")],
        vec![init(), stated],
    ] {
        assert!(report(&limited)["resets_at"].is_u64());
        for later in [vec![init()], vec![init(), error("bad key")]] {
            assert_eq!(
                report(&[limited.clone(), later].concat())["resets_at"],
                Value::Null
            );
        }
    }
}

#[test]
fn a_reason_leaves_out_the_clis_diagnostics_and_a_blocked_prompt() {
    let reason = |name| on_fixture("-g reason", name).stdout;
    assert_eq!(
        reason("interrupted-in-tool"),
        "the run was interrupted (aborted_tools)\n"
    );
    assert!(reason("prompt-blocked-by-hook").ends_with(": not today\n"));
    let stop = system(
        "informational",
        json!({"prevent_continuation": true, "content": "Not now."}),
    );
    assert_eq!(report(&[init(), stop, result("")])["reason"], "Not now.");
}

#[test]
fn only_the_last_main_thread_message_can_be_aborted_for_the_run() {
    let aborted = with(says("ha"), json!({"aborted": true}));
    for (messages, code) in [
        ([says("hi"), aborted.clone()], 4),
        ([aborted.clone(), says("hi")], 0),
        ([says("hi"), child_of("c1", aborted)], 0),
    ] {
        let events = [&[init()], &messages[..], &[result("hi")]].concat();
        assert_eq!(exit(&events), code, "{events:?}");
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
            on_events("--fail-on task-unfinished", &events).code
        };
        assert_eq!([false, true].map(code), [0, 1], "{cancels}");
    }
}
