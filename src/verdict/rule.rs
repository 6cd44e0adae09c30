//! Names in the spelling of the CLI's permission rules: `Write`, `Bash(git push *)`, `Agent(fork)`, `mcp__server`.

use wildmatch::WildMatchPattern;

use crate::claude::denial::DeniedCall;
use crate::claude::names::{AGENT_TOOL, same_name, same_tool};
use crate::error::BadValue;

/// One argument's comma list. A comma inside parentheses does not split it.
#[derive(Clone)]
pub struct List(Vec<String>);

impl List {
    pub fn parse(text: &str) -> Result<Self, BadValue> {
        let mut depth = 0usize;
        let names = text.split(|c| {
            match c {
                '(' => depth += 1,
                ')' => depth = depth.saturating_sub(1),
                _ => {}
            }
            c == ',' && depth == 0
        });
        let names: Vec<String> = names.map(|name| name.trim().into()).collect();
        if names.iter().any(String::is_empty) {
            return Err(BadValue::Empty);
        }
        Ok(Self(names))
    }

    /// The same, but `Agent(TYPE)` means TYPE.
    pub fn of_subagents(text: &str) -> Result<Self, BadValue> {
        let mut types = Vec::new();
        for name in Self::parse(text)?.0 {
            match split(&name) {
                (tool, Some(inner)) if same_tool(tool, AGENT_TOOL) => {
                    types.extend(Self::parse(inner)?.0)
                }
                _ => types.push(name),
            }
        }
        Ok(Self(types))
    }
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

fn names_tool(name: &str, tool: &str) -> bool {
    let server = tool
        .strip_prefix("mcp__")
        .and_then(|rest| rest.split_once("__"))
        .map(|(server, _)| server);
    let whole_server = name.strip_suffix("__*").unwrap_or(name);
    same_tool(name, tool)
        || server.is_some_and(|server| same_name(whole_server, &format!("mcp__{server}")))
}

fn matches_whole(pattern: &str, target: &str) -> bool {
    // No argument can hold a NUL, so `*` is the only wildcard.
    let matches = |pattern: &str| WildMatchPattern::<'*', '\0'>::new(pattern).matches(target);
    match pattern
        .strip_suffix(":*")
        .or_else(|| pattern.strip_suffix(" *"))
    {
        Some(command) => matches(command) || matches(&format!("{command} *")),
        None => matches(pattern),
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
