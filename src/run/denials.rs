//! The tool calls that were denied.
//!
//! The CLI tells of a denial up to three times: in an event, in the tool's error, and in the list
//! of the turn's result. Each may be missing, and each knows only a part. They are matched by the
//! call's id, which some gateways use again; a denial must then not hide behind an exempt one.

use std::collections::{HashMap, VecDeque};

use super::recent_calls::{RecentCall, RecentCalls};
use crate::claude::denial::DeniedCall;
use crate::claude::event::{Body, ToolError};
use crate::claude::phrases;

/// A denial that an event was the first to tell of, or whose target it corrected.
pub struct DenialNews {
    index: usize,
    pub is_rewrite: bool,
}

struct Entry {
    call: DeniedCall,
    /// An error that only looks like a denial waits, with its reason and its place, for a result
    /// to list it.
    counts: bool,
    /// A forked skill's calls are replayed after their denials.
    saw_call: bool,
}

#[derive(Default)]
pub struct Denials {
    entries: Vec<Entry>,
    /// By call id, the index of its entry, until another call takes the id.
    of_latest_call: HashMap<String, usize>,
    /// By call id, the indexes of the entries that a result may yet list, oldest first.
    unlisted: HashMap<String, VecDeque<usize>>,
    count: usize,
}

impl Denials {
    pub fn observe(&mut self, body: &Body, recent: &RecentCalls, news: &mut Vec<DenialNews>) {
        let known = self.entries.len();
        match body {
            Body::Assistant(message) => {
                for call in message.calls() {
                    self.observe_call(call.id, recent);
                }
            }
            Body::Denied { call, .. } => {
                let index = self.record(call.clone(), recent);
                self.confirm(index);
            }
            Body::ToolResults(results) => {
                for error in &results.errors {
                    self.observe_error(error, recent);
                }
            }
            Body::Result(result) => {
                for listed in result.denials.iter().flatten() {
                    self.observe_listed(listed, recent, news);
                }
            }
            _ => {}
        }
        for index in known..self.entries.len() {
            news.push(DenialNews {
                index,
                is_rewrite: false,
            });
        }
    }

    fn observe_call(&mut self, call_id: &str, recent: &RecentCalls) {
        let Some(index) = self.index_of(call_id) else {
            return;
        };
        let entry = &mut self.entries[index];
        let Some(made) = recent.find(call_id).map(RecentCall::as_denied) else {
            return;
        };
        if entry.saw_call || !may_be_same(&entry.call, &made) {
            self.of_latest_call.remove(call_id);
        } else {
            fill_in(&mut entry.call, made);
            entry.saw_call = true;
        }
    }

    fn observe_error(&mut self, error: &ToolError, recent: &RecentCalls) {
        if error.obstacle.is_none() {
            return;
        }
        let told = DeniedCall {
            call_id: error.call_id.into(),
            subagent_type: phrases::denied_subagent(&error.text).map(Into::into),
            reason: Some(error.text.to_string()),
            obstacle: error.obstacle,
            ..DeniedCall::default()
        };
        let index = self.record(told, recent);
        if error.is_denial {
            self.confirm(index);
        }
    }

    fn observe_listed(
        &mut self,
        listed: &DeniedCall,
        recent: &RecentCalls,
        news: &mut Vec<DenialNews>,
    ) {
        let index = self
            .take_unlisted(listed)
            .or_else(|| self.already_listed(listed))
            .unwrap_or_else(|| self.add(listed.clone(), recent));
        // A hook can rewrite a call, and only the list has what was really denied.
        let call = &mut self.entries[index].call;
        if call.target.is_some() && listed.target.is_some() && call.target != listed.target {
            news.push(DenialNews {
                index,
                is_rewrite: true,
            });
        }
        let as_called = std::mem::replace(call, listed.clone());
        fill_in(call, as_called);
        self.confirm(index);
    }

    /// The entry with the listed target, or else, where a hook changed that, the oldest.
    fn take_unlisted(&mut self, listed: &DeniedCall) -> Option<usize> {
        let unlisted = self.unlisted.get_mut(&listed.call_id)?;
        let calls = unlisted.iter().map(|index| &self.entries[*index].call);
        let place = calls
            .clone()
            .position(|call| may_be_same(call, listed) && call.target == listed.target)
            .or_else(|| calls.clone().position(|call| may_be_same(call, listed)))?;
        // Lists come in order, so the older entries will never be in one.
        unlisted.drain(..=place).next_back()
    }

    fn already_listed(&self, listed: &DeniedCall) -> Option<usize> {
        let index = self.index_of(&listed.call_id)?;
        let call = &self.entries[index].call;
        if may_be_same(call, listed) && (listed.target.is_none() || call.target == listed.target) {
            return Some(index);
        }
        None
    }

    /// Adds what an event or an error `told` to the entry of its call, and gives that entry.
    fn record(&mut self, told: DeniedCall, recent: &RecentCalls) -> usize {
        if let Some(index) = self.index_of(&told.call_id)
            && may_be_same(&self.entries[index].call, &told)
        {
            fill_in(&mut self.entries[index].call, told);
            return index;
        }
        let call_id = told.call_id.clone();
        let index = self.add(told, recent);
        if !call_id.is_empty() {
            self.unlisted.entry(call_id).or_default().push_back(index);
        }
        index
    }

    fn add(&mut self, mut call: DeniedCall, recent: &RecentCalls) -> usize {
        let mut saw_call = false;
        if let Some(made) = recent.find(&call.call_id).map(RecentCall::as_denied)
            && may_be_same(&call, &made)
        {
            fill_in(&mut call, made);
            saw_call = true;
        }
        let index = self.entries.len();
        if !call.call_id.is_empty() {
            self.of_latest_call.insert(call.call_id.clone(), index);
        }
        self.entries.push(Entry {
            call,
            counts: false,
            saw_call,
        });
        index
    }

    fn confirm(&mut self, index: usize) {
        if !self.entries[index].counts {
            self.entries[index].counts = true;
            self.count += 1;
        }
    }

    /// Every turn has had its result, so a later list is about later calls.
    pub fn expect_no_more_lists(&mut self) {
        self.unlisted = HashMap::new();
    }

    fn index_of(&self, call_id: &str) -> Option<usize> {
        self.of_latest_call.get(call_id).copied()
    }

    /// What is known of the latest call with this id, if it was denied or looks it.
    pub fn find(&self, call_id: &str) -> Option<&DeniedCall> {
        self.index_of(call_id)
            .map(|index| &self.entries[index].call)
    }

    pub fn in_news(&self, news: &DenialNews) -> &DeniedCall {
        &self.entries[news.index].call
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn into_calls(self) -> Vec<DeniedCall> {
        self.entries
            .into_iter()
            .filter(|entry| entry.counts)
            .map(|entry| entry.call)
            .collect()
    }
}

fn may_be_same(one: &DeniedCall, other: &DeniedCall) -> bool {
    one.tool.is_none() || other.tool.is_none() || one.tool == other.tool
}

/// Gives `call` the parts that it lacks.
fn fill_in(call: &mut DeniedCall, more: DeniedCall) {
    call.tool = call.tool.take().or(more.tool);
    call.target = call.target.take().or(more.target);
    call.subagent_type = call.subagent_type.take().or(more.subagent_type);
    call.reason = call.reason.take().or(more.reason);
    call.obstacle = call.obstacle.or(more.obstacle);
}
