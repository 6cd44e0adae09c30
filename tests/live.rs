//! Pipes the real `claude -p` into the real filter, with a scripted model. Start it with `tests/live/run`.

#![cfg(target_os = "linux")]

#[path = "live/api.rs"]
mod api;

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{env, fs, thread};

use ordered_json::{Value, json};
use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

use api::Reply::{self, Call, Cut, Error, Text};
use api::{FORK_PROMPT, Script};

const STILL_RUNNING: &str = "The fork is still running.";

struct Scenario {
    name: &'static str,
    prompt: &'static str,
    script: Script,
    /// Paths below the working folder, and their text.
    files: Vec<(&'static str, &'static str)>,
    env: Vec<(&'static str, &'static str)>,
    /// Send SIGTERM once the model has said that its fork is still running.
    terminate: bool,
}

impl Scenario {
    fn new(name: &'static str, replies: &[Reply]) -> Self {
        let script = Script {
            replies: replies.to_vec(),
            fork_time: Duration::from_secs(3),
        };
        Self {
            name,
            prompt: "Do the task.",
            script,
            files: Vec::new(),
            env: Vec::new(),
            terminate: false,
        }
    }

    /// Checks the report, made with both gates on, against the fields of `expected`.
    fn expect(self, expected: Value) {
        let home = TempDir::new().unwrap();
        for (path, text) in self
            .files
            .iter()
            .map(|(path, text)| (home.path().join(path), text))
        {
            fs::create_dir_all(path.parent().unwrap())
                .and_then(|()| fs::write(path, text))
                .unwrap();
        }
        let mut filter = Command::new(env!("CARGO_BIN_EXE_cc-last-result"));
        filter
            .args(["--json", "--require-no-denials", "--forbid", "fork"])
            .stderr(Stdio::null());
        let mut filter = filter
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let recording = self.relay(self.start_claude(home.path()), filter.stdin.take().unwrap());
        if let Some(folder) = env::var_os("SAVE_RECORDINGS").filter(|folder| !folder.is_empty()) {
            fs::create_dir_all(&folder).unwrap();
            fs::write(
                Path::new(&folder).join(format!("{}.jsonl", self.name)),
                recording,
            )
            .unwrap();
        }
        let output = filter.wait_with_output().unwrap();
        let report: Value = ordered_json::from_slice(&output.stdout).unwrap();
        assert_eq!(
            json!(output.status.code()),
            expected["exit_status"],
            "{report:#}"
        );
        for (field, value) in expected.as_object().unwrap() {
            assert_eq!(&report[field], value, "{field} in {report:#}");
        }
    }

    fn start_claude(&self, home: &Path) -> Child {
        let routes = fs::read_to_string("/proc/net/route").unwrap();
        assert!(
            routes.lines().count() <= 1,
            "this has a network; use tests/live/run"
        );
        Command::new(env::var_os("CLAUDE_BINARY").expect("no CLAUDE_BINARY; use tests/live/run"))
            .args([
                "-p",
                self.prompt,
                "--model",
                "haiku",
                "--permission-mode",
                "default",
            ])
            .args(["--output-format", "stream-json", "--verbose"])
            .current_dir(home)
            .env_clear()
            .envs([("HOME", home), ("TMPDIR", home)])
            .env("PATH", "/usr/bin:/bin")
            .env("ANTHROPIC_BASE_URL", api::serve(self.script.clone()))
            .env("ANTHROPIC_API_KEY", "made-up-key")
            .env("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")
            .env("CLAUDE_CODE_MAX_RETRIES", "1")
            .envs(self.env.clone())
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap()
    }

    /// Does the work of `tee`, and gives the copy.
    fn relay(&self, mut claude: Child, mut filter: impl Write) -> String {
        let pid = Pid::from_child(&claude);
        let (_running, ended) = mpsc::channel::<()>();
        thread::spawn(move || {
            if ended.recv_timeout(Duration::from_secs(60)) == Err(RecvTimeoutError::Timeout) {
                kill_process(pid, Signal::KILL).unwrap();
            }
        });
        let mut recording = String::new();
        let mut terminate = self.terminate;
        for line in BufReader::new(claude.stdout.take().unwrap()).lines() {
            let line = line.unwrap() + "\n";
            filter.write_all(line.as_bytes()).unwrap();
            if line.contains(STILL_RUNNING) && std::mem::take(&mut terminate) {
                // Nothing is printed when the turn ends, since its result is held back.
                thread::sleep(Duration::from_secs(2));
                kill_process(pid, Signal::TERM).unwrap();
            }
            recording += &line;
        }
        claude.wait().unwrap();
        recording
    }
}

fn fork() -> Reply {
    Call(
        "Agent",
        json!({"subagent_type": "fork", "description": "Ask", "prompt": FORK_PROMPT}),
    )
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn plain_answer() {
    Scenario::new("live-plain", &[Text("Hello.")])
        .expect(json!({"exit_status": 0, "answer": "Hello.", "mode": "default", "denials": 0, "warnings": []}));
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn background_fork() {
    Scenario::new("live-fork", &[fork(), Text(STILL_RUNNING), Text("It said quince.")]).expect(
        json!({"exit_status": 1, "answer": "It said quince.", "subagents": {"fork": 1}, "results": 2, "denials": 0}),
    );
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn refused_fork() {
    let mut scenario = Scenario::new("live-fork-refused", &[fork(), Text("I cannot fork.")]);
    scenario.env.push(("CLAUDE_CODE_FORK_SUBAGENT", "0"));
    scenario.expect(json!({"exit_status": 0, "subagents": {}, "subagents_refused": {"fork": 1}}));
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn denial_then_fork() {
    let write = Call("Write", json!({"file_path": "note.txt", "content": "hi"}));
    Scenario::new(
        "live-denied-then-fork",
        &[write, fork(), Text(STILL_RUNNING), Text("Done.")],
    )
    .expect(
        json!({"exit_status": 1, "answer": "Done.", "denied_tools": {"Write": 1}, "results": 2}),
    );
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn api_error() {
    Scenario::new("live-api-529", &[Error(529, "overloaded_error")])
        .expect(json!({"exit_status": 5, "answer": null, "api_error_status": 529}));
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn sigterm_while_a_fork_runs() {
    let mut scenario = Scenario::new("live-terminated", &[fork(), Text(STILL_RUNNING)]);
    scenario.script.fork_time = Duration::from_secs(600);
    scenario.terminate = true;
    // The dying CLI may or may not write its stale result; the verdict is the same.
    scenario.expect(json!({"exit_status": 4, "answer": null, "last_message": STILL_RUNNING, "subagents": {"fork": 1}}));
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn output_limit() {
    Scenario::new(
        "live-output-limit",
        &[Cut("Two fau"), Cut("lts: a leak"), Text(" and a race.")],
    )
    .expect(json!({"exit_status": 0, "answer": "Two faults: a leak and a race."}));
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn refused_connection() {
    let mut scenario = Scenario::new("live-connection-refused", &[]);
    // Nothing listens on this port in the test's own network.
    scenario
        .env
        .push(("ANTHROPIC_BASE_URL", "http://127.0.0.1:9"));
    scenario.expect(json!({"exit_status": 5, "api_error_status": null, "cause": "server_error"}));
}

fn audit_skill(name: &'static str, replies: &[Reply]) -> Scenario {
    let skill = "---\nname: audit\ndescription: Audits\ncontext: fork\n---\nAudit the tree.\n";
    Scenario {
        prompt: "/audit",
        files: vec![(".claude/skills/audit/SKILL.md", skill)],
        ..Scenario::new(name, replies)
    }
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn failed_skill() {
    // Only the words of its result show that this failure may pass.
    audit_skill("live-skill-429", &[Error(429, "rate_limit_error")]).expect(
        json!({"exit_status": 5, "answer": null, "api_error_status": 429, "subagents": {"general-purpose": 1}}),
    );
}

#[test]
#[ignore = "needs Claude Code; use tests/live/run"]
fn disabled_skill() {
    let mut scenario = audit_skill("live-skill-disabled", &[]);
    scenario.files.push((
        ".claude/settings.json",
        r#"{"skillOverrides": {"audit": "off"}}"#,
    ));
    scenario.expect(json!({"exit_status": 3, "answer": null}));
}
