//! Requests to the API that failed, and when they may work again.

use crate::claude::api::Retry;
use crate::claude::event::Body;

#[derive(Default)]
pub struct Retries {
    /// A failed request that no reply has followed.
    pub pending: Option<Retry>,
    /// When the usage limit that blocks the account ends.
    pub limit_resets_at: Option<u64>,
}

impl Retries {
    pub fn observe(&mut self, body: &Body) {
        match body {
            Body::Retry(retry) => self.pending = Some(*retry),
            Body::Init(_) | Body::Assistant(_) => self.pending = None,
            Body::TaskStarted(task) if task.is_command_subagent() => self.pending = None,
            // The CLI gave the request up, and its result says more than its retries.
            Body::Result(result) if result.end.api_error_status.is_some() => self.pending = None,
            Body::RateLimit(limit) if limit.blocks => self.limit_resets_at = limit.resets_at,
            Body::RateLimit(_) => self.limit_resets_at = None,
            _ => {}
        }
    }
}
