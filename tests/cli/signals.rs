//! A signal ends the input, and then the process.

use std::io::{Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::Child;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::fixtures;
use crate::harness::command;
use crate::waiting::reading;

fn signal_and_stdout(child: Child) -> (Option<i32>, String) {
    let output = child.wait_with_output().unwrap();
    (
        output.status.signal(),
        String::from_utf8(output.stdout).unwrap(),
    )
}

#[test]
fn a_signal_keeps_the_table() {
    stop_ignoring(Signal::TERM);
    let (child, stdin) = reading(command("--markdown"), &fixtures::bytes("plain"));
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    let (signal, table) = signal_and_stdout(child);
    drop(stdin);
    assert_eq!(
        (signal, table.lines().count()),
        (Some(Signal::TERM.as_raw()), 3)
    );
}

#[test]
fn a_signal_keeps_the_answer_while_the_producer_hangs() {
    let started = [Signal::INT, Signal::TERM, Signal::HUP].map(|signal| {
        stop_ignoring(signal);
        let (child, stdin) = reading(command(""), &fixtures::bytes("plain"));
        kill_process(Pid::from_child(&child), signal).unwrap();
        (signal, child, stdin)
    });
    for (signal, child, _still_open) in started {
        assert_eq!(
            signal_and_stdout(child),
            (Some(signal.as_raw()), "Hello.\n".into())
        );
    }
}

#[test]
fn events_written_after_a_signal_still_count() {
    let prints_answer = |_| {
        let (child, mut stdin) = reading(command(""), b"");
        kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
        // A filter that did not read on would have stopped by now.
        std::thread::sleep(Duration::from_millis(300));
        let _ = stdin.write_all(&fixtures::bytes("plain"));
        drop(stdin);
        signal_and_stdout(child) == (Some(Signal::TERM.as_raw()), "Hello.\n".into())
    };
    // A busy machine may use up the filter's two seconds, but not every time.
    assert!((0..5).any(prints_answer));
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

/// The tests may have been started with `signal` ignored, which the filter would inherit.
/// A handler is not inherited, so this sets one that only does the default.
fn stop_ignoring(signal: Signal) {
    let always = Arc::new(AtomicBool::new(true));
    signal_hook::flag::register_conditional_default(signal.as_raw(), always).unwrap();
}

#[cfg(target_os = "linux")]
mod on_linux {
    use std::process::{Command, Stdio};

    use super::*;
    use crate::harness::{BINARY, Ran};

    #[test]
    fn an_ignored_hangup_stays_ignored() {
        let mut as_under_nohup = Command::new("sh");
        as_under_nohup
            .args(["-c", r#"trap '' HUP; exec "$0""#, BINARY])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let (child, stdin) = reading(as_under_nohup, &fixtures::bytes("plain"));
        kill_process(Pid::from_child(&child), Signal::HUP).unwrap();
        drop(stdin);
        assert_eq!(signal_and_stdout(child), (None, "Hello.\n".into()));
    }

    #[test]
    fn a_containers_first_process_exits_with_128_plus_the_signal() {
        let container = ["--map-root-user", "--pid", "--fork"];
        if crate::skip::cannot(&format!("unshare {} true", container.join(" "))) {
            return;
        }
        // The writer fills the pipe, so that the filter is reading by the time of the signal.
        let script = r#"mkfifo pipe; { cat; kill -TERM 1; } <&3 > pipe & exec "$0" < pipe"#;
        let folder = tempfile::tempdir().unwrap();
        let mut unshare = Command::new("unshare");
        unshare
            .args(container)
            .args(["sh", "-c", &format!("exec 3<&0; {script}"), BINARY]);
        unshare
            .current_dir(&folder)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let (child, stdin) = reading(unshare, &fixtures::bytes("plain"));
        drop(stdin);
        let ran = Ran::from(child.wait_with_output().unwrap());
        assert_eq!(ran.outcome(), (143, "Hello.\n"));
    }
}
