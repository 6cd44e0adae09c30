//! What the rest of the program knows of the stream. An id that is missing is empty.

use std::rc::Rc;

use crate::json::Json;
use crate::report::{Denial, Identity, Table, Tokens};

/// The type of a subagent that was given none.
pub const DEFAULT_SUBAGENT: &str = "general-purpose";

/// The type of a workflow's agent that was given none.
pub const WORKFLOW: &str = "workflow";

pub struct Event<'a> {
    /// The session that this event moves the run to, if it is of a kind that can.
    pub session_id: Option<String>,
    pub body: Body,
    pub json: Json<'a>,
}

pub enum Body {
    Init(Init),
    Mode(String),
    Assistant(Assistant),
    User(User),
    Denied(DeniedCall),
    ContinuationPrevented,
    RateLimit {
        rejected: bool,
        resets_at: Option<u64>,
    },
    TaskStarted(TaskStarted),
    TaskUpdate(TaskUpdate),
    Result(Box<TurnResult>),
    Damaged {
        may_be_result: bool,
    },
    /// The last line of an input that had no events.
    Text(String),
    /// An entry of a saved transcript, which is not the CLI's output.
    TranscriptEntry,
    Other,
}

pub struct Init {
    pub mode: Option<String>,
    pub identity: Identity,
    pub tools: Vec<String>,
    pub agents: Vec<String>,
    pub problems: Vec<String>,
}

pub struct Assistant {
    /// The call that started the subagent which is speaking; none on the main thread.
    pub parent_call: Option<String>,
    pub last_text: Option<String>,
    /// Written by the CLI, not by the model.
    pub synthetic: bool,
    pub calls: Vec<ToolCall>,
    pub rate_limited: bool,
    pub command_failed: bool,
}

#[derive(Clone)]
pub struct ToolCall {
    pub id: String,
    pub tool: String,
    /// The type asked for, when the call starts a subagent.
    pub subagent_type: Option<String>,
}

pub struct User {
    pub parent_call: Option<String>,
    pub tool_results: Vec<ToolResult>,
    /// Of the subagent that this is the result of.
    pub agent_id: Option<String>,
    pub agent_tokens: Option<u64>,
}

pub struct ToolResult {
    pub call_id: String,
    pub error: Option<String>,
}

pub struct DeniedCall {
    pub call_id: String,
    pub denial: Denial,
}

#[derive(Clone, Copy, PartialEq)]
pub enum TaskKind {
    Subagent,
    Workflow,
    Command,
}

pub struct TaskStarted {
    pub task_id: String,
    pub call_id: String,
    pub kind: TaskKind,
    pub subagent_type: Option<String>,
    pub foreground: bool,
    pub ambient: bool,
}

pub struct TaskUpdate {
    pub task_id: String,
    /// The model is to be told that the task ended.
    pub notifies: bool,
    pub ended: bool,
    pub failed: bool,
    pub backgrounded: bool,
    pub tokens: Option<u64>,
    pub workflow_agents: Vec<WorkflowAgent>,
}

pub struct WorkflowAgent {
    pub agent_id: String,
    pub subagent_type: Option<String>,
    pub tokens: Option<u64>,
}

pub struct TurnResult {
    /// By its `is_error` or `subtype`.
    pub flagged_error: bool,
    pub subtype: Option<String>,
    pub errors: Vec<String>,
    pub text: Option<Rc<String>>,
    /// Compact JSON.
    pub structured_output: Option<String>,
    pub has_stop_reason: bool,
    pub terminal_reason: Option<String>,
    pub api_error_status: Option<u64>,
    pub origin: Option<Origin>,
    pub index: Option<u64>,
    pub turns: Option<u64>,
    pub cost_usd: Option<f64>,
    pub tokens: Option<Tokens>,
    pub denials: Option<Vec<DeniedCall>>,
    pub stats: SubagentStats,
}

/// What started a turn, when it was not the prompt.
#[derive(PartialEq)]
pub enum Origin {
    TaskNotification,
    Other,
}

pub struct SubagentStats {
    pub by_type: Option<Table>,
    pub failed: u64,
    /// Spawned, but neither completed, failed, nor stopped on purpose.
    pub unfinished: u64,
}
