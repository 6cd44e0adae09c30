//! Work that the CLI runs beside the conversation: subagents, workflows and shell commands.

use std::borrow::Cow;

use crate::claude::denial::DeniedCall;

#[derive(Clone, Copy, PartialEq)]
pub enum TaskType {
    Subagent,
    Workflow,
    /// A shell command, or a type that the filter does not know.
    Other,
}

pub struct TaskStarted<'a> {
    pub task_id: &'a str,
    pub call_id: &'a str,
    pub task_type: TaskType,
    pub subagent_type: Option<&'a str>,
    pub description: Option<&'a str>,
    /// The task's caller waits for it.
    pub foreground: bool,
    /// The CLI runs the task for itself, and never tells the model how it ended.
    pub ambient: bool,
}

impl TaskStarted<'_> {
    /// Whether this task is the subagent in which a slash command, such as `/code-review`, does its
    /// work.
    pub fn is_slash_subagent(&self) -> bool {
        self.task_type == TaskType::Subagent
            && self.ambient
            && self.foreground
            && self.call_id.is_empty()
    }
}

pub struct TaskUpdate<'a> {
    pub task_id: &'a str,
    /// The model is to be told that the task ended.
    pub notifies: bool,
    /// How the task ended, if it did.
    pub end: Option<Cow<'a, str>>,
    /// When the task ended, in milliseconds since 1970.
    pub end_time: Option<u64>,
    /// The CLI's account of how the task failed, if it did.
    pub summary: Option<Cow<'a, str>>,
    /// The task died with an earlier CLI process, and a new one reports that.
    pub found_dead: bool,
    /// The task was in the foreground, and its caller has stopped waiting for it.
    pub backgrounded: bool,
    /// The task was stopped at its limit of rounds, which the CLI reports as `completed`.
    pub out_of_rounds: bool,
    pub tokens: Option<u64>,
    /// The number of calls that the agent has made so far.
    pub calls: Option<u64>,
    /// The task is a command that a subagent started.
    pub is_owned_by_subagent: bool,
    /// The latest call of the task's agent asked for a further subagent.
    pub asked_for_subagent: bool,
    pub workflow_agents: Vec<WorkflowAgent>,
}

impl TaskUpdate<'_> {
    pub fn completed(&self) -> bool {
        self.end.as_deref() == Some("completed")
    }

    pub fn was_stopped(&self) -> bool {
        self.end.as_deref() == Some("stopped")
    }

    pub fn failed(&self) -> bool {
        self.end.as_deref() == Some("failed")
    }
}

pub struct WorkflowAgent {
    /// The agent's id, or None if it never ran.
    pub agent_id: Option<String>,
    pub subagent_type: Option<String>,
    pub tokens: Option<u64>,
    pub failed: bool,
    /// The denial, where a permission rule kept the agent from running.
    pub denial: Option<DeniedCall>,
}
