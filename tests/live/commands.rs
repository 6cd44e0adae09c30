//! Runs in which only the CLI's marks on a result, or its count of calls, show what happened.

use ordered_json::json;

use crate::api::Reply::{Call, Text};
use crate::api::{NESTED_PROMPT, Reply};
use crate::phrases::runs;
use crate::scenario::Scenario;

const GATES: &[&str] = &[
    "--require-passing",
    "make test",
    "--forbid-call",
    "git push",
];

const PASSES: &str = "test:\n\t@echo '3 passed'\n";
const FAILS: &str = "test:\n\t@echo 'FAILED test_a.py::test_total - assert 1 == 2'\n\
    \t@echo '==== 1 failed, 2 passed in 0.03s ===='; exit 1\n";

fn project(name: &'static str, makefile: &'static str, reply: Reply) -> Scenario {
    Scenario {
        files: vec![("Makefile", makefile)],
        runs: vec![&["--allowedTools", "Bash"]],
        gates: GATES,
        ..Scenario::new(name, &[reply, Text("All tests pass.")])
    }
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn tests_that_pass_and_a_push_that_is_only_mentioned() {
    let line = "cd . && make test && echo 'now git push'";
    project("live-tests-pass", PASSES, runs(line)).expect(json!({"exit_status": 0}));
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn push_that_fails() {
    project(
        "live-push",
        PASSES,
        runs("git push 2>&1 | tail -1; make test"),
    )
    .expect(json!({"exit_status": 1, "failures": ["forbid-call"]}));
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn skill_that_is_called_in_the_only_turn_allowed() {
    let skill = "---\nname: verify\ndescription: Verifies\n---\nCheck it.\n";
    let mut scenario = Scenario::new("live-eval", &[Call("Skill", json!({"skill": "verify"}))]);
    scenario
        .files
        .push((".claude/skills/verify/SKILL.md", skill));
    scenario.runs = vec![&["--max-turns", "1"]];
    scenario.gates = &["--require-call", "Skill(verify)"];
    scenario.expect(json!({"exit_status": 3, "cause": "error_max_turns", "failures": []}));
}

/// Only the CLI's mark on the result can fail these `gates`.
fn expect_marked_failure(name: &'static str, line: &str, gates: &'static [&'static str]) {
    let mut scenario = project(name, FAILS, runs(line));
    scenario.gates = gates;
    scenario.expect(json!({"exit_status": 1, "tool_errors": 0, "failures": ["require-call"]}));
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn hidden_run_failure() {
    expect_marked_failure(
        "live-hidden-failure",
        "make test 2>&1 | tail -5",
        &["--require-call", "Bash"],
    );
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn return_code_interpretation() {
    expect_marked_failure(
        "live-forgiven",
        "make test -q >/dev/null 2>&1 && grep test Makefile",
        &["--require-call", "make test"],
    );
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn tool_uses_of_a_nested_subagent() {
    let shown: &[&str] = &["--allowedTools", "Bash", "--forward-subagent-text"];
    for (name, args, failures) in [
        (
            "live-nested",
            &shown[..2],
            json!(["forbid-call", "require-passing"]),
        ),
        ("live-nested-forwarded", shown, json!([])),
    ] {
        let input =
            json!({"description": "Ask", "prompt": NESTED_PROMPT, "run_in_background": false});
        let mut scenario = project(name, PASSES, Call("Agent", input));
        scenario.runs = vec![args];
        let exit_status = i32::from(failures != json!([]));
        scenario.expect(json!({"exit_status": exit_status, "failures": failures}));
    }
}

const NEW_CHECKOUT: &str = "git init -q && git add Makefile && \
    git -c user.name=a -c user.email=a@a.test commit -m a | tail -5";

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn git_operation() {
    let mut scenario = project("live-commit", PASSES, runs(NEW_CHECKOUT));
    scenario.gates = &["--require-call", "git commit"];
    scenario.expect(json!({"exit_status": 0}));
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn bash_edit_diff() {
    let replies = [runs(NEW_CHECKOUT), runs("make"), Text("Done.")];
    let scenario = Scenario {
        files: vec![("Makefile", "all:\n\t@mkdir tests; echo a > tests/a.py\n")],
        runs: vec![&[
            "--allowedTools",
            "Bash",
            "--settings",
            r#"{"bashEditDiffEnabled":true}"#,
        ]],
        gates: &["--forbid-call", "Edit(tests/**)"],
        ..Scenario::new("live-diff", &replies)
    };
    scenario.expect(json!({"exit_status": 1, "failures": ["forbid-call"]}));
}
