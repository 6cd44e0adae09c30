//! Tests that drive the real binary.

#[path = "../support/mod.rs"]
mod support;
use support::{events, fixtures, forms};

mod harness;
mod steps;

mod answer;
mod calls;
mod damage;
mod denial_counts;
mod denials;
mod errors;
mod failing_tools;
mod false_successes;
mod faults;
mod files_changed;
mod folders;
mod forbid_call;
mod gates;
mod ignore;
mod incomplete;
mod input;
mod late_remarks;
mod lost_calls;
mod manual;
mod markdown;
mod messages;
mod old_versions;
mod output;
mod possible_folders;
mod recordings;
mod redelivery;
mod remedies;
mod require;
mod require_call;
mod require_passing;
mod restarts;
mod retryable;
mod rules;
mod schedule;
mod secrets;
mod sessions;
mod setup;
mod slash_commands;
mod subagents;
mod time_and_cost;
mod trace;
mod twins;
mod typos;
mod unknown_commands;
mod usage;
mod waiting;

// These need a shell, signals or a pseudo-terminal.
#[cfg(unix)]
mod against_bash;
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
