//! A result together with what its turn showed, and whether the two make it an error.
//!
//! The CLI flags only some failures. That a result is an error is the one conclusion drawn while
//! events still arrive, because an error ends every turn that was waiting for a result.

use crate::claude::api::RateLimit;
use crate::claude::phrases;
use crate::claude::turn_result::TurnResult;

pub struct ClosedTurn {
    pub result: TurnResult,
    /// The turn answers no prompt.
    pub is_follow_up: bool,
    pub signs: TurnSigns,
    pub slash_subagent: SlashSubagent,
    /// A background command was running when the result came.
    pub left_command_running: bool,
}

/// What a turn's other events say about its result.
#[derive(Clone, Default)]
pub struct TurnSigns {
    /// The prompt never reached the model. This holds the CLI's message where the result will not.
    pub blocked: Option<String>,
    /// The task id of the subagent that runs the turn's slash command.
    pub slash_task: Option<String>,
    /// The latest `error` of a main-thread message.
    pub reply_error: Option<String>,
    /// The turn's latest rate-limit event.
    pub limit: Option<RateLimit>,
    /// One of the turn's rate-limit events asked for usage credits.
    pub needs_credits: bool,
    pub head_is_cut: bool,
    /// A damaged line that may be a reply follows the turn's last whole call.
    pub may_hide_reply: bool,
    /// The turn's latest main-thread message was interrupted.
    pub ends_aborted: bool,
    pub since_result: SlashSigns,
}

/// The signs of a slash command's work since the previous result. That work comes before its turn's
/// `init`, where it looks like the end of a killed turn.
#[derive(Clone, Default)]
pub struct SlashSigns {
    pub has_damaged_line: bool,
    /// The CLI's message, if the latest compaction failed.
    pub compaction_error: Option<String>,
}

/// How the subagent that ran a turn's slash command stood when the result came.
#[derive(Clone, Copy, PartialEq)]
pub enum SlashSubagent {
    Absent,
    Completed,
    Failed,
    /// The subagent is still running, or was stopped.
    Unfinished,
}

impl ClosedTurn {
    pub fn is_error(&self) -> bool {
        self.result.flagged_error
            || self.model_refused()
            || self.slash_failed()
            || self.slash_compact_error().is_some()
            || self.signs.blocked.is_some()
    }

    pub fn model_refused(&self) -> bool {
        self.result.stop_reason.as_deref() == Some("refusal")
    }

    /// Whether the turn's slash command failed. Its result looks like a success however it ended.
    fn slash_failed(&self) -> bool {
        let kind = self.result.slash_kind.as_deref();
        match self.slash_subagent {
            // A subagent's report may well be about an error.
            SlashSubagent::Completed => false,
            SlashSubagent::Failed if kind.is_some() => true,
            // A skill or a custom slash command that works always reaches the model.
            _ if kind == Some("custom") && !self.model_ran() => true,
            // Text with a `stop_reason` is the model's own.
            _ => self.result.stop_reason.is_none() && phrases::is_failed_slash(&self.result.text),
        }
    }

    /// Returns the error of a failed `/compact`. A compaction that the CLI began by itself may fail
    /// without harm.
    pub fn slash_compact_error(&self) -> Option<&str> {
        if self.result.slash_kind.as_deref() != Some("compact") {
            return None;
        }
        self.signs.since_result.compaction_error.as_deref()
    }

    pub fn model_ran(&self) -> bool {
        !self.result.used_no_model || self.slash_subagent == SlashSubagent::Completed
    }
}
