//! Denied tool calls over the whole input, and whether some may have been lost.

use std::collections::{HashMap, VecDeque};

use crate::report::{Denial, Denials, Gap};
use crate::stream::REMEMBERED_CALLS;
use crate::stream::event::{Body, Origin, ToolCall, TurnResult};

/// How the error of a denied file access starts. Older versions list these nowhere else.
const UNLISTED_FILE_DENIALS: [&str; 2] = [
    "<tool_use_error>File is in a directory that is denied by your permission settings",
    "<tool_use_error>File is covered by a Read deny rule in your permission settings",
];

#[derive(Default)]
pub struct DenialLedger {
    seen: Vec<Denial>,
    /// The latest denial of each call id, as an index into `seen`.
    by_call: HashMap<String, usize>,
    recent_calls: VecDeque<ToolCall>,
    inits: u64,
    results: u64,
    next_index: u64,
    skipped_result: bool,
    damaged_line: bool,
    result_without_list: bool,
}

impl DenialLedger {
    pub fn observe(&mut self, body: &Body, session_has_result: bool) {
        match body {
            Body::Init(_) => self.inits += 1,
            Body::Assistant(reply) => {
                for call in &reply.calls {
                    if self.recent_calls.len() == REMEMBERED_CALLS {
                        self.recent_calls.pop_front();
                    }
                    self.recent_calls.push_back(call.clone());
                }
            }
            Body::User(user) => {
                for result in &user.tool_results {
                    if let Some(denial) = result.error.as_deref().and_then(unlisted_denial) {
                        self.record(&result.call_id, denial);
                    }
                }
            }
            Body::Denied(call) => self.record(&call.call_id, call.denial.clone()),
            Body::Result(result) => self.observe_result(result, session_has_result),
            Body::Damaged { may_be_result } => self.damaged_line |= may_be_result,
            _ => {}
        }
    }

    fn observe_result(&mut self, result: &TurnResult, session_has_result: bool) {
        self.results += 1;
        self.skipped_result |= match result.index {
            Some(0) => false,
            Some(index) if index != self.next_index => true,
            // A notification answers something that an earlier turn of the same session started.
            _ => !session_has_result && result.origin == Some(Origin::TaskNotification),
        };
        self.next_index = result.index.unwrap_or(self.next_index).saturating_add(1);
        self.result_without_list |= result.denials.is_none();
        for call in result.denials.iter().flatten() {
            self.record(&call.call_id, call.denial.clone());
        }
    }

    /// One denial may show up in an event, a tool result and a list, each knowing part of it.
    fn record(&mut self, call_id: &str, mut denial: Denial) {
        if call_id.is_empty() {
            return self.seen.push(denial);
        }
        if let Some(call) = self.recent_calls.iter().rfind(|call| call.id == call_id) {
            let tool = denial.tool.get_or_insert_with(|| call.tool.clone());
            if *tool == call.tool {
                denial.subagent_type = denial.subagent_type.or_else(|| call.subagent_type.clone());
            }
        }
        match self.by_call.get(call_id).map(|at| &mut self.seen[*at]) {
            // An id that comes back with another tool must not hide behind an exempt one.
            Some(known) if known.tool.is_none() || denial.tool.is_none() || known.tool == denial.tool => {
                known.tool = known.tool.take().or(denial.tool);
                known.subagent_type = known.subagent_type.take().or(denial.subagent_type);
            }
            _ => {
                self.by_call.insert(call_id.into(), self.seen.len());
                self.seen.push(denial);
            }
        }
    }

    pub fn count(&self) -> usize {
        self.seen.len()
    }

    pub fn finish(self) -> Denials {
        let gaps = [
            (self.skipped_result, Gap::SkippedResult),
            (self.damaged_line, Gap::DamagedLine),
            (self.results == 0, Gap::NoResult),
            (self.inits > self.results, Gap::TurnWithoutResult),
            (self.result_without_list, Gap::ResultWithoutList),
        ];
        let gap = gaps.into_iter().find_map(|(applies, gap)| applies.then_some(gap));
        Denials { seen: self.seen, gap }
    }
}

fn unlisted_denial(error: &str) -> Option<Denial> {
    if UNLISTED_FILE_DENIALS.iter().any(|start| error.starts_with(start)) {
        return Some(Denial { tool: None, subagent_type: None });
    }
    let (subagent_type, _) =
        error.lines().next()?.strip_prefix("Agent type '")?.split_once("' has been denied by permission rule")?;
    Some(Denial { tool: None, subagent_type: Some(subagent_type.into()) })
}
