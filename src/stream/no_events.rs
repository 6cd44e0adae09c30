//! What an input was, when it held no event of a run.

use super::frames::Frame;
use crate::claude::{phrases, secrets};
use crate::common::excerpt::shorten;
use crate::common::message::Message;

const RIGHT_FLAGS: &str = "run claude -p with --output-format stream-json --verbose";

/// What an input held instead of events. Only a later kind replaces an earlier one, except that
/// text and other JSON replace each other.
#[derive(Debug, Default, PartialEq, PartialOrd)]
pub enum NoEvents {
    #[default]
    Empty,
    /// The input is plain text, and this is its last line.
    Text(String),
    OtherJson,
    /// The input is an error in plain text that may hold a secret, and these are its opening words.
    SecretError(String),
    Damaged,
    Transcript,
    Binary,
}

#[derive(Default)]
pub struct Clues {
    likeliest: NoEvents,
    saw_json: bool,
    saw_event: bool,
}

impl Clues {
    pub fn note(&mut self, frame: &Frame) {
        if self.saw_event {
            return;
        }
        let clue = match frame {
            Frame::Object(object, _) if object.is_transcript_entry() => NoEvents::Transcript,
            Frame::Object(object, _) if !object.is_known_event() => NoEvents::OtherJson,
            Frame::Object(..) | Frame::Skipped(_) => {
                self.saw_event = true;
                return;
            }
            Frame::Damaged { text, .. } if text.contains('\0') => NoEvents::Binary,
            Frame::Damaged { .. } => NoEvents::Damaged,
            // Colour, a bell or a backspace is at home in text; the codes below those are not.
            Frame::Text(line) if line.bytes().any(|byte| byte < 0x07) => NoEvents::Binary,
            Frame::Text(line) => self.kind_of_text(line),
        };
        self.saw_json |= clue == NoEvents::OtherJson;
        if self.likeliest <= NoEvents::OtherJson || clue > self.likeliest {
            self.likeliest = clue;
        }
    }

    fn kind_of_text(&self, line: &str) -> NoEvents {
        match secrets::opening_before_secret(line) {
            Some(opening) if !self.may_be_json(opening) => {
                NoEvents::SecretError(shorten(opening).into())
            }
            _ if self.may_be_json(line) => NoEvents::OtherJson,
            _ => NoEvents::Text(shorten(line).into()),
        }
    }

    /// Whether `line` may be a piece of JSON. Such a line is never quoted in a message, since it
    /// may hold a tool's input.
    fn may_be_json(&self, line: &str) -> bool {
        let may_continue_json =
            line.contains('"') || line.trim_end().ends_with(['{', '}', '[', ']', ',']);
        let is_api_error = phrases::names_api_error(line.split('"').next().unwrap_or(line));
        !is_api_error && (line.contains("\":") || (self.saw_json && may_continue_json))
    }

    pub fn conclude(self) -> Option<NoEvents> {
        if self.saw_event {
            return None;
        }
        Some(self.likeliest)
    }
}

impl NoEvents {
    /// Whether the input is something other than the CLI's output.
    pub fn is_of_another_kind(&self) -> bool {
        match self {
            Self::OtherJson | Self::Transcript | Self::Binary => true,
            Self::Empty | Self::Text(_) | Self::SecretError(_) | Self::Damaged => false,
        }
    }

    pub fn message(&self) -> Message {
        match self {
            Self::Empty => {
                Message::new("the input is empty").advise("see what claude wrote to stderr")
            }
            Self::Text(line) => Message::new("the input is text, not events, and it ends")
                .quoting(line)
                .advise(RIGHT_FLAGS),
            Self::SecretError(opening) => {
                Message::new("the input is text, not events, and it says")
                    .quoting(opening)
                    .advise(RIGHT_FLAGS)
            }
            Self::OtherJson => Message::new(
                "the input holds JSON, but no event of claude's stream-json output",
            )
            .advise(
                "if it is a log that wraps each line in a string, read it with docker logs, \
                     kubectl logs or journalctl -o cat",
            ),
            Self::Damaged => Message::new(
                "the input has no whole event, only one that is cut off or is not valid JSON",
            ),
            Self::Transcript => {
                Message::new("the input is a saved transcript, which holds no results")
                    .advise(RIGHT_FLAGS)
            }
            Self::Binary => Message::new("the input is not text")
                .advise("if it is a compressed log, pipe it through zcat"),
        }
    }
}
