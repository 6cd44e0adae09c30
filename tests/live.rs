//! Pipes the real `claude -p` into the real filter, with a scripted model. Start it with
//! `tests/live/run`.

#![cfg(target_os = "linux")]

#[path = "live/api.rs"]
mod api;

#[path = "live/commands.rs"]
mod commands;

#[path = "live/last_words.rs"]
mod last_words;

#[path = "live/remedies.rs"]
mod remedies;

#[path = "live/restarts.rs"]
mod restarts;

#[path = "live/phrases.rs"]
mod phrases;

#[path = "live/scenario.rs"]
mod scenario;

use std::time::Duration;

use ordered_json::json;
use rustix::process::Signal;

use api::FORK_PROMPT;
use api::Reply::{self, Broken, Call, Cut, Error, Silence, Text, Thought};
use scenario::Scenario;

const STILL_RUNNING: &str = "The fork is still running.";

fn fork() -> Reply {
    Call(
        "Agent",
        json!({"subagent_type": "fork", "description": "Ask", "prompt": FORK_PROMPT}),
    )
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn plain_answer() {
    Scenario::new("live-plain", &[Text("Hello.")])
        .expect(json!({"exit_status": 0, "answer": "Hello.", "mode": "default", "denials": 0, "warnings": []}));
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn background_fork() {
    Scenario::new("live-fork", &[fork(), Text(STILL_RUNNING), Text("It said quince.")]).expect(
        json!({"exit_status": 1, "answer": "It said quince.", "subagents": {"fork": 1}, "results": 2, "denials": 0}),
    );
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn refused_fork() {
    let mut scenario = Scenario::new("live-fork-refused", &[fork(), Text("I cannot fork.")]);
    scenario.env.push(("CLAUDE_CODE_FORK_SUBAGENT", "0"));
    scenario.expect(json!({"exit_status": 0, "subagents": {}, "subagents_refused": {"fork": 1}}));
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn denial_then_fork() {
    let write = Call("Write", json!({"file_path": "note.txt", "content": "hi"}));
    Scenario::new(
        "live-denied-then-fork",
        &[write, fork(), Text(STILL_RUNNING), Text("Done.")],
    )
    .expect(
        json!({"exit_status": 1, "answer": "Done.", "denied_tools": {"Write": 1}, "results": 2}),
    );
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn api_error() {
    Scenario::new("live-api-529", &[Error(529, "overloaded_error")])
        .expect(json!({"exit_status": 5, "answer": null, "api_error_status": 529}));
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn sigterm_while_a_fork_runs() {
    let mut scenario = Scenario::new("live-terminated", &[fork(), Text(STILL_RUNNING)]);
    scenario.script.fork_time = Duration::from_secs(600);
    scenario.stop = Some((Signal::TERM, STILL_RUNNING));
    // The dying CLI may or may not write its stale result; the verdict is the same.
    scenario.expect(json!({"exit_status": 4, "answer": null, "last_message": STILL_RUNNING, "subagents": {"fork": 1}}));
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn output_limit() {
    Scenario::new(
        "live-output-limit",
        &[Cut("Two fau"), Cut("lts: a leak"), Text(" and a race.")],
    )
    .expect(json!({"exit_status": 0, "answer": "Two faults: a leak and a race."}));
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn refused_connection() {
    let mut scenario = Scenario::new("live-connection-refused", &[]);
    // Nothing listens on this port in the test's own network.
    scenario
        .env
        .push(("ANTHROPIC_BASE_URL", "http://127.0.0.1:9"));
    scenario.expect(json!({"exit_status": 5, "api_error_status": null, "cause": "server_error"}));
}

fn audit_skill(name: &'static str, replies: &[Reply]) -> Scenario {
    let skill = "---\nname: audit\ndescription: Audits\ncontext: fork\n---\nAudit the tree.\n";
    Scenario {
        prompt: "/audit",
        files: vec![(".claude/skills/audit/SKILL.md", skill)],
        ..Scenario::new(name, replies)
    }
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn failed_skill() {
    // Only the words of its result show that this failure may pass.
    audit_skill("live-skill-429", &[Error(429, "rate_limit_error")]).expect(
        json!({"exit_status": 5, "answer": null, "api_error_status": 429, "subagents": {"general-purpose": 1}}),
    );
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn disabled_skill() {
    let mut scenario = audit_skill("live-skill-disabled", &[]);
    scenario.files.push((
        ".claude/settings.json",
        r#"{"skillOverrides": {"audit": "off"}}"#,
    ));
    scenario.expect(json!({"exit_status": 3, "answer": null}));
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn output_limit_and_then_nothing() {
    Scenario::new("live-limit-then-nothing", &[Cut("Two fau"), Thought])
        .expect(json!({"exit_status": 4, "answer": null, "last_message": "Two fau"}));
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn silent_model() {
    Scenario::new(
        "live-silent",
        &[Call("Bash", json!({"command": "true"})), Silence],
    )
    .expect(json!({"exit_status": 4, "answer": null, "warnings": ["empty-answer"]}));
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn reply_that_breaks_off_once() {
    Scenario::new("live-broken-once", &[Broken("Two fau"), Text("lts.")])
        .expect(json!({"exit_status": 0, "answer": "Two faults."}));
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn skill_whose_reply_keeps_breaking_off() {
    // Only the words "response above may be incomplete" show that this failure may pass.
    audit_skill("live-skill-broken", &[Broken("Two fau")])
        .expect(json!({"exit_status": 5, "answer": null}));
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn call_written_as_text() {
    let written = Text("I will test.\n<invoke name=\"Bash\">\n</invoke>");
    Scenario::new("live-written-call", &[written])
        .expect(json!({"exit_status": 4, "answer": null}));
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn money_spent() {
    Scenario::new("live-no-balance", &[Error(429, "Insufficient balance")])
        .expect(json!({"exit_status": 3, "api_error_status": 429}));
}

/// A scenario in which `command` runs as a hook on `event`.
fn hooked(name: &'static str, replies: &[Reply], event: &str, command: &str) -> Scenario {
    let settings =
        json!({"hooks": {event: [{"hooks": [{"type": "command", "command": command}]}]}});
    let mut scenario = Scenario::new(name, replies);
    scenario
        .files
        .push((".claude/settings.json", settings.to_string().leak()));
    scenario
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn stop_hook_that_is_overridden() {
    hooked(
        "live-stop-hook",
        &[Text("Done.")],
        "Stop",
        "echo No. >&2; exit 2",
    )
    .expect(json!({"exit_status": 4, "answer": null, "last_message": "Done."}));
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn blocked_prompt() {
    let reason = "UserPromptSubmit operation blocked by hook (--get event.result shows the rest, which may hold secrets)";
    hooked(
        "live-blocked-prompt",
        &[],
        "UserPromptSubmit",
        "echo No. >&2; exit 2",
    )
    .expect(json!({"exit_status": 3, "reason": reason}));
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn continued_with_a_start_hook() {
    let mut scenario = hooked(
        "live-continued",
        &[Text("One."), Text("Two.")],
        "SessionStart",
        "true",
    );
    scenario.runs.push(&["--continue"]);
    scenario.expect(json!({"exit_status": 0, "answer": "Two.", "sessions": 1, "warnings": []}));
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn interrupted_in_a_tool() {
    let mut scenario = Scenario::new(
        "live-interrupted",
        &[Call("Bash", json!({"command": "sleep 9"}))],
    );
    scenario.stop = Some((Signal::INT, "sleep 9"));
    scenario.expect(json!({"exit_status": 3, "reason": "the run was interrupted (aborted_tools)"}));
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn skill_whose_shell_command_is_denied() {
    let skill = "---\nname: release\ndescription: Releases\n---\nThe state: !`make version`\n";
    let replies = [Call("Skill", json!({"skill": "release"})), Text("Done.")];
    let mut scenario = Scenario::new("live-skill-shell-denied", &replies);
    scenario
        .files
        .push((".claude/skills/release/SKILL.md", skill));
    scenario.expect(json!({"exit_status": 1, "denied_tools": {"Skill": 1}}));
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn skill_that_only_the_model_may_use() {
    let skill = "---\nname: audit\ndescription: Audits\nuser-invocable: false\n---\nAudit.\n";
    let mut scenario = audit_skill("live-skill-for-model", &[]);
    scenario.files[0].1 = skill;
    scenario.expect(json!({"exit_status": 3, "answer": null}));
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn command_that_needs_no_model() {
    let mut scenario = Scenario::new("live-cost", &[]);
    scenario.prompt = "/cost";
    scenario.expect(json!({"exit_status": 0, "warnings": ["no-model-reply"]}));
}
