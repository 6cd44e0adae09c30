//! Streams for the tests: recorded, made up, and written in every form.

#![allow(dead_code, reason = "each test program uses a part")]

pub mod events;
pub mod fixtures;
pub mod forms;
