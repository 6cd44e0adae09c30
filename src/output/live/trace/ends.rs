//! The entries for how a run stopped: with a verdict, or by a kill that a new process followed.

use super::entries::EntryWriter;
use super::layout::Tone;
use super::wording;
use crate::output::numbers::{abbreviate, dollars};
use crate::report::{Figure, MissingEvidence, Secrets, Status, duration_ms, reason, status};

/// How many of the calls that were left without a result are named, from the latest back.
const MAX_OPEN_CALLS_SHOWN: usize = 5;

impl EntryWriter<'_> {
    pub(super) fn restart(&mut self) {
        self.view.restart();
        let open_calls = self.take_open_calls();
        let text = format!("the run was stopped, and is resumed{open_calls}");
        self.write(Tone::Notice, "restart", &text);
    }

    /// Writes the entry for a result. Under `tail -f` the input never ends, so a verdict is shown
    /// as soon as it stands.
    pub(super) fn result(&mut self) {
        let status = status(self.session.facts(), &self.style.accepted);
        if status.is_final(self.session.facts()) {
            // The CLI's note on an error is that error's reason.
            let gives_reason = status.is_incomplete() || !self.view.has_note;
            self.end(status, "", gives_reason);
        } else {
            self.view.has_ended = false;
        }
    }

    pub fn end_of_input(&mut self, gives_reason: bool) {
        let status = status(self.session.facts(), &self.style.accepted);
        if !self.view.has_ended || !status.is_final(self.session.facts()) {
            let open_calls = self.take_open_calls();
            self.end(status, &open_calls, gives_reason);
        }
    }

    /// Returns a line for each call that was left without a result, unless an earlier entry has
    /// named it.
    fn take_open_calls(&mut self) -> String {
        let open = self.session.open_calls();
        let unnamed = open.take_while(|call| Some(call.key) > self.view.abandoned_call);
        let open = Vec::from_iter(unnamed.take(MAX_OPEN_CALLS_SHOWN));
        let mut lines = String::new();
        for call in open.iter().rev() {
            let wording = wording::earlier_call(call, self.session.working_folder());
            lines += &format!("\nit was in {wording}");
        }
        let latest = open.iter().map(|call| call.key).max();
        self.view.abandoned_call = self.view.abandoned_call.max(latest);
        lines
    }

    fn end(&mut self, status: Status, open_calls: &str, gives_reason: bool) {
        let session = self.session;
        self.view.has_ended = true;
        let cost = session.cost_usd().map_or("cost unknown".into(), dollars);
        let duration = duration_ms(session.facts(), &MissingEvidence::of(session.facts()));
        let duration = match duration.unknown_if_at_least(|time| *time == 0) {
            Figure::Exact(time) => wording::duration(time),
            Figure::AtLeast(time, _) => format!("at least {}", wording::duration(time)),
            Figure::Unknown(_) => "duration unknown".into(),
        };
        let mut text = format!("{}, {cost}, {duration}", status.name());
        match session.rounds() {
            Some(1) => text += ", 1 turn",
            Some(rounds) => text += &format!(", {rounds} turns"),
            None => {}
        }
        if let Some(tokens) = session.tokens() {
            text += &format!(", {} tokens", abbreviate(tokens.total()));
        }
        if session.denial_count() > 0 {
            text += &format!(", {} denied", session.denial_count());
        }
        text += open_calls;
        if gives_reason && let Some(reason) = reason(status, session.facts(), Secrets::Shown) {
            text += &format!("\n{}", reason.for_reader(&["--trace".into()]));
        }
        let tone = if status == Status::Ok {
            Tone::Milestone
        } else {
            Tone::Trouble
        };
        self.write(tone, "end", &text);
    }
}
