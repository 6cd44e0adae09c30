//! Turns facts into a report: the status, the answer, the figures and how sure each is.
//!
//! Everything here is a pure function of what `run` remembered. `status` is the place to start.

mod answer;
mod calls;
mod certainty;
mod conclusion;
mod error_kind;
mod error_reason;
mod failing_tools;
pub mod fields;
mod figures;
mod missing;
mod missing_answer;
mod reason;
mod status;
mod subagents;
mod undecided;

pub use calls::SessionCalls;
pub use certainty::Figure;
pub use conclusion::{Conclusion, FinishedRun};
pub use error_reason::Secrets;
pub use figures::{Figures, by_tool, duration_ms};
pub use missing::{Missing, MissingEvidence};
pub use missing_answer::MissingAnswer;
pub use reason::reason;
pub use status::{Status, status};
pub use undecided::{cannot_check, cannot_tell};

use std::collections::BTreeMap;

use crate::claude::setup::{Identity, McpServer};
use crate::common::tally::Merge;
use crate::run::{Facts, Originals, Session, Sessions};
use crate::stream::NoEvents;

/// The report on one session, or on all that an input held. `None` means that the input cannot
/// tell.
#[derive(Debug, PartialEq)]
pub struct Report {
    pub file: Option<String>,
    /// `--idle-timeout` ended the reading.
    pub timed_out: bool,
    /// The number of sessions, other than the last, that are not ok.
    pub other_failed_sessions: usize,
    /// The last session's id. The members from here to `conclusion` describe that session alone.
    pub session_id: Option<String>,
    pub identity: Identity,
    pub started_at: Option<String>,
    /// The status of each MCP server.
    pub mcp_servers: Option<BTreeMap<String, Option<String>>>,
    pub originals: Originals,
    pub conclusion: Conclusion,
    pub figures: Figures,
}

impl Report {
    fn of(mut facts: Facts, accepted: &[MissingAnswer]) -> Self {
        Self {
            file: None,
            timed_out: false,
            other_failed_sessions: 0,
            session_id: facts.session_id.clone(),
            identity: std::mem::take(&mut facts.startup.identity),
            started_at: facts.clock.started_at().map(Into::into),
            mcp_servers: facts.startup.servers.take().map(statuses),
            originals: std::mem::take(&mut facts.originals),
            conclusion: Conclusion::of(&facts, accepted),
            figures: Figures::of(facts),
        }
    }
}

fn statuses(servers: Vec<McpServer>) -> BTreeMap<String, Option<String>> {
    let servers = servers.into_iter();
    servers.map(|server| (server.name, server.status)).collect()
}

/// The sessions of an input that has been read. A log may hold thousands, so each becomes a report
/// only when that is wanted.
pub struct Reports {
    /// The sessions that began before the last session.
    earlier: Vec<Session>,
    last: Report,
    /// The sessions that began after the last session, and fell silent before it.
    later: Vec<Session>,
    /// The ways of lacking an answer that leave a run ok.
    accepted: Vec<MissingAnswer>,
}

impl Reports {
    pub fn of(
        sessions: Sessions,
        no_events: Option<NoEvents>,
        timed_out: bool,
        accepted: Vec<MissingAnswer>,
    ) -> Self {
        let (mut earlier, position) = sessions.finish();
        let later = earlier.split_off(position + 1);
        let mut facts = earlier.remove(position).into_facts();
        if no_events.as_ref().is_some_and(NoEvents::is_of_another_kind) {
            // What looks like a damaged event there never was one.
            facts = Facts::default();
        }
        let mut last = Report::of(facts, &accepted);
        last.timed_out = timed_out;
        if let Some(what_there_was) = no_events {
            last.conclusion.reason = Some(what_there_was.message());
        }
        Self {
            earlier,
            last,
            later,
            accepted,
        }
    }

    /// Returns a report for each session, and at least one.
    pub fn each(self) -> impl Iterator<Item = Report> {
        let report = move |session: Session| Report::of(session.into_facts(), &self.accepted);
        let earlier = self.earlier.into_iter().map(report.clone());
        earlier
            .chain([self.last])
            .chain(self.later.into_iter().map(report))
    }

    /// Returns the last session's report, with every session's figures added in.
    pub fn merged(self) -> Report {
        let mut merged = self.last;
        let others = self.earlier.iter().chain(&self.later);
        let has_failed = |session: &&Session| status(session.facts(), &self.accepted) != Status::Ok;
        merged.other_failed_sessions = others.filter(has_failed).count();

        // Lists keep the order of the input.
        if let Some(mut figures) = sum(self.earlier) {
            figures.merge(merged.figures);
            merged.figures = figures;
        }
        if let Some(figures) = sum(self.later) {
            merged.figures.merge(figures);
        }
        merged
    }
}

fn sum(sessions: Vec<Session>) -> Option<Figures> {
    let each = sessions
        .into_iter()
        .map(|session| Figures::of(session.into_facts()));
    each.reduce(|mut sum, figures| {
        sum.merge(figures);
        sum
    })
}
