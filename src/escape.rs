//! Keeps text from the stream from acting as anything but text.
//!
//! The escapes are JSON's, so escaped JSON still holds the same value.

use std::borrow::Cow;
use std::fmt::Write;

const QUOTED_CHARS: usize = 300;

/// The start of `text`, short enough to quote in a message.
pub fn shorten(text: &str) -> Cow<'_, str> {
    let text = text.trim();
    match text.char_indices().nth(QUOTED_CHARS) {
        Some((end, _)) => format!("{}...", &text[..end]).into(),
        None => text.into(),
    }
}

/// Safe within one line of a terminal or a CI log.
pub fn for_line(text: &str) -> String {
    // Some viewers end a line at U+2028 and U+2029; the rest reorder the text around them.
    let is_layout = |c| matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    // GitHub Actions takes `##[` for a command anywhere in a line.
    escape(text, |c| c.is_control() || is_layout(c)).replace("##[", r"##\u005b")
}

/// Safe on a terminal, with its lines and tabs kept.
pub fn for_terminal(text: &str) -> String {
    escape(text, |c| c.is_control() && c != '\n' && c != '\t')
}

fn escape(text: &str, is_unsafe: impl Fn(char) -> bool) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            _ if !is_unsafe(c) => escaped.push(c),
            '\n' => escaped.push_str(r"\n"),
            _ => _ = write!(escaped, r"\u{:04x}", u32::from(c)),
        }
    }
    escaped
}
