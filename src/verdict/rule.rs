//! Names in the spelling of the CLI's permission rules: `Write`, `Bash(git push *)`, `Agent(fork)`,
//! `mcp__server`.

use crate::claude::denial::DeniedCall;
use crate::claude::names::{AGENT_TOOL, is_server_of, matches_exactly, same_tool};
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
    match split(text) {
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

/// A rule's tool, and what it has in parentheses.
pub fn split(rule: &str) -> (&str, Option<&str>) {
    let parts = rule.strip_suffix(')').and_then(|open| open.split_once('('));
    match parts {
        Some((tool, pattern)) => (tool.trim_end(), Some(pattern)),
        None => (rule, None),
    }
}

pub fn covers(rule: &str, denial: &DeniedCall) -> bool {
    let (tool, pattern) = split(rule);
    let matches_target = |pattern: &str| match &denial.subagent_type {
        // A subagent's type is a name, so its letter case does not matter.
        Some(subagent_type) => {
            matches_whole(&pattern.to_lowercase(), &subagent_type.to_lowercase())
        }
        None => matches_whole(pattern, denial.target.as_deref().unwrap_or_default()),
    };
    names_tool(tool, denial.tool_name()) && pattern.is_none_or(matches_target)
}

/// As in the CLI's own rules, a wildcard stands only for the tools of one server.
fn names_tool(name: &str, tool: &str) -> bool {
    same_tool(name, tool) || is_server_of(name.strip_suffix("__*").unwrap_or(name), tool)
}

fn matches_whole(pattern: &str, target: &str) -> bool {
    match pattern
        .strip_suffix(":*")
        .or_else(|| pattern.strip_suffix(" *"))
    {
        Some(command) => {
            matches_exactly(command, target) || matches_exactly(&format!("{command} *"), target)
        }
        None => matches_exactly(pattern, target),
    }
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

    #[test]
    fn a_pattern_matches_the_whole_target() {
        for (pattern, target, matches) in [
            ("git push *", "git push", true),
            ("git push:*", "git push -f", true),
            ("git push *", "git pushy", false),
            ("git push", "git push -f", false),
            ("*.md", "docs/a.md", true),
            ("l?", "ls", false),
        ] {
            assert_eq!(
                matches_whole(pattern, target),
                matches,
                "{pattern} on {target}"
            );
        }
    }

    #[test]
    fn a_server_names_its_own_tools_only() {
        let names = |rule| names_tool(rule, "mcp__tickets__add");
        assert_eq!(["mcp__tickets", "MCP__tickets__*"].map(names), [true; 2]);
        assert_eq!(["mcp__ticket", "mcp__*", "mcp"].map(names), [false; 3]);
    }
}
