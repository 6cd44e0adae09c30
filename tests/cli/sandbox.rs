//! A place to run shell scripts, with a stand-in `claude`.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use tempfile::TempDir;

use crate::fixtures;
use crate::harness::{BINARY, Ran};

/// A folder to run in, whose `claude` replays one stream for each call, and whose clock is fixed.
pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn replaying(streams: &[Vec<u8>]) -> Self {
        let sandbox = Self(TempDir::new().unwrap());
        fs::create_dir(sandbox.0.path().join("bin")).unwrap();
        symlink(BINARY, sandbox.0.path().join("bin/cc-last-result")).unwrap();
        for (call, stream) in streams.iter().enumerate() {
            sandbox.write(&format!("stream{}", call + 1), stream);
        }
        sandbox.program(
            "claude",
            r#"case "$*" in *'--output-format stream-json --verbose'*) ;; *) exit 9 ;; esac
            echo "$*" | tr -d '\n' >> "$HOME/calls"; echo >> "$HOME/calls"
            call=$(($(wc -l < "$HOME/calls")))
            cat "$HOME/stream$call"
            if [ -f "$HOME/hang$call" ]; then . "$HOME/hang$call"; fi"#,
        );
        sandbox.program("sleep", r#"echo "$1" >> "$HOME/sleeps""#);
        sandbox.program("date", "echo 1799999000");
        sandbox
    }

    pub fn of(fixture: &str) -> Self {
        Self::replaying(&[fixtures::bytes(fixture)])
    }

    pub fn write(&self, name: &str, bytes: &[u8]) -> &Self {
        fs::write(self.0.path().join(name), bytes).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap_or_default()
    }

    pub fn program(&self, name: &str, body: &str) {
        self.script(&format!("bin/{name}"), &format!("#!/bin/sh\n{body}"));
    }

    pub fn script(&self, name: &str, text: &str) {
        // Written by another process: a file that this one holds open while a test forks cannot be
        // run.
        let path = self.0.path().join(name);
        Command::new("sh")
            .args(["-c", r#"printf '%s\n' "$1" > "$0""#])
            .arg(&path)
            .arg(text)
            .status()
            .unwrap();
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    }

    pub fn run(&self, script: &str) -> Ran {
        let shell = if script.starts_with("#!/bin/bash") {
            "bash"
        } else {
            "sh"
        };
        let home = self.0.path();
        let path = std::env::var("PATH").unwrap();
        let mut command = Command::new(shell);
        command
            .args(["-c", script])
            .current_dir(home)
            .env("HOME", home);
        command
            .env("PATH", format!("{}/bin:{path}", home.display()))
            .output()
            .unwrap()
            .into()
    }
}
