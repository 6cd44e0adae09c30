//! Turns bytes into text that `serde_json` can hold.

use std::borrow::Cow;
use std::sync::LazyLock;

use memchr::memmem::Finder;

static UNICODE_ESCAPE: LazyLock<Finder> = LazyLock::new(|| Finder::new(r"\u"));

const ESCAPE_LENGTH: usize = r"\ufffd".len();

/// Replaces invalid UTF-8 and escaped lone surrogates with U+FFFD.
///
/// The CLI cuts text between the halves of a surrogate pair, and `serde_json` has no lossy mode.
pub fn well_formed(bytes: &[u8]) -> Cow<'_, str> {
    let mut text = encoding_rs::UTF_8.decode_without_bom_handling(bytes).0;
    let mut from = 0;
    while let Some(at) = UNICODE_ESCAPE
        .find(&text.as_bytes()[from..])
        .map(|found| from + found)
    {
        let is_escape = || {
            text[..at]
                .bytes()
                .rev()
                .take_while(|byte| *byte == b'\\')
                .count()
                % 2
                == 0
        };
        from = at + 2;
        match (unit_at(&text, at), unit_at(&text, at + ESCAPE_LENGTH)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) if is_escape() => {
                from = at + 2 * ESCAPE_LENGTH
            }
            (Some(0xd800..0xe000), _) if is_escape() => text
                .to_mut()
                .replace_range(at..at + ESCAPE_LENGTH, r"\ufffd"),
            _ => {}
        }
    }
    text
}

fn unit_at(text: &str, at: usize) -> Option<u16> {
    u16::from_str_radix(text.get(at..at + ESCAPE_LENGTH)?.strip_prefix(r"\u")?, 16).ok()
}
