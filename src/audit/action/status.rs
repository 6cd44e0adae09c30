//! What became of one command in a call's line.

use super::{Action, Command};
use crate::audit::programs::Trait;
use crate::claude::event::ResultDetails;
use crate::run::Outcome;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CommandStatus {
    Passed,
    Failed,
    /// The command ran, and the stream does not show its exit status.
    Hidden(HiddenBy),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HiddenBy {
    /// The line's exit status is another command's.
    RestOfLine,
    /// A hook rewrote the call, and the stream does not show to what.
    Hook,
    /// The line ends in `grep` or the like, whose status of 1 the CLI reports as a success, and the
    /// stream does not say whether it did so here.
    ForgivenEnd,
    UnparsedLine,
}

impl Action<'_> {
    pub fn status(&self, command: &Command) -> CommandStatus {
        let status = if command.syntax.proof.determines_status || self.call.outcome() != Outcome::Ok
        {
            self.status_of_line()
        } else {
            CommandStatus::Hidden(HiddenBy::RestOfLine)
        };
        match (status, self.call.details()) {
            (CommandStatus::Hidden(_), Some(details)) if self.cli_saw_it_work(command, details) => {
                CommandStatus::Passed
            }
            _ => status,
        }
    }

    /// Returns what the call's result shows of the exit status of its whole line.
    pub(super) fn status_of_line(&self) -> CommandStatus {
        let call = self.call;
        let details = call.details();
        if call.outcome() != Outcome::Ok || details.is_some_and(|details| details.forgave_status) {
            return CommandStatus::Failed;
        }
        if call.result.as_ref().is_some_and(|one| one.was_rewritten) {
            return CommandStatus::Hidden(HiddenBy::Hook);
        }
        let ends_in_forgiven = self.parsed_line().is_some_and(|line| line.ends_in_forgiven);
        if ends_in_forgiven && (details.is_none() || call.went_to_background) {
            return CommandStatus::Hidden(HiddenBy::ForgivenEnd);
        }
        CommandStatus::Passed
    }

    /// Whether the CLI saw `command` commit, push or open a pull request. It does not say which
    /// command it saw, so the line must have only one of the kind.
    fn cli_saw_it_work(&self, command: &Command, details: &ResultDetails) -> bool {
        let seen = [
            (Trait::Commits, details.committed),
            (Trait::Pushes, details.pushed),
            (Trait::ChangesPullRequest, details.changed_pull_request),
        ];
        seen.into_iter().any(|(kind, worked)| {
            let mut of_kind = self.commands().iter().filter(|one| one.program.has(kind));
            worked && command.program.has(kind) && of_kind.nth(1).is_none()
        })
    }
}
