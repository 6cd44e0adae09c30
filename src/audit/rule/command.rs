//! The pattern of a `Bash` rule, as it applies to single commands.

use super::pattern::{TextPattern, stem};
use crate::audit::action::Command;
use crate::audit::programs::{Argument, Fidelity, Program, Spelling, Trait, look_up, other_names};
use crate::audit::shell::{short_options, split_words};
use crate::claude::names::Wildcard;

#[derive(Clone)]
pub struct CommandPattern {
    pub text: String,
    /// What the table of programs makes of the pattern, without any closing `*`.
    program: Box<Program>,
    /// The words that the pattern's program may be called by.
    program_names: Vec<String>,
    /// The pattern in each of its equivalent spellings.
    readings: Vec<TextPattern>,
    /// The rule was typed without `Bash(…)` and without `*`, so `--require-passing` takes it for
    /// just that command.
    is_bare: bool,
}

/// How a command runs a check, which is a test or lint command that `--require-passing` names.
#[derive(Clone, Copy)]
pub struct CheckRun {
    pub extent: Extent,
    /// The command adds nothing to the rule's words that could make it rewrite files.
    pub adds_only_safe_words: bool,
}

/// How much of a check a command runs, from the most to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Extent {
    Whole,
    Part,
    /// The command has an option such as `--version`.
    NoRun,
}

impl CommandPattern {
    pub fn new(pattern: &str) -> Self {
        let (stem, ending) = pattern.split_at(stem(pattern).unwrap_or(pattern).len());
        let program = look_up(&split_words(stem), Vec::new()).unwrap_or_default();
        let other_spellings =
            equivalent_spellings(&program).map(|one| format!("{}{ending}", one.text));
        let readings = other_spellings.chain([pattern.into()]);
        Self {
            text: pattern.into(),
            readings: readings.map(|reading| TextPattern::new(&reading)).collect(),
            program_names: other_names(&program.name)
                .into_iter()
                .map(String::from)
                .collect(),
            program: Box::new(program),
            is_bare: false,
        }
    }

    pub fn of_bare(command: &str) -> Self {
        let pattern = match stem(command) {
            Some(_) => command.into(),
            None => format!("{command} *"),
        };
        Self {
            is_bare: !command.contains('*'),
            ..Self::new(&pattern)
        }
    }

    pub fn matches(&self, command: &Command) -> bool {
        let spellings = command.program.spellings.iter();
        let mut sure = spellings.filter(|spelling| spelling.fidelity != Fidelity::Guessed);
        sure.any(|spelling| self.matches_spelling(spelling))
    }

    /// Whether the pattern matches `command`, counting even a spelling that may start at the value
    /// of a wrapper's option.
    pub fn matches_a_guess(&self, command: &Command) -> bool {
        let mut spellings = command.program.spellings.iter();
        spellings.any(|spelling| self.matches_spelling(spelling))
    }

    fn matches_spelling(&self, spelling: &Spelling) -> bool {
        self.readings
            .iter()
            .any(|reading| reading.matches(&spelling.text))
    }

    /// Whether `command` has an option such as `--help`, which the pattern does not name.
    pub fn is_no_run(&self, command: &Command) -> bool {
        let is_named = |argument: &Argument| {
            // A short option's meaning may be all in its value, as in `-DskipTests`.
            let is_its_name = |part: &str| {
                argument.option.as_deref() == Some(part)
                    && (argument.value.is_none() || part.starts_with("--"))
            };
            let mut parts = self.text.split([' ', '*', '=']);
            let mut own = self.program.arguments.iter();
            own.any(|own| own.identity() == argument.identity()) || parts.any(is_its_name)
        };
        let mut arguments = command.program.arguments.iter();
        arguments.any(|argument| argument.is_no_run() && !is_named(argument))
    }

    /// Returns how `command` runs the check that this pattern names, or None if it does not.
    pub fn check_run(&self, command: &Command) -> Option<CheckRun> {
        let added = self.added_arguments(command);
        let extent = match &added {
            Some(added) if self.is_bare && !added.iter().all(|one| one.is_neutral()) => {
                Extent::Part
            }
            Some(_) if stem(&self.text).is_some() => Extent::Whole,
            _ if !self.is_bare && self.matches(command) => Extent::Whole,
            _ => return None,
        };
        let is_safe =
            |one: &&Argument| one.is_neutral() || one.is_no_run() || one.looks_like_path();
        Some(CheckRun {
            extent: if self.is_no_run(command) {
                Extent::NoRun
            } else {
                extent
            },
            adds_only_safe_words: added.is_some_and(|added| added.iter().all(is_safe)),
        })
    }

    /// Whether `command` runs the pattern's test runner, whatever its words.
    pub fn has_runner_of(&self, command: &Command) -> bool {
        command.program.is_test_runner()
            && command.program.name == self.program.name
            && !self.is_no_run(command)
    }

    /// Whether `line` may run the pattern's program, to judge by a quick look at its text.
    pub fn may_be_in(&self, line: &str) -> bool {
        self.program_names
            .iter()
            .any(|name| name.contains('*') || line.contains(name))
    }

    /// Returns the arguments that `command` has beyond the pattern's. It returns None unless
    /// `command` has the same program and all of the pattern's arguments.
    fn added_arguments<'a>(&self, command: &'a Command) -> Option<Vec<&'a Argument>> {
        if command.program.name != self.program.name || self.program.name.is_empty() {
            return None;
        }
        let mut added = Vec::from_iter(&command.program.arguments);
        for wanted in &self.program.arguments {
            added.remove(
                added
                    .iter()
                    .position(|own| own.identity() == wanted.identity())?,
            );
        }
        Some(added)
    }

    /// Whether the pattern ends in `*`, and `command` has its program and its other words in any
    /// order.
    pub fn has_words_of(&self, command: &Command) -> bool {
        let has_all = |pattern: &Spelling, spelling: &Spelling| {
            let has_subcommand = self.program.has(Trait::FixedSubcommand)
                && pattern
                    .words
                    .get(1)
                    .is_some_and(|word| !word.starts_with('-'));
            let fixed = (1 + usize::from(has_subcommand)).min(pattern.words.len());
            let (program, wanted) = pattern.words.split_at(fixed);
            let mut own = spelling.words.iter();
            let is_next = |word: &String| own.next().is_some_and(|own| is_word(word, own));
            !wanted.is_empty()
                && program.iter().all(is_next)
                && wanted.iter().all(|word| has_word(own.as_slice(), word))
        };
        let spellings = &command.program.spellings;
        stem(&self.text).is_some()
            && equivalent_spellings(&self.program)
                .any(|pattern| spellings.iter().any(|spelling| has_all(pattern, spelling)))
    }

    /// Whether `text` holds the pattern's words: whole, in any letter case, and with only spaces,
    /// quotes and commas between.
    pub fn is_mentioned_in(&self, text: &str) -> bool {
        let text = single_spaced(text);
        let mut spellings = equivalent_spellings(&self.program);
        spellings.any(|spelling| holds_whole_words(&text, &single_spaced(&spelling.text)))
    }
}

fn equivalent_spellings(program: &Program) -> impl Iterator<Item = &Spelling> {
    let spellings = program.spellings.iter();
    spellings.filter(|spelling| spelling.fidelity == Fidelity::Equivalent)
}

/// Whether `pattern`, in which `*` is any text, matches whole words somewhere in `text`.
fn holds_whole_words(text: &str, pattern: &str) -> bool {
    let pieces = Vec::from_iter(pattern.split('*'));
    let mut from = 0;
    for (position, piece) in pieces.iter().enumerate() {
        let must_start_word = position == 0 && !piece.is_empty();
        let must_end_word = position + 1 == pieces.len() && !piece.is_empty();
        let is_whole = |at: &usize| {
            let starts_mid_word = must_start_word && text[..*at].ends_with(is_in_word);
            let ends_mid_word = must_end_word && text[at + piece.len()..].starts_with(is_in_word);
            !starts_mid_word && !ends_mid_word
        };
        let mut starts = text[from..].match_indices(piece).map(|(at, _)| from + at);
        match starts.find(is_whole) {
            Some(at) => from = at + piece.len(),
            None => return false,
        }
    }
    true
}

fn is_word(wanted: &str, word: &str) -> bool {
    wanted == word || (wanted.contains('*') && Wildcard::new(wanted).matches(word))
}

/// Whether `words` include `wanted`. One-letter options count letter by letter, and a long one may
/// have a value.
fn has_word(words: &[String], wanted: &str) -> bool {
    let has_letter = |letter| {
        words
            .iter()
            .any(|word| short_options(word).contains(letter))
    };
    let is_it = |word: &String| {
        let option = word.split_once('=').map(|(option, _)| option);
        is_word(wanted, word) || option == Some(wanted)
    };
    words.iter().any(is_it)
        || (!short_options(wanted).is_empty() && short_options(wanted).chars().all(has_letter))
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '-'
}

fn single_spaced(text: &str) -> String {
    // In `${a:-b}`, the dash is no part of the word.
    let text = text.to_lowercase().replace(":-", ": ");
    let words = text.split(|c: char| c.is_whitespace() || "\"',\\".contains(c));
    let mut joined = String::new();
    for word in words.filter(|word| !word.is_empty()) {
        if !joined.is_empty() {
            joined.push(' ');
        }
        joined.push_str(word);
    }
    joined
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mention_is_of_whole_words() {
        for (rule, text, is_mentioned) in [
            ("git push", "run(['GIT',\n\"push\"])", true),
            ("git push *-f", "/bin/git push a -f", true),
            ("jest", "jest@29", true),
            ("git push", "git pushd; legit push; --no-git push", false),
            ("git push", "git; push", false),
            ("rm", "docker run --rm", false),
        ] {
            let pattern = CommandPattern::of_bare(rule);
            assert_eq!(pattern.is_mentioned_in(text), is_mentioned, "{text}");
        }
    }
}
