//! Everything that is written: stdout, diagnostics and the progress line.

pub mod diagnostic;
pub mod fields;
pub mod progress;
pub mod stdout;
mod summary;

use crate::cli::{Config, Output};
use crate::exit::Exit;
use crate::gate::Verdict;
use crate::input::Reading;
use crate::report::Status;
use fields::Fields;
use summary::summary;

/// Writes all there is to say of one input. The result is `Ok` unless the writing adds a reason to fail.
pub fn present(config: &Config, file: Option<&str>, reading: &Reading, verdict: &Verdict) -> Exit {
    let Reading { report, last_result } = reading;
    let label = file.filter(|_| config.files.len() > 1);
    let exit = match &config.output {
        Output::Answer => stdout::line(report.outcome.answer.as_deref().unwrap_or_default()),
        Output::Summary => stdout::line(&summary(label, report)),
        Output::Count => stdout::line(&report.results.to_string()),
        Output::Json => stdout::print(|out| Fields::new(file, report, verdict).write_json(out)),
        Output::Field(path) => match Fields::new(file, report, verdict).get(path) {
            Some(value) => stdout::line(&value),
            None => {
                if report.outcome.status == Status::Ok {
                    diagnostic::error(&format!("--get: {path} is null"));
                }
                Exit::GateFailed
            }
        },
        Output::Event => stdout::line(last_result.as_deref().unwrap_or_default()),
        Output::Nothing => Exit::Ok,
    };
    diagnostic::findings(label, &report.outcome, verdict);
    if config.verbose {
        diagnostic::write(&(summary(label, report) + "\n"));
    }
    exit
}
