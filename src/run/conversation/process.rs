//! The CLI processes of a session, which outlives them: `--continue` and `--resume` take it up
//! again, often after a kill.
//!
//! No event announces a new process, and its two signs answer two different questions.
//!
//! The verdict asks which tasks are dead, and a wrong guess would pass a run whose subagent never
//! reported. So it takes only proof: each process numbers its results from 0. That comes at the end
//! of a turn, and also where the earlier process ended well.
//!
//! The trace asks where a run was killed, and must say so before the new process's first entry. So
//! it goes by a likelihood: a turn that begins in the middle of another. A wrong guess there costs
//! one line, and nothing else may rely on it.

use crate::claude::event::{Block, Body, Purpose, ResultEvent};
use crate::claude::turn_result::Origin;

#[derive(Clone, Copy, Default, PartialEq)]
enum TurnState {
    /// The turn has its result, or the model's last words could be its answer.
    #[default]
    MayBeOver,
    AtWork,
    /// A new process has shown itself, and has yet to begin a turn.
    Killed,
}

#[derive(Default)]
pub struct Process {
    /// The `result_index` that should come next, or None before the first result.
    next_index: Option<u64>,
    /// The `result_index` values show that a result was written which is not in the input.
    pub skipped_a_result: bool,
    /// The number of the turn with which the last result's process began, or 0 where results have
    /// no numbers. The tasks of earlier turns died with their own process.
    ///
    /// A result that was held back puts it too late, and the next one puts it right.
    pub first_turn: u64,
    /// The state of the newest turn, which only the trace needs.
    newest_turn: TurnState,
}

impl Process {
    /// Takes in an event, and returns whether it is the first sign that a new process has taken
    /// over from a killed one.
    ///
    /// A model that only waits for a subagent may end its turn without a word, so an `init` is no
    /// such sign if it `may_be_follow_up`. A kill while it waits for a nested subagent is therefore
    /// missed, and the trace counts that pause as run time.
    pub fn observe(&mut self, body: &Body, may_be_follow_up: impl FnOnce() -> bool) -> bool {
        let before = self.newest_turn;
        match body {
            Body::Init(_) => {
                self.newest_turn = TurnState::AtWork;
                return before == TurnState::AtWork && !may_be_follow_up();
            }
            Body::TaskUpdate(update) if update.found_dead => {
                self.newest_turn = TurnState::Killed;
                return before != TurnState::Killed;
            }
            Body::Assistant(message) if message.is_main_thread() => {
                self.newest_turn = match message.blocks.last() {
                    Some(block) if may_be_answer(block) => TurnState::MayBeOver,
                    Some(_) => TurnState::AtWork,
                    None => before,
                };
            }
            Body::Result(_) => self.newest_turn = TurnState::MayBeOver,
            _ => {}
        }
        false
    }

    /// Checks a result's `result_index`. `carried_index` is the one that the previous session would
    /// have given next.
    pub fn take_result(
        &mut self,
        result: &ResultEvent,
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

    fn skips_one(&self, result: &ResultEvent, carried_index: Option<u64>) -> bool {
        let begins_process = result.index == Some(0);
        if begins_process {
            return false;
        }
        if self.next_index.is_some() {
            return result.index.is_some() && result.index != self.next_index;
        }
        // A follow-up answers what an earlier turn of the same session started.
        if result.of_turn.origin == Origin::FollowUp {
            return true;
        }
        // `/clear` starts a new session in the same process, so the numbers go on.
        result.index.is_some() && result.index != carried_index
    }

    pub fn next_index(&self) -> u64 {
        self.next_index.unwrap_or(0)
    }
}

fn may_be_answer(block: &Block) -> bool {
    match block {
        Block::Text(_) => true,
        Block::Call(call) | Block::ServerCall(call) => {
            matches!(call.purpose, Purpose::GiveOutput(_))
        }
    }
}
