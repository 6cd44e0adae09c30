//! What the models did and used, at any depth.

use std::collections::BTreeMap;

use foldhash::HashMap;
use serde::Serialize;

use crate::claude::api::RequestSize;
use crate::claude::event::{AgentResult, Assistant, Body, Purpose};
use crate::common::tally::{Counts, Merge, NameSet, add_name, add_to, summable};
use crate::run::calls::{CallKey, CallKeys};
use crate::run::tasks::subagent_calls::SubagentCalls;
use crate::run::tasks::{Tasks, type_of_call, type_of_child};

summable! {
    #[derive(Debug, Default, PartialEq)]
    pub struct Work {
        pub skills: Counts,
        pub tool_errors: u64,
        pub compactions: u64,
        pub models: NameSet,
        pub main_usage: Usage,
        /// One of the main thread's requests shows no input tokens.
        pub main_lacks_size: bool,
        /// The usage by subagent type. It is boxed, since a map makes room for eleven values and
        /// most sessions have one. That saves 3% of the memory of a log of many runs.
        pub subagent_usage: BTreeMap<String, Box<Usage>>,
        pub subagent_lacks_size: bool,
    }
}

/// The tokens that one thread's requests sent to the model.
#[derive(Debug, Default, PartialEq, Serialize)]
pub struct Usage {
    requests: u64,
    input: u64,
    cache_read: u64,
    cache_creation: u64,
    /// The size of the largest request.
    peak: u64,
}

impl Work {
    /// All the tokens that were sent to a model, cached ones too.
    pub fn tokens_sent(&self) -> u64 {
        let mut sent = 0;
        for usage in self
            .subagent_usage
            .values()
            .map(Box::as_ref)
            .chain([&self.main_usage])
        {
            sent.merge(usage.input);
            sent.merge(usage.cache_read);
            sent.merge(usage.cache_creation);
        }
        sent
    }
}

impl From<RequestSize> for Usage {
    fn from(request: RequestSize) -> Self {
        let cached = request.cache_read.saturating_add(request.cache_creation);
        Self {
            requests: 1,
            input: request.input,
            cache_read: request.cache_read,
            cache_creation: request.cache_creation,
            peak: request.input.saturating_add(cached),
        }
    }
}

impl Merge for Usage {
    fn merge(&mut self, later: Self) {
        self.requests.merge(later.requests);
        self.input.merge(later.input);
        self.cache_read.merge(later.cache_read);
        self.cache_creation.merge(later.cache_creation);
        self.peak = self.peak.max(later.peak);
    }
}

/// The latest request of the main thread, or of one subagent.
#[derive(Default)]
struct LatestRequest {
    message_id: String,
    size: Option<RequestSize>,
}

#[derive(Default)]
pub struct WorkLog {
    pub totals: Work,
    main: LatestRequest,
    /// Each subagent's latest request, by the call that started the subagent.
    children: HashMap<CallKey, Box<LatestRequest>>,
}

impl WorkLog {
    pub fn observe(&mut self, body: &Body, keys: &CallKeys, tasks: &Tasks, calls: &SubagentCalls) {
        match body {
            Body::Assistant(message) => {
                self.count_skills(message);
                if !message.synthetic {
                    self.count_request(message, keys.parent, tasks, calls);
                }
            }
            Body::ToolResults(results) => {
                self.totals.tool_errors += results.errors.len() as u64;
                if let Some(result) = &results.agent
                    && let Some(call) = keys.about
                {
                    self.count_last_request(result, call, type_of_call(Some(call), tasks, calls));
                }
            }
            Body::Compacted => self.totals.compactions += 1,
            _ => {}
        }
    }

    fn count_skills(&mut self, message: &Assistant) {
        for call in message.calls() {
            if let Purpose::Skill(skill) = call.purpose {
                add_to(&mut self.totals.skills, skill, 1);
            }
        }
    }

    fn count_request(
        &mut self,
        message: &Assistant,
        parent: Option<CallKey>,
        tasks: &Tasks,
        calls: &SubagentCalls,
    ) {
        if let Some(model) = message.model {
            add_name(&mut self.totals.models, model);
        }
        if message.request.is_none_or(RequestSize::is_empty) {
            match message.child {
                Some(_) => self.totals.subagent_lacks_size = true,
                None => self.totals.main_lacks_size = true,
            }
        }
        let Some(size) = message.request else { return };
        let latest = match parent {
            Some(call) => self.children.entry(call).or_default(),
            None => &mut self.main,
        };
        // Each block of a message is an event of its own, and repeats the usage. Some gateways
        // give every message the same id.
        if message.message_id == Some(&latest.message_id) && latest.size == Some(size) {
            return;
        }
        message
            .message_id
            .unwrap_or_default()
            .clone_into(&mut latest.message_id);
        latest.size = Some(size);
        match &message.child {
            Some(child) => self.add_to_subagent(type_of_child(child, parent, tasks, calls), size),
            None => self.totals.main_usage.merge(size.into()),
        }
    }

    /// Counts a foreground subagent's last request, which may show nowhere but in its call's
    /// result.
    fn count_last_request(&mut self, result: &AgentResult, call: CallKey, subagent_type: &str) {
        let Some(size) = result.last_request else {
            return;
        };
        self.totals.subagent_lacks_size |= size.is_empty();
        let latest = self.children.entry(call).or_default();
        if latest.size != Some(size) {
            latest.size = Some(size);
            self.add_to_subagent(subagent_type, size);
        }
    }

    fn add_to_subagent(&mut self, subagent_type: &str, size: RequestSize) {
        let by_type = &mut self.totals.subagent_usage;
        match by_type.get_mut(subagent_type) {
            Some(usage) => Usage::merge(usage, size.into()),
            None => _ = by_type.insert(subagent_type.into(), Box::new(size.into())),
        }
    }
}
