//! A tool call that the CLI did not let run.

use super::names::UNKNOWN;
use super::phrases;

/// One denial may show up in an event, a tool result and a result's list, each knowing part of it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DeniedCall {
    pub call_id: String,
    pub tool: Option<String>,
    /// The command, path or the like. It may hold secrets.
    pub target: Option<String>,
    /// Where a search would have looked.
    pub search_path: Option<String>,
    /// The type asked for, if the call was for a subagent.
    pub subagent_type: Option<String>,
    /// In the CLI's words, which may repeat the call's input.
    pub reason: Option<String>,
    pub obstacle: Option<Obstacle>,
    /// The run's own, once the session is over. A path in a rule starts there.
    pub folder: Option<String>,
}

impl DeniedCall {
    pub fn tool_name(&self) -> &str {
        self.tool.as_deref().unwrap_or(UNKNOWN)
    }

    pub fn bare_reason(&self) -> Option<&str> {
        self.reason.as_deref().map(phrases::bare_error)
    }
}

/// What stood in a denied call's way. Each has another remedy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Obstacle {
    /// It needed a person's approval, and a headless run has nobody to ask.
    Approval,
    Rule,
    Hook,
    Other,
}
