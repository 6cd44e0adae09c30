//! Tests that drive the real binary.

#![cfg(unix)]

#[path = "../support/mod.rs"]
mod support;
use support::{events, fixtures, forms};

mod harness;

mod answer;
mod damage;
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
mod skip;
mod status;
mod terminal;
mod trace;
mod twins;
mod waiting;
