//! A tool call that the CLI did not let run.

/// One denial may show up in an event, a tool result and a result's list, each knowing part of it.
#[derive(Default)]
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
