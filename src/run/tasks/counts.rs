//! How many tasks are in each state that is asked about.
//!
//! A run may have tens of thousands, so no event walks them all: they are counted as they change.

use std::collections::BTreeMap;

use super::task::Task;

#[derive(Default)]
pub struct TaskCounts {
    pub running_subagents: usize,
    pub unheard: ByTurn,
    pub background_commands: ByTurn,
}

impl TaskCounts {
    /// Makes a change to a task's state or turn, and keeps the counts true.
    pub fn change(&mut self, task: &mut Task, change: impl FnOnce(&mut Task)) {
        self.count(task, -1);
        change(task);
        self.count(task, 1);
    }

    fn count(&mut self, task: &Task, step: isize) {
        if task.is_running_subagent() {
            self.running_subagents = self.running_subagents.saturating_add_signed(step);
        }
        if task.is_unheard() {
            self.unheard.count(task.turn, step);
        }
        if task.is_background_command() {
            self.background_commands.count(task.turn, step);
        }
    }
}

/// Counts of tasks by the turn that they started in. A turn that has none has no entry.
#[derive(Default)]
pub struct ByTurn(BTreeMap<u64, isize>);

impl ByTurn {
    fn count(&mut self, turn: u64, step: isize) {
        let count = self.0.entry(turn).or_default();
        *count += step;
        if *count == 0 {
            self.0.remove(&turn);
        }
        if self.0.is_empty() {
            // Unlike `remove`, this gives the memory back.
            self.0.clear();
        }
    }

    pub fn any_since(&self, turn: u64) -> bool {
        self.0.range(turn..).next().is_some()
    }
}
