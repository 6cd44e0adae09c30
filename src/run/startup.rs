//! How the CLI was set up: its version, modes and tools, and what failed to load.

use std::collections::BTreeSet;

use super::tally::Distinct;
use crate::claude::event::{Body, Event};
use crate::claude::names::STRUCTURED_OUTPUT_TOOL;
use crate::claude::setup::{Identity, NameList};

#[derive(Default)]
pub struct Startup {
    /// As the newest turn gave it.
    pub identity: Identity,
    pub started_at: Option<String>,
    pub cwd: Option<String>,
    pub modes: Distinct,
    /// The newest turn was asked for structured output.
    pub wants_structured_output: bool,
    pub problems: BTreeSet<String>,
    /// What any turn offered the model.
    pub tools: BTreeSet<NameList>,
    pub subagents: BTreeSet<NameList>,
}

impl Startup {
    pub fn observe(&mut self, event: &Event) {
        if self.started_at.is_none() && matches!(event.body, Body::Init(_) | Body::Assistant(_)) {
            self.started_at = event.time.map(Into::into);
        }
        match &event.body {
            Body::Status {
                mode: Some(mode), ..
            } => self.modes.add(mode),
            Body::Init(init) => {
                self.identity = init.identity.clone();
                self.cwd = init.cwd.map(Into::into);
                if let Some(mode) = init.mode {
                    self.modes.add(mode);
                }
                self.problems.extend(init.problems.iter().cloned());
                self.wants_structured_output = init
                    .tools
                    .names()
                    .any(|tool| tool == STRUCTURED_OUTPUT_TOOL);
                self.tools.insert(init.tools.clone());
                self.subagents.insert(init.agents.clone());
            }
            _ => {}
        }
    }
}
