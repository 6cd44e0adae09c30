//! Spots an event that a log shipper delivered twice, which would double the answer or a count.

use crate::claude::event::{Body, Event};

#[derive(Default)]
pub struct Repeats {
    /// Of the latest `init`, assistant event or result.
    previous_uuid: String,
}

impl Repeats {
    pub fn is_repeat(&mut self, event: &Event) -> bool {
        if !matches!(
            event.body,
            Body::Init(_) | Body::Assistant(_) | Body::Result(_)
        ) {
            return false;
        }
        if event.uuid == Some(&self.previous_uuid) {
            return true;
        }
        let uuid = event.uuid.unwrap_or_default();
        uuid.clone_into(&mut self.previous_uuid);
        false
    }
}
