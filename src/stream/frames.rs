//! Lines to JSON objects, whether bare, prefixed, in an array or pretty-printed.

use std::io;

use super::lines::{LIMIT, over_limit};
use super::pretty::{OpenObject, Step};
use crate::json::{self, Invalid};

pub enum Frame<'a> {
    /// A valid object, standing where an event would.
    Object(&'a [u8]),
    /// A valid object after other text: an event with a log prefix, or JSON that a log line quotes.
    Embedded(&'a [u8]),
    /// What is left of an object; empty when it is an array that broke off.
    Damaged(&'a [u8]),
    /// A line that is not JSON.
    Text(&'a [u8]),
}

pub trait FrameSink {
    /// Takes a frame, and says whether it was an event.
    fn take(&mut self, frame: Frame) -> bool;
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Array {
    #[default]
    Outside,
    BeforeItem,
    AfterItem,
}

#[derive(Default)]
pub struct Framer {
    array: Array,
    open: Option<OpenObject>,
    /// After a pretty-printed event breaks, the objects nested in it look like events of their own.
    saw_broken_object: bool,
    /// Where the latest prefixed event began in its line.
    prefix_length: Option<usize>,
}

impl Framer {
    pub fn is_between_events(&self) -> bool {
        self.open.is_none() && self.array == Array::Outside
    }

    pub fn line(&mut self, line: &[u8], sink: &mut impl FrameSink) -> io::Result<()> {
        let Some(mut open) = self.open.take() else {
            self.scan(line, 0, sink);
            return Ok(());
        };
        let step = open.feed(line);
        if open.text.len() > LIMIT {
            return Err(over_limit());
        }
        match step {
            Step::Continues => self.open = Some(open),
            Step::Closes(length) if json::measure(&open.text).is_ok() => {
                self.object(&open.text, sink);
                self.scan(line, length, sink);
            }
            Step::Closes(_) | Step::Breaks => {
                if opens_object(&open.text) {
                    self.saw_broken_object = true;
                    self.damaged(&open.text, sink);
                }
                self.scan(line, 0, sink);
            }
        }
        Ok(())
    }

    pub fn finish(mut self, sink: &mut impl FrameSink) {
        if let Some(open) = self.open.take() {
            self.damaged(&open.text, sink);
        }
        self.break_off_array(sink);
    }

    /// Reads on from `at`; what lies before it in the line was JSON.
    fn scan(&mut self, line: &[u8], mut at: usize, sink: &mut impl FrameSink) {
        loop {
            let rest = line[at..].trim_ascii_start();
            let start = line.len() - rest.len();
            at = if rest.is_empty() {
                return;
            } else if let Some(length) = self.array_syntax(rest, sink) {
                start + length
            } else if starts_json(rest) {
                start + self.bare_object(rest, sink)
            } else {
                self.text(line, at, sink)
            };
        }
    }

    /// Takes a bracket, a comma, or an item that is not an object, and gives its length.
    fn array_syntax(&mut self, rest: &[u8], sink: &mut impl FrameSink) -> Option<usize> {
        let (length, next) = match (self.array, rest.split_first()?) {
            (Array::AfterItem, (b',', _)) => (1, Array::BeforeItem),
            (Array::BeforeItem | Array::AfterItem, (b']', _)) => (1, Array::Outside),
            (_, (b'[', items)) if is_blank(items) || starts_json(items.trim_ascii_start()) => {
                self.break_off_array(sink);
                (1, Array::BeforeItem)
            }
            (Array::BeforeItem, (first, _)) if !matches!(first, b'[' | b'{') => {
                let ends_item = |length: &usize| matches!(rest[*length..].trim_ascii_start(), [] | [b',' | b']', ..]);
                (json::measure(rest).ok().filter(ends_item)?, Array::AfterItem)
            }
            _ => return None,
        };
        self.array = next;
        Some(length)
    }

    /// Takes the object that `rest` starts with, and gives how much of `rest` is spent.
    fn bare_object(&mut self, rest: &[u8], sink: &mut impl FrameSink) -> usize {
        let mut open = OpenObject::default();
        match json::measure(rest) {
            Ok(length) => {
                self.object(&rest[..length], sink);
                return length;
            }
            Err(Invalid::Unfinished) if !rest.starts_with(b"{\"") && matches!(open.feed(rest), Step::Continues) => {
                self.open = Some(open);
            }
            Err(_) => self.damaged(rest, sink),
        }
        rest.len()
    }

    /// Takes the text at `from` and the events that it is a prefix to, and gives where it stopped.
    fn text(&mut self, line: &[u8], from: usize, sink: &mut impl FrameSink) -> usize {
        let mut at = from;
        while let Some(end) = self.find_prefixed_event(line, at, sink) {
            if self.array != Array::Outside {
                return end;
            }
            at = end;
        }
        let (text, found_event) = (line[from..].trim_ascii_start(), at > from);
        if !found_event && from == 0 {
            sink.take(Frame::Text(text));
        } else if !found_event && !text.starts_with(b"\x1b") {
            // Only escape codes or another event may follow an event on its line.
            self.damaged(text, sink);
        }
        line.len()
    }

    /// Passes on the first event in `line[from..]`, whole or damaged, and gives its end.
    fn find_prefixed_event(&mut self, line: &[u8], from: usize, sink: &mut impl FrameSink) -> Option<usize> {
        let mut at = from;
        loop {
            at += memchr::memchr_iter(b'{', &line[at..]).find(|n| opens_object(&line[at + n..]))?;
            let rest = &line[at..];
            match json::measure(rest) {
                Ok(length) if sink.take(Frame::Embedded(&rest[..length])) => {
                    self.break_off_array(sink);
                    if from == 0 {
                        self.prefix_length = Some(at);
                    }
                    if line[..at].ends_with(b"[") && rest[length..].starts_with(b",") {
                        self.array = Array::AfterItem;
                    }
                    return Some(at + length);
                }
                Ok(length) => at += length,
                // After an event, or where events have been, this is no quotation.
                Err(_) if from > 0 || self.prefix_length == Some(at) => {
                    self.damaged(rest, sink);
                    return Some(line.len());
                }
                // Going on from the fault keeps time linear, and passes over nested look-alikes.
                Err(Invalid::At(fault)) => at += fault.clamp(1, rest.len()),
                Err(Invalid::Unfinished) => return None,
            }
        }
    }

    fn object(&mut self, text: &[u8], sink: &mut impl FrameSink) {
        match self.array {
            Array::BeforeItem => self.array = Array::AfterItem,
            _ => self.break_off_array(sink),
        }
        let may_be_nested = self.saw_broken_object && !text.starts_with(b"{\"");
        sink.take(if may_be_nested { Frame::Embedded(text) } else { Frame::Object(text) });
    }

    fn break_off_array(&mut self, sink: &mut impl FrameSink) {
        if self.array != Array::Outside {
            self.damaged(b"", sink);
        }
    }

    fn damaged(&mut self, text: &[u8], sink: &mut impl FrameSink) {
        // The rest of a broken array is lost with it, results and all.
        let array = std::mem::take(&mut self.array);
        sink.take(Frame::Damaged(if array == Array::Outside { text } else { b"" }));
    }
}

fn is_blank(bytes: &[u8]) -> bool {
    bytes.trim_ascii_start().is_empty()
}

fn opens_object(bytes: &[u8]) -> bool {
    bytes.strip_prefix(b"{").is_some_and(|rest| rest.trim_ascii_start().starts_with(b"\""))
}

/// Tells the start of an object from text in braces, such as `{ not json }`.
fn starts_json(bytes: &[u8]) -> bool {
    bytes.strip_prefix(b"{").is_some_and(|rest| matches!(rest.trim_ascii_start(), [] | [b'"' | b'}', ..]))
}
