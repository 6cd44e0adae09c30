//! What one event added that could not be told from the event alone.

use super::calls::denials::DenialNews;
use super::calls::{CallKey, Keys};
use super::conversation::replies::Speech;

#[derive(Default)]
pub struct News {
    /// The event was delivered twice, and added nothing.
    pub is_repeat: bool,
    /// It is the first sign that a new process has taken over from a killed one.
    pub is_restart: bool,
    pub keys: Keys,
    /// The call whose task in the background it starts or updates.
    pub background_call: Option<CallKey>,
    pub speech: Vec<Speech>,
    pub denials: Vec<DenialNews>,
}

impl News {
    pub(super) fn clear(&mut self) {
        self.is_repeat = false;
        self.is_restart = false;
        self.keys.clear();
        self.background_call = None;
        self.speech.clear();
        self.denials.clear();
    }
}
