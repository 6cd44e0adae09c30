//! Rules, which name calls: `Write`, `git push`, `Bash(git push *)`, `Edit(tests/**)`, `A or B`.
//!
//! `parse` makes a [`Rule`] of what was typed, once. Each of its alternatives is a `matcher`, which
//! tries a `pattern` or a `path` on a `candidate`. `shell` finds the commands of a shell line.
//!
//! The options ask different things of such a line. `--forbid-call` asks whether any command may
//! match, `--allow-denied` whether each step does (`exemption`), and the other two whether a
//! matching command is one that decides the line's exit status.

mod candidate;
mod exemption;
pub mod list;
mod matcher;
pub mod parse;
mod path;
mod pattern;

pub use candidate::Candidate;
pub use exemption::is_exempt;

use crate::claude::tools::POWERSHELL;
use crate::shell::Form;
use matcher::Matcher;
use pattern::CommandPattern;

/// With one of these, a test runner or a build tool does not do its work.
const NO_RUN_OPTIONS: [&str; 7] = [
    "--version",
    "--help",
    "--collect-only",
    "--co",
    "--list",
    "--no-run",
    "--dry-run",
];

#[derive(Clone)]
pub struct Rule {
    /// For messages.
    pub text: String,
    alternatives: Vec<Matcher>,
}

/// A command of a shell line that a rule matches.
pub struct MatchedCommand {
    /// An exit status of 0 for the line proves that it ran and succeeded.
    pub decides: bool,
    /// The CLI takes its line's exit status of 1 for no error.
    pub may_be_forgiven: bool,
    /// It has an option such as `--version`, which the rule does not name.
    pub is_no_run: bool,
    pub operands: Operands,
}

/// A command's words, options aside. The more there are, the less it covers.
#[derive(Debug, PartialEq)]
pub struct Operands(Vec<String>);

impl Operands {
    fn of(form: &Form) -> Self {
        let mut words = form.words.clone();
        words.retain(|word| !word.starts_with('-'));
        words.sort();
        words.dedup();
        Self(words)
    }

    /// `pytest` covers `pytest a.py`, and not the other way round.
    pub fn cover(&self, other: &Self) -> bool {
        self.0.iter().all(|word| other.has(word))
    }

    /// Afterwards, what covers these covers `other` too.
    pub fn widen_to(&mut self, other: &Self) {
        self.0.retain(|word| other.has(word));
    }

    fn has(&self, word: &String) -> bool {
        self.0.binary_search(word).is_ok()
    }
}

impl Rule {
    fn of(text: &str, matcher: Matcher) -> Self {
        Self {
            text: text.into(),
            alternatives: vec![matcher],
        }
    }

    pub fn matches(&self, call: &Candidate) -> bool {
        self.alternatives
            .iter()
            .any(|matcher| matcher.matches_whole(call))
            || self.matches_a_command(call)
    }

    fn matches_a_command(&self, call: &Candidate) -> bool {
        self.command_patterns().any(|pattern| {
            let mut commands = call.line().into_iter().flat_map(|line| &line.commands);
            commands.any(|command| pattern.form_of(command).is_some())
        })
    }

    /// Where a line cannot be read, a mention of the command may be a use of it.
    pub fn is_mentioned_unread(&self, call: &Candidate) -> bool {
        self.command_patterns().any(|pattern| match call.line() {
            Some(_) => false,
            None => {
                (call.tool == POWERSHELL || crate::claude::tools::SHELL_TOOLS.contains(&call.tool))
                    && pattern.is_mentioned_in(call.target.unwrap_or_default())
            }
        })
    }

    pub fn commands_in(&self, call: &Candidate) -> Vec<MatchedCommand> {
        let mut matched = Vec::new();
        for pattern in self.command_patterns() {
            let Some(line) = call.line() else { break };
            for command in &line.commands {
                if let Some(form) = pattern.form_of(command) {
                    matched.push(MatchedCommand {
                        decides: command.decides,
                        may_be_forgiven: line.ends_in_forgiven,
                        is_no_run: is_no_run(form, pattern),
                        operands: Operands::of(form),
                    });
                }
            }
        }
        matched
    }

    fn command_patterns(&self) -> impl Iterator<Item = &CommandPattern> {
        self.alternatives.iter().filter_map(Matcher::command)
    }
}

fn is_no_run(form: &Form, pattern: &CommandPattern) -> bool {
    let mut options = form.words.iter().filter_map(|word| word.split('=').next());
    options.any(|option| NO_RUN_OPTIONS.contains(&option) && !pattern.names(option))
}

/// A rule's tool, and what it has in parentheses.
pub fn split(rule: &str) -> (&str, Option<&str>) {
    let parts = rule.strip_suffix(')').and_then(|open| open.split_once('('));
    match parts {
        Some((tool, pattern)) => (tool.trim_end(), Some(pattern)),
        None => (rule, None),
    }
}
