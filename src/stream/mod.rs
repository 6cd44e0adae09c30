//! Bytes to events, in whatever form the stream arrives.

mod decode;
mod deferred;
pub mod event;
mod frames;
mod lines;
mod pretty;
mod skip;

use std::borrow::Cow;
use std::io::{self, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::json::{self, Json};
use event::{Body, Event};
use frames::{Frame, FrameSink, Framer};
use lines::Lines;
use skip::Skipper;

/// An observer is sure to have seen this many of the latest tool calls, and must not rely on more.
pub const REMEMBERED_CALLS: usize = 256;

/// Enough of a line of text to quote in a message.
const QUOTED_BYTES: usize = 1024;

pub trait Observer {
    fn observe(&mut self, event: Event);

    /// While this is false, successful tool results and superseded replies may be left out.
    fn needs_every_event(&self) -> bool;

    fn session_id(&self) -> Option<&str>;
}

/// Reads to the end, and gives the events to `observer` in order.
pub fn read(input: impl Read, observer: &mut impl Observer) -> io::Result<()> {
    let utf8 = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
    let mut lines = Lines::new(utf8);
    let mut framer = Framer::default();
    let mut events = Events { observer, skipper: Skipper::new(), saw_event: false, last_text: Vec::new() };
    while let Some(line) = lines.next_whole()? {
        if !(framer.is_between_events() && events.skips(line)) {
            framer.line(line, &mut events)?;
        }
    }
    framer.line(lines.remainder(), &mut events)?;
    framer.finish(&mut events);
    events.finish();
    Ok(())
}

/// Merges the deferred lines and the decoded frames back into one ordered sequence.
struct Events<'a, O> {
    observer: &'a mut O,
    skipper: Skipper,
    saw_event: bool,
    last_text: Vec<u8>,
}

impl<O: Observer> Events<'_, O> {
    fn skips(&mut self, line: &[u8]) -> bool {
        let skipped = !self.observer.needs_every_event()
            && self.observer.session_id().is_some_and(|session_id| self.skipper.skips(line, session_id));
        while let Some(oldest) = self.skipper.deferred.pop_if_full() {
            self.observe_deferred(&oldest);
        }
        skipped
    }

    fn emit(&mut self, event: Event) {
        let is_news = !matches!(event.body, Body::Other)
            || event.session_id.as_deref().is_some_and(|id| Some(id) != self.observer.session_id());
        if is_news {
            self.catch_up();
            self.observer.observe(event);
        } else {
            self.skipper.note_idle(event.json.as_str().as_bytes());
        }
    }

    fn catch_up(&mut self) {
        while let Some(oldest) = self.skipper.deferred.pop() {
            self.observe_deferred(&oldest);
        }
    }

    fn observe_deferred(&mut self, line: &[u8]) {
        if json::measure(line).ok() != Some(line.len()) {
            self.observer.observe(damaged(line));
        } else if let Some(event) = decode::event(Json::from_valid(&to_text(line)), false) {
            self.observer.observe(event);
        }
    }

    fn finish(mut self) {
        self.catch_up();
        if !self.saw_event && !self.last_text.is_empty() {
            let text = to_text(self.last_text.trim_ascii_end()).into_owned();
            self.observer.observe(without_json(Body::Text(text)));
        }
    }

    fn note_text(&mut self, text: &[u8]) {
        if !self.saw_event {
            text[..text.len().min(QUOTED_BYTES)].clone_into(&mut self.last_text);
        }
    }
}

impl<O: Observer> FrameSink for Events<'_, O> {
    fn take(&mut self, frame: Frame) -> bool {
        match frame {
            Frame::Object(object) | Frame::Embedded(object) => {
                let text = to_text(object);
                let prefixed = matches!(frame, Frame::Embedded(_));
                if let Some(event) = decode::event(Json::from_valid(&text), prefixed) {
                    self.saw_event = true;
                    self.emit(event);
                    return true;
                }
                self.note_text(object);
            }
            Frame::Damaged(text) => self.emit(damaged(text)),
            Frame::Text(text) => self.note_text(text),
        }
        false
    }
}

/// Invalid UTF-8 becomes U+FFFD. This is several times faster than `String::from_utf8_lossy`.
fn to_text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode_without_bom_handling(bytes).0
}

fn damaged(text: &[u8]) -> Event<'static> {
    without_json(Body::Damaged { may_be_result: decode::may_hold_result(text) })
}

fn without_json(body: Body) -> Event<'static> {
    Event { session_id: None, body, json: Json::default() }
}
