//! One line on stderr for each finding.

use std::io::{self, Write};

use jiff::Timestamp;

use super::escape;
use crate::common::excerpt::shorten;
use crate::error::Error;
use crate::report::{Conclusion, Status};
use crate::sys::blocking::Blocking;
use crate::verdict::Exit;
use crate::verdict::Verdict;

/// A stderr that is closed or full must not change the verdict, so failure is ignored.
pub fn write(text: &str) {
    let _ = Blocking(io::stderr().lock()).write_all(text.as_bytes());
}

pub fn line(message: &str) {
    write(&format!("cc-last-result: {}\n", escape::for_line(message)));
}

pub fn error(message: &str) {
    line(&format!("error: {message}"));
}

/// For what is wrong with neither the run nor the filter.
pub fn note(labels: &[(&str, Option<&str>)], message: &str) {
    line(&format!("note: {}{message}", place(labels)));
}

pub fn trouble(cause: Error) -> Exit {
    error(&cause.to_string());
    Exit::Trouble
}

pub fn findings(labels: &[(&str, Option<&str>)], conclusion: &Conclusion, verdict: &Verdict) {
    let place = place(labels);
    for warning in &verdict.warnings {
        let is_stated = verdict.failure_stating(warning.code).is_some();
        if !is_stated && !warning.is_report_only {
            line(&format!(
                "warning: {place}{}: {}",
                warning.code, warning.message
            ));
        }
    }
    if let Some(reason) = &conclusion.reason {
        let mut message = format!("{place}{}: {}", headline(conclusion), shorten(reason));
        if let Some(remedy) = conclusion.remedy {
            message += &format!(" ({remedy})");
        }
        error(&message);
    }
    for failure in &verdict.failures {
        error(&format!("{place}--{}: {}", failure.code, failure.message));
    }
}

/// Says which file and session a finding is about, where there are several.
fn place(labels: &[(&str, Option<&str>)]) -> String {
    let mut place = String::new();
    for label in labels {
        match label {
            ("file", Some(name)) => place += &format!("{name}: "),
            (key, Some(name)) => place += &format!("{key} {}: ", shorten(name)),
            (_, None) => {}
        }
    }
    place
}

fn headline(conclusion: &Conclusion) -> String {
    let reset = conclusion
        .resets_at
        .and_then(|seconds| Timestamp::from_second(seconds.try_into().ok()?).ok());
    match (conclusion.status, reset) {
        (Status::Retryable, Some(time)) => {
            format!(
                "the run failed, but may work after {}",
                time.strftime("%F %T UTC")
            )
        }
        (Status::Retryable, None) => "the run failed, but may work if tried later".into(),
        (Status::Incomplete(_), _) => "the run is incomplete".into(),
        _ => "the run failed".into(),
    }
}
