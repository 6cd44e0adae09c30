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

/// Whether `pattern`, in which `*` is any text, matches the whole of `name` in any letter case.
pub fn matches_name(pattern: &str, name: &str) -> bool {
    Wildcard::new(&pattern.to_lowercase()).matches(&name.to_lowercase())
}

pub fn is_mcp_name(name: &str) -> bool {
    name.get(..5)
        .is_some_and(|start| start.eq_ignore_ascii_case("mcp__"))
}

/// Whether `name` is `mcp__SERVER`, and `tool` is one of that server's.
fn is_server_of(name: &str, tool: &str) -> bool {
    let name = name.to_lowercase();
    is_mcp_name(&name) && tool.to_lowercase().starts_with(&format!("{name}__"))
}

/// Whether `pattern` names `tool`: by its name, with wildcards, or by its server.
pub fn matches_tool(pattern: &str, tool: &str) -> bool {
    same_tool(pattern, tool) || matches_name(pattern, tool) || is_server_of(pattern, tool)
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

/// Returns `name` with and without its plugin prefix: `kit:review`, and then `review`.
pub fn with_and_without_plugin(name: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(name), |name| Some(name.split_once(':')?.1))
}
