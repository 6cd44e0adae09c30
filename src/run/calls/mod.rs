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

use std::collections::{BTreeSet, VecDeque};
use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::quality::FixedState;

use super::retention::CallsKept;
use crate::claude::event::{Assistant, Body, SubagentSource, TaskStarted, TaskType, ToolCall};
use crate::common::excerpt::shorten;
use crate::common::tally::{self, add_to};
pub use call::{Call, FullText, Outcome};
pub use denials::NewDenial;
pub use table::CallKey;
use table::CallTable;
use tool_errors::ToolErrors;

/// The calls that one event names.
#[derive(Default)]
pub struct CallKeys {
    /// The call that started the subagent which the event comes from.
    pub parent: Option<CallKey>,
    /// The calls that a message makes.
    pub made: Vec<NewCall>,
    /// The call of each error among the tool results.
    pub failed: Vec<CallKey>,
    /// The call of each successful tool result, or None where that is unknown. It is empty unless
    /// the detail level includes successes.
    pub succeeded: Vec<Option<CallKey>>,
    /// The call that a task's start or a subagent's result is about.
    pub about: Option<CallKey>,
    pub denied: Vec<NewDenial>,
}

#[derive(Clone, Copy)]
pub struct NewCall {
    pub key: CallKey,
    /// For a call that starts a subagent, the latest earlier call that had the same id and a
    /// subagent.
    pub namesake: Option<CallKey>,
}

impl CallKeys {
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
    /// The number of calls of each tool.
    pub by_tool: tally::Counts,
    pub denial_count: u64,
    pub tool_errors: ToolErrors,
    table: CallTable,
    kept: CallsKept,
    /// The size of the table when calls were last forgotten.
    remembered: usize,
    /// The size of the table when calls were last forgotten between turns.
    size_when_idle: usize,
    /// The newest call at the time when every turn last had its result.
    newest_when_idle: CallKey,
    /// The calls that were denied or look denied and that a result may yet list, by id and oldest
    /// first.
    unlisted: HashMap<String, VecDeque<CallKey>>,
    /// For each id, the latest call that was denied or looks denied, or else the first that a list
    /// named.
    latest_suspected: HashMap<String, CallKey>,
    /// A call has taken the id of a recent or a denied one, as behind some gateways.
    reuses_ids: bool,
    /// The call that an event has just denied, and whose error comes next.
    just_denied: Option<CallKey>,
    /// The calls by the id of their task. In old versions, only a call's result gives that.
    by_task: HashMap<String, CallKey>,
    /// The calls whose subagent asked for a further one, and has no event in the input.
    unseen_requests: BTreeSet<CallKey>,
}

impl Calls {
    pub fn new(kept: CallsKept) -> Self {
        Self {
            kept,
            ..Self::default()
        }
    }

    /// Takes in an event, and puts the calls that it names in `keys`. `calls_before` is the number
    /// of calls in the input so far, in any session.
    pub fn observe(&mut self, body: &Body, calls_before: u64, keys: &mut CallKeys) {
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
            Body::TaskUpdate(update) => {
                for step in update
                    .workflow_agents
                    .iter()
                    .flat_map(|agent| &agent.denial)
                {
                    self.take_denied_step(step, keys);
                }
            }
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
    ) -> NewCall {
        let namesake = if made.subagent_type().is_some() {
            self.table.with_subagent(made.id)
        } else {
            None
        };
        let newest = self.table.with_id(made.id).next();
        self.reuses_ids |=
            newest.is_some_and(|call| call.row.is_some() && self.is_always_kept(call));
        let expected = newest.filter(|call| call.is_expected && call.may_be_of(Some(made.tool)));
        let expected = expected.map(|call| call.key);
        let target = made.target.map(|target| self.kept_of(target));
        let call = match expected.and_then(|key| self.table.get_mut(key)) {
            Some(call) => call,
            None => self.table.add(made.id),
        };
        call.row = Some(row);
        call.number_in_tool = add_to(&mut self.by_tool, made.tool, 1);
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
        NewCall {
            key: call.key,
            namesake,
        }
    }

    /// Returns as much of `target` as is kept. Where no option shows targets, its start is enough
    /// to tell it from another.
    fn kept_of(&self, target: &str) -> Box<str> {
        match self.kept {
            CallsKept::Latest => shorten(target).into(),
            CallsKept::Open | CallsKept::All => target.into(),
        }
    }

    /// Returns the calls with this id that a further event may be about, the newest first. Once
    /// every turn has had its result, the id of a call that has returned is free for another.
    fn with_id(&self, id: &str) -> impl Iterator<Item = &Call> {
        self.table.with_id(id).filter(|call| {
            let is_recent = call.key > self.newest_when_idle;
            is_recent || call.result.is_none() || call.denial.is_some() || call.has_subagent
        })
    }

    fn latest(&self, id: &str) -> Option<CallKey> {
        self.with_id(id).next().map(|call| call.key)
    }

    /// Finds the call with this id in one thread. Subagents run side by side, and may each have
    /// such a call.
    fn of_thread(&self, id: &str, parent: Option<CallKey>) -> Option<CallKey> {
        let is_of_thread = |call: &&Call| call.parent == parent || call.row.is_none();
        self.with_id(id).find(is_of_thread).map(|call| call.key)
    }

    /// Adds a placeholder for a call that has been named but not seen. The next call with this id
    /// and tool fills it.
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

    fn parent_of(&mut self, child: &Option<SubagentSource>) -> Option<CallKey> {
        let key = self.with_subagent(child.as_ref()?.call_id)?;
        if let Some(call) = self.table.get_mut(key) {
            call.has_child_event = true;
        }
        self.unseen_requests.remove(&key);
        Some(key)
    }

    /// Finds the call with this id that started a subagent. The subagent's own calls may reuse the
    /// id.
    fn with_subagent(&mut self, id: &str) -> Option<CallKey> {
        self.table
            .with_subagent(id)
            .or_else(|| self.give_subagent(id))
    }

    fn give_subagent(&mut self, id: &str) -> Option<CallKey> {
        if id.is_empty() {
            return None;
        }
        let key = self.latest(id).unwrap_or_else(|| self.expect(id));
        self.table.get_mut(key)?.has_subagent = true;
        Some(key)
    }

    /// Returns a call, or None if it has been forgotten.
    pub fn get(&self, key: CallKey) -> Option<&Call> {
        self.table.get(key)
    }

    pub fn get_mut(&mut self, key: CallKey) -> Option<&mut Call> {
        self.table.get_mut(key)
    }

    /// Whether the input has shown a call with this id, and not only named it.
    fn has_shown(&self, id: &str) -> bool {
        self.table.with_id(id).any(|call| call.row.is_some())
    }

    /// Notes that the subagent which this call started has asked for a further one.
    pub fn note_nested_request(&mut self, key: CallKey) {
        if !self.get(key).is_some_and(|call| call.has_child_event) {
            self.unseen_requests.insert(key);
        }
    }

    /// Whether a subagent asked for another in a call that the input leaves out. If a rule denied
    /// that, no list has it either.
    pub fn has_unseen_request(&self) -> bool {
        !self.unseen_requests.is_empty()
    }

    pub fn is_denied(&self, key: CallKey) -> bool {
        self.get(key).is_some_and(Call::is_denied)
    }

    /// Returns the calls that have no result, the newest first, back to when every turn last had
    /// its result. It is right only if successful results are being read.
    pub fn open(&self) -> impl Iterator<Item = &Call> {
        let calls = self.table.all().iter().rev();
        let recent = calls.take_while(|call| call.key > self.newest_when_idle);
        recent.filter(|call| call.row.is_some() && call.result.is_none())
    }

    /// Returns every call if an option asked for that, and otherwise the denied ones.
    pub fn finish(self) -> Vec<Call> {
        let mut calls = self.table.into_calls();
        let keeps_all = self.kept == CallsKept::All;
        calls.retain(|call| call.is_denied() || (keeps_all && call.row.is_some()));
        calls
    }
}

#[cfg(test)]
mod tests;
