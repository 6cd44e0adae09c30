//! The tool calls that were denied.
//!
//! The CLI tells of a denial up to three times: in an event, in the tool's error, and in the list
//! of the turn's result. Each may be missing, and each knows only a part.

use std::collections::HashMap;

use super::recent_calls::{RecentCall, RecentCalls};
use crate::claude::denial::DeniedCall;
use crate::claude::event::{Body, ToolError};
use crate::claude::phrases;

struct Entry {
    call: DeniedCall,
    /// An error that only looks like a denial waits, with its reason and its place, for a result to list it.
    counts: bool,
}

#[derive(Default)]
pub struct Denials {
    entries: Vec<Entry>,
    /// The latest entry of each call id.
    by_call: HashMap<String, usize>,
    count: usize,
}

impl Denials {
    pub fn observe(&mut self, body: &Body, recent: &RecentCalls) {
        match body {
            Body::ToolResults(results) => {
                for error in &results.errors {
                    if error.obstacle.is_some() {
                        self.record(
                            from_error(error),
                            phrases::is_unlisted_denial(&error.text),
                            recent,
                        );
                    }
                }
            }
            Body::Denied { call, .. } => self.record(call.clone(), true, recent),
            Body::Result(result) => {
                for call in result.denials.iter().flatten() {
                    self.record(call.clone(), true, recent);
                }
            }
            _ => {}
        }
    }

    fn record(&mut self, mut call: DeniedCall, counts: bool, recent: &RecentCalls) {
        if let Some(made) = recent.find(&call.call_id).map(from_call)
            && may_be_same(&call, &made)
        {
            fill_in(&mut call, made);
        }
        let index = match self.index_of(&call.call_id) {
            Some(index) if may_be_same(&self.entries[index].call, &call) => {
                fill_in(&mut self.entries[index].call, call);
                index
            }
            _ => {
                self.by_call
                    .insert(call.call_id.clone(), self.entries.len());
                self.entries.push(Entry {
                    call,
                    counts: false,
                });
                self.entries.len() - 1
            }
        };
        if counts && !self.entries[index].counts {
            self.entries[index].counts = true;
            self.count += 1;
        }
    }

    fn index_of(&self, call_id: &str) -> Option<usize> {
        if call_id.is_empty() {
            return None;
        }
        self.by_call.get(call_id).copied()
    }

    /// What is known of a call that was denied, or looks it.
    pub fn find(&self, call_id: &str) -> Option<&DeniedCall> {
        self.index_of(call_id)
            .map(|index| &self.entries[index].call)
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

fn from_call(call: &RecentCall) -> DeniedCall {
    DeniedCall {
        tool: Some(call.tool.clone()),
        target: call.target.clone(),
        subagent_type: call.subagent_type.clone(),
        reason: call.error.clone(),
        ..DeniedCall::default()
    }
}

fn from_error(error: &ToolError) -> DeniedCall {
    DeniedCall {
        call_id: error.call_id.to_string(),
        subagent_type: phrases::denied_subagent(&error.text).map(Into::into),
        reason: Some(error.text.to_string()),
        obstacle: error.obstacle,
        ..DeniedCall::default()
    }
}

/// Some gateways use an id again, and a denial of another tool must not hide behind an exempt one.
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
