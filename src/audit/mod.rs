//! The gates on tool calls, and all that knows the shell. Rules and a report's finished calls go
//! in; findings and `files_changed` come out. Nothing here bears on the answer or the status.
//!
//! ```text
//! shell      a line's text      ->  its commands, and what its exit status proves of each
//! programs   a command's words  ->  what it does, by a table of programs
//! action     a call             ->  the files that it changed, or may have
//! rule       a rule and a call  ->  yes, maybe or no
//! gates      all of those       ->  findings
//! ```
//!
//! The filter runs no line, so it claims only what an exit status proves. Doubt fails a gate.

mod action;
mod gates;
mod options;
mod programs;
mod rule;
mod shell;

#[cfg(test)]
#[path = "../../tests/properties/shell.rs"]
mod properties;

pub use gates::{calls_left_out, hides_status};
pub use options::{CallGates, Rules};
pub use rule::Rule;
pub use rule::parse::calls as parse_rules;
