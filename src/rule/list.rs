//! Splits lists as people type them: with commas, spaces or other separators.

use crate::error::BadValue;

/// The parts of a comma list, trimmed. A comma inside parentheses does not split it.
pub fn items(text: &str) -> Vec<&str> {
    split_outside_parentheses(text, |c, _| c == ',')
}

/// The same, where an empty part is bad usage.
pub fn filled_items(text: &str) -> Result<Vec<&str>, BadValue> {
    let items = items(text);
    if items.contains(&"") {
        return Err(BadValue::Empty);
    }
    Ok(items)
}

/// Those that are not blank. A line break inside parentheses does not split.
pub fn lines(text: &str) -> Vec<&str> {
    let mut lines = split_outside_parentheses(text, |c, _| c == '\n');
    lines.retain(|line| !line.is_empty());
    lines
}

/// The parts between each `or` that is not inside parentheses or quotes.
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

/// The names in a list that has other separators than commas, as `claude` itself takes spaces.
pub fn words(text: &str) -> Vec<&str> {
    if !is_balanced(text) {
        return vec![text];
    }
    let mut words = split_outside_parentheses(text, |c, rest| {
        // `Bash (ls)` is one rule.
        (c.is_whitespace() || c == '|' || c == ';') && !rest.trim_start().starts_with('(')
    });
    words.retain(|word| !word.is_empty());
    // Separators alone must not make a gate that asks for nothing.
    if words.is_empty() {
        return vec![text];
    }
    words
}

/// `is_separator` is given each character, and the text after it.
fn split_outside_parentheses(text: &str, is_separator: impl Fn(char, &str) -> bool) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut depth = 0usize;
    for (at, c) in text.char_indices() {
        let next = at + c.len_utf8();
        match c {
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ if depth == 0 && is_separator(c, &text[next..]) => {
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
    text.matches('(').count() == text.matches(')').count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_space_splits_only_between_rules() {
        assert_eq!(
            words("Write  Bash (git *) Read"),
            ["Write", "Bash (git *)", "Read"]
        );
        assert_eq!(words("Bash(echo :) Write x)"), ["Bash(echo :) Write x)"]);
        assert_eq!(words("|"), ["|"]);
    }
}
