//! The outputs that follow the events as they arrive.
//!
//! They can only ask a session questions, so none can change a verdict.

mod progress;
mod text;
mod trace;

use super::{Output, Style};
use crate::claude::event::Event;
use crate::run::{RoutedEvent, Sessions};
use crate::sys::terminal::{self, Stream};
use crate::verdict::Exit;
use progress::Progress;
use text::ReplyPrinter;
use trace::Trace;

#[derive(Default)]
pub struct Live<'a> {
    progress: Option<Progress>,
    trace: Option<Trace<'a>>,
    text: Option<ReplyPrinter>,
}

impl<'a> Live<'a> {
    pub fn start(style: &'a Style) -> Self {
        let mut live = Self::default();
        let prints_text = matches!(style.output, Output::Text);
        let text_meets_stderr = prints_text && terminal::stdout_is_stderr();
        let text_shares_screen = text_meets_stderr && terminal::is_terminal(Stream::Stdout);
        // On one screen, the trace has every word already.
        if prints_text && !(style.trace && text_shares_screen) {
            live.text = Some(ReplyPrinter::new(
                text_meets_stderr && !text_shares_screen && style.is_live(),
            ));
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
    }

    /// Ends the live outputs, and returns `Ok` unless a write to stdout failed.
    pub fn finish(self, sessions: &Sessions) -> Exit {
        drop(self.progress);
        let exit = self.text.map_or(Exit::Ok, ReplyPrinter::finish);
        if let Some(trace) = self.trace {
            trace.finish(sessions);
        }
        exit
    }
}
