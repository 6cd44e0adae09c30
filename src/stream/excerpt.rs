//! Cuts text from the stream, which may be of any length, to what is worth keeping or quoting.

use std::borrow::Cow;

const QUOTED_CHARS: usize = 300;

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
