//! The man page's steps for GitHub Actions.

use ordered_json::{Value, json};

use crate::events::*;
use crate::harness::{Ran, on_fixture};
use crate::manual::examples;
use crate::sandbox::Sandbox;
use crate::{fixtures, forms, skip};

/// Runs the script under a step's `run: |` with the shell options of GitHub's `shell: bash`.
fn run_step(sandbox: &Sandbox, heading: &str) -> Ran {
    run_step_on(sandbox, heading, "execution.json")
}

fn run_step_on(sandbox: &Sandbox, heading: &str, log: &str) -> Ran {
    let step = &examples(heading)[0];
    sandbox.write("step", step.split_once("run: |\n").unwrap().1.as_bytes());
    sandbox.run(&format!(
        "GITHUB_OUTPUT=outputs GITHUB_STEP_SUMMARY=summary LOG={log} bash -eo pipefail step"
    ))
}

/// What later steps would find in `report`.
fn reported(sandbox: &Sandbox) -> Value {
    let outputs = sandbox.read("outputs");
    assert_eq!(outputs.lines().count(), 1, "{outputs}");
    ordered_json::from_str(outputs.strip_prefix("report=").unwrap()).unwrap()
}

#[test]
fn the_step_reports_however_the_run_ends() {
    if skip::lacks(&["bash"]) {
        return;
    }
    for (name, code, status, summary) in [
        ("plain", 0, "ok", "<pre>Hello.</pre>\n"),
        ("fork", 1, "ok", "<pre>PERSIMMON</pre>\n"),
        ("api-401", 3, "error", "<pre>No answer.</pre>\n"),
        ("killed-in-tool", 4, "incomplete", "<pre>No answer.</pre>\n"),
    ] {
        let sandbox = Sandbox::of(name);
        let ran = run_step(&sandbox, "A GitHub Actions step");
        assert_eq!(ran.outcome(), (code, ""));
        assert!(ran.stderr.contains(&format!("end  {status}")), "{ran}");
        assert_eq!(reported(&sandbox)["status"], status);
        let gates = "--markdown --require-no-denials --forbid fork";
        let table = on_fixture(gates, name).stdout;
        let written = sandbox.read("summary");
        assert_eq!(
            written.lines().count(),
            table.lines().count() + 2,
            "{written}"
        );
        assert_eq!(written.contains("gate failed"), code == 1, "{written}");
        assert!(
            written.starts_with("| Run ") && written.ends_with(summary),
            "{written}"
        );
    }
}

#[test]
fn the_step_keeps_the_models_text_as_text() {
    if skip::lacks(&["bash"]) {
        return;
    }
    let text = "</pre><img src=x> &lt;\n::error::no\nreport=forged $(false)";
    let sandbox = Sandbox::replaying(&[forms::lines(&[init(), says(text), result(text)])]);
    let ran = run_step(&sandbox, "A GitHub Actions step");
    assert_eq!(ran.outcome(), (0, ""));
    let is_command = |line: &str| line.trim_start().starts_with("::");
    assert!(!ran.stderr.lines().any(is_command), "{ran}");
    assert_eq!(reported(&sandbox)["answer"], text);
    assert_eq!(
        sandbox.read("summary").split_once("\n\n").unwrap().1,
        "<pre>&lt;/pre>&lt;img src=x> &amp;lt;\n::error::no\nreport=forged $(false)</pre>\n"
    );
}

#[test]
fn the_actions_execution_file_is_gated() {
    if skip::lacks(&["bash"]) {
        return;
    }
    let approves = with(result(""), json!({"structured_output": {"approved": true}}));
    for (events, code) in [
        (vec![init(), approves.clone()], 0),
        (vec![init(), rejected("c1", "No."), approves], 1),
        (fixtures::events("2.1.358/not-approved"), 1),
        (fixtures::events("structured-missing"), 4),
        (fixtures::events("api-401"), 3),
    ] {
        let sandbox = Sandbox::replaying(&[]);
        // The action saves one pretty-printed array.
        sandbox.write(
            "execution.json",
            &ordered_json::to_vec_pretty(&events).unwrap(),
        );
        assert_eq!(run_step(&sandbox, "Gating").code, code);
    }
    let no_file = Sandbox::replaying(&[]);
    assert_eq!(run_step(&no_file, "Gating").code, 2);
}

#[test]
fn an_action_that_skipped_is_named_as_the_cause() {
    if skip::lacks(&["bash"]) {
        return;
    }
    let ran = run_step_on(&Sandbox::replaying(&[]), "Gating", "");
    assert!(
        ran.code == 1 && ran.stderr.contains("action skipped"),
        "{ran}"
    );
}
