//! Prints the final answer of a headless Claude Code run, and exits nonzero when it cannot be trusted.
//!
//! Data flows one way: `stream` turns bytes into events, `run` turns those into a `report`, `gate`
//! turns that into a verdict, and `output` writes it.

mod cli;
mod escape;
mod exit;
mod gate;
mod input;
mod json;
mod output;
mod report;
mod run;
#[cfg_attr(not(unix), path = "no_signals.rs")]
mod signals;
mod stream;
mod terminal;
mod warning;

#[cfg(test)]
#[path = "../tests/properties/mod.rs"]
mod properties;

use std::path::Path;
use std::process::ExitCode;

use cli::{Config, Request};
use exit::Exit;
use output::{diagnostic, stdout};
use signals::Signals;

fn main() -> ExitCode {
    let outcome = cli::parse().and_then(|request| match request {
        Request::Print(text) => Ok(stdout::line(&text)),
        Request::Filter(config) => filter(&config),
    });
    outcome.unwrap_or_else(trouble).code().into()
}

fn filter(config: &Config) -> Result<Exit, String> {
    let signals = Signals::watch().map_err(|error| format!("cannot watch for signals: {error}"))?;
    let mut paths: Vec<_> = config.files.iter().map(|path| Some(path.as_path())).collect();
    if paths.is_empty() {
        paths.push(None);
    }
    let mut exit = Exit::Ok;
    for path in paths {
        exit = exit.max(judge(path, config, &signals).unwrap_or_else(trouble));
        signals.reraise();
    }
    Ok(exit)
}

fn judge(path: Option<&Path>, config: &Config, signals: &Signals) -> Result<Exit, String> {
    let name = path.map(Path::to_string_lossy);
    let reading = input::read(path, config, signals)
        .map_err(|error| format!("cannot read {}: {error}", name.as_deref().unwrap_or("stdin")))?;
    let verdict = config.gates.judge(&reading.report);
    Ok(verdict.exit.max(output::present(config, name.as_deref(), &reading, &verdict)))
}

fn trouble(message: String) -> Exit {
    diagnostic::error(&message);
    Exit::Trouble
}
