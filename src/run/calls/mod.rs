//! The one `table` of a session's tool calls. Events fill in each `call`, and nothing else holds a
//! copy.
//!
//! ```text
//! assistant          tool_use     the call is made, and gets its row
//! permission_denied               it may be denied before it runs,
//! task_started                    or start a task, whose end may come turns later
//! user               tool_result  it returns, with an error or without
//! result                          only now may a list show that its error was a denial
//! ```
//!
//! Other subjects know a call by its key. Ids will not do: some gateways use one again and again,
//! and a forked skill's calls are replayed after the tasks and denials that name them.
//!
//! This file finds the call that an event means. `denials` and `results` note what became of it.
//! Unless an option asks about every call, `forgetting` drops those that are over. `coverage`,
//! `tool_errors` and `schedule` keep what calls add up to.

mod call;
pub mod coverage;
mod denials;
mod forgetting;
mod results;
pub mod schedule;
mod table;
pub mod tool_errors;

use std::collections::VecDeque;
use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::quality::FixedState;

use super::extras::CallsKept;
use crate::claude::event::{Assistant, Body, Child, TaskStarted, TaskType, ToolCall};
use crate::common::excerpt::shorten;
use crate::common::tally::{self, add_to};
pub use call::{Call, Outcome};
pub use denials::DenialNews;
pub use table::CallKey;
use table::Table;
use tool_errors::ToolErrors;

/// The calls that one event names.
#[derive(Default)]
pub struct Keys {
    /// The call that started the subagent which the event comes from.
    pub parent: Option<CallKey>,
    /// One for each call of a message.
    pub made: Vec<Made>,
    /// One for each error among tool results.
    pub failed: Vec<CallKey>,
    /// One for each of the other tool results, if asked for; None where its call is not known.
    pub succeeded: Vec<Option<CallKey>>,
    /// The call that a task's start or a subagent's result is about.
    pub about: Option<CallKey>,
    pub denied: Vec<DenialNews>,
}

#[derive(Clone, Copy)]
pub struct Made {
    pub key: CallKey,
    /// Of a call for a subagent, the latest before it that had the same id and a subagent.
    pub namesake: Option<CallKey>,
}

impl Keys {
    pub fn clear(&mut self) {
        self.parent = None;
        self.made.clear();
        self.failed.clear();
        self.succeeded.clear();
        self.about = None;
        self.denied.clear();
    }
}

#[derive(Default)]
pub struct Calls {
    /// How many were made of each tool.
    pub by_tool: tally::Table,
    pub denial_count: u64,
    pub tool_errors: ToolErrors,
    table: Table,
    kept: CallsKept,
    /// The size of the table when calls were last forgotten.
    remembered: usize,
    /// The same, when that was done at rest.
    size_at_rest: usize,
    /// The newest call at the time when every turn last had its result.
    rested_at: CallKey,
    /// By id, the calls that were denied or look it and that a result may yet list, oldest first.
    unlisted: HashMap<String, VecDeque<CallKey>>,
    /// The call that an event has just denied, and whose error comes next.
    just_denied: Option<CallKey>,
    /// In old versions, only a call's result names its task.
    by_task: HashMap<String, CallKey>,
}

impl Calls {
    pub fn new(kept: CallsKept) -> Self {
        Self {
            kept,
            ..Self::default()
        }
    }

    /// `calls_before` is the number of calls in the input so far, in any session.
    pub fn observe(&mut self, body: &Body, calls_before: u64, keys: &mut Keys) {
        match body {
            Body::Assistant(message) => {
                self.forget_if_many();
                keys.parent = self.parent_of(&message.child);
                for (row, call) in (calls_before + 1..).zip(message.calls()) {
                    keys.made.push(self.make(call, row, keys.parent, message));
                }
            }
            Body::User(user) => keys.parent = self.parent_of(&user.child),
            Body::ToolResults(results) => {
                keys.parent = self.parent_of(&results.child);
                for error in &results.errors {
                    self.take_error(error, keys);
                }
                if let Some(result) = &results.agent {
                    let own = self.of_thread(result.call_id, keys.parent);
                    keys.about = own.or_else(|| self.with_subagent(result.call_id));
                }
            }
            Body::Denied { call, .. } => self.take_denial(call, keys),
            Body::TaskStarted(task) => keys.about = self.starter_of(task),
            Body::Result(result) => {
                for listed in result.denials.iter().flatten() {
                    self.take_listed(listed, keys);
                }
            }
            _ => {}
        }
    }

    fn make(
        &mut self,
        made: &ToolCall,
        row: u64,
        parent: Option<CallKey>,
        message: &Assistant,
    ) -> Made {
        let namesake = made
            .subagent_type()
            .and_then(|_| self.find_with_subagent(made.id));
        let newest = self.table.with_id(made.id).next();
        let expected = newest.filter(|call| call.is_expected && call.may_be_of(Some(made.tool)));
        let expected = expected.map(|call| call.key);
        let target = made.target.map(|target| self.kept_of(target));
        let call = match expected.and_then(|key| self.table.get_mut(key)) {
            Some(call) => call,
            None => self.table.add(made.id),
        };
        call.row = Some(row);
        call.place = add_to(&mut self.by_tool, made.tool, 1);
        call.is_expected = false;
        call.parent = parent;
        // Some gateways use one id for every message, but the size of the request grows.
        call.message = match message.message_id {
            Some(id) => FixedState::default().hash_one((id, message.request)),
            None => FixedState::default().hash_one(call.key),
        };
        call.has_subagent |= made.subagent_type().is_some();
        call.tool = Some(made.tool.into());
        // A denial that came first knows what a hook rewrote it to.
        call.target = call.target.take().or(target);
        call.search_path = call.search_path.take().or(made.search_path.map(Into::into));
        call.subagent_type = (call.subagent_type.take()).or(made.subagent_type().map(Into::into));
        call.gist = made.gist.as_deref().map(Into::into);
        self.just_denied = None;
        Made {
            key: call.key,
            namesake,
        }
    }

    /// Where no option shows a target, its start is enough to tell it from another.
    fn kept_of(&self, target: &str) -> Box<str> {
        match self.kept {
            CallsKept::Latest => shorten(target).into(),
            CallsKept::Open | CallsKept::All => target.into(),
        }
    }

    /// Those that a further event may be about, the newest first. Once every turn has had its
    /// result, the id of a call that has returned is free for another.
    fn with_id(&self, id: &str) -> impl Iterator<Item = &Call> {
        self.table.with_id(id).filter(|call| {
            let is_recent = call.key > self.rested_at;
            is_recent || call.result.is_none() || call.denial.is_some() || call.has_subagent
        })
    }

    fn latest(&self, id: &str) -> Option<CallKey> {
        self.with_id(id).next().map(|call| call.key)
    }

    /// Subagents run side by side, and may each have a call with this id.
    fn of_thread(&self, id: &str, parent: Option<CallKey>) -> Option<CallKey> {
        let is_of_thread = |call: &&Call| call.parent == parent || call.row.is_none();
        self.with_id(id).find(is_of_thread).map(|call| call.key)
    }

    /// For a call that has not been seen. The next with this id and tool will be it.
    fn expect(&mut self, id: &str) -> CallKey {
        let call = self.table.add(id);
        call.is_expected = true;
        call.key
    }

    fn starter_of(&mut self, task: &TaskStarted) -> Option<CallKey> {
        match task.task_type {
            _ if task.call_id.is_empty() => None,
            TaskType::Subagent | TaskType::Workflow => self.give_subagent(task.call_id),
            TaskType::Other => self
                .latest(task.call_id)
                .or_else(|| Some(self.expect(task.call_id))),
        }
    }

    fn parent_of(&mut self, child: &Option<Child>) -> Option<CallKey> {
        self.with_subagent(child.as_ref()?.call_id)
    }

    /// A subagent's own calls may take the id of the call that started it.
    fn with_subagent(&mut self, id: &str) -> Option<CallKey> {
        self.find_with_subagent(id)
            .or_else(|| self.give_subagent(id))
    }

    fn find_with_subagent(&self, id: &str) -> Option<CallKey> {
        let call = self.table.with_id(id).find(|call| call.has_subagent)?;
        Some(call.key)
    }

    fn give_subagent(&mut self, id: &str) -> Option<CallKey> {
        if id.is_empty() {
            return None;
        }
        let key = self.latest(id).unwrap_or_else(|| self.expect(id));
        self.table.get_mut(key)?.has_subagent = true;
        Some(key)
    }

    /// None for a call that has been forgotten.
    pub fn get(&self, key: CallKey) -> Option<&Call> {
        self.table.get(key)
    }

    pub fn get_mut(&mut self, key: CallKey) -> Option<&mut Call> {
        self.table.get_mut(key)
    }

    pub fn is_denied(&self, key: CallKey) -> bool {
        self.get(key).is_some_and(Call::is_denied)
    }

    /// Of the calls since every turn last had its result, those that have none, the newest first.
    /// It takes successes to have been read.
    pub fn open(&self) -> impl Iterator<Item = &Call> {
        let calls = self.table.all().iter().rev();
        let recent = calls.take_while(|call| call.key > self.rested_at);
        recent.filter(|call| call.row.is_some() && call.result.is_none())
    }

    /// Every call if an option asked for that, and otherwise those that were denied.
    pub fn finish(self) -> Vec<Call> {
        let mut calls = self.table.into_calls();
        let keeps_all = self.kept == CallsKept::All;
        calls.retain(|call| call.is_denied() || (keeps_all && call.row.is_some()));
        calls
    }
}

#[cfg(test)]
mod tests;
