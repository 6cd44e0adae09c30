//! Runs the binary and shows what it did.

use std::fmt;
use std::io::Write;
use std::process::{Child, Command, Output, Stdio};

use ordered_json::Value;

use crate::events::{init, result, says};
use crate::{fixtures, forms};

pub const BINARY: &str = env!("CARGO_BIN_EXE_cc-last-result");

#[derive(Debug, PartialEq)]
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Ran {
    pub fn outcome(&self) -> (i32, &str) {
        (self.code, &self.stdout)
    }
}

/// Snapshots ignore trailing space, so `$` marks each newline.
impl fmt::Display for Ran {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "  exit {}", self.code)?;
        for (name, text) in [("out", &self.stdout), ("err", &self.stderr)] {
            for line in text.split_inclusive('\n') {
                writeln!(
                    out,
                    "  {name}| {}",
                    line.replace('\n', "$")
                        .replace('\x1b', "<ESC>")
                        .replace('\x07', "<BEL>")
                )?;
            }
        }
        Ok(())
    }
}

/// The binary with all three streams piped, in the fixtures folder. `args` are split at spaces,
/// except between single quotes.
pub fn command(args: &str) -> Command {
    let mut command = Command::new(BINARY);
    let parts = args.split('\'').enumerate();
    command.args(parts.flat_map(|(at, part)| {
        if at % 2 == 0 {
            part.split_whitespace().collect()
        } else {
            vec![part]
        }
    }));
    command.current_dir(fixtures::folder());
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

pub fn feed(mut child: Child, input: &[u8]) -> Output {
    let mut stdin = child.stdin.take().unwrap();
    std::thread::scope(|scope| {
        // Bad usage leaves the input unread.
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output().unwrap()
    })
}

pub fn run(args: &str, input: &[u8]) -> Ran {
    feed(command(args).spawn().unwrap(), input).into()
}

pub fn on_fixture(args: &str, name: &str) -> Ran {
    run(args, &fixtures::bytes(name))
}

pub fn on_events(args: &str, events: &[Value]) -> Ran {
    run(args, &forms::lines(events))
}

pub fn report(events: &[Value]) -> Value {
    ordered_json::from_str(&on_events("--json", events).stdout).unwrap()
}

/// The report of a run whose one turn has `middle` in it, and ends well.
pub fn report_of_turn(middle: &[Value]) -> Value {
    report(&[&[init()], middle, &[says("hi"), result("hi")]].concat())
}

pub fn exit(events: &[Value]) -> i32 {
    on_events("-q", events).code
}

pub fn codes(findings: &Value) -> Vec<&str> {
    findings
        .as_array()
        .unwrap()
        .iter()
        .map(|finding| finding["code"].as_str().unwrap())
        .collect()
}

pub fn snapshot(name: &str, text: &str) {
    insta::with_settings!(
        {snapshot_path => "../../snapshots", prepend_module_to_snapshot => false, omit_expression => true},
        { insta::assert_snapshot!(name, text) }
    );
}

/// Snapshots a run for each pair of a fixture and arguments.
pub fn snapshot_cases(name: &str, cases: &[(&str, &str)]) {
    let show = |(fixture, args): &(&str, &str)| {
        format!("{fixture}: {args}\n{}", on_fixture(args, fixture))
    };
    snapshot(name, &cases.iter().map(show).collect::<String>());
}
