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
    /// Of this event alone.
    pub uuid: Option<&'a str>,
    pub role: Role,
    /// As the CLI wrote it.
    pub time: Option<&'a str>,
    pub body: Body<'a>,
    /// Only if asked for. It stands apart from the body so that no rule can rely on it.
    pub successes: Successes<'a>,
    /// The whole event, as valid JSON. Empty if it was not parsed.
    pub source: &'a str,
}

impl Event<'static> {
    /// An event of which nothing is known but its kind.
    pub fn bare(body: Body<'static>) -> Self {
        Self {
            session_id: None,
            uuid: None,
            role: Role::Follows,
            time: None,
            body,
            successes: Successes::default(),
            source: "",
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
    /// Tool results of which one failed, or is a subagent's.
    ToolResults(ToolResults<'a>),
    /// Any other tool result. It is evidence of nothing, so it has no fields for a rule to rely on.
    ToolSucceeded,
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
        /// It may have held evidence.
        is_gap: bool,
        /// What is left does not show that it was anything else, such as a tool's result.
        may_be_reply: bool,
        /// What is left shows that a task started.
        starts_task: bool,
        /// Where it begins in the input, from 1.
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
    /// With the CLI's words, if it gave any. One that was cancelled has failed too.
    Failed(&'a str),
}

pub struct Init<'a> {
    pub mode: Option<&'a str>,
    pub cwd: Option<&'a str>,
    pub identity: Identity,
    /// A name to a line.
    pub tools: &'a str,
    /// The types of subagent, likewise.
    pub agents: &'a str,
    /// What failed to load, such as `MCP server tickets`.
    pub problems: Vec<String>,
    /// None where there is no list.
    pub servers: Option<Vec<McpServer>>,
}
