//! `--text`: all that the model says on the main thread, as it arrives.

use std::collections::HashMap;

use crate::claude::event::Body;
use crate::output::stdout;
use crate::run::{Boundaries, Piece};
use crate::verdict::exit::Exit;

#[derive(Default)]
pub struct Text {
    /// By session.
    boundaries: HashMap<usize, Boundaries>,
    writer: Writer,
}

#[derive(Default)]
struct Writer {
    /// The session whose text has no newline yet, because its reply may go on.
    unended: Option<usize>,
    failed: bool,
}

impl Text {
    pub fn observe(&mut self, body: &Body, session: usize) {
        self.boundaries
            .entry(session)
            .or_default()
            .split(body, |piece| match piece {
                Piece::Text(text) => self.writer.say(text, session),
                Piece::End => self.writer.end_line_if(|speaker| speaker == session),
            });
        if let Body::Result(_) = body {
            self.writer.end_line_if(|speaker| speaker == session);
        }
    }

    pub fn finish(mut self) -> Exit {
        self.writer.end_line_if(|_| true);
        if self.writer.failed {
            Exit::Trouble
        } else {
            Exit::Ok
        }
    }
}

impl Writer {
    fn say(&mut self, text: &str, session: usize) {
        self.end_line_if(|speaker| speaker != session);
        self.write(text);
        self.unended = (!text.ends_with('\n')).then_some(session);
    }

    fn end_line_if(&mut self, is_done: impl FnOnce(usize) -> bool) {
        if self.unended.take_if(|speaker| is_done(*speaker)).is_some() {
            self.write("\n");
        }
    }

    fn write(&mut self, text: &str) {
        self.failed =
            self.failed || stdout::print(|out| out.write_all(text.as_bytes())) != Exit::Ok;
    }
}
