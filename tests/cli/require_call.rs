//! `--require-call`.

use ordered_json::{Value, json};

use crate::events::*;
use crate::harness::{on_events, run, snapshot_cases};
use crate::steps::assert_gate;
use crate::{fixtures, forms};

#[test]
fn recordings() {
    let edits = "2.1.358/listing-edits-and-commit";
    let background = "2.1.358/listing-timeouts-and-background";
    snapshot_cases(
        "gate-require-call",
        &[
            (
                edits,
                "-q --allow-denied Bash --require-call 'Bash(*git commit*),edit(*/cart.py)'",
            ),
            (
                edits,
                "-q --allow-denied Bash --require-call 'Bash(*test.s*) Bash(git p*) Bash(pytest*)'",
            ),
            (
                background,
                "-q --require-call 'Bash(*built*)' --require-call 'Bash(*SystemExit*)'",
            ),
            ("background-shell", "-q --require-call Bash"),
            ("2.1.358/rich-day", "-q --require-call mcp__tracker"),
            ("fork", "-q --require-call 'Task(Fork)'"),
            ("plain-json.json", "-q --require-call Bash"),
            ("plain", "-q --require-call Bash,"),
            ("2.1.358/pipe-tail", "-q --require-call pytest"),
            (
                "2.1.358/pipe-tail",
                "-q --require-call 'Bash(*pytest*)' --fail-on any",
            ),
            ("2.1.358/pipe-tail", "-q --require-call Bash"),
            ("2.1.358/and-grep", "-q --require-call pytest"),
            ("2.1.358/and-grep", "-q --require-call Bash"),
            ("2.1.358/real-output-pipe-tail", "-q --require-call pytest"),
            (
                "2.1.358/skill-with-slash",
                "-q --require-call Skill(verify)",
            ),
            (
                "reported/review-posted-inline",
                "-q --require-call 'gh pr comment'",
            ),
            (
                "reported/review-posted-inline",
                "-q --require-call 'gh pr comment or mcp__github_inline_comment'",
            ),
        ],
    );
}

fn tests(id: &str, fail: bool) -> Vec<Value> {
    let call = calls(id, "Bash", json!({"command": "pytest -q"}));
    vec![call, tool_result(id, fail, "")]
}

fn code(middle: &[Vec<Value>]) -> i32 {
    let events = [vec![init()], middle.concat(), vec![result("hi")]].concat();
    on_events("--require-call 'Bash(pytest *)'", &events).code
}

#[test]
fn only_the_last_call_that_matches_decides() {
    let other = vec![
        calls("c1", "Bash", json!({"command": "ls"})),
        tool_result("c1", true, ""),
    ];
    assert_eq!(code(&[tests("c1", true), tests("c1", false), other]), 0);
    assert_eq!(code(&[tests("c1", false), tests("c2", true)]), 1);

    let mut overlapping = [tests("c1", false), tests("c2", false)].concat();
    overlapping.pop();
    overlapping.swap(1, 2);
    assert_eq!(code(&[overlapping]), 1);
}

#[test]
fn a_later_call_that_a_hook_rewrote_to_match_decides_too() {
    let listed =
        json!([{"tool_use_id": "c2", "tool_name": "Bash", "tool_input": {"command": "pytest"}}]);
    let rewritten = vec![
        calls("c2", "Bash", json!({"command": "make test"})),
        rejected("c2", "no"),
        with(result("hi"), json!({"permission_denials": listed})),
    ];
    assert_eq!(code(&[tests("c1", false), rewritten.clone()]), 1);
    assert_eq!(code(&[rewritten, tests("c1", false)]), 0);
}

#[test]
fn an_earlier_sessions_call_does_not_count_and_a_gap_fails() {
    let writes = "2.1.358/listing-edits-and-commit";
    let code = |input: &[u8]| run("--require-call Write", input).code;
    assert_eq!(code(&fixtures::log(&["plain", writes])), 0);
    assert_eq!(code(&fixtures::log(&[writes, "plain"])), 1);
    assert_eq!(code(&forms::lines(&fixtures::events(writes)[1..])), 1);
}

#[test]
fn a_listed_denial_of_a_call_long_ago_does_not_pass_for_a_later_call() {
    let listed =
        json!([{"tool_use_id": "c0", "tool_name": "Bash", "tool_input": {"command": "pytest"}}]);
    let mut events = vec![init()];
    events.extend(tests("c0", true));
    events.extend((1..300).flat_map(|n| tests(&format!("c{n}"), true)));
    events.extend(tests("last", false));
    events.push(with(result("hi"), json!({"permission_denials": listed})));
    for output in ["-q", "--calls"] {
        let ran = on_events(&format!("{output} --require-call Bash"), &events);
        assert_eq!(ran.code, 0, "{output}: {}", ran.stderr);
    }
}

#[test]
fn a_hidden_status_fails_unless_the_cli_saw_the_action() {
    let pushed = r#"{"gitOperation": {"push": {"branch": "a"}}}"#;
    assert_gate(
        "--require-call 'git push'",
        &[
            &format!("git push | tail => {pushed}"),
            "git push ;; git push --help",
        ],
        &[
            (
                "hid its exit status",
                &[
                    "git push | tail",
                    "git push || true",
                    &format!("git push a; git push b; ls => {pushed}"),
                    r#"git push; ls => {"gitOperation": {"commit": {"sha": "a"}}}"#,
                ],
            ),
            ("is sure to match", &["git push --dry-run"]),
            ("could not be read", &["git push '"]),
        ],
    );
    assert_gate(
        "--require-call 'gh pr merge'",
        &[r#"gh pr merge; ls => {"gitOperation": {"pr": {"number": 1}}}"#],
        &[(
            "hid its exit status",
            &[r#"gh pr merge; ls => {"gitOperation": {"pr": {"changed": false}}}"#],
        )],
    );
}

#[test]
fn a_file_may_be_written_through_the_shell_but_not_removed() {
    assert_gate(
        "--require-call Edit(a.md)",
        &["cat > a.md <<E\nE", "Write:a.md ;; -rm a.md"],
        &[
            ("is sure to match", &["rm a.md", "-echo > a.md", "cat a.md"]),
            ("failed (row", &[r#"Write:a.md => {"staged": true}"#]),
        ],
    );
}
