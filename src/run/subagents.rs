//! Which subagents ran, failed or were refused, over the whole input.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::report::{Refusal, Table, add_to};
use crate::stream::event::{Body, DEFAULT_SUBAGENT, TaskKind, TaskStarted, TaskUpdate, ToolCall, User, WORKFLOW};

/// Enough of a refusal to quote in a message.
const REASON_CHARS: usize = 400;

/// A request for a subagent. It counts as having run unless it was refused.
#[derive(Default)]
struct Call {
    requested_type: String,
    /// An entry of `agents` stands for it.
    has_agent: bool,
    /// A task or a child event names it, or its result was a success.
    proven: bool,
    error: Option<String>,
}

impl Call {
    fn refusal(&self) -> Option<&String> {
        self.error.as_ref().filter(|_| !self.proven)
    }
}

#[derive(Default)]
struct Agent {
    subagent_type: String,
    tokens: Option<u64>,
    failed: bool,
}

#[derive(Default)]
pub struct Subagents {
    calls: Vec<Call>,
    /// The latest call of each id, as an index into `calls`.
    call_ids: HashMap<String, usize>,
    unproven_calls: usize,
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
    /// Completes a task with what its call says: older versions leave the type out.
    pub fn identify(&mut self, task: &mut TaskStarted) {
        if let Some(call) = self.call(&task.call_id) {
            task.kind = TaskKind::Subagent;
            task.subagent_type.get_or_insert_with(|| call.requested_type.clone());
        }
    }

    pub fn observe(&mut self, body: &Body) {
        match body {
            Body::Init(_) => self.saw_conversation = true,
            Body::Assistant(reply) => {
                self.saw_conversation = true;
                self.prove(reply.parent_call.as_deref().unwrap_or_default());
                reply.calls.iter().for_each(|call| self.observe_call(call));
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

    fn call(&mut self, id: &str) -> Option<&mut Call> {
        self.calls.get_mut(*self.call_ids.get(id).filter(|_| !id.is_empty())?)
    }

    fn prove(&mut self, call_id: &str) {
        if self.call(call_id).is_some_and(|call| !std::mem::replace(&mut call.proven, true)) {
            self.unproven_calls -= 1;
        }
    }

    fn observe_call(&mut self, call: &ToolCall) {
        let Some(requested_type) = call.subagent_type.clone() else {
            // The id now belongs to another tool, whose result says nothing of a subagent.
            self.call_ids.remove(&call.id);
            return;
        };
        let is_repeat = self
            .call(&call.id)
            .is_some_and(|known| known.requested_type == requested_type && !known.proven && known.error.is_none());
        if !is_repeat {
            self.call_ids.insert(call.id.clone(), self.calls.len());
            self.calls.push(Call { requested_type, ..Call::default() });
            self.unproven_calls += 1;
        }
    }

    fn observe_user(&mut self, user: &User) {
        self.prove(user.parent_call.as_deref().unwrap_or_default());
        for result in &user.tool_results {
            let Some(call) = self.call(&result.call_id).filter(|call| !call.has_agent) else {
                continue;
            };
            if let Some(error) = &result.error {
                call.error = Some(error.chars().take(REASON_CHARS).collect());
                continue;
            }
            if let Some(agent_id) = &user.agent_id {
                call.has_agent = true;
                let subagent_type = call.requested_type.clone();
                let agent = self.agents.entry(agent_id.clone()).or_insert(Agent { subagent_type, ..Agent::default() });
                agent.tokens = user.agent_tokens.or(agent.tokens);
            }
            self.prove(&result.call_id);
        }
    }

    fn observe_start(&mut self, task: &TaskStarted) {
        match task.kind {
            TaskKind::Command => return,
            TaskKind::Workflow => _ = self.workflows.entry(task.task_id.clone()).or_default(),
            TaskKind::Subagent => {
                let agent = self
                    .agents
                    .entry(task.task_id.clone())
                    .or_insert_with(|| Agent { subagent_type: DEFAULT_SUBAGENT.into(), ..Agent::default() });
                if let Some(subagent_type) = &task.subagent_type {
                    agent.subagent_type.clone_from(subagent_type);
                }
                if let Some(call) = self.call(&task.call_id) {
                    call.has_agent = true;
                }
                self.prove(&task.call_id);
            }
        }
        self.running.insert(task.task_id.clone());
    }

    fn observe_update(&mut self, update: &TaskUpdate) {
        if update.ended {
            self.running.remove(&update.task_id);
        }
        if let Some(agent) = self.agents.get_mut(&update.task_id) {
            agent.tokens = update.tokens.or(agent.tokens);
            agent.failed |= update.failed;
        }
        if let Some(failed) = self.workflows.get_mut(&update.task_id) {
            *failed |= update.failed;
        }
        for step in &update.workflow_agents {
            let agent = self
                .agents
                .entry(step.agent_id.clone())
                .or_insert_with(|| Agent { subagent_type: WORKFLOW.into(), ..Agent::default() });
            if let Some(subagent_type) = &step.subagent_type {
                agent.subagent_type.clone_from(subagent_type);
            }
            agent.tokens = step.tokens.or(agent.tokens);
        }
    }

    /// While this holds, any child event or tool result may be the only sign that a subagent ran.
    pub fn has_unproven_call(&self) -> bool {
        self.unproven_calls > 0
    }

    pub fn running(&self) -> usize {
        self.running.len()
    }

    pub fn ran(&self) -> Option<Table> {
        let mut ran = Table::new();
        let calls = self.calls.iter().filter(|call| !call.has_agent && call.refusal().is_none());
        let types = self.agents.values().map(|agent| &agent.subagent_type);
        for subagent_type in types.chain(calls.map(|call| &call.requested_type)) {
            add_to(&mut ran, subagent_type, 1);
        }
        if let Some(reported) = &self.reported {
            raise_to(&mut ran, reported);
        }
        (self.saw_conversation || self.reported.is_some() || !ran.is_empty()).then_some(ran)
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
        let mut refusals = BTreeMap::new();
        for (call, reason) in self.calls.iter().filter_map(|call| Some((call, call.refusal()?))) {
            let first = || Refusal { count: 0, first_reason: reason.clone() };
            refusals.entry(call.requested_type.clone()).or_insert_with(first).count += 1;
        }
        self.saw_conversation.then_some(refusals)
    }
}

fn raise_to(table: &mut Table, floor: &Table) {
    for (name, least) in floor {
        let count = table.entry(name.clone()).or_default();
        *count = (*count).max(*least);
    }
}
