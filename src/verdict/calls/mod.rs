//! The gates on calls, and `files_changed`. Each is a pure function of finished tables.
//!
//! A message repeats the user's rule, and nothing of the call, whose target may hold secrets.

mod changed;
mod exempt;
mod forbidden;
mod lapse;
mod passing;
mod required;

pub use changed::files_changed;
pub use exempt::is_exempt;
pub use forbidden::forbidden_calls;
pub use passing::{hides_status, not_passing};
pub use required::unmet_calls;

use super::checks::{CANNOT_CHECK, cannot_tell};
use crate::action::HiddenBy;
use crate::report::{Figures, Missing};
use crate::rule::Rule;
use crate::run::Outcome;

/// Why `--calls` may list too few, where no warning or error says so already.
pub fn calls_left_out(figures: &Figures) -> Option<String> {
    if figures.missing.contains(&Missing::Conversation) && figures.results.value() > Some(&0) {
        return Some(cannot_tell(Missing::Conversation));
    }
    figures.lacks_calls().then(|| Missing::Calls.explanation())
}

/// Why nothing can be said of the last session's calls.
fn unknown_calls(figures: &Figures) -> Option<String> {
    if figures.has_gap() {
        return Some(CANNOT_CHECK.into());
    }
    if figures.tools.value().is_none() {
        return Some(cannot_tell(Missing::Conversation));
    }
    None
}

/// A message for each of the `rules`, which all fail for one reason.
fn for_each_rule(rules: &[&Rule], why: &str) -> Vec<String> {
    let message = |rule: &&Rule| format!("{}: {why}", rule.text);
    rules.iter().map(message).collect()
}

/// Of a call with a command that has failed.
fn how_it_failed(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Ok => "exited 1, though the CLI took that for no error",
        Outcome::Failed => "failed",
        Outcome::Denied => "was denied",
        Outcome::Unfinished => "did not finish",
    }
}

fn hidden_run(rule: &str, row: u64, by: HiddenBy) -> String {
    let why = match by {
        HiddenBy::RestOfLine => {
            "the rest of its line hid its exit status, as \"| tail\" does. Tell the model to \
             run it with nothing after it, or to put \"set -o pipefail;\" before a pipe"
        }
        HiddenBy::ForgivenEnd => {
            "its exit status is hidden, since the CLI forgives a failure in a line that ends in \
             grep, diff or the like, even under set -o pipefail. Tell the model to run it \
             with nothing after it"
        }
        HiddenBy::Hook => {
            "a hook rewrote the call, so what really ran is hidden. \
             Have the hook leave this command alone"
        }
        HiddenBy::UnreadLine => {
            "its line could not be read as bash, so its exit status is hidden. Tell the model to \
             run it by itself"
        }
    };
    format!("{rule} ran {}, but may have failed: {why}", in_calls(row))
}

fn in_calls(row: u64) -> String {
    format!("(row {row} of --calls)")
}
