//! Waits for a slow reader. Another process, often Node, may have made a shared pipe non-blocking.

use std::io::{self, ErrorKind, Write};
use std::thread;
use std::time::Duration;

const PAUSE: Duration = Duration::from_millis(2);

/// A writer that waits when its pipe is full, even if the pipe is non-blocking.
pub struct Blocking<W>(pub W);

impl<W: Write> Write for Blocking<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        until_ready(|| self.0.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        until_ready(|| self.0.flush())
    }
}

fn until_ready<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    loop {
        match attempt() {
            Err(error) if error.kind() == ErrorKind::WouldBlock => thread::sleep(PAUSE),
            outcome => return outcome,
        }
    }
}
