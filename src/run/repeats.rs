//! Spots an event that a log shipper delivered twice, which would double the answer or a count.

use crate::claude::event::{Body, Event};

#[derive(Default)]
pub struct Repeats {
    /// The uuid of the latest `init`, assistant event or result.
    of_conversation: String,
    /// The uuid of the latest event that is evidence, if that was a tool's error or a compaction.
    just_before: String,
}

impl Repeats {
    pub fn is_repeat(&mut self, event: &Event) -> bool {
        match &event.body {
            Body::Init(_) | Body::Assistant(_) | Body::Result(_) => {
                self.just_before.clear();
                is_same_again(&mut self.of_conversation, event.uuid)
            }
            Body::ToolResults(results) if !results.errors.is_empty() => {
                is_same_again(&mut self.just_before, event.uuid)
            }
            Body::Compacted => is_same_again(&mut self.just_before, event.uuid),
            Body::ToolSucceeded { .. } | Body::Other => false,
            _ => {
                self.just_before.clear();
                false
            }
        }
    }
}

fn is_same_again(previous: &mut String, uuid: Option<&str>) -> bool {
    if uuid == Some(previous) {
        return true;
    }
    uuid.unwrap_or_default().clone_into(previous);
    false
}
