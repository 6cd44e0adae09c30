//! What one event added that could not be told from the event alone.

use super::calls::Keys;
use super::conversation::replies::Speech;
use super::tasks::task::TaskCall;

#[derive(Default)]
pub struct News {
    /// The event was delivered twice, and added nothing.
    pub is_repeat: bool,
    /// It is the first sign that a new process has taken over from a killed one.
    pub is_restart: bool,
    pub keys: Keys,
    /// The call whose task it starts or updates.
    pub task_call: Option<TaskCall>,
    pub speech: Vec<Speech>,
}

impl News {
    pub(super) fn clear(&mut self) {
        self.is_repeat = false;
        self.is_restart = false;
        self.keys.clear();
        self.task_call = None;
        self.speech.clear();
    }
}
