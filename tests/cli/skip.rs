//! Skips a test that needs a program which this machine lacks.

use std::io::Write;
use std::process::Command;

/// Whether the test must be skipped because one of `programs` is not installed.
pub fn lacks(programs: &[&str]) -> bool {
    programs
        .iter()
        .any(|program| cannot(&format!("command -v {program}")))
}

/// Whether the test must be skipped because the shell command `probe` fails.
///
/// With `ALLOW_SKIPPED_TESTS=no`, as in CI, the test fails instead.
pub fn cannot(probe: &str) -> bool {
    let output = Command::new("sh").args(["-c", probe]).output().unwrap();
    if output.status.success() {
        return false;
    }
    let thread = std::thread::current();
    let test = thread.name().unwrap_or("a test");
    let notice = format!("SKIPPED {test}, because this fails: {probe}\n");
    let is_allowed = std::env::var("ALLOW_SKIPPED_TESTS").as_deref() != Ok("no");
    assert!(is_allowed, "{notice}");
    // The test runner would hide what `eprintln!` writes.
    std::io::stderr().write_all(notice.as_bytes()).unwrap();
    true
}
