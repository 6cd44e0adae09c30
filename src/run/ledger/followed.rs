//! Brings each event to the fate of its call. A call is followed for as long as somebody holds it.

use std::cell::{Ref, RefCell};
use std::rc::{Rc, Weak};

use foldhash::HashMap;
use foldhash::fast::RandomState;
use weak_table::WeakValueHashMap;

use super::fate::{CallOutcome, Fate};
use crate::claude::event::{Body, Event, ToolCall};
use crate::claude::phrases;
use crate::claude::tools::WEB_FETCH;
use crate::common::excerpt::first_plain_line;
use crate::run::calls::denials::Denials;
use crate::run::calls::{CallKey, Calls, Made};
use crate::run::news::News;

#[derive(Clone)]
pub struct FollowedCall {
    pub key: CallKey,
    /// Its place among all the calls of the input, from 1.
    pub row: u64,
    fate: Rc<RefCell<Fate>>,
}

impl FollowedCall {
    /// Nothing but its denial matters of such a call.
    pub(super) fn denied(key: CallKey, row: u64) -> Self {
        Self {
            key,
            row,
            fate: Rc::default(),
        }
    }

    pub fn fate(&self) -> Ref<'_, Fate> {
        self.fate.borrow()
    }

    pub fn outcome(&self, denials: &Denials) -> CallOutcome {
        match denials.get(self.key) {
            Some(_) => CallOutcome::Denied,
            None => self.fate().outcome(),
        }
    }
}

type FatesBy<Key> = WeakValueHashMap<Key, Weak<RefCell<Fate>>, RandomState>;

#[derive(Default)]
pub struct Followed {
    by_key: FatesBy<CallKey>,
    /// In old versions, only a call's result names its task.
    by_task: FatesBy<String>,
    /// A forked skill's calls are replayed after the tasks that they started.
    awaiting_call: HashMap<CallKey, Rc<RefCell<Fate>>>,
}

impl Followed {
    pub fn follow(&mut self, call: &ToolCall, made: Made, calls: &mut Calls) -> FollowedCall {
        let fate = self.awaiting_call.remove(&made.key).unwrap_or_default();
        fate.borrow_mut().lease = calls.lease(made.key);
        fate.borrow_mut().is_fetch = call.tool == WEB_FETCH;
        self.by_key.insert(made.key, Rc::clone(&fate));
        FollowedCall {
            key: made.key,
            row: made.row,
            fate,
        }
    }

    pub fn observe(&mut self, event: &Event, news: &News, calls: &Calls) {
        let time = || event.time?.parse().ok();
        let keys = &news.keys;
        for (success, key) in event.successes.results.iter().zip(&keys.succeeded) {
            let Some(fate) = self.fate_of(*key) else {
                continue;
            };
            fate.borrow_mut().take_success(success, time());
            if let Some(task_id) = success.background_task {
                self.by_task.insert(task_id.into(), fate);
            }
        }
        let task_call = news.task_call.map(|call| call.key);
        let is_in_background = news.task_call.is_some_and(|call| call.is_in_background);
        match &event.body {
            Body::ToolResults(results) => {
                for (error, key) in results.errors.iter().zip(&keys.failed) {
                    if let Some(fate) = self.by_key.get(key) {
                        let first_line = first_plain_line(phrases::bare_error(&error.text));
                        fate.borrow_mut().take_error(first_line, time());
                    }
                }
                // Older versions do not say that a task is in the foreground; this result does.
                if results.agent.as_ref().is_some_and(|agent| agent.completed)
                    && let Some(fate) = self.fate_of(keys.about)
                {
                    fate.borrow_mut().went_to_background = false;
                }
            }
            Body::TaskStarted(task) => {
                if let Some(key) = task_call
                    && calls.is_expected(task.call_id)
                {
                    let fate = self.awaiting_call.entry(key).or_default();
                    self.by_key.insert(key, Rc::clone(fate));
                }
                if let Some(fate) = self.fate_of(task_call) {
                    fate.borrow_mut().went_to_background |= is_in_background;
                    fate.borrow_mut().take_start();
                }
            }
            Body::TaskUpdate(update) => {
                if let Some(fate) = self
                    .fate_of(task_call)
                    .or_else(|| self.by_task.get(update.task_id))
                {
                    fate.borrow_mut().went_to_background |= is_in_background;
                    fate.borrow_mut().take_update(update, time());
                }
                if update.notifies {
                    self.by_task.remove(update.task_id);
                }
            }
            _ => {}
        }
    }

    fn fate_of(&self, key: Option<CallKey>) -> Option<Rc<RefCell<Fate>>> {
        self.by_key.get(&key?)
    }

    /// A log may hold thousands of sessions.
    pub fn come_to_rest(&mut self) {
        self.by_key.shrink_to_fit();
        self.by_task.shrink_to_fit();
    }
}
