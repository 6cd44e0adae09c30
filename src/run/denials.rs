//! The tool calls that were denied.

use std::collections::HashMap;

use super::recent::RecentCalls;
use crate::claude::event::{Body, DeniedCall, ToolError};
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
                for error in results
                    .errors
                    .iter()
                    .filter(|error| error.obstacle.is_some())
                {
                    self.record(
                        from_error(error),
                        phrases::is_unlisted_denial(&error.text),
                        recent,
                    );
                }
            }
            Body::Denied { call, .. } => self.record(call.clone(), true, recent),
            Body::Result(result) => {
                result
                    .denials
                    .iter()
                    .flatten()
                    .for_each(|call| self.record(call.clone(), true, recent));
            }
            _ => {}
        }
    }

    fn record(&mut self, mut call: DeniedCall, counts: bool, recent: &RecentCalls) {
        if let Some(made) = recent.find(&call.call_id) {
            let (tool, reason) = (Some(made.tool.clone()), made.error.clone());
            let (target, subagent_type) = (made.target.clone(), made.subagent_type.clone());
            complete(
                &mut call,
                &DeniedCall {
                    tool,
                    target,
                    subagent_type,
                    reason,
                    ..DeniedCall::default()
                },
            );
        }
        let known = self.position(&call.call_id);
        let at = known
            .filter(|at| complete(&mut self.entries[*at].call, &call))
            .unwrap_or_else(|| {
                self.by_call
                    .insert(call.call_id.clone(), self.entries.len());
                self.entries.push(Entry {
                    call,
                    counts: false,
                });
                self.entries.len() - 1
            });
        self.count += usize::from(counts && !self.entries[at].counts);
        self.entries[at].counts |= counts;
    }

    fn position(&self, call_id: &str) -> Option<usize> {
        self.by_call
            .get(call_id)
            .copied()
            .filter(|_| !call_id.is_empty())
    }

    /// What is known of a call that was denied, or looks it.
    pub fn find(&self, call_id: &str) -> Option<&DeniedCall> {
        self.position(call_id).map(|at| &self.entries[at].call)
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn finish(self) -> Vec<DeniedCall> {
        self.entries
            .into_iter()
            .filter(|entry| entry.counts)
            .map(|entry| entry.call)
            .collect()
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

/// Fills in what `call` lacks, and says whether `more` is of the same call.
///
/// Some gateways use an id again, and a denial of another tool must not hide behind an exempt one.
fn complete(call: &mut DeniedCall, more: &DeniedCall) -> bool {
    if call.tool.is_some() && more.tool.is_some() && call.tool != more.tool {
        return false;
    }
    let fill = |part: &mut Option<String>, more: &Option<String>| {
        *part = part.take().or_else(|| more.clone())
    };
    fill(&mut call.tool, &more.tool);
    fill(&mut call.target, &more.target);
    fill(&mut call.subagent_type, &more.subagent_type);
    fill(&mut call.reason, &more.reason);
    call.obstacle = call.obstacle.or(more.obstacle);
    true
}
