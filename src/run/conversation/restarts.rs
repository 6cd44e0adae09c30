//! The turns at which a new process took over a session. Its shell starts afresh, wherever the last
//! one's was.
//!
//! Only a `result_index` proves it, and old versions and killed processes give none. Any turn that
//! follows up no task is then taken for a new process's.

use crate::claude::event::Body;

#[derive(Default)]
pub struct Restarts {
    /// The numbers of the turns with which a new process began, in order.
    pub turns: Vec<u64>,
    /// A task has ended since the model last spoke, so the same process will begin a turn.
    expects_follow_up: bool,
}

impl Restarts {
    pub fn observe(&mut self, body: &Body, turn: u64) {
        match body {
            Body::TaskUpdate(update) if update.notifies => {
                self.expects_follow_up = !update.found_dead;
            }
            Body::Assistant(message) if message.is_main_thread() => self.expects_follow_up = false,
            Body::Init(_) if turn > 1 && !self.expects_follow_up => self.turns.push(turn),
            _ => {}
        }
    }

    /// Notes that one process has run every turn from `first_turn` on.
    pub fn confirm(&mut self, first_turn: u64) {
        let earlier = self.turns.partition_point(|turn| *turn < first_turn);
        self.turns.truncate(earlier);
        if first_turn > 1 {
            self.turns.push(first_turn);
        }
    }
}
