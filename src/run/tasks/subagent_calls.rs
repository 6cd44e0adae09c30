//! The model's requests for subagents, and what became of each.
//!
//! A request that started a task is counted as that task. The rest were refused, or ran under a
//! version that reports no tasks.

use foldhash::{HashMap, HashSet};

use crate::claude::denial::DenialKind;
use crate::claude::event::{Body, TaskType, ToolResults};
use crate::common::excerpt::shorten;
use crate::run::calls::{CallKey, CallKeys, Calls, NewCall};

/// A request for a subagent that the CLI turned down.
#[derive(Debug, PartialEq)]
pub struct Refusal {
    pub subagent_type: String,
    /// Why the request was refused. It is None where a hook may have written it, since that can
    /// repeat the subagent's prompt.
    pub reason: Option<String>,
}

#[derive(Default)]
struct SubagentCall {
    requested_type: String,
    has_task: bool,
    /// An event came from the call's subagent.
    has_child: bool,
    has_returned: bool,
    /// The call's result said that its subagent had completed, and no task had started by then.
    completed_before_task: bool,
    error: Option<Box<CallError>>,
}

struct CallError {
    key: CallKey,
    text: String,
    denial_kind: Option<DenialKind>,
}

impl SubagentCall {
    /// Returns the error with which the CLI refused the call. An error alone is no refusal: the
    /// subagent may have run, and then failed.
    fn refused_with(&self) -> Option<&CallError> {
        if self.has_task || self.has_child {
            return None;
        }
        self.error.as_deref()
    }

    fn refusal(&self, calls: &Calls) -> Option<Refusal> {
        let error = self.refused_with()?;
        let may_be_hooks = match error.denial_kind {
            Some(DenialKind::Hook | DenialKind::Unknown) => true,
            Some(
                DenialKind::Rule
                | DenialKind::Unchecked
                | DenialKind::Outside
                | DenialKind::Protected
                | DenialKind::Approval,
            ) => false,
            // Older versions do not mark a hook's denial, so its words pass for any other error's.
            None => calls.is_denied(error.key),
        };
        Some(Refusal {
            subagent_type: self.requested_type.clone(),
            reason: if may_be_hooks {
                None
            } else {
                Some(error.text.clone())
            },
        })
    }
}

#[derive(Default)]
pub struct SubagentCalls {
    all: Vec<SubagentCall>,
    /// The position of each call in `all`.
    by_key: HashMap<CallKey, usize>,
    /// The calls whose task started first. A forked skill's calls are replayed after the tasks that
    /// they started.
    started_before_call: HashSet<CallKey>,
}

impl SubagentCalls {
    pub fn observe(&mut self, body: &Body, keys: &CallKeys) {
        if let Some(request) = self.find_mut(keys.parent) {
            request.has_child = true;
        }
        match body {
            Body::Assistant(message) => {
                for (call, made) in message.calls().zip(&keys.made) {
                    if let Some(requested_type) = call.subagent_type() {
                        self.add(*made, requested_type);
                    }
                }
            }
            Body::ToolResults(results) => self.observe_results(results, keys),
            Body::TaskStarted(task) => {
                if let Some(request) = self.find_mut(keys.about) {
                    request.has_task = true;
                    request.completed_before_task = false;
                } else if task.task_type == TaskType::Subagent {
                    self.started_before_call.extend(keys.about);
                }
            }
            _ => {}
        }
    }

    fn add(&mut self, made: NewCall, requested_type: &str) {
        // Nothing that follows could tell two such calls apart, so only their tasks count twice.
        let is_same = |earlier: &SubagentCall| {
            earlier.requested_type == requested_type && !earlier.has_returned
        };
        if let Some(index) = self.index_of(made.namesake)
            && is_same(&self.all[index])
        {
            self.by_key.insert(made.key, index);
            return;
        }
        self.by_key.insert(made.key, self.all.len());
        self.all.push(SubagentCall {
            requested_type: requested_type.into(),
            has_task: self.started_before_call.remove(&made.key),
            ..SubagentCall::default()
        });
    }

    fn observe_results(&mut self, results: &ToolResults, keys: &CallKeys) {
        for (error, &key) in results.errors.iter().zip(&keys.failed) {
            if let Some(request) = self.find_mut(Some(key)) {
                request.has_returned = true;
                request.error = Some(Box::new(CallError {
                    key,
                    text: shorten(&error.text).into(),
                    denial_kind: error.denial_kind,
                }));
            }
        }
        if let Some(result) = &results.agent
            && result.succeeded
            && let Some(request) = self.find_mut(keys.about)
        {
            request.has_returned = true;
            request.completed_before_task = result.completed && !request.has_task;
            request.has_task = true;
        }
    }

    fn index_of(&self, call: Option<CallKey>) -> Option<usize> {
        self.by_key.get(&call?).copied()
    }

    fn find(&self, call: Option<CallKey>) -> Option<&SubagentCall> {
        self.index_of(call).map(|index| &self.all[index])
    }

    fn find_mut(&mut self, call: Option<CallKey>) -> Option<&mut SubagentCall> {
        self.index_of(call).map(|index| &mut self.all[index])
    }

    pub fn requested_type(&self, call: Option<CallKey>) -> Option<&str> {
        self.find(call)
            .map(|request| request.requested_type.as_str())
    }

    pub fn lacks_task(&self, call: Option<CallKey>) -> bool {
        self.find(call).is_some_and(|request| !request.has_task)
    }

    pub fn completed_before_task(&self, call: Option<CallKey>) -> bool {
        self.find(call)
            .is_some_and(|request| request.completed_before_task)
    }

    /// Returns the type of each subagent that ran without a task event, as in old versions, and so
    /// is known only by its call.
    pub fn ran_without_task(&self) -> impl Iterator<Item = &str> {
        self.all
            .iter()
            .filter(|request| !request.has_task && request.refused_with().is_none())
            .map(|request| request.requested_type.as_str())
    }

    pub fn refusals(&self, calls: &Calls) -> Vec<Refusal> {
        let requests = self.all.iter();
        requests
            .filter_map(|request| request.refusal(calls))
            .collect()
    }
}
