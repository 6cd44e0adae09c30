//! Rules, which name calls: `Write`, `git push`, `Bash(git push *)`, `Edit(tests/**)`, `A or B`.
//!
//! `parse` makes a [`Rule`] of what was typed, once. Each of its alternatives is a `matcher`, which
//! tries a `pattern` on a target, a `command` pattern on a line's commands, or a `path` on a file.
//! A call that does not match may still have done what the rule names; `doubt` says why.

mod command;
mod doubt;
pub mod list;
mod matcher;
pub mod parse;
mod path;
mod pattern;

pub use command::{Extent, Run};
pub use doubt::Doubt;

use crate::action::{Action, Place};
use crate::shell::{Command, Form};
use matcher::Matcher;

#[derive(Clone)]
pub struct Rule {
    /// For messages.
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
        let mut commands = action.commands().iter();
        if self.matches_whole(action) || commands.any(|one| self.form_of(action, one).is_some()) {
            return Match::Yes;
        }
        let mut matchers = self.alternatives.iter();
        let doubt = matchers.find_map(|matcher| matcher.doubt(action));
        doubt.map_or(Match::No, Match::Maybe)
    }

    /// By its tool, its whole target or an argument, whatever the commands of its line.
    pub fn matches_whole(&self, action: &Action) -> bool {
        self.any(|matcher| matcher.matches_target(action) || matcher.matches_argument(action))
    }

    /// Whether it matches a call in such a way that it means each command of its line too.
    /// `Bash(git *)` matches the whole of `git status && rm -rf a`, and does not mean that.
    pub fn covers_whole(&self, action: &Action) -> bool {
        self.any(|matcher| matcher.matches_target(action) && matcher.covers_line(action))
    }

    /// The barest form of `command` that it matches.
    pub fn form_of<'a>(&self, action: &Action, command: &'a Command) -> Option<&'a Form> {
        let mut patterns = self.command_patterns(action);
        patterns.find_map(|pattern| pattern.form_of(command))
    }

    /// Whether a command that it matches has an option such as `--help`, which it does not name.
    pub fn is_idle(&self, action: &Action, form: &Form) -> bool {
        let mut patterns = self.command_patterns(action);
        patterns.all(|pattern| pattern.is_idle(form))
    }

    /// How `command` runs the check that this names, if it does.
    pub fn run_in<'a>(&self, action: &Action, command: &'a Command) -> Option<Run<'a>> {
        let patterns = self.command_patterns(action);
        let runs = patterns.filter_map(|pattern| pattern.run_in(command));
        runs.min_by_key(|run| run.extent)
    }

    /// Whether it is an `Edit(path)` that names this file, however that was changed.
    pub fn matches_edit(&self, place: &Place, cwd: &Place) -> bool {
        self.any(|matcher| {
            matcher
                .edited_path()
                .is_some_and(|path| path.matches(place, cwd))
        })
    }

    /// Whether it looks for commands in this call's line, and that could not be read.
    pub fn misses_commands(&self, action: &Action) -> bool {
        action.unread_text().is_some() && self.command_patterns(action).next().is_some()
    }

    fn command_patterns(&self, action: &Action) -> impl Iterator<Item = &command::CommandPattern> {
        let matchers = self.alternatives.iter();
        matchers.filter_map(|matcher| matcher.command_pattern(action.call.tool()))
    }

    /// The tools that it gives a pattern, as they were typed.
    pub fn tools_with_pattern(&self) -> impl Iterator<Item = &str> {
        let matchers = self.alternatives.iter();
        let with_pattern = matchers.filter(|matcher| matcher.pattern.is_some());
        with_pattern.map(|matcher| matcher.tool.as_str())
    }

    /// The tools whose arguments it reads.
    pub fn tools_with_arguments(&self) -> impl Iterator<Item = &str> {
        let matchers = self.alternatives.iter();
        let readers = matchers.filter(|matcher| matcher.reads_arguments());
        readers.map(|matcher| matcher.tool.as_str())
    }
}

/// A rule's tool, and what it has in parentheses.
pub fn split(rule: &str) -> (&str, Option<&str>) {
    let parts = rule.strip_suffix(')').and_then(|open| open.split_once('('));
    match parts {
        Some((tool, pattern)) => (tool.trim_end(), Some(pattern.trim())),
        None => (rule, None),
    }
}
