//! `--trace`: a log from which a person can tell what a run tried, what went wrong and how it
//! ended.
//!
//! `entries` picks the events worth reading, with `calls` for tool calls and `ends` for how a run
//! stopped. `wording` cuts calls and errors down to what matters, and `layout` puts an entry on the
//! screen. `view` is what has been shown of one session.

mod calls;
mod ends;
mod entries;
mod layout;
mod view;
mod wording;

use crate::claude::event::Event;
use crate::rule::Rule;
use crate::run::{Seen, Session, Sessions};
use entries::Pen;
use layout::Layout;
use view::View;

pub struct Trace {
    page: Page,
    /// By the session's position.
    views: Vec<View>,
    /// The commands whose output is shown where their status is hidden.
    checks: Vec<Rule>,
}

/// Where entries go, and which session the latest one was of.
struct Page {
    layout: Layout,
    /// By its position.
    session: Option<usize>,
}

impl Trace {
    pub fn new(checks: Vec<Rule>) -> Self {
        Self {
            page: Page {
                layout: Layout::for_stderr(),
                session: None,
            },
            views: Vec::new(),
            checks,
        }
    }

    pub fn observe(&mut self, event: &Event, seen: &Seen) {
        self.pen(seen.position, seen.session)
            .event(event, seen.news);
    }

    /// Ends the sessions that no result has ended.
    pub fn finish(mut self, sessions: &Sessions) {
        // A lone session's reason comes next anyway, as the filter's own error.
        let gives_reasons = sessions.each().count() > 1;
        for (position, session) in sessions.each() {
            self.pen(position, session).end_of_input(gives_reasons);
        }
    }

    fn pen<'a>(&'a mut self, position: usize, session: &'a Session) -> Pen<'a> {
        if self.views.len() <= position {
            self.views.resize_with(position + 1, View::default);
        }
        Pen {
            page: &mut self.page,
            view: &mut self.views[position],
            checks: &self.checks,
            position,
            session,
            subagent: None,
        }
    }
}
