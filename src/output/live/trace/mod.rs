//! `--trace`: a log from which a person can tell what a run tried, what went wrong and how it
//! ended.
//!
//! `entries` picks the events worth reading, with `calls` for tool calls and `ends` for how a run
//! stopped. `wording` cuts calls and errors down to what matters, and `layout` puts an entry on the
//! screen. `view` is what has been shown of one session, and `timeline` how far into it that is.

mod calls;
mod ends;
mod entries;
mod layout;
mod timeline;
mod view;
mod wording;

use crate::claude::event::Event;
use crate::output::Style;
use crate::run::{RoutedEvent, Session, Sessions};
use entries::EntryWriter;
use layout::Layout;
use view::SessionView;

pub struct Trace<'s> {
    output: TraceOutput,
    /// The state of each session, by its position.
    views: Vec<SessionView>,
    style: &'s Style,
}

/// Where entries go, and which session the latest one was about.
struct TraceOutput {
    layout: Layout,
    /// The position of the session that the latest entry was about.
    session: Option<usize>,
}

impl<'s> Trace<'s> {
    pub fn new(style: &'s Style) -> Self {
        Self {
            output: TraceOutput {
                layout: Layout::for_stderr(),
                session: None,
            },
            views: Vec::new(),
            style,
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
            style: self.style,
            position,
            session,
            subagent: None,
        }
    }
}
