//! Each kind of denial is told right, and the remedy that the warning gives for it lifts it.

use ordered_json::json;

use crate::api::Reply::{self, Call, Text};
use crate::hooked;
use crate::phrases::runs;
use crate::scenario::Scenario;

fn making(call: Reply, name: &'static str, args: &'static [&'static str]) -> Scenario {
    let mut scenario = Scenario::new(name, &[call, Text("Done.")]);
    scenario.files.push(("Makefile", "test:\n\ttrue\n"));
    scenario.runs = vec![args];
    scenario
}

fn assert_lifted(scenario: Scenario) {
    scenario.expect(json!({"exit_status": 0, "denials": 0, "tool_errors": 0}));
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn approval_by_a_rule() {
    let test = |name, args| making(runs("make test"), name, args);
    test("live-approval", &[]).expect_denial("approval");
    assert_lifted(test("live-approved", &["--allowedTools", "Bash(make *)"]));
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn outside_by_adding_the_folder() {
    let notes = tempfile::tempdir().unwrap();
    let file = notes.path().join("a.txt");
    std::fs::write(&file, "hi").unwrap();
    let folder: &str = notes.path().display().to_string().leak();
    let read = |name, args| making(Call("Read", json!({"file_path": file})), name, args);
    read("live-outside", &[]).expect_denial("outside");
    assert_lifted(read("live-added-folder", vec!["--add-dir", folder].leak()));
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn unchecked_by_plain_commands_or_all_of_bash() {
    let narrow = &["--allowedTools", "Bash(make *),Bash(diff *)"];
    let unchecked = || runs("diff <(make test) <(make test)");
    making(unchecked(), "live-unchecked", narrow).expect_denial("unchecked");
    assert_lifted(making(runs("make test"), "live-plain-command", narrow));
    assert_lifted(making(
        unchecked(),
        "live-all-of-bash",
        &["--allowedTools", "Bash"],
    ));
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn protected_by_no_rule() {
    let write = Call(
        "Write",
        json!({"file_path": ".git/hooks/pre-commit", "content": "true"}),
    );
    making(write, "live-protected", &["--allowedTools", "Write"]).expect_denial("protected");
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn a_rule_by_changing_it_or_accepting_the_denial() {
    let denying = |name, args| making(runs("ls"), name, args);
    denying("live-rule", &["--disallowedTools", "Bash(ls *)"]).expect_denial("rule");
    assert_lifted(denying(
        "live-rule-changed",
        &["--disallowedTools", "Bash(ls a)"],
    ));
    let mut accepted = denying("live-rule-accepted", &["--disallowedTools", "Bash(ls *)"]);
    accepted.gates = &["--require-no-denials", "--allow-denied", "ls"];
    accepted.expect(json!({"exit_status": 0, "denials": 1, "warnings": []}));
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn a_hook_by_changing_it() {
    let guarded = |name, hook| hooked(name, &[runs("ls"), Text("Done.")], "PreToolUse", hook);
    guarded("live-hook", "echo No. >&2; exit 2").expect_denial("hook");
    assert_lifted(guarded("live-hook-changed", "exit 0"));
}
