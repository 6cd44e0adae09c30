//! The model's requests for subagents, and what became of each.

use std::collections::HashMap;

use crate::claude::event::ToolCall;
use crate::output::escape::shorten;
use crate::report::Refusal;

#[derive(Default)]
pub struct Call {
    pub requested_type: String,
    /// It is counted under its task or agent id.
    pub has_agent: bool,
    pub has_child: bool,
    error: Option<String>,
}

impl Call {
    pub fn fail(&mut self, error: &str) {
        self.error = Some(shorten(error).into());
    }

    /// An error alone is no refusal: the subagent may have run, and then failed.
    fn refusal(&self) -> Option<&String> {
        self.error
            .as_ref()
            .filter(|_| !self.has_agent && !self.has_child)
    }
}

#[derive(Default)]
pub struct Calls {
    all: Vec<Call>,
    /// Indexes into `all`.
    by_id: HashMap<String, usize>,
}

impl Calls {
    pub fn observe(&mut self, call: &ToolCall) {
        match call.subagent_type() {
            // Some gateways use an id again, here for another tool.
            None => _ = self.by_id.remove(call.id),
            Some(requested_type) if self.requested_type(call.id) == Some(requested_type) => {}
            Some(requested_type) => {
                if !call.id.is_empty() {
                    self.by_id.insert(call.id.to_string(), self.all.len());
                }
                self.all.push(Call {
                    requested_type: requested_type.into(),
                    ..Call::default()
                });
            }
        }
    }

    pub fn requested_type(&self, id: &str) -> Option<&str> {
        self.by_id
            .get(id)
            .map(|at| self.all[*at].requested_type.as_str())
    }

    pub fn find(&mut self, id: &str) -> Option<&mut Call> {
        self.by_id.get(id).map(|at| &mut self.all[*at])
    }

    /// The type of each call that was not refused and is not counted elsewhere.
    pub fn ran_without_agent(&self) -> impl Iterator<Item = &str> {
        self.all
            .iter()
            .filter(|call| !call.has_agent && call.refusal().is_none())
            .map(|call| &*call.requested_type)
    }

    pub fn refusals(&self) -> Vec<Refusal> {
        let refusal = |call: &Call| {
            call.refusal().map(|reason| Refusal {
                subagent_type: call.requested_type.clone(),
                reason: reason.clone(),
            })
        };
        self.all.iter().filter_map(refusal).collect()
    }
}
