//! What one event added that could not be told from the event alone.

use super::calls::CallKeys;
use super::conversation::replies::ReplyPiece;
use super::tasks::task::TaskCall;

#[derive(Default)]
pub struct Observation {
    /// The event was delivered twice, and added nothing.
    pub is_repeat: bool,
    /// The event is the first sign that a new process has taken over from a killed one.
    pub is_restart: bool,
    pub keys: CallKeys,
    /// The call whose task the event starts or updates.
    pub task_call: Option<TaskCall>,
    pub reply_pieces: Vec<ReplyPiece>,
}

impl Observation {
    pub(super) fn clear(&mut self) {
        self.is_repeat = false;
        self.is_restart = false;
        self.keys.clear();
        self.task_call = None;
        self.reply_pieces.clear();
    }
}
