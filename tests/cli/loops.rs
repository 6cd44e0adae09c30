//! The man page's loops.

use ordered_json::json;

use crate::events::*;
use crate::harness::run;
use crate::manual::examples;
use crate::sandbox::Sandbox;
use crate::{fixtures, forms, skip};

#[test]
fn a_loop_can_tell_when_to_stop_before_the_usage_limit() {
    let having_used = |share: f64| {
        let mut limit = rate_limit("allowed");
        limit["rate_limit_info"]["utilization"] = json!(share);
        forms::lines(&[init(), limit, says("hi"), result("hi")])
    };
    let [no_figure, nearly_used] = ["plain", "2.1.358/limit-nearly-used"].map(fixtures::bytes);
    for (log, code) in [
        (no_figure, 1),
        (having_used(0.89), 1),
        (having_used(0.9), 0),
        (nearly_used, 0),
    ] {
        assert_eq!(run("-q --require limit_used>=0.9", &log).code, code);
    }
}

/// The stand-in hangs with a child that only SIGKILL ends, and leaves both process ids behind.
const HANG: &[u8] = br#"(trap '' TERM; exec /bin/sleep 60 > /dev/null) &
    echo $! $$ >> "$HOME/pids"
    /bin/sleep 30
    echo yes > "$HOME/waited-for""#;

/// A sandbox with the manual's `watched`, made less patient.
fn watching(streams: &[Vec<u8>]) -> Sandbox {
    let sandbox = Sandbox::replaying(streams);
    for not_on_macos in ["setsid", "timeout"] {
        sandbox.program(not_on_macos, "exit 127");
    }
    sandbox.script(
        "watched",
        &examples("A loop that survives")[0].replace("--idle-timeout 900", "--idle-timeout 2"),
    );
    sandbox
}

fn assert_nothing_is_left(sandbox: &Sandbox) {
    assert_eq!(sandbox.read("waited-for"), "", "the hang was not ended");
    let pids = sandbox.read("pids");
    assert_eq!(pids.split_whitespace().count(), 2);
    // A process that has ended is a zombie until it is reaped.
    let runs = |pid| {
        let state = sandbox.run(&format!("ps -o stat= -p {pid}")).stdout;
        !state.is_empty() && !state.contains('Z')
    };
    let is_over = |_| {
        std::thread::sleep(std::time::Duration::from_millis(50));
        !pids.split_whitespace().any(runs)
    };
    assert!((0..100).any(is_over), "{pids}");
}

#[test]
fn a_hang_after_or_before_the_result_ends_the_job() {
    if skip::lacks(&["bash", "ps"]) {
        return;
    }
    for (name, outcome) in [
        ("plain", (0, "Hello.\n")),
        ("killed-in-tool", (4, "Starting the slow step.\n")),
    ] {
        let sandbox = watching(&[fixtures::bytes(name)]);
        let ran = sandbox.write("hang1", HANG).run("./watched Go. 2> stderr");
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
fn a_tool_that_only_beats_is_a_hang_too() {
    if skip::lacks(&["bash"]) {
        return;
    }
    let recorded = fixtures::events("2.1.358/heartbeat");
    let beat = recorded.iter().find(|event| event["heartbeat"] == true);
    let beats = format!(
        r#"for _ in $(seq 100); do echo '{}'; /bin/sleep 0.2; done
        echo yes > "$HOME/waited-for""#,
        beat.unwrap()
    );
    let sandbox = watching(&[fixtures::bytes("killed-in-tool")]);
    let ran = sandbox
        .write("hang1", beats.as_bytes())
        .run("./watched Go.");
    assert!(ran.code == 4 && ran.stderr.contains("timed-out"), "{ran}");
    assert_eq!(sandbox.read("waited-for"), "");
    assert!(sandbox.read("run.jsonl").contains("heartbeat"));
}

#[test]
fn resuming_loop() {
    if skip::lacks(&["bash", "ps"]) {
        return;
    }
    let round = |text, cost: f64| {
        let last = with(result(text), json!({"total_cost_usd": cost}));
        forms::lines(&[init(), says(text), last])
    };
    let (script, hangs) = (
        &examples("A loop that survives")[1],
        forms::lines(&[init(), says("Working.")]),
    );
    let limited = forms::lines(&[init(), error("You've hit your limit")]);

    let sandbox = watching(&[
        hangs,
        limited,
        round("More.", 1.0),
        round("Finished.\nALL-DONE", 9.0),
    ]);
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

/// The exit status of the resuming loop, and how often it started `claude`.
fn loop_over(rounds: &[Vec<u8>]) -> (i32, usize) {
    let sandbox = watching(rounds);
    let code = sandbox.run(&examples("A loop that survives")[1]).code;
    (code, sandbox.read("calls").lines().count())
}

fn ending_in(text: &str) -> Vec<u8> {
    let last = with(result(text), json!({"total_cost_usd": 0.1}));
    forms::lines(&[init(), says("ALL-DONE"), says(text), last])
}

#[test]
fn the_loop_ends_only_on_a_marker_that_is_the_last_line() {
    if skip::lacks(&["bash"]) {
        return;
    }
    let rounds = ["I will say ALL-DONE later.", "ALL-DONE"].map(ending_in);
    assert_eq!(loop_over(&rounds), (0, 2));
}

#[test]
fn the_loop_checks_its_budget_after_a_bad_round_too() {
    if skip::lacks(&["bash"]) {
        return;
    }
    let dear = json!({"total_cost_usd": 7});
    let limited = with(error("You've hit your limit"), dear.clone());
    let cut_short = with(with(result("ha"), dear), json!({"stop_reason": "length"}));
    for last in [limited, cut_short] {
        let rounds = [forms::lines(&[init(), last]), ending_in("ALL-DONE")];
        assert_eq!(loop_over(&rounds), (1, 1));
    }
}

#[test]
fn the_loop_gives_up_on_a_claude_that_cannot_start() {
    if skip::lacks(&["bash"]) {
        return;
    }
    assert_eq!(loop_over(&[Vec::new()]), (3, 1));
    assert_eq!(loop_over(&[b"Error: no such option\n".to_vec()]), (3, 1));
    assert_eq!(loop_over(&[ending_in("More."), Vec::new()]), (3, 2));
}

#[test]
fn what_claude_writes_as_it_is_stopped_reaches_the_log() {
    if skip::lacks(&["bash"]) {
        return;
    }
    let dies_slowly = b"trap '/bin/sleep 1; echo last words; exit' TERM; /bin/sleep 60 & wait";
    let sandbox = watching(&[fixtures::bytes("plain")]);
    sandbox.write("hang1", dies_slowly).run("./watched Go.");
    assert!(sandbox.read("run.jsonl").ends_with("}\nlast words\n"));
}
