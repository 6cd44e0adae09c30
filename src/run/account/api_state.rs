//! How the API is treating a session: a request that failed, and how near a usage limit is.

use crate::claude::api::Retry;
use crate::claude::event::{Body, Compaction};

#[derive(Default)]
pub struct ApiState {
    /// A failed request that no reply has followed.
    pub pending_retry: Option<Retry>,
    /// The used share of the usage limit, from the latest event that gave one.
    pub limit_used: Option<f64>,
}

impl ApiState {
    pub fn observe(&mut self, body: &Body) {
        match body {
            Body::Retry(retry) => self.pending_retry = Some(*retry),
            Body::Init(_) | Body::Assistant(_) => self.pending_retry = None,
            Body::TaskStarted(task) if task.is_slash_subagent() => self.pending_retry = None,
            Body::Compacted
            | Body::Status {
                compaction: Compaction::Succeeded | Compaction::Failed(_),
                ..
            } => self.pending_retry = None,
            // The CLI gave the request up, and its result says more than its retries.
            Body::Result(result) if result.of_turn.api_error_status.is_some() => {
                self.pending_retry = None
            }
            Body::RateLimit(limit) if limit.used.is_some() => self.limit_used = limit.used,
            _ => {}
        }
    }
}
