//! One line on stderr for each finding.

use std::io::{self, Write};

use super::escape;
use super::findings::{Finding, Severity};
use crate::common::excerpt::shorten;
use crate::error::Error;
use crate::sys::blocking::Blocking;
use crate::verdict::Exit;

/// Writes `text` to stderr. Failure is ignored, since a closed or full stderr must not change the
/// verdict.
pub fn write(text: &str) {
    let _ = Blocking(io::stderr().lock()).write_all(text.as_bytes());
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

pub fn findings(labels: &[(&str, Option<&str>)], findings: &[Finding]) {
    let location = location(labels);
    for finding in findings {
        let severity = match finding.severity {
            Severity::Note => "note",
            Severity::Warning => "warning",
            Severity::Error => "error",
        };
        line(&format!("{severity}: {location}{}", finding.message));
    }
}

/// Says which file and session a finding is about, where there are several.
fn location(labels: &[(&str, Option<&str>)]) -> String {
    let mut location = String::new();
    for label in labels {
        match label {
            ("file", Some(name)) => location += &format!("{name}: "),
            (key, Some(name)) => location += &format!("{key} {}: ", shorten(name)),
            (_, None) => {}
        }
    }
    location
}
