//! Each gate, passing and failing.

use ordered_json::json;

use crate::events::*;
use crate::fixtures;
use crate::harness::{on_events, on_fixture, run, snapshot_cases};

#[test]
fn denials() {
    snapshot_cases(
        "gate-denials",
        &[
            ("decoy", "-q --require-no-denials"),
            ("denied", "--require-no-denials"),
            ("denied", "--require-no-denials --allow-denied write"),
            (
                "denied-twice",
                "-q --require-no-denials --allow-denied Write",
            ),
            (
                "denied-twice",
                "-q --require-no-denials --allow-denied Write,Bash",
            ),
            ("denied-then-fork", "-q --require-no-denials"),
            ("denied-then-fork-json.json", "-q --require-no-denials"),
            ("2.1.100/bg-agent", "-q --require-no-denials"),
            ("fork-deny-rule", "-q --require-no-denials"),
            ("fork-deny-rule", "-q --require-no-denials --forbid FORK"),
            ("fork-deny-rule", "-q --require-no-denials --forbid Explore"),
            (
                "fork-deny-rule",
                "-q --require-no-denials --allow-denied task",
            ),
        ],
    );
}

#[test]
fn subagents_and_modes() {
    snapshot_cases(
        "gate-subagents-and-modes",
        &[
            ("fork", "--forbid Explore,FORK"),
            ("fork", "--forbid Explore"),
            ("fork", "-q --forbid Bash"),
            ("fork", "-q --forbid agent"),
            ("2.0.77/general-purpose", "-q --forbid Bash"),
            ("fork-off", "-q --forbid fork"),
            ("skill-context-fork", "-q --forbid fork"),
            ("2.1.358/hook-rewrites-type", "-q --forbid fork"),
            ("2.1.234/denied-then-bg-agent-j.json", "-q --forbid fork"),
            ("terminated-awaiting-fork", "--forbid fork"),
            ("three-agents", "-q --require-subagent fork,explore"),
            (
                "three-agents",
                "-q --require-subagent fork --require-subagent Plan",
            ),
            ("accept-edits", "-q --require-mode acceptedits"),
            ("plain", "-q --require-mode auto,default"),
            ("plain-json.json", "-q --require-mode default"),
            (
                "2.1.358/killed-hook-denial-retry",
                "-q --require-mode default",
            ),
            (
                "denied-then-fork",
                "--require-no-denials --forbid fork --require-mode auto",
            ),
        ],
    );
}

#[test]
fn fail_on() {
    snapshot_cases(
        "gate-fail-on",
        &[
            ("plain", "-q --fail-on denied,empty-answer"),
            (
                "background-shell",
                "-q --fail-on empty-answer,task-unfinished",
            ),
            ("mcp-server-failed", "-q --fail-on startup-problem"),
            ("error-then-success", "-q --fail-on Earlier-Error"),
            ("denied", "-q --fail-on denied --require-no-denials"),
            ("denied", "-q --fail-on denied --allow-denied Write"),
        ],
    );
}

#[test]
fn an_exempt_denial_does_not_excuse_a_missing_list() {
    let denied = system(
        "permission_denied",
        json!({"tool_use_id": "c1", "tool_name": "Write"}),
    );
    let events = [
        init(),
        denied,
        with(result("hi"), json!({"permission_denials": null})),
    ];
    assert_eq!(
        on_events(
            "-g denials --require-no-denials --allow-denied Write",
            &events
        )
        .outcome(),
        (1, "1\n")
    );
}

#[test]
fn names_are_trimmed_and_may_not_be_empty() {
    for (name, code) in [("Explore, fork", 1), ("", 2), ("Explore,", 2)] {
        assert_eq!(
            on_fixture(&format!("--forbid '{name}'"), "fork").code,
            code,
            "{name:?}"
        );
    }
}

#[test]
fn gates_take_the_clis_spellings() {
    for (args, code) in [
        ("--forbid 'Agent(fork)'", 1),
        ("--forbid 'task(Plan, FORK)'", 1),
        ("--forbid 'Agent(Plan)' --require-subagent 'Agent(fork)'", 0),
        ("--forbid 'Agent()'", 2),
        ("--forbid 'Bash(rm a, b)'", 2),
        ("--require-mode Manual", 0),
        ("--fail-on 'denied, empty-answer'", 0),
    ] {
        assert_eq!(on_fixture(args, "fork").code, code, "{args}");
    }
}

#[test]
fn an_empty_table_of_subagents_can_be_required() {
    let code = |name| on_fixture("--require subagents={}", name).code;
    assert_eq!(["plain", "fork-off", "fork"].map(code), [0, 0, 1]);
}

#[test]
fn manual_means_no_mode_but_default() {
    assert_eq!(on_fixture("--require-mode manual", "accept-edits").code, 1);
}

#[test]
fn a_subagent_that_ran_is_a_subagent_even_if_a_tool_has_its_name() {
    assert_eq!(
        on_events(
            "--forbid Bash",
            &[init(), asks_for("c1", "Bash"), result("hi")]
        )
        .code,
        1
    );
}

#[test]
fn a_gap_fails_the_gates_that_look_for_an_absence() {
    let whole = [init(), asks_for("c1", "Plan"), says("hi"), result("hi")]
        .map(|event| format!("{event}\n"));
    let damaged = |line: &str| [&whole[0], line, "\n", &whole[1..].concat()].concat();
    for (input, code) in [
        (whole[1..].concat() + &whole.concat(), 1),
        (damaged(r#"{"type":"system","subtype":"task_st"#), 1),
        (damaged(r#"12:00 {"type":"system","subtype":"task_st"#), 1),
        (damaged(r#"{"type":"assistant","mess"#), 1),
        (damaged(r#"{"type":"stream_event","eve"#), 0),
    ] {
        for gate in [
            "--require-no-denials",
            "--forbid fork",
            "--require-mode default",
            "--require results<9",
        ] {
            let ran = run(gate, input.as_bytes());
            assert_eq!(
                (ran.outcome(), ran.stderr.contains("evidence-missing")),
                ((code, "hi\n"), code == 1),
                "{gate}"
            );
        }
        assert_eq!(
            run(
                "--require-subagent Plan --require results>=1",
                input.as_bytes()
            )
            .code,
            0
        );
    }
}

#[test]
fn a_type_may_have_wildcards_or_be_several_words() {
    for (name, args, code) in [
        ("fork", "--forbid 'Agent(*)'", 1),
        ("plain", "--forbid *", 0),
        ("fork", "--forbid 'Explore fork'", 1),
        ("fork", "--forbid 'Agent(Explore) Agent(fork)'", 1),
        ("fork", "--forbid 'Explore Bash'", 2),
        ("fork", "--forbid *search*", 0),
        ("custom-agent", "--forbid code*", 1),
        ("custom-agent", "--require-subagent 'code reviewer'", 0),
        ("three-agents", "--require-subagent 'Explore fork'", 0),
        ("fork", "--require-subagent 'Explore fork'", 1),
        ("fork", "--require-subagent *", 0),
        ("plain", "--require-subagent *", 1),
        ("fork-deny-rule", "--require-no-denials --forbid *", 0),
        ("2.1.358/rich-day", "--forbid mcp__tracker", 2),
    ] {
        assert_eq!(on_fixture(args, name).code, code, "{name}: {args}");
    }
}

#[test]
fn rules_and_modes_may_be_separated_by_spaces() {
    let args = "--require-no-denials --allow-denied 'Write Bash(*)' --require-mode 'auto default'";
    assert_eq!(on_fixture(args, "denied-twice").code, 0);
}

#[test]
fn any_warning_means_those_that_go_to_stderr() {
    let code = |name| on_fixture("--fail-on ANY", name).code;
    assert_eq!(
        ["plain", "mcp-server-failed", "denied", "api-401"].map(code),
        [0, 0, 1, 3]
    );
}

#[test]
fn a_success_that_shows_no_mode_is_not_covered_by_another_session() {
    for gate in ["--require-mode default", "--require mode=default"] {
        let code = |first| run(gate, &fixtures::log(&[first, "plain"])).code;
        assert_eq!(
            ["plain-json.json", "resume-unknown"].map(code),
            [1, 0],
            "{gate}"
        );
    }
}
