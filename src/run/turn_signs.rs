//! What a turn's other events say about its result.

use crate::claude::api::RateLimit;

#[derive(Clone, Default)]
pub struct TurnSigns {
    /// The prompt never reached the model; with the CLI's words, where the result will not have
    /// them.
    pub blocked: Option<String>,
    /// The task id of the subagent that runs its slash command.
    pub command_task: Option<String>,
    /// The latest `error` of a main-thread message.
    pub reply_error: Option<String>,
    /// Its latest rate-limit event.
    pub limit: Option<RateLimit>,
    /// One of its rate-limit events asked for usage credits.
    pub needs_credits: bool,
    /// Its start is cut off, or it has a damaged line.
    pub has_gap: bool,
    /// Its latest main-thread message was interrupted.
    pub ends_aborted: bool,
    pub since_result: CommandSigns,
}

/// What may tell of a slash command's work. That comes before the command's `init`, where it looks
/// like the end of a killed turn, so these reach back to the previous result.
#[derive(Clone, Default)]
pub struct CommandSigns {
    pub has_damaged_line: bool,
    /// The CLI's words, if the latest compaction failed.
    pub compaction_error: Option<String>,
}
