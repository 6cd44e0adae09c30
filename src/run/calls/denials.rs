//! The tool calls that were denied.
//!
//! The CLI tells of a denial up to three times: in an event, in the tool's error, and in the list
//! of the turn's result. Each may be missing, and each knows only a part.

use foldhash::HashMap;

use super::{CallKey, Calls, Keys};
use crate::claude::denial::DeniedCall;
use crate::claude::event::{Body, ToolError};
use crate::claude::phrases;

/// A denial that an event was the first to show to be one, or whose target it corrected.
pub struct DenialNews {
    pub key: CallKey,
    pub is_rewrite: bool,
}

struct Entry {
    /// None unless the call itself was at hand.
    row: Option<u64>,
    call: DeniedCall,
    /// An error that only looks like a denial waits, with its reason and its place, for a result
    /// to list it.
    counts: bool,
}

#[derive(Default)]
pub struct Denials {
    entries: Vec<Entry>,
    /// Indexes into `entries`.
    by_key: HashMap<CallKey, usize>,
    count: usize,
}

impl Denials {
    pub fn observe(
        &mut self,
        body: &Body,
        keys: &Keys,
        calls: &mut Calls,
        news: &mut Vec<DenialNews>,
    ) {
        match body {
            // A forked skill's calls are replayed after their denials.
            Body::Assistant(_) => {
                for made in &keys.made {
                    if let Some(index) = self.by_key.get(&made.key)
                        && let Some(call) = calls.get(made.key)
                    {
                        self.entries[*index].row = Some(call.row);
                        fill_in(&mut self.entries[*index].call, call.as_denied());
                    }
                }
            }
            Body::Denied { call, .. } => {
                if let Some(key) = keys.about {
                    self.record(key, call.clone(), calls);
                    self.confirm(key, news);
                }
            }
            Body::ToolResults(results) => {
                for (error, key) in results.errors.iter().zip(&keys.failed) {
                    self.observe_error(*key, error, calls, news);
                }
            }
            Body::Result(result) => {
                let list = result.denials.as_deref().unwrap_or_default();
                let awaiting = calls.take_awaiting(list, |key| self.find(key));
                for (listed, key) in list.iter().zip(awaiting) {
                    let key =
                        key.unwrap_or_else(|| calls.identify_listed(listed, |key| self.find(key)));
                    self.observe_listed(key, listed, calls, news);
                }
            }
            _ => {}
        }
    }

    fn observe_error(
        &mut self,
        key: CallKey,
        error: &ToolError,
        calls: &Calls,
        news: &mut Vec<DenialNews>,
    ) {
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
        self.record(key, told, calls);
        if error.is_denial {
            self.confirm(key, news);
        }
    }

    fn observe_listed(
        &mut self,
        key: CallKey,
        listed: &DeniedCall,
        calls: &Calls,
        news: &mut Vec<DenialNews>,
    ) {
        let is_known = self.get(key).is_some();
        let call = self.record(key, listed.clone(), calls);
        // A hook can rewrite a call, and only the list has what was really denied.
        if is_known && listed.target.is_some() && call.target != listed.target {
            news.push(DenialNews {
                key,
                is_rewrite: true,
            });
        }
        let as_called = std::mem::replace(call, listed.clone());
        fill_in(call, as_called);
        self.confirm(key, news);
    }

    /// Adds what an event `told` to what is known of its call, and gives that.
    fn record(&mut self, key: CallKey, mut told: DeniedCall, calls: &Calls) -> &mut DeniedCall {
        let index = *self.by_key.entry(key).or_insert(self.entries.len());
        if let Some(entry) = self.entries.get_mut(index) {
            fill_in(&mut entry.call, told);
        } else {
            if let Some(call) = calls.get(key) {
                fill_in(&mut told, call.as_denied());
            }
            self.entries.push(Entry {
                row: calls.get(key).map(|call| call.row),
                call: told,
                counts: false,
            });
        }
        &mut self.entries[index].call
    }

    fn confirm(&mut self, key: CallKey, news: &mut Vec<DenialNews>) {
        if let Some(index) = self.by_key.get(&key)
            && !self.entries[*index].counts
        {
            self.entries[*index].counts = true;
            self.count += 1;
            news.push(DenialNews {
                key,
                is_rewrite: false,
            });
        }
    }

    /// What is known of a call, if it was denied or looks it.
    fn find(&self, key: CallKey) -> Option<&DeniedCall> {
        let index = self.by_key.get(&key)?;
        Some(&self.entries[*index].call)
    }

    /// What is known of a call, if it was denied.
    pub fn get(&self, key: CallKey) -> Option<&DeniedCall> {
        let entry = &self.entries[*self.by_key.get(&key)?];
        entry.counts.then_some(&entry.call)
    }

    /// The same with its row, if the call itself was at hand.
    pub fn with_row(&self, key: CallKey) -> Option<(u64, &DeniedCall)> {
        let row = self.entries[*self.by_key.get(&key)?].row?;
        Some((row, self.get(key)?))
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn into_calls(self, folder: Option<&str>) -> Vec<DeniedCall> {
        self.entries
            .into_iter()
            .filter(|entry| entry.counts)
            .map(|entry| DeniedCall {
                folder: folder.map(Into::into),
                ..entry.call
            })
            .collect()
    }
}

/// Gives `call` the parts that it lacks.
fn fill_in(call: &mut DeniedCall, more: DeniedCall) {
    call.tool = call.tool.take().or(more.tool);
    call.target = call.target.take().or(more.target);
    call.search_path = call.search_path.take().or(more.search_path);
    call.subagent_type = call.subagent_type.take().or(more.subagent_type);
    call.reason = call.reason.take().or(more.reason);
    call.obstacle = call.obstacle.or(more.obstacle);
}
