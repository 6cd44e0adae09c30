//! The latest tool calls. An error or a denial names its call by id alone.

use std::collections::VecDeque;

use crate::claude::denial::DeniedCall;
use crate::claude::event::{Body, ToolCall, ToolError};
use crate::stream::excerpt::shorten;

/// Successful results are never read, so a call cannot be dropped when it ends.
const REMEMBERED: usize = 256;

pub struct RecentCall {
    id: String,
    pub tool: String,
    pub target: Option<String>,
    pub subagent_type: Option<String>,
    pub error: Option<String>,
}

impl RecentCall {
    /// What the call itself tells of its denial.
    pub fn as_denied(&self) -> DeniedCall {
        DeniedCall {
            call_id: self.id.clone(),
            tool: Some(self.tool.clone()),
            target: self.target.clone(),
            subagent_type: self.subagent_type.clone(),
            reason: self.error.clone(),
            obstacle: None,
        }
    }
}

#[derive(Default)]
pub struct RecentCalls(VecDeque<RecentCall>);

impl RecentCalls {
    pub fn observe(&mut self, body: &Body) {
        match body {
            Body::Assistant(message) => {
                for call in message.calls() {
                    self.add(call);
                }
            }
            Body::ToolResults(results) => {
                for error in &results.errors {
                    self.add_error(error);
                }
            }
            _ => {}
        }
    }

    fn add(&mut self, call: &ToolCall) {
        if call.id.is_empty() {
            return;
        }
        if self.0.len() == REMEMBERED {
            self.0.pop_front();
        }
        self.0.push_back(RecentCall {
            id: call.id.into(),
            tool: call.tool.into(),
            target: call.target.map(Into::into),
            subagent_type: call.subagent_type().map(Into::into),
            error: None,
        });
    }

    fn add_error(&mut self, error: &ToolError) {
        if let Some(call) = self.0.iter_mut().rfind(|call| call.id == error.call_id) {
            call.error = Some(shorten(&error.text).into());
        }
    }

    pub fn find(&self, id: &str) -> Option<&RecentCall> {
        self.0.iter().rfind(|call| call.id == id)
    }
}
