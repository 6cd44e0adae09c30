//! The conversation: what the model says and calls, and what it is told.

use std::borrow::Cow;

use super::ResultDetails;
use crate::claude::api::RequestSize;
use crate::claude::denial::DenialKind;
use crate::common::json::Json;

/// The subagent that an event comes from. An event without one is on the main thread.
pub struct SubagentSource<'a> {
    /// The id of the call that started the subagent.
    pub call_id: &'a str,
    /// The id of the subagent's task, which only newer versions give.
    pub agent_id: Option<&'a str>,
    pub subagent_type: Option<&'a str>,
}

/// Some blocks of a message. The CLI writes an event for each block, all with the message's id.
pub struct Assistant<'a> {
    pub child: Option<SubagentSource<'a>>,
    pub message_id: Option<&'a str>,
    /// The CLI wrote this message, and no model did.
    pub synthetic: bool,
    pub model: Option<&'a str>,
    pub blocks: Vec<Block<'a>>,
    pub request: Option<RequestSize>,
    /// The CLI's name for an API failure, such as `rate_limit`.
    pub error: Option<&'a str>,
    /// A slash command could not run.
    pub slash_failed: bool,
    /// The message was interrupted as it was being written.
    pub aborted: bool,
}

impl<'a> Assistant<'a> {
    pub fn is_main_thread(&self) -> bool {
        self.child.is_none()
    }

    pub fn calls(&self) -> impl Iterator<Item = &ToolCall<'a>> {
        self.blocks.iter().filter_map(|block| match block {
            Block::Call(call) => Some(call),
            _ => None,
        })
    }
}

pub enum Block<'a> {
    Text(&'a str),
    Call(ToolCall<'a>),
    /// A call that the API runs itself, such as a web search.
    ServerCall(ToolCall<'a>),
}

pub struct ToolCall<'a> {
    pub id: &'a str,
    pub tool: &'a str,
    /// The call's command, path or the like, which may hold secrets.
    pub target: Option<&'a str>,
    /// The folder that a search tool looks in.
    pub search_path: Option<&'a str>,
    /// The files that a search is limited to.
    pub search_glob: Option<&'a str>,
    /// The call asks that its subagent work in a copy of the project.
    pub asks_for_isolation: bool,
    /// The call's whole input, if the detail level includes it.
    pub arguments: Option<RawInput<'a>>,
    /// The model's description of a command, if the detail level includes it.
    pub description: Option<Cow<'a, str>>,
    /// A short summary of the input of a call that has no target, if the detail level includes it.
    pub gist: Option<String>,
    pub purpose: Purpose<'a>,
}

/// A call's whole input. It is looked up lazily, since that takes time and few rules need it.
#[derive(Clone, Copy)]
pub struct RawInput<'a> {
    pub event: Json<'a>,
    pub position: usize,
    pub find: fn(Json<'_>, usize) -> Json<'_>,
}

impl RawInput<'_> {
    pub fn to_compact_json(self) -> String {
        (self.find)(self.event, self.position).compact()
    }

    /// Returns each string, number and boolean argument, with its name.
    pub fn scalars(self) -> Vec<(String, String)> {
        let mut scalars = Vec::new();
        (self.find)(self.event, self.position).each_member(|name, value| {
            scalars.extend(value.scalar().map(|value| (name.into(), value.into())));
        });
        scalars
    }
}

impl ToolCall<'_> {
    pub fn subagent_type(&self) -> Option<&str> {
        match self.purpose {
            Purpose::Subagent(subagent_type) => Some(subagent_type),
            _ => None,
        }
    }
}

/// What a call is for, where a rule depends on it.
#[derive(PartialEq)]
pub enum Purpose<'a> {
    /// The call starts a subagent of this type.
    Subagent(&'a str),
    Skill(&'a str),
    /// The call delivers this structured output, as JSON.
    GiveOutput(&'a str),
    ScheduleWakeup,
    CancelWakeup,
    /// The call schedules a cron job that dies with the session.
    ScheduleJob,
    CancelJob,
    /// The call only tidies the list of to-dos or tasks.
    Bookkeeping,
    Other,
}

pub struct User<'a> {
    pub child: Option<SubagentSource<'a>>,
    /// The CLI wrote this message, and no person did.
    pub synthetic: bool,
    pub text: &'a str,
    /// The CLI takes back what the model has just said, and asks again.
    pub withdraws_draft: bool,
    /// The CLI tells the model that a safety check cut its reply.
    pub reports_safety_stop: bool,
}

impl User<'_> {
    pub fn is_main_thread(&self) -> bool {
        self.child.is_none()
    }
}

pub struct ToolResults<'a> {
    pub child: Option<SubagentSource<'a>>,
    pub errors: Vec<ToolError<'a>>,
    pub agent: Option<AgentResult<'a>>,
}

/// The tool results of one event that are no errors.
#[derive(Default)]
pub struct ToolSuccesses<'a> {
    /// The id of the call that started the subagent which receives these results.
    pub parent_call_id: Option<&'a str>,
    pub results: Vec<ToolSuccess<'a>>,
}

/// A tool result that the CLI does not mark as an error. The call may still have failed.
pub struct ToolSuccess<'a> {
    pub call_id: &'a str,
    /// What the CLI adds to the tool's output. A subagent's calls mostly have none.
    pub details: Option<ResultDetails>,
    /// The id of the background task in which the call goes on.
    pub background_task: Option<&'a str>,
    /// A hook changed the call's input.
    pub was_rewritten: bool,
    /// The tool's output, if the detail level includes it or the call may have failed.
    pub output: Option<Cow<'a, str>>,
}

pub struct ToolError<'a> {
    pub call_id: &'a str,
    pub text: Cow<'a, str>,
    /// The CLI marked this error as a denial, or its words are those of one.
    pub is_denial: bool,
    /// The kind of the denial. It is also set for an error that only looks like one.
    pub denial_kind: Option<DenialKind>,
}

/// What a subagent's call returned.
pub struct AgentResult<'a> {
    pub call_id: &'a str,
    pub agent_id: &'a str,
    pub succeeded: bool,
    /// The subagent has ended, and was not just launched.
    pub completed: bool,
    pub tokens: Option<u64>,
    /// The number of calls that the subagent made.
    pub calls: Option<u64>,
    pub last_request: Option<RequestSize>,
}
