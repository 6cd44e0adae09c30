//! Finds the JSON objects in lines, whether bare, prefixed, in an array or pretty-printed.

use super::decode::damage::UNCLOSED_ARRAY;
use super::decode::wire::{Object, opens_as, opens_as_event};
use super::lines::{MAX_EVENT_BYTES, ReadError};
use super::pretty::{OpenObject, Step};
use crate::claude::event::Body;
use crate::common::json::shape::Shape;
use crate::common::json::{self, InvalidJson, Json};

pub enum Frame<'a> {
    /// A valid object that stands where an event would. It is already parsed, since that is how its
    /// end was found.
    Object(&'a Object<'a>, Json<'a>),
    /// A line that the fast path recognised.
    Skipped(Body<'static>),
    Damaged {
        /// What is left of an object; empty when the rest of an array is lost with it.
        text: &'a str,
        /// The number of the line on which the damaged object begins.
        line: u64,
    },
    /// A line, or a pretty-printed object, with no event in it.
    Text(&'a str),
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
    /// The number of the line on which the current object begins.
    first_line: u64,
    /// A pretty-printed event has broken off. The objects that were nested in it then look like
    /// events of their own.
    saw_broken_object: bool,
}

impl Framer {
    pub fn is_between_events(&self) -> bool {
        self.open.is_none() && self.array == Array::Outside
    }

    pub fn line(
        &mut self,
        number: u64,
        line: &str,
        take: &mut impl FnMut(Frame),
    ) -> Result<(), ReadError> {
        let unread = match self.open.take() {
            Some(open) => self.continue_object(open, line, take)?,
            None => line,
        };
        if self.open.is_none() {
            self.first_line = number;
        }
        self.scan(unread, unread.len() == line.len(), take);
        Ok(())
    }

    pub fn finish(mut self, take: &mut impl FnMut(Frame)) {
        match self.open.take() {
            Some(open) if open.is_prefixed() && !began_as_event(&open) => {
                take(Frame::Text(&open.text))
            }
            Some(open) => self.damaged(&open.text, take),
            None => {}
        }
        self.break_off_array(take);
    }

    /// Adds `line` to a pretty-printed object, and gives the part that is not the object's.
    fn continue_object<'a>(
        &mut self,
        mut open: OpenObject,
        line: &'a str,
        take: &mut impl FnMut(Frame),
    ) -> Result<&'a str, ReadError> {
        let step = open.feed(line);
        if open.text.len() > MAX_EVENT_BYTES {
            return Err(ReadError::OverLimit);
        }
        match step {
            Step::Continues => {
                self.open = Some(open);
                return Ok("");
            }
            Step::Closes(rest) => {
                let mut object = Object::default();
                if let Ok(json) = object.fill(&open.text) {
                    if !object.is_session_event() && (open.is_prefixed() || self.saw_broken_object)
                    {
                        take(Frame::Text(&open.text));
                        return Ok("");
                    }
                    self.object(&object, json, rest, take);
                    return Ok(rest);
                }
            }
            Step::Breaks => {}
        }
        // A line that was cut after its first byte leaves a lone brace before the next event.
        let is_lone_brace = !open.is_prefixed() && line.starts_with('{');
        if began_as_event(&open) || is_lone_brace {
            self.saw_broken_object = true;
            self.damaged(&open.text, take);
        } else {
            take(Frame::Text(&open.text));
        }
        Ok(line)
    }

    /// Reads `rest`, which either starts its line or follows JSON.
    fn scan(&mut self, mut rest: &str, mut starts_line: bool, take: &mut impl FnMut(Frame)) {
        loop {
            rest = rest.trim_ascii_start();
            rest = if rest.is_empty() {
                return;
            } else if let Some(length) = self.array_syntax(rest, take) {
                &rest[length..]
            } else if starts_json(rest) {
                self.bare_object(rest, take)
            } else {
                self.text(rest, starts_line, take)
            };
            starts_line = false;
        }
    }

    /// Takes a bracket, a comma, or an item that is not an object, and gives its length.
    fn array_syntax(&mut self, rest: &str, take: &mut impl FnMut(Frame)) -> Option<usize> {
        let (length, next) = match (self.array, rest.bytes().next()?) {
            (Array::AfterItem, b',') => (1, Array::BeforeItem),
            (Array::BeforeItem | Array::AfterItem, b']') => (1, Array::Outside),
            (_, b'[')
                if rest.trim_ascii_end() == "[" || starts_json(rest[1..].trim_ascii_start()) =>
            {
                self.break_off_array(take);
                (1, Array::BeforeItem)
            }
            (Array::BeforeItem, first) if !matches!(first, b'[' | b'{') => {
                let length = json::first_value(rest)?.as_str().len();
                let ends_item = matches!(
                    rest[length..].trim_ascii_start().as_bytes(),
                    [] | [b',' | b']', ..]
                );
                ends_item.then_some((length, Array::AfterItem))?
            }
            _ => return None,
        };
        self.array = next;
        Some(length)
    }

    /// Takes the object that `text` starts with, and gives what follows it.
    fn bare_object<'a>(&mut self, text: &'a str, take: &mut impl FnMut(Frame)) -> &'a str {
        let mut object = Object::default();
        let mut open = OpenObject::default();
        match object.fill(text) {
            Ok(json) => {
                let rest = &text[json.as_str().len()..];
                self.object(&object, json, rest, take);
                return rest;
            }
            Err(InvalidJson::Unfinished)
                if !text.starts_with("{\"") && matches!(open.feed(text), Step::Continues) =>
            {
                self.open = Some(open);
            }
            Err(_) => self.damaged_to_end_of_line(text, take),
        }
        ""
    }

    /// Takes `text` and the events that it is a prefix to, and gives what is left to read.
    fn text<'a>(
        &mut self,
        text: &'a str,
        starts_line: bool,
        take: &mut impl FnMut(Frame),
    ) -> &'a str {
        let prefix = text.split('{').next().unwrap_or(text);
        if is_utf8_run_read_as_utf16(prefix) {
            self.damaged(prefix, take);
        }
        let mut rest = text;
        while let Some(after) =
            self.find_prefixed_event(rest, !starts_line || rest.len() < text.len(), take)
        {
            if self.array != Array::Outside {
                return after;
            }
            rest = after;
        }
        let found_event = rest.len() < text.len();
        if !found_event && text.contains('\0') {
            // Binary data may hold a run, compressed or as UTF-16.
            self.damaged(text, take);
        } else if let Some(prefix) = rest.trim_ascii_end().strip_suffix('{') {
            self.open = Some(OpenObject::behind(prefix));
        } else if self.array == Array::AfterItem
            && starts_line
            && rest.trim_ascii_end().ends_with(']')
        {
            self.array = Array::Outside;
        } else if !found_event && starts_line {
            take(Frame::Text(text));
        } else if !found_event && !text.starts_with('\x1b') {
            // Only escape codes or another event may follow an event on its line.
            self.damaged(text, take);
        }
        ""
    }

    /// Passes on the first event in `text`, whole or damaged, and gives what follows it.
    fn find_prefixed_event<'a>(
        &mut self,
        text: &'a str,
        follows_event: bool,
        take: &mut impl FnMut(Frame),
    ) -> Option<&'a str> {
        let mut at = 0;
        loop {
            at += memchr::memchr_iter(b'{', &text.as_bytes()[at..])
                .find(|n| opens_object(&text[at + n..]))?;
            let candidate = &text[at..];
            let mut object = Object::default();
            match object.fill(candidate) {
                Ok(json) if object.is_session_event() => {
                    let rest = &candidate[json.as_str().len()..];
                    self.object(&object, json, rest, take);
                    return Some(rest);
                }
                Ok(quoted) => at += quoted.as_str().len(),
                Err(_) if follows_event || opens_as_event(before_next_object(candidate)) => {
                    self.damaged_to_end_of_line(candidate, take);
                    return Some("");
                }
                // Going on from the fault keeps time linear, and passes over nested look-alikes.
                Err(InvalidJson::At(fault)) => at += fault.clamp(1, candidate.len()),
                Err(InvalidJson::Unfinished) => return None,
            }
        }
    }

    fn object<'a>(
        &mut self,
        object: &'a Object<'a>,
        json: Json<'a>,
        rest: &str,
        take: &mut impl FnMut(Frame),
    ) {
        if self.array == Array::AfterItem {
            self.break_off_array(take);
        }
        // Behind a prefix, an array's opening bracket passes for text, so its first comma stands
        // in.
        if self.array == Array::BeforeItem || (rest.starts_with(',') && object.is_session_event()) {
            self.array = Array::AfterItem;
        }
        take(Frame::Object(object, json));
    }

    fn break_off_array(&mut self, take: &mut impl FnMut(Frame)) {
        if std::mem::take(&mut self.array) != Array::Outside {
            self.damaged(UNCLOSED_ARRAY, take);
        }
    }

    /// Passes on a damaged event, and any whole one that ends its line. A killed run leaves half a
    /// line, and the next run's first event is appended to that.
    fn damaged_to_end_of_line(&mut self, text: &str, take: &mut impl FnMut(Frame)) {
        let mut braces = memchr::memrchr_iter(b'{', text.as_bytes());
        let mut object = Object::default();
        if let Some(at) = braces.find(|at| opens_as("system", &text[*at..]))
            && let Ok(json) = object.fill(&text[at..])
            && object.is_session_event()
            && text[at..].trim_ascii_end() == json.as_str()
        {
            self.damaged(&text[..at], take);
            take(Frame::Object(&object, json));
        } else {
            self.damaged(text, take);
        }
    }

    fn damaged(&mut self, text: &str, take: &mut impl FnMut(Frame)) {
        // The rest of a broken array is lost with it, results and all.
        let array = std::mem::take(&mut self.array);
        take(Frame::Damaged {
            text: if array == Array::Outside { text } else { "" },
            line: self.first_line,
        });
    }
}

/// Whether an unfinished object began as an event. Logs are full of braces, so a key must follow,
/// and behind a prefix it must be an event's.
fn began_as_event(open: &OpenObject) -> bool {
    opens_object(&open.text) && (!open.is_prefixed() || opens_as_event(&open.text))
}

/// Whether `text` is what becomes of events that were appended as UTF-8 to a UTF-16 log.
fn is_utf8_run_read_as_utf16(text: &str) -> bool {
    let holds_event = |to_bytes: fn(u16) -> [u8; 2]| {
        let bytes = Vec::from_iter(text.encode_utf16().flat_map(to_bytes));
        bytes.starts_with(br#"{"ty"#) || memchr::memmem::find(&bytes, br#""type":"#).is_some()
    };
    !text.is_ascii() && (holds_event(u16::to_le_bytes) || holds_event(u16::to_be_bytes))
}

/// Returns what is left of a damaged event, without any other that was appended to it.
fn before_next_object(text: &str) -> &str {
    match text[1..].find('{') {
        Some(length) => &text[..=length],
        None => text,
    }
}

fn opens_object(text: &str) -> bool {
    text.strip_prefix('{')
        .is_some_and(|rest| rest.trim_ascii_start().starts_with('"'))
}

/// Tells the start of an object from text in braces, such as `{ not json }`.
fn starts_json(text: &str) -> bool {
    text.strip_prefix('{')
        .is_some_and(|rest| matches!(rest.trim_ascii_start().as_bytes(), [] | [b'"' | b'}', ..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each frame of `input`: an object by its type, and any other by its kind.
    fn frames(input: &str) -> Vec<String> {
        let mut found = Vec::new();
        let mut take = |frame: Frame| {
            found.push(match frame {
                Frame::Object(object, _) => object.kind.to_string(),
                Frame::Skipped(_) => "noise".into(),
                Frame::Damaged { .. } => "damaged".into(),
                Frame::Text(_) => "text".into(),
            });
        };
        let mut framer = Framer::default();
        for (number, line) in (1..).zip(input.lines()) {
            framer.line(number, line, &mut take).unwrap();
        }
        framer.finish(&mut take);
        found
    }

    #[test]
    fn objects_are_found_in_lines_arrays_and_pretty_print() {
        for input in [
            "{\"type\":\"a\"}\n\n{\"type\":\"b\"}",
            r#"{"type":"a"} {"type":"b"}"#,
            r#"[{"type":"a"}, 7, {"type":"b"}]"#,
            "{\n  \"type\": \"a\"\n}\n{\n  \"type\": \"b\"\n}",
        ] {
            assert_eq!(frames(input), ["a", "b"], "{input}");
        }
    }

    #[test]
    fn behind_a_prefix_an_event_needs_a_session_id() {
        assert_eq!(frames(r#"12:00 {"type":"a","session_id":"s"}"#), ["a"]);
        assert_eq!(frames(r#"sent {"type":"a"}"#), ["text"]);
    }

    #[test]
    fn what_was_cut_is_damaged_and_swallows_nothing() {
        assert_eq!(frames("{\"ty\n{\"type\":\"a\"}"), ["damaged", "a"]);
        assert_eq!(frames("{\n  \"b\": [\n{\"type\":\"a\"}"), ["damaged", "a"]);
        assert_eq!(frames(r#"[{"type":"a"},"#), ["a", "damaged"]);
        assert_eq!(frames("{ not json }"), ["text"]);
    }
}
