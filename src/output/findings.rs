//! All that is worth telling a person about one report, each thing once.

use jiff::Timestamp;

use super::Style;
use crate::audit;
use crate::common::message::Message;
use crate::report::fields::FILES_CHANGED;
use crate::report::{Conclusion, Figure, Report, Status};
use crate::verdict::{Topic, Verdict};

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
    let mut add = |severity, message: Message| {
        let message = message.for_reader(&given);
        findings.push(Finding { severity, message });
    };
    if let Some(note) = note(style, report, verdict) {
        add(Severity::Note, note);
    }
    for warning in &verdict.warnings {
        let is_stated = warning.is_reason
            || verdict
                .failure_stating(Topic::Warning(warning.code))
                .is_some();
        if !is_stated && !warning.is_report_only {
            add(
                Severity::Warning,
                warning
                    .message
                    .clone()
                    .led_by(&format!("{}: ", warning.code)),
            );
        }
    }
    let conclusion = &report.conclusion;
    if let Some(reason) = &conclusion.reason {
        let mut message = reason
            .clone()
            .led_by(&format!("{}: ", headline(conclusion)));
        if let Some(remedy) = &conclusion.remedy {
            message = message.with(remedy.clone());
        }
        add(Severity::Error, message);
    }
    for failure in &verdict.failures {
        add(
            Severity::Error,
            failure
                .message
                .clone()
                .led_by(&format!("--{}: ", failure.code)),
        );
    }
    findings
}

fn note(style: &Style, report: &Report, verdict: &Verdict) -> Option<Message> {
    if style.output.lists_calls() {
        let why = audit::calls_left_out(&report.figures)?;
        return Some(why.led_by("the list may lack some calls: "));
    }
    let Figure::AtLeast(_, missing) = verdict.files_changed else {
        return None;
    };

    let is_printed = style
        .output
        .paths()
        .iter()
        .any(|path| path.field.name == FILES_CHANGED);
    let is_stated = verdict
        .failure_stating(Topic::Field(FILES_CHANGED))
        .is_some();
    if !is_printed || is_stated {
        return None;
    }
    let why = missing.brief_explanation();
    Some(why.led_by("files_changed may be too short, since "))
}

/// The options that a message might point to, and that the user has given already.
fn given_options(style: &Style) -> Vec<String> {
    let paths = style.output.paths().iter();
    let mut given = Vec::from_iter(paths.map(|path| format!("--get {path}")));
    for (option, is_given) in [
        ("--calls", style.output.lists_calls()),
        ("--denials", style.output.lists_denials()),
        ("--trace", style.trace),
    ] {
        if is_given {
            given.push(option.into());
        }
    }
    given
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
