//! A run that is continued by a new process, mostly after a kill in a tool.

use ordered_json::json;
use rustix::process::Signal;

use crate::api::Reply::{Call, Text};
use crate::scenario::Scenario;

fn stopped_and_continued(name: &'static str, signal: Signal) -> Scenario {
    let runs = |command| Call("Bash", json!({"command": command}));
    let mut scenario = Scenario::new(name, &[runs("true"), runs("sleep 9"), Text("Done.")]);
    scenario.stop = Some((signal, "sleep 9"));
    scenario.runs.push(&["--continue"]);
    scenario
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn after_sigkill_the_cost_is_too_low() {
    stopped_and_continued("live-killed-then-continued", Signal::KILL).expect(json!({
        "exit_status": 1, "answer": "Done.", "sessions": 1, "denials": null,
        "warnings": ["evidence-missing", "cost-uncounted"],
    }));
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn after_sigterm_it_is_carried_on() {
    stopped_and_continued("live-terminated-then-continued", Signal::TERM).expect(json!({
        "exit_status": 1, "answer": "Done.", "sessions": 1, "denials": null,
        "warnings": ["evidence-missing"],
    }));
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn a_cd_does_not_outlive_its_process() {
    let runs = |command| Call("Bash", json!({"command": command}));
    let replies = [
        runs("cd web"),
        Text("One."),
        runs("rm tests/a.py"),
        Text("Two."),
    ];
    let scenario = Scenario {
        files: vec![("web/a.js", ""), ("tests/a.py", "")],
        runs: vec![
            &["--allowedTools", "Bash"],
            &["--allowedTools", "Bash", "--continue"],
        ],
        gates: &["--require", r#"files_changed=["tests/a.py"]"#],
        ..Scenario::new("live-cd-then-continue", &replies)
    };
    scenario.expect(json!({"exit_status": 0, "answer": "Two.", "tool_errors": 0}));
}
