//! Takes each input through the stages.
//!
//! Saved files are read and judged side by side, but each is printed in its turn, on one thread.

use std::path::Path;

use crate::cli::Config;
use crate::common::read_ahead;
use crate::error::Error;
use crate::output::{Live, Printer};
use crate::report::{Report, Reports};
use crate::run::Sessions;
use crate::stream::{self, ReadError};
use crate::sys::wait::{self, Signals};
use crate::verdict::{Exit, Verdict};

const STDIN: &str = "-";

type Judged = (Report, Verdict);

pub fn run(config: &Config) -> Result<Exit, Error> {
    let signals = Signals::watch().map_err(Error::Signals)?;
    let filter = Filter { config, signals };
    let mut printer = Printer::new(&config.style);
    let mut exit = Exit::Ok;
    let mut conclude = |path: Option<&Path>, read_ahead: Option<Result<Vec<Judged>, ReadError>>| {
        let outcome = match read_ahead {
            Some(reports) => reports.map(|reports| present(&mut printer, reports)),
            None => filter.read_and_present(path, &mut printer),
        };
        // A file that cannot be read does not stop the rest.
        exit = exit.max(outcome.unwrap_or_else(|cause| printer.unreadable(name_of(path), cause)));
        filter.signals.reraise_after(|| _ = printer.finish());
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
    Ok(exit.max(printer.finish()))
}

/// Reads each input and prints its verdict. A `path` of None means stdin.
struct Filter<'a> {
    config: &'a Config,
    signals: Signals,
}

impl Filter<'_> {
    /// Reads a file on another thread, before its turn. It declines a pipe, whose writer may be
    /// waiting for the inputs before it.
    fn read_ahead(&self, path: &Path) -> Option<Result<Vec<Judged>, ReadError>> {
        if path == STDIN || !path.is_file() {
            return None;
        }
        let read = self.read(Some(path), Live::default());
        Some(read.map(|(reports, _)| self.judge(Some(path), reports).collect()))
    }

    fn read_and_present(
        &self,
        path: Option<&Path>,
        printer: &mut Printer,
    ) -> Result<Exit, ReadError> {
        let (reports, of_live) = self.read(path, Live::start(&self.config.style))?;
        Ok(present(printer, self.judge(path, reports)).max(of_live))
    }

    /// Reads one input. It also returns the status of the live outputs, which is `Ok` unless a
    /// write failed.
    fn read(&self, path: Option<&Path>, mut live: Live) -> Result<(Reports, Exit), ReadError> {
        let config = self.config;
        let file = match path {
            Some(path) if path != STDIN => wait::open(path, config.idle_timeout)?,
            _ => wait::unbuffered_stdin()?,
        };
        let mut input = self.signals.limit(file, config.idle_timeout)?;
        let mut sessions = Sessions::new(config.retention.clone());
        let no_events = stream::read(&mut input, config.detail, |event| {
            let routed = sessions.observe(event);
            live.observe(event, &routed);
        })?;
        let exit = live.finish(&sessions);
        Ok((
            Reports::of(
                sessions,
                no_events,
                input.timed_out,
                config.style.accepted.clone(),
            ),
            exit,
        ))
    }

    fn judge(&self, path: Option<&Path>, reports: Reports) -> impl Iterator<Item = Judged> {
        let chosen: Box<dyn Iterator<Item = Report>> = if self.config.style.each_session {
            Box::new(reports.each())
        } else {
            Box::new(std::iter::once(reports.merged()))
        };
        chosen.map(move |mut report| {
            report.file = name_of(path);
            let verdict = self.config.gates.judge(&report);
            (report, verdict)
        })
    }
}

fn present(printer: &mut Printer, reports: impl IntoIterator<Item = Judged>) -> Exit {
    let mut exit = Exit::Ok;
    for (report, verdict) in reports {
        exit = exit
            .max(verdict.exit)
            .max(printer.report(&report, &verdict));
    }
    exit
}

fn name_of(path: Option<&Path>) -> Option<String> {
    Some(path?.to_string_lossy().into_owned())
}
