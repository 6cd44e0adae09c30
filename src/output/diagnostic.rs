//! One line on stderr for each finding.

use std::io::{self, Write};

use jiff::Timestamp;

use crate::error::Error;
use crate::output::escape::{self, shorten};
use crate::report::{Outcome, Status};
use crate::sys::blocking::Patient;
use crate::verdict::Verdict;
use crate::verdict::exit::Exit;

/// A stderr that is closed or full must not change the verdict, so failure is ignored.
pub fn write(text: &str) {
    let _ = Patient(io::stderr().lock()).write_all(text.as_bytes());
}

pub fn line(message: &str) {
    write(&format!("cc-last-result: {}\n", escape::for_line(message)));
}

pub fn error(message: &str) {
    line(&format!("error: {message}"));
}

pub fn trouble(cause: Error) -> Exit {
    error(&cause.to_string());
    Exit::Trouble
}

pub fn findings(labels: &[(&str, Option<&str>)], outcome: &Outcome, verdict: &Verdict) {
    let place = String::from_iter(labels.iter().filter_map(|label| match label {
        ("file", name) => name.map(|name| format!("{name}: ")),
        (key, name) => name.map(|name| format!("{key} {}: ", shorten(name))),
    }));
    for warning in &verdict.warnings {
        let is_stated = verdict
            .failures
            .iter()
            .any(|failure| failure.states == Some(warning.code));
        if !is_stated && !warning.code.is_report_only() {
            line(&format!(
                "warning: {place}{}: {}",
                warning.code, warning.message
            ));
        }
    }
    if let Some(reason) = &outcome.reason {
        error(&format!(
            "{place}{}: {}",
            headline(outcome),
            shorten(reason)
        ));
    }
    for failure in &verdict.failures {
        error(&format!("{place}--{}: {}", failure.code, failure.message));
    }
}

fn headline(outcome: &Outcome) -> String {
    let reset = outcome
        .resets_at
        .and_then(|seconds| Timestamp::from_second(seconds.try_into().ok()?).ok());
    match (outcome.status, reset) {
        (Status::Retryable, Some(time)) => format!(
            "the run failed, but may work after {}",
            time.strftime("%F %T UTC")
        ),
        (Status::Retryable, None) => "the run failed, but may work if tried later".into(),
        (Status::Incomplete, _) => "the run is incomplete".into(),
        _ => "the run failed".into(),
    }
}
