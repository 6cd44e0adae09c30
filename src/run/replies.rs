//! What was said on the main thread, and where one reply ends and the next begins.

use std::rc::Rc;

use crate::claude::event::{Assistant, Block, Body, User};
use crate::claude::turn_end::TurnEnd;
use crate::claude::{SharedText, phrases};

/// What an event adds to the model's replies.
pub enum Speech {
    Text(SharedText),
    /// The text so far is a whole reply.
    EndOfReply,
}

#[derive(Default)]
pub struct Replies {
    /// The blocks of the latest reply that had text.
    latest: Vec<SharedText>,
    /// Further text would belong to a new reply.
    has_ended: bool,
    /// Of the model's latest message.
    message_id: String,
    /// The CLI asked the model to carry on with a reply that was cut.
    awaits_continuation: bool,
    last_text_message: TextMessage,
}

/// The newest turn's latest message that had text. Unlike a reply, it may be the CLI's own.
#[derive(Default)]
struct TextMessage {
    id: String,
    blocks: Vec<SharedText>,
}

impl Replies {
    pub fn observe(&mut self, body: &Body, speech: &mut Vec<Speech>) {
        match body {
            Body::Init(_) => {
                self.end_reply(speech);
                self.last_text_message = TextMessage::default();
            }
            Body::Assistant(message) if message.is_main_thread() => {
                self.last_text_message.observe(message);
                if message.synthetic {
                    self.end_reply(speech);
                } else {
                    self.observe_model(message, speech);
                }
            }
            Body::User(user) if user.is_main_thread() && user.synthetic => {
                self.observe_cli(user, speech);
            }
            _ => {}
        }
    }

    fn observe_model(&mut self, message: &Assistant, speech: &mut Vec<Speech>) {
        let is_new_message = message.message_id != Some(&self.message_id);
        if is_new_message && !self.awaits_continuation {
            self.end_reply(speech);
        }
        self.awaits_continuation = false;
        message
            .message_id
            .unwrap_or_default()
            .clone_into(&mut self.message_id);
        for block in &message.blocks {
            match block {
                Block::Text(text) => self.add_text(text, speech),
                Block::Call(_) => self.end_reply(speech),
            }
        }
    }

    /// The CLI speaks in the user's place when it wants more of the model.
    fn observe_cli(&mut self, user: &User, speech: &mut Vec<Speech>) {
        if phrases::is_continuation(user.text) {
            self.awaits_continuation = true;
        }
        if phrases::is_stop_hook_feedback(user.text) {
            self.end_reply(speech);
        }
    }

    fn add_text(&mut self, text: &SharedText, speech: &mut Vec<Speech>) {
        if self.has_ended {
            self.latest.clear();
            self.has_ended = false;
        }
        self.latest.push(Rc::clone(text));
        speech.push(Speech::Text(Rc::clone(text)));
    }

    fn end_reply(&mut self, speech: &mut Vec<Speech>) {
        self.has_ended = true;
        speech.push(Speech::EndOfReply);
    }

    /// The model's last reply that had text, in any turn.
    pub fn latest(&self) -> Option<SharedText> {
        match &self.latest[..] {
            [] => None,
            [only] => Some(Rc::clone(only)),
            blocks => Some(Rc::new(blocks.iter().map(|block| block.as_str()).collect())),
        }
    }

    /// The latest reply, if the conversation ends with it.
    pub fn closing(&self) -> Option<SharedText> {
        if self.has_ended {
            return None;
        }
        self.latest()
    }

    /// Whether `result` holds what the newest turn ended with, and so is that turn's own.
    pub fn end_in(&self, result: &TurnEnd) -> bool {
        let message = &self.last_text_message.blocks[..];
        let Some(last_block) = message.last() else {
            return result.structured_output.is_some();
        };
        says_the_same(&result.text, std::slice::from_ref(last_block))
            || says_the_same(&result.text, message)
    }

    /// A result mostly repeats the last block of the reply, which may be large.
    pub fn one_copy_of(&self, text: &SharedText) -> SharedText {
        match self.latest.last() {
            Some(block) if block == text => Rc::clone(block),
            _ => Rc::clone(text),
        }
    }
}

impl TextMessage {
    fn observe(&mut self, message: &Assistant) {
        let mut is_new = message.message_id != Some(&self.id);
        for block in &message.blocks {
            let Block::Text(text) = block else { continue };
            if is_new {
                message
                    .message_id
                    .unwrap_or_default()
                    .clone_into(&mut self.id);
                self.blocks.clear();
                is_new = false;
            }
            self.blocks.push(Rc::clone(text));
        }
    }
}

/// The CLI trims a reply and puts blank lines between its blocks, so white space is left aside.
fn says_the_same(text: &str, blocks: &[SharedText]) -> bool {
    let in_text = text.split_whitespace();
    let in_blocks = blocks.iter().flat_map(|block| block.split_whitespace());
    in_text
        .flat_map(str::bytes)
        .eq(in_blocks.flat_map(str::bytes))
}
