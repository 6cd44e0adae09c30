//! Events to reports. No I/O happens here.
//!
//! `sessions` sends each event to its `session`. Every other file is the state of one session on one subject.

mod background;
mod calls;
mod denials;
mod ending;
mod evidence;
mod failure;
mod recent;
mod reply;
mod session;
mod sessions;
mod startup;
mod subagents;
mod turns;
mod work;

pub use reply::{Boundaries, Piece};
pub use session::Session;
pub use sessions::{Reports, Sessions};
