//! The platform: terminals, signals, waiting for input, and slow pipes.
//!
//! Only this folder differs between Unix and Windows.

pub mod blocking;
pub mod terminal;
#[cfg(any(windows, test))]
mod timed_reader;

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
pub mod wait;
