//! The background tasks whose end the model has not heard of.

use std::collections::{HashMap, HashSet};

use super::subagents::Subagents;
use crate::claude::event::{Body, TaskStarted, TaskUpdate};

struct Task {
    call_id: String,
    /// None for a command, which may be left running.
    subagent_type: Option<String>,
}

#[derive(Default)]
pub struct Background {
    saw_task_start: bool,
    /// What the latest result's own statistics leave unaccounted for.
    reported_unfinished: u64,
    /// These may yet be sent to the background.
    foreground: HashMap<String, Task>,
    commands: HashSet<String>,
    /// Subagents and workflows with no notification yet.
    awaited: HashMap<String, Task>,
    /// Those with a notification, but no turn or reply since.
    notified: HashMap<String, Task>,
}

impl Background {
    pub fn observe(&mut self, body: &Body, subagents: &Subagents) {
        match body {
            Body::TaskStarted(task) => self.start(task, subagents),
            Body::TaskUpdate(update) => self.update(update),
            Body::Init(_) => self.notified.clear(),
            Body::Assistant(reply) if reply.child.is_none() => self.notified.clear(),
            // Older versions do not say that a task is in the foreground; its call's result tells the model.
            Body::ToolResults(results) => {
                results.agent.iter().for_each(|agent| {
                    self.notified
                        .retain(|_, task| task.call_id != agent.call_id)
                });
            }
            Body::Result(result) => self.reported_unfinished = result.stats.unfinished,
            _ => {}
        }
    }

    fn start(&mut self, started: &TaskStarted, subagents: &Subagents) {
        self.saw_task_start = true;
        let id = started.task_id.to_string();
        let task = Task {
            call_id: started.call_id.to_string(),
            subagent_type: subagents.type_of_task(&id).map(Into::into),
        };
        match (started.ambient, started.foreground) {
            (true, _) => {}
            (false, true) => _ = self.foreground.insert(id, task),
            (false, false) => self.send_to_background(id, task),
        }
    }

    fn send_to_background(&mut self, id: String, task: Task) {
        match task.subagent_type {
            Some(_) => _ = self.awaited.insert(id, task),
            None => _ = self.commands.insert(id),
        }
    }

    fn update(&mut self, update: &TaskUpdate) {
        let id = update.task_id;
        if update.backgrounded
            && let Some((id, task)) = self.foreground.remove_entry(id)
        {
            self.send_to_background(id, task);
        }
        if update.end.is_some() {
            self.foreground.remove(id);
            self.commands.remove(id);
        }
        if update.notifies {
            self.notified.extend(self.awaited.remove_entry(id));
        }
    }

    pub fn has_running_command(&self) -> bool {
        !self.commands.is_empty()
    }

    /// The type of one subagent that the model never heard the end of.
    pub fn unheard(&self) -> Option<&str> {
        let tasks = self.awaited.values().chain(self.notified.values());
        let reported =
            (!self.saw_task_start && self.reported_unfinished > 0).then_some("background");
        tasks
            .filter_map(|task| task.subagent_type.as_deref())
            .min()
            .or(reported)
    }
}
