//! The CLI processes of a session, which outlives them: `--continue` and `--resume` take it up
//! again, often after a kill.
//!
//! No event announces a new process. The only proof is that each process numbers its results from
//! 0, and the verdict takes nothing less: a wrong guess at which tasks are dead would pass a run
//! whose subagent never reported.
//!
//! That proof comes at the end of a turn, and never from a killed process or an old version. So
//! each `init` also gets a guess, which a later proof corrects. The trace announces a restart by
//! it, and the audit moves the shell back to the project's folder.

use crate::claude::event::{Block, Body, Purpose, ResultEvent};
use crate::claude::turn_result::Origin;

#[derive(Clone, Copy, Default, PartialEq)]
enum TurnState {
    /// The turn has its result, or the model's last words could be its answer.
    #[default]
    MayBeOver,
    /// The turn may be over and a task has ended since, so the same process will begin another.
    FollowUpDue,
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
    /// The numbers of the turns with which a new process is taken to have begun, in order.
    pub restarts: Vec<u64>,
    newest_turn: TurnState,
}

impl Process {
    /// Takes in an event of the turn with this number, and returns whether it is the first sign
    /// that a new process has taken over from a killed one.
    ///
    /// A model that only waits for a subagent may end its turn without a word, so an `init` is no
    /// such sign if it `may_be_follow_up`. A kill while it waits for a nested subagent is therefore
    /// missed.
    pub fn observe(
        &mut self,
        body: &Body,
        turn: u64,
        may_be_follow_up: impl FnOnce() -> bool,
    ) -> bool {
        let before = self.newest_turn;
        match body {
            Body::Init(_) => {
                let is_new_process = match before {
                    TurnState::MayBeOver | TurnState::Killed => true,
                    TurnState::FollowUpDue => false,
                    TurnState::AtWork => !may_be_follow_up(),
                };
                if is_new_process && turn > 1 {
                    self.restarts.push(turn);
                }
                self.newest_turn = TurnState::AtWork;
                return is_new_process && before == TurnState::AtWork;
            }
            Body::TaskUpdate(update) if update.found_dead => {
                self.newest_turn = TurnState::Killed;
                return before != TurnState::Killed;
            }
            Body::TaskUpdate(update) if update.notifies && before == TurnState::MayBeOver => {
                self.newest_turn = TurnState::FollowUpDue;
            }
            Body::Assistant(message) if message.is_main_thread() => {
                self.newest_turn = match message.blocks.last() {
                    Some(block) if may_be_answer(block) => TurnState::MayBeOver,
                    Some(_) => TurnState::AtWork,
                    None => before,
                };
            }
            Body::Result(_) if before != TurnState::FollowUpDue => {
                self.newest_turn = TurnState::MayBeOver
            }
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
        if result.index.is_some() {
            self.correct_guesses();
        }
    }

    /// Notes that one process has run every turn from `first_turn` on.
    fn correct_guesses(&mut self) {
        let earlier = self
            .restarts
            .partition_point(|turn| *turn < self.first_turn);
        self.restarts.truncate(earlier);
        if self.first_turn > 1 {
            self.restarts.push(self.first_turn);
        }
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
