//! Keeps text from the stream from acting as anything but text.
//!
//! The escapes are JSON's, so escaped JSON still holds the same value.

use std::borrow::Cow;
use std::fmt::Write;

const QUOTED_CHARS: usize = 300;

/// GitHub Actions, Azure Pipelines and TeamCity take these and a `[` for a command, anywhere in a line.
const CI_COMMANDS: [&str; 3] = ["##", "##vso", "##teamcity"];

/// The start of `text`, short enough to quote in a message.
pub fn shorten(text: &str) -> Cow<'_, str> {
    shorten_to(QUOTED_CHARS, text)
}

pub fn shorten_to(chars: usize, text: &str) -> Cow<'_, str> {
    let text = text.trim();
    match text.char_indices().nth(chars) {
        Some((end, _)) => format!("{}...", &text[..end]).into(),
        None => text.into(),
    }
}

/// Safe within one line of a terminal or a CI log.
pub fn for_line(text: &str) -> String {
    // Some viewers end a line at U+2028 and U+2029; the rest reorder the text around them.
    let is_layout = |c| matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let opens_command =
        |c, before: &str| c == '[' && CI_COMMANDS.iter().any(|start| before.ends_with(start));
    escape(text, |c, before| {
        c.is_control() || is_layout(c) || opens_command(c, before)
    })
}

/// Safe on a terminal, with its lines and tabs kept.
pub fn for_terminal(text: &str) -> String {
    escape(text, |c, _| c.is_control() && c != '\n' && c != '\t')
}

/// `is_unsafe` is given each character, and all that is written before it.
fn escape(text: &str, is_unsafe: impl Fn(char, &str) -> bool) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            _ if !is_unsafe(c, &escaped) => escaped.push(c),
            '\n' => escaped.push_str(r"\n"),
            _ => _ = write!(escaped, r"\u{:04x}", u32::from(c)),
        }
    }
    escaped
}
