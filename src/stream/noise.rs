//! The fast path: lines that are evidence of nothing, and so need no parsing. They are most of a real log's bytes.
//!
//! It knows only the CLI's own compact spelling, and any doubt sends the line to the decoder.

use std::sync::LazyLock;

use memchr::memchr;
use memchr::memmem::Finder;

use super::event::Body;

static OBJECT: LazyLock<Finder> = LazyLock::new(|| Finder::new(r#"{""#));
static ERROR_KEY: LazyLock<Finder> = LazyLock::new(|| Finder::new(r#"is_error""#));
static AGENT_KEY: LazyLock<Finder> = LazyLock::new(|| Finder::new(r#"agentId""#));
static BYTE_ESCAPE: LazyLock<Finder> = LazyLock::new(|| Finder::new(r"\u00"));

/// What the decoder would make of `line`, if it is a partial message or a successful tool result with no `agentId`.
pub fn recognise(line: &[u8]) -> Option<Body<'static>> {
    let after_prefix = &line[memchr(b'{', line)?..];
    let event = after_prefix.strip_prefix(br#"{"type":""#).filter(|_| line.ends_with(b"}"))?;
    let noise = if event.starts_with(br#"stream_event","#) {
        Body::Other
    } else if opens_tool_result(event) && !may_hold_evidence(event) {
        Body::ToolSucceeded
    } else {
        return None;
    };
    (!may_hold_second_event(event)).then_some(noise)
}

fn opens_tool_result(event: &[u8]) -> bool {
    let Some(block) = event.strip_prefix(br#"user","message":{"role":"user","content":[{"#) else {
        return false;
    };
    let after_id = block.strip_prefix(br#""tool_use_id":""#).and_then(|id| id.get(memchr(b'"', id)? + 2..));
    after_id.unwrap_or(block).starts_with(br#""type":"tool_result","#)
}

/// A key quoted in a tool's output ends in `\"`, and so is not found.
fn may_hold_evidence(event: &[u8]) -> bool {
    let after = |finder: &Finder, at: usize| &event[at + finder.needle().len()..];
    ERROR_KEY.find_iter(event).any(|at| !after(&ERROR_KEY, at).starts_with(b":false"))
        || AGENT_KEY.find(event).is_some()
        // An escaped letter could spell either key.
        || BYTE_ESCAPE.find_iter(event).any(|at| matches!(after(&BYTE_ESCAPE, at), [b'4'..=b'7', ..]))
}

/// Within one compact event, an object opens only after `:`, `[` or `,`. A string that ends in `{` opens none.
fn may_hold_second_event(event: &[u8]) -> bool {
    OBJECT.find_iter(event).any(|at| {
        !matches!(event[..at], [.., b':' | b'[' | b',']) && !matches!(event[at + 2..], [b',' | b']' | b'}', ..])
    })
}
