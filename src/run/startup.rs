//! How the CLI was set up: its version, modes and tools, and what failed to load.

use std::collections::BTreeSet;

use crate::claude::event::{Body, Event, Identity, NameList};
use crate::report::Distinct;

#[derive(Default)]
pub struct Startup {
    pub identity: Identity,
    pub started_at: Option<String>,
    pub cwd: Option<String>,
    pub modes: Distinct,
    pub problems: BTreeSet<String>,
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
                init.mode.iter().for_each(|mode| self.modes.add(mode));
                self.problems.extend(init.problems.iter().cloned());
                self.tools.insert(init.tools.clone());
                self.subagents.insert(init.agents.clone());
            }
            _ => {}
        }
    }
}
