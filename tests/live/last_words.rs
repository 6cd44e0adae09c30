//! Runs whose last result is not the whole story.

use ordered_json::json;
use rustix::process::Signal;

use crate::api::Reply::{self, Call, Refused, Text};
use crate::scenario::Scenario;

fn starts(command: &str) -> Reply {
    Call(
        "Bash",
        json!({"command": command, "run_in_background": true}),
    )
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn late_remark() {
    let report: &str = "The review found a fault. "
        .repeat(10)
        .trim_end()
        .to_string()
        .leak();
    let replies = [starts("sleep 2"), Text(report), Text("That was the build.")];
    Scenario::new("live-late-remark", &replies).expect(json!({
        "exit_status": 0,
        "answer": format!("{report}\n\nThat was the build."),
        "warnings": ["answer-displaced"],
    }));
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn interrupted_while_waiting_for_a_command() {
    let replies = [starts("sleep 40"), Text("I will wait for the build.")];
    let mut scenario = Scenario::new("live-awaiting-command", &replies);
    scenario.stop = Some((Signal::TERM, "I will wait for the build."));
    scenario.expect(json!({"exit_status": 4, "answer": null, "warnings": ["task-unfinished"]}));
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn reply_that_a_safety_check_cut() {
    let mut scenario = Scenario::new("live-safety-stop", &[Refused("Findings: 1. The parser")]);
    scenario.runs = vec![&["--model", "opus"]];
    scenario.expect(
        json!({"exit_status": 3, "answer": null, "last_message": "I cannot go on with that."}),
    );
}
