//! The latest tool calls, for the errors and denials that name theirs by id alone.
//!
//! No verdict may rest on a successful result, so a call is not dropped when it has one. But a
//! model is asked again only once its calls have returned, so its next message shows as much.
//!
//! A session that is open or was killed mostly keeps 8. A denial that no result lists can take its
//! tool and target only from these.

use std::collections::VecDeque;
use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use super::CallKey;
use crate::claude::denial::DeniedCall;
use crate::claude::event::Assistant;

/// Where messages cannot be told apart, or many calls fail, this is the only bound on their number.
const MOST_CALLS: usize = 256;

/// So many stay whatever the messages show, in case a gateway splits one in several.
const LEAST_CALLS: usize = 8;

/// Past this, the oldest calls lose their targets. The newest keeps its own, however long.
const MOST_TARGET_BYTES: usize = 2 << 20;

/// Tells a message from the one before it. Some gateways use one id for all, but the size of the
/// request grows.
#[derive(Clone, Copy, PartialEq)]
pub struct MessageMark(u64);

impl MessageMark {
    pub fn of(message: &Assistant) -> Self {
        let hasher = FixedState::default();
        Self(hasher.hash_one((message.message_id, message.request)))
    }
}

pub struct Call {
    pub key: CallKey,
    pub row: u64,
    pub(super) id: Box<str>,
    /// The call that started the subagent which made this one.
    pub parent: Option<CallKey>,
    pub(super) message: MessageMark,
    pub tool: Box<str>,
    /// Among the calls of its tool, from 1.
    pub place: u64,
    pub target: Option<Box<str>>,
    /// The start of it.
    pub search_path: Option<Box<str>>,
    pub subagent_type: Option<Box<str>>,
    pub gist: Option<Box<str>>,
    pub(super) has_returned: bool,
    /// The start of it.
    pub error: Option<Box<str>>,
}

impl Call {
    /// One that failed is still of use, since a result may yet list it as denied.
    fn has_worked_before(&self, later: &Call) -> bool {
        self.error.is_none() && self.parent == later.parent && self.message != later.message
    }

    fn target_bytes(&self) -> usize {
        self.target.as_deref().map_or(0, str::len)
    }

    /// What the call itself tells of its denial.
    pub fn as_denied(&self) -> DeniedCall {
        DeniedCall {
            call_id: self.id.to_string(),
            tool: Some(self.tool.to_string()),
            target: self.target.as_deref().map(Into::into),
            search_path: self.search_path.as_deref().map(Into::into),
            subagent_type: self.subagent_type.as_deref().map(Into::into),
            reason: self.error.as_deref().map(Into::into),
            obstacle: None,
            folder: None,
        }
    }
}

#[derive(Default)]
pub struct Recent {
    /// Oldest first.
    calls: VecDeque<Call>,
    target_bytes: usize,
}

impl Recent {
    pub fn add(&mut self, call: Call) {
        if self.calls.len() >= LEAST_CALLS {
            self.make_room_for(&call);
        }
        self.target_bytes += call.target_bytes();
        for older in &mut self.calls {
            if self.target_bytes <= MOST_TARGET_BYTES {
                break;
            }
            self.target_bytes -= older.target_bytes();
            older.target = None;
        }
        self.calls.push_back(call);
    }

    fn make_room_for(&mut self, call: &Call) {
        let mut old_enough = self.calls.range(..=self.calls.len() - LEAST_CALLS);
        let dropped = match old_enough.position(|older| older.has_worked_before(call)) {
            Some(position) => self.calls.remove(position),
            None if self.calls.len() == MOST_CALLS => self.calls.pop_front(),
            None => None,
        };
        self.target_bytes -= dropped.map_or(0, |dropped| dropped.target_bytes());
    }

    pub fn get(&self, key: CallKey) -> Option<&Call> {
        self.calls.iter().rfind(|call| call.key == key)
    }

    pub fn get_mut(&mut self, key: CallKey) -> Option<&mut Call> {
        self.calls.iter_mut().rfind(|call| call.key == key)
    }

    pub fn all(&self) -> impl Iterator<Item = &Call> {
        self.calls.iter()
    }

    /// The newest first.
    pub fn with_id(&self, id: &str) -> impl Iterator<Item = &Call> {
        self.calls.iter().rev().filter(move |call| &*call.id == id)
    }
}
