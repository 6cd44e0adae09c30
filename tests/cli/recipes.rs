//! Runs the recipes as the man page and the README print them. `ci_steps` and `loops` have the
//! rest.

use ordered_json::json;

use crate::events::*;
use crate::harness::{on_events, on_fixture, run};
use crate::manual::examples;
use crate::sandbox::Sandbox;
use crate::{fixtures, forms, skip};

const README: &str = include_str!("../../README.md");

/// Runs each `$ ` command of a console session in `folder`, and expects the lines shown under it.
fn replay(sandbox: &Sandbox, folder: &str, session: &str) {
    let session = format!("\n{}", session.trim_end().replace("\\\n", ""));
    assert!(session.starts_with("\n$ "), "{session}");
    for step in session.split("\n$ ").skip(1) {
        let (command, shown) = step.split_once('\n').unwrap();
        assert_eq!(
            sandbox
                .run(&format!("cd '{folder}'; exec 2>&1; {command}"))
                .stdout,
            format!("{shown}\n")
        );
    }
}

#[test]
fn the_readmes_sessions_show_real_output() {
    let sessions = String::from_iter(
        README
            .split("```")
            .filter_map(|block| block.strip_prefix("console\n")),
    );
    replay(
        &Sandbox::replaying(&[]),
        concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/2.1.302"),
        &sessions,
    );
}

#[test]
fn a_question_that_no_gate_asks() {
    if skip::lacks(&["jq"]) {
        return;
    }
    let day = String::from_utf8(fixtures::bytes("2.1.358/rich-day")).unwrap();
    for (log, code) in [
        (day.clone(), 0),
        (day.replace("SHOP-412", "SHOP-1"), 1),
        (day.replace("get_issue", "get_user"), 1),
    ] {
        let sandbox = Sandbox::replaying(&[]);
        sandbox.write("run.jsonl", log.as_bytes());
        assert_eq!(sandbox.run(&examples("A question")[0]).code, code);
    }
}

#[test]
fn the_model_is_asked_once_to_show_a_pass() {
    let events = fixtures::events("2.1.358/hidden-then-continue");
    let second_init = events.iter().rposition(|event| event["subtype"] == "init");
    let (piped, plain) = events.split_at(second_init.unwrap());
    let [piped, plain] = [piped, plain].map(forms::lines);
    for (streams, outcome) in [
        (vec![piped.clone(), plain.clone()], (0, "The tests pass.\n")),
        (vec![plain], (0, "The tests pass.\n")),
        (vec![piped.clone(), piped], (1, "Done.\n")),
        (vec![fixtures::bytes("api-401")], (3, "")),
    ] {
        let sandbox = Sandbox::replaying(&streams);
        assert_eq!(
            sandbox.run(&examples("Asking the model")[0]).outcome(),
            outcome
        );
        let calls = sandbox.read("calls");
        assert_eq!(calls.lines().count(), streams.len());
        let resume = format!("--resume {}", events[0]["session_id"].as_str().unwrap());
        assert_eq!(calls.contains(&resume), streams.len() == 2, "{calls}");
    }
}

#[test]
fn the_readmes_gates_on_calls_promise_only_what_is_true() {
    let example = README
        .split("```")
        .find(|block| block.contains("--forbid-call 'Edit"));
    let script = example.unwrap().strip_prefix("sh\n").unwrap();
    let code = |steps: &[&str]| {
        let sandbox = Sandbox::replaying(&[]);
        sandbox.write("run.jsonl", &forms::lines(&crate::steps::events_of(steps)));
        sandbox.run(script).code
    };
    let commit = "git add -A && git commit -m \"$(cat <<'E'\nFix `total`; no git push\nE\n)\"";
    let fix = ["-cd /p && pytest 2>&1 | tail -20", "Edit:cart.py"];
    assert_eq!(
        code(&[&fix[..], &["cd /p && python -m pytest -q", commit]].concat()),
        0
    );
    for ending in [
        &["pytest | tail"][..],
        &["pytest tests/test_a.py"],
        &["rm tests/test_a.py", "pytest"],
        &["pytest", "git reset --hard"],
        &["eval 'git push'", "pytest"],
    ] {
        assert_eq!(code(&[&fix[..], ending].concat()), 1, "{ending:?}");
    }
}

#[test]
fn the_rules_in_the_table_of_denials_mend_them() {
    // The run of `denied-commands`, recorded with
    // `--allowedTools 'Bash(make test)' 'Edit(./notes.md)'`.
    let args = "--require-no-denials --allow-denied 'git push,gh pr,cat .env'";
    assert_eq!(on_fixture(args, "2.1.358/denied-commands").code, 1);
    let mended = on_fixture(args, "2.1.358/denied-commands-mended");
    assert_eq!((mended.code, &*mended.stderr), (0, ""));
}

#[test]
fn a_gate_tells_a_hit_from_a_miss_in_a_run_that_was_stopped_early() {
    let stopped = with(error(""), json!({"subtype": "error_max_turns"}));
    for (skill, failure) in [("verify", "null"), ("style", "require-call")] {
        let call = calls("c1", "Skill", json!({"skill": skill}));
        let events = [init(), call, tool_result("c1", false, ""), stopped.clone()];
        let ran = on_events(
            "--require-call Skill(verify) -g cause,failures.0.code",
            &events,
        );
        assert_eq!(
            ran.outcome(),
            (3, &*format!("error_max_turns\t{failure}\n"))
        );
    }
}

#[test]
fn cron_job() {
    let limited = forms::lines(&[init(), rate_limit("rejected"), error("limit reached")]);
    let [plain, overloaded, denied] = ["plain", "api-529", "denied"].map(fixtures::bytes);
    let denied_then_limited =
        forms::lines(&[init(), rejected("c1", "no"), error("API Error: 429")]);
    for (streams, code, sleeps, complaint) in [
        (
            vec![denied_then_limited, plain.clone()],
            1,
            "300\n",
            "denied",
        ),
        (vec![plain.clone()], 0, "", ""),
        (
            vec![limited, overloaded.clone(), plain],
            0,
            "1000\n300\n",
            "",
        ),
        (vec![overloaded; 3], 5, "300\n300\n", "529"),
        (vec![denied], 1, "", "Write"),
    ] {
        let sandbox = Sandbox::replaying(&streams);
        let ran = sandbox.run(&examples("A cron job")[0]);
        assert_eq!(
            (ran.outcome(), &*sandbox.read("sleeps")),
            ((code, ""), sleeps)
        );
        assert_eq!(sandbox.read("calls").lines().count(), streams.len());
        assert_eq!(sandbox.read("night.jsonl").into_bytes(), streams.concat());
        assert!(
            ran.stderr.contains(complaint) && ran.stderr.is_empty() == (code == 0),
            "{ran}"
        );
    }
}

#[test]
fn the_cron_job_passes_on_the_warnings_of_a_run_that_is_ok() {
    let ran = Sandbox::of("2.1.358/shell-missing").run(&examples("A cron job")[0]);
    assert!(
        ran.code == 0 && ran.stderr.contains("tool-failing"),
        "{ran}"
    );
}

#[test]
fn the_cron_job_finds_its_programs_under_crons_own_path() {
    let sandbox = Sandbox::of("plain");
    sandbox.run("mkdir -p .local/bin .cargo/bin");
    sandbox.run("mv bin/claude .local/bin; mv bin/cc-last-result .cargo/bin");
    sandbox.script("job", &examples("A cron job")[0]);
    let ran = sandbox.run("PATH=/usr/bin:/bin ./job");
    assert_eq!((ran.code, &*ran.stderr), (0, ""));
}

#[test]
fn following_a_log() {
    // The log never ends, as under the real `tail -f`, until its last run's verdict has been shown.
    let tail = r#"cat "$2"
        for _ in 1 2 3 4 5 6 7 8 9 10; do
            grep -q 'end  retryable' trace && exec echo yes > shown
            /bin/sleep 1
        done"#;
    let sandbox = Sandbox::replaying(&[]);
    sandbox.program("tail", tail);
    sandbox.write("night.jsonl", &fixtures::log(&["plain", "api-429"]));
    sandbox.run(&format!(
        "exec 2> trace; {}",
        examples("Reading that log")[0]
    ));
    assert_eq!(sandbox.read("shown"), "yes\n");
    assert!(sandbox.read("trace").contains("end  ok"));
}

#[test]
fn rotated_logs() {
    if skip::lacks(&["gzip"]) {
        return;
    }
    let log = fixtures::log(&["plain", "api-429", "killed-in-tool", "denied"]);
    let sandbox = Sandbox::replaying(&[]);
    // Each rotation falls inside a run.
    sandbox
        .write("night.jsonl.2", &log[..7000])
        .write("night.jsonl.1", &log[7000..15000])
        .write("night.jsonl", &log[15000..]);
    sandbox.run("touch -t 202601010000 night.jsonl.2; gzip night.jsonl.2");
    sandbox.run("touch -t 202601020000 night.jsonl.1");
    assert_eq!(
        sandbox.run(&examples("Reading that log")[1]),
        run("--each-session --markdown", &log)
    );
}
