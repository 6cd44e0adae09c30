//! The outputs that follow the events as they arrive.
//!
//! They can only ask a session questions, so none can change a verdict.

mod clock;
mod progress;
mod text;
mod trace;

use super::{Output, Style, stdout};
use crate::claude::event::{Body, Event};
use crate::common::json;
use crate::run::{RoutedEvent, Sessions};
use crate::sys::terminal;
use crate::verdict::Exit;
use progress::Progress;
use text::ReplyPrinter;
use trace::Trace;

#[derive(Default)]
pub struct Live<'a> {
    progress: Option<Progress>,
    trace: Option<Trace<'a>>,
    text: Option<ReplyPrinter>,
    /// The latest result as compact JSON, which is empty until one comes. Only `--event` keeps it.
    last_result: Option<String>,
}

impl<'a> Live<'a> {
    pub fn start(style: &'a Style) -> Self {
        let mut live = Self::default();
        let text_shares_screen =
            matches!(style.output, Output::Text) && terminal::is_shared_by_stdout_and_stderr();
        match style.output {
            // The trace has every word already.
            Output::Text if style.trace && text_shares_screen => {}
            Output::Text => live.text = Some(ReplyPrinter::default()),
            Output::Event => live.last_result = Some(String::new()),
            _ => {}
        }
        if style.trace {
            live.trace = Some(Trace::new(style));
        } else if !text_shares_screen {
            // Redrawing the progress line would erase a line of text that has not ended yet.
            live.progress = Progress::start(style.progress);
        }
        live
    }

    pub fn observe(&mut self, event: &Event, routed: &RoutedEvent) {
        if routed.observation.is_repeat {
            return;
        }
        if let Some(progress) = &mut self.progress {
            progress.observe(&event.body, routed.session);
        }
        if let Some(trace) = &mut self.trace {
            trace.observe(event, routed);
        }
        if let Some(text) = &mut self.text {
            text.observe(&event.body, routed);
        }
        if let (Some(last_result), Body::Result(_)) = (&mut self.last_result, &event.body) {
            *last_result = json::compact(event.source);
        }
    }

    /// Ends the live outputs, and returns `Ok` unless a write to stdout failed.
    pub fn finish(self, sessions: &Sessions) -> Exit {
        drop(self.progress);
        let exit = self.text.map_or(Exit::Ok, ReplyPrinter::finish);
        if let Some(trace) = self.trace {
            trace.finish(sessions);
        }
        match self.last_result {
            Some(event) => stdout::line(&event),
            None => exit,
        }
    }
}
