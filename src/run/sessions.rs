//! Sends each event to its session, and merges the sessions' reports into the input's.

use std::collections::HashMap;

use super::session::Session;
use crate::claude::event::{Event, Role};
use crate::report::{Merge, Report, Status};
use crate::stream::NoEvents;

pub struct Sessions {
    /// In order of first events. The first is there from the start, and takes the first id that comes.
    all: Vec<Slot>,
    by_id: HashMap<String, usize>,
    last: usize,
}

#[derive(Default)]
struct Slot {
    session: Box<Session>,
    /// The session that was the last when this one opened.
    follows: Option<usize>,
}

impl Default for Sessions {
    fn default() -> Self {
        Self {
            all: vec![Slot::default()],
            by_id: HashMap::new(),
            last: 0,
        }
    }
}

impl Sessions {
    /// Gives the session that took the event, and its position.
    pub fn observe(&mut self, event: &Event) -> (usize, &Session) {
        let at = event
            .session_id
            .and_then(|id| self.find(id, event.role))
            .unwrap_or(self.last);
        if event.role == Role::Leads {
            self.last = at;
        }
        let carried_index = self.all[at]
            .follows
            .map(|before| self.all[before].session.next_result_index());
        let session = &mut self.all[at].session;
        session.observe(event, carried_index);
        (at, session)
    }

    fn find(&mut self, id: &str, role: Role) -> Option<usize> {
        if self.all[self.last].session.id.as_deref() == Some(id) {
            return Some(self.last);
        }
        self.by_id
            .get(id)
            .copied()
            .or_else(|| (role != Role::Follows).then(|| self.open(id)))
    }

    fn open(&mut self, id: &str) -> usize {
        let at = self.by_id.len();
        if at == self.all.len() {
            self.all.push(Slot {
                follows: Some(self.last),
                ..Slot::default()
            });
        }
        self.all[at].session.id = Some(id.into());
        self.by_id.insert(id.into(), at);
        at
    }

    pub fn finish(self, no_events: Option<NoEvents>) -> Reports {
        let mut each: Vec<_> = self
            .all
            .into_iter()
            .map(|slot| slot.session.finish())
            .collect();
        if let Some(what_there_was) = no_events {
            each[self.last].outcome.reason = Some(what_there_was.to_string());
        }
        Reports {
            each,
            last: self.last,
        }
    }
}

/// One for each session, and at least one.
pub struct Reports {
    pub each: Vec<Report>,
    last: usize,
}

impl Reports {
    pub fn last_mut(&mut self) -> &mut Report {
        &mut self.each[self.last]
    }

    /// The last session's report, with every session's figures.
    pub fn merged(mut self) -> Report {
        let others = self
            .each
            .iter()
            .enumerate()
            .filter(|(at, _)| *at != self.last);
        let other_failed_sessions = others
            .filter(|(_, report)| report.outcome.status != Status::Ok)
            .count() as u64;
        let figures = self
            .each
            .iter_mut()
            .map(|report| std::mem::take(&mut report.figures));
        let figures = figures.reduce(|mut sum, later| {
            sum.merge(later);
            sum
        });
        Report {
            figures: figures.unwrap_or_default(),
            other_failed_sessions,
            ..self.each.swap_remove(self.last)
        }
    }
}
