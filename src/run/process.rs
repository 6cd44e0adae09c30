//! The CLI processes of a session, which outlives them: `--continue` and `--resume` take it up
//! again, often after a kill.
//!
//! No event announces a new process, but each numbers its results from 0.

use crate::claude::event::TurnResult;
use crate::claude::turn_end::Origin;

#[derive(Default)]
pub struct Process {
    /// The `result_index` that should come next. None before the first result.
    next_index: Option<u64>,
    /// The numbers show that a result was written, and is not in the input.
    pub skipped_a_result: bool,
    /// The number of the turn with which the last result's process began, or 0 where results have
    /// no numbers. The tasks of earlier turns died with their own process.
    ///
    /// A result that was held back puts it too late, and the next one puts it right.
    pub first_turn: u64,
}

impl Process {
    /// `carried_index` is what the session before this one would have given next.
    pub fn take_result(
        &mut self,
        result: &TurnResult,
        newest_turn: u64,
        carried_index: Option<u64>,
    ) {
        if self.skips_one(result, carried_index) {
            self.skipped_a_result = true;
        }
        let index = result.index.unwrap_or(self.next_index());
        self.next_index = Some(index.saturating_add(1));
        self.first_turn = match result.index {
            Some(index) => newest_turn.saturating_sub(index),
            None => 0,
        };
    }

    fn skips_one(&self, result: &TurnResult, carried_index: Option<u64>) -> bool {
        let begins_process = result.index == Some(0);
        if begins_process {
            return false;
        }
        if self.next_index.is_some() {
            return result.index.is_some() && result.index != self.next_index;
        }
        // A follow-up answers what an earlier turn of the same session started.
        if result.end.origin == Origin::FollowUp {
            return true;
        }
        // `/clear` starts a new session in the same process, so the numbers go on.
        result.index.is_some() && result.index != carried_index
    }

    pub fn next_index(&self) -> u64 {
        self.next_index.unwrap_or(0)
    }
}
