//! The latest tool calls. An error or a denial names its call by id alone.

use std::collections::VecDeque;

use crate::claude::event::Body;
use crate::output::escape::shorten;

/// Successful results are never read, so a call cannot be dropped when it ends.
const REMEMBERED: usize = 256;

pub struct RecentCall {
    id: String,
    pub tool: String,
    pub target: Option<String>,
    pub subagent_type: Option<String>,
    pub error: Option<String>,
}

#[derive(Default)]
pub struct RecentCalls(VecDeque<RecentCall>);

impl RecentCalls {
    pub fn observe(&mut self, body: &Body) {
        match body {
            Body::Assistant(reply) => {
                for call in reply.calls().filter(|call| !call.id.is_empty()) {
                    if self.0.len() == REMEMBERED {
                        self.0.pop_front();
                    }
                    self.0.push_back(RecentCall {
                        id: call.id.to_string(),
                        tool: call.tool.to_string(),
                        target: call.target.map(Into::into),
                        subagent_type: call.subagent_type().map(Into::into),
                        error: None,
                    });
                }
            }
            Body::ToolResults(results) => {
                for error in &results.errors {
                    if let Some(call) = self.0.iter_mut().rfind(|call| call.id == error.call_id) {
                        call.error = Some(shorten(&error.text).into());
                    }
                }
            }
            _ => {}
        }
    }

    pub fn find(&self, id: &str) -> Option<&RecentCall> {
        self.0.iter().rfind(|call| call.id == id)
    }
}
