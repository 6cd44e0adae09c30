//! Spots an event that a log shipper delivered twice.

use crate::claude::event::Body;

#[derive(Default)]
pub struct Repeats {
    previous_message: String,
    /// If no turn has begun since.
    previous_result: Option<String>,
}

impl Repeats {
    pub fn is_repeat(&mut self, body: &Body) -> bool {
        match body {
            Body::Assistant(message) => {
                let is_repeat = message.uuid == Some(&self.previous_message);
                let uuid = message.uuid.unwrap_or_default();
                uuid.clone_into(&mut self.previous_message);
                is_repeat
            }
            Body::Result(result) => {
                let is_repeat = result.uuid.is_some() && result.uuid == self.previous_result;
                self.previous_result.clone_from(&result.uuid);
                is_repeat
            }
            Body::Init(_) => {
                self.previous_result = None;
                false
            }
            _ => false,
        }
    }
}
