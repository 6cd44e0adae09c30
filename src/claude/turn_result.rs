//! What a result says of how its turn ended.

use super::SharedText;

#[derive(Clone)]
pub struct TurnResult {
    /// By its `is_error` or `subtype`.
    pub flagged_error: bool,
    pub subtype: Option<String>,
    pub errors: Vec<String>,
    pub text: SharedText,
    /// False where `text` is empty because the result has none.
    pub has_text: bool,
    /// Compact JSON.
    pub structured_output: Option<SharedText>,
    /// Why the model stopped.
    pub stop_reason: Option<String>,
    /// Why the CLI stopped.
    pub terminal_reason: Option<String>,
    pub api_error: Option<String>,
    pub api_error_status: Option<u64>,
    /// Auto mode could not check some of the turn's calls, which therefore did not run.
    pub unchecked_calls: Option<Unchecked>,
    /// The CLI's name for what kept it from starting.
    pub startup_failure: Option<String>,
    /// The kind of slash command that it answers.
    pub slash_kind: Option<String>,
    pub origin: Origin,
    /// The CLI's `num_turns`: the rounds with the model within this turn.
    pub rounds: Option<u64>,
    /// Prompts that wait for a turn of their own.
    pub queued_prompts: u64,
    /// It lists the models that its turn used, and there were none.
    pub used_no_model: bool,
}

/// Why auto mode could not check calls.
#[derive(Clone, Copy, PartialEq)]
pub enum Unchecked {
    /// For each of them, its classifier was asked and gave no verdict.
    Outage,
    Other,
}

/// What started a turn.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Prompt,
    /// A task's end or a subagent's message. Such a turn answers no prompt.
    FollowUp,
    Other,
}
