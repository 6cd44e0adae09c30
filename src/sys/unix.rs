//! When to stop waiting for input.
//!
//! SIGINT, SIGTERM and SIGHUP end the input, not the process, so that no answer is lost. So does
//! `--idle-timeout`.

use std::fs::File;
use std::io::{self, PipeReader, Read};
use std::os::fd::AsFd;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::OFlags;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::low_level::emulate_default_handler;

/// How long reading goes on after a signal. `claude` writes its last events as it dies of the same
/// one.
const TIME_TO_READ: Duration = Duration::from_secs(2);

/// How long printing may take after a signal. A stdout that nobody drains must not keep the process
/// alive.
const TIME_TO_PRINT: Duration = Duration::from_secs(3);

pub struct Signals {
    /// The number of the signal that has arrived, or 0.
    received: Arc<AtomicUsize>,
    /// A pipe that reaches its end when the time to read after a signal is up.
    deadline: PipeReader,
}

impl Signals {
    pub fn watch() -> io::Result<Self> {
        let ignored = ignored_signals().unwrap_or(0);
        let is_watched = |signal: &i32| ignored & (1 << (signal - 1)) == 0;
        let watched: Vec<_> = [SIGHUP, SIGINT, SIGTERM]
            .into_iter()
            .filter(is_watched)
            .collect();
        let received = Arc::new(AtomicUsize::new(0));
        let mut arrivals = signal_hook::iterator::Signals::new(&watched)?;
        for signal in watched {
            signal_hook::flag::register_usize(signal, Arc::clone(&received), signal as usize)?;
        }
        let (deadline, time_left) = io::pipe()?;
        thread::Builder::new().spawn(move || {
            if let Some(signal) = arrivals.forever().next() {
                thread::sleep(TIME_TO_READ);
                drop(time_left);
                thread::sleep(TIME_TO_PRINT);
                end_by(signal);
            }
        })?;
        Ok(Self { received, deadline })
    }

    /// Reads `file` until its end, until the time after a signal is up, or until it has been silent
    /// for `idle`.
    pub fn limit(&self, file: File, idle: Option<Duration>) -> io::Result<TimeLimitedReader<'_>> {
        let idle = idle.and_then(|idle| idle.try_into().ok());
        Ok(TimeLimitedReader {
            file,
            deadline: &self.deadline,
            idle,
            timed_out: false,
        })
    }

    /// If a signal has arrived, calls `finish` and then ends the process by that signal.
    pub fn reraise_after(&self, finish: impl FnOnce()) {
        if let signal @ 1.. = self.received.load(Ordering::SeqCst) {
            finish();
            end_by(signal as i32);
        }
    }
}

fn end_by(signal: i32) -> ! {
    // The kernel lets no signal end a container's first process, not even the abort that would
    // follow.
    if std::process::id() != 1 {
        let _ = emulate_default_handler(signal);
    }
    std::process::exit(128 + signal)
}

/// Returns the mask of signals that `nohup` or a shell's `&` set to be ignored. Only Linux gives
/// that without `unsafe`.
fn ignored_signals() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let mask = status
        .lines()
        .find_map(|line| line.strip_prefix("SigIgn:"))?;
    u64::from_str_radix(mask.trim(), 16).ok()
}

/// Opens an input file. Opening a named pipe waits for a writer, so with an idle limit that wait is
/// left to the first read.
pub fn open(path: &Path, idle: Option<Duration>) -> io::Result<File> {
    let flags = if idle.is_some() {
        OFlags::NONBLOCK
    } else {
        OFlags::empty()
    };
    File::options()
        .read(true)
        .custom_flags(flags.bits() as i32)
        .open(path)
}

/// Returns stdin as a file. `io::Stdin` has a buffer, whose contents a wait for more input would
/// not see.
pub fn unbuffered_stdin() -> io::Result<File> {
    io::stdin().as_fd().try_clone_to_owned().map(File::from)
}

pub struct TimeLimitedReader<'a> {
    file: File,
    deadline: &'a PipeReader,
    idle: Option<Timespec>,
    pub timed_out: bool,
}

impl Read for TimeLimitedReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.timed_out {
            return Ok(0);
        }
        let mut sources = [
            PollFd::new(self.deadline, PollFlags::IN),
            PollFd::new(&self.file, PollFlags::IN),
        ];
        let ready = rustix::io::retry_on_intr(|| poll(&mut sources, self.idle.as_ref()))?;
        self.timed_out = ready == 0;
        let is_past_deadline = !sources[0].revents().is_empty();
        if self.timed_out || is_past_deadline {
            return Ok(0);
        }
        (&self.file).read(buffer)
    }
}
