//! Input that stays open: the idle timeout, and output that must not wait for the end.

use std::io::{Read, Write};
use std::process::{Child, ChildStdin, Command};
use std::time::Duration;

use crate::fixtures;
use crate::harness::{Ran, command};

/// Returns once the filter is reading, and so has its signal handlers.
pub fn reading(mut command: Command, input: &[u8]) -> (Child, ChildStdin) {
    let mut child = command.spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let more_than_a_pipe_holds = vec![b'\n'; 1 << 18];
    stdin
        .write_all(&[&more_than_a_pipe_holds, input].concat())
        .unwrap();
    (child, stdin)
}

#[test]
fn silence_ends_the_reading_and_what_came_is_judged() {
    for (args, name, outcome) in [
        ("", "plain", (0, "Hello.\n")),
        ("--fail-on timed-out", "plain", (1, "Hello.\n")),
        ("", "killed-in-tool", (4, "")),
    ] {
        let child = command(&format!("--idle-timeout 2 {args}"));
        let (child, _still_open) = reading(child, &fixtures::bytes(name));
        let ran = Ran::from(child.wait_with_output().unwrap());
        assert_eq!(
            (ran.outcome(), ran.stderr.matches("timed-out").count()),
            (outcome, 1),
            "{name}"
        );
    }
}

#[test]
fn input_that_keeps_coming_outlasts_the_timeout() {
    let (child, mut stdin) = reading(command("--idle-timeout 2"), b"");
    for line in fixtures::bytes("fork").split_inclusive(|byte| *byte == b'\n') {
        stdin.write_all(line).unwrap();
        std::thread::sleep(Duration::from_millis(200));
    }
    drop(stdin);
    let ran = Ran::from(child.wait_with_output().unwrap());
    assert_eq!((ran.outcome(), &*ran.stderr), ((0, "PERSIMMON\n"), ""));
}

#[test]
#[cfg(target_os = "linux")]
fn a_named_pipe_that_nobody_opens_times_out() {
    let folder = tempfile::tempdir().unwrap();
    let pipe = folder.path().join("pipe");
    assert!(
        Command::new("mkfifo")
            .arg(&pipe)
            .status()
            .unwrap()
            .success()
    );
    let ran = Ran::from(command("--idle-timeout 0.1").arg(pipe).output().unwrap());
    assert!(ran.code == 4 && ran.stderr.contains("timed-out"), "{ran}");
}

#[test]
fn text_and_the_trace_hold_nothing_back() {
    let (mut child, stdin) = reading(
        command("--text --trace --idle-timeout 20"),
        &fixtures::bytes("killed-in-tool"),
    );
    let read_until = |output: &mut dyn Read, end: &str| {
        let mut seen = Vec::new();
        while !seen.ends_with(end.as_bytes()) {
            let mut byte = [0];
            output.read_exact(&mut byte).unwrap();
            seen.extend(byte);
        }
    };
    read_until(child.stdout.as_mut().unwrap(), "Starting the slow step.\n");
    read_until(child.stderr.as_mut().unwrap(), "Bash sleep 20\n");
    drop(stdin);
    let ran = Ran::from(child.wait_with_output().unwrap());
    assert!(ran.code == 4 && !ran.stderr.contains("timed-out"), "{ran}");
}
