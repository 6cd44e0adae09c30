//! A result together with what its turn showed, and whether the two make it an error.
//!
//! The CLI flags only some failures. That a result is an error is the one conclusion drawn while
//! events still arrive, because an error ends every turn that was waiting for a result.

use crate::claude::api::RateLimit;
use crate::claude::turn_result::TurnResult;
use crate::claude::{SharedText, phrases};

pub struct ClosedTurn {
    pub result: TurnResult,
    /// The turn's last text, whole where the result holds only a part of it.
    pub text: SharedText,
    /// The model gave that text while it waited for a subagent.
    pub was_waiting: bool,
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
    pub hook_blocked_prompt: bool,
    /// A safety check cut a reply, and the model has made no call since.
    pub cut_by_safety_check: bool,
    /// A command that the turn's forked skill had started was stopped.
    pub skills_command_stopped: bool,
    pub called_task_stop: bool,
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
            || self.signs.cut_by_safety_check
            || self.slash_failed()
            || self.slash_compact_error().is_some()
            || self.signs.blocked.is_some()
    }

    /// Returns the turn's structured output, or else its last text.
    pub fn last_words(&self) -> &SharedText {
        self.result.structured_output.as_ref().unwrap_or(&self.text)
    }

    /// Whether the CLI stopped a command of the turn's forked skill, for which it does not wait.
    pub fn abandoned_skills_command(&self) -> bool {
        self.signs.skills_command_stopped && !self.signs.called_task_stop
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
            _ if matches!(kind, Some("custom" | "code_review")) && !self.model_ran() => true,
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
