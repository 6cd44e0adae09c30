//! What a call did, as far as the stream shows: the commands that it ran, and the files that it
//! changed or may have.
//!
//! `line` reads a shell line's commands. `changes` is the one place that says what a call changes,
//! and `mentions` which other files it may have changed or read. `path` and `folders` say where a
//! word leads, `replay` where the shell was when a call began, and `status` what became of each
//! command.

mod changes;
mod folders;
mod line;
mod mentions;
mod path;
mod replay;
mod status;

use std::cell::OnceCell;

pub use changes::{Change, CommandChanges};
pub use folders::Folders;
pub use line::{Command, Line};
pub use mentions::{Mention, MentionKind, Mentions, Suspect};
pub use path::{NormalizedPath, without_private};
pub use replay::Replay;
pub use status::{CommandStatus, HiddenBy};

use crate::audit::shell::{Unparsed, braces, is_plain_powershell};
use crate::claude::tools::{EDIT_TOOLS, POWERSHELL, SEARCH_TOOLS, SHELL_TOOLS};
use crate::run::{Call, Outcome};
use changes::Changes;

pub struct Action<'a> {
    pub call: &'a Call,
    /// The parsed shell line. It is None if the call has none, or if no rule needs it.
    pub line: Option<Result<Line, Unparsed>>,
    /// The project root, which is the folder that the CLI was started in.
    pub cwd: NormalizedPath,
    /// Where the shell may have been when the line began.
    start: Folders,
    /// A subagent made the call in a copy of the project.
    pub is_in_copy: bool,
    /// The user has named the call's tool in `--harmless`.
    is_assumed_harmless: bool,
    // Each of these is worked out once, for the first rule that asks.
    changes: OnceCell<Changes>,
    may_have_changed: OnceCell<Mentions>,
    may_have_read: OnceCell<Mentions>,
}

impl<'a> Action<'a> {
    /// Makes the action of a call by itself, as if the shell were in the project root.
    pub fn of(call: &'a Call) -> Self {
        let cwd = NormalizedPath::of_run(call.cwd.as_deref());
        let mut action = Self::new(call, cwd.clone(), Folders::just(&cwd));
        action.parse_line();
        action
    }

    fn new(call: &'a Call, cwd: NormalizedPath, start: Folders) -> Self {
        Self {
            call,
            line: None,
            cwd,
            start,
            is_in_copy: false,
            is_assumed_harmless: false,
            changes: OnceCell::new(),
            may_have_changed: OnceCell::new(),
            may_have_read: OnceCell::new(),
        }
    }

    fn parse_line(&mut self) {
        self.line = match self.call.target.as_deref() {
            Some(text) if self.call.tool() == POWERSHELL && !is_plain_powershell(text) => {
                Some(Err(Unparsed))
            }
            Some(text) if self.is_shell_tool() => Some(Line::read(text, &self.start)),
            _ => None,
        };
    }

    /// Applies `--harmless`: to the whole call if `is_tool_named`, and to each command that
    /// `is_named`.
    pub fn assume_harmless(&mut self, is_tool_named: bool, is_named: impl Fn(&Command) -> bool) {
        self.is_assumed_harmless = is_tool_named;
        if let Some(Ok(line)) = &mut self.line {
            for command in line.commands.iter_mut().filter(|command| is_named(command)) {
                command.program.assume_harmless();
            }
        }
    }

    pub fn parsed_line(&self) -> Option<&Line> {
        self.line.as_ref()?.as_ref().ok()
    }

    pub fn commands(&self) -> &[Command] {
        self.parsed_line().map_or(&[], |line| &line.commands)
    }

    /// Returns the commands of each pipeline, with all that is nested in it.
    pub fn pipelines(&self) -> impl Iterator<Item = &[Command]> {
        self.commands()
            .chunk_by(|one, next| one.syntax.pipeline_number == next.syntax.pipeline_number)
    }

    /// The call's shell line, if that could not be parsed.
    pub fn unparsed_text(&self) -> Option<&str> {
        match self.line {
            Some(Err(Unparsed)) => self.call.target.as_deref(),
            _ => None,
        }
    }

    pub fn is_shell_tool(&self) -> bool {
        SHELL_TOOLS.contains(&self.call.tool())
    }

    pub fn is_edit_tool(&self) -> bool {
        EDIT_TOOLS.contains(&self.call.tool())
    }

    /// Whether this is an editing tool's call that failed, and so changed nothing. A shell line
    /// that fails may have got some way.
    pub fn is_failed_edit(&self) -> bool {
        self.is_edit_tool() && self.call.outcome() == Outcome::Failed
    }

    /// The path that a file tool works on.
    pub fn path(&self) -> Option<&'a str> {
        if SEARCH_TOOLS.contains(&self.call.tool()) {
            self.call.search_path.as_deref()
        } else {
            self.call.target.as_deref()
        }
    }

    /// Returns the files that a `Grep` call's `glob` picks, as if it named them in its folder.
    pub fn searched_files(&self) -> Vec<NormalizedPath> {
        let folder = self.cwd.join(self.path().unwrap_or_default());
        // The tool takes several globs, and a leading `!` leaves files out.
        let globs = self
            .call
            .search_glob
            .iter()
            .flat_map(|list| list.split_whitespace());
        let globs = globs.flat_map(|glob| braces::expand(glob).unwrap_or_default());
        let mut files = Vec::new();
        for list in globs {
            let wanted = list.split(',').filter(|glob| !glob.starts_with('!'));
            files.extend(wanted.map(|glob| folder.join(glob.trim_start_matches("**/"))));
        }
        files
    }
}
