//! What Claude Code says, as vocabulary: its events, its phrases and its names for things.
//!
//! Every stage may use these. Nothing here reads input or decides anything about a run.

pub mod api;
pub mod denial;
pub mod event;
pub mod names;
pub mod phrases;
pub mod secrets;
pub mod setup;
pub mod tools;
pub mod turn_result;
pub mod written_call;

/// Text that may be large, so that all who keep it share one copy.
pub type SharedText = std::sync::Arc<String>;
