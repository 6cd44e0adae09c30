//! Rules, which name calls: `Write`, `git push`, `Bash(git push *)`, `Edit(tests/**)`, `A or B`.
//!
//! `parse` makes a [`Rule`] of what was typed, once. Each of its alternatives is a `matcher`, which
//! tries a `pattern` on a target, a `command` pattern on a line's commands, or a `path` on a file.
//! A call that does not match may still have done what the rule names; `doubt` says why.

mod command;
mod doubt;
mod glob;
mod matcher;
pub mod parse;
mod path;
mod pattern;

pub use command::{CheckRun, Extent};
pub use doubt::Doubt;

use crate::audit::action::Command;
use crate::audit::action::{Action, NormalizedPath};
use crate::claude::tools::EDIT;
use crate::run::Call;
use matcher::{Matcher, PatternKind};

#[derive(Clone)]
pub struct Rule {
    /// The rule's text, for messages.
    pub text: String,
    alternatives: Vec<Matcher>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Match {
    Yes,
    Maybe(Doubt),
    No,
}

impl Rule {
    fn any(&self, is_it: impl FnMut(&Matcher) -> bool) -> bool {
        self.alternatives.iter().any(is_it)
    }

    pub fn matches(&self, action: &Action) -> Match {
        let tool = action.call.tool();
        let mut commands = action.commands().iter();
        if self.matches_whole(action) || commands.any(|one| self.matches_command(tool, one)) {
            return Match::Yes;
        }
        let mut matchers = self.alternatives.iter();
        let doubt = matchers.find_map(|matcher| matcher.doubt(action));
        doubt.map_or(Match::No, Match::Maybe)
    }

    /// Whether the rule matches a call by its tool, its whole target or an argument, whatever the
    /// commands in its line.
    pub fn matches_whole(&self, action: &Action) -> bool {
        self.any(|matcher| matcher.matches_target(action) || matcher.matches_argument(action))
    }

    /// Whether the rule matches a call and also means each command in its line. `Bash(git *)`
    /// matches the whole of `git status && rm -rf a`, and does not mean `rm`.
    pub fn covers_whole(&self, action: &Action) -> bool {
        self.any(|matcher| matcher.matches_target(action) && matcher.covers_line(action))
    }

    /// Whether the rule names `tool` with no pattern, and so means all that its calls do.
    pub fn names_tool(&self, tool: &str) -> bool {
        self.any(|matcher| matcher.pattern.is_none() && matcher.matches_tool(tool))
    }

    /// Whether the rule matches one `command` in the line of a call of `tool`.
    pub fn matches_command(&self, tool: &str, command: &Command) -> bool {
        let mut patterns = self.command_patterns(tool);
        patterns.any(|pattern| pattern.matches(command))
    }

    /// Whether a matching command has an option such as `--help`, which the rule does not name.
    pub fn is_no_run(&self, tool: &str, command: &Command) -> bool {
        let mut patterns = self.command_patterns(tool);
        patterns.all(|pattern| pattern.is_no_run(command))
    }

    /// Returns how `command` runs the check that this rule names, or None if it does not.
    pub fn check_run(&self, tool: &str, command: &Command) -> Option<CheckRun> {
        let patterns = self.command_patterns(tool);
        let runs = patterns.filter_map(|pattern| pattern.check_run(command));
        runs.min_by_key(|run| run.extent)
    }

    /// Whether `command` runs the test runner that this rule names, whatever its words.
    pub fn has_runner_of(&self, tool: &str, command: &Command) -> bool {
        let mut patterns = self.command_patterns(tool);
        patterns.any(|pattern| pattern.has_runner_of(command))
    }

    /// Whether a call's line may run this rule's program. Parsing the line takes far longer.
    pub fn may_be_in(&self, call: &Call) -> bool {
        let line = call.target.as_deref().unwrap_or_default();
        self.command_patterns(call.tool())
            .any(|pattern| pattern.may_be_in(line))
    }

    /// Whether shell lines must be parsed to apply this rule.
    pub fn needs_shell_lines(&self) -> bool {
        self.any(|matcher| match &matcher.pattern {
            Some(pattern) => matches!(pattern.kind, PatternKind::Command(_) | PatternKind::Path(_)),
            None => matcher.is_for(EDIT),
        })
    }

    /// Whether this rule is an `Edit(path)` that names the file, however that was changed.
    pub fn matches_edit(&self, path: &NormalizedPath, cwd: &NormalizedPath) -> bool {
        self.any(|matcher| {
            matcher
                .edited_path()
                .is_some_and(|pattern| pattern.matches(path, cwd))
        })
    }

    /// Whether the rule looks for commands in this call's line, and the line could not be parsed.
    pub fn misses_commands(&self, action: &Action) -> bool {
        let mut patterns = self.command_patterns(action.call.tool());
        action.unparsed_text().is_some() && patterns.next().is_some()
    }

    fn command_patterns(&self, tool: &str) -> impl Iterator<Item = &command::CommandPattern> {
        let matchers = self.alternatives.iter();
        matchers.filter_map(|matcher| matcher.command_pattern(tool))
    }

    /// Returns the tools to which the rule gives a pattern, as they were typed.
    pub fn tools_with_pattern(&self) -> impl Iterator<Item = &str> {
        let matchers = self.alternatives.iter();
        let with_pattern = matchers.filter(|matcher| matcher.pattern.is_some());
        with_pattern.map(|matcher| matcher.tool.as_str())
    }

    /// Returns the tools whose arguments the rule reads.
    pub fn tools_with_arguments(&self) -> impl Iterator<Item = &str> {
        let matchers = self.alternatives.iter();
        let readers = matchers.filter(|matcher| matcher.reads_arguments());
        readers.map(|matcher| matcher.tool.as_str())
    }
}
