//! The texts that came before the model's last words, and may have been meant as the answer.

use crate::claude::SharedText;

/// Keeps the longest text of each kind that it is offered, and none of the rest.
#[derive(Default)]
pub struct EarlierTexts {
    /// The longest text that was given with no subagent left to wait for.
    pub settled: Option<SharedText>,
    /// The longest text that was given while the model waited for a subagent.
    pub waiting: Option<SharedText>,
}

impl EarlierTexts {
    pub fn offer(&mut self, text: SharedText, was_waiting: bool) {
        let longest = if was_waiting {
            &mut self.waiting
        } else {
            &mut self.settled
        };
        let chars = |text: &SharedText| text.chars().count();
        if longest
            .as_ref()
            .is_none_or(|kept| chars(&text) > chars(kept))
        {
            *longest = Some(text);
        }
    }
}
