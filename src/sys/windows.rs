//! Where there are no Unix signals and no `poll`, an interrupt ends the process at once, and a read cannot time out.

use std::fs::File;
use std::io::{self, Read};
use std::os::windows::io::AsHandle;
use std::path::Path;
use std::time::Duration;

pub struct Signals;

impl Signals {
    pub fn watch() -> io::Result<Self> {
        Ok(Self)
    }

    pub fn limit(&self, file: File, idle: Option<Duration>) -> Limited {
        Limited {
            file,
            idle,
            timed_out: false,
        }
    }

    pub fn reraise(&self) {}
}

pub fn open(path: &Path, _idle: Option<Duration>) -> io::Result<File> {
    File::open(path)
}

pub fn unbuffered_stdin() -> io::Result<File> {
    io::stdin().as_handle().try_clone_to_owned().map(File::from)
}

pub struct Limited {
    file: File,
    idle: Option<Duration>,
    pub timed_out: bool,
}

impl Read for Limited {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.idle {
            Some(_) => Err(io::Error::new(
                io::ErrorKind::Unsupported,
                "--idle-timeout needs Unix",
            )),
            None => self.file.read(buffer),
        }
    }
}
