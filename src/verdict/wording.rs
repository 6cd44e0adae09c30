//! What every gate says when the input cannot decide it.

use crate::report::Missing;

/// The message of a gate that lacks its evidence. The `evidence-missing` warning says what is
/// missing.
pub const CANNOT_CHECK: &str = "cannot be checked, because evidence is missing";

pub fn cannot_tell(missing: Missing) -> String {
    if missing.is_loss() {
        return CANNOT_CHECK.into();
    }
    let why = missing.explanation();
    format!("{why}; use --output-format stream-json --verbose")
}
