//! Takes each input through the stages.
//!
//! Saved files are read side by side, but each is judged and printed in its turn, on one thread.

use std::path::Path;

use crate::cli::Config;
use crate::common::read_ahead;
use crate::error::Error;
use crate::output::{self, Live, diagnostic};
use crate::report::{Report, Reports};
use crate::run::Sessions;
use crate::stream::{self, ReadError};
use crate::sys::wait::{self, Signals};
use crate::verdict::Exit;

const STDIN: &str = "-";

pub fn run(config: &Config) -> Result<Exit, Error> {
    let signals = Signals::watch().map_err(Error::Signals)?;
    let filter = Filter { config, signals };
    let mut exit = Exit::Ok;
    let mut conclude = |path: Option<&Path>, read_ahead: Option<Result<Vec<Report>, ReadError>>| {
        let outcome = match read_ahead {
            Some(reports) => reports.map(|reports| filter.present(path, reports)),
            None => filter.read_and_present(path),
        };
        // A file that cannot be read does not stop the rest.
        let unreadable = |cause| {
            diagnostic::trouble(Error::Read {
                file: name_of(path),
                cause,
            })
        };
        exit = exit.max(outcome.unwrap_or_else(unreadable));
        filter.signals.reraise();
    };
    match &config.files[..] {
        [] => conclude(None, None),
        files if files.len() == 1 || config.style.is_live() => {
            files.iter().for_each(|path| conclude(Some(path), None));
        }
        files => read_ahead::each(
            files,
            |path| filter.read_ahead(path),
            |path, read| conclude(Some(path), read),
        ),
    }
    Ok(exit)
}

/// In each method, no `path` means stdin.
struct Filter<'a> {
    config: &'a Config,
    signals: Signals,
}

impl Filter<'_> {
    /// None for a pipe, whose writer may be waiting for the inputs before it.
    fn read_ahead(&self, path: &Path) -> Option<Result<Vec<Report>, ReadError>> {
        if path == STDIN || !path.is_file() {
            return None;
        }
        let read = self.read(Some(path), Live::default());
        Some(read.map(|(reports, _)| self.chosen(reports).collect()))
    }

    fn read_and_present(&self, path: Option<&Path>) -> Result<Exit, ReadError> {
        let (reports, of_live) = self.read(path, Live::start(&self.config.style))?;
        Ok(self.present(path, self.chosen(reports)).max(of_live))
    }

    /// Also gives the status of the live outputs, which is `Ok` unless a write failed.
    fn read(&self, path: Option<&Path>, mut live: Live) -> Result<(Reports, Exit), ReadError> {
        let config = self.config;
        let file = match path {
            Some(path) if path != STDIN => wait::open(path, config.idle_timeout)?,
            _ => wait::unbuffered_stdin()?,
        };
        let mut input = self.signals.limit(file, config.idle_timeout)?;
        let mut sessions = Sessions::new(config.extras.clone());
        let no_events = stream::read(&mut input, config.detail, |event| {
            let seen = sessions.observe(event);
            live.observe(event, &seen);
        })?;
        let exit = live.finish(&sessions);
        Ok((Reports::of(sessions, no_events, input.timed_out), exit))
    }

    fn chosen(&self, reports: Reports) -> Box<dyn Iterator<Item = Report>> {
        if self.config.style.each_session {
            Box::new(reports.each())
        } else {
            Box::new(std::iter::once(reports.merged()))
        }
    }

    fn present(&self, path: Option<&Path>, reports: impl IntoIterator<Item = Report>) -> Exit {
        let mut exit = Exit::Ok;
        for mut report in reports {
            report.file = name_of(path);
            let verdict = self.config.gates.judge(&report);
            let of_writing = output::present(&self.config.style, &report, &verdict);
            exit = exit.max(verdict.exit).max(of_writing);
        }
        exit
    }
}

fn name_of(path: Option<&Path>) -> Option<String> {
    Some(path?.to_string_lossy().into_owned())
}
