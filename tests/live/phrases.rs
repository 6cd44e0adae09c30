//! Runs in which only the CLI's words show a denial, a failed command or a broken tool.

use ordered_json::json;

use crate::api::Reply::{self, Call, Text};
use crate::hooked;
use crate::scenario::{STREAM_JSON, Scenario};

pub fn runs(command: &str) -> Reply {
    Call("Bash", json!({"command": command}))
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn denials_for_want_of_approval_or_by_a_rule() {
    let replies = [
        Call("Write", json!({"file_path": "note.txt", "content": "hi"})),
        runs("make test"),
        runs("git push origin HEAD && gh pr create --fill"),
        runs("cat secret.txt"),
        Text("Done."),
    ];
    let mut scenario = Scenario::new("live-denials-by-words", &replies);
    scenario.runs = vec![&["--disallowedTools", "Bash(cat *)"]];
    scenario.hides_denials = true;
    scenario.expect(json!({"exit_status": 1, "denied_tools": {"Bash": 3, "Write": 1}}));
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn denial_by_a_hook() {
    let replies = [runs("true"), Text("Done.")];
    let mut scenario = hooked(
        "live-hook-by-words",
        &replies,
        "PreToolUse",
        "echo No. >&2; exit 2",
    );
    scenario.hides_denials = true;
    scenario.expect(json!({"exit_status": 1, "denied_tools": {"Bash": 1}}));
}

/// A slash command after `--continue`, whose result lists the earlier run's use of the model.
fn later_command(name: &'static str, replies: &[Reply], prompt: &'static str) -> Scenario {
    let mut scenario = Scenario::new(name, replies);
    scenario.runs.push(&["--continue"]);
    scenario.later_prompt = Some(prompt);
    scenario.format = &["--output-format", "json"];
    scenario
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn command_whose_shell_command_fails_or_is_denied() {
    for (name, command) in [
        ("live-preamble-fails", "State: !`git status`\n"),
        ("live-preamble-denied", "State: !`make version`\n"),
    ] {
        let mut scenario = later_command(name, &[Text("Ready.")], "/ship");
        scenario.files.push((".claude/commands/ship.md", command));
        scenario.expect(json!({"exit_status": 3, "results": 2}));
    }
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn compaction_that_fails() {
    let replies = [runs("true"), Text("Ready.")];
    let in_json = later_command("live-compact-fails-json", &replies, "/compact");
    let streamed = Scenario {
        format: STREAM_JSON,
        ..later_command("live-compact-fails", &replies, "/compact")
    };
    for scenario in [streamed, in_json] {
        scenario.expect(json!({"exit_status": 3, "results": 2}));
    }
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn tool_of_a_missing_server() {
    let replies = [Call("mcp__gone__save", json!({})), Text("Done.")];
    Scenario::new("live-no-such-tool", &replies)
        .expect(json!({"exit_status": 0, "warnings": ["tool-failing"]}));
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn missing_shell() {
    let mut scenario = Scenario::new("live-no-shell", &[runs("true"), Text("Done.")]);
    // The mounts are the CLI's alone.
    let hide_shells = r#"for shell in /bin/bash /usr/bin/bash /bin/zsh /usr/bin/zsh; do
            if [ -f $shell ]; then mount --bind /dev/null $shell; fi
        done; exec "$@""#;
    scenario.wrapper = vec!["unshare", "--mount", "sh", "-c", hide_shells, "sh"].leak();
    scenario.expect(json!({"exit_status": 0, "warnings": ["tool-failing"]}));
}

/// An MCP server that offers the tool `approve`, and dies when that is called.
const CRASHING_SERVER: &str = r#"while read -r request; do
    id=$(printf '%s' "$request" | sed -n 's/.*"id":\([0-9]*\).*/\1/p')
    case $request in
    *'"tools/call"'*) exit 1 ;;
    *'"initialize"'*) result='{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"gate","version":"1"}}' ;;
    *'"tools/list"'*) result='{"tools":[{"name":"approve","inputSchema":{"type":"object"}}]}' ;;
    *) result='{}' ;;
    esac
    [ -z "$id" ] || printf '{"jsonrpc":"2.0","id":%s,"result":%s}\n' "$id" "$result"
done"#;

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn permission_tool_that_crashes() {
    let mut scenario = Scenario::new("live-approver-crashes", &[runs("make"), Text("Done.")]);
    scenario.files.push(("server.sh", CRASHING_SERVER));
    scenario.runs = vec![&[
        "--mcp-config",
        r#"{"mcpServers": {"gate": {"command": "sh", "args": ["server.sh"]}}}"#,
        "--permission-prompt-tool",
        "mcp__gate__approve",
    ]];
    scenario.expect(json!({"exit_status": 0, "warnings": ["tool-failing"]}));
}
