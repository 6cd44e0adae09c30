//! Subagents by type. Tasks, calls and the results' own counts each show only some of them.

use std::collections::HashMap;

use crate::claude::names::UNKNOWN;
use crate::common::tally::{Counts, add_to, raise_to, tally};
use crate::run::{Facts, Task};

pub fn ran(facts: &Facts) -> Counts {
    let reported = facts
        .results
        .subagent_stats
        .by_type
        .clone()
        .unwrap_or_default();
    // The CLI folds the case of a requested type, so `Fork` and its reported `fork` are one
    // subagent.
    let spellings: HashMap<_, _> = reported
        .keys()
        .map(|name| (name.to_lowercase(), name))
        .collect();
    let with_task = facts
        .tasks
        .all()
        .filter(|task| task.is_subagent())
        .filter_map(Task::subagent_type);

    let mut ran = Counts::new();
    for name in with_task.chain(facts.subagent_calls.ran_without_task()) {
        let spelling = match spellings.get(&name.to_lowercase()) {
            Some(spelling) if !reported.contains_key(name) => spelling,
            _ => name,
        };
        add_to(&mut ran, spelling, 1);
    }
    raise_to(&mut ran, &reported);
    ran
}

pub fn tokens(facts: &Facts) -> Counts {
    let mut tokens = Counts::new();
    for task in facts.tasks.all().filter(|task| task.is_subagent()) {
        if let (Some(subagent_type), Some(size)) = (task.subagent_type(), task.tokens) {
            add_to(&mut tokens, subagent_type, size);
        }
    }
    tokens
}

/// Counts the failed subagents by type. That includes workflows, and a subagent that was stopped at
/// its limit of rounds.
pub fn failed(facts: &Facts) -> Counts {
    let mut failed = tally(
        facts
            .tasks
            .all()
            .filter(|task| task.failed || task.out_of_rounds)
            .filter_map(Task::subagent_type),
    );
    let reported = facts.results.subagent_stats.failed;
    if failed.is_empty() && reported > 0 {
        add_to(&mut failed, UNKNOWN, reported);
    }
    failed
}
