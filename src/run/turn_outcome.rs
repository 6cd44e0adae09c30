//! A result together with what its turn showed, and whether the two make it an error.
//!
//! The CLI flags only some failures. That a result is an error is the one conclusion drawn while
//! events still arrive, because an error ends every turn that was waiting for a result.

use super::turns::TurnSigns;
use crate::claude::phrases;
use crate::claude::turn_end::TurnEnd;

pub struct TurnOutcome {
    pub result: TurnEnd,
    pub turn: TurnSigns,
    pub is_error: bool,
    /// A background command was running when the result came.
    pub left_command_running: bool,
}

/// How the subagent that ran a turn's slash command stood when the result came.
#[derive(Clone, Copy, PartialEq)]
pub enum CommandSubagent {
    Failed,
    /// There was none, or it has not failed.
    Other,
}

pub fn is_error(result: &TurnEnd, command: CommandSubagent, prompt_was_blocked: bool) -> bool {
    result.flagged_error
        || result.stop_reason.as_deref() == Some("refusal")
        || command_subagent_failed(result, command)
        || says_command_failed(result)
        || prompt_was_blocked
}

fn command_subagent_failed(result: &TurnEnd, command: CommandSubagent) -> bool {
    result.local_command.is_some() && command == CommandSubagent::Failed
}

/// Text with a `stop_reason` is the model's, which may well write about an error.
fn says_command_failed(result: &TurnEnd) -> bool {
    result.stop_reason.is_none() && phrases::is_failed_command(&result.text)
}
