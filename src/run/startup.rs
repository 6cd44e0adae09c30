//! How the CLI was set up, over the whole input: its modes, tools, and what failed to load.

use std::collections::BTreeSet;

use crate::stream::event::Body;

#[derive(Default)]
pub struct Startup {
    /// Distinct, in the order first seen.
    pub modes: Vec<String>,
    pub problems: BTreeSet<String>,
    seen_modes: BTreeSet<String>,
    tools: BTreeSet<String>,
    agents: BTreeSet<String>,
}

impl Startup {
    pub fn observe(&mut self, body: &Body) {
        let mode = match body {
            Body::Mode(mode) => Some(mode),
            Body::Init(init) => {
                self.problems.extend(init.problems.iter().cloned());
                self.tools.extend(init.tools.iter().map(|name| name.to_lowercase()));
                self.agents.extend(init.agents.iter().map(|name| name.to_lowercase()));
                init.mode.as_ref()
            }
            _ => None,
        };
        self.modes.extend(mode.filter(|mode| self.seen_modes.insert(mode.to_string())).cloned());
    }

    pub fn tools_only(&self) -> BTreeSet<String> {
        &self.tools - &self.agents
    }
}
