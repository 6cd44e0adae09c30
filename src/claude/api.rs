//! What the CLI says of its requests to the model's API.

use std::fmt;

use serde::Serialize;

/// The tokens that one request sent to the model.
#[derive(Clone, Copy, PartialEq, Hash)]
pub struct RequestSize {
    pub input: u64,
    pub cache_read: u64,
    pub cache_creation: u64,
}

impl RequestSize {
    /// Whether the request has no tokens. A real request always has some, so a gateway has left its
    /// size out.
    pub fn is_empty(self) -> bool {
        self.input == 0 && self.cache_read == 0 && self.cache_creation == 0
    }
}

/// The tokens that a session has used so far, over all models.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Tokens {
    pub input: u64,
    pub output: u64,
    pub cache_read: u64,
    pub cache_creation: u64,
}

impl Tokens {
    /// The tokens that were sent to a model, including cached ones.
    pub fn sent(self) -> u64 {
        let cached = self.cache_read.saturating_add(self.cache_creation);
        self.input.saturating_add(cached)
    }

    pub fn total(self) -> u64 {
        self.sent().saturating_add(self.output)
    }
}

/// What a session has spent on one model so far.
#[derive(Clone)]
pub struct ModelCost {
    pub model: Box<str>,
    pub cost_usd: Option<f64>,
}

/// How the account stands against its usage limits.
#[derive(Clone, Copy)]
pub struct RateLimit {
    /// Requests are rejected, and there is no overage to work on.
    pub blocks: bool,
    pub needs_credits: bool,
    /// Requests are rejected, overage is turned off, and no time is given at which either resets.
    pub never_resets: bool,
    /// When the limit resets, in seconds since 1970.
    pub resets_at: Option<u64>,
    /// The used share, from 0 to 1, of the limit that is closest to running out.
    pub used: Option<f64>,
}

impl RateLimit {
    pub fn blocks_until(self) -> Option<u64> {
        if self.blocks { self.resets_at } else { None }
    }
}

/// A request failed, and the CLI will send it again.
#[derive(Clone, Copy)]
pub struct Retry {
    pub http_status: Option<u64>,
    pub attempt: Option<u64>,
    pub max_attempts: Option<u64>,
}

impl fmt::Display for Retry {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.http_status {
            Some(status) => write!(out, "HTTP {status}")?,
            None => write!(out, "no response")?,
        }
        if let (Some(attempt), Some(max)) = (self.attempt, self.max_attempts) {
            write!(out, ", attempt {attempt} of {max}")?;
        }
        Ok(())
    }
}
