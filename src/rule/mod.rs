//! The CLI's permission rules, which name calls: `Write`, `Bash(git push *)`, `Agent(fork)`,
//! `mcp__server`.

pub mod list;

use crate::claude::denial::DeniedCall;
use crate::claude::event::ToolCall;
use crate::claude::names::{is_server_of, matches_exactly, same_tool};
use crate::error::BadValue;

/// As much of a call as a rule can name.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    tool: &'a str,
    target: Option<&'a str>,
    subagent_type: Option<&'a str>,
}

impl<'a> Candidate<'a> {
    pub fn of_call(call: &'a ToolCall) -> Self {
        Self {
            tool: call.tool,
            target: call.target,
            subagent_type: call.subagent_type(),
        }
    }

    pub fn of_denial(call: &'a DeniedCall) -> Self {
        Self {
            tool: call.tool_name(),
            target: call.target.as_deref(),
            subagent_type: call.subagent_type.as_deref(),
        }
    }
}

#[derive(Clone)]
pub struct Rule {
    /// As it was typed.
    pub text: String,
    tool: String,
    pattern: Option<String>,
}

/// A rule's tool, and what it has in parentheses.
pub fn split(rule: &str) -> (&str, Option<&str>) {
    let parts = rule.strip_suffix(')').and_then(|open| open.split_once('('));
    match parts {
        Some((tool, pattern)) => (tool.trim_end(), Some(pattern)),
        None => (rule, None),
    }
}

impl Rule {
    pub fn parse_list(text: &str) -> Result<Vec<Self>, BadValue> {
        let items = list::items(text);
        if items.contains(&"") {
            return Err(BadValue::Empty);
        }
        Ok(items
            .into_iter()
            .flat_map(list::words)
            .map(Self::parse)
            .collect())
    }

    fn parse(text: &str) -> Self {
        let (tool, pattern) = split(text);
        Self {
            text: text.into(),
            tool: tool.into(),
            pattern: pattern.map(Into::into),
        }
    }

    pub fn matches(&self, call: Candidate) -> bool {
        let matches_target = |pattern: &str| match call.subagent_type {
            // A subagent's type is a name, so its letter case does not matter.
            Some(subagent_type) => {
                matches_whole(&pattern.to_lowercase(), &subagent_type.to_lowercase())
            }
            None => matches_whole(pattern, call.target.unwrap_or_default()),
        };
        names_tool(&self.tool, call.tool) && self.pattern.as_deref().is_none_or(matches_target)
    }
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
