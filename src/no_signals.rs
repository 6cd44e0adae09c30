//! Where there are no Unix signals, an interrupt ends the process at once.

use std::fs::File;
use std::io;

pub struct Signals;

impl Signals {
    pub fn watch() -> io::Result<Self> {
        Ok(Self)
    }

    pub fn limit(&self, file: File) -> File {
        file
    }

    pub fn reraise(&self) {}
}
