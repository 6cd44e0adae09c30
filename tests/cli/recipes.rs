//! Runs the recipes as the man page and the README print them, with a stand-in `claude`.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use tempfile::TempDir;

use crate::events::{error, init, rate_limit};
use crate::harness::{BINARY, Ran};
use crate::{fixtures, forms, manual};

const README: &str = include_str!("../../README.md");

/// The examples under one of the man page's headings.
fn examples(heading: &str) -> Vec<String> {
    let section = manual::section("EXAMPLES");
    let part = section.split(".SS ").find(|part| part.starts_with(heading)).unwrap();
    part.split(".EX\n").skip(1).map(|example| example.split(".EE").next().unwrap().into()).collect()
}

/// A folder to run in, whose `claude` replays one stream for each call, and whose clock is fixed.
struct Sandbox(TempDir);

impl Sandbox {
    fn replaying(streams: &[Vec<u8>]) -> Self {
        let sandbox = Self(TempDir::new().unwrap());
        fs::create_dir(sandbox.0.path().join("bin")).unwrap();
        symlink(BINARY, sandbox.0.path().join("bin/cc-last-result")).unwrap();
        for (call, stream) in streams.iter().enumerate() {
            sandbox.write(&format!("stream{}", call + 1), stream);
        }
        sandbox.program(
            "claude",
            r#"case "$*" in *'--output-format stream-json --verbose'*) ;; *) exit 9 ;; esac
            echo >> "$HOME/calls"
            if [ -f "$HOME/writes" ]; then echo hi > canary.txt; fi
            cat "$HOME/stream$(($(wc -l < "$HOME/calls")))""#,
        );
        sandbox.program("sleep", r#"echo "$1" >> "$HOME/sleeps""#);
        sandbox.program("date", "echo 1799999000");
        sandbox
    }

    fn of(fixture: &str) -> Self {
        Self::replaying(&[fixtures::bytes(fixture)])
    }

    fn write(&self, name: &str, bytes: &[u8]) -> &Self {
        fs::write(self.0.path().join(name), bytes).unwrap();
        self
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap_or_default()
    }

    fn program(&self, name: &str, body: &str) {
        // Written by another process: a file that this one holds open while a test forks cannot be run.
        let path = self.0.path().join("bin").join(name);
        Command::new("sh")
            .args(["-c", r#"printf '#!/bin/sh\n%s\n' "$1" > "$0""#])
            .arg(&path)
            .arg(body)
            .status()
            .unwrap();
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    }

    fn run(&self, script: &str) -> Ran {
        let shell = script.lines().next().unwrap().strip_prefix("#!").unwrap_or("/bin/sh");
        let home = self.0.path();
        let mut command = Command::new(shell);
        command.args(["-c", script]).current_dir(home).env("HOME", home);
        command.env("PATH", format!("{}/bin:/usr/bin:/bin", home.display())).output().unwrap().into()
    }
}

#[test]
fn canary() {
    let script = &examples("A canary")[0];
    assert_eq!(Sandbox::of("accept-edits").write("writes", b"").run(script).outcome(), (0, ""));
    assert_eq!(Sandbox::of("accept-edits").run(script).code, 1, "no file");
    assert_eq!(Sandbox::of("plain").write("writes", b"").run(script).code, 1, "wrong mode");
    assert_eq!(Sandbox::of("denied-by-hook").write("writes", b"").run(script).code, 1, "a denial");
}

#[test]
fn reviewer() {
    for (fixture, code, review) in [("plain", 0, "Hello.\n"), ("fork", 1, "PERSIMMON\n"), ("api-401", 3, "")] {
        let sandbox = Sandbox::of(fixture);
        assert_eq!(sandbox.run(&examples("A CI reviewer")[0]).code, code);
        assert_eq!(sandbox.read("review.md"), review);
        assert_eq!(sandbox.read("run.jsonl").into_bytes(), fixtures::bytes(fixture));
    }
}

#[test]
fn cron_job() {
    let limited = forms::lines(&[init(), rate_limit("rejected"), error("limit reached")]);
    let [plain, overloaded, denied] = ["plain", "api-529", "denied"].map(fixtures::bytes);
    for (streams, code, sleeps, complaint) in [
        (vec![plain.clone()], 0, "", ""),
        (vec![limited, overloaded.clone(), plain], 0, "1000\n300\n", ""),
        (vec![overloaded; 3], 5, "300\n300\n", "529"),
        (vec![denied], 1, "", "Write"),
    ] {
        let sandbox = Sandbox::replaying(&streams);
        let ran = sandbox.run(&examples("A cron job")[0]);
        assert_eq!((ran.outcome(), &*sandbox.read("sleeps")), ((code, ""), sleeps));
        assert_eq!(sandbox.read("calls").len(), streams.len());
        assert!(ran.stderr.contains(complaint) && ran.stderr.is_empty() == (code == 0), "{ran}");
    }
}

#[test]
fn schema_job() {
    let verdict = "{\"verdict\":\"fail\",\"findings\":[{\"line\":12,\"note\":\"off by one\"}]}\n";
    for (fixture, code, saved) in [("structured-then-fork", 0, verdict), ("structured-missing", 1, "")] {
        let sandbox = Sandbox::of(fixture);
        assert_eq!(sandbox.write("schema.json", b"{}").run(&examples("A job with a JSON schema")[0]).code, code);
        assert_eq!(sandbox.read("verdict.json"), saved);
    }
}

#[test]
fn token_use() {
    let compare = |after| {
        Sandbox::of(after).write("before.jsonl", &fixtures::bytes("2.1.301/plain")).run(&examples("Token use")[0])
    };
    crate::harness::snapshot("recipe-token-use", &compare("three-agents").to_string());
    assert_eq!(compare("killed-in-tool").outcome(), (4, ""));
}

#[test]
fn replacements_for_one_liners() {
    let under_set_e = |fixture| {
        let run = |line: String| {
            let script = format!("set -e\n{line}printf %s \"$results$subagents$answer\"");
            let ran = Sandbox::replaying(&[]).write("run.jsonl", &fixtures::bytes(fixture)).run(&script);
            format!("{} {}", ran.code, ran.stdout)
        };
        examples("In place of").into_iter().map(run).collect::<Vec<_>>()
    };
    assert_eq!(under_set_e("fork"), ["0 2", r#"0 {"fork":1}"#, "0 ", "0 PERSIMMON"]);
    assert_eq!(under_set_e("denied-then-fork"), ["0 2", r#"0 {"fork":1}"#, "1 ", "0 Done."]);
    assert_eq!(under_set_e("terminated-awaiting-fork"), ["0 1", r#"0 {"fork":1}"#, "4 ", "4 "]);
}

fn readme_blocks(language: &str) -> Vec<&'static str> {
    README.split("```").filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

#[test]
fn the_readmes_recipes_are_the_manuals() {
    let scripts: Vec<_> = readme_blocks("sh").into_iter().filter(|block| block.starts_with("#!")).collect();
    assert_eq!(scripts, ["A CI reviewer", "A canary", "A job with a JSON schema"].map(|name| examples(name).remove(0)));
}

#[test]
fn the_readmes_sessions_show_the_filters_real_output() {
    let sandbox = Sandbox::replaying(&[]);
    symlink(fixtures::folder().parent().unwrap(), sandbox.0.path().join("tests")).unwrap();
    let sessions = readme_blocks("console").concat();
    let steps: Vec<_> = sessions.split("$ ").filter(|step| step.starts_with("cc-last-result")).collect();
    assert!(!steps.is_empty());
    for step in steps {
        let (command, shown) = step.split_once('\n').unwrap();
        assert_eq!(sandbox.run(&format!("cd tests/fixtures/2.1.302; exec 2>&1; {command}")).stdout, shown);
    }
}
