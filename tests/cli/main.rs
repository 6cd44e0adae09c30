//! Tests that drive the real binary.

#[path = "../support/mod.rs"]
mod support;
use support::{events, fixtures, forms};

mod harness;

mod answer;
mod calls;
mod commands;
mod damage;
mod denials;
mod failing_tools;
mod faults;
mod figures;
mod folders;
mod forbid_call;
mod gates;
mod input;
mod manual;
mod old_versions;
mod output;
mod recordings;
mod require;
mod require_call;
mod require_passing;
mod restarts;
mod rules;
mod sessions;
mod setup;
mod status;
mod trace;
mod twins;
mod waiting;

// These need a shell, signals or a pseudo-terminal.
#[cfg(unix)]
mod ci_steps;
#[cfg(unix)]
mod loops;
#[cfg(target_os = "linux")]
mod memory;
#[cfg(unix)]
mod recipes;
#[cfg(unix)]
mod sandbox;
#[cfg(unix)]
mod signals;
#[cfg(unix)]
mod skip;
#[cfg(unix)]
mod terminal;
