//! Runs the recipes as the man page and the README print them.

use ordered_json::json;

use crate::events::*;
use crate::harness::snapshot;
use crate::sandbox::Sandbox;
use crate::{fixtures, forms, manual, skip};

const README: &str = include_str!("../../README.md");

/// The examples under one of the man page's headings.
fn examples(heading: &str) -> Vec<String> {
    let section = manual::section("EXAMPLES");
    let part = section
        .split(".SS ")
        .find(|part| part.starts_with(heading))
        .unwrap();
    part.split(".EX\n")
        .skip(1)
        .map(|example| example.split(".EE").next().unwrap().into())
        .collect()
}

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
        fixtures::folder().join("2.1.358").to_str().unwrap(),
        &sessions,
    );
}

#[test]
fn the_manuals_sessions_show_real_output() {
    if skip::lacks(&["column"]) {
        return;
    }
    for (heading, run) in [
        ("From a failed denial gate", "denied-commands"),
        ("A fork against", "fork-and-fresh"),
        ("Before and after", "fork-and-fresh"),
        ("Whether a subagent", "fork-and-fresh"),
    ] {
        let sandbox = Sandbox::replaying(&[]);
        sandbox.write("run.jsonl", &fixtures::bytes(&format!("2.1.358/{run}")));
        sandbox
            .write("before.jsonl", &fixtures::bytes("2.1.301/plain"))
            .write("after.jsonl", &fixtures::bytes("plain"));
        replay(&sandbox, ".", &examples(heading)[0]);
    }
}

#[test]
fn canary() {
    if skip::lacks(&["mktemp"]) {
        return;
    }
    let script = &examples("A canary")[0];
    assert_eq!(
        Sandbox::of("accept-edits")
            .write("writes", b"")
            .run(script)
            .outcome(),
        (0, "")
    );
    assert_eq!(Sandbox::of("accept-edits").run(script).code, 1, "no file");
    assert_eq!(
        Sandbox::of("plain").write("writes", b"").run(script).code,
        1,
        "wrong mode"
    );
    assert_eq!(
        Sandbox::of("denied-by-hook")
            .write("writes", b"")
            .run(script)
            .code,
        1,
        "a denial"
    );
}

#[test]
fn reviewer() {
    if skip::lacks(&["bash"]) {
        return;
    }
    let approves = with(result(""), json!({"structured_output": {"approved": true}}));
    for (stream, code, verdict) in [
        (
            forms::lines(&[init(), approves.clone()]),
            0,
            "{\"approved\":true}\n",
        ),
        (
            forms::lines(&[init(), asks_for("c1", "fork"), approves]),
            1,
            "{\"approved\":true}\n",
        ),
        (
            fixtures::bytes("2.1.358/not-approved"),
            1,
            "{\"approved\":false}\n",
        ),
        (fixtures::bytes("structured-missing"), 1, ""),
        (fixtures::bytes("api-401"), 3, ""),
    ] {
        let sandbox = Sandbox::replaying(std::slice::from_ref(&stream));
        assert_eq!(sandbox.run(&examples("A CI reviewer")[0]).code, code);
        assert_eq!(
            (
                &*sandbox.read("verdict.json"),
                sandbox.read("run.jsonl").into_bytes()
            ),
            (verdict, stream)
        );
    }
}

#[test]
fn mended_denials() {
    let script = &examples("From a failed denial gate")[1];
    assert_eq!(Sandbox::of("2.1.358/denied-commands").run(script).code, 1);
    // The same run, recorded with the script's `--allowedTools`.
    let ran = Sandbox::of("2.1.358/denied-commands-mended").run(script);
    assert_eq!((ran.code, &*ran.stderr), (0, ""));
}

#[test]
fn cron_job() {
    let limited = forms::lines(&[init(), rate_limit("rejected"), error("limit reached")]);
    let [plain, overloaded, denied] = ["plain", "api-529", "denied"].map(fixtures::bytes);
    for (streams, code, sleeps, complaint) in [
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
        assert_eq!(sandbox.read("triage.jsonl").into_bytes(), streams.concat());
        assert!(
            ran.stderr.contains(complaint) && ran.stderr.is_empty() == (code == 0),
            "{ran}"
        );
    }
}

#[test]
fn mornings_table() {
    if skip::lacks(&["gzip", "column"]) {
        return;
    }
    let log = fixtures::log(&["plain", "api-429", "killed-in-tool", "denied"]);
    let sandbox = Sandbox::replaying(&[]);
    // Each rotation falls inside a run.
    sandbox
        .write("triage.jsonl.2", &log[..7000])
        .write("triage.jsonl.1", &log[7000..15000])
        .write("triage.jsonl", &log[15000..]);
    sandbox.run("touch -t 202601010000 triage.jsonl.2; gzip triage.jsonl.2; touch -t 202601020000 triage.jsonl.1");
    snapshot(
        "recipe-mornings-table",
        &sandbox.run(&examples("The morning's table")[0]).to_string(),
    );
}

/// The stand-in hangs with a child that only SIGKILL ends, and leaves both process ids behind.
const HANG: &[u8] =
    br#"(trap '' TERM; exec /bin/sleep 60 > /dev/null) & echo $! $$ >> "$HOME/pids"; exec /bin/sleep 60"#;

/// A sandbox with the manual's `watched`, made less patient.
fn watching(streams: &[Vec<u8>]) -> Sandbox {
    let sandbox = Sandbox::replaying(streams);
    sandbox.script(
        "watched",
        &examples("A job that ends")[0].replace("--idle-timeout 900", "--idle-timeout 2"),
    );
    sandbox
}

fn assert_nothing_is_left(sandbox: &Sandbox) {
    let pids = sandbox.read("pids");
    assert_eq!(pids.split_whitespace().count(), 2);
    // A process that has ended has no command line, even before it is reaped.
    let runs = |pid| {
        std::fs::read(format!("/proc/{pid}/cmdline")).is_ok_and(|command| !command.is_empty())
    };
    let is_over = |_| {
        std::thread::sleep(std::time::Duration::from_millis(50));
        !pids.split_whitespace().any(runs)
    };
    assert!((0..100).any(is_over), "{pids}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_hang_after_or_before_the_result_ends_the_job() {
    if skip::lacks(&["bash", "setsid", "timeout"]) {
        return;
    }
    for (name, outcome) in [
        ("plain", (0, "Hello.\n")),
        ("killed-in-tool", (4, "Starting the slow step.\n")),
    ] {
        let sandbox = watching(&[fixtures::bytes(name)]);
        let ran = sandbox
            .write("hang1", HANG)
            .run("timeout 30 ./watched Go. 2> stderr");
        assert_eq!(
            (ran.outcome(), sandbox.read("stderr").contains("timed-out")),
            (outcome, true)
        );
        assert_eq!(
            sandbox.read("run.jsonl").into_bytes(),
            fixtures::bytes(name)
        );
        assert_nothing_is_left(&sandbox);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn resuming_loop() {
    if skip::lacks(&["bash", "setsid", "timeout", "seq"]) {
        return;
    }
    let round = |text, cost: f64| {
        forms::lines(&[
            init(),
            says(text),
            says("Bye."),
            with(result("Bye."), json!({"total_cost_usd": cost})),
        ])
    };
    let (script, hangs) = (
        &examples("A loop")[0],
        forms::lines(&[init(), says("Working.")]),
    );
    let limited = forms::lines(&[init(), error("You've hit your limit")]);

    let sandbox = watching(&[hangs, limited, round("More.", 1.0), round("ALL-DONE", 9.0)]);
    assert_eq!(
        (
            sandbox.write("hang1", HANG).run(script).code,
            &*sandbox.read("sleeps")
        ),
        (0, "300\n")
    );
    let resumed = Vec::from_iter(
        sandbox
            .read("calls")
            .lines()
            .map(|call| call.contains("--resume s1")),
    );
    assert_eq!(resumed, [false, true, true, true]);
    assert_nothing_is_left(&sandbox);

    for (rounds, code) in [
        (vec![round("More.", 1.0), round("More.", 5.0)], 1),
        (vec![fixtures::bytes("api-401")], 3),
        (vec![round("More.", 0.1); 20], 4),
    ] {
        let sandbox = watching(&rounds);
        assert_eq!(
            (
                sandbox.run(script).code,
                sandbox.read("calls").lines().count()
            ),
            (code, rounds.len())
        );
    }
}
