//! Facts to a report: the status, the answer, the figures and how sure each is.
//!
//! Everything here is a pure function of what `run` remembered. `status` is the place to start.

mod answer;
mod calls;
mod certainty;
mod conclusion;
mod error_kind;
mod failing_tools;
pub mod fields;
mod figures;
mod missing;
mod reason;
mod status;
mod subagents;

pub use certainty::Figure;
pub use conclusion::{Conclusion, Success};
pub use figures::{Figures, by_tool};
pub use missing::Missing;
pub use reason::reason;
pub use status::{Status, status};

use std::collections::BTreeMap;

use crate::claude::setup::{Identity, McpServer};
use crate::common::tally::Merge;
use crate::run::{Call, Facts, Originals, Session, Sessions};
use crate::stream::NoEvents;
use calls::SessionCalls;

/// Of one session, or of all that an input held. `None` means that the input cannot tell.
#[derive(Debug, PartialEq)]
pub struct Report {
    pub file: Option<String>,
    /// `--idle-timeout` ended the reading.
    pub timed_out: bool,
    /// Sessions other than the last that are not ok.
    pub other_failed_sessions: usize,
    /// This and all down to `conclusion` describe the last session alone.
    pub session_id: Option<String>,
    pub identity: Identity,
    pub started_at: Option<String>,
    /// Each server's status.
    pub mcp_servers: Option<BTreeMap<String, Option<String>>>,
    pub originals: Originals,
    pub conclusion: Conclusion,
    pub figures: Figures,
}

impl Report {
    fn of(mut facts: Facts) -> Self {
        Self {
            file: None,
            timed_out: false,
            other_failed_sessions: 0,
            session_id: facts.session_id.clone(),
            identity: std::mem::take(&mut facts.startup.identity),
            started_at: facts.startup.started_at().map(Into::into),
            mcp_servers: facts.startup.servers.take().map(statuses),
            originals: std::mem::take(&mut facts.originals),
            conclusion: Conclusion::of(&facts),
            figures: Figures::of(facts),
        }
    }

    /// Those of the last session.
    pub fn last_calls(&self) -> &[Call] {
        self.last_table().map_or(&[], |table| &table.calls)
    }

    pub fn last_session_lacks_calls(&self) -> bool {
        self.last_table().is_some_and(|table| table.lacks_calls)
    }

    fn last_table(&self) -> Option<&SessionCalls> {
        let mut sessions = self.figures.calls.iter();
        sessions.find(|session| session.session_id == self.session_id)
    }
}

fn statuses(servers: Vec<McpServer>) -> BTreeMap<String, Option<String>> {
    let servers = servers.into_iter();
    servers.map(|server| (server.name, server.status)).collect()
}

/// The sessions of an input that has been read. A log may hold thousands, so each becomes a report
/// only when that is wanted.
pub struct Reports {
    /// Those that began before the last session.
    earlier: Vec<Session>,
    last: Report,
    /// Those that began after it, and fell silent sooner.
    later: Vec<Session>,
}

impl Reports {
    pub fn of(sessions: Sessions, no_events: Option<NoEvents>, timed_out: bool) -> Self {
        let (mut earlier, position) = sessions.finish();
        let later = earlier.split_off(position + 1);
        let mut last = Report::of(earlier.remove(position).into_facts());
        last.timed_out = timed_out;
        if let Some(what_there_was) = no_events {
            last.conclusion.reason = Some(what_there_was.to_string());
        }
        Self {
            earlier,
            last,
            later,
        }
    }

    /// One for each session, and at least one.
    pub fn each(self) -> impl Iterator<Item = Report> {
        let report = |session: Session| Report::of(session.into_facts());
        let earlier = self.earlier.into_iter().map(report);
        earlier
            .chain([self.last])
            .chain(self.later.into_iter().map(report))
    }

    /// The last session's report, with every session's figures.
    pub fn merged(self) -> Report {
        let mut merged = self.last;
        let others = self.earlier.iter().chain(&self.later);
        let has_failed = |session: &&Session| status(session.facts()) != Status::Ok;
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
