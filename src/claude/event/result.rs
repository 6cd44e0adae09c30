//! The event that ends a turn.

use std::collections::BTreeMap;

use crate::claude::api::Tokens;
use crate::claude::denial::DeniedCall;
use crate::claude::turn_result::TurnResult;

pub struct ResultEvent {
    pub of_turn: TurnResult,
    /// Its place among the results of one CLI process, from 0.
    pub index: Option<u64>,
    pub duration_ms: Option<u64>,
    /// The session's running total.
    pub cost_usd: Option<f64>,
    /// The CLI knew no price for a model, and took another's.
    pub price_is_guessed: bool,
    /// A running total too.
    pub tokens: Option<Tokens>,
    /// Those of this turn alone.
    pub denials: Option<Vec<DeniedCall>>,
    pub stats: SubagentStats,
}

/// The CLI's own running counts of a session's subagents.
#[derive(Default)]
pub struct SubagentStats {
    pub by_type: Option<BTreeMap<String, u64>>,
    pub failed: u64,
    /// Spawned, but neither completed, failed, nor stopped on purpose.
    pub unfinished: u64,
}
