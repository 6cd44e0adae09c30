//! The CLI's own tools, and the families in which its rules name them.

pub const BASH: &str = "Bash";
pub const POWERSHELL: &str = "PowerShell";
pub const EDIT: &str = "Edit";
pub const ENTER_WORKTREE: &str = "EnterWorktree";
pub const EXIT_WORKTREE: &str = "ExitWorktree";
pub const READ: &str = "Read";
pub const SKILL: &str = "Skill";
pub const TASK_STOP: &str = "TaskStop";
pub const WEB_FETCH: &str = "WebFetch";

/// The tools whose target is a shell line.
pub const SHELL_TOOLS: [&str; 3] = [BASH, "Monitor", POWERSHELL];

/// The tools that `Edit(path)` stands for in a rule.
pub const EDIT_TOOLS: [&str; 4] = [EDIT, "Write", "MultiEdit", "NotebookEdit"];
pub const READ_TOOLS: [&str; 3] = [READ, "Grep", "Glob"];

/// The tools whose target is what they look for, and whose `path` is where they look.
pub const SEARCH_TOOLS: [&str; 2] = ["Grep", "Glob"];

/// The built-in tools of any version. A rule takes these words for tools in any letter case, and
/// never for commands.
pub const BUILT_IN: &[&str] = &[
    "Agent",
    "Artifact",
    "AskUserQuestion",
    "Bash",
    "BashOutput",
    "CronCreate",
    "CronDelete",
    "CronList",
    "Edit",
    "EnterPlanMode",
    "EnterWorktree",
    "ExitPlanMode",
    "ExitWorktree",
    "Glob",
    "Grep",
    "KillShell",
    "ListAgents",
    "ListMcpResources",
    "ListMcpResourcesTool",
    "LSP",
    "Monitor",
    "MultiEdit",
    "NotebookEdit",
    "OfferChromeSetup",
    "PowerShell",
    "Projects",
    "ProposeGoal",
    "ProposeSkills",
    "PushNotification",
    "Read",
    "ReadMcpResource",
    "ReadMcpResourceDir",
    "ReadMcpResourceTool",
    "ReadNotifications",
    "RefreshMcpTools",
    "RemoteTrigger",
    "ReportFindings",
    "ScheduleWakeup",
    "SendMessage",
    "ShowOnboardingRolePicker",
    "Skill",
    "StructuredOutput",
    "Task",
    "TaskCreate",
    "TaskGet",
    "TaskList",
    "TaskOutput",
    "TaskStop",
    "TaskUpdate",
    "TodoWrite",
    "ToolSearch",
    "WebFetch",
    "WebSearch",
    "Workflow",
    "Write",
];

pub fn is_built_in(name: &str) -> bool {
    BUILT_IN.iter().any(|tool| tool.eq_ignore_ascii_case(name))
}

/// Whether a call of `tool` may change files that its input does not name.
pub fn may_change_any_file(tool: &str) -> bool {
    // Leaving a worktree may discard all of its changes.
    tool == EXIT_WORKTREE || !BUILT_IN.contains(&tool)
}
