//! The phrases that the gates on calls share.

use crate::audit::action::HiddenBy;
use crate::common::message::Message;
use crate::run::Outcome;

/// Words the outcome of a call whose command failed.
pub fn how_it_failed(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Ok => "exited 1, though the CLI took that for no error",
        Outcome::Failed => "failed",
        Outcome::Denied => "was denied",
        Outcome::Unfinished => "did not finish",
    }
}

pub fn hidden_status(rule: &str, row: u64, by: HiddenBy) -> Message {
    let (why, remedy) = match by {
        HiddenBy::RestOfLine => (
            "the rest of its line hid its exit status, as \"| tail\" does",
            "tell the model to run it with nothing after it, or to put \"set -o pipefail;\" before a pipe",
        ),
        HiddenBy::ForgivenEnd => (
            "its exit status is hidden, since the CLI forgives a failure in a line that ends in \
             grep, diff or the like, even under set -o pipefail",
            "tell the model to run it with nothing after it",
        ),
        HiddenBy::Hook => (
            "a hook rewrote the call, so what really ran is hidden",
            "have the hook leave this command alone",
        ),
        HiddenBy::UnparsedLine => (
            "its line could not be read as bash, so its exit status is hidden",
            "tell the model to run it by itself",
        ),
    };
    about_rows(format!(
        "{rule} ran (row {row}), but may have failed: {why}"
    ))
    .advise(remedy)
}

/// Makes a message that gives calls by their rows, since their targets may hold secrets.
pub fn about_rows(what: String) -> Message {
    Message::new(what).point_to("--calls", "lists the rows")
}
