//! Runs the real CLI in a throw-away home, and checks what the filter makes of it.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Output, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{env, fs, thread};

use ordered_json::{Value, json};
use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

use crate::api::{self, Reply, Script};

pub const STREAM_JSON: &[&str] = &["--output-format", "stream-json", "--verbose"];

pub struct Scenario {
    pub name: &'static str,
    pub prompt: &'static str,
    pub script: Script,
    /// Paths below the working folder, and their text.
    pub files: Vec<(&'static str, &'static str)>,
    pub env: Vec<(&'static str, &'static str)>,
    /// A signal to send once a line holds this text.
    pub stop: Option<(Signal, &'static str)>,
    /// The further arguments of each run. All print to the one filter.
    pub runs: Vec<&'static [&'static str]>,
    /// In place of `prompt`, from the second run on.
    pub later_prompt: Option<&'static str>,
    pub format: &'static [&'static str],
    /// A command that runs the CLI, which is given to it as further arguments.
    pub wrapper: &'static [&'static str],
    /// The filter gets no sign of a denial but its words, as from an old version that was killed.
    pub hides_denials: bool,
    pub gates: &'static [&'static str],
}

impl Scenario {
    pub fn new(name: &'static str, replies: &[Reply]) -> Self {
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
            stop: None,
            runs: vec![&[]],
            later_prompt: None,
            format: STREAM_JSON,
            wrapper: &["env"],
            hides_denials: false,
            gates: &["--require-no-denials", "--forbid", "fork"],
        }
    }

    /// Pipes every run into the filter, which gets the gates and these further `options`.
    fn run(self, options: &[&str]) -> Output {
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
        filter.args(options).args(self.gates).stderr(Stdio::null());
        let mut filter = filter
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut recording = String::new();
        let mut prompt = self.prompt;
        for args in &self.runs {
            let claude = self.start_claude(home.path(), prompt, args);
            prompt = self.later_prompt.unwrap_or(prompt);
            recording += &self.relay(claude, filter.stdin.as_mut().unwrap());
        }
        if let Some(folder) = env::var_os("SAVE_RECORDINGS").filter(|folder| !folder.is_empty()) {
            fs::create_dir_all(&folder).unwrap();
            fs::write(
                Path::new(&folder).join(format!("{}.jsonl", self.name)),
                recording,
            )
            .unwrap();
        }
        filter.wait_with_output().unwrap()
    }

    /// Checks that one call was denied, and the kind of that denial.
    pub fn expect_denial(self, kind: &str) {
        let output = self.run(&["--denials", "--json"]);
        let denial: Value = ordered_json::from_slice(&output.stdout).unwrap();
        assert_eq!(
            (output.status.code(), &denial["kind"]),
            (Some(1), &json!(kind)),
            "{denial}"
        );
    }

    /// Checks the report against the fields of `expected`.
    /// Warnings and failures are given by their codes.
    pub fn expect(self, expected: Value) {
        let output = self.run(&["--json"]);
        let report: Value = ordered_json::from_slice(&output.stdout).unwrap();
        assert_eq!(
            json!(output.status.code()),
            expected["exit_status"],
            "{report:#}"
        );
        for (field, value) in expected.as_object().unwrap() {
            let found = match field.as_str() {
                "warnings" | "failures" => report[field]
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(|warning| warning["code"].clone())
                    .collect(),
                _ => report[field].clone(),
            };
            assert_eq!(&found, value, "{field} in {report:#}");
        }
    }

    fn start_claude(&self, home: &Path, prompt: &str, args: &[&str]) -> Child {
        let routes = fs::read_to_string("/proc/net/route").unwrap();
        assert!(
            routes.lines().count() <= 1,
            "this has a network; use tests/live/run"
        );
        Command::new(self.wrapper[0])
            .args(&self.wrapper[1..])
            .arg(env::var_os("CLAUDE_BINARY").expect("no CLAUDE_BINARY; use tests/live/run"))
            .args([
                "-p",
                prompt,
                "--model",
                "haiku",
                "--permission-mode",
                "default",
            ])
            .args(self.format)
            .args(args)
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
        let mut stop = self.stop;
        for line in BufReader::new(claude.stdout.take().unwrap()).lines() {
            let line = line.unwrap() + "\n";
            let passed_on = if self.hides_denials {
                without_marks_of_denial(&line)
            } else {
                line.clone()
            };
            filter.write_all(passed_on.as_bytes()).unwrap();
            if let Some((signal, cue)) = stop
                && line.contains(cue)
            {
                stop = None;
                // Nothing is printed when the turn ends, since its result is held back.
                thread::sleep(Duration::from_secs(2));
                kill_process(pid, signal).unwrap();
            }
            recording += &line;
        }
        claude.wait().unwrap();
        recording
    }
}

fn without_marks_of_denial(line: &str) -> String {
    let mut event: Value = ordered_json::from_str(line).unwrap();
    if event["subtype"] == "permission_denied" {
        return String::new();
    }
    event["tool_result_meta"] = json!([]);
    event["permission_denials"] = json!([]);
    format!("{event}\n")
}
