//! `--denials`, the advice on denials, and the rules that accept them.

use ordered_json::json;

use crate::events::*;
use crate::harness::{on_events, on_fixture, snapshot_cases};

#[test]
fn rows_and_advice() {
    let names = [
        "plain",
        "2.1.358/denied-commands",
        "2.1.358/denied-kinds",
        "2.1.358/denied-ask-rule",
        "2.1.358/denied-dont-ask",
        "2.1.358/skill-denied",
        "denied-by-hook",
        "denied-in-fork",
        "denied-json.json",
        "fork-deny-rule",
        "2.1.234/denied-by-path-rule",
    ];
    snapshot_cases("denials", &names.map(|name| (name, "--denials")));
}

#[test]
fn no_other_output_shows_a_calls_input() {
    for args in [
        "--json --require-no-denials",
        "-s -v --progress always",
        "--text --fail-on denied",
    ] {
        let ran = on_fixture(args, "2.1.358/denied-commands").to_string();
        assert!(
            !["make test", "git push", "notes.md", "hunter2"]
                .iter()
                .any(|input| ran.contains(input)),
            "{ran}"
        );
    }
}

#[test]
fn a_denial_that_only_the_result_lists_keeps_its_place_and_reason_in_a_long_run() {
    let listed =
        json!([{"tool_use_id": "c1", "tool_name": "Bash", "tool_input": {"command": "a\tb"}}]);
    let mut events = vec![
        init(),
        calls("c1", "Bash", json!({})),
        tool_result("c1", true, "PreToolUse:Bash no"),
    ];
    events.push(system(
        "permission_denied",
        json!({"tool_use_id": "c2", "tool_name": "Write"}),
    ));
    events.extend((0..300).map(|n| calls(&format!("later{n}"), "Read", json!({}))));
    events.push(with(result("hi"), json!({"permission_denials": listed})));
    assert_eq!(
        on_events("--denials", &events).stdout,
        "Bash\ta\\tb\tPreToolUse:Bash no\nWrite\tnull\tnull\n"
    );
}

#[test]
fn an_error_that_only_looks_like_a_denial_is_not_counted() {
    let events = [
        init(),
        tool_result("c1", true, "The merge requires approval"),
        result("hi"),
    ];
    assert_eq!(
        on_events("--denials --require-no-denials", &events).outcome(),
        (0, "")
    );
}

#[test]
fn a_rule_must_match_the_tool_and_the_whole_target() {
    for (rule, tool, target, accepted) in [
        ("bash(git push *)", "Bash", "git push origin", true),
        ("Bash(git push *)", "Bash", "git push", true),
        ("Bash(git push:*)", "Bash", "git push -f\nls", true),
        ("Bash(git push:*)", "Bash", "git pushy", false),
        ("Bash(git push)", "Bash", "git push origin", false),
        ("Bash(push *)", "Bash", "git push origin", false),
        ("Bash(GIT *)", "Bash", "git push", false),
        ("Bash(l?)", "Bash", "ls", false),
        ("Read,Bash(f(a, b) *.md)", "Bash", "f(a, b) x/y.md", true),
        ("Write(*)", "Bash", "ls", false),
        ("Task(Fork)", "Agent", "fork", true),
        ("Agent(Plan)", "Agent", "fork", false),
        ("mcp__tickets", "mcp__tickets__add", "", true),
        ("MCP__Tickets__*", "mcp__tickets__add", "", true),
        ("mcp__ticket", "mcp__tickets__add", "", false),
        ("mcp__tickets__list", "mcp__tickets__add", "", false),
        ("mcp__*", "mcp__tickets__add", "", false),
    ] {
        let input = json!({if tool == "Agent" { "subagent_type" } else { "command" }: target});
        let listed = json!([{"tool_use_id": "c1", "tool_name": tool, "tool_input": input}]);
        let events = [with(result("hi"), json!({"permission_denials": listed}))];
        let ran = on_events(
            &format!("--require-no-denials --allow-denied '{rule}'"),
            &events,
        );
        assert_eq!(ran.code, i32::from(!accepted), "{rule} for {tool} {target}");
    }
}
