//! Assistant lines that wait to be decoded, and are dropped once later ones make them irrelevant.

use std::collections::VecDeque;

use super::REMEMBERED_CALLS;

/// Past this many bytes, the oldest line has to be decoded to make room.
pub const CAPACITY: usize = 512 << 10;

/// A reply that matters only as the latest text, or for the name of a recent tool call.
pub struct Reply {
    pub line: Vec<u8>,
    /// These two are set only when certain, since they let older lines be dropped.
    pub has_main_text: bool,
    pub has_call: bool,
}

#[derive(Default)]
pub struct Deferred {
    replies: VecDeque<Reply>,
    /// Totals over `replies`.
    bytes: usize,
    texts: usize,
    calls: usize,
}

impl Deferred {
    pub fn push(&mut self, reply: Reply) {
        self.bytes += reply.line.len();
        self.texts += usize::from(reply.has_main_text);
        self.calls += usize::from(reply.has_call);
        self.replies.push_back(reply);
        while self.oldest_is_superseded() {
            self.pop();
        }
    }

    /// The oldest line.
    pub fn pop(&mut self) -> Option<Vec<u8>> {
        let oldest = self.replies.pop_front()?;
        self.bytes -= oldest.line.len();
        self.texts -= usize::from(oldest.has_main_text);
        self.calls -= usize::from(oldest.has_call);
        Some(oldest.line)
    }

    pub fn pop_if_full(&mut self) -> Option<Vec<u8>> {
        (self.bytes > CAPACITY).then(|| self.pop())?
    }

    fn oldest_is_superseded(&self) -> bool {
        self.replies.front().is_some_and(|oldest| {
            self.texts > usize::from(oldest.has_main_text)
                && self.calls >= REMEMBERED_CALLS + usize::from(oldest.has_call)
        })
    }
}
