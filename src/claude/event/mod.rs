//! The CLI's events, with only what the filter uses of each. An id that is missing is empty.

mod details;
mod hook;
mod message;
mod result;
mod task;

pub use details::*;
pub use hook::*;
pub use message::*;
pub use result::*;
pub use task::*;

use super::api::{RateLimit, Retry};
use super::denial::DeniedCall;
use super::setup::{Identity, McpServer};

pub struct Event<'a> {
    pub session_id: Option<&'a str>,
    /// The event's own unique id.
    pub uuid: Option<&'a str>,
    pub role: SessionRole,
    /// The event's timestamp, as the CLI wrote it.
    pub time: Option<&'a str>,
    pub body: Body<'a>,
    /// The event's successful tool results, if the detail level includes them. They stand apart
    /// from the body so that no status can come to depend on that level.
    pub successes: ToolSuccesses<'a>,
    /// The whole event as valid JSON, or empty if it was not parsed.
    pub source: &'a str,
}

impl Event<'static> {
    /// Makes an event of which nothing is known but its kind.
    pub fn bare(body: Body<'static>) -> Self {
        Self {
            session_id: None,
            uuid: None,
            role: SessionRole::Follows,
            time: None,
            body,
            successes: ToolSuccesses::default(),
            source: "",
        }
    }
}

/// How an event's `session_id` bears on the list of sessions.
#[derive(Clone, Copy, PartialEq)]
pub enum SessionRole {
    /// The event can open a session, and makes that the last one.
    Leads,
    /// The event can open a session.
    Opens,
    /// The event can only belong to a session that is already open.
    Follows,
}

pub enum Body<'a> {
    /// A turn begins.
    Init(Box<Init<'a>>),
    Status {
        mode: Option<&'a str>,
        compaction: Compaction<'a>,
    },
    /// The conversation was replaced by a summary.
    Compacted,
    Assistant(Assistant<'a>),
    /// A user event that is no tool result.
    User(User<'a>),
    /// Tool results of which at least one is an error, or ends a subagent's call.
    ToolResults(ToolResults<'a>),
    /// Any other tool result. The fast path skips most of these, so no status or figure may rely on
    /// one.
    ToolSucceeded {
        /// The event is not valid JSON, which is checked only if an option asks about calls.
        is_damaged: bool,
    },
    Denied {
        call: DeniedCall,
        /// The subagent that made the call.
        agent_id: Option<&'a str>,
    },
    /// A hook began, reported or ended.
    Hook(Hook<'a>),
    /// A hook ended the turn.
    ContinuationPrevented {
        reason: Option<String>,
    },
    RateLimit(RateLimit),
    Retry(Retry),
    ModelFallback {
        from: Option<&'a str>,
        to: Option<&'a str>,
    },
    TaskStarted(TaskStarted<'a>),
    TaskUpdate(TaskUpdate<'a>),
    /// A turn ends.
    Result(Box<ResultEvent>),
    /// What is left of an event that cannot be read.
    Damaged {
        /// The event may have held evidence.
        is_gap: bool,
        /// The event may have been the model's reply, since what is left does not show its kind.
        may_be_reply: bool,
        /// The damaged line begins as a tool's result does.
        is_tool_result: bool,
        /// The damaged line shows that a task started.
        starts_task: bool,
        /// The input line on which the event begins, counted from 1.
        line: u64,
    },
    Other,
}

/// What a status event says of the work of summarising the conversation.
#[derive(Clone, Copy, PartialEq)]
pub enum Compaction<'a> {
    NotRunning,
    Running,
    Succeeded,
    /// The compaction failed or was cancelled, with any message that the CLI gave.
    Failed(&'a str),
}

pub struct Init<'a> {
    pub mode: Option<&'a str>,
    pub cwd: Option<&'a str>,
    pub identity: Identity,
    /// The names of the tools on offer, one to a line.
    pub tools: &'a str,
    /// The subagent types on offer, one to a line.
    pub agents: &'a str,
    /// What failed to load, such as `MCP server tickets`.
    pub problems: Vec<String>,
    /// The MCP servers, or None if the event has no list of them.
    pub servers: Option<Vec<McpServer>>,
}
