//! The CLI's permission rules, which name calls: `Write`, `Bash(git push *)`, `Agent(fork)`,
//! `mcp__server`.

use super::names::{is_server_of, matches_exactly, same_tool};

/// As much of a call as a rule can name.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub tool: &'a str,
    pub target: Option<&'a str>,
    pub subagent_type: Option<&'a str>,
}

/// A rule's tool, and what it has in parentheses.
pub fn split(rule: &str) -> (&str, Option<&str>) {
    let parts = rule.strip_suffix(')').and_then(|open| open.split_once('('));
    match parts {
        Some((tool, pattern)) => (tool.trim_end(), Some(pattern)),
        None => (rule, None),
    }
}

pub fn covers(rule: &str, call: Candidate) -> bool {
    let (tool, pattern) = split(rule);
    let matches_target = |pattern: &str| match call.subagent_type {
        // A subagent's type is a name, so its letter case does not matter.
        Some(subagent_type) => {
            matches_whole(&pattern.to_lowercase(), &subagent_type.to_lowercase())
        }
        None => matches_whole(pattern, call.target.unwrap_or_default()),
    };
    names_tool(tool, call.tool) && pattern.is_none_or(matches_target)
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
