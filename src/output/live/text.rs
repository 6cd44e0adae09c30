//! `--text`: all that the model says on the main thread, as it arrives.

use crate::claude::event::Body;
use crate::output::stdout;
use crate::run::{ReplyPiece, RoutedEvent};
use crate::verdict::Exit;

#[derive(Default)]
pub struct ReplyPrinter {
    /// The session whose text has no newline yet, because its reply may go on.
    unended: Option<usize>,
    /// Lines of stderr come between the blocks, and must not be joined to one.
    ends_each_block: bool,
    write_failed: bool,
}

impl ReplyPrinter {
    pub fn new(ends_each_block: bool) -> Self {
        Self {
            ends_each_block,
            ..Self::default()
        }
    }

    pub fn observe(&mut self, body: &Body, routed: &RoutedEvent) {
        for piece in &routed.observation.reply_pieces {
            match piece {
                ReplyPiece::Text(text) => self.say(text, routed.position),
                ReplyPiece::EndOfReply => self.end_reply_of(routed.position),
            }
        }
        if let Body::Result(_) = body {
            self.end_reply_of(routed.position);
        }
    }

    pub fn finish(mut self) -> Exit {
        self.end_line();
        if self.write_failed {
            Exit::Trouble
        } else {
            Exit::Ok
        }
    }

    fn say(&mut self, text: &str, session: usize) {
        // Two sessions never share a line.
        if self.unended != Some(session) {
            self.end_line();
        }
        self.write(text);
        self.unended = if text.ends_with('\n') {
            None
        } else {
            Some(session)
        };
        if self.ends_each_block {
            self.end_line();
        }
    }

    fn end_reply_of(&mut self, session: usize) {
        if self.unended == Some(session) {
            self.end_line();
        }
    }

    fn end_line(&mut self) {
        if self.unended.take().is_some() {
            self.write("\n");
        }
    }

    /// Writes `text` to stdout, and reports only the first failure.
    fn write(&mut self, text: &str) {
        if !self.write_failed {
            self.write_failed = stdout::print(|out| out.write_all(text.as_bytes())) != Exit::Ok;
        }
    }
}
