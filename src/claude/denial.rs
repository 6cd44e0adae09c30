//! A tool call that the CLI did not let run.

/// A call that was denied permission. One denial may show up in an event, a tool result and a
/// result's list, each of which gives a part of it.
#[derive(Default)]
pub struct DeniedCall {
    pub call_id: String,
    pub tool: Option<String>,
    /// The call's command, path or the like, which may hold secrets.
    pub target: Option<String>,
    /// The folder that a search tool would have looked in.
    pub search_path: Option<String>,
    /// The subagent type that the call asked for, if any.
    pub subagent_type: Option<String>,
    /// The CLI's reason for the denial, which may repeat the call's input.
    pub reason: Option<String>,
    pub denial_cause: Option<DenialCause>,
}

/// What stood in a denied call's way. Each has another remedy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum DenialCause {
    /// The call needed a person's approval, and a headless run has nobody to ask.
    Approval,
    Rule,
    Hook,
    Other,
}
