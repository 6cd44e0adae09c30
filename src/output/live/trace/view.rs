//! What the trace has shown of one session, so that it says nothing twice.

use std::collections::HashMap;
use std::rc::Rc;
use std::time::Duration;

use super::timeline::Timeline;
use crate::common::excerpt::shorten_to;
use crate::run::CallKey;

const MAX_TYPE_CHARS: usize = 24;

#[derive(Default)]
pub struct SessionView {
    pub timeline: Timeline,
    pub is_introduced: bool,
    /// The entries of the latest `init`, which each turn repeats.
    pub setup: String,
    /// A Stop hook's latest objection in this turn.
    pub objection: String,
    /// The CLI spoke in the model's place in this turn, as it does to report an error.
    pub has_note: bool,
    /// The latest result got an `end` entry.
    pub has_ended: bool,
    pub subagents: SubagentNames,
    /// The latest call that was open at a restart. It and the calls before it will never return.
    pub abandoned_call: Option<CallKey>,
    /// When the session was last seen at work.
    pub last_work: Duration,
}

impl SessionView {
    pub fn begin_turn(&mut self) {
        self.has_ended = false;
        self.has_note = false;
        self.objection.clear();
    }

    /// Notes a restart, and leaves the time between the kill and the resume out of the timeline.
    pub fn restart(&mut self) {
        self.timeline.resume_from(self.last_work);
    }
}

/// A name for each subagent: its type, numbered from the second of that type on.
#[derive(Default)]
pub struct SubagentNames {
    /// The names by task id. Events give a subagent's task or its call, so each name is kept under
    /// both.
    by_task: HashMap<String, Rc<str>>,
    by_call: HashMap<CallKey, Rc<str>>,
    count_by_type: HashMap<String, u64>,
}

impl SubagentNames {
    pub fn name(
        &mut self,
        task_id: Option<&str>,
        call: Option<CallKey>,
        subagent_type: &str,
    ) -> Rc<str> {
        let of_task = task_id.and_then(|id| self.by_task.get(id));
        let known = of_task.or_else(|| self.by_call.get(&call?)).cloned();
        let name = known.unwrap_or_else(|| self.next_name(subagent_type));
        if let Some(id) = task_id
            && !self.by_task.contains_key(id)
        {
            self.by_task.insert(id.into(), Rc::clone(&name));
        }
        if let Some(call) = call {
            self.by_call.entry(call).or_insert_with(|| Rc::clone(&name));
        }
        name
    }

    pub fn of_call(&self, call: CallKey) -> Option<Rc<str>> {
        self.by_call.get(&call).cloned()
    }

    fn next_name(&mut self, subagent_type: &str) -> Rc<str> {
        let shown = shorten_to(MAX_TYPE_CHARS, subagent_type);
        let count = self.count_by_type.entry(shown.to_string()).or_default();
        *count += 1;
        match count {
            1 => shown.into(),
            _ => format!("{shown} #{count}").into(),
        }
    }
}
