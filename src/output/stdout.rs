//! Writes to stdout: exactly in a pipe or file, escaped on a terminal.

use std::io::{self, BufWriter, ErrorKind, Write};

use super::diagnostic;
use crate::error::Error;
use crate::output::escape;
use crate::sys::blocking::Blocking;
use crate::sys::terminal::{Stream, is_terminal};
use crate::verdict::Exit;

/// Prints `text`, with a newline added if it is not empty and lacks one.
pub fn line(text: &str) -> Exit {
    print(|out| {
        out.write_all(text.as_bytes())?;
        if text.is_empty() || text.ends_with('\n') {
            Ok(())
        } else {
            out.write_all(b"\n")
        }
    })
}

/// Prints what `write` writes, which must be whole characters in each call.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Exit {
    let mut out = BufWriter::new(Blocking(io::stdout().lock()));
    let written = if is_terminal(Stream::Stdout) {
        write(&mut Escaping(&mut out))
    } else {
        write(&mut out)
    };
    match written.and_then(|()| out.flush()) {
        // A reader that went away has had all it wanted, so the verdict stands.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            diagnostic::trouble(Error::Write(error))
        }
        _ => Exit::Ok,
    }
}

struct Escaping<W>(W);

impl<W: Write> Write for Escaping<W> {
    fn write(&mut self, text: &[u8]) -> io::Result<usize> {
        self.0
            .write_all(escape::for_terminal(&String::from_utf8_lossy(text)).as_bytes())?;
        Ok(text.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
