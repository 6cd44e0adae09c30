//! Everything that is written: `live` while the input is read, and the rest once it has been
//! judged.

mod calls;
pub mod diagnostic;
mod escape;
mod findings;
mod live;
mod markdown;
mod numbers;
mod row;
pub mod stdout;
mod summary;

use foldhash::fast::RandomState;
use indexmap::IndexMap;
use serde::Serializer;

use crate::audit::Rule;
use crate::error::Error;
use crate::report::fields::{FIELDS, FieldPath};
use crate::report::{MissingAnswer, Report, Status};
use crate::stream::ReadError;
use crate::verdict::{Exit, Verdict};
pub use live::Live;
use markdown::Markdown;
use row::row;
use summary::summary;

/// What goes to stdout.
pub enum Output {
    Answer,
    Summary,
    Count,
    Json,
    Field(FieldPath),
    Row(Vec<FieldPath>),
    /// The fields of `--get`, as one JSON object.
    Object(Vec<FieldPath>),
    Denials,
    DenialsAsJson,
    Calls,
    CallsAsJson,
    Markdown,
    Text,
    Nothing,
}

impl Output {
    /// The fields that `--get` prints.
    pub fn paths(&self) -> &[FieldPath] {
        match self {
            Self::Field(path) => std::slice::from_ref(path),
            Self::Row(paths) | Self::Object(paths) => paths,
            _ => &[],
        }
    }

    pub fn lists_denials(&self) -> bool {
        matches!(self, Self::Denials | Self::DenialsAsJson)
    }

    pub fn lists_calls(&self) -> bool {
        matches!(self, Self::Calls | Self::CallsAsJson)
    }
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum When {
    Auto,
    Always,
    Never,
}

pub struct Style {
    pub output: Output,
    pub several_files: bool,
    pub each_session: bool,
    pub trace: bool,
    pub progress: When,
    pub verbose: bool,
    /// The `--require-passing` rules. The trace shows the output of such a command when the stream
    /// hides its exit status.
    pub checks: Vec<Rule>,
    /// The ways of lacking an answer that `--ignore` accepts.
    pub accepted: Vec<MissingAnswer>,
}

impl Style {
    /// Whether an option asks to see the events on stderr as they are read.
    pub fn is_live(&self) -> bool {
        self.trace || self.progress == When::Always
    }

    /// Returns the file and session that tell this report from the others, where there are several.
    fn labels<'a>(&self, report: &'a Report) -> Vec<(&'static str, Option<&'a str>)> {
        let mut labels = Vec::new();
        if self.several_files {
            labels.push(("file", report.file.as_deref()));
        }
        if self.each_session {
            labels.push(("session", report.session_id.as_deref()));
        }
        labels
    }
}

/// Prints the output and the findings of each input. Its methods return `Ok` unless they find a
/// further reason to fail.
pub struct Printer<'a> {
    style: &'a Style,
    /// The table of `--markdown`, whose columns cannot be lined up before its last row.
    markdown: Option<Markdown>,
}

impl<'a> Printer<'a> {
    pub fn new(style: &'a Style) -> Self {
        let markdown = matches!(style.output, Output::Markdown).then(Markdown::default);
        Self { style, markdown }
    }

    pub fn report(&mut self, report: &Report, verdict: &Verdict) -> Exit {
        let style = self.style;
        let labels = style.labels(report);
        let exit = print_output(style, report, verdict);
        let findings = findings::findings(style, report, verdict);
        diagnostic::findings(&labels, &findings);
        if let Some(markdown) = &mut self.markdown {
            let messages = findings.iter().map(|finding| finding.message.as_str());
            markdown.add_report(report, verdict, style.each_session, messages);
        }
        if style.verbose {
            diagnostic::write(&(summary(&labels, report, verdict) + "\n"));
        }
        exit
    }

    pub fn unreadable(&mut self, file: Option<String>, cause: ReadError) -> Exit {
        let name = file.unwrap_or("stdin".into());
        let error = Error::Read {
            name: name.clone(),
            cause,
        };
        if let Some(markdown) = &mut self.markdown {
            markdown.add_unreadable(&name, &error.to_string());
        }
        diagnostic::trouble(error)
    }

    pub fn finish(&mut self) -> Exit {
        match self.markdown.take() {
            Some(markdown) => stdout::print(|out| markdown.write(out)),
            None => Exit::Ok,
        }
    }
}

fn print_output(style: &Style, report: &Report, verdict: &Verdict) -> Exit {
    match &style.output {
        Output::Answer => stdout::line(report.conclusion.answer().unwrap_or_default()),
        Output::Summary => stdout::line(&summary(&style.labels(report), report, verdict)),
        Output::Count => {
            stdout::line(&report.figures.results.into_value().unwrap_or(0).to_string())
        }
        Output::Json => stdout::print(|out| write_json(out, report, verdict)),
        Output::Field(path) => print_field(path, report, verdict),
        Output::Row(paths) => stdout::line(&row(paths
            .iter()
            .map(|path| verdict.get(report, path).into_value()))),
        Output::Object(paths) => stdout::print(|out| write_object(out, paths, report, verdict)),
        Output::Denials => stdout::print(|out| calls::write_denials(out, report)),
        Output::DenialsAsJson => stdout::print(|out| calls::write_denials_as_json(out, report)),
        Output::Calls => stdout::print(|out| calls::write_calls(out, report)),
        Output::CallsAsJson => stdout::print(|out| calls::write_calls_as_json(out, report)),
        // These are written as the input is read, or after the last input.
        Output::Text | Output::Markdown | Output::Nothing => Exit::Ok,
    }
}

pub fn write_json(
    out: &mut dyn std::io::Write,
    report: &Report,
    verdict: &Verdict,
) -> std::io::Result<()> {
    let fields = FIELDS
        .iter()
        .map(|field| (field.name, verdict.field(report, field).into_value()));
    serde_json::Serializer::new(&mut *out).collect_map(fields)?;
    out.write_all(b"\n")
}

fn write_object(
    out: &mut dyn std::io::Write,
    paths: &[FieldPath],
    report: &Report,
    verdict: &Verdict,
) -> std::io::Result<()> {
    // A field that is named twice is one key.
    let mut fields = IndexMap::<_, _, RandomState>::default();
    for path in paths {
        fields.insert(
            path.to_string(),
            verdict.get_json(report, path).into_value(),
        );
    }
    serde_json::Serializer::new(&mut *out).collect_map(fields)?;
    out.write_all(b"\n")
}

fn print_field(path: &FieldPath, report: &Report, verdict: &Verdict) -> Exit {
    if let Some(value) = verdict.get(report, path).value() {
        return stdout::line(value);
    }
    // Any other status has an error of its own, which explains the null.
    if report.conclusion.status == Status::Ok {
        diagnostic::error(&format!("--get: {path} is null"));
    }
    Exit::GateFailed
}
