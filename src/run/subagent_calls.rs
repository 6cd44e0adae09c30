//! The model's requests for subagents, and what became of each.
//!
//! A request that started a task is counted as that task. The rest were refused, or ran under a
//! version that reports no tasks.

use std::collections::{HashMap, HashSet};

use crate::claude::denial::Obstacle;
use crate::claude::event::{Body, Child, TaskStarted, TaskType, ToolCall, ToolResults};
use crate::stream::excerpt::shorten;

/// A request for a subagent that the CLI turned down.
#[derive(Debug, PartialEq)]
pub struct Refusal {
    pub subagent_type: String,
    /// None where it may be a hook's, which can repeat the subagent's prompt.
    pub reason: Option<String>,
}

#[derive(Default)]
struct Call {
    requested_type: String,
    has_task: bool,
    /// An event came from its subagent.
    has_child: bool,
    /// Its result has come, so a call with its id is another call.
    has_returned: bool,
    error: Option<CallError>,
}

struct CallError {
    text: String,
    obstacle: Option<Obstacle>,
}

impl Call {
    /// An error alone is no refusal: the subagent may have run, and then failed.
    fn refusal(&self) -> Option<Refusal> {
        if self.has_task || self.has_child {
            return None;
        }
        let error = self.error.as_ref()?;
        let reason = match error.obstacle {
            Some(Obstacle::Hook | Obstacle::Other) => None,
            _ => Some(error.text.clone()),
        };
        Some(Refusal {
            reason,
            subagent_type: self.requested_type.clone(),
        })
    }
}

#[derive(Default)]
pub struct SubagentCalls {
    all: Vec<Call>,
    /// Indexes into `all`.
    by_id: HashMap<String, usize>,
    /// A forked skill's calls are replayed after the tasks that they started.
    started_before_call: HashSet<String>,
}

impl SubagentCalls {
    pub fn observe(&mut self, body: &Body) {
        match body {
            Body::Assistant(message) => {
                self.observe_child(&message.child);
                for call in message.calls() {
                    self.observe_call(call);
                }
            }
            Body::User(user) => self.observe_child(&user.child),
            Body::ToolResults(results) => self.observe_results(results),
            Body::TaskStarted(task) => self.observe_start(task),
            Body::Result(result) => {
                for denial in result.denials.iter().flatten() {
                    self.observe_listed_denial(&denial.call_id);
                }
            }
            _ => {}
        }
    }

    fn observe_call(&mut self, call: &ToolCall) {
        let Some(requested_type) = call.subagent_type() else {
            // Some gateways use an id again, here for another tool.
            self.by_id.remove(call.id);
            return;
        };
        let earlier = self.find(call.id);
        if earlier.is_some_and(|earlier| {
            earlier.requested_type == requested_type && !earlier.has_returned
        }) {
            return;
        }
        let has_task = self.started_before_call.remove(call.id);
        if !call.id.is_empty() {
            self.by_id.insert(call.id.into(), self.all.len());
        }
        self.all.push(Call {
            requested_type: requested_type.into(),
            has_task,
            ..Call::default()
        });
    }

    fn observe_results(&mut self, results: &ToolResults) {
        self.observe_child(&results.child);
        for error in &results.errors {
            if let Some(call) = self.find_mut(error.call_id) {
                call.has_returned = true;
                call.error = Some(CallError {
                    text: shorten(&error.text).into(),
                    obstacle: error.obstacle,
                });
            }
        }
        if let Some(result) = &results.agent
            && result.succeeded
            && let Some(call) = self.find_mut(result.call_id)
        {
            call.has_returned = true;
            call.has_task = true;
        }
    }

    /// Older versions do not mark a hook's denial, so its words pass for any other error's.
    fn observe_listed_denial(&mut self, call_id: &str) {
        if let Some(call) = self.find_mut(call_id)
            && let Some(error) = &mut call.error
        {
            error.obstacle.get_or_insert(Obstacle::Other);
        }
    }

    fn observe_child(&mut self, child: &Option<Child>) {
        if let Some(child) = child
            && let Some(call) = self.find_mut(child.call_id)
        {
            call.has_child = true;
        }
    }

    fn observe_start(&mut self, task: &TaskStarted) {
        if let Some(call) = self.find_mut(task.call_id) {
            call.has_task = true;
        } else if task.task_type == TaskType::Subagent && !task.call_id.is_empty() {
            self.started_before_call.insert(task.call_id.into());
        }
    }

    fn find(&self, id: &str) -> Option<&Call> {
        self.by_id.get(id).map(|index| &self.all[*index])
    }

    fn find_mut(&mut self, id: &str) -> Option<&mut Call> {
        self.by_id.get(id).map(|index| &mut self.all[*index])
    }

    pub fn requested_type(&self, id: &str) -> Option<&str> {
        self.find(id).map(|call| call.requested_type.as_str())
    }

    pub fn lacks_task(&self, id: &str) -> bool {
        self.find(id).is_some_and(|call| !call.has_task)
    }

    /// The type of each call that was not refused, and has no task to be counted as.
    pub fn ran_without_task(&self) -> impl Iterator<Item = &str> {
        self.all
            .iter()
            .filter(|call| !call.has_task && call.refusal().is_none())
            .map(|call| call.requested_type.as_str())
    }

    pub fn refusals(&self) -> Vec<Refusal> {
        self.all.iter().filter_map(Call::refusal).collect()
    }
}
