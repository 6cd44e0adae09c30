//! Runs that are written as the calls that they make.

use ordered_json::{Value, json};

use crate::events::*;
use crate::harness::{Ran, on_events};

/// A finished run in `/p`. Each step is a shell line, or a tool's name and its file as in
/// `Edit:a.py`. A mark before it gives its end: `-` failed, `!` denied, `?` none. Behind ` => `
/// may stand its result's details, as JSON.
pub fn events_of(steps: &[&str]) -> Vec<Value> {
    let mut events = vec![with(init(), json!({"cwd": "/p"}))];
    for (number, step) in steps.iter().enumerate() {
        let id = &format!("c{number}");
        let (end, step) = step.split_at(usize::from(step.starts_with(['-', '!', '?'])));
        let (work, details) = step.split_once(" => ").unwrap_or((step, "{}"));
        let is_tool = |(tool, _): &(&str, &str)| {
            !tool.contains(' ')
                && (tool.starts_with(char::is_uppercase) || tool.starts_with("mcp__"))
        };
        events.push(match work.split_once(':').filter(is_tool) {
            Some((tool @ ("PowerShell" | "Monitor"), line)) => {
                calls(id, tool, json!({"command": line}))
            }
            Some((tool, path)) => calls(id, tool, json!({"file_path": path})),
            None => calls(id, "Bash", json!({"command": work})),
        });
        let details: Value = ordered_json::from_str(details).unwrap();
        match end {
            "" => events.push(with(
                tool_result(id, false, ""),
                json!({"tool_use_result": details}),
            )),
            "-" => events.push(tool_result(id, true, "Exit code 1")),
            "!" => events.push(rejected(id, "no")),
            _ => {}
        }
    }
    events.push(result("hi"));
    events
}

/// The steps have ` ;; ` between them.
pub fn on_steps(args: &str, steps: &str) -> Ran {
    on_events(args, &events_of(&Vec::from_iter(steps.split(" ;; "))))
}

/// `failing` has groups of runs, each with the words that its error must have.
#[track_caller]
pub fn assert_gate(gate: &str, passing: &[&str], failing: &[(&str, &[&str])]) {
    let run = |steps| on_steps(&format!("-q {gate}"), steps);
    for steps in passing {
        let ran = run(steps);
        assert_eq!(ran.code, 0, "{gate} on {steps}\n{ran}");
    }
    for (reason, runs) in failing {
        for steps in *runs {
            let ran = run(steps);
            let mut errors = ran
                .stderr
                .lines()
                .filter(|line| line.contains(": error: --"));
            let has_reason = errors.any(|line| line.contains(reason));
            assert!(
                ran.code == 1 && has_reason,
                "{gate} on {steps}: not {reason:?}\n{ran}"
            );
        }
    }
}
