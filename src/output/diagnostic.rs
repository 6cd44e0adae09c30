//! One line on stderr for each finding.

use std::io::{self, Write};

use crate::escape::{self, shorten};
use crate::gate::Verdict;
use crate::report::{Outcome, Status};

/// A stderr that is closed or full must not change the verdict, so failure is ignored.
pub fn write(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

pub fn line(message: &str) {
    write(&format!("cc-last-result: {}\n", escape::for_line(message)));
}

pub fn error(message: &str) {
    line(&format!("error: {message}"));
}

/// `file` is given where several are being judged.
pub fn findings(file: Option<&str>, outcome: &Outcome, verdict: &Verdict) {
    let place = file.map(|name| format!("{name}: ")).unwrap_or_default();
    for warning in &verdict.warnings {
        let is_stated = verdict.failures.iter().any(|failure| failure.states.contains(&warning.code));
        if !is_stated && !warning.code.is_report_only() {
            line(&format!("warning: {place}{}: {}", warning.code.name(), warning.message));
        }
    }
    if let Some(reason) = &outcome.reason {
        error(&format!("{place}{}: {}", headline(outcome), shorten(reason)));
    }
    for failure in &verdict.failures {
        error(&format!("{place}--{}: {}", failure.gate, failure.message));
    }
}

fn headline(outcome: &Outcome) -> String {
    match (outcome.status, outcome.resets_at) {
        (Status::Retryable, Some(time)) => format!("the run failed, but may work after {time} (epoch seconds)"),
        (Status::Retryable, None) => "the run failed, but may work if tried later".into(),
        (Status::Incomplete, _) => "the run is incomplete".into(),
        _ => "the run failed".into(),
    }
}
