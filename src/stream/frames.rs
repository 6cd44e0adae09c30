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
    /// A line, or the end of one, that is not JSON.
    Text(&'a [u8]),
}

pub trait FrameSink {
    /// Takes a frame, and says whether it was an event.
    fn take(&mut self, frame: Frame) -> bool;
}

#[derive(Default, PartialEq)]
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
    /// Where the latest prefixed event began. Broken JSON at that column was an event, not a quotation.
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
            let follows_json = at > 0;
            let rest = line[at..].trim_ascii_start();
            at = line.len() - rest.len();
            match rest {
                [] => return,
                [b',', ..] if self.array == Array::AfterItem => self.array = Array::BeforeItem,
                [b']', ..] if self.array != Array::Outside => self.array = Array::Outside,
                [b'[', items @ ..] if is_blank(items) || starts_json(items.trim_ascii_start()) => {
                    self.break_off_array(sink);
                    self.array = Array::BeforeItem;
                }
                _ if starts_json(rest) => match json::measure(rest) {
                    Ok(length) => {
                        self.object(&rest[..length], sink);
                        at += length;
                        continue;
                    }
                    Err(Invalid::Unfinished) if !rest.starts_with(b"{\"") => {
                        let mut open = OpenObject::default();
                        match open.feed(rest) {
                            Step::Continues => self.open = Some(open),
                            _ => self.damaged(rest, sink),
                        }
                        return;
                    }
                    Err(_) => return self.damaged(rest, sink),
                },
                _ => {
                    if let Some(length) = self.other_item_length(rest) {
                        self.array = Array::AfterItem;
                        at += length;
                        continue;
                    }
                    let is_debris = follows_json && !rest.starts_with(b"\x1b");
                    match self.find_prefixed_event(line, at, sink) {
                        Some(end) => at = end,
                        None if is_debris => return self.damaged(rest, sink),
                        None => {
                            sink.take(Frame::Text(rest));
                            return;
                        }
                    }
                    // A log may add text after an event as well as before it.
                    while self.array == Array::Outside {
                        match self.find_prefixed_event(line, at, sink) {
                            Some(end) => at = end,
                            None => return,
                        }
                    }
                    continue;
                }
            }
            at += 1;
        }
    }

    /// The length of an array's item that is not an object, such as `null`.
    fn other_item_length(&self, rest: &[u8]) -> Option<usize> {
        let length = (self.array == Array::BeforeItem).then(|| json::measure(rest).ok())??;
        matches!(rest[length..].trim_ascii_start(), [] | [b',' | b']', ..]).then_some(length)
    }

    /// Passes on the first event in `line[from..]`, whole or damaged, and gives its end.
    fn find_prefixed_event(&mut self, line: &[u8], from: usize, sink: &mut impl FrameSink) -> Option<usize> {
        let mut at = from;
        loop {
            at += memchr::memchr_iter(b'{', &line[at..]).find(|n| opens_object(&line[at + n..]))?;
            let rest = &line[at..];
            match json::measure(rest) {
                Ok(length) if sink.take(Frame::Embedded(&rest[..length])) => {
                    if from == 0 || is_blank(&line[..from]) {
                        self.prefix_length = Some(at);
                    }
                    if line[..at].ends_with(b"[") && line[at + length..].starts_with(b",") {
                        self.array = Array::AfterItem;
                    }
                    return Some(at + length);
                }
                Ok(length) => at += length,
                Err(_) if self.prefix_length == Some(at) || (at == from && from > 0) => {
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
