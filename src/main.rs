//! Prints the final answer of a headless Claude Code run, and exits nonzero when it cannot be
//! trusted.
//!
//! Data flows one way, through a folder for each stage:
//!
//! ```text
//! bytes --stream--> events --run--> facts --report--> report --verdict--> verdict --output--> text
//!                      \-> live output: progress, trace, text
//! ```
//!
//! No stage imports a later one. `claude` is the vocabulary that they share, `rule` how options name
//! calls, `common` their small tools, and `sys` the platform. `run/mod.rs` explains sessions, turns
//! and tasks, and is the place to start.

mod claude;
mod cli;
mod common;
mod error;
mod output;
mod report;
mod rule;
mod run;
mod stream;
mod sys;
mod verdict;

#[cfg(test)]
#[path = "../tests/properties/mod.rs"]
mod properties;
#[cfg(test)]
#[path = "../tests/support/mod.rs"]
mod support;
#[cfg(test)]
#[path = "../tests/support/unit.rs"]
mod unit;

use std::path::Path;
use std::process::ExitCode;

use cli::{Config, Request};
use error::Error;
use output::{Live, diagnostic, stdout};
use report::{Report, Reports};
use run::Sessions;
use stream::ReadError;
use sys::wait::{self, Signals};
use verdict::Exit;

fn main() -> ExitCode {
    let outcome = cli::parse().and_then(|request| match request {
        Request::Print(text) => Ok(stdout::line(&text)),
        Request::Filter(config) => filter(&config),
    });
    outcome.unwrap_or_else(diagnostic::trouble).code().into()
}

fn filter(config: &Config) -> Result<Exit, Error> {
    let signals = Signals::watch().map_err(Error::Signals)?;
    let mut paths: Vec<_> = config
        .files
        .iter()
        .map(|path| Some(path.as_path()))
        .collect();
    if paths.is_empty() {
        paths.push(None);
    }
    let mut exit = Exit::Ok;
    for path in paths {
        // A file that cannot be read does not stop the rest.
        let of_file = judge(path, config, &signals).unwrap_or_else(diagnostic::trouble);
        exit = exit.max(of_file);
        signals.reraise();
    }
    Ok(exit)
}

/// Reads one input, and writes all there is to say of it. No `path` means stdin.
fn judge(path: Option<&Path>, config: &Config, signals: &Signals) -> Result<Exit, Error> {
    let file = path.map(|path| path.to_string_lossy().into_owned());
    let (reports, mut exit) = match read(path, config, signals) {
        Ok(read) => read,
        Err(cause) => return Err(Error::Read { file, cause }),
    };
    let mut present = |mut report: Report| {
        report.file.clone_from(&file);
        let verdict = config.gates.judge(&report);
        let of_writing = output::present(&config.style, &report, &verdict);
        exit = exit.max(verdict.exit).max(of_writing);
    };
    if config.style.each_session {
        reports.each().for_each(present);
    } else {
        present(reports.merged());
    }
    Ok(exit)
}

/// Also gives the status of the live outputs, which is `Ok` unless a write failed.
fn read(
    path: Option<&Path>,
    config: &Config,
    signals: &Signals,
) -> Result<(Reports, Exit), ReadError> {
    let mut live = Live::start(&config.style);
    let file = match path {
        Some(path) if path != Path::new("-") => wait::open(path, config.idle_timeout)?,
        _ => wait::unbuffered_stdin()?,
    };
    let mut input = signals.limit(file, config.idle_timeout)?;
    let mut sessions = Sessions::new(config.extras.clone());
    let no_events = stream::read(&mut input, config.detail, |event| {
        let seen = sessions.observe(event);
        live.observe(event, &seen);
    })?;
    let exit = live.finish(&sessions);
    Ok((Reports::of(sessions, no_events, input.timed_out), exit))
}
