//! Which subagents ran or failed, and what they used, over the whole input.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::calls::Calls;
use crate::report::{Refusal, Table, add_to};
use crate::stream::event::{Body, DEFAULT_SUBAGENT, TaskKind, TaskStarted, TaskUpdate, User, WORKFLOW};

struct Agent {
    subagent_type: String,
    tokens: Option<u64>,
    failed: bool,
}

impl Agent {
    /// The CLI gives running totals, so the latest replaces the rest.
    fn use_tokens(&mut self, total: Option<u64>) {
        self.tokens = total.or(self.tokens);
    }
}

#[derive(Default)]
pub struct Subagents {
    calls: Calls,
    /// By task or agent id, so that a resumed one counts once.
    agents: HashMap<String, Agent>,
    /// Whether each workflow failed, by task id.
    workflows: HashMap<String, bool>,
    running: HashSet<String>,
    /// The highest counts in any result's own statistics.
    reported: Option<Table>,
    reported_failures: u64,
    saw_conversation: bool,
}

impl Subagents {
    pub fn start_session(&mut self) {
        self.calls.forget_ids();
    }

    /// Completes a task with what its call says: older versions leave the type out.
    pub fn identify(&self, task: &mut TaskStarted) {
        if let Some(requested_type) = self.calls.requested_type(&task.call_id) {
            task.kind = TaskKind::Subagent;
            task.subagent_type.get_or_insert_with(|| requested_type.into());
        }
    }

    pub fn observe(&mut self, body: &Body) {
        match body {
            Body::Init(_) => self.saw_conversation = true,
            Body::Assistant(reply) => {
                self.saw_conversation = true;
                self.calls.heard_child(reply.parent_call.as_deref());
                reply.calls.iter().for_each(|call| self.calls.observe(call));
            }
            Body::User(user) => self.observe_user(user),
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

    /// The entry for `id`. A type that is given replaces an earlier one.
    fn agent(&mut self, id: &str, subagent_type: Option<&String>, default_type: &str) -> &mut Agent {
        let new = || Agent { subagent_type: default_type.into(), tokens: None, failed: false };
        let agent = self.agents.entry(id.into()).or_insert_with(new);
        if let Some(subagent_type) = subagent_type {
            agent.subagent_type.clone_from(subagent_type);
        }
        agent
    }

    fn observe_user(&mut self, user: &User) {
        self.calls.heard_child(user.parent_call.as_deref());
        for result in &user.tool_results {
            if let Some(requested_type) = self.calls.answer(result)
                && let Some(agent_id) = &user.agent_id
            {
                self.calls.count_as_agent(&result.call_id);
                self.agent(agent_id, None, &requested_type).use_tokens(user.agent_tokens);
            }
        }
    }

    fn observe_start(&mut self, task: &TaskStarted) {
        match task.kind {
            TaskKind::Command => return,
            TaskKind::Workflow => _ = self.workflows.entry(task.task_id.clone()).or_default(),
            TaskKind::Subagent => {
                self.calls.count_as_agent(&task.call_id);
                self.agent(&task.task_id, task.subagent_type.as_ref(), DEFAULT_SUBAGENT);
            }
        }
        self.running.insert(task.task_id.clone());
    }

    fn observe_update(&mut self, update: &TaskUpdate) {
        if update.ended {
            self.running.remove(&update.task_id);
        }
        if let Some(agent) = self.agents.get_mut(&update.task_id) {
            agent.use_tokens(update.tokens);
            agent.failed |= update.failed;
        }
        if let Some(failed) = self.workflows.get_mut(&update.task_id) {
            *failed |= update.failed;
        }
        for step in &update.workflow_agents {
            self.agent(&step.agent_id, step.subagent_type.as_ref(), WORKFLOW).use_tokens(step.tokens);
        }
    }

    pub fn has_open_call(&self) -> bool {
        self.calls.any_open()
    }

    pub fn running(&self) -> usize {
        self.running.len()
    }

    pub fn ran(&self) -> Option<Table> {
        let reported = self.reported.clone().or(self.saw_conversation.then(Table::new))?;
        // The CLI folds the case of a requested type, so `Fork` and its reported `fork` are one subagent.
        let spellings: HashMap<_, _> = reported.keys().map(|name| (name.to_lowercase(), name.as_str())).collect();
        let mut ran = Table::new();
        for name in self.agents.values().map(|agent| &*agent.subagent_type).chain(self.calls.ran_without_agent()) {
            let spelling = spellings.get(&name.to_lowercase()).filter(|_| !reported.contains_key(name));
            add_to(&mut ran, spelling.unwrap_or(&name), 1);
        }
        raise_to(&mut ran, &reported);
        Some(ran)
    }

    pub fn tokens(&self) -> Option<Table> {
        let mut tokens = Table::new();
        for agent in self.agents.values() {
            if let Some(used) = agent.tokens {
                add_to(&mut tokens, &agent.subagent_type, used);
            }
        }
        (!tokens.is_empty() || self.ran()?.is_empty()).then_some(tokens)
    }

    pub fn failed(&self) -> Table {
        let mut failed = Table::new();
        let agents = self.agents.values().filter(|agent| agent.failed).map(|agent| &*agent.subagent_type);
        let workflows = self.workflows.values().filter(|failed| **failed).map(|_| WORKFLOW);
        agents.chain(workflows).for_each(|name| add_to(&mut failed, name, 1));
        if failed.is_empty() && self.reported_failures > 0 {
            add_to(&mut failed, "unknown", self.reported_failures);
        }
        failed
    }

    pub fn refusals(&self) -> Option<BTreeMap<String, Refusal>> {
        self.saw_conversation.then(|| self.calls.refusals())
    }
}

fn raise_to(table: &mut Table, floor: &Table) {
    for (name, least) in floor {
        let count = table.entry(name.clone()).or_default();
        *count = (*count).max(*least);
    }
}
