//! Judges a report by the user's gates, and gives warnings, failures and an exit status.
//!
//! A warning says what is wrong with a run even when it is ok. A gate is a condition that the user
//! set; it fails when it does not hold, and also when the input cannot show that it does.

mod code_options;
mod comparison;
mod exit;
mod gates;
mod list;
mod session_gates;
mod subagent_types;
mod typos;
mod warning;

use std::collections::BTreeSet;

use serde::Serialize;

use crate::common::json::Json;
use crate::common::message::Message;
use crate::report::fields::{self, Field, FieldPath, Source};
use crate::report::{Figure, Report};

pub use exit::Exit;
pub use gates::Gates;
use warning::{Code, Warning};

pub struct Verdict {
    pub exit: Exit,
    pub warnings: Vec<Warning>,
    pub failures: Vec<Failure>,
    /// The files that the run changed, which are unknown unless an option names that field.
    pub files_changed: Figure<BTreeSet<String>>,
}

/// A gate that failed.
#[derive(Serialize)]
pub struct Failure {
    /// The gate's flag, without its dashes.
    pub code: &'static str,
    pub message: Message,
    #[serde(skip)]
    states: Option<Topic>,
}

/// What a failure's message already states, so that no other finding says it again.
#[derive(Clone, Copy, PartialEq)]
pub enum Topic {
    Warning(Code),
    /// The value of this field, and any doubt about it.
    Field(&'static str),
}

impl Verdict {
    /// A public field, whether it comes from `report` or from this verdict on it.
    pub fn field(&self, report: &Report, field: &Field) -> fields::FieldValue {
        match field.source {
            Source::Report(read) => read(report),
            Source::FilesChanged => fields::counted(self.files_changed.map(|files| files)),
            Source::ExitStatus => fields::stated(self.exit.code()),
            Source::Warnings => fields::stated(&self.warnings),
            Source::Failures => fields::stated(&self.failures),
        }
    }

    /// Returns what `--get` prints for `path`.
    pub fn get(&self, report: &Report, path: &FieldPath) -> Figure<String> {
        self.get_json(report, path)
            .map(|json| Json::from(&**json).to_plain_text())
    }

    /// Returns the value at `path` as JSON.
    pub fn get_json(&self, report: &Report, path: &FieldPath) -> fields::FieldValue {
        self.field(report, path.field)
            .and_then(|json| path.pick(Json::from(&**json)))
    }

    pub fn failure_stating(&self, topic: Topic) -> Option<&Failure> {
        self.failures
            .iter()
            .find(|failure| failure.states == Some(topic))
    }

    /// Whether `--fail-on` failed for this warning.
    pub fn fails_on(&self, code: Code) -> bool {
        let mut failures = self.failures.iter();
        failures.any(|one| one.code == "fail-on" && one.states == Some(Topic::Warning(code)))
    }

    /// Records bad usage that only the input could show.
    fn refuse(&mut self, code: &'static str, mistake: Option<Message>) {
        if let Some(message) = mistake {
            self.exit = Exit::Trouble;
            self.fail(code, message, None);
        }
    }

    fn fail(&mut self, code: &'static str, message: Message, states: Option<Topic>) {
        self.exit = self.exit.max(Exit::GateFailed);
        self.failures.push(Failure {
            code,
            message,
            states,
        });
    }
}
