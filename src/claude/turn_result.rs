//! What a result says of how its turn ended.

use super::SharedText;

#[derive(Clone)]
pub struct TurnResult {
    /// The result's `is_error` or `subtype` marks it as an error.
    pub flagged_error: bool,
    pub subtype: Option<String>,
    pub errors: Vec<String>,
    pub text: SharedText,
    /// The result has a text, though that may be empty.
    pub has_text: bool,
    /// The structured output, as compact JSON.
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
    /// The kind of slash command that the result answers.
    pub slash_kind: Option<String>,
    /// The result says that a hook blocked its prompt. Under `--output-format json`, nothing else
    /// does.
    pub hook_blocked_prompt: bool,
    pub origin: Origin,
    /// The CLI's `num_turns`: the rounds with the model within this turn.
    pub rounds: Option<u64>,
    /// The number of prompts that wait for a turn of their own.
    pub queued_prompts: u64,
    /// The result lists the models that its turn used, and that list is empty.
    pub used_no_model: bool,
}

/// Why auto mode could not check calls.
#[derive(Clone, Copy, PartialEq)]
pub enum Unchecked {
    /// The classifier was asked about each of the calls, and gave no verdict.
    Outage,
    Other,
}

/// What started a turn.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Prompt,
    /// A task's end or a subagent's message started the turn, so it answers no prompt.
    FollowUp,
    Other,
}
