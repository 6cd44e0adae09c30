//! When to stop waiting for input. There are no Unix signals, so an interrupt ends the process at
//! once.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::os::windows::io::AsHandle;
use std::path::Path;
use std::time::Duration;

use super::timed_reader::TimedReader;

pub struct Signals;

impl Signals {
    pub fn watch() -> io::Result<Self> {
        Ok(Self)
    }

    /// Reads `file` until its end, or until it has been silent for `idle`.
    pub fn limit(&self, file: File, idle: Option<Duration>) -> io::Result<TimeLimitedReader> {
        let source: Box<dyn Read> = match idle {
            Some(idle) => Box::new(TimedReader::new(file, idle)?),
            None => Box::new(file),
        };
        Ok(TimeLimitedReader {
            source,
            timed_out: false,
        })
    }

    pub fn reraise_after(&self, _finish: impl FnOnce()) {}
}

pub fn open(path: &Path, _idle: Option<Duration>) -> io::Result<File> {
    File::open(path)
}

pub fn unbuffered_stdin() -> io::Result<File> {
    io::stdin().as_handle().try_clone_to_owned().map(File::from)
}

pub struct TimeLimitedReader {
    source: Box<dyn Read>,
    pub timed_out: bool,
}

impl Read for TimeLimitedReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.timed_out {
            return Ok(0);
        }
        match self.source.read(buffer) {
            // An error of the system's own, as from a network drive, is no silence.
            Err(error) if error.kind() == ErrorKind::TimedOut && error.raw_os_error().is_none() => {
                self.timed_out = true;
                Ok(0)
            }
            outcome => outcome,
        }
    }
}
