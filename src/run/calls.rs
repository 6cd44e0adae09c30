//! The model's requests for subagents, and what became of each.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::report::Refusal;
use crate::stream::event::{ToolCall, ToolResult};

/// Enough of a refusal to quote in a message.
const REASON_CHARS: usize = 400;

#[derive(Default)]
struct Call {
    requested_type: String,
    /// It is counted under its task or agent id.
    has_agent: bool,
    has_child: bool,
    error: Option<String>,
}

impl Call {
    /// An error alone is no refusal: the subagent may have run, and then failed.
    fn refusal(&self) -> Option<&String> {
        self.error.as_ref().filter(|_| !self.has_agent && !self.has_child)
    }
}

#[derive(Default)]
pub struct Calls {
    all: Vec<Call>,
    /// The session's calls by id, as indexes into `all`.
    ids: HashMap<String, usize>,
    /// Those with neither a task nor a successful result.
    open: HashSet<usize>,
}

impl Calls {
    pub fn forget_ids(&mut self) {
        (self.ids, self.open) = Default::default();
    }

    pub fn observe(&mut self, call: &ToolCall) {
        match call.subagent_type.clone() {
            // Some gateways use an id again, here for another tool.
            None => _ = self.ids.remove(&call.id),
            Some(requested_type) if self.requested_type(&call.id) == Some(&requested_type) => {}
            Some(requested_type) => {
                if !call.id.is_empty() {
                    self.ids.insert(call.id.clone(), self.all.len());
                    self.open.insert(self.all.len());
                }
                self.all.push(Call { requested_type, ..Call::default() });
            }
        }
    }

    pub fn requested_type(&self, id: &str) -> Option<&str> {
        self.ids.get(id).map(|at| self.all[*at].requested_type.as_str())
    }

    pub fn heard_child(&mut self, parent_id: Option<&str>) {
        if let Some(at) = parent_id.and_then(|id| self.ids.get(id)) {
            self.all[*at].has_child = true;
        }
    }

    /// Gives the type asked for, if `result` is the success of an open call.
    pub fn answer(&mut self, result: &ToolResult) -> Option<String> {
        let at = *self.ids.get(&result.call_id).filter(|at| self.open.contains(at))?;
        let call = &mut self.all[at];
        call.error = result.error.as_ref().map(|error| error.chars().take(REASON_CHARS).collect());
        (call.error.is_none() && self.open.remove(&at)).then(|| call.requested_type.clone())
    }

    pub fn count_as_agent(&mut self, id: &str) {
        if let Some(at) = self.ids.get(id) {
            self.all[*at].has_agent = true;
            self.open.remove(at);
        }
    }

    /// While this holds, any child event or tool result may be the only sign that a subagent ran.
    pub fn any_open(&self) -> bool {
        !self.open.is_empty()
    }

    /// The type of each call that was not refused and is not counted elsewhere.
    pub fn ran_without_agent(&self) -> impl Iterator<Item = &str> {
        self.all.iter().filter(|call| !call.has_agent && call.refusal().is_none()).map(|call| &*call.requested_type)
    }

    pub fn refusals(&self) -> BTreeMap<String, Refusal> {
        let mut refusals = BTreeMap::new();
        for (call, reason) in self.all.iter().filter_map(|call| Some((call, call.refusal()?))) {
            let first = || Refusal { count: 0, first_reason: reason.clone() };
            refusals.entry(call.requested_type.clone()).or_insert_with(first).count += 1;
        }
        refusals
    }
}
