//! The pattern of a `Bash` rule, as it applies to single commands.

use super::pattern::{TextPattern, stem};
use crate::claude::names::Wildcard;
use crate::shell::{Command, Form, letters, runner, split_words};

#[derive(Clone)]
pub struct CommandPattern {
    pub text: String,
    /// Without quotes, as a command's own are, and without a closing `*`.
    words: Vec<String>,
    readings: [TextPattern; 2],
    /// It was typed bare and with no `*`, so that as a check it means just that command.
    is_bare: bool,
}

/// A command that runs a check.
pub struct Run<'a> {
    pub form: &'a Form,
    pub extent: Extent,
}

/// The best comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Extent {
    Whole,
    /// Only paths are added.
    SomeFiles,
    Part,
    /// It has an option such as `--version`.
    Nothing,
}

impl CommandPattern {
    pub fn new(pattern: &str) -> Self {
        let unquoted = split_words(pattern).join(" ");
        Self {
            text: pattern.into(),
            words: split_words(stem(pattern).unwrap_or(pattern)),
            readings: [pattern, &unquoted].map(TextPattern::new),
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

    /// The barest form of `command` that matches.
    pub fn form_of<'a>(&self, command: &'a Command) -> Option<&'a Form> {
        let matches = |form: &&Form| self.readings.iter().any(|one| one.matches(&form.text));
        command.forms.iter().rfind(matches)
    }

    pub fn is_idle(&self, form: &Form) -> bool {
        runner::runs_nothing(form, &self.words)
    }

    pub fn run_in<'a>(&self, command: &'a Command) -> Option<Run<'a>> {
        let mut run = if self.is_bare {
            let runs = command.forms.iter().filter_map(|form| self.run_as(form));
            runs.min_by_key(|run| run.extent)?
        } else {
            Run {
                form: self.form_of(command)?,
                extent: Extent::Whole,
            }
        };
        if self.is_idle(run.form) {
            run.extent = Extent::Nothing;
        }
        Some(run)
    }

    /// None unless `form` has the program and each of the other words, anywhere.
    fn run_as<'a>(&self, form: &'a Form) -> Option<Run<'a>> {
        let (program, wanted) = self.words.split_first()?;
        if form.words[0] != *program {
            return None;
        }
        let mut added = Vec::from_iter(form.words[1..].iter().map(String::as_str));
        for word in wanted {
            let is_it = |own: &&str| own.trim_end_matches('/') == word.trim_end_matches('/');
            added.remove(added.iter().position(is_it)?);
        }
        let extent = match &runner::without_neutral(&added)[..] {
            [] => Extent::Whole,
            paths if paths.iter().all(|word| word.contains(['.', '/'])) => Extent::SomeFiles,
            _ => Extent::Part,
        };
        Some(Run { form, extent })
    }

    /// Where it ends in `*`: whether `command` has its program, and its other words in any order.
    pub fn has_words_of(&self, command: &Command) -> bool {
        let is_git = self.words.first().is_some_and(|program| program == "git");
        let has_subcommand = is_git && self.words.get(1).is_some_and(|word| !word.starts_with('-'));
        let Some((program, wanted)) = self.words.split_at_checked(1 + usize::from(has_subcommand))
        else {
            return false;
        };
        let has_all = |form: &Form| {
            let mut own = form.words.iter();
            let is_next = |word: &String| own.next().is_some_and(|own| is_word(word, own));
            program.iter().all(is_next) && wanted.iter().all(|word| has_word(own.as_slice(), word))
        };
        !wanted.is_empty() && stem(&self.text).is_some() && command.forms.iter().any(has_all)
    }

    /// Whether `text` holds its words: whole, in any letter case, and with only spaces, quotes and
    /// commas between.
    pub fn is_mentioned_in(&self, text: &str) -> bool {
        let text = single_spaced(text);
        let pattern = single_spaced(&self.words.join(" "));
        let pieces = Vec::from_iter(pattern.split('*'));
        let mut from = 0;
        for (place, piece) in pieces.iter().enumerate() {
            let is_whole = |at: &usize| {
                let is_last = place + 1 == pieces.len();
                (place > 0 || piece.is_empty() || !text[..*at].ends_with(is_in_word))
                    && (!is_last
                        || piece.is_empty()
                        || !text[at + piece.len()..].starts_with(is_in_word))
            };
            let mut places = text[from..].match_indices(piece).map(|(at, _)| from + at);
            match places.find(is_whole) {
                Some(at) => from = at + piece.len(),
                None => return false,
            }
        }
        true
    }
}

fn is_word(wanted: &str, word: &str) -> bool {
    wanted == word || (wanted.contains('*') && Wildcard::new(wanted).matches(word))
}

/// One-letter options count letter by letter, and a long one may have a value.
fn has_word(words: &[String], wanted: &str) -> bool {
    let has_letter = |letter| words.iter().any(|word| letters(word).contains(letter));
    let is_it = |word: &String| {
        let option = word.split_once('=').map(|(option, _)| option);
        is_word(wanted, word) || option == Some(wanted)
    };
    words.iter().any(is_it)
        || (!letters(wanted).is_empty() && letters(wanted).chars().all(has_letter))
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '-'
}

fn single_spaced(text: &str) -> String {
    // In `${a:-b}`, the dash is no part of the word.
    let text = text.to_lowercase().replace(":-", ": ");
    let words = text.split(|c: char| c.is_whitespace() || "\"',\\".contains(c));
    Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ")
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
