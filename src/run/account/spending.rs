//! What a session's results say that it cost.
//!
//! Each gives a running total. A crash reports 0, and a process that takes over after a kill may
//! start again from 0, so the costliest result is the one to go by.

use crate::claude::api::{ModelCost, Tokens};
use crate::claude::event::ResultEvent;

#[derive(Default)]
pub struct Spending {
    pub cost_usd: Option<f64>,
    /// The tokens of the latest result that gave the highest cost.
    pub tokens: Option<Tokens>,
    /// The cost of each model in that same result.
    pub model_costs: Option<Box<[ModelCost]>>,
    /// A later result counted from 0 again, so its cost is not in the total.
    pub started_again: bool,
    pub price_is_guessed: bool,
}

impl Spending {
    pub fn take_result(&mut self, result: &ResultEvent) {
        self.price_is_guessed |= result.price_is_guessed;
        if result.cost_usd >= self.cost_usd {
            self.cost_usd = result.cost_usd;
            self.tokens = result.tokens;
            self.model_costs.clone_from(&result.model_costs);
        } else if result.cost_usd > Some(0.0) {
            self.started_again = true;
        }
    }
}
