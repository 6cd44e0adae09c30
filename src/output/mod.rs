//! Everything that is written: `live` while the input is read, and the rest once it has been judged.

pub mod diagnostic;
pub mod escape;
mod live;
mod row;
pub mod stdout;
mod summary;

use crate::claude::phrases;
use crate::report::fields::{AllFields, Path};
use crate::report::{Report, Status, denied_tool};
use crate::verdict::Verdict;
use crate::verdict::exit::Exit;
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
    Denials,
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
}

impl Style {
    /// What tells this report from the others, where there are several.
    fn labels<'a>(&self, report: &'a Report) -> Vec<(&'static str, Option<&'a str>)> {
        let file = self
            .several_files
            .then_some(("file", report.file.as_deref()));
        let session = self
            .each_session
            .then_some(("session", report.session_id.as_deref()));
        file.into_iter().chain(session).collect()
    }
}

/// Writes all there is to say of one report. The result is `Ok` unless the writing adds a reason to fail.
pub fn present(style: &Style, report: &Report, verdict: &Verdict) -> Exit {
    let labels = style.labels(report);
    let exit = match &style.output {
        Output::Answer => stdout::line(report.outcome.answer.as_ref().map_or("", |answer| answer)),
        Output::Summary => stdout::line(&summary(&labels, report)),
        Output::Count => stdout::line(&report.figures.results.to_string()),
        Output::Json => stdout::print(|out| {
            serde_json::to_writer(&mut *out, &AllFields(report, verdict))?;
            out.write_all(b"\n")
        }),
        Output::Field(path) => match path.get(report, verdict).known() {
            Some(value) => stdout::line(&value),
            None => {
                if report.outcome.status == Status::Ok {
                    diagnostic::error(&format!("--get: {path} is null"));
                }
                Exit::GateFailed
            }
        },
        Output::Row(paths) => stdout::line(&row(paths
            .iter()
            .map(|path| path.get(report, verdict).known()))),
        Output::Denials => stdout::line(&denial_rows(report)),
        Output::Event | Output::Text | Output::Nothing => Exit::Ok,
    };
    diagnostic::findings(&labels, &report.outcome, verdict);
    if style.verbose {
        diagnostic::write(&(summary(&labels, report) + "\n"));
    }
    exit
}

fn denial_rows(report: &Report) -> String {
    let rows = report.figures.denials.iter().map(|denial| {
        row([
            Some(denied_tool(denial)),
            denial.target.as_deref(),
            denial.reason.as_deref().map(phrases::bare_error),
        ])
    });
    rows.collect()
}
