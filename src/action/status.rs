//! What became of one command in a call's line.

use super::Action;
use crate::claude::event::Details;
use crate::run::Outcome;
use crate::shell::{Command, Form};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Status {
    Passed,
    Failed,
    Hidden(HiddenBy),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HiddenBy {
    /// The line's exit status is another command's.
    RestOfLine,
    /// It rewrote the call, and the stream does not show to what.
    Hook,
    /// The CLI would have forgiven an exit status of 1, and does not say whether it did.
    ForgivenEnd,
    UnreadLine,
}

impl Action<'_> {
    /// Of `command`, taken in this `form`.
    pub fn status(&self, command: &Command, form: &Form) -> Status {
        let call = self.call;
        let details = call.details();
        let decides = command.decides && !form.is_behind_xargs;
        let line_exited_1 = details.is_some_and(|details| details.forgave_status);
        if call.outcome() != Outcome::Ok || (decides && line_exited_1) {
            return Status::Failed;
        }
        if details.is_some_and(|details| self.cli_saw_it_work(command, details)) {
            return Status::Passed;
        }
        if !decides {
            return Status::Hidden(HiddenBy::RestOfLine);
        }
        if call.result.as_ref().is_some_and(|one| one.was_rewritten) {
            return Status::Hidden(HiddenBy::Hook);
        }
        let ends_in_forgiven = self.read_line().is_some_and(|line| line.ends_in_forgiven);
        if ends_in_forgiven && (details.is_none() || call.went_to_background) {
            return Status::Hidden(HiddenBy::ForgivenEnd);
        }
        Status::Passed
    }

    /// The CLI does not say which command it saw, so there must be only one of the kind.
    fn cli_saw_it_work(&self, command: &Command, details: &Details) -> bool {
        let seen = [
            ("git commit", details.committed),
            ("git push", details.pushed),
            ("gh pr", details.changed_pull_request),
        ];
        seen.into_iter().any(|(program, worked)| {
            let of_kind = self.commands().iter().filter(|other| other.is(program));
            worked && command.is(program) && of_kind.count() == 1
        })
    }
}
