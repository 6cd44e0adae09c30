//! Cuts text from the stream, which may be of any length, to what is worth keeping or quoting.

use std::borrow::Cow;

const QUOTED_CHARS: usize = 300;

/// The start of `text`, short enough to quote in a message.
pub fn shorten(text: &str) -> Cow<'_, str> {
    shorten_to(QUOTED_CHARS, text)
}

pub fn shorten_to(chars: usize, text: &str) -> Cow<'_, str> {
    let text = text.trim();
    // Most texts are short, and this spares them the counting.
    if text.len() <= chars {
        return text.into();
    }
    match text.char_indices().nth(chars) {
        Some((end, _)) => format!("{}...", &text[..end]).into(),
        None => text.into(),
    }
}

/// `text` without the codes that colour it on a terminal.
pub fn plain(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

/// The first line of `text` that has more than colour codes and blanks, without those codes.
pub fn first_plain_line(text: &str) -> String {
    let mut lines = text.lines().map(plain);
    lines
        .find(|line| !line.trim().is_empty())
        .unwrap_or_default()
}
