//! Which subagents ran, were refused or failed.

use std::collections::{HashMap, HashSet};

use super::calls::Calls;
use crate::claude::event::{Body, Child, TaskKind, TaskStarted, TaskUpdate, ToolCall, ToolResults};
use crate::claude::names::{DEFAULT_SUBAGENT, UNKNOWN, WORKFLOW};
use crate::report::{Refusal, Table, add_to, tally};

#[derive(Default)]
struct Agent {
    given_type: Option<String>,
    in_workflow: bool,
    tokens: Option<u64>,
    failed: bool,
}

impl Agent {
    fn subagent_type(&self) -> &str {
        self.given_type.as_deref().unwrap_or(if self.in_workflow {
            WORKFLOW
        } else {
            DEFAULT_SUBAGENT
        })
    }

    /// A type that is given replaces an earlier one.
    fn use_type(&mut self, given: Option<&str>) {
        self.given_type = given.map(Into::into).or(self.given_type.take());
    }

    /// The CLI repeats this figure as it grows, so the latest replaces the rest.
    fn use_tokens(&mut self, latest: Option<u64>) {
        self.tokens = latest.or(self.tokens);
    }
}

#[derive(Default)]
pub struct Subagents {
    calls: Calls,
    /// By task or agent id, so that a resumed one counts once.
    agents: HashMap<String, Agent>,
    /// The id of the agent that each call started.
    agent_of_call: HashMap<String, String>,
    /// Whether each workflow failed, by task id.
    workflows: HashMap<String, bool>,
    running: HashSet<String>,
    /// The highest counts in any result's own statistics.
    reported: Option<Table>,
    reported_failures: u64,
}

impl Subagents {
    pub fn observe(&mut self, body: &Body) {
        match body {
            Body::Assistant(reply) => {
                self.hear(&reply.child);
                reply.calls().for_each(|call| self.observe_call(call));
            }
            Body::User(user) => self.hear(&user.child),
            Body::ToolResults(results) => self.observe_results(results),
            Body::TaskStarted(task) => self.observe_start(task),
            Body::TaskUpdate(update) => self.observe_update(update),
            Body::Result(result) => {
                self.reported_failures = self.reported_failures.max(result.stats.failed);
                if let Some(by_type) = &result.stats.by_type {
                    raise_to(self.reported.get_or_insert_default(), by_type);
                }
            }
            _ => {}
        }
    }

    fn hear(&mut self, child: &Option<Child>) {
        if let Some(call) = child
            .as_ref()
            .and_then(|child| self.calls.find(child.call_id))
        {
            call.has_child = true;
        }
    }

    fn observe_call(&mut self, call: &ToolCall) {
        let is_new = call.subagent_type().is_some() && self.calls.requested_type(call.id).is_none();
        self.calls.observe(call);
        // A forked skill's calls are replayed after the tasks that they started.
        if is_new && let Some(agent_id) = self.agent_of_call.get(call.id).cloned() {
            self.link(call.id, &agent_id);
        }
    }

    /// Counts a call and its agent as one subagent. Older versions give its type only in the call.
    fn link(&mut self, call_id: &str, agent_id: &str) -> &mut Agent {
        if !call_id.is_empty() {
            self.agent_of_call.insert(call_id.into(), agent_id.into());
        }
        let agent = self.agents.entry(agent_id.into()).or_default();
        if let Some(call) = self.calls.find(call_id) {
            call.has_agent = true;
            agent
                .given_type
                .get_or_insert_with(|| call.requested_type.clone());
        }
        agent
    }

    fn observe_results(&mut self, results: &ToolResults) {
        self.hear(&results.child);
        for error in &results.errors {
            if let Some(call) = self.calls.find(error.call_id) {
                call.fail(&error.text);
            }
        }
        // Without task events, only its result names the agent.
        if let Some(result) = results.agent.as_ref().filter(|result| result.succeeded)
            && self
                .calls
                .find(result.call_id)
                .is_some_and(|call| !call.has_agent)
        {
            self.link(result.call_id, result.agent_id)
                .use_tokens(result.tokens);
        }
    }

    fn observe_start(&mut self, task: &TaskStarted) {
        if task.kind == TaskKind::Subagent || self.calls.requested_type(task.call_id).is_some() {
            self.link(task.call_id, task.task_id)
                .use_type(task.subagent_type);
        } else if task.kind == TaskKind::Workflow {
            self.workflows.entry(task.task_id.to_string()).or_default();
        } else {
            return;
        }
        self.running.insert(task.task_id.to_string());
    }

    fn observe_update(&mut self, update: &TaskUpdate) {
        if update.end.is_some() {
            self.running.remove(update.task_id);
        }
        if let Some(agent) = self.agents.get_mut(update.task_id) {
            agent.use_tokens(update.tokens);
            agent.failed |= update.failed();
        }
        if let Some(failed) = self.workflows.get_mut(update.task_id) {
            *failed |= update.failed()
                || update
                    .workflow_agents
                    .iter()
                    .any(|step| step.failed && step.agent_id.is_none());
        }
        for step in &update.workflow_agents {
            let Some(agent_id) = &step.agent_id else {
                continue;
            };
            let agent = self.agents.entry(agent_id.to_string()).or_insert(Agent {
                in_workflow: true,
                ..Agent::default()
            });
            agent.use_type(step.subagent_type.as_deref());
            agent.use_tokens(step.tokens);
            agent.failed |= step.failed;
        }
    }

    /// None for a task that is a command.
    pub fn type_of_task(&self, id: &str) -> Option<&str> {
        self.agents
            .get(id)
            .map(Agent::subagent_type)
            .or_else(|| self.workflows.get(id).map(|_| WORKFLOW))
    }

    pub fn type_of_call(&self, call_id: &str) -> &str {
        let ran_as = self
            .agent_of_call
            .get(call_id)
            .and_then(|agent_id| self.type_of_task(agent_id));
        ran_as
            .or_else(|| self.calls.requested_type(call_id))
            .unwrap_or(DEFAULT_SUBAGENT)
    }

    pub fn type_of_child<'a>(&'a self, child: &'a Child) -> &'a str {
        child
            .subagent_type
            .unwrap_or_else(|| self.type_of_call(child.call_id))
    }

    pub fn running(&self) -> usize {
        self.running.len()
    }

    pub fn ran(&self, saw_conversation: bool) -> Option<Table> {
        let reported = self
            .reported
            .clone()
            .or(saw_conversation.then(Table::new))?;
        // The CLI folds the case of a requested type, so `Fork` and its reported `fork` are one subagent.
        let spellings: HashMap<_, _> = reported
            .keys()
            .map(|name| (name.to_lowercase(), name.as_str()))
            .collect();
        let names = self
            .agents
            .values()
            .map(Agent::subagent_type)
            .chain(self.calls.ran_without_agent());
        let mut ran = tally(names.map(|name| {
            spellings
                .get(&name.to_lowercase())
                .filter(|_| !reported.contains_key(name))
                .map_or(name, |name| *name)
        }));
        raise_to(&mut ran, &reported);
        Some(ran)
    }

    pub fn tokens(&self) -> Table {
        let mut tokens = Table::new();
        for agent in self.agents.values() {
            agent
                .tokens
                .into_iter()
                .for_each(|size| add_to(&mut tokens, agent.subagent_type(), size));
        }
        tokens
    }

    pub fn failed(&self) -> Table {
        let agents = self
            .agents
            .values()
            .filter(|agent| agent.failed)
            .map(Agent::subagent_type);
        let mut failed = tally(
            agents.chain(
                self.workflows
                    .values()
                    .filter(|failed| **failed)
                    .map(|_| WORKFLOW),
            ),
        );
        if failed.is_empty() && self.reported_failures > 0 {
            add_to(&mut failed, UNKNOWN, self.reported_failures);
        }
        failed
    }

    pub fn refusals(&self) -> Vec<Refusal> {
        self.calls.refusals()
    }
}

fn raise_to(table: &mut Table, floor: &Table) {
    for (name, least) in floor {
        let count = table.entry(name.clone()).or_default();
        *count = (*count).max(*least);
    }
}
