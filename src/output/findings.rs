//! All that is worth telling a person about one report, each thing once.

use jiff::Timestamp;

use super::{Output, Style};
use crate::common::excerpt::shorten;
use crate::report::fields::FILES_CHANGED;
use crate::report::{Conclusion, Figure, Report, Status};
use crate::verdict::{self, Verdict};

pub struct Finding {
    pub severity: Severity,
    /// The finding's message, not yet escaped.
    pub message: String,
}

#[derive(Clone, Copy)]
pub enum Severity {
    /// Nothing is wrong with the run, but stdout may not show all of it.
    Note,
    Warning,
    Error,
}

pub fn findings(style: &Style, report: &Report, verdict: &Verdict) -> Vec<Finding> {
    let given = given_options(style);
    let mut findings = Vec::new();
    let mut add = |severity, message: String| {
        let message = without_pointers(message, &given);
        findings.push(Finding { severity, message });
    };
    if let Some(note) = note(style, report, verdict) {
        add(Severity::Note, note);
    }
    for warning in &verdict.warnings {
        let is_stated = warning.is_reason || verdict.failure_stating(warning.code).is_some();
        if !is_stated && !warning.is_report_only {
            add(
                Severity::Warning,
                format!("{}: {}", warning.code, warning.message),
            );
        }
    }
    let conclusion = &report.conclusion;
    if let Some(reason) = &conclusion.reason {
        let mut message = format!("{}: {}", headline(conclusion), shorten(reason));
        if let Some(remedy) = conclusion.remedy
            && !given.iter().any(|option| remedy.starts_with(option))
        {
            message += &format!(" ({remedy})");
        }
        add(Severity::Error, message);
    }
    for failure in &verdict.failures {
        add(
            Severity::Error,
            format!("--{}: {}", failure.code, failure.message),
        );
    }
    findings
}

fn note(style: &Style, report: &Report, verdict: &Verdict) -> Option<String> {
    if style.output.lists_calls() {
        let why = verdict::calls_left_out(&report.figures)?;
        return Some(format!("the list may lack some calls: {why}"));
    }
    let Figure::AtLeast(_, missing) = verdict.files_changed else {
        return None;
    };
    let explanation = missing.explanation();
    let is_printed = style
        .output
        .paths()
        .iter()
        .any(|path| path.field.name == FILES_CHANGED);
    let is_stated = verdict
        .failures
        .iter()
        .any(|failure| failure.message.contains(&explanation));
    if !is_printed || is_stated {
        return None;
    }
    let why = missing.brief_explanation();
    Some(format!("files_changed may be too short, since {why}"))
}

/// The options that a message might point to, and that the user has given already.
fn given_options(style: &Style) -> Vec<String> {
    let paths = style.output.paths().iter();
    let mut given = Vec::from_iter(paths.map(|path| format!("--get {path}")));
    for (option, is_given) in [
        ("--calls", style.output.lists_calls()),
        ("--denials", matches!(style.output, Output::Denials)),
        ("--trace", style.trace),
    ] {
        if is_given {
            given.push(option.into());
        }
    }
    given
}

/// Drops each clause that points to a `given` option. Every message writes such a clause as
/// `; --option does this`, and ends it at the next semicolon.
pub fn without_pointers(mut message: String, given: &[String]) -> String {
    for option in given {
        message = message.replace(&format!(" of {option})"), ")");
        let openings = [format!("; {option} "), format!("; {option},")];
        if let Some(start) = openings.iter().find_map(|opening| message.rfind(opening)) {
            let length = message[start + 1..].find(';');
            message.replace_range(
                start..length.map_or(message.len(), |length| start + 1 + length),
                "",
            );
        }
    }
    message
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
