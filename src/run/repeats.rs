//! Spots a message that a log shipper delivered twice, which would double the answer.

use crate::claude::event::Assistant;

#[derive(Default)]
pub struct Repeats {
    previous_uuid: String,
}

impl Repeats {
    pub fn is_repeat(&mut self, message: &Assistant) -> bool {
        if message.uuid == Some(&self.previous_uuid) {
            return true;
        }
        message
            .uuid
            .unwrap_or_default()
            .clone_into(&mut self.previous_uuid);
        false
    }
}
