//! Tests that drive the real binary.

#![cfg(unix)]

#[path = "../support/events.rs"]
mod events;
#[path = "../support/fixtures.rs"]
mod fixtures;
#[path = "../support/forms.rs"]
mod forms;
mod harness;

mod answer;
mod denials;
mod faults;
mod figures;
mod gates;
mod input;
mod manual;
mod output;
mod recipes;
mod recordings;
mod require;
mod sandbox;
mod sessions;
mod status;
mod terminal;
mod trace;
mod waiting;
