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
//! `filter` wires them together, and no stage imports a later one. `claude` is the vocabulary that
//! they share, `common` their small tools, and `sys` the platform. `verdict` asks `audit` about
//! the gates on tool calls, and the rest can be read without opening that folder.
//!
//! `run/mod.rs` explains sessions, turns and tasks, and is the place to start.

mod audit;
mod claude;
mod cli;
mod common;
mod error;
mod filter;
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
#[cfg(test)]
#[path = "../tests/support/unit.rs"]
mod unit;

use std::process::ExitCode;

use cli::Request;
use output::{diagnostic, stdout};

fn main() -> ExitCode {
    let outcome = cli::parse().and_then(|request| match request {
        Request::Print(text) => Ok(stdout::line(&text)),
        Request::Filter(config) => filter::run(&config),
    });
    outcome.unwrap_or_else(diagnostic::trouble).code().into()
}
