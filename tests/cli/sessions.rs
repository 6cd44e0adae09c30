//! Logs that hold several runs.

use ordered_json::json;

use crate::events::*;
use crate::fixtures::{self, log};
use crate::harness::{exit, on_events, run, snapshot};

#[test]
fn a_nights_log() {
    let night = log(&["plain", "api-429", "killed-in-tool", "denied", "fork"]);
    let cases = [
        "",
        "-g sessions,results,denials,subagents,cost_usd,total_cost_usd,turns,duration_ms,tools",
        "-q --allow-denied Write --fail-on other-session-failed",
        "--each-session --require-no-denials",
        "--each-session -g started_at,status,total_cost_usd",
    ];
    snapshot(
        "sessions",
        &cases
            .map(|args| format!("{args}\n{}", run(args, &night)))
            .concat(),
    );
}

#[test]
fn an_appended_log_has_the_status_of_its_last_run() {
    assert_eq!(
        run("", &log(&["plain", "killed-in-tool"])).outcome(),
        (4, "")
    );
    assert_eq!(
        run("", &log(&["killed-awaiting-fork", "plain"])).outcome(),
        (0, "Hello.\n")
    );
    assert_eq!(
        run("", &log(&["structured", "plain"])).outcome(),
        (0, "Hello.\n")
    );
    assert_eq!(
        exit(&[
            init(),
            result("hi"),
            system("hook_started", json!({"session_id": "s2"}))
        ]),
        4
    );
}

#[test]
fn a_refused_fork_stays_refused_between_another_runs_lines() {
    let (refused, plain) = (fixtures::events("fork-off"), fixtures::events("plain"));
    let alternated = refused
        .iter()
        .enumerate()
        .flat_map(|(at, event)| [Some(event), plain.get(at)]);
    let events = Vec::from_iter(alternated.flatten().cloned());
    assert_eq!(
        on_events("-g subagents_refused --require-subagent fork", &events).outcome(),
        (1, "{\"fork\":1}\n")
    );
}

#[test]
fn only_some_events_open_a_session_or_make_it_the_last() {
    let after_a_run = |event| {
        let events = [
            init(),
            result("hi"),
            with(event, json!({"session_id": "s2"})),
        ];
        on_events("-g session_id,sessions,tool_errors", &events).stdout
    };
    assert_eq!(after_a_run(tool_result("c1", true, "no")), "s1\t1\t1\n");
    assert_eq!(after_a_run(child_of("c1", says("late"))), "s1\t2\t0\n");
    assert_eq!(after_a_run(says("more")), "s2\t2\t0\n");
}

#[test]
fn damage_belongs_to_the_last_session() {
    let input = [log(&["plain", "fork"]), br#"{"type":"res"#.into()].concat();
    assert_eq!(
        run("--each-session -g status", &input).outcome(),
        (4, "ok\nincomplete\n")
    );
}

#[test]
fn one_run_that_shows_too_little_is_not_covered_by_another() {
    let input = log(&["2.1.234/denied-then-bg-agent-j.json", "plain"]);
    assert_eq!(
        [
            run("--forbid fork", &input).code,
            run("--require tools.Bash=0", &input).code
        ],
        [1, 1]
    );
}

#[test]
fn result_numbers_may_carry_on_from_the_session_before() {
    let denials = |index| {
        let later = with(
            result("hi"),
            json!({"session_id": "s2", "result_index": index}),
        );
        on_events(
            "--each-session -g denials",
            &[with(result("hi"), json!({"result_index": 0})), later],
        )
        .stdout
    };
    assert_eq!([denials(1), denials(2)], ["0\n0\n", "0\nnull\n"]);
}

#[test]
fn input_with_no_session_still_gets_a_report() {
    assert_eq!(
        run("--each-session -g session_id,sessions,status", b"").outcome(),
        (4, "null\t0\tincomplete\n")
    );
}

#[test]
fn the_start_hook_of_a_continued_run_is_no_session() {
    for name in [
        "2.1.358/continued-with-start-hook",
        "reported/resume-hook-other-session-late",
    ] {
        let ran = run(
            "--each-session -g status --require-no-denials --forbid fork",
            &log(&[name]),
        );
        assert_eq!((ran.outcome(), &*ran.stderr), ((0, "ok\n"), ""), "{name}");
    }
}

#[test]
fn a_hook_is_a_session_until_an_init_follows_or_if_it_has_company() {
    let hook = |name| {
        system(
            "hook_started",
            json!({"hook_name": name, "session_id": "h"}),
        )
    };
    let resume = hook("SessionStart:resume").to_string();
    let startup = hook("SessionStart:startup").to_string();
    let whole = format!("{}\n{}", init(), result("hi"));
    for (lines, statuses) in [
        ([&*resume, &*whole, &*resume], "ok\n"),
        ([&*whole, &*resume, ""], "ok\nincomplete\n"),
        ([&*resume, &*startup, &*whole], "incomplete\nok\n"),
        ([&*resume, r#"{"type":"sys"#, &*whole], "incomplete\nok\n"),
    ] {
        let input = lines.join("\n");
        assert_eq!(
            run("--each-session -g status", input.as_bytes()).stdout,
            statuses,
            "{input}"
        );
    }
}

#[test]
fn a_late_start_hook_does_not_take_the_last_sessions_place() {
    let hook = system(
        "hook_response",
        json!({"hook_name": "SessionStart:resume", "session_id": "h"}),
    );
    let earlier = with(error("no"), json!({"session_id": "s0"}));
    let events = [hook.clone(), earlier, init(), result("hi"), hook];
    assert_eq!(
        on_events("-g session_id,status", &events).stdout,
        "s1\tok\n"
    );
}
