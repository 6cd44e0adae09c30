//! Cuts text from the stream, which may be of any length, to what is worth keeping or quoting.

use std::borrow::Cow;

const QUOTED_CHARS: usize = 300;

/// Returns the start of `text`, short enough to quote in a message.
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

/// Returns `text` without its terminal colour codes.
pub fn plain(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

/// Returns the lines of `text` that are not blank, without their colour codes.
pub fn plain_lines(text: &str) -> impl DoubleEndedIterator<Item = String> {
    let lines = text.lines().map(plain);
    lines.filter(|line| !line.trim().is_empty())
}
