//! What was said on the main thread, and how each turn ended.
//!
//! `startup` has what an `init` says of the CLI. `turns` counts the results that are owed, and
//! pairs each that comes with its turn's signs, as a `closed_turn`. `results` keeps the last of
//! those, and `replies` the model's own words. Both keep the `earlier_texts` that may have been the
//! answer, and `waiting` tells which of those only said "still running". `process` notices that a
//! new process has taken over, and `evidence` that a part of the input is lost.

pub mod closed_turn;
pub mod earlier_texts;
pub mod evidence;
pub mod process;
pub mod replies;
pub mod results;
pub mod startup;
pub mod turns;
pub mod waiting;
