//! Whether each turn of the session has had its result.
//!
//! The CLI holds results back while subagents run, so the result that arrives next need not belong
//! to the newest turn; and older versions drop the held ones.

use std::rc::Rc;

use super::failure::{Failure, Marks};
use crate::stream::event::TurnResult;

#[derive(Default)]
pub struct Turn {
    pub marks: Marks,
    pub replied: bool,
    pub last_text: Option<Rc<String>>,
}

#[derive(Default)]
pub struct Turns {
    pub newest: Turn,
    /// Turns begun, less results seen.
    open: u64,
    /// The same, but cleared by a result that is known to be the last.
    owed: u64,
}

impl Turns {
    pub fn begin(&mut self) {
        self.newest = Turn::default();
        self.open += 1;
        self.owed += 1;
    }

    /// Takes a result in payment, and tells whether it is an error.
    pub fn settle(&mut self, result: &TurnResult) -> Option<Failure> {
        let answers_newest = match &self.newest.last_text {
            Some(text) => result.text.as_ref().is_some_and(|answer| answer.trim() == text.trim()),
            None => result.structured_output.is_some(),
        };
        // A result that was held back knows nothing of a later prompt that was blocked.
        let held_back = self.owed > 1 && !answers_newest && result.turns.is_some_and(|turns| turns > 0);
        let marks = Marks { prompt_blocked: self.newest.marks.prompt_blocked && !held_back, ..self.newest.marks };
        let failure = Failure::of(result, marks);
        self.owed = if answers_newest || failure.is_some() { 0 } else { self.owed.saturating_sub(1) };
        self.open = self.open.saturating_sub(1);
        if self.open == 0 {
            self.newest = Turn::default();
        }
        failure
    }

    pub fn owes_result(&self) -> bool {
        self.owed > 0
    }
}
