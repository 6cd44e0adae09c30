//! The one table of subagents, workflows and commands, with the state of each.
//!
//! `task` has one of them, and `counts` counts them by state. `subagent_calls` has the model's
//! requests, of which some never become a task.

mod counts;
pub mod subagent_calls;
pub mod task;

use foldhash::HashMap;

use crate::claude::event::{
    AgentResult, Assistant, Body, SubagentSource, TaskStarted, TaskType, TaskUpdate, WorkflowAgent,
};
use crate::claude::names::DEFAULT_SUBAGENT;
use crate::run::calls::{CallKey, CallKeys};
use counts::TaskCounts;
use subagent_calls::SubagentCalls;
use task::{State, Task, TaskCall, TaskKind};

#[derive(Default)]
pub struct Tasks {
    /// The tasks by task or agent id, so that a resumed subagent counts once. They are boxed, since
    /// a map makes room for four and most sessions have one.
    by_id: HashMap<String, Box<Task>>,
    /// The subagent or workflow that each call started.
    id_by_call: HashMap<CallKey, String>,
    /// The ids of the tasks whose notification has come since the conversation last went on.
    notified: Vec<String>,
    counts: TaskCounts,
    /// A task's start event has come. Old versions, and `--output-format json`, have none.
    pub saw_start_event: bool,
}

impl Tasks {
    /// Takes in an event, and returns the call of any task that it starts or updates. `turn` is the
    /// one that a new task belongs to.
    pub fn observe(
        &mut self,
        body: &Body,
        keys: &CallKeys,
        turn: u64,
        calls: &SubagentCalls,
    ) -> Option<TaskCall> {
        match body {
            Body::TaskStarted(started) => {
                self.start(started, keys.about, turn, calls);
                return self.get(started.task_id)?.task_call();
            }
            Body::TaskUpdate(update) => return self.update(update),
            Body::Init(_) => self.hear_all(),
            Body::Assistant(message) => {
                if message.is_main_thread() {
                    self.hear_all();
                }
                self.take_types_from_calls(message, keys);
            }
            Body::ToolResults(results) => {
                if let Some(result) = &results.agent {
                    self.observe_agent_result(result, keys.about, calls);
                }
            }
            _ => {}
        }
        None
    }

    fn start(
        &mut self,
        started: &TaskStarted,
        call: Option<CallKey>,
        turn: u64,
        calls: &SubagentCalls,
    ) {
        self.saw_start_event = true;
        let requested_type = calls.requested_type(call);
        let kind = match started.task_type {
            _ if requested_type.is_some() => TaskKind::Subagent,
            TaskType::Subagent => TaskKind::Subagent,
            TaskType::Workflow => TaskKind::Workflow,
            TaskType::Other => TaskKind::Command,
        };
        let task = self.find_or_add(started.task_id, kind, call);
        // Older versions give the type only in the call.
        if task.given_type.is_none() {
            task.set_type(requested_type);
        }
        if task.is_subagent() {
            task.set_type(started.subagent_type);
        }
        task.call = call;
        // Old versions may start a foreground subagent's task after its result.
        let is_over = calls.completed_before_task(call);
        task.went_to_background = !started.foreground && !is_over;
        let state = if is_over {
            State::Settled
        } else if started.ambient {
            State::Ambient
        } else if started.foreground {
            State::Foreground
        } else {
            State::Background
        };
        self.change(started.task_id, |task| {
            task.state = state;
            task.turn = turn;
        });
    }

    fn update(&mut self, update: &TaskUpdate) -> Option<TaskCall> {
        for agent in &update.workflow_agents {
            self.update_workflow_agent(agent);
        }
        let task = self.by_id.get_mut(update.task_id)?;
        task.went_to_background |= update.backgrounded;
        task.set_tokens(update.tokens);
        // An agent that failed before it got an id has only its workflow to show for it.
        let never_ran = |agent: &WorkflowAgent| agent.failed && agent.agent_id.is_none();
        if update.failed() || update.workflow_agents.iter().any(never_ran) {
            task.failed = true;
        }
        if update.end.is_some() {
            task.completed = update.completed();
        }
        if update.notifies {
            task.out_of_rounds = update.out_of_rounds;
        }
        let state = task.state_after(update);
        if state != task.state {
            self.counts.change(task, |task| task.state = state);
        }
        let task_call = task.task_call();
        if update.notifies && task.kind == TaskKind::Command {
            self.by_id.remove(update.task_id);
        } else if update.notifies {
            self.notified.push(update.task_id.into());
        }
        task_call
    }

    fn update_workflow_agent(&mut self, agent: &WorkflowAgent) {
        let Some(id) = &agent.agent_id else { return };
        let task = self.find_or_add(id, TaskKind::WorkflowAgent, None);
        task.set_type(agent.subagent_type.as_deref());
        task.set_tokens(agent.tokens);
        task.failed |= agent.failed;
    }

    /// Gives tasks the types that their calls asked for. A forked skill's calls are replayed after
    /// the tasks that they started.
    fn take_types_from_calls(&mut self, message: &Assistant, keys: &CallKeys) {
        for (call, made) in message.calls().zip(&keys.made) {
            if let Some(requested_type) = call.subagent_type()
                && let Some(id) = self.id_by_call.get(&made.key)
                && let Some(task) = self.by_id.get_mut(id)
            {
                task.given_type.get_or_insert_with(|| requested_type.into());
            }
        }
    }

    fn observe_agent_result(
        &mut self,
        result: &AgentResult,
        call: Option<CallKey>,
        calls: &SubagentCalls,
    ) {
        // Older versions do not say that a task is in the foreground; this result tells the model.
        if let Some(id) = call.and_then(|key| self.id_by_call.get(&key)).cloned() {
            self.hear(&id);
            if result.completed {
                self.change(&id, |task| {
                    task.state = State::Settled;
                    task.went_to_background = false;
                });
            }
        }
        // Without task events, only its result names the agent.
        if result.succeeded && calls.lacks_task(call) {
            let task = self.find_or_add(result.agent_id, TaskKind::Subagent, call);
            if task.given_type.is_none() {
                task.set_type(calls.requested_type(call));
            }
            task.set_tokens(result.tokens);
        }
    }

    fn find_or_add(&mut self, id: &str, kind: TaskKind, call: Option<CallKey>) -> &mut Task {
        if kind != TaskKind::Command
            && let Some(key) = call
        {
            self.id_by_call.insert(key, id.into());
        }
        self.by_id.entry(id.into()).or_insert_with(|| {
            Box::new(Task {
                kind,
                state: State::Settled,
                turn: 0,
                call: None,
                went_to_background: false,
                given_type: None,
                tokens: None,
                failed: false,
                completed: false,
                out_of_rounds: false,
            })
        })
    }

    fn change(&mut self, id: &str, change: impl FnOnce(&mut Task)) {
        if let Some(task) = self.by_id.get_mut(id) {
            self.counts.change(task, change);
        }
    }

    fn hear_all(&mut self) {
        for id in std::mem::take(&mut self.notified) {
            self.hear(&id);
        }
    }

    fn hear(&mut self, id: &str) {
        self.change(id, |task| {
            if task.state == State::Notified {
                task.state = State::Settled;
            }
        });
    }

    pub fn get(&self, id: &str) -> Option<&Task> {
        self.by_id.get(id).map(Box::as_ref)
    }

    /// Returns the id of the subagent or workflow that a call started.
    pub fn id_of_call(&self, call: Option<CallKey>) -> Option<&str> {
        self.id_by_call.get(&call?).map(String::as_str)
    }

    /// The subagent that a call started.
    fn subagent_of_call(&self, call: Option<CallKey>) -> Option<&Task> {
        let task = self.get(self.id_of_call(call)?);
        task.filter(|task| task.is_subagent())
    }

    /// Returns every task, in no particular order.
    pub fn all(&self) -> impl Iterator<Item = &Task> {
        self.by_id.values().map(Box::as_ref)
    }

    /// Counts the running subagents and workflows.
    pub fn running_subagents(&self) -> usize {
        self.counts.running_subagents
    }

    /// Whether a background subagent has ended by itself, and the model has yet to be told.
    pub fn has_report_for_model(&self) -> bool {
        let mut notified = self.notified.iter().filter_map(|id| self.get(id));
        notified.any(|task| task.is_unheard() && (task.completed || task.failed))
    }

    /// Returns the call that started a subagent, if the update says that it asked for another.
    pub fn call_of_nesting_subagent(&self, update: &TaskUpdate) -> Option<CallKey> {
        if !update.asked_for_subagent {
            return None;
        }
        let task = self.get(update.task_id)?;
        task.call.filter(|_| task.is_subagent())
    }

    pub fn has_unheard_since(&self, turn: u64) -> bool {
        self.counts.unheard.any_since(turn)
    }

    pub fn has_background_command_since(&self, turn: u64) -> bool {
        self.counts.background_commands.any_since(turn)
    }
}

/// Returns the subagent type of a call. The type that ran wins over the type asked for, since a
/// hook can rewrite a call.
pub fn type_of_call<'a>(
    call: Option<CallKey>,
    tasks: &'a Tasks,
    calls: &'a SubagentCalls,
) -> &'a str {
    let ran_as = tasks.subagent_of_call(call).and_then(Task::subagent_type);
    ran_as
        .or_else(|| calls.requested_type(call))
        .unwrap_or(DEFAULT_SUBAGENT)
}

pub fn type_of_child<'a>(
    child: &'a SubagentSource,
    parent: Option<CallKey>,
    tasks: &'a Tasks,
    calls: &'a SubagentCalls,
) -> &'a str {
    child
        .subagent_type
        .unwrap_or_else(|| type_of_call(parent, tasks, calls))
}
