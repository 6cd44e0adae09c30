//! The names of tools and subagent types, and how they are compared.

/// The tool that starts subagents.
pub const AGENT_TOOL: &str = "Agent";

/// The tool that the CLI offers when it is given a `--json-schema`.
pub const STRUCTURED_OUTPUT_TOOL: &str = "StructuredOutput";

/// The type of a subagent that was given none.
pub const DEFAULT_SUBAGENT: &str = "general-purpose";

/// The type of a workflow's agent that was given none.
pub const WORKFLOW: &str = "workflow";

/// Stands for a name that the input does not give.
pub const UNKNOWN: &str = "unknown";

/// The CLI calls the `Agent` tool `Task` in some places, and old versions do so everywhere.
pub fn tool_name(name: &str) -> &str {
    if name.eq_ignore_ascii_case("Task") {
        AGENT_TOOL
    } else {
        name
    }
}

pub fn same_name(one: &str, other: &str) -> bool {
    one.chars()
        .flat_map(char::to_lowercase)
        .eq(other.chars().flat_map(char::to_lowercase))
}

pub fn same_tool(one: &str, other: &str) -> bool {
    same_name(tool_name(one), tool_name(other))
}
