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
use crate::run::{RoutedEvent, Session, Sessions};
use entries::EntryWriter;
use layout::Layout;
use view::SessionView;

pub struct Trace {
    output: TraceOutput,
    /// The state of each session, by its position.
    views: Vec<SessionView>,
    /// The `--require-passing` rules. The output of such a command is shown when the stream hides
    /// its exit status.
    checks: Vec<Rule>,
}

/// Where entries go, and which session the latest one was about.
struct TraceOutput {
    layout: Layout,
    /// The position of the session that the latest entry was about.
    session: Option<usize>,
}

impl Trace {
    pub fn new(checks: Vec<Rule>) -> Self {
        Self {
            output: TraceOutput {
                layout: Layout::for_stderr(),
                session: None,
            },
            views: Vec::new(),
            checks,
        }
    }

    pub fn observe(&mut self, event: &Event, routed: &RoutedEvent) {
        self.writer(routed.position, routed.session)
            .event(event, routed.observation);
    }

    /// Ends the sessions that no result has ended.
    pub fn finish(mut self, sessions: &Sessions) {
        // A lone session's reason comes next anyway, as the filter's own error.
        let gives_reasons = sessions.each().count() > 1;
        for (position, session) in sessions.each() {
            self.writer(position, session).end_of_input(gives_reasons);
        }
    }

    fn writer<'a>(&'a mut self, position: usize, session: &'a Session) -> EntryWriter<'a> {
        if self.views.len() <= position {
            self.views.resize_with(position + 1, SessionView::default);
        }
        EntryWriter {
            output: &mut self.output,
            view: &mut self.views[position],
            checks: &self.checks,
            position,
            session,
            subagent: None,
        }
    }
}
