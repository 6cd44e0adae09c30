//! Endless input, and outputs that fail or are slow.

use std::io::Write;
use std::process::{Command, Stdio};

use crate::fixtures;
use crate::harness::{Ran, command, feed};

fn closed_pipe() -> Stdio {
    std::io::pipe().unwrap().1.into()
}

fn exit_on_fork(command: &mut Command) -> Option<i32> {
    feed(command.spawn().unwrap(), &fixtures::bytes("fork"))
        .status
        .code()
}

#[test]
fn an_endless_line_is_refused() {
    let mut child = command("-s").spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let more = vec![0; 1 << 20];
    assert!((0..300).any(|_| stdin.write_all(&more).is_err()));
    let ran = Ran::from(child.wait_with_output().unwrap());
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
        ("--text --trace", 0),
        ("--text --trace --forbid fork", 1),
        ("--help", 0),
        ("--generate zsh", 0),
        ("-x", 2),
    ] {
        assert_eq!(
            exit_on_fork(command(args).stdout(closed_pipe()).stderr(closed_pipe())),
            Some(code),
            "{args}"
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_fails_stdout_but_not_stderr() {
    let full = || std::fs::File::create("/dev/full").unwrap();
    for args in [
        "",
        "--json",
        "--text",
        "--event",
        "--generate man",
        "--version",
    ] {
        assert_eq!(
            exit_on_fork(command(args).stdout(full())),
            Some(2),
            "{args}"
        );
    }
    assert_eq!(
        exit_on_fork(command("-v --forbid fork").stderr(full())),
        Some(1)
    );
}

#[test]
#[cfg(unix)]
fn a_slow_reader_of_a_non_blocking_pipe_gets_every_byte() {
    use crate::events::{init, result, says};
    use crate::forms;
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    use std::io::Read;
    use std::time::Duration;

    let text = "x".repeat(300_000);
    let input = forms::lines(&[init(), says(&text), result(&text)]);
    for args in ["", "--trace -q"] {
        let (mut reader, writer) = std::io::pipe().unwrap();
        rustix::io::ioctl_fionbio(&writer, true).unwrap();
        let shared = || writer.try_clone().unwrap();
        let mut child = command(args)
            .stdout(shared())
            .stderr(shared())
            .spawn()
            .unwrap();
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.clone());
        std::thread::spawn(move || stdin.write_all(&input));

        // Nothing is read until the pipe is full, and the filter has had time to find that out.
        let has_room = || {
            let mut pipe = [PollFd::new(&writer, PollFlags::OUT)];
            poll(&mut pipe, Some(&Timespec::default())).unwrap() > 0
        };
        while has_room() {
            assert_eq!(child.try_wait().unwrap(), None);
            std::thread::sleep(Duration::from_millis(10));
        }
        std::thread::sleep(Duration::from_millis(100));
        drop(writer);
        let mut shown = String::new();
        reader.read_to_string(&mut shown).unwrap();
        assert!(
            shown.contains(&text) && child.wait().unwrap().success(),
            "{args}"
        );
    }
}
