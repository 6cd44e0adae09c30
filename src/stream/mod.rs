//! Bytes to events, in whatever form the stream arrives.
//!
//! `lines` splits the bytes. `fast_path` picks out the lines that need no parsing. `frames` finds
//! the JSON objects in the rest, behind any log prefix and over any number of lines, and `decode`
//! makes an event of each. A line that cannot be read becomes an event too, so that its loss is
//! seen.

mod decode;
mod fast_path;
mod frames;
mod lines;
mod no_events;
mod pretty;

use std::io::Read;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::claude::event::{Body, Event};
use crate::common::json::{self, shape::Shape};
use decode::wire::Object;
use frames::{Frame, Framer};
use lines::Lines;
pub use lines::ReadError;
use no_events::Clues;
pub use no_events::NoEvents;

/// How much of each event is wanted. Each has all that those before it have, and takes longer.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Detail {
    /// What a status or a figure can rest on.
    Evidence,
    /// Also what each call is about, and its result if it succeeded.
    Calls,
    /// Also the output of calls that succeeded.
    Outputs,
}

/// Reads to the end, and gives the events to `observe` in order. If there were none, says what
/// there was.
pub fn read(
    input: impl Read,
    detail: Detail,
    observe: impl FnMut(&Event),
) -> Result<Option<NoEvents>, ReadError> {
    read_skipping(input, fast_path::recognise, detail, observe)
}

/// The fast path is an argument so that tests can compare it with none.
pub fn read_skipping(
    input: impl Read,
    fast_path: impl Fn(&[u8]) -> Option<Body<'static>>,
    detail: Detail,
    mut observe: impl FnMut(&Event),
) -> Result<Option<NoEvents>, ReadError> {
    let utf8 = DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(input);
    let mut lines = Lines::new(utf8);
    let mut framer = Framer::default();
    let mut clues = Clues::default();
    let mut take = |frame: Frame| {
        clues.note(&frame);
        match frame {
            Frame::Object(object, json) => {
                if let Some(event) = decode::event(object, json, detail) {
                    observe(&event);
                }
            }
            Frame::Noise(Body::Other) | Frame::Text(_) => {}
            Frame::Noise(body) => observe(&Event::bare(body)),
            Frame::Damaged { text, line } => {
                observe(&Event::bare(decode::damage::event(text, line)))
            }
        }
    };
    let mut number = 0;
    while let Some(line) = lines.next_whole()? {
        number += 1;
        if framer.is_between_events()
            && let Some(noise) = fast_path(line)
        {
            if detail >= Detail::Calls && matches!(noise, Body::ToolSucceeded) {
                let cut = if detail == Detail::Outputs {
                    None
                } else {
                    fast_path::without_output(line)
                };
                parse_skipped(cut.as_deref().unwrap_or(line), &mut take);
            } else {
                take(Frame::Noise(noise));
            }
        } else {
            framer.line(number, &json::well_formed(line), &mut take)?;
        }
    }
    if !lines.remainder().is_empty() {
        framer.line(number + 1, &json::well_formed(lines.remainder()), &mut take)?;
    }
    framer.finish(&mut take);
    Ok(clues.conclude())
}

/// Parses a tool result that the fast path would skip. One that is not valid is still skipped, so
/// that asking for more changes no verdict.
fn parse_skipped(line: &[u8], take: &mut impl FnMut(Frame)) {
    let line = json::well_formed(line);
    let after_prefix = line.trim_start_matches(|c| c != '{');
    let mut object = Object::default();
    match object.fill(after_prefix) {
        Ok(json) => take(Frame::Object(&object, json)),
        Err(_) => take(Frame::Noise(Body::ToolSucceeded)),
    }
}
