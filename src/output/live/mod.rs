//! The outputs that follow the events as they arrive. They can only read a session, so none can change a verdict.

mod clock;
mod layout;
mod progress;
mod text;
mod trace;

use super::{Output, Style, When, stdout};
use crate::claude::event::{Body, Event};
use crate::report::Report;
use crate::run::Session;
use crate::sys::terminal::{Stream, is_terminal};
use crate::verdict::exit::Exit;
use progress::Progress;
use text::Text;
use trace::Trace;

pub struct Live {
    progress: Option<Progress>,
    trace: Option<Trace>,
    text: Option<Text>,
    /// For `--event`: as compact JSON, and empty until there is one.
    last_result: Option<String>,
}

impl Live {
    pub fn start(style: &Style) -> Self {
        let text = matches!(style.output, Output::Text).then(Text::default);
        // Redrawing the progress line would erase a line of text that has not ended yet.
        let shares_screen =
            text.is_some() && is_terminal(Stream::Stdout) && is_terminal(Stream::Stderr);
        Self {
            progress: Progress::start(if style.trace || shares_screen {
                When::Never
            } else {
                style.progress
            }),
            trace: style.trace.then(Trace::new),
            text,
            last_result: matches!(style.output, Output::Event).then(String::new),
        }
    }

    /// `session` has just taken `event`, and `position` tells it from the other sessions.
    pub fn observe(&mut self, event: &Event, position: usize, session: &Session) {
        if let Some(progress) = &mut self.progress {
            progress.observe(&event.body, session);
        }
        if let Some(trace) = &mut self.trace {
            trace.observe(event, position, session);
        }
        if let Some(text) = &mut self.text {
            text.observe(&event.body, position);
        }
        if let (Some(last_result), Body::Result(_)) = (&mut self.last_result, &event.body) {
            *last_result = event.json.compact();
        }
    }

    /// The result is `Ok` unless a write to stdout failed.
    pub fn finish(self, sessions: &[Report]) -> Exit {
        drop(self.progress);
        let exit = self.text.map_or(Exit::Ok, Text::finish);
        if let Some(trace) = self.trace {
            trace.finish(sessions);
        }
        self.last_result.map_or(exit, |event| stdout::line(&event))
    }
}
