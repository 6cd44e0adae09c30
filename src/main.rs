//! Prints the final answer of a headless Claude Code run, and exits nonzero when it cannot be trusted.
//!
//! Data flows one way: `stream` turns bytes into events, `run` turns those into a `report` for each session,
//! `gate` turns a report into a `verdict`, and `output` writes it. No stage asks a later one anything.

mod claude;
mod cli;
mod error;
mod output;
mod report;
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

use std::path::Path;
use std::process::ExitCode;

use cli::{Config, Request};
use error::Error;
use output::{Live, diagnostic, stdout};
use run::{Reports, Sessions};
use stream::ReadError;
use sys::wait::{self, Signals};
use verdict::exit::Exit;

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
        exit = exit.max(judge(path, config, &signals).unwrap_or_else(diagnostic::trouble));
        signals.reraise();
    }
    Ok(exit)
}

fn judge(path: Option<&Path>, config: &Config, signals: &Signals) -> Result<Exit, Error> {
    let file = path.map(|path| path.to_string_lossy().into_owned());
    let mut live = Live::start(&config.style);
    let reports = read(path, config, signals, &mut live).map_err(|cause| Error::Read {
        file: file.clone(),
        cause,
    })?;
    let mut exit = live.finish(&reports.each);
    for mut report in if config.style.each_session {
        reports.each
    } else {
        vec![reports.merged()]
    } {
        report.file.clone_from(&file);
        let verdict = config.gates.judge(&report);
        exit = exit
            .max(verdict.exit)
            .max(output::present(&config.style, &report, &verdict));
    }
    Ok(exit)
}

fn read(
    path: Option<&Path>,
    config: &Config,
    signals: &Signals,
    live: &mut Live,
) -> Result<Reports, ReadError> {
    let file = match path.filter(|path| *path != Path::new("-")) {
        Some(path) => wait::open(path, config.idle_timeout)?,
        None => wait::unbuffered_stdin()?,
    };
    let mut input = signals.limit(file, config.idle_timeout);
    let mut sessions = Sessions::default();
    let no_events = stream::read(&mut input, |event| {
        let (position, session) = sessions.observe(event);
        live.observe(event, position, session);
    })?;
    let mut reports = sessions.finish(no_events);
    reports.last_mut().timed_out = input.timed_out;
    Ok(reports)
}
