//! The session's background tasks whose end the model has not heard of.

use std::collections::{BTreeMap, BTreeSet};

use crate::stream::event::{TaskKind, TaskStarted, TaskUpdate};

/// What to call a task in a message; none for a command, which may be left running.
type Label = Option<String>;

#[derive(Default)]
pub struct Background {
    saw_task_event: bool,
    /// These may yet be sent to the background.
    foreground: BTreeMap<String, Label>,
    commands: BTreeSet<String>,
    /// Subagents and workflows with no notification yet.
    awaited: BTreeMap<String, String>,
    /// Those with a notification, but no turn or reply since.
    notified: BTreeMap<String, String>,
}

impl Background {
    pub fn start(&mut self, task: TaskStarted) {
        self.saw_task_event = true;
        let label = match (task.kind, task.subagent_type) {
            (TaskKind::Command, _) => None,
            (TaskKind::Workflow, _) => Some("workflow".into()),
            (TaskKind::Subagent, Some(subagent_type)) => Some(format!("{subagent_type} subagent")),
            (TaskKind::Subagent, None) => Some("subagent".into()),
        };
        match (task.ambient, task.foreground) {
            (true, _) => {}
            (false, true) => _ = self.foreground.insert(task.task_id, label),
            (false, false) => self.send_to_background(task.task_id, label),
        }
    }

    fn send_to_background(&mut self, task_id: String, label: Label) {
        match label {
            Some(label) => _ = self.awaited.insert(task_id, label),
            None => _ = self.commands.insert(task_id),
        }
    }

    pub fn update(&mut self, update: &TaskUpdate) {
        self.saw_task_event = true;
        let id = &update.task_id;
        if update.backgrounded
            && let Some((id, label)) = self.foreground.remove_entry(id)
        {
            self.send_to_background(id, label);
        }
        if update.ended {
            self.foreground.remove(id);
            self.commands.remove(id);
        }
        if update.notifies {
            self.notified.extend(self.awaited.remove_entry(id));
        }
    }

    pub fn model_heard(&mut self) {
        self.notified.clear();
    }

    pub fn running_commands(&self) -> usize {
        self.commands.len()
    }

    /// One task that the model never heard the end of. Without task events, a result's own count tells.
    pub fn unheard(&self, reported_unfinished: u64) -> Option<&str> {
        let task = self.awaited.values().chain(self.notified.values()).next();
        task.map(String::as_str).or((!self.saw_task_event && reported_unfinished > 0).then_some("subagent"))
    }
}
