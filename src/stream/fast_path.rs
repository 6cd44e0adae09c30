//! The fast path: lines that are evidence of nothing, and so need no parsing. They are most of a
//! real log's bytes.
//!
//! It knows only the CLI's own compact spelling, and any doubt sends the line to the decoder.

use std::sync::LazyLock;

use aho_corasick::packed::Searcher;
use memchr::memmem::Finder;
use memchr::{memchr, memchr_iter};

use super::decode::damage::MAX_DENIAL_BYTES;
use crate::claude::event::Body;

/// What may show that a tool result is more than a plain success.
#[derive(Clone, Copy)]
enum Sign {
    ErrorKey,
    AgentKey,
    /// A `\u00…` escape, which could spell a letter of either key.
    ByteEscape,
    /// The start of an object, as a brace and a quote. A brace alone would not do, since a tool's
    /// output may be code.
    Object,
}

/// The text of each sign. The search goes by its first two bytes, so a key is looked for from a
/// rare pair on.
const SIGNS: [(Sign, &str); 4] = [
    (Sign::ErrorKey, r#"_error""#),
    (Sign::AgentKey, r#"tId""#),
    (Sign::ByteEscape, r"\u00"),
    (Sign::Object, r#"{""#),
];

/// A searcher that finds all the signs in one pass. It is None on a processor without vector
/// instructions.
static ANY_SIGN: LazyLock<Option<Searcher>> =
    LazyLock::new(|| Searcher::new(SIGNS.map(|(_, text)| text)));

/// A searcher for the keys that say more of a success, each from a rare pair of bytes on.
static ANY_QUALIFIER: LazyLock<Option<Searcher>> = LazyLock::new(|| {
    Searcher::new([
        r#"RunFailure""#,
        r#"Interpretation""#,
        r#"TaskId""#,
        r#"_changed""#,
        r#""code""#,
        r#"rupted":t"#,
        r#"rupted": "#,
        r#"staged""#,
        r#""error""#,
        r#"Operation""#,
        r#"EditDiff""#,
        r#"StateHint""#,
        r#"ccess":f"#,
        r#"ccess": "#,
        r#"treePath""#,
    ])
});

static SESSION_KEY: LazyLock<Finder> = LazyLock::new(|| Finder::new(r#"session_id""#));
static TIME_KEY: LazyLock<Finder> = LazyLock::new(|| Finder::new(r#""timestamp":"#));
static CALL_KEY: LazyLock<Finder> = LazyLock::new(|| Finder::new(r#""tool_use_id":""#));
static AFTER_MESSAGE: LazyLock<Finder> = LazyLock::new(|| Finder::new(r#","parent_tool_use_id":"#));
static DETAILS: LazyLock<Finder> = LazyLock::new(|| Finder::new(r#","tool_use_result":"#));

/// Returns what the decoder would make of `line`, if that is a partial message or a successful tool
/// result with no `agentId`.
pub fn recognise(line: &[u8]) -> Option<Body<'static>> {
    let after_prefix = &line[line.iter().position(|byte| *byte == b'{')?..];
    let event = after_prefix.strip_prefix(br#"{"type":""#)?;
    if !event.ends_with(b"}") {
        return None;
    }
    let opens_event = |brace| may_open_second_event(event, brace);
    if event.starts_with(br#"stream_event","#) && !memchr_iter(b'{', event).any(opens_event) {
        return Some(Body::Other);
    }
    if opens_tool_result(event) && !may_have_lost_its_error(event) && !may_hold_evidence(event) {
        return Some(Body::ToolSucceeded { is_damaged: false });
    }
    None
}

/// Cuts the tool's output, which it holds twice, out of a result that [`recognise`] knew. The rest
/// has the call, the session and the time, and is quick to decode.
///
/// It returns None where the line is not laid out as the CLI's are, so that a cut might lose one of
/// those, and where there may be more to say of the call than that it succeeded.
pub fn without_output(line: &[u8]) -> Option<Vec<u8>> {
    const OPENING: &[u8] = br#"{"type":"user","message":{"content":[{"type":"tool_result","#;
    let (message, rest) = line.split_at(AFTER_MESSAGE.find(line)?);
    let call = only_call_id(message)?;
    let Some(details) = DETAILS.find(rest) else {
        let is_whole = DETAILS.find(message).is_none();
        return is_whole.then(|| [OPENING, call, b"}]}", rest].concat());
    };
    if ANY_QUALIFIER.as_ref()?.find(rest).is_some() {
        return None;
    }
    let envelope = &rest[..details];
    SESSION_KEY.find(envelope)?;
    if TIME_KEY.find(rest).is_some_and(|time| time > details) {
        return None;
    }
    let end: &[u8] = match rest[details + DETAILS.needle().len()..].trim_ascii_start() {
        [b'{', ..] => br#","tool_use_result":{}}"#,
        _ => b"}",
    };
    Some([OPENING, call, b"}]}", envelope, end].concat())
}

/// The member `"tool_use_id":"…"`, if `message` has exactly one.
fn only_call_id(message: &[u8]) -> Option<&[u8]> {
    let mut starts = CALL_KEY.find_iter(message);
    let (Some(start), None) = (starts.next(), starts.next()) else {
        return None;
    };
    let id = start + CALL_KEY.needle().len();
    Some(&message[start..=id + memchr(b'"', &message[id..])?])
}

/// Whether `event` may have been cut off before its `is_error`. An error's text may hold a brace,
/// and a line that is cut there looks whole. The session's id comes after the message, and so shows
/// that all of that is here.
fn may_have_lost_its_error(event: &[u8]) -> bool {
    event.len() < MAX_DENIAL_BYTES && SESSION_KEY.find(event).is_none()
}

fn opens_tool_result(event: &[u8]) -> bool {
    let Some(block) = event.strip_prefix(br#"user","message":{"role":"user","content":[{"#) else {
        return false;
    };
    let after_id = block
        .strip_prefix(br#""tool_use_id":""#)
        .and_then(|id| id.get(memchr(b'"', id)? + 2..));
    after_id
        .unwrap_or(block)
        .starts_with(br#""type":"tool_result","#)
}

/// Whether `event` may be more than a plain success. A key that is quoted in a tool's output ends
/// in `\"`, and so is not found.
fn may_hold_evidence(event: &[u8]) -> bool {
    let Some(any_sign) = &*ANY_SIGN else {
        return true;
    };
    any_sign.find_iter(event).any(|found| {
        let (so_far, after) = event.split_at(found.end());
        let (sign, _) = SIGNS[found.pattern().as_usize()];
        match sign {
            Sign::ErrorKey => so_far.ends_with(br#"is_error""#) && !after.starts_with(b":false"),
            Sign::AgentKey => so_far.ends_with(br#"agentId""#),
            Sign::ByteEscape => matches!(after, [b'4'..=b'7', ..]),
            Sign::Object => may_open_second_event(event, found.start()),
        }
    })
}

/// Whether the `brace` may start another event, as when the next run's first event follows a killed
/// run's half line. Within one compact event, an object opens only after `:`, `[` or `,`, and a
/// string that ends in `{` opens none.
fn may_open_second_event(event: &[u8], brace: usize) -> bool {
    if matches!(event[..brace], [.., b':' | b'[' | b',']) {
        return event[brace..].starts_with(br#"{"type":"system""#);
    }
    matches!(event[brace + 1..], [b'"', next, ..] if !matches!(next, b',' | b']' | b'}'))
}
