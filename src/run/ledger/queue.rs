//! Calls wait here for their outcomes, so that a gate can take them in the order of the input and
//! then forget them.

use std::collections::VecDeque;

use super::fate::CallOutcome;
use super::followed::FollowedCall;
use crate::run::calls::denials::Denials;

/// Past this, the oldest is taken as it stands. What is yet to come of it could only pass a gate.
const MOST_CALLS: usize = 4096;

#[derive(Clone, Copy, PartialEq)]
pub enum Moment {
    InTurn,
    /// Every turn has had its result, and with that its list of denials.
    AtRest,
    EndOfInput,
}

/// Each call comes with what the gate has noted of it.
pub struct Queue<Note>(VecDeque<(FollowedCall, Note)>);

impl<Note> Queue<Note> {
    pub fn new() -> Self {
        Self(VecDeque::new())
    }

    pub fn push(&mut self, call: FollowedCall, note: Note) {
        self.0.push_back((call, note));
    }

    /// The oldest call, if its outcome is as good as known.
    pub fn pop(&mut self, moment: Moment, denials: &Denials) -> Option<(FollowedCall, Note)> {
        let Some((oldest, _)) = self.0.front() else {
            self.0.shrink_to_fit();
            return None;
        };
        let is_known = match moment {
            // An error may yet be listed as a denial.
            Moment::InTurn => matches!(
                oldest.outcome(denials),
                CallOutcome::Ok | CallOutcome::Denied
            ),
            Moment::AtRest => !oldest.fate().is_in_background(),
            Moment::EndOfInput => true,
        };
        if is_known || self.0.len() > MOST_CALLS {
            self.0.pop_front()
        } else {
            None
        }
    }

    pub fn newest_first(&self) -> impl Iterator<Item = &(FollowedCall, Note)> {
        self.0.iter().rev()
    }
}
