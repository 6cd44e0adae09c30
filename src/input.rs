//! Opens one input and reads it into a report.

use std::fs::File;
use std::io;
use std::path::Path;

use crate::cli::{Config, Output};
use crate::output::progress::Progress;
use crate::report::Report;
use crate::run::Run;
use crate::signals::Signals;
use crate::stream::event::{Body, Event};
use crate::stream::{self, Observer};

pub struct Reading {
    pub report: Report,
    /// As compact JSON; kept for `--event` alone.
    pub last_result: Option<String>,
}

pub fn read(path: Option<&Path>, config: &Config, signals: &Signals) -> io::Result<Reading> {
    let file = match path.filter(|path| *path != Path::new("-")) {
        Some(path) => File::open(path)?,
        None => unbuffered_stdin()?,
    };
    let progress = Progress::start(config.progress);
    let shows_every_event = match progress {
        None => false,
        Some(Progress::Plain(_)) => true,
        // A saved run goes by too fast to watch.
        Some(Progress::Live(_)) => !file.metadata().is_ok_and(|metadata| metadata.is_file()),
    };
    let keeps_result = config.output == Output::Event;
    let mut watcher = Watcher { run: Run::default(), progress, shows_every_event, keeps_result, last_result: None };
    stream::read(signals.limit(file), &mut watcher)?;
    Ok(Reading { report: watcher.run.finish(), last_result: watcher.last_result })
}

/// `io::Stdin` has a buffer, whose contents a wait for more input would not see.
fn unbuffered_stdin() -> io::Result<File> {
    #[cfg(unix)]
    let stdin = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned();
    #[cfg(windows)]
    let stdin = std::os::windows::io::AsHandle::as_handle(&io::stdin()).try_clone_to_owned();
    stdin.map(File::from)
}

struct Watcher {
    run: Run,
    progress: Option<Progress>,
    shows_every_event: bool,
    keeps_result: bool,
    last_result: Option<String>,
}

impl Observer for Watcher {
    fn observe(&mut self, event: Event) {
        let result = matches!(event.body, Body::Result(_)).then_some(event.json);
        if let Some(progress) = &mut self.progress {
            progress.observe(&event.body);
        }
        self.run.observe(event);
        if let Some(progress) = &mut self.progress {
            progress.show_totals(&self.run);
        }
        if self.keeps_result
            && let Some(result) = result
        {
            self.last_result = Some(result.compact());
        }
    }

    fn needs_every_event(&self) -> bool {
        self.shows_every_event || self.run.needs_every_event()
    }

    fn session_id(&self) -> Option<&str> {
        self.run.session_id()
    }
}
