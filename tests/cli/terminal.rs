//! What changes when a stream is a terminal.

use std::fs::File;
use std::io::{Read, Write};

use ordered_json::json;
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{Winsize, tcsetwinsize};

use crate::events::*;
use crate::harness::{Ran, command, feed, snapshot};
use crate::waiting::reading;
use crate::{fixtures, forms};

struct Terminal {
    screen: File,
    device: File,
    shown: Vec<u8>,
}

impl Terminal {
    fn new(columns: u16) -> Self {
        let screen = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
        pty::grantpt(&screen)
            .and_then(|()| pty::unlockpt(&screen))
            .unwrap();
        let path = pty::ptsname(&screen, Vec::new())
            .unwrap()
            .into_string()
            .unwrap();
        let device = File::options().read(true).write(true).open(path).unwrap();
        let terminal = Self {
            screen: screen.into(),
            device,
            shown: Vec::new(),
        };
        terminal.resize(columns);
        terminal
    }

    fn resize(&self, columns: u16) {
        let size = Winsize {
            ws_row: 24,
            ws_col: columns,
            ws_xpixel: 0,
            ws_ypixel: 0,
        };
        tcsetwinsize(&self.device, size).unwrap();
    }

    fn device(&self) -> File {
        self.device.try_clone().unwrap()
    }

    fn wait_for(&mut self, text: &str) {
        while !String::from_utf8_lossy(&self.shown).contains(text) {
            assert!(
                self.shown.len() < 1000,
                "no {text:?} in {:?}",
                String::from_utf8_lossy(&self.shown)
            );
            let mut byte = [0];
            self.screen.read_exact(&mut byte).unwrap();
            self.shown.extend(byte);
        }
    }

    fn all_shown(mut self) -> String {
        self.device.write_all(b"END").unwrap();
        self.wait_for("END");
        String::from_utf8(self.shown).unwrap().replace("END", "")
    }
}

#[test]
fn a_terminal_on_stdin_gets_a_hint() {
    let terminal = Terminal::new(80);
    let ran = Ran::from(command("").stdin(terminal.device()).output().unwrap());
    assert_eq!(ran.outcome(), (2, ""));
    assert!(ran.stderr.contains("--output-format stream-json"), "{ran}");
}

#[test]
fn an_answer_cannot_drive_a_terminal() {
    let terminal = Terminal::new(80);
    feed(
        command("").stdout(terminal.device()).spawn().unwrap(),
        &fixtures::bytes("escape-codes"),
    );
    assert_eq!(
        terminal.all_shown(),
        "\\u001b]0;title\\u0007\\u001b[31mred\\u001b[0m\r\n::error::not a command\r\n"
    );
}

#[test]
fn the_live_line_ticks_fits_and_is_erased_before_the_answer() {
    let mut terminal = Terminal::new(46);
    let mut child = command("")
        .env("TERM", "xterm")
        .stdout(terminal.device())
        .stderr(terminal.device())
        .spawn()
        .unwrap();
    let mut stdin = child.stdin.take().unwrap();
    stdin
        .write_all(&forms::lines(&[
            init(),
            task("t1", "local_agent", json!({})),
            calls("c1", "Bash", json!({})),
        ]))
        .unwrap();
    terminal.wait_for("Bash  subagents running: 1  denials: 0");
    terminal.shown.clear();
    // No input arrives, so only the clock can cause this redraw.
    terminal.wait_for("Bash");
    stdin
        .write_all(&forms::lines(&[calls("c2", &"long".repeat(30), json!({}))]))
        .unwrap();
    terminal.wait_for("longlong");
    stdin
        .write_all(&forms::lines(&[
            notification("t1", "completed"),
            says("hi"),
            result("hi"),
        ]))
        .unwrap();
    drop(stdin);
    assert!(child.wait().unwrap().success());
    let shown = terminal.all_shown();
    assert!(shown.ends_with("\r\x1b[Khi\r\n"), "{shown:?}");
    assert!(
        shown.split("\r\x1b[K").all(|line| line.len() < 46),
        "{shown:?}"
    );
}

#[test]
fn there_is_no_live_line_when_it_is_off_or_cannot_be_erased() {
    let start = |(args, term)| {
        let terminal = Terminal::new(80);
        let mut filter = command(args);
        filter.env("TERM", term).stderr(terminal.device());
        (terminal, reading(filter, &fixtures::bytes("busy")))
    };
    let silent = [("--progress never", "xterm"), ("", "dumb")].map(start);
    // This one starts last, so the others have had their time when it has drawn twice.
    let (mut drawing, _still_running) = start(("", "xterm"));
    drawing.wait_for("denials: 0");
    drawing.shown.clear();
    drawing.wait_for("denials: 0");
    for (terminal, (mut filter, stdin)) in silent {
        drop(stdin);
        assert!(filter.wait().unwrap().success());
        assert_eq!(terminal.all_shown(), "");
    }
}

#[test]
fn the_live_line_tells_a_retry_and_a_finished_run_from_waiting() {
    let mut terminal = Terminal::new(80);
    let mut child = command("")
        .env("TERM", "xterm")
        .stderr(terminal.device())
        .spawn()
        .unwrap();
    let retry = system(
        "api_retry",
        json!({"error_status": 529, "attempt": 2, "max_retries": 9}),
    );
    for (events, shown) in [
        (
            vec![init(), retry],
            "  retrying (HTTP 529, attempt 2 of 9)  ",
        ),
        (vec![calls("c1", "Bash", json!({}))], "  Bash  "),
        (vec![tool_result("c1", false, "")], "  waiting  "),
        (
            vec![
                task("t1", "local_agent", json!({})),
                says("hi"),
                result("hi"),
            ],
            "  waiting  subagents running: 1",
        ),
        (
            vec![
                notification("t1", "completed"),
                init(),
                says("done"),
                result("done"),
            ],
            "  finished, waiting for claude to exit  ",
        ),
    ] {
        terminal.shown.clear();
        child
            .stdin
            .as_mut()
            .unwrap()
            .write_all(&forms::lines(&events))
            .unwrap();
        terminal.wait_for(shown);
    }
    assert!(feed(child, b"").status.success());
}

fn trace_on_terminal(name: &str, no_color: &str) -> String {
    let mut terminal = Terminal::new(80);
    let mut command = command(&format!(
        "-q --trace --allow-denied Bash,Write 2.1.358/{name}.jsonl"
    ));
    let mut child = command
        .env("TERM", "xterm")
        .env("NO_COLOR", no_color)
        .stderr(terminal.device())
        .spawn()
        .unwrap();
    let mut shown = String::new();
    // A line at a time, since a terminal holds less than a whole trace.
    while !shown.contains("ok, $") {
        terminal.wait_for("\n");
        shown += &String::from_utf8(std::mem::take(&mut terminal.shown)).unwrap();
    }
    assert!(child.wait().unwrap().success());
    shown.replace('\r', "")
}

#[test]
fn the_trace_is_wrapped_on_a_terminal() {
    let shown = ["rich-day", "three-reviewers", "denied-commands"]
        .map(|name| trace_on_terminal(name, "1"))
        .join("\n");
    assert!(
        shown
            .lines()
            .all(|line| line.chars().count() <= 80 && !line.contains('\x1b')),
        "{shown}"
    );
    snapshot("trace-wrapped", &shown);
}

#[test]
fn the_trace_is_coloured_on_a_terminal() {
    snapshot(
        "trace-coloured",
        &trace_on_terminal("tests-fail", "").replace('\x1b', "<ESC>"),
    );
}

#[test]
fn the_trace_follows_the_width_of_the_window() {
    let mut terminal = Terminal::new(80);
    let mut command = command("-q --trace");
    command
        .env("TERM", "xterm")
        .env("NO_COLOR", "1")
        .stderr(terminal.device());
    let mut child = command.spawn().unwrap();
    let reply = forms::lines(&[says("one two three four five six seven")]);
    child.stdin.as_mut().unwrap().write_all(&reply).unwrap();
    terminal.wait_for("four five six seven\r\n");
    terminal.resize(35);
    feed(child, &reply);
    assert!(
        terminal
            .all_shown()
            .contains("four\r\n            >  five six seven\r\n")
    );
}

#[test]
fn text_and_the_trace_say_the_words_once_on_each_terminal() {
    let show = |stdout: &Terminal, stderr: &Terminal| {
        let mut command = command("--trace --text");
        command.stdout(stdout.device()).stderr(stderr.device());
        feed(
            command.spawn().unwrap(),
            &forms::lines(&[init(), says("Hello."), result("Hello.")]),
        );
    };
    let terminals = [80; 3].map(Terminal::new);
    show(&terminals[0], &terminals[0]);
    show(&terminals[1], &terminals[2]);
    for terminal in terminals {
        assert_eq!(terminal.all_shown().matches("Hello.").count(), 1);
    }
}
