//! The names of tools and subagent types, and how they are compared.

use wildmatch::WildMatchPattern;

/// A pattern whose only wildcard is `*`. The other one is set to NUL, which no argument can hold.
pub type Wildcard = WildMatchPattern<'*', '\0'>;

/// The tool that starts subagents.
pub const AGENT_TOOL: &str = "Agent";

/// The tool that the CLI offers when it is given a `--json-schema`.
pub const STRUCTURED_OUTPUT_TOOL: &str = "StructuredOutput";

/// The type of a subagent that was given none.
pub const DEFAULT_SUBAGENT: &str = "general-purpose";

/// The subagent type that inherits the whole conversation. No `init` event lists it.
pub const FORK: &str = "fork";

/// The type of a workflow's agent that was given none.
pub const WORKFLOW: &str = "workflow";

/// The placeholder for a name that the input does not give.
pub const UNKNOWN: &str = "unknown";

/// Returns a tool's current name. The CLI calls the `Agent` tool `Task` in some places, and old
/// versions do so everywhere.
pub fn tool_name(name: &str) -> &str {
    if name.eq_ignore_ascii_case("Task") {
        AGENT_TOOL
    } else {
        name
    }
}

pub fn same_name(one: &str, other: &str) -> bool {
    if one.is_ascii() && other.is_ascii() {
        return one.eq_ignore_ascii_case(other);
    }
    one.chars()
        .flat_map(char::to_lowercase)
        .eq(other.chars().flat_map(char::to_lowercase))
}

pub fn same_tool(one: &str, other: &str) -> bool {
    same_name(tool_name(one), tool_name(other))
}

pub fn is_mcp_name(name: &str) -> bool {
    name.get(..5)
        .is_some_and(|start| start.eq_ignore_ascii_case("mcp__"))
}

/// A pattern for tools: a name in any letter case, with `*` for any text. An MCP server's name
/// stands for each of its tools.
#[derive(Clone)]
pub struct ToolPattern(Vec<Wildcard>);

impl ToolPattern {
    pub fn new(pattern: &str) -> Self {
        let mut readings = vec![Wildcard::new_case_insensitive(tool_name(pattern))];
        if is_mcp_name(pattern) {
            readings.push(Wildcard::new_case_insensitive(&format!("{pattern}__*")));
        }
        Self(readings)
    }

    pub fn matches(&self, tool: &str) -> bool {
        self.0
            .iter()
            .any(|reading| reading.matches(tool_name(tool)))
    }
}

/// A pattern for skills or subagent types: a name in any letter case, with `*` for any text. A
/// leading `/` and a plugin's prefix are optional, and a closing `:*` may stand for nothing.
#[derive(Clone)]
pub struct NamePattern(Vec<Wildcard>);

impl NamePattern {
    pub fn new(pattern: &str) -> Self {
        let pattern = pattern.trim_start_matches('/');
        let stem = pattern.strip_suffix(":*").or(pattern.strip_suffix(" *"));
        let readings = stem.into_iter().chain([pattern]);
        Self(readings.map(Wildcard::new_case_insensitive).collect())
    }

    pub fn matches(&self, name: &str) -> bool {
        with_and_without_plugin(name.trim_start_matches('/'))
            .any(|name| self.0.iter().any(|reading| reading.matches(name)))
    }
}

/// Whether an argument of this name holds a file's content or a secret, and must not be shown.
pub fn is_private_argument(name: &str) -> bool {
    let name = name.to_lowercase().replace(['_', '-'], "");
    let parts = [
        "content",
        "password",
        "passwd",
        "secret",
        "token",
        "cookie",
        "apikey",
        "privatekey",
        "credential",
        "authorization",
    ];
    // These match only whole names: as a part of one, `script` would hide a `description`.
    let whole_names = [
        "oldstring",
        "newstring",
        "oldstr",
        "newstr",
        "oldtext",
        "newtext",
        "filetext",
        "newsource",
        "script",
        "pwd",
    ];
    parts.iter().any(|part| name.contains(part)) || whole_names.contains(&name.as_str())
}

/// Splits a permission rule into its tool and the text in its parentheses.
pub fn split_rule(rule: &str) -> (&str, Option<&str>) {
    let parts = rule.strip_suffix(')').and_then(|open| open.split_once('('));
    match parts {
        Some((tool, pattern)) => (tool.trim_end(), Some(pattern.trim())),
        None => (rule, None),
    }
}

/// Returns `name` with and without its plugin prefix: `kit:review`, and then `review`.
pub fn with_and_without_plugin(name: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(name), |name| Some(name.split_once(':')?.1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_server_names_its_own_tools_only() {
        let names = |name| ToolPattern::new(name).matches("mcp__tickets__add");
        let all = [
            "mcp__tickets",
            "MCP__tickets__*",
            "mcp__tickets__a*",
            "mcp__*",
            "*",
        ];
        assert_eq!(all.map(names), [true; 5]);
        assert_eq!(
            ["mcp__ticket", "mcp__tickets__get_*", "mcp"].map(names),
            [false; 3]
        );
    }

    #[test]
    fn a_star_is_any_text_and_a_plugins_prefix_is_optional() {
        let names = |pattern| NamePattern::new(pattern).matches("team:reviewer");
        assert_eq!(
            ["*:Reviewer", "team:*", "/reviewer", "reviewer:*"].map(names),
            [true; 4]
        );
        assert!(!NamePattern::new("*:reviewer").matches("reviewer"));
    }
}
