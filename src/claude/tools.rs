//! The CLI's own tools, and the families in which its rules name them.

pub const BASH: &str = "Bash";
pub const POWERSHELL: &str = "PowerShell";
pub const SKILL: &str = "Skill";
pub const WEB_FETCH: &str = "WebFetch";

/// Those whose target is a line for a shell.
pub const SHELL_TOOLS: [&str; 3] = [BASH, "Monitor", POWERSHELL];

/// They report a failure in a result that is no error.
pub const REPORT_ERRORS: [&str; 2] = ["Workflow", "NotebookEdit"];

/// The first of each family stands for all of it in a rule with a path.
pub const EDIT_TOOLS: [&str; 4] = ["Edit", "Write", "MultiEdit", "NotebookEdit"];
pub const READ_TOOLS: [&str; 3] = ["Read", "Grep", "Glob"];

/// Their target is what they look for, and their `path` is where.
pub const SEARCH_TOOLS: [&str; 2] = ["Grep", "Glob"];

/// Those of any version. A rule takes these words for tools in any letter case, never for commands.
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
