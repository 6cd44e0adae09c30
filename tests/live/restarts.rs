//! A run that is killed in a tool, and continued.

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
