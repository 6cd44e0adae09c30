//! What a line that is not valid JSON may have held.
//!
//! Nearly any may have held evidence: a torn call hides a subagent, and a torn error a denial.
//! So this lists the two kinds that are known to be harmless.

use super::wire::{EVENT_TYPES, opens_as};
use crate::claude::event::Body;

/// A denial's error is shorter than this, so a longer piece of a tool result with no `is_error` is
/// no denial.
pub const MAX_DENIAL_BYTES: usize = 4 << 10;

/// The text that stands for an array whose items so far are whole, and whose end never came.
pub const UNCLOSED_ARRAY: &str = "[";

pub fn event(text: &str, line: u64) -> Body<'static> {
    let is_harmless = opens_as("stream_event", text) || is_head_of_long_output(text);
    let holds_another_event = holds_another_event(text);
    let is_tool_result = opens_as("user", text) && values_of("tool_use_id", text).next().is_some();
    Body::Damaged {
        is_gap: !is_harmless || holds_another_event,
        may_be_reply: text != UNCLOSED_ARRAY && (!is_tool_result || holds_another_event),
        is_tool_result: is_tool_result || is_head_of_long_output(text),
        starts_task: text.contains(r#""task_started"#),
        line,
    }
}

/// Whether `text` is the start of a tool's long output. A journal splits long lines, and most of
/// them are that.
fn is_head_of_long_output(text: &str) -> bool {
    text.len() >= MAX_DENIAL_BYTES
        && opens_as("user", text)
        && values_of("type", text).any(|kind| kind.starts_with(r#""tool_result""#))
        && values_of("is_error", text).all(|flag| flag.starts_with("false"))
}

/// Whether another event starts within `text`. Two writers to one log can splice one event into
/// another.
fn holds_another_event(text: &str) -> bool {
    let names_event = |value: &str| {
        let kind = value.split('"').nth(1);
        kind.is_some_and(|kind| kind != "stream_event" && EVENT_TYPES.contains(&kind))
    };
    // A result's type comes late, and may have been cut off.
    values_of("type", text).skip(1).any(names_event)
        || values_of("permission_denials", text).next().is_some()
}

/// Returns what follows each use of `key`. A key that is quoted inside a string ends in `\"`, and
/// so is not found.
fn values_of<'a>(key: &'a str, text: &'a str) -> impl Iterator<Item = &'a str> {
    text.match_indices(key).filter_map(move |(at, _)| {
        let (before, after) = (&text[..at], &text[at + key.len()..]);
        if !before.ends_with('"') {
            return None;
        }
        Some(after.strip_prefix('"')?.trim_start_matches([' ', ':']))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_gap(text: &str) -> bool {
        matches!(event(text, 1), Body::Damaged { is_gap: true, .. })
    }

    fn tool_result(length: usize, end: &str) -> String {
        let head = r#"{"type":"user","message":{"content":[{"type":"tool_result","content":""#;
        format!("{head}{}{end}", "x".repeat(length - head.len()))
    }

    #[test]
    fn a_tool_result_is_harmless_from_4_kib_on_unless_it_shows_an_error() {
        assert!(is_gap(&tool_result(4095, "")));
        assert!(!is_gap(&tool_result(4096, "")));
        assert!(!is_gap(&tool_result(
            4096,
            r#"\"is_error\":true","is_error":false"#
        )));
        assert!(is_gap(&tool_result(4096, r#"","is_error": true"#)));
        assert!(is_gap(
            &tool_result(4096, "").replace("tool_result", "text_of_user")
        ));
        assert!(is_gap(&tool_result(4096, "").replace("user", "assistant")));
    }

    #[test]
    fn a_partial_message_is_harmless_unless_an_event_went_with_it() {
        let partial = r#"{"type":"stream_event","event":{"type":"content_block_delta","#;
        assert!(!is_gap(partial));
        assert!(!is_gap(&partial.repeat(2)));
        assert!(is_gap(&format!(r#"{partial}{{"type":"assistant","#)));
        assert!(is_gap(&format!(r#"{partial}{{"permission_denials":["#)));
    }
}
