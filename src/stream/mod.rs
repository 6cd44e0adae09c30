//! Turns bytes into events, in whatever form the stream arrives.
//!
//! `lines` splits the bytes, and `docker` mends those that a container's log has cut up.
//! `fast_path` picks out the lines that need no parsing. `frames` finds
//! the JSON objects in the rest, behind any log prefix and over any number of lines, and `decode`
//! makes an event of each. A line that cannot be read becomes an event too, so that its loss is
//! seen.

mod decode;
mod docker;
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

/// How much of each event is decoded. Each level includes those before it, and takes longer.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum DetailLevel {
    /// Decodes only what a status or a figure can rest on.
    Evidence,
    /// Decodes the evidence, each call's target, and its result if it succeeded.
    Calls,
    /// Decodes calls, and checks that each successful result is valid JSON, since a damaged one may
    /// hide a change or a call.
    ValidatedCalls,
    /// Decodes and checks calls, with the output of those that succeeded.
    Outputs,
}

/// Reads to the end, and gives the events to `observe` in order. If there were none, it returns
/// what the input held instead.
pub fn read(
    input: impl Read,
    detail: DetailLevel,
    observe: impl FnMut(&Event),
) -> Result<Option<NoEvents>, ReadError> {
    read_skipping(input, fast_path::recognise, detail, observe)
}

/// Reads as [`read`] does. The fast path is an argument so that tests can compare it with none.
pub fn read_skipping(
    input: impl Read,
    fast_path: impl Fn(&[u8]) -> Option<Body<'static>>,
    detail: DetailLevel,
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
            Frame::Skipped(Body::Other) | Frame::Text(_) => {}
            Frame::Skipped(body) => observe(&Event::bare(body)),
            Frame::Damaged { text, line } => {
                observe(&Event::bare(decode::damage::event(text, line)))
            }
        }
    };
    let mut number = 0;
    while let Some(line) = lines.next_whole()? {
        number += 1;
        let line = &*docker::without_inner_timestamps(line);
        if framer.is_between_events()
            && let Some(noise) = fast_path(line)
        {
            if detail >= DetailLevel::Calls && matches!(noise, Body::ToolSucceeded { .. }) {
                let cut = if detail >= DetailLevel::ValidatedCalls {
                    None
                } else {
                    fast_path::without_output(line)
                };
                parse_skipped(cut.as_deref().unwrap_or(line), &mut take);
            } else {
                take(Frame::Skipped(noise));
            }
        } else {
            framer.line(number, &json::well_formed(line), &mut take)?;
        }
    }
    if !lines.remainder().is_empty() {
        let line = docker::without_inner_timestamps(lines.remainder());
        framer.line(number + 1, &json::well_formed(&line), &mut take)?;
    }
    framer.finish(&mut take);
    Ok(clues.conclude())
}

/// Parses a tool result that the fast path would skip. One that is not valid is still no gap, so
/// that asking about calls changes no status.
fn parse_skipped(line: &[u8], take: &mut impl FnMut(Frame)) {
    let line = json::well_formed(line);
    let after_prefix = line.trim_start_matches(|c| c != '{');
    let mut object = Object::default();
    match object.fill(after_prefix) {
        Ok(json) if json.as_str().len() == after_prefix.len() => take(Frame::Object(&object, json)),
        _ => take(Frame::Skipped(Body::ToolSucceeded { is_damaged: true })),
    }
}
