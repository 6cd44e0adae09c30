//! What the rest of the program knows of the stream. An id that is missing is empty.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::rc::Rc;

use serde::Serialize;

use crate::stream::json::Json;

/// Text that may be large, and that several parts of a session hold at once.
pub type Shared = Rc<String>;

pub struct Event<'a> {
    pub session_id: Option<&'a str>,
    pub role: Role,
    /// As the CLI wrote it.
    pub time: Option<&'a str>,
    pub body: Body<'a>,
    pub json: Json<'a>,
}

impl Event<'static> {
    pub fn bare(body: Body<'static>) -> Self {
        Self {
            session_id: None,
            role: Role::Follows,
            time: None,
            body,
            json: Json::default(),
        }
    }
}

/// What an event's `session_id` can do.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// Open a session, and make it the last one.
    Leads,
    /// Open a session.
    Opens,
    /// Name a session that is open.
    Follows,
}

pub enum Body<'a> {
    Init(Box<Init<'a>>),
    Status {
        mode: Option<&'a str>,
        compacting: bool,
    },
    Compacted,
    Assistant(Assistant<'a>),
    /// A user event that is no tool result.
    User(User<'a>),
    /// Tool results of which one failed, or is a subagent's.
    ToolResults(ToolResults<'a>),
    /// Any other tool result. It is evidence of nothing, so it has no fields for a rule to rely on.
    ToolSucceeded,
    Denied {
        call: DeniedCall,
        agent_id: Option<&'a str>,
    },
    ContinuationPrevented,
    RateLimit(RateLimit),
    Retry(Retry),
    ModelFallback {
        from: Option<&'a str>,
        to: Option<&'a str>,
    },
    TaskStarted(TaskStarted<'a>),
    TaskUpdate(TaskUpdate<'a>),
    Result(Box<TurnResult>),
    Damaged {
        is_gap: bool,
    },
    Other,
}

pub struct Init<'a> {
    pub mode: Option<&'a str>,
    pub cwd: Option<&'a str>,
    pub identity: Identity,
    pub tools: NameList,
    pub agents: NameList,
    pub problems: Vec<String>,
}

/// Names that every turn repeats and few gates read, so they are kept in one string, a line each.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct NameList(pub Rc<str>);

impl NameList {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.lines()
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Identity {
    pub version: Option<String>,
    pub model: Option<String>,
    pub analytics_disabled: Option<bool>,
    pub api_key_source: Option<String>,
}

/// The subagent that an event comes from.
pub struct Child<'a> {
    /// The call that started it.
    pub call_id: &'a str,
    pub subagent_type: Option<&'a str>,
}

pub struct Assistant<'a> {
    /// None on the main thread.
    pub child: Option<Child<'a>>,
    pub message_id: Option<&'a str>,
    /// Written by the CLI, not by a model.
    pub synthetic: bool,
    pub model: Option<&'a str>,
    pub blocks: Vec<Block<'a>>,
    pub request: Option<Request>,
    pub error: Option<&'a str>,
    /// A slash command could not run.
    pub command_failed: bool,
}

impl<'a> Assistant<'a> {
    pub fn calls(&self) -> impl Iterator<Item = &ToolCall<'a>> {
        self.blocks.iter().filter_map(|block| {
            if let Block::Call(call) = block {
                Some(call)
            } else {
                None
            }
        })
    }
}

pub enum Block<'a> {
    Text(Shared),
    Call(ToolCall<'a>),
}

pub struct ToolCall<'a> {
    pub id: &'a str,
    pub tool: &'a str,
    /// The command, path or the like. It may hold secrets.
    pub target: Option<&'a str>,
    pub purpose: Purpose<'a>,
}

/// What a call is for, where a rule depends on it.
pub enum Purpose<'a> {
    /// With the type asked for.
    Subagent(&'a str),
    Skill(&'a str),
    ScheduleWakeup,
    CancelWakeup,
    Other,
}

impl ToolCall<'_> {
    pub fn subagent_type(&self) -> Option<&str> {
        if let Purpose::Subagent(subagent_type) = &self.purpose {
            Some(subagent_type)
        } else {
            None
        }
    }
}

/// The tokens that one request sent to the model.
#[derive(Clone, Copy, PartialEq)]
pub struct Request {
    pub input: u64,
    pub cache_read: u64,
    pub cache_creation: u64,
}

pub struct User<'a> {
    pub child: Option<Child<'a>>,
    /// Written by the CLI, not by a person.
    pub synthetic: bool,
    pub text: &'a str,
}

pub struct ToolResults<'a> {
    pub child: Option<Child<'a>>,
    pub errors: Vec<ToolError<'a>>,
    pub agent: Option<AgentResult<'a>>,
}

pub struct ToolError<'a> {
    pub call_id: &'a str,
    pub text: Cow<'a, str>,
    /// Set where the error looks like a denial. That alone does not count it as one.
    pub obstacle: Option<Obstacle>,
}

/// What a subagent's call returned.
pub struct AgentResult<'a> {
    pub call_id: &'a str,
    pub agent_id: &'a str,
    pub succeeded: bool,
    pub tokens: Option<u64>,
    pub last_request: Option<Request>,
}

/// What stood in a denied call's way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Obstacle {
    Approval,
    Rule,
    Hook,
    Other,
}

/// One denial may show up in an event, a tool result and a result's list, each knowing part of it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DeniedCall {
    pub call_id: String,
    pub tool: Option<String>,
    pub target: Option<String>,
    pub subagent_type: Option<String>,
    pub reason: Option<String>,
    pub obstacle: Option<Obstacle>,
}

#[derive(Clone, Copy)]
pub struct RateLimit {
    /// Rejected, and with no overage to work on.
    pub blocks: bool,
    pub needs_credits: bool,
    pub resets_at: Option<u64>,
}

#[derive(Clone, Copy)]
pub struct Retry {
    pub http_status: Option<u64>,
    pub attempt: Option<u64>,
    pub max_attempts: Option<u64>,
}

impl std::fmt::Display for Retry {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.http_status {
            Some(status) => write!(out, "HTTP {status}")?,
            None => write!(out, "no response")?,
        }
        self.attempt
            .zip(self.max_attempts)
            .map_or(Ok(()), |(attempt, max)| {
                write!(out, ", attempt {attempt} of {max}")
            })
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum TaskKind {
    Subagent,
    Workflow,
    Command,
}

pub struct TaskStarted<'a> {
    pub task_id: &'a str,
    pub call_id: &'a str,
    pub kind: TaskKind,
    pub subagent_type: Option<&'a str>,
    pub description: Option<&'a str>,
    pub foreground: bool,
    pub ambient: bool,
}

impl TaskStarted<'_> {
    /// The subagent in which a slash command, such as `/code-review`, does its work.
    pub fn is_command_subagent(&self) -> bool {
        self.kind == TaskKind::Subagent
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
    pub backgrounded: bool,
    pub tokens: Option<u64>,
    pub workflow_agents: Vec<WorkflowAgent>,
}

impl TaskUpdate<'_> {
    pub fn failed(&self) -> bool {
        self.end.as_deref() == Some("failed")
    }
}

pub struct WorkflowAgent {
    /// None for one that never ran.
    pub agent_id: Option<String>,
    pub subagent_type: Option<String>,
    pub tokens: Option<u64>,
    pub failed: bool,
}

pub struct TurnResult {
    /// By its `is_error` or `subtype`.
    pub flagged_error: bool,
    pub subtype: Option<String>,
    pub errors: Vec<String>,
    pub text: Shared,
    /// False where `text` is empty because the result has none.
    pub has_text: bool,
    /// Compact JSON.
    pub structured_output: Option<Shared>,
    pub stop_reason: Option<String>,
    pub terminal_reason: Option<String>,
    pub api_error: Option<String>,
    pub api_error_status: Option<u64>,
    /// It answers a slash command.
    pub is_local_command: bool,
    pub origin: Option<Origin>,
    pub index: Option<u64>,
    pub turns: Option<u64>,
    pub queued_turns: u64,
    pub duration_ms: Option<u64>,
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

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Tokens {
    pub input: u64,
    pub output: u64,
    pub cache_read: u64,
    pub cache_creation: u64,
}

pub struct SubagentStats {
    pub by_type: Option<BTreeMap<String, u64>>,
    pub failed: u64,
    /// Spawned, but neither completed, failed, nor stopped on purpose.
    pub unfinished: u64,
}
