//! The event that ends a turn.

use std::collections::BTreeMap;

use crate::claude::api::{ModelCost, Tokens};
use crate::claude::denial::DeniedCall;
use crate::claude::turn_result::TurnResult;

pub struct ResultEvent {
    pub of_turn: TurnResult,
    /// The result's position among those of one CLI process, from 0.
    pub index: Option<u64>,
    pub duration_ms: Option<u64>,
    /// The session's total cost so far.
    pub cost_usd: Option<f64>,
    /// The CLI knew no price for a model, and took another's.
    pub price_is_guessed: bool,
    /// The session's total tokens so far.
    pub tokens: Option<Tokens>,
    pub model_costs: Option<Box<[ModelCost]>>,
    /// The calls that were denied in this turn alone.
    pub denials: Option<Vec<DeniedCall>>,
    pub stats: SubagentStats,
}

/// The CLI's own running counts of a session's subagents.
#[derive(Default)]
pub struct SubagentStats {
    pub by_type: Option<BTreeMap<String, u64>>,
    pub failed: u64,
    pub any_in_background: bool,
    /// The subagents that were spawned, and have neither completed, failed nor been stopped on
    /// purpose.
    pub unfinished: u64,
}
