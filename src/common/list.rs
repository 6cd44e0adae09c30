//! Splits lists as people type them: with commas, spaces or other separators.

use crate::error::BadValue;

/// Splits a comma list, and trims the parts. A comma inside parentheses does not split it.
pub fn items(text: &str) -> Vec<&str> {
    split_outside_parentheses(text, |c| c == ',')
}

/// Splits a comma list as [`items`] does, and refuses an empty part.
pub fn filled_items(text: &str) -> Result<Vec<&str>, BadValue> {
    let items = items(text);
    if items.contains(&"") {
        return Err(BadValue::Empty);
    }
    Ok(items)
}

/// Splits `text` at each `or` that is not inside parentheses or quotes.
pub fn alternatives(text: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut end = 0;
    for word in text.split_inclusive(char::is_whitespace) {
        let part = &text[start..end];
        end += word.len();
        if word.trim_end().eq_ignore_ascii_case("or") && is_balanced(part) && !ends_in_quotes(part)
        {
            parts.push(part.trim());
            start = end;
        }
    }
    parts.push(text[start..].trim());
    parts
}

fn ends_in_quotes(text: &str) -> bool {
    ['"', '\'']
        .iter()
        .any(|quote| text.matches(*quote).count() % 2 == 1)
}

/// Splits `text` at each separator that is not inside parentheses, and drops the empty parts.
pub fn words(text: &str, is_separator: impl Fn(char) -> bool) -> Vec<&str> {
    let mut words = split_outside_parentheses(text, is_separator);
    words.retain(|word| !word.is_empty());
    words
}

fn split_outside_parentheses(text: &str, is_separator: impl Fn(char) -> bool) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut depth = 0usize;
    for (at, c) in text.char_indices() {
        let next = at + c.len_utf8();
        match c {
            '(' | ')' if text[..at].ends_with('\\') => {}
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ if depth == 0 && is_separator(c) => {
                parts.push(text[start..at].trim());
                start = next;
            }
            _ => {}
        }
    }
    parts.push(text[start..].trim());
    parts
}

pub fn is_balanced(text: &str) -> bool {
    unclosed_parentheses(text) == 0
}

/// How many more parentheses `text` opens than it closes. `\(` and `\)` are plain text.
pub fn unclosed_parentheses(text: &str) -> isize {
    let count = |pattern: &str| text.matches(pattern).count().cast_signed();
    (count("(") - count(r"\(")) - (count(")") - count(r"\)"))
}
