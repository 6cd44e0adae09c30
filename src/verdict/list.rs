//! The lists that gates take, as people type them: with commas, spaces or other separators.

use crate::claude::names::{AGENT_TOOL, same_tool, split_rule};
use crate::common::list::{self, filled_items, is_balanced, items};
use crate::error::BadValue;

/// One argument's comma list.
#[derive(Clone)]
pub struct List(Vec<String>);

impl List {
    pub fn parse(text: &str) -> Result<Self, BadValue> {
        let names = filled_items(text)?;
        Ok(Self(names.into_iter().map(String::from).collect()))
    }

    /// Parses a list of subagent types. It refuses what could name none, such as `Agent()` or
    /// `Agent(fork`.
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

/// Returns the `fork` of `Agent(fork)`.
pub fn in_agent_rule(text: &str) -> Option<&str> {
    match split_rule(text) {
        (tool, inner) if same_tool(tool, AGENT_TOOL) => inner,
        _ => None,
    }
}

/// Splits a list at other separators than commas too, since `claude` itself takes spaces.
pub fn words(text: &str) -> Vec<&str> {
    let words = list::words(text, |c| c.is_whitespace() || c == '|' || c == ';');
    // Separators alone must not make a gate that asks for nothing.
    if words.is_empty() { vec![text] } else { words }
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
}
