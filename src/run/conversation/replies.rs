//! What was said on the main thread, and where one reply ends and the next begins.

use std::sync::Arc;

use super::earlier_texts::EarlierTexts;
use crate::claude::event::{Assistant, Block, Body, Purpose, User};
use crate::claude::turn_result::TurnResult;
use crate::claude::{SharedText, phrases};
use crate::common::json;

const MAX_BLOCKS_BEFORE_CALL: usize = 16;

/// What an event adds to the model's replies.
pub enum ReplyPiece {
    Text(SharedText),
    /// The text so far is a whole reply.
    EndOfReply,
}

#[derive(Default)]
pub struct Replies {
    /// The main thread has had an assistant event.
    pub has_any: bool,
    /// The CLI asked the model to carry on with a reply that was cut off, and the model has not.
    pub awaits_continuation: bool,
    /// A Stop hook objected, and the model has not answered.
    pub awaits_answer_to_hook: bool,
    /// The replies of the newest turn that another followed with no work in between.
    pub displaced: EarlierTexts,
    latest: Reply,
    /// The id of the model's latest message.
    message_id: String,
    last_text_message: TextMessage,
    /// What the newest turn gave to its last `StructuredOutput` call, as JSON.
    given_output: Option<String>,
}

/// The latest reply that had text.
#[derive(Default)]
struct Reply {
    blocks: Vec<SharedText>,
    /// Further text would belong to a new reply.
    has_ended: bool,
    was_continued: bool,
    /// The model gave the reply while it waited for a subagent.
    was_waiting: bool,
    /// The reply is in the newest turn, no work has followed it, and the CLI has not withdrawn it.
    may_be_answer: bool,
}

/// The newest turn's latest message that had text. Unlike a reply, it may be the CLI's own.
#[derive(Default)]
struct TextMessage {
    id: String,
    blocks: Vec<SharedText>,
    /// The current event belongs to another message, whose text will replace this one's.
    is_over: bool,
}

impl Replies {
    pub fn observe(&mut self, body: &Body, is_waiting: bool, reply_pieces: &mut Vec<ReplyPiece>) {
        match body {
            Body::Init(_) => self.begin_turn(reply_pieces),
            Body::Assistant(message) if message.is_main_thread() => {
                self.has_any = true;
                self.awaits_answer_to_hook = false;
                self.last_text_message.expect(message.message_id);
                if message.synthetic {
                    self.observe_synthetic(message, reply_pieces);
                } else {
                    self.observe_model(message, is_waiting, reply_pieces);
                }
            }
            Body::User(user) if user.is_main_thread() => {
                if user.withdraws_draft {
                    self.latest.may_be_answer = false;
                }
                if user.synthetic {
                    self.observe_cli(user, reply_pieces);
                }
            }
            _ => {}
        }
    }

    fn begin_turn(&mut self, reply_pieces: &mut Vec<ReplyPiece>) {
        self.end_reply(reply_pieces);
        self.latest.may_be_answer = false;
        self.awaits_continuation = false;
        self.awaits_answer_to_hook = false;
        self.displaced = EarlierTexts::default();
        self.last_text_message = TextMessage::default();
        self.given_output = None;
    }

    fn observe_synthetic(&mut self, message: &Assistant, reply_pieces: &mut Vec<ReplyPiece>) {
        for block in &message.blocks {
            if let Block::Text(text) = block {
                self.last_text_message.add(message.message_id, text);
            }
        }
        self.end_reply(reply_pieces);
    }

    fn observe_model(
        &mut self,
        message: &Assistant,
        is_waiting: bool,
        reply_pieces: &mut Vec<ReplyPiece>,
    ) {
        let is_new_message = message.message_id != Some(&self.message_id);
        if is_new_message && !self.awaits_continuation {
            self.end_reply(reply_pieces);
        }
        message
            .message_id
            .unwrap_or_default()
            .clone_into(&mut self.message_id);
        for block in &message.blocks {
            match block {
                Block::Text(text) => {
                    let text = self.last_text_message.add(message.message_id, text);
                    self.add_text(&text, reply_pieces);
                    self.latest.was_waiting = is_waiting;
                }
                Block::Call(call) | Block::ServerCall(call) => {
                    self.last_text_message.forget_all_but_the_end();
                    self.end_reply(reply_pieces);
                    if call.purpose != Purpose::Bookkeeping {
                        self.latest.may_be_answer = false;
                    }
                    if let Purpose::GiveOutput(output) = call.purpose {
                        self.given_output = Some(output.into());
                    }
                }
            }
            // Thinking is no block here, so a continuation stays awaited across it.
            self.awaits_continuation = false;
        }
    }

    /// Takes in a message that the CLI wrote in the user's place, as it does when it wants more
    /// from the model.
    fn observe_cli(&mut self, user: &User, reply_pieces: &mut Vec<ReplyPiece>) {
        if phrases::is_continuation(user.text) {
            self.awaits_continuation = true;
        }
        if phrases::is_stop_hook_feedback(user.text) {
            self.awaits_answer_to_hook = true;
            self.end_reply(reply_pieces);
            self.displace_latest();
        }
    }

    fn add_text(&mut self, text: &SharedText, reply_pieces: &mut Vec<ReplyPiece>) {
        if self.latest.has_ended {
            self.displace_latest();
            self.latest = Reply::default();
        }
        self.latest.blocks.push(Arc::clone(text));
        self.latest.was_continued |= self.awaits_continuation;
        self.latest.may_be_answer = true;
        reply_pieces.push(ReplyPiece::Text(Arc::clone(text)));
    }

    fn end_reply(&mut self, reply_pieces: &mut Vec<ReplyPiece>) {
        self.latest.has_ended = true;
        reply_pieces.push(ReplyPiece::EndOfReply);
    }

    fn displace_latest(&mut self) {
        if self.latest.may_be_answer
            && let Some(text) = self.latest()
        {
            self.displaced.offer(text, self.latest.was_waiting);
        }
        self.latest.may_be_answer = false;
    }

    /// The model's last reply that had text, in any turn.
    pub fn latest(&self) -> Option<SharedText> {
        match &self.latest.blocks[..] {
            [] => None,
            [only] => Some(Arc::clone(only)),
            blocks => Some(Arc::new(
                blocks.iter().map(|block| block.as_str()).collect(),
            )),
        }
    }

    /// The latest reply, if the conversation ends with it.
    fn closing(&self) -> Option<SharedText> {
        if self.latest.has_ended {
            return None;
        }
        self.latest()
    }

    /// Returns the newest turn's closing reply if its `result` holds only a part of that, and
    /// otherwise the result's own text.
    pub fn whole_text_of(&self, result: &TurnResult) -> SharedText {
        match self.closing() {
            Some(reply) if result.has_text && is_proper_part(&result.text, &reply) => reply,
            _ => result.text.clone(),
        }
    }

    pub fn latest_was_waiting(&self) -> bool {
        self.latest.was_waiting
    }

    pub fn closing_was_continued(&self) -> bool {
        self.latest.was_continued && !self.latest.has_ended
    }

    /// Whether `result` holds what the newest turn ended with, and so is that turn's own.
    pub fn end_in(&self, result: &TurnResult) -> bool {
        if let (Some(given), Some(output)) = (&self.given_output, &result.structured_output)
            && json::is_same_value(given, output)
        {
            return true;
        }
        let message = &self.last_text_message.blocks[..];
        let Some(last_block) = message.last() else {
            return result.structured_output.is_some();
        };
        says_the_same(&result.text, std::slice::from_ref(last_block))
            || says_the_same(&result.text, message)
    }

    /// Returns a shared copy of `text` if the reply has one. A result mostly repeats the reply's
    /// last block, which may be large.
    pub fn one_copy_of(&self, text: &SharedText) -> SharedText {
        match self.latest.blocks.last() {
            Some(block) if block == text => Arc::clone(block),
            _ => Arc::clone(text),
        }
    }
}

impl TextMessage {
    /// Notes that an event of the message `id` has come. An event with no id is a message of its
    /// own.
    fn expect(&mut self, id: Option<&str>) {
        self.is_over = id != Some(&self.id);
    }

    /// Adds a block of text, and returns the shared copy of it.
    fn add(&mut self, id: Option<&str>, text: &str) -> SharedText {
        if self.is_over {
            id.unwrap_or_default().clone_into(&mut self.id);
            self.blocks.clear();
            self.is_over = false;
        }
        let text = Arc::new(text.to_string());
        self.blocks.push(Arc::clone(&text));
        text
    }

    /// Drops all but the latest text. Some gateways give every message the same id, so that a whole
    /// run looks like one message, but no real message has so much text before a call.
    fn forget_all_but_the_end(&mut self) {
        if self.blocks.len() > MAX_BLOCKS_BEFORE_CALL {
            self.blocks.drain(..self.blocks.len() - 1);
        }
    }
}

/// Whether `text` is these `blocks` joined. White space is ignored, since the CLI trims a reply and
/// puts blank lines between its blocks.
fn says_the_same(text: &str, blocks: &[SharedText]) -> bool {
    let in_text = text.split_whitespace();
    let in_blocks = blocks.iter().flat_map(|block| block.split_whitespace());
    in_text
        .flat_map(str::bytes)
        .eq(in_blocks.flat_map(str::bytes))
}

/// Whether `part` is in `whole` and is not all of it. White space is ignored, since the CLI trims a
/// reply and puts blank lines between its blocks.
fn is_proper_part(part: &str, whole: &str) -> bool {
    // The usual case, and a large answer is not copied for it.
    if part == whole {
        return false;
    }
    let part: String = part.split_whitespace().collect();
    let whole: String = whole.split_whitespace().collect();
    part.len() < whole.len() && whole.contains(&part)
}

#[cfg(test)]
mod tests {
    use super::is_proper_part;

    #[test]
    fn a_proper_part_lacks_more_than_white_space() {
        assert!(is_proper_part("b\n\nc", "a b c"));
        assert!(is_proper_part("", "a"));
        assert!(!is_proper_part("a\n\nb", " a b "));
        assert!(!is_proper_part("d", "a b c"));
    }
}
