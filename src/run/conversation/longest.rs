//! Keeps the longest of the texts that it is offered, and none of the rest.

use crate::claude::SharedText;

#[derive(Default)]
pub struct LongestText {
    pub text: Option<SharedText>,
    pub chars: usize,
}

impl LongestText {
    pub fn offer(&mut self, text: SharedText) {
        let chars = text.chars().count();
        if chars > self.chars {
            self.text = Some(text);
            self.chars = chars;
        }
    }
}
