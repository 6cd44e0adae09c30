//! The fast path: which lines can be discarded, or decoded later and perhaps never.
//!
//! It never reads a figure from a line, and any doubt sends the line to the decoder.

use memchr::memmem::Finder;

use super::deferred::{self, Deferred, Reply};

/// A longer idle event is not worth a copy.
const IDLE_BYTES: usize = 1024;

/// An assistant line that holds any of these is decoded at once. The last could spell the others.
const ASSISTANT_EVIDENCE: [&str; 5] = [r#""Agent""#, r#""Task""#, r#""rate_limit""#, "local_command_outcome", r"\u00"];

pub struct Skipper {
    pub deferred: Deferred,
    /// The latest short event that the decoder found nothing in, and where its `uuid` starts.
    idle: Vec<u8>,
    idle_uuid: usize,
    assistant_evidence: [Finder<'static>; 5],
    object_start: Finder<'static>,
    true_value: Finder<'static>,
    content: Finder<'static>,
    session: Finder<'static>,
    parent: Finder<'static>,
    synthetic: Finder<'static>,
    uuid: Finder<'static>,
}

impl Skipper {
    pub fn new() -> Self {
        Self {
            deferred: Deferred::default(),
            idle: Vec::new(),
            idle_uuid: 0,
            assistant_evidence: ASSISTANT_EVIDENCE.map(Finder::new),
            object_start: Finder::new(r#"{""#),
            true_value: Finder::new("true"),
            content: Finder::new(r#""content":["#),
            session: Finder::new(r#""session_id":""#),
            parent: Finder::new(r#""parent_tool_use_id""#),
            synthetic: Finder::new("<synthetic>"),
            uuid: Finder::new(r#""uuid":""#),
        }
    }

    /// Discards or defers `line` and returns true, or returns false if it must be decoded now.
    pub fn skips(&mut self, line: &[u8], session_id: &str) -> bool {
        let Some(kind) = line.strip_prefix(br#"{"type":""#).filter(|_| line.ends_with(b"}")) else {
            return false;
        };
        if kind.starts_with(br#"stream_event","#) {
            !(has_object_without_key(line) && self.may_hold_second_event(line))
        } else if kind.starts_with(br#"user","#) {
            !self.may_hold_second_event(line) && !self.may_hold_error(line)
        } else if kind.starts_with(br#"assistant","#) && self.is_routine(line, session_id) {
            self.defer(line);
            true
        } else {
            self.repeats_idle_event(line) && self.is_in_session(line, session_id)
        }
    }

    /// Remembers an event that held nothing, such as the status that the CLI prints before each request.
    pub fn note_idle(&mut self, event: &[u8]) {
        self.idle.clear();
        self.idle_uuid = 0;
        if event.len() <= IDLE_BYTES
            && let Some(at) = self.uuid.find(event)
        {
            self.idle.extend_from_slice(event);
            self.idle_uuid = at;
        }
    }

    /// Whether `line` is that event again, but for the digits of its uuid and its time.
    fn repeats_idle_event(&self, line: &[u8]) -> bool {
        let alike = |(old, new): (&u8, &u8)| (old == new) | (old.is_ascii_hexdigit() & new.is_ascii_hexdigit());
        let (head, tail) = self.idle.split_at(self.idle_uuid);
        line.len() == self.idle.len() && line.strip_prefix(head).is_some_and(|rest| tail.iter().zip(rest).all(alike))
    }

    fn is_in_session(&self, line: &[u8], session_id: &str) -> bool {
        after(&self.session, line).strip_prefix(session_id.as_bytes()).is_some_and(|rest| rest.starts_with(b"\""))
    }

    /// Within one compact event, an object opens only after `:`, `[` or `,`.
    fn may_hold_second_event(&self, line: &[u8]) -> bool {
        self.object_start.find_iter(&line[1..]).any(|before| !matches!(line[before], b':' | b'[' | b','))
    }

    /// Looks for the value first, because spacing and escapes cannot disguise `true`.
    fn may_hold_error(&self, line: &[u8]) -> bool {
        self.true_value.find_iter(line).any(|at| {
            key_before(&line[..at]).is_some_and(|key| key == b"is_error" || key.windows(2).any(|w| w == br"\u"))
        })
    }

    fn is_routine(&self, line: &[u8], session_id: &str) -> bool {
        line.len() <= deferred::CAPACITY
            && self.is_in_session(line, session_id)
            && self.assistant_evidence.iter().all(|mark| mark.find(line).is_none())
            && !self.may_hold_second_event(line)
    }

    fn defer(&mut self, line: &[u8]) {
        let first_block = after(&self.content, line);
        let has_call = first_block.starts_with(br#"{"type":"tool_use","#);
        let has_main_text = first_block
            .strip_prefix(br#"{"type":"text","text":""#)
            .is_some_and(|text| !text.starts_with(b"\"") && self.is_from_main_model(line));
        self.deferred.push(Reply { line: line.to_vec(), has_main_text, has_call });
    }

    fn is_from_main_model(&self, line: &[u8]) -> bool {
        let key_length = self.parent.needle().len();
        self.synthetic.find(line).is_none()
            && self.parent.find_iter(line).all(|at| line[at + key_length..].starts_with(b":null"))
    }
}

/// Whether some `{"` follows a byte other than `:`. It has no branch within a block, so it compiles to
/// vector instructions, where a search would stop at each of a short line's many objects.
fn has_object_without_key(line: &[u8]) -> bool {
    const BLOCK: usize = 64;
    let in_block = |bytes: &[u8; BLOCK + 2]| {
        let opens = |at: usize| (bytes[at] != b':') & (bytes[at + 1] == b'{') & (bytes[at + 2] == b'"');
        (0..BLOCK).fold(0, |found, at| found | u8::from(opens(at))) != 0
    };
    let mut rest = line;
    while let Some(block) = rest.first_chunk() {
        if in_block(block) {
            return true;
        }
        rest = &rest[BLOCK..];
    }
    line.last_chunk().is_none_or(in_block)
}

/// What follows the first match; empty if there is none.
fn after<'a>(finder: &Finder, line: &'a [u8]) -> &'a [u8] {
    finder.find(line).map_or(&[], |at| &line[at + finder.needle().len()..])
}

/// The key that `text` ends with, if it ends as `"key":` does.
fn key_before(text: &[u8]) -> Option<&[u8]> {
    let text = text.trim_ascii_end().strip_suffix(b":")?.trim_ascii_end().strip_suffix(b"\"")?;
    text.rsplit(|byte| *byte == b'"').next()
}
