//! Splits bytes into lines, in one reused buffer.

use std::fmt;
use std::io::{self, Read};

/// The longest line or pretty-printed event.
pub const MAX_EVENT_BYTES: usize = 256 << 20;

/// The size of one read, which is small enough to stay in the processor's cache until it is
/// searched.
const READ_SIZE: usize = 128 << 10;

/// The largest buffer that is kept. The memory of a longer line is given back as soon as it has
/// been read.
const KEPT_SIZE: usize = 4 << 20;

#[derive(Debug)]
pub enum ReadError {
    Io(io::Error),
    OverLimit,
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Io(error) => error.fmt(out),
            Self::OverLimit => {
                write!(
                    out,
                    "a line or event is over the limit of {} MiB; is this the output of claude -p?",
                    MAX_EVENT_BYTES >> 20
                )
            }
        }
    }
}

/// Splits a reader into lines. `start <= searched <= end <= buffer.len()` always holds, and
/// `buffer[start..searched]` has no newline.
pub struct Lines<R> {
    reader: R,
    buffer: Vec<u8>,
    start: usize,
    searched: usize,
    end: usize,
}

impl<R: Read> Lines<R> {
    pub fn new(reader: R) -> Self {
        Self {
            reader,
            buffer: vec![0; READ_SIZE],
            start: 0,
            searched: 0,
            end: 0,
        }
    }

    /// The next line that a newline ends, without its LF or CRLF.
    pub fn next_whole(&mut self) -> Result<Option<&[u8]>, ReadError> {
        if self.start > KEPT_SIZE {
            self.drop_finished_lines();
            self.buffer.truncate(self.end);
            self.buffer.shrink_to_fit();
        }
        loop {
            let newline = memchr::memchr(b'\n', &self.buffer[self.searched..self.end]);
            self.searched = newline.map_or(self.end, |at| self.searched + at);
            let has_return = self.buffer[self.start..self.searched].ends_with(b"\r");
            let line = self.start..self.searched - usize::from(has_return);
            if line.len() > MAX_EVENT_BYTES {
                return Err(ReadError::OverLimit);
            }
            if newline.is_some() {
                self.searched += 1;
                self.start = self.searched;
                return Ok(Some(&self.buffer[line]));
            }
            if self.fill()? == 0 {
                return Ok(None);
            }
        }
    }

    /// What follows the last newline, once `next_whole` has found no more.
    pub fn remainder(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    fn drop_finished_lines(&mut self) {
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
            self.searched -= self.start;
            self.end -= self.start;
            self.start = 0;
        }
    }

    fn fill(&mut self) -> io::Result<usize> {
        self.drop_finished_lines();
        if self.buffer.len() - self.end < READ_SIZE / 2 {
            self.buffer.resize(self.end + READ_SIZE, 0);
        }
        let room = self.end..self.buffer.len().min(self.end + READ_SIZE);
        let length = self.reader.read(&mut self.buffer[room])?;
        self.end += length;
        Ok(length)
    }
}
