//! The conversation: what the model says and calls, and what it is told.

use std::borrow::Cow;

use super::Details;
use crate::claude::api::RequestSize;
use crate::claude::denial::Obstacle;
use crate::common::json::Json;

/// The subagent that an event comes from. An event without one is on the main thread.
pub struct Child<'a> {
    /// The call that started it.
    pub call_id: &'a str,
    /// Its task's id, in newer versions.
    pub agent_id: Option<&'a str>,
    pub subagent_type: Option<&'a str>,
}

/// Some blocks of a message. The CLI writes an event for each block, all with the message's id.
pub struct Assistant<'a> {
    pub child: Option<Child<'a>>,
    pub message_id: Option<&'a str>,
    /// Written by the CLI, not by a model.
    pub synthetic: bool,
    pub model: Option<&'a str>,
    pub blocks: Vec<Block<'a>>,
    pub request: Option<RequestSize>,
    /// The CLI's name for an API failure, such as `rate_limit`.
    pub error: Option<&'a str>,
    /// A slash command could not run.
    pub slash_failed: bool,
    /// It was interrupted as it was being written.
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
    /// The command, path or the like. It may hold secrets.
    pub target: Option<&'a str>,
    /// Where a search looks.
    pub search_path: Option<&'a str>,
    /// Only if asked for.
    pub arguments: Option<Arguments<'a>>,
    /// Only if asked for: the model's own words for a command.
    pub description: Option<Cow<'a, str>>,
    /// Only if asked for, and there is no target: what else tells a person what the call does.
    pub gist: Option<String>,
    pub purpose: Purpose<'a>,
}

/// A call's whole input. To find it in its event takes time, and few rules need it.
#[derive(Clone, Copy)]
pub struct Arguments<'a> {
    pub event: Json<'a>,
    pub position: usize,
    pub find: fn(Json<'_>, usize) -> Json<'_>,
}

impl Arguments<'_> {
    /// Each string, number and boolean, with its name.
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
    /// With the type asked for.
    Subagent(&'a str),
    Skill(&'a str),
    /// With the structured output, as JSON.
    GiveOutput(&'a str),
    ScheduleWakeup,
    CancelWakeup,
    /// A cron job that dies with the session.
    ScheduleJob,
    CancelJob,
    /// It only tidies the list of to-dos or tasks.
    Bookkeeping,
    Other,
}

pub struct User<'a> {
    pub child: Option<Child<'a>>,
    /// Written by the CLI, not by a person.
    pub synthetic: bool,
    pub text: &'a str,
    /// The CLI takes back what the model has just said, and asks again.
    pub withdraws_draft: bool,
}

impl User<'_> {
    pub fn is_main_thread(&self) -> bool {
        self.child.is_none()
    }
}

pub struct ToolResults<'a> {
    pub child: Option<Child<'a>>,
    pub errors: Vec<ToolError<'a>>,
    pub agent: Option<AgentResult<'a>>,
}

/// The tool results of one event that are no errors.
#[derive(Default)]
pub struct Successes<'a> {
    /// The id of the call that started the subagent which gets them.
    pub parent_call_id: Option<&'a str>,
    pub results: Vec<Success<'a>>,
}

/// A tool result that the CLI calls no error, which is not to say that all went well.
pub struct Success<'a> {
    pub call_id: &'a str,
    /// A subagent's calls mostly have none.
    pub details: Option<Details>,
    /// The id of the task as which the call goes on.
    pub background_task: Option<&'a str>,
    /// A hook changed the call's input.
    pub was_rewritten: bool,
    /// Only if asked for, or the call may have failed.
    pub output: Cow<'a, str>,
}

pub struct ToolError<'a> {
    pub call_id: &'a str,
    pub text: Cow<'a, str>,
    /// The CLI marked it as a denial, or it has words that only a denial has.
    pub is_denial: bool,
    /// Set for a denial, and for an error that only looks like one.
    pub obstacle: Option<Obstacle>,
}

/// What a subagent's call returned.
pub struct AgentResult<'a> {
    pub call_id: &'a str,
    pub agent_id: &'a str,
    pub succeeded: bool,
    /// The subagent has ended, and was not just launched.
    pub completed: bool,
    pub tokens: Option<u64>,
    /// How many the subagent made.
    pub calls: Option<u64>,
    pub last_request: Option<RequestSize>,
}
