//! The lists that gates take, as people type them: with commas, spaces or other separators.

use crate::claude::names::{AGENT_TOOL, same_tool};
use crate::claude::rule;
use crate::error::BadValue;

/// One argument's comma list.
#[derive(Clone)]
pub struct List(Vec<String>);

impl List {
    pub fn parse(text: &str) -> Result<Self, BadValue> {
        let names = items(text);
        if names.contains(&"") {
            return Err(BadValue::Empty);
        }
        Ok(Self(names.into_iter().map(String::from).collect()))
    }

    /// The same, but it also refuses what could name no subagent, as `Agent()` or `Agent(fork`.
    pub fn of_subagents(text: &str) -> Result<Self, BadValue> {
        if !is_balanced(text) {
            return Err(BadValue::UnmatchedParenthesis);
        }
        for inner in items(text).into_iter().filter_map(in_agent_rule) {
            Self::parse(inner)?;
        }
        Self::parse(text)
    }
}

/// The parts of a comma list, trimmed. A comma inside parentheses does not split it.
pub fn items(text: &str) -> Vec<&str> {
    split_outside_parentheses(text, |c, _| c == ',')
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

fn is_balanced(text: &str) -> bool {
    text.matches('(').count() == text.matches(')').count()
}

/// The `fork` of `Agent(fork)`.
pub fn in_agent_rule(text: &str) -> Option<&str> {
    match rule::split(text) {
        (tool, inner) if same_tool(tool, AGENT_TOOL) => inner,
        _ => None,
    }
}

/// Every word of a repeated option whose names hold no spaces.
pub fn all_words(lists: &[List]) -> Vec<&str> {
    names(lists).into_iter().flat_map(words).collect()
}

/// Every name of a repeated option.
pub fn names(lists: &[List]) -> Vec<&str> {
    lists
        .iter()
        .flat_map(|list| &list.0)
        .map(String::as_str)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comma_in_parentheses_does_not_split_a_list() {
        assert_eq!(
            List::parse("Read , Bash(f(a, b), c)").unwrap().0,
            ["Read", "Bash(f(a, b), c)"]
        );
        assert!(List::parse("Read,").is_err());
    }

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
