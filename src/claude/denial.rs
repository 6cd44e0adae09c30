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
    pub denial_kind: Option<DenialKind>,
}

/// What stood in a denied call's way. Each has another remedy. Where several fit, the first counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum DenialKind {
    Hook,
    Rule,
    /// The CLI could not tell what a shell line would do.
    Unchecked,
    /// The call's path is outside the working folders.
    Outside,
    /// The call's file is one that the CLI guards, such as a git hook.
    Protected,
    /// The call needed a person's approval, and a headless run has nobody to ask.
    Approval,
    Unknown,
}

impl DenialKind {
    pub fn name(self) -> Option<&'static str> {
        match self {
            Self::Hook => Some("hook"),
            Self::Rule => Some("rule"),
            Self::Unchecked => Some("unchecked"),
            Self::Outside => Some("outside"),
            Self::Protected => Some("protected"),
            Self::Approval => Some("approval"),
            Self::Unknown => None,
        }
    }
}
