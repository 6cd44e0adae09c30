//! As much of a call as a rule can name.

use std::cell::OnceCell;

use crate::claude::denial::DeniedCall;
use crate::claude::event::{Arguments, ToolCall};
use crate::claude::tools::{EDIT_TOOLS, SEARCH_TOOLS, SHELL_TOOLS};
use crate::shell::Line;

/// The endings of files that no test depends on, as far as the filter can tell.
const NOTES: [&str; 7] = [".md", ".txt", ".rst", ".json", ".yaml", ".yml", ".log"];

pub struct Candidate<'a> {
    pub(super) tool: &'a str,
    pub(super) target: Option<&'a str>,
    search_path: Option<&'a str>,
    pub(super) subagent_type: Option<&'a str>,
    /// None for a denial, whose arguments are not kept.
    pub(super) arguments: Option<Arguments<'a>>,
    /// The run's own.
    pub(super) folder: Option<&'a str>,
    line: OnceCell<Option<Line>>,
}

impl<'a> Candidate<'a> {
    pub fn of_call(call: &'a ToolCall, folder: Option<&'a str>) -> Self {
        Self {
            tool: call.tool,
            target: call.target,
            search_path: call.search_path,
            subagent_type: call.subagent_type(),
            arguments: call.arguments,
            folder,
            line: OnceCell::new(),
        }
    }

    pub fn of_denial(call: &'a DeniedCall, folder: Option<&'a str>) -> Self {
        Self {
            tool: call.tool_name(),
            target: call.target.as_deref(),
            search_path: call.search_path.as_deref(),
            subagent_type: call.subagent_type.as_deref(),
            arguments: None,
            folder,
            line: OnceCell::new(),
        }
    }

    /// None for a call that runs no shell line. It is parsed when a rule first asks.
    pub(super) fn line(&self) -> Option<&Line> {
        if !SHELL_TOOLS.contains(&self.tool) {
            return None;
        }
        let text = self.target?;
        self.line.get_or_init(|| Line::read(text).ok()).as_ref()
    }

    /// For a tool that works on files.
    pub(super) fn path(&self) -> Option<&'a str> {
        if SEARCH_TOOLS.contains(&self.tool) {
            self.search_path
        } else {
            self.target
        }
    }

    /// Whether it changes a file that a test may depend on.
    pub fn is_edit(&self) -> bool {
        if !EDIT_TOOLS.contains(&self.tool) {
            return false;
        }
        let path = self.target.unwrap_or_default();
        !NOTES.iter().any(|ending| path.ends_with(ending))
    }
}
