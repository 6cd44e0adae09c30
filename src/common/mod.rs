//! Small tools that every stage may use. They know nothing of Claude Code.

pub mod excerpt;
pub mod json;
pub mod list;
pub mod message;
pub mod read_ahead;
pub mod tally;
