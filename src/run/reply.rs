//! The model's replies on the main thread. A result often holds only a part of the last one.

use std::rc::Rc;

use crate::claude::event::{Block, Body, Shared};
use crate::claude::phrases;

pub enum Piece<'a> {
    Text(&'a Shared),
    /// The text so far is a whole reply.
    End,
}

/// Finds where one reply ends and the next begins.
#[derive(Default)]
pub struct Boundaries {
    message_id: String,
    /// The next message carries on with the same reply.
    continues: bool,
}

impl Boundaries {
    pub fn split(&mut self, body: &Body, mut take: impl FnMut(Piece)) {
        match body {
            Body::Assistant(message) if message.child.is_some() => {}
            Body::Assistant(message) if !message.synthetic => {
                if !std::mem::take(&mut self.continues)
                    && message.message_id != Some(&self.message_id)
                {
                    take(Piece::End);
                }
                message
                    .message_id
                    .unwrap_or_default()
                    .clone_into(&mut self.message_id);
                for block in &message.blocks {
                    take(if let Block::Text(text) = block {
                        Piece::Text(text)
                    } else {
                        Piece::End
                    });
                }
            }
            Body::Assistant(_) | Body::Init(_) => take(Piece::End),
            Body::User(user) if user.synthetic && user.child.is_none() => {
                self.continues |= phrases::is_continuation(user.text);
                if phrases::is_stop_hook_feedback(user.text) {
                    take(Piece::End);
                }
            }
            _ => {}
        }
    }
}

#[derive(Default)]
pub struct Reply {
    boundaries: Boundaries,
    /// The blocks of the latest reply that had text.
    blocks: Vec<Shared>,
    has_ended: bool,
}

impl Reply {
    pub fn observe(&mut self, body: &Body) {
        self.boundaries.split(body, |piece| match piece {
            Piece::End => self.has_ended = true,
            Piece::Text(text) => {
                if std::mem::take(&mut self.has_ended) {
                    self.blocks.clear();
                }
                self.blocks.push(Rc::clone(text));
            }
        });
    }

    /// A result's `text`, or the reply if `text` is only a part of it.
    pub fn answer(&self, text: &Shared) -> Shared {
        if self.has_ended {
            return Rc::clone(text);
        }
        match self.last_with_text() {
            // Where they are equal, this keeps one copy and not two.
            Some(reply) if reply == *text || is_proper_part(text, &reply) => reply,
            _ => Rc::clone(text),
        }
    }

    pub fn last_with_text(&self) -> Option<Shared> {
        (!self.blocks.is_empty()).then(|| join(&self.blocks))
    }
}

fn join(blocks: &[Shared]) -> Shared {
    match blocks {
        [only] => Rc::clone(only),
        _ => Rc::new(blocks.iter().map(|block| block.as_str()).collect()),
    }
}

/// The CLI trims a reply and puts blank lines between its blocks, so texts are compared without white space.
fn visible(text: &str) -> impl Iterator<Item = &str> {
    text.split_whitespace()
}

fn is_proper_part(part: &str, whole: &str) -> bool {
    let [part, whole] = [part, whole].map(|text| String::from_iter(visible(text)));
    part.len() < whole.len() && whole.contains(&part)
}

pub fn says_the_same(text: &str, blocks: &[Shared]) -> bool {
    let in_blocks = blocks.iter().flat_map(|block| visible(block));
    visible(text)
        .flat_map(str::bytes)
        .eq(in_blocks.flat_map(str::bytes))
}
