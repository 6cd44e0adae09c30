//! The latest tool calls, for the errors and denials that name theirs by id alone.

use std::collections::VecDeque;

use super::CallKey;
use crate::claude::denial::DeniedCall;

/// No verdict may rest on a successful result, so a call cannot be dropped when it has one.
const MOST_CALLS: usize = 256;

pub struct Call {
    pub key: CallKey,
    pub(super) id: Box<str>,
    /// The call that started the subagent which made this one.
    pub parent: Option<CallKey>,
    pub tool: Box<str>,
    /// Among the calls of its tool, from 1.
    pub place: u64,
    pub target: Option<Box<str>>,
    pub subagent_type: Option<Box<str>>,
    pub gist: Option<Box<str>>,
    pub(super) has_returned: bool,
    /// The start of it.
    pub error: Option<Box<str>>,
}

impl Call {
    /// What the call itself tells of its denial.
    pub fn as_denied(&self) -> DeniedCall {
        DeniedCall {
            call_id: self.id.to_string(),
            tool: Some(self.tool.to_string()),
            target: self.target.as_deref().map(Into::into),
            subagent_type: self.subagent_type.as_deref().map(Into::into),
            reason: self.error.as_deref().map(Into::into),
            obstacle: None,
        }
    }
}

/// Oldest first.
#[derive(Default)]
pub struct Recent(VecDeque<Call>);

impl Recent {
    pub fn add(&mut self, call: Call) {
        if self.0.len() == MOST_CALLS {
            self.0.pop_front();
        }
        self.0.push_back(call);
    }

    pub fn get(&self, key: CallKey) -> Option<&Call> {
        self.0.iter().rfind(|call| call.key == key)
    }

    pub fn get_mut(&mut self, key: CallKey) -> Option<&mut Call> {
        self.0.iter_mut().rfind(|call| call.key == key)
    }

    pub fn all(&self) -> impl Iterator<Item = &Call> {
        self.0.iter()
    }

    /// The newest first.
    pub fn with_id(&self, id: &str) -> impl Iterator<Item = &Call> {
        self.0.iter().rev().filter(move |call| &*call.id == id)
    }
}
