//! What every gate says when the input cannot decide it.

use super::Missing;
use crate::common::message::Message;

/// The message of a gate that lacks its evidence. The `evidence-missing` warning says what is
/// missing.
pub fn cannot_check() -> Message {
    Message::new("cannot be checked, because evidence is missing")
}

pub fn cannot_tell(missing: Missing) -> Message {
    if missing.is_loss() {
        return cannot_check();
    }
    missing
        .explanation()
        .advise("use --output-format stream-json --verbose")
}
