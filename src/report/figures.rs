//! What is counted in a session, and adds up over the sessions of an input.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::calls::SessionCalls;
use super::certainty::Figure;
use super::missing::{Missing, MissingEvidence};
use super::subagents;
use crate::claude::api::{ModelCost, Tokens};
use crate::claude::setup::NameList;
use crate::common::tally::{Counts, Merge, NameSet, summable, tally};
use crate::run::{Call, Facts, Presence, Refusal, Work};

/// Costs in US dollars, by model.
pub type Costs = BTreeMap<String, f64>;

summable! {
    #[derive(Debug, PartialEq)]
    pub struct Figures {
        pub sessions: Figure<u64>,
        pub results: Figure<u64>,
        /// The field `turns`, which adds up the CLI's `num_turns`.
        pub rounds: Figure<u64>,
        pub duration_ms: Figure<u64>,
        /// The cost. A session that never reached the model has none, which leaves a sum exact.
        pub cost_usd: Figure<Option<f64>>,
        pub model_costs: Figure<Option<Costs>>,
        pub modes: Figure<NameSet>,
        pub denials: Figure<u64>,
        pub subagents: Figure<Counts>,
        pub subagent_tokens: Counts,
        pub refusals: Figure<Vec<Refusal>>,
        pub tools: Figure<Counts>,
        pub work: Figure<Work>,

        /// The calls of each session. This and the members below are no public fields; rows,
        /// warnings and gates use them.
        pub calls: Vec<SessionCalls>,
        pub total_tokens: Figure<u64>,
        pub missing: BTreeSet<Missing>,
        pub cost_is_too_low: bool,
        pub failed_subagents: Counts,
        pub startup_problems: BTreeSet<String>,
        pub offered_tools: BTreeSet<NameList>,
        pub offered_subagents: BTreeSet<NameList>,
    }
}

impl Figures {
    pub(super) fn of(mut facts: Facts) -> Self {
        let missing = MissingEvidence::of(&facts);
        let refusals = facts.subagent_calls.refusals(&facts.calls);
        let tools = std::mem::take(&mut facts.calls.by_tool);
        let denials = facts.calls.denial_count;
        let calls = SessionCalls::take(&mut facts);
        let results = &facts.results;
        let tokens = Figure::stated(facts.spending.tokens.map(Tokens::total));
        let cost_is_too_low = cost_is_too_low(&facts);
        let is_session = facts.presence != Presence::Nothing;
        let duration_ms = duration_ms(&facts, &missing);
        Self {
            sessions: missing.figure(is_session.into(), &[]),
            results: missing.figure(results.count, &[]),
            rounds: missing.sum_over_results(results.rounds, &[Missing::Rounds]),
            duration_ms,
            cost_usd: doubt_cost(missing.figure(facts.spending.cost_usd, &[]), &facts),
            model_costs: model_costs(&facts, &missing),
            total_tokens: tokens.lower_bound_if(cost_is_too_low, Missing::Cost),
            cost_is_too_low,
            subagents: missing.figure_needing(subagents::ran(&facts), Missing::SubagentCounts),
            subagent_tokens: subagents::tokens(&facts),
            failed_subagents: subagents::failed(&facts),
            refusals: missing.figure_needing(refusals, Missing::Conversation),
            tools: missing.figure_needing(tools, Missing::Conversation),
            work: missing.figure_needing(facts.work.totals, Missing::Conversation),
            denials: missing.sum_over_results(
                Some(denials),
                &[Missing::DenialList, Missing::NestedDenials],
            ),
            modes: missing.figure(facts.startup.modes, &[Missing::Mode]),
            calls: Vec::from_iter(calls),
            missing: missing.0,
            startup_problems: facts.startup.problems,
            offered_tools: BTreeSet::from_iter(facts.startup.tools),
            offered_subagents: BTreeSet::from_iter(facts.startup.subagents),
        }
    }

    /// Whether a part of the input is lost that may have held anything.
    pub fn has_gap(&self) -> bool {
        self.missing.iter().any(|missing| missing.is_gap())
    }

    /// Returns the denied calls that the input shows. There may have been more.
    pub fn denied_calls(&self) -> impl Iterator<Item = &Call> {
        let calls = self.calls.iter().flat_map(|session| &session.calls);
        calls.filter(|call| call.is_denied())
    }

    pub fn missing_calls(&self) -> Option<Missing> {
        let lost = self.calls.iter().find_map(|session| session.lost_calls);
        lost.map(Missing::Calls)
    }

    pub fn offered_tools(&self) -> impl Iterator<Item = &str> {
        self.offered_tools.iter().flat_map(NameList::names)
    }

    pub fn denial_count(&self) -> Figure<u64> {
        self.denials.unknown_if_at_least(|count| *count == 0)
    }

    pub fn denied_tools(&self) -> Figure<Counts> {
        self.denial_count().map(|_| by_tool(self.denied_calls()))
    }

    pub fn mode(&self) -> Figure<String> {
        self.modes.and_then(|modes| {
            let modes = Vec::from_iter(modes.iter().map(String::as_str));
            if modes.is_empty() {
                None
            } else {
                Some(modes.join(","))
            }
        })
    }

    pub fn subagents_ran(&self) -> Figure<Counts> {
        self.subagents
            .map(Counts::clone)
            .unknown_if_at_least(Counts::is_empty)
    }

    pub fn subagents_refused(&self) -> Figure<Counts> {
        self.refusals.map(|refusals| {
            tally(
                refusals
                    .iter()
                    .map(|refusal| refusal.subagent_type.as_str()),
            )
        })
    }

    /// Returns the tokens by subagent type. They are as certain as the count of subagents, but
    /// unknown where some may have run and none gave a total.
    pub fn subagent_tokens(&self) -> Figure<&Counts> {
        let none_ran = self.subagents_ran().value().is_some_and(Counts::is_empty);
        if self.subagent_tokens.is_empty() && !none_ran {
            return self.subagents.with_value(None);
        }
        self.subagents.with_value(Some(&self.subagent_tokens))
    }

    pub fn main_usage(&self) -> Figure<impl Serialize> {
        let lacks_size = self.work.value().is_some_and(|work| work.main_lacks_size);
        let usage = self.work.map(|work| &work.main_usage);
        usage.lower_bound_if(lacks_size, Missing::RequestSize)
    }

    pub fn subagent_usage(&self) -> Figure<impl Serialize> {
        let lacks_size = self
            .work
            .value()
            .is_some_and(|work| work.subagent_lacks_size);
        let usage = self.work.map(|work| &work.subagent_usage);
        usage.lower_bound_if(lacks_size, Missing::RequestSize)
    }

    pub fn total_cost_usd(&self) -> Figure<f64> {
        self.cost_usd.and_then(|cost| cost.map(rounded))
    }

    pub fn cost_by_model(&self) -> Figure<Costs> {
        self.model_costs.and_then(|costs| {
            let costs = costs.as_ref()?.iter();
            Some(
                costs
                    .map(|(model, cost)| (model.clone(), rounded(*cost)))
                    .collect(),
            )
        })
    }
}

/// Rounds to six places, which hides the noise of adding up floats.
fn rounded(cost: f64) -> f64 {
    (cost * 1e6).round() / 1e6
}

fn model_costs(facts: &Facts, missing: &MissingEvidence) -> Figure<Option<Costs>> {
    let reported = facts.spending.model_costs.as_deref();
    let priced = |entry: &ModelCost| Some((entry.model.to_string(), entry.cost_usd?));
    let costs = reported.map(|models| models.iter().filter_map(priced).collect());
    let lacks_a_part = match reported {
        Some(models) => models.iter().any(|entry| entry.cost_usd.is_none()),
        None => facts.spending.cost_usd > Some(0.0),
    };
    doubt_cost(missing.figure(costs, &[]), facts).lower_bound_if(lacks_a_part, Missing::ModelCost)
}

pub fn duration_ms(facts: &Facts, missing: &MissingEvidence) -> Figure<u64> {
    missing.sum_over_results(facts.clock.duration_ms(), &[Missing::Duration])
}

/// Turns the `cost` that the CLI reported into a lower bound where the real one may be higher.
pub(super) fn doubt_cost<T>(cost: Figure<T>, facts: &Facts) -> Figure<T> {
    let lacks_cost = facts.replies.has_any && facts.spending.cost_usd.is_none();
    cost.lower_bound_if(lacks_cost || cost_is_too_low(facts), Missing::Cost)
        .lower_bound_if(facts.spending.price_is_guessed, Missing::Price)
}

/// Whether the requests hold more tokens than the results report. A new process may count from 0
/// again after SIGKILL, and in old versions after any resume.
fn cost_is_too_low(facts: &Facts) -> bool {
    let lacks_result = facts.turns.begun > facts.results.count;
    let has_several_prompts = facts.results.count > facts.results.follow_ups + 1;
    let counted = facts.spending.tokens.map_or(0, Tokens::sent);
    facts.spending.started_again
        || ((lacks_result || has_several_prompts) && facts.work.totals.tokens_sent() > counted)
}

pub fn by_tool<'a>(denials: impl IntoIterator<Item = &'a Call>) -> Counts {
    tally(denials.into_iter().map(Call::tool))
}
