//! One session: shows each event to every subject, and gathers what they found.

use std::collections::BTreeSet;

use super::background::Background;
use super::denials::Denials;
use super::ending::Ending;
use super::evidence::Evidence;
use super::recent::RecentCalls;
use super::reply::Reply;
use super::startup::Startup;
use super::subagents::Subagents;
use super::turns::Turns;
use super::work::WorkLog;
use crate::claude::event::{Body, Event, Retry, Role};
use crate::report::{Count, Figures, Merge, Missing, Outcome, Report};

#[derive(Default)]
pub struct Session {
    pub id: Option<String>,
    pub startup: Startup,
    pub recent: RecentCalls,
    pub denials: Denials,
    pub subagents: Subagents,
    /// False while the input has shown only what belongs to no session.
    is_open: bool,
    evidence: Evidence,
    work: WorkLog,
    background: Background,
    turns: Turns,
    reply: Reply,
    ending: Ending,
    model_turns: Option<u64>,
    duration_ms: Option<u64>,
}

impl Session {
    /// `carried_index` is the `result_index` that the session before this one would have given next.
    pub fn observe(&mut self, event: &Event, carried_index: Option<u64>) {
        self.is_open |= event.role != Role::Follows;
        let body = &event.body;
        if matches!(body, Body::Other | Body::ToolSucceeded) {
            return;
        }
        self.startup.observe(event);
        self.evidence.observe(body, carried_index);
        self.recent.observe(body);
        self.denials.observe(body, &self.recent);
        self.subagents.observe(body);
        self.work.observe(body, &self.subagents);
        self.background.observe(body, &self.subagents);
        self.turns.observe(body);
        self.reply.observe(body);
        self.ending.observe(body);
        if let Body::Result(result) = body {
            self.model_turns.merge(result.turns);
            self.duration_ms.merge(result.duration_ms);
            let failure = self.turns.settle(result);
            self.ending.judge(
                result,
                failure,
                &self.turns.newest,
                &self.reply,
                &self.background,
            );
            if !self.turns.owes_result() && self.subagents.running() == 0 {
                // No call is in flight, and a log may hold thousands of finished sessions.
                self.recent = RecentCalls::default();
            }
        }
    }

    pub fn next_result_index(&self) -> u64 {
        self.evidence.next_index
    }

    pub fn retry(&self) -> Option<Retry> {
        self.ending.retry
    }

    /// Whether it would be anything but incomplete, were the input to end here.
    pub fn has_final_result(&self) -> bool {
        self.ending
            .why_incomplete(&self.turns, &self.background)
            .is_none()
    }

    pub fn finish(self) -> Report {
        let outcome = self.ending.finish(&self.turns, &self.background);
        let missing: BTreeSet<_> = self.evidence.missing().collect();
        let has_gap = missing.iter().copied().any(Missing::is_gap);
        let saw_conversation = self.evidence.saw_conversation;
        let figures = Figures {
            missing,
            sessions: self.is_open.into(),
            results: self.evidence.results,
            turns: self.model_turns,
            duration_ms: self.duration_ms,
            cost_usd: outcome.cost_usd,
            modes: self.startup.modes,
            denials: self.denials.finish(),
            subagents: Count::new(self.subagents.ran(saw_conversation), has_gap),
            subagent_tokens: self.subagents.tokens(),
            failed_subagents: self.subagents.failed(),
            refusals: Count::new(saw_conversation.then(|| self.subagents.refusals()), has_gap),
            work: Count::new(saw_conversation.then_some(self.work.totals), has_gap),
            startup_problems: self.startup.problems,
            offered_tools: self.startup.tools,
            offered_subagents: self.startup.subagents,
        };
        Report {
            session_id: self.id,
            identity: self.startup.identity,
            started_at: self.startup.started_at,
            outcome: Outcome {
                last_message: self.reply.last_with_text(),
                ..outcome
            },
            figures,
            ..Report::default()
        }
    }
}
