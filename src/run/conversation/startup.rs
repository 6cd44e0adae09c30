//! How the CLI was set up: its version, modes and tools, and what failed to load.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashSet;

use crate::claude::event::Body;
use crate::claude::names::same_tool;
use crate::claude::setup::{Identity, McpServer, NameList};
use crate::common::tally::{NameSet, add_name};

#[derive(Default)]
pub struct Startup {
    /// The model, version and the like, as the newest turn gave them.
    pub identity: Identity,
    /// The MCP servers, from the newest turn that listed them.
    pub servers: Option<Vec<McpServer>>,
    pub cwd: Option<Arc<str>>,
    pub modes: NameSet,
    pub problems: BTreeSet<String>,
    /// The tools that the turns offered the model, with a new list for each change.
    pub tools: Vec<NameList>,
    pub subagents: Vec<NameList>,
}

impl Startup {
    /// Whether the newest turn offered this tool.
    pub fn offers_tool(&self, name: &str) -> bool {
        let mut tools = self.tools.last().into_iter().flat_map(NameList::names);
        tools.any(|tool| same_tool(tool, name))
    }

    pub fn observe(&mut self, body: &Body, known_lists: &mut NameLists) {
        match body {
            Body::Status {
                mode: Some(mode), ..
            } => add_name(&mut self.modes, mode),
            Body::Init(init) => {
                self.identity = init.identity.clone();
                if init.servers.is_some() {
                    self.servers.clone_from(&init.servers);
                }
                self.cwd = init.cwd.map(Into::into);
                if let Some(mode) = init.mode {
                    add_name(&mut self.modes, mode);
                }
                self.problems.extend(init.problems.iter().cloned());
                add_if_changed(&mut self.tools, init.tools, known_lists);
                add_if_changed(&mut self.subagents, init.agents, known_lists);
            }
            _ => {}
        }
    }
}

/// The distinct name lists of all sessions, which share them. A log may hold thousands of runs that
/// offer the same tools.
pub type NameLists = HashSet<Arc<str>>;

fn add_if_changed(lists: &mut Vec<NameList>, lines: &str, known: &mut NameLists) {
    if lists.last().is_some_and(|last| *last.0 == *lines) {
        return;
    }
    let shared = known.get(lines).cloned().unwrap_or_else(|| lines.into());
    known.insert(Arc::clone(&shared));
    lists.push(NameList(shared));
}
