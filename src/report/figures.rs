//! What is counted in a session, and adds up over the sessions of an input.

use std::collections::BTreeSet;

use serde::Serialize;

use super::calls::SessionCalls;
use super::certainty::Figure;
use super::missing::{Missing, MissingEvidence};
use super::subagents;
use crate::claude::api::Tokens;
use crate::claude::setup::NameList;
use crate::common::tally::{Distinct, Merge, Table, summable, tally};
use crate::run::{Call, Facts, Refusal, Substance, Work};

summable! {
    #[derive(Debug, PartialEq)]
    pub struct Figures {
        pub sessions: Figure<u64>,
        pub results: Figure<u64>,
        /// The field `turns`, which adds up the CLI's `num_turns`.
        pub rounds: Figure<u64>,
        pub duration_ms: Figure<u64>,
        /// A session that never reached the model has none, and lowers no sum.
        pub cost_usd: Figure<Option<f64>>,
        pub modes: Figure<Distinct>,
        pub denials: Figure<u64>,
        pub subagents: Figure<Table>,
        pub subagent_tokens: Table,
        pub refusals: Figure<Vec<Refusal>>,
        pub tools: Figure<Table>,
        pub work: Figure<Work>,

        /// This and the rest are no fields. Rows, warnings and gates show what they hold.
        pub calls: Vec<SessionCalls>,
        pub missing: BTreeSet<Missing>,
        pub cost_is_too_low: bool,
        pub failed_subagents: Table,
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
        let is_session = facts.substance != Substance::Nothing;
        Self {
            sessions: missing.figure(is_session.into(), &[]),
            results: missing.figure(results.count, &[]),
            rounds: missing.sum_over_results(results.rounds, Missing::Rounds),
            duration_ms: missing.sum_over_results(results.duration_ms, Missing::Duration),
            cost_usd: doubt_cost(missing.figure(facts.spending.cost_usd, &[]), &facts),
            cost_is_too_low: cost_is_too_low(&facts),
            subagents: missing.figure_needing(subagents::ran(&facts), Missing::SubagentCounts),
            subagent_tokens: subagents::tokens(&facts),
            failed_subagents: subagents::failed(&facts),
            refusals: missing.figure_needing(refusals, Missing::Conversation),
            tools: missing.figure_needing(tools, Missing::Conversation),
            work: missing.figure_needing(facts.work.totals, Missing::Conversation),
            denials: missing.sum_over_results(Some(denials), Missing::DenialList),
            modes: missing.figure(facts.startup.modes, &[Missing::Mode]),
            calls: Vec::from_iter(calls),
            missing: missing.0,
            startup_problems: facts.startup.problems,
            offered_tools: BTreeSet::from_iter(facts.startup.tools),
            offered_subagents: BTreeSet::from_iter(facts.startup.subagents),
        }
    }

    /// A lost part of the input that may have held anything.
    pub fn has_gap(&self) -> bool {
        self.missing.iter().any(|missing| missing.is_gap())
    }

    /// The denials that the input shows. There may be more.
    pub fn denied_calls(&self) -> impl Iterator<Item = &Call> {
        let calls = self.calls.iter().flat_map(|session| &session.calls);
        calls.filter(|call| call.is_denied())
    }

    pub fn lacks_calls(&self) -> bool {
        self.calls.iter().any(|session| session.lacks_calls)
    }

    pub fn offered_tools(&self) -> impl Iterator<Item = &str> {
        self.offered_tools.iter().flat_map(NameList::names)
    }

    pub fn denial_count(&self) -> Figure<u64> {
        self.denials.unknown_if_at_least(|count| *count == 0)
    }

    pub fn denied_tools(&self) -> Figure<Table> {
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

    pub fn subagents_ran(&self) -> Figure<Table> {
        self.subagents
            .map(Table::clone)
            .unknown_if_at_least(Table::is_empty)
    }

    pub fn subagents_refused(&self) -> Figure<Table> {
        self.refusals.map(|refusals| {
            tally(
                refusals
                    .iter()
                    .map(|refusal| refusal.subagent_type.as_str()),
            )
        })
    }

    /// As sure as the count of subagents, but unknown where some may have run and none gave a
    /// total.
    pub fn subagent_tokens(&self) -> Figure<&Table> {
        let none_ran = self.subagents_ran().value().is_some_and(Table::is_empty);
        if self.subagent_tokens.is_empty() && !none_ran {
            return self.subagents.with_value(None);
        }
        self.subagents.with_value(Some(&self.subagent_tokens))
    }

    pub fn main_usage(&self) -> Figure<impl Serialize> {
        let lacks_size = self.work.value().is_some_and(|work| work.main_lacks_size);
        let usage = self.work.map(|work| &work.main_usage);
        usage.lowered_if(lacks_size, Missing::RequestSize)
    }

    pub fn subagent_usage(&self) -> Figure<impl Serialize> {
        let lacks_size = self
            .work
            .value()
            .is_some_and(|work| work.subagent_lacks_size);
        let usage = self.work.map(|work| &work.subagent_usage);
        usage.lowered_if(lacks_size, Missing::RequestSize)
    }

    pub fn total_cost_usd(&self) -> Figure<f64> {
        self.cost_usd
            .and_then(|cost| cost.map(|cost| (cost * 1e6).round() / 1e6))
    }
}

/// A session's `cost` is what the CLI reported, which may be less than it was.
pub(super) fn doubt_cost<T>(cost: Figure<T>, facts: &Facts) -> Figure<T> {
    let lacks_cost = facts.replies.has_any && facts.spending.cost_usd.is_none();
    cost.lowered_if(lacks_cost || cost_is_too_low(facts), Missing::Cost)
        .lowered_if(facts.spending.price_is_guessed, Missing::Price)
}

/// After SIGTERM the next process carries the cost on, and after SIGKILL it does not.
fn cost_is_too_low(facts: &Facts) -> bool {
    let lacks_result = facts.turns.begun > facts.results.count;
    let counted = facts.spending.tokens.map_or(0, Tokens::sent);
    facts.spending.started_again || (lacks_result && facts.work.totals.tokens_sent() > counted)
}

pub fn by_tool<'a>(denials: impl IntoIterator<Item = &'a Call>) -> Table {
    tally(denials.into_iter().map(Call::tool))
}
