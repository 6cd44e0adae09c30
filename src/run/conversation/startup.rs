//! How the CLI was set up: its version, modes and tools, and what failed to load.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::claude::event::{Body, Event};
use crate::claude::names::same_tool;
use crate::claude::setup::{Identity, McpServer, NameList};
use crate::common::tally::{Distinct, add_name};

#[derive(Default)]
pub struct Startup {
    /// As the newest turn gave it.
    pub identity: Identity,
    /// From the newest turn that listed them.
    pub servers: Option<Vec<McpServer>>,
    /// Of an `init` or a message.
    first_time: Option<String>,
    /// In old versions only those have times.
    first_tool_results_time: Option<String>,
    pub cwd: Option<Arc<str>>,
    pub modes: Distinct,
    pub problems: BTreeSet<String>,
    /// What the turns offered the model, with a list for each change.
    pub tools: Vec<NameList>,
    pub subagents: Vec<NameList>,
}

impl Startup {
    pub fn started_at(&self) -> Option<&str> {
        let first = self.first_time.as_ref();
        first
            .or(self.first_tool_results_time.as_ref())
            .map(String::as_str)
    }

    /// Whether the newest turn did.
    pub fn offers_tool(&self, name: &str) -> bool {
        let mut tools = self.tools.last().into_iter().flat_map(NameList::names);
        tools.any(|tool| same_tool(tool, name))
    }

    fn note_time(&mut self, event: &Event) {
        if self.first_time.is_some() {
            return;
        }
        match event.body {
            Body::Init(_) | Body::Assistant(_) => self.first_time = event.time.map(Into::into),
            Body::ToolResults(_) | Body::ToolSucceeded
                if self.first_tool_results_time.is_none() =>
            {
                self.first_tool_results_time = event.time.map(Into::into);
            }
            _ => {}
        }
    }

    pub fn observe(&mut self, event: &Event) {
        self.note_time(event);
        match &event.body {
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
                add_if_changed(&mut self.tools, init.tools);
                add_if_changed(&mut self.subagents, init.agents);
            }
            _ => {}
        }
    }
}

fn add_if_changed(lists: &mut Vec<NameList>, lines: &str) {
    if lists.last().is_none_or(|last| *last.0 != *lines) {
        lists.push(NameList(lines.into()));
    }
}
