//! Knows each tool call by its id, and gives it one key for its whole life.
//!
//! ```text
//! assistant          tool_use     the call is made: it gets its key and its row, and is recent
//! permission_denied               it may be denied before it runs,
//! task_started                    or start a task, whose end may come turns later
//! user               tool_result  it returns, with an error or without
//! assistant                       its thread goes on, so a call that worked may be forgotten
//! result                          only now may a list show that its error was a denial
//! ```
//!
//! Ids will not do as keys. Some gateways use one again and again, and a forked skill's calls are
//! replayed after the tasks and denials that name them. Nor can all be kept, so an id is known
//! while its call is `recent`, while a subject has one of the `leases` on it, and for good if it
//! was denied or had a subagent. `listed` finds the call that a result's list means.
//!
//! `denials`, `tool_errors` and `schedule` keep what calls led to. Like every other subject, they
//! go by keys.

pub mod denials;
mod leases;
mod listed;
mod recent;
pub mod schedule;
pub mod tool_errors;

use std::collections::VecDeque;

use foldhash::HashMap;

use crate::claude::event::{
    Body, Child, Successes, TaskStarted, TaskType, ToolCall, ToolError, ToolResults,
};
use crate::common::excerpt::shorten;
use crate::common::tally::{Table, add_to};
pub use leases::Lease;
use leases::Leases;
pub use recent::Call;
use recent::{MessageMark, Recent};

/// Keys rise in the order in which the input first names their calls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CallKey(u64);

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
    /// The call that a denial, a task's start or a subagent's result is about.
    pub about: Option<CallKey>,
}

#[derive(Clone, Copy)]
pub struct Made {
    pub key: CallKey,
    /// Its place among all the calls of the input, from 1.
    pub row: u64,
    /// The latest call before it that had the same id and a subagent.
    pub namesake: Option<CallKey>,
}

impl Keys {
    pub fn clear(&mut self) {
        self.parent = None;
        self.made.clear();
        self.failed.clear();
        self.succeeded.clear();
        self.about = None;
    }
}

/// What an id stands for, where that is needed for longer than its call is recent.
struct Held {
    latest: CallKey,
    tool: Option<Box<str>>,
    /// Other events have named the latest call, and the call itself is yet to come.
    is_expected: bool,
    /// The latest that had a subagent, whose own calls may take the id while it runs.
    with_subagent: Option<CallKey>,
}

#[derive(Default)]
pub struct Calls {
    /// How many were made of each tool.
    pub by_tool: Table,
    newest_key: CallKey,
    recent: Recent,
    leases: Leases,
    /// The ids of subagents' calls, of denied calls, and of those that are expected.
    held: HashMap<String, Held>,
    /// By id, the calls that were denied or look it and that a result may yet list, oldest first.
    unlisted: HashMap<String, VecDeque<CallKey>>,
}

impl Calls {
    /// `calls_before` is the number of calls in the input so far, in any session.
    pub fn observe(&mut self, body: &Body, calls_before: u64, keys: &mut Keys) {
        match body {
            Body::Assistant(message) => {
                keys.parent = self.parent_of(&message.child);
                for (row, call) in (calls_before + 1..).zip(message.calls()) {
                    let made = self.make(call, row, keys.parent, MessageMark::of(message));
                    keys.made.push(made);
                }
            }
            Body::User(user) => keys.parent = self.parent_of(&user.child),
            Body::ToolResults(results) => self.observe_results(results, keys),
            Body::Denied { call, .. } => {
                keys.about = Some(self.deny(&call.call_id, call.tool.as_deref()))
            }
            Body::TaskStarted(task) => keys.about = self.starter_of(task),
            _ => {}
        }
    }

    /// It changes nothing that a verdict rests on.
    pub fn observe_successes(&mut self, successes: &Successes, keys: &mut Keys) {
        for id in successes.results.iter().map(|success| success.call_id) {
            let held_parent = successes.parent_call_id.and_then(|id| self.held.get(id));
            let parent = held_parent.and_then(|held| held.with_subagent);
            let key = self
                .of_thread(id, parent)
                .or(keys.about)
                .or_else(|| self.latest(id))
                .or_else(|| self.leases.key_of(id));
            if let Some(call) = key.and_then(|key| self.recent.get_mut(key)) {
                call.has_returned = true;
            }
            keys.succeeded.push(key);
        }
    }

    fn make(
        &mut self,
        call: &ToolCall,
        row: u64,
        parent: Option<CallKey>,
        message: MessageMark,
    ) -> Made {
        let held = self.held.get(call.id);
        let namesake = held.and_then(|held| held.with_subagent);
        let is_held = held.is_some();
        let key = match held {
            Some(held)
                if held.is_expected && may_be_same_tool(held.tool.as_deref(), Some(call.tool)) =>
            {
                held.latest
            }
            _ => self.new_key(),
        };
        if is_held {
            self.set_latest(call.id, key, Some(call.tool), false);
        }
        self.leases.revoke(call.id);
        let place = add_to(&mut self.by_tool, call.tool, 1);
        if !call.id.is_empty() {
            self.recent.add(Call {
                key,
                row,
                id: call.id.into(),
                parent,
                message,
                tool: call.tool.into(),
                place,
                target: call.target.map(Into::into),
                search_path: call.search_path.map(|path| shorten(path).into()),
                subagent_type: call.subagent_type().map(Into::into),
                gist: call.gist.as_deref().map(Into::into),
                has_returned: false,
                error: None,
            });
        }
        if call.subagent_type().is_some() {
            self.hold_with_subagent(call.id);
        }
        Made { key, row, namesake }
    }

    fn observe_results(&mut self, results: &ToolResults, keys: &mut Keys) {
        keys.parent = self.parent_of(&results.child);
        for error in &results.errors {
            keys.failed.push(self.fail(error, keys.parent));
        }
        if let Some(result) = &results.agent {
            let own = self.of_thread(result.call_id, keys.parent);
            keys.about = own.or_else(|| self.with_subagent(result.call_id));
        }
    }

    fn fail(&mut self, error: &ToolError, parent: Option<CallKey>) -> CallKey {
        let id = error.call_id;
        let looks_denied = error.obstacle.is_some();
        let key = match self.of_thread(id, parent).or_else(|| self.latest(id)) {
            Some(key) => key,
            None if looks_denied => self.hold_earlier(id, None),
            None => self.key_for_unseen(id),
        };
        if looks_denied {
            self.await_list(id, key);
        }
        if let Some(call) = self.recent.get_mut(key) {
            call.has_returned = true;
            call.error = Some(shorten(&error.text).into());
        }
        key
    }

    fn deny(&mut self, id: &str, tool: Option<&str>) -> CallKey {
        let key = self
            .latest_of_tool(id, tool)
            .or_else(|| self.turn_to_parallel_call(id, tool?))
            .unwrap_or_else(|| self.expect(id, tool));
        self.await_list(id, key);
        key
    }

    /// Calls that are made together may share an id. The error that comes next is this one's too.
    fn turn_to_parallel_call(&mut self, id: &str, tool: &str) -> Option<CallKey> {
        let is_it = |call: &&Call| &*call.tool == tool && call.error.is_none();
        let key = self.recent.with_id(id).find(is_it)?.key;
        self.set_latest(id, key, Some(tool), false);
        Some(key)
    }

    fn starter_of(&mut self, task: &TaskStarted) -> Option<CallKey> {
        let id = task.call_id;
        if id.is_empty() {
            return None;
        }
        match task.task_type {
            TaskType::Subagent | TaskType::Workflow => self.hold_with_subagent(id),
            TaskType::Other => Some(self.latest(id).unwrap_or_else(|| self.expect(id, None))),
        }
    }

    fn parent_of(&mut self, child: &Option<Child>) -> Option<CallKey> {
        self.with_subagent(child.as_ref()?.call_id)
    }

    fn with_subagent(&mut self, id: &str) -> Option<CallKey> {
        let known = self.held.get(id).and_then(|held| held.with_subagent);
        known.or_else(|| self.hold_with_subagent(id))
    }

    /// Subagents run side by side, and may each have a call with this id.
    fn of_thread(&self, id: &str, parent: Option<CallKey>) -> Option<CallKey> {
        let latest = self.latest(id);
        let of_thread = || {
            let calls = self.recent.with_id(id).filter(|call| call.parent == parent);
            calls.map(|call| call.key)
        };
        of_thread()
            .find(|key| Some(*key) == latest)
            .or_else(|| of_thread().next())
    }

    fn latest(&self, id: &str) -> Option<CallKey> {
        self.latest_of_tool(id, None)
    }

    /// The latest call with this id, unless it is known to be of another tool.
    fn latest_of_tool(&self, id: &str, tool: Option<&str>) -> Option<CallKey> {
        let (key, its_tool) = match self.held.get(id) {
            Some(held) => (held.latest, held.tool.as_deref()),
            None => {
                let call = self.recent.with_id(id).next()?;
                (call.key, Some(&*call.tool))
            }
        };
        may_be_same_tool(its_tool, tool).then_some(key)
    }

    /// A key for a call that has not been seen. The next with this id and tool will take it.
    fn expect(&mut self, id: &str, tool: Option<&str>) -> CallKey {
        let key = self.key_for_unseen(id);
        self.set_latest(id, key, tool, true);
        key
    }

    /// A key for a call that is over, and either was never seen or is no longer recent.
    fn hold_earlier(&mut self, id: &str, tool: Option<&str>) -> CallKey {
        let key = self.key_for_unseen(id);
        self.set_latest(id, key, tool, false);
        key
    }

    fn key_for_unseen(&mut self, id: &str) -> CallKey {
        match self.leases.key_of(id) {
            // Otherwise the lease is on a known call, which has been ruled out.
            Some(key) if self.latest(id).is_none() => key,
            _ => self.new_key(),
        }
    }

    fn new_key(&mut self) -> CallKey {
        self.newest_key.0 += 1;
        self.newest_key
    }

    fn set_latest(&mut self, id: &str, key: CallKey, tool: Option<&str>, is_expected: bool) {
        if id.is_empty() {
            return;
        }
        let held = Held {
            latest: key,
            tool: tool.map(Into::into),
            is_expected,
            with_subagent: self.held.get(id).and_then(|held| held.with_subagent),
        };
        self.held.insert(id.into(), held);
    }

    /// Keeps what `id` stands for until the end of the input. None for an id that is missing.
    fn hold(&mut self, id: &str) -> Option<&mut Held> {
        if !self.held.contains_key(id) {
            let recent = self.recent.with_id(id).next();
            match recent.map(|call| (call.key, call.tool.clone())) {
                Some((key, tool)) => self.set_latest(id, key, Some(&tool), false),
                None => _ = self.expect(id, None),
            }
        }
        self.held.get_mut(id)
    }

    fn hold_with_subagent(&mut self, id: &str) -> Option<CallKey> {
        let held = self.hold(id)?;
        held.with_subagent = Some(held.latest);
        held.with_subagent
    }

    fn await_list(&mut self, id: &str, key: CallKey) {
        if self.hold(id).is_none() {
            return;
        }
        let unlisted = self.unlisted.entry(id.into()).or_default();
        if unlisted.back() != Some(&key) {
            unlisted.push_back(key);
        }
    }

    /// Every turn has had its result, so no call is in flight, and a later list is about later
    /// calls. A log may hold thousands of such sessions.
    pub fn come_to_rest(&mut self) {
        self.recent = Recent::default();
        self.leases = Leases::default();
        self.unlisted = HashMap::default();
    }

    /// None for a call that is no longer recent, or has no id.
    pub fn lease(&mut self, key: CallKey) -> Option<Lease> {
        let call = self.recent.get(key)?;
        Some(self.leases.grant(&call.id, key))
    }

    /// The recent calls that have no result, oldest first. It takes successes to have been read.
    pub fn open(&self) -> impl Iterator<Item = &Call> {
        self.recent.all().filter(|call| !call.has_returned)
    }

    /// Whether other events have named this call, and it has yet to come.
    pub fn is_expected(&self, id: &str) -> bool {
        self.held.get(id).is_some_and(|held| held.is_expected)
    }

    /// None for a call that is no longer recent, or was never seen.
    pub fn get(&self, key: CallKey) -> Option<&Call> {
        self.recent.get(key)
    }
}

fn may_be_same_tool(one: Option<&str>, other: Option<&str>) -> bool {
    one.is_none() || other.is_none() || one == other
}
