//! What the CLI adds to the output of a tool that gave no error.

use std::collections::BTreeSet;

use crate::claude::tools::WEB_FETCH;

#[derive(Clone, Debug, PartialEq)]
pub struct ResultDetails {
    /// The CLI found a failure in a command's output that its exit status hid.
    pub shows_failure: bool,
    /// The command exited 1, and the CLI took that for no error.
    pub forgave_status: bool,
    pub was_interrupted: bool,
    /// An edit was held for a person to review, and the file is unchanged.
    pub is_staged: bool,
    pub has_error_text: bool,
    /// The result has `success: false`.
    pub is_unsuccessful: bool,
    /// The folder of the worktree that the call entered.
    pub worktree: Option<Box<str>>,
    /// The HTTP status of a `WebFetch` call.
    pub code: Option<u16>,
    /// The CLI saw a commit in the command's output.
    pub committed: bool,
    /// The CLI saw a push in the command's output.
    pub pushed: bool,
    /// The CLI saw a pull request opened or changed in the command's output.
    pub changed_pull_request: bool,
    pub diff: Option<Box<Diff>>,
    /// The files that the model had read and the command then changed, relative to the shell's
    /// folder.
    pub stale_files: Option<Box<Diff>>,
}

/// The files that a command changed, as the CLI found them afterwards.
#[derive(Clone, Debug, PartialEq)]
pub struct Diff {
    pub changed: Vec<String>,
    /// The changed files that no longer exist.
    pub deleted: BTreeSet<String>,
    /// More files changed than the diff lists.
    pub is_cut: bool,
}

impl ResultDetails {
    /// Describes in a few words the failure that these details show, if any.
    pub fn failure(&self, tool: &str) -> Option<String> {
        let words = match self.code {
            Some(status @ 400..) if tool == WEB_FETCH => return Some(format!("HTTP {status}")),
            _ if self.shows_failure => "its output shows a failure",
            _ if self.was_interrupted => "it was interrupted",
            _ if self.is_staged => "it was held for review, and the file is unchanged",
            _ if self.has_error_text => "its result has an error",
            _ if self.is_unsuccessful => "its result says that it did not succeed",
            _ => return None,
        };
        Some(words.into())
    }
}
