//! What the models did and used.

use std::collections::HashMap;

use super::subagents::Subagents;
use crate::claude::event::{Assistant, Body, Purpose, Request};
use crate::report::{Merge, Usage, Work, add_to};

/// The main thread, or one subagent.
#[derive(Default)]
struct Thread {
    message_id: String,
    latest: Option<Request>,
}

#[derive(Default)]
pub struct WorkLog {
    pub totals: Work,
    main: Thread,
    /// By the call that started each.
    children: HashMap<String, Thread>,
}

impl WorkLog {
    pub fn observe(&mut self, body: &Body, subagents: &Subagents) {
        match body {
            Body::Assistant(reply) => {
                for call in reply.calls() {
                    add_to(&mut self.totals.tools, call.tool, 1);
                    if let Purpose::Skill(skill) = &call.purpose {
                        add_to(&mut self.totals.skills, skill, 1);
                    }
                }
                if !reply.synthetic {
                    self.observe_model(reply, subagents);
                }
            }
            Body::ToolResults(results) => {
                self.totals.tool_errors += results.errors.len() as u64;
                // A foreground subagent's last request may show nowhere else.
                if let Some(agent) = &results.agent
                    && let Some(request) = agent.last_request
                    && self
                        .children
                        .entry(agent.call_id.to_string())
                        .or_default()
                        .latest
                        .replace(request)
                        != Some(request)
                {
                    self.add(Some(subagents.type_of_call(agent.call_id)), request);
                }
            }
            Body::Compacted => self.totals.compactions += 1,
            _ => {}
        }
    }

    fn observe_model(&mut self, reply: &Assistant, subagents: &Subagents) {
        reply
            .model
            .iter()
            .for_each(|model| self.totals.models.add(model));
        let Some(request) = reply.request else { return };
        let thread = match &reply.child {
            Some(child) => self.children.entry(child.call_id.to_string()).or_default(),
            None => &mut self.main,
        };
        // Each block of a message is an event of its own, and repeats the usage.
        if reply.message_id != Some(&thread.message_id) {
            reply
                .message_id
                .unwrap_or_default()
                .clone_into(&mut thread.message_id);
            thread.latest = Some(request);
            self.add(
                reply
                    .child
                    .as_ref()
                    .map(|child| subagents.type_of_child(child)),
                request,
            );
        }
    }

    fn add(
        &mut self,
        subagent_type: Option<&str>,
        Request {
            input,
            cache_read,
            cache_creation,
        }: Request,
    ) {
        let usage = match subagent_type {
            Some(subagent_type) => self
                .totals
                .subagent_usage
                .entry(subagent_type.into())
                .or_default(),
            None => &mut self.totals.main_usage,
        };
        let peak = input
            .saturating_add(cache_read)
            .saturating_add(cache_creation);
        usage.merge(Usage {
            requests: 1,
            input,
            cache_read,
            cache_creation,
            peak,
        });
    }
}
