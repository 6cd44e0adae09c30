//! What Claude Code says, as vocabulary: its events, its phrases and its names for things.
//!
//! Every stage may use these. Nothing here reads input or decides anything about a run.

pub mod event;
pub mod names;
pub mod phrases;
