//! Endless input, outputs that fail, and signals.

use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, ChildStdin, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::fixtures;
use crate::harness::{BINARY, Ran, command, feed};

fn closed_pipe() -> Stdio {
    std::io::pipe().unwrap().1.into()
}

fn exit_on_fork(command: &mut Command) -> Option<i32> {
    feed(command.spawn().unwrap(), &fixtures::bytes("fork")).status.code()
}

#[test]
fn an_endless_line_is_refused() {
    let ran = Ran::from(command("-s").stdin(File::open("/dev/zero").unwrap()).output().unwrap());
    assert_eq!(ran.outcome(), (2, ""));
    assert!(ran.stderr.contains("256 MiB"), "{ran}");
}

#[test]
fn an_endless_pretty_event_is_refused() {
    let mut child = command("").spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let member = format!("\"key\": \"{}\",\n", "x".repeat(1 << 20));
    stdin.write_all(b"{\n").unwrap();
    assert!((0..300).any(|_| stdin.write_all(member.as_bytes()).is_err()));
    assert_eq!(child.wait().unwrap().code(), Some(2));
}

#[test]
fn a_closed_stdout_or_stderr_keeps_the_verdict() {
    for (args, code) in [
        ("", 0),
        ("--json --forbid fork", 1),
        ("-v --progress always", 0),
        ("--help", 0),
        ("--generate zsh", 0),
        ("-x", 2),
    ] {
        assert_eq!(exit_on_fork(command(args).stdout(closed_pipe()).stderr(closed_pipe())), Some(code), "{args}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_fails_stdout_but_not_stderr() {
    let full = || File::create("/dev/full").unwrap();
    for args in ["", "--json", "--generate man", "--version"] {
        assert_eq!(exit_on_fork(command(args).stdout(full())), Some(2), "{args}");
    }
    assert_eq!(exit_on_fork(command("-v --forbid fork").stderr(full())), Some(1));
}

/// Returns once the filter is reading, and so has its signal handlers.
fn reading(mut command: Command, input: &[u8]) -> (Child, ChildStdin) {
    let mut child = command.spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let more_than_a_pipe_holds = vec![b'\n'; 1 << 18];
    stdin.write_all(&[&more_than_a_pipe_holds, input].concat()).unwrap();
    (child, stdin)
}

fn signal_and_stdout(child: Child) -> (Option<i32>, String) {
    let output = child.wait_with_output().unwrap();
    (output.status.signal(), String::from_utf8(output.stdout).unwrap())
}

#[test]
fn a_signal_keeps_the_answer_while_the_producer_hangs() {
    let started = [Signal::INT, Signal::TERM, Signal::HUP].map(|signal| {
        let (child, stdin) = reading(with_signals("--default-signal"), &fixtures::bytes("plain"));
        kill_process(Pid::from_child(&child), signal).unwrap();
        (signal, child, stdin)
    });
    for (signal, child, _still_open) in started {
        assert_eq!(signal_and_stdout(child), (Some(signal.as_raw()), "Hello.\n".into()));
    }
}

#[test]
fn events_written_after_a_signal_still_count() {
    let (child, mut stdin) = reading(command(""), b"");
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    // Half of the two seconds that the manual promises.
    std::thread::sleep(std::time::Duration::from_secs(1));
    stdin.write_all(&fixtures::bytes("plain")).unwrap();
    drop(stdin);
    assert_eq!(signal_and_stdout(child), (Some(Signal::TERM.as_raw()), "Hello.\n".into()));
}

#[test]
fn a_signal_ends_a_write_that_nobody_takes() {
    let answer = format!(r#"{{"type":"result","result":"{}"}}"#, "x".repeat(1 << 20));
    let (mut child, stdin) = reading(command(""), answer.as_bytes());
    drop(stdin);
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    assert_eq!(child.wait().unwrap().signal(), Some(Signal::TERM.as_raw()));
}

#[test]
#[cfg(target_os = "linux")]
fn an_ignored_hangup_stays_ignored() {
    let (child, stdin) = reading(with_signals("--ignore-signal=HUP"), &fixtures::bytes("plain"));
    kill_process(Pid::from_child(&child), Signal::HUP).unwrap();
    drop(stdin);
    assert_eq!(signal_and_stdout(child), (None, "Hello.\n".into()));
}

/// The binary under GNU `env`, since the tests may themselves have been started with signals ignored.
fn with_signals(option: &str) -> Command {
    let mut command = Command::new("env");
    command.args([option, BINARY]).stdin(Stdio::piped()).stdout(Stdio::piped());
    command
}
