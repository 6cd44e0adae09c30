//! Everything that is written: `live` while the input is read, and the rest once it has been
//! judged.

mod calls;
pub mod diagnostic;
mod escape;
mod live;
mod row;
pub mod stdout;
mod summary;

use foldhash::fast::RandomState;
use indexmap::IndexMap;
use serde::Serializer;

use crate::report::fields::{FIELDS, Path};
use crate::report::{Report, Status};
use crate::rule::Rule;
use crate::verdict::{self, Exit, Verdict};
pub use live::Live;
use row::row;
use summary::summary;

/// What goes to stdout.
pub enum Output {
    Answer,
    Summary,
    Count,
    Json,
    Field(Path),
    Row(Vec<Path>),
    /// The same fields, as JSON.
    Object(Vec<Path>),
    Denials,
    Calls,
    Event,
    Text,
    Nothing,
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
    /// The commands whose output the trace shows where their status is hidden.
    pub checks: Vec<Rule>,
}

impl Style {
    /// Whether an option asks to see the events on stderr as they are read.
    pub fn is_live(&self) -> bool {
        self.trace || self.progress == When::Always
    }

    /// What tells this report from the others, where there are several.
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

/// Writes all there is to say of one report. The result is `Ok` unless the writing adds a reason to
/// fail.
pub fn present(style: &Style, report: &Report, verdict: &Verdict) -> Exit {
    let labels = style.labels(report);
    let exit = match &style.output {
        Output::Answer => stdout::line(report.conclusion.answer().unwrap_or_default()),
        Output::Summary => stdout::line(&summary(&labels, report, verdict)),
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
        Output::Calls => stdout::print(|out| calls::write_calls(out, report)),
        // The first two were written as the input was read.
        Output::Event | Output::Text | Output::Nothing => Exit::Ok,
    };
    if let Output::Calls = style.output
        && let Some(why) = verdict::calls_left_out(&report.figures)
    {
        diagnostic::note(&labels, &format!("--calls may list too few: {why}"));
    }
    diagnostic::findings(&labels, &report.conclusion, verdict);
    if style.verbose {
        diagnostic::write(&(summary(&labels, report, verdict) + "\n"));
    }
    exit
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
    paths: &[Path],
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

fn print_field(path: &Path, report: &Report, verdict: &Verdict) -> Exit {
    if let Some(value) = verdict.get(report, path).value() {
        return stdout::line(value);
    }
    // Any other status has an error of its own, which explains the null.
    if report.conclusion.status == Status::Ok {
        diagnostic::error(&format!("--get: {path} is null"));
    }
    Exit::GateFailed
}
