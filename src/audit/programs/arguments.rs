//! Splits a command's words into options and operands, and gives each its role in a row.

use super::row::{ProgramKind, Role, Row, Takes, Trait};
use crate::audit::shell::{is_option, short_options};

/// An option with any value that it has, or an operand, which is only a value.
#[derive(Clone, Debug)]
pub struct Argument {
    /// The option by itself and in its usual spelling, as `-e` or `--expression`.
    pub option: Option<String>,
    pub value: Option<String>,
    pub role: Role,
}

impl Argument {
    pub(super) fn operand(word: &str, role: Role) -> Self {
        Self {
            option: None,
            value: Some(word.into()),
            role,
        }
    }

    /// Returns what tells this argument from another, by which `tests`, `tests/` and `./tests` are
    /// the same.
    pub fn identity(&self) -> (Option<&str>, Option<&str>) {
        let value = self
            .value
            .as_deref()
            .map(|value| value.trim_end_matches('/'));
        let value = value.map(|value| value.trim_start_matches("./"));
        (self.option.as_deref(), value)
    }

    /// Whether the program does all of its work with this argument, as it would without.
    pub fn is_neutral(&self) -> bool {
        use Role::*;
        matches!(
            self.role,
            Neutral | Widening | Folder | Output | Module | Prefix
        )
    }

    pub fn is_no_run(&self) -> bool {
        matches!(self.role, Role::NoRun | Role::Info)
    }

    pub fn looks_like_path(&self) -> bool {
        self.option.is_none() && self.value.as_deref().is_some_and(looks_like_path)
    }
}

/// Whether `word` has a `.` or a `/`, which most words that are no path lack.
pub fn looks_like_path(word: &str) -> bool {
    word.contains(['.', '/'])
}

/// Returns an option's name in lower case and without dashes.
fn letters(option: &str) -> impl Iterator<Item = u8> {
    let letters = option.bytes().filter(|byte| *byte != b'-');
    letters.map(|letter| letter.to_ascii_lowercase())
}

pub(super) struct Parser<'a> {
    pub row: &'a Row,
    /// The words that have not been parsed yet.
    pub rest: &'a [String],
    pub arguments: Vec<Argument>,
    /// An option was replaced by its usual spelling.
    pub used_synonym: bool,
    options_have_ended: bool,
}

impl<'a> Parser<'a> {
    pub fn new(row: &'a Row, words: &'a [String]) -> Self {
        Self {
            row,
            rest: words,
            arguments: Vec::new(),
            used_synonym: false,
            options_have_ended: false,
        }
    }

    pub fn take_all(&mut self) {
        self.take_options();
        while let Some(word) = self.next_word() {
            let role = if self.row.has(Trait::NoFileOperands) {
                Role::Unlisted
            } else {
                Role::File
            };
            self.arguments.push(Argument::operand(word, role));
            self.take_options();
        }
    }

    /// Parses up to the first operand that the row does not list, or through a `Module` option.
    pub fn take_options(&mut self) {
        while let [word, rest @ ..] = self.rest
            && self.module().is_none()
        {
            if is_option(word) && !self.options_have_ended {
                self.rest = rest;
                self.take_option(word);
            } else if let Some(role) = self.role_of_keyword(word) {
                self.rest = rest;
                self.arguments.push(Argument::operand(word, role));
            } else {
                return;
            }
        }
    }

    /// The program that the latest option names, as `-m` does unless `-c` came first.
    pub fn module(&self) -> Option<&String> {
        let [earlier @ .., last] = &self.arguments[..] else {
            return None;
        };
        if last.role != Role::Module || earlier.iter().any(|one| one.role == Role::Script) {
            return None;
        }
        last.value.as_ref()
    }

    fn next_word(&mut self) -> Option<&'a str> {
        self.rest.split_off_first().map(String::as_str)
    }

    fn take_option(&mut self, word: &'a str) {
        if word == "--" && self.takes(word).is_none() {
            self.options_have_ended = true;
            return;
        }
        let (name, joined) = match word.split_once('=') {
            Some((name, value)) => (name, Some(value)),
            None => (word, None),
        };
        // Go, Maven and `find` have long options with one dash.
        if name.starts_with("--") || (name.len() > 2 && self.takes(name).is_some()) {
            self.add_option(name, joined);
            return;
        }
        let letters = short_options(word);
        for (at, letter) in letters.char_indices() {
            let name = format!("-{letter}");
            let rest = &letters[at + letter.len_utf8()..];
            if rest.is_empty()
                || self
                    .takes(&name)
                    .is_none_or(|takes| takes == Takes::Nothing)
            {
                self.add_option(&name, None);
            } else {
                self.add_option(&name, Some(rest.strip_prefix('=').unwrap_or(rest)));
                return;
            }
        }
    }

    fn add_option(&mut self, written: &str, joined: Option<&'a str>) {
        let is_number = |word: &String| word.parse::<u32>().is_ok();
        let value = match (joined, self.takes(written)) {
            (None, Some(Takes::Value)) => self.next_word(),
            (None, Some(Takes::JoinedValueOrNumber))
                if self.rest.first().is_some_and(is_number) =>
            {
                self.next_word()
            }
            (joined, _) => joined,
        };
        let name = self.usual_spelling(written);
        self.used_synonym |= name != written;
        self.arguments.push(Argument {
            option: Some(name.into()),
            value: value.map(Into::into),
            role: self.role_of_option(name, value),
        });
    }

    fn role_of_option(&self, name: &str, value: Option<&str>) -> Role {
        let mut entries = self.row.options.iter();
        if let Some(entry) = entries.find(|entry| entry.name == name && entry.accepts(value)) {
            return entry.role;
        }
        match value {
            None => self.default_role(name),
            Some("false" | "none") => Role::Unlisted,
            // Many programs let a flag have a value, as in `--fix=true` and `--dry-run=client`. The
            // value may yet turn the flag off, so only a role that can fail a gate carries over.
            Some(_) => match self.role_of_option(name, None) {
                role
                @ (Role::NoRun | Role::Makes(ProgramKind::Rewriter | ProgramKind::Unknown)) => role,
                _ => Role::Unlisted,
            },
        }
    }

    /// The role of an option that means the same to nearly every program.
    fn default_role(&self, name: &str) -> Role {
        // Elsewhere `-h` may take a host, and `--version` a version.
        let may_be_info = match self.row.fields.kind {
            ProgramKind::TestRunner => true,
            ProgramKind::Writer(_) => name == "--version",
            _ => self.rest.is_empty(),
        };
        match name {
            "--verbose" | "--quiet" => Role::Neutral,
            "--dry-run" => Role::NoRun,
            "--help" => Role::Info,
            "--version" if may_be_info => Role::Info,
            "-h" | "-V" if may_be_info => Role::NoRun,
            _ => Role::Unlisted,
        }
    }

    fn usual_spelling<'name>(&self, option: &'name str) -> &'name str
    where
        'a: 'name,
    {
        let row = self.row;
        if let Some(usual) = row.fields.synonyms.get(option) {
            return usual;
        }
        let mut names = row.options.iter().map(|entry| entry.name.as_str());
        if !option.starts_with("--") || names.clone().any(|name| name == option) {
            return option;
        }
        if row.has(Trait::LooseOptionNames)
            && let Some(name) = names.find(|name| letters(name).eq(letters(option)))
        {
            return name;
        }
        self.abbreviated_by(option).unwrap_or(option)
    }

    /// Finds the long option that `start` abbreviates, among those that can fail a gate. Many
    /// programs take `--in` for `--in-place`.
    fn abbreviated_by(&self, start: &str) -> Option<&'a str> {
        if ["--", "--help", "--version", "--verbose", "--quiet"].contains(&start) {
            return None;
        }
        let find = |is_wanted: fn(Role) -> bool| {
            let mut entries = self.row.options.iter();
            let found =
                entries.find(|entry| is_wanted(entry.role) && entry.name.starts_with(start));
            found.map(|entry| entry.name.as_str())
        };
        let may_write = |role| {
            use ProgramKind::{Rewriter, Unknown, Writer};
            matches!(
                role,
                Role::Output | Role::Makes(Rewriter | Unknown | Writer(_))
            )
        };
        // `rm --d` means `--dir`.
        let is_dry_run = start.starts_with("--dr") && "--dry-run".starts_with(start);
        find(may_write)
            .or(find(|role| role == Role::NoRun))
            .or(is_dry_run.then_some("--dry-run"))
    }

    /// Returns what value an option takes, or None if the row does not list it.
    fn takes(&self, option: &str) -> Option<Takes> {
        let name = self.usual_spelling(option);
        let entry = self.row.options.iter().find(|entry| entry.name == name)?;
        Some(entry.takes)
    }

    pub fn role_of_keyword(&self, word: &str) -> Option<Role> {
        let mut keywords = self.row.keywords.iter();
        let found = keywords.find(|(keyword, _)| keyword.matches(word.trim_end_matches('/')));
        found.map(|(_, role)| *role)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::audit::programs::table::rows_in;

    /// Formats each argument as `option=value`, behind a `?` if the row does not list it.
    fn parsed(text: &str) -> String {
        let rows = rows_in(
            r#"a = { neutral = "-n -e= -i? -j# --file= -long= -D=a*", synonyms.-f = "--file" }"#,
        )
        .unwrap();
        let words = Vec::from_iter(text.split(' ').map(String::from));
        let mut parser = Parser::new(&rows[0], &words);
        parser.take_all();
        let show = |argument: &Argument| {
            let mark = if argument.role == Role::Unlisted {
                "?"
            } else {
                ""
            };
            let parts = argument.option.iter().chain(&argument.value).cloned();
            format!("{mark}{}", Vec::from_iter(parts).join("="))
        };
        Vec::from_iter(parser.arguments.iter().map(show)).join(" ")
    }

    #[test]
    fn an_options_value_is_no_operand() {
        for (text, expected) in [
            ("-ne a -ex b", "-n -e=a -e=x b"),
            ("-i.e -i b", "-i=.e -i b"),
            ("-j 4 -j a -j8", "-j=4 -j a -j=8"),
            ("--file c --file=d -nf e", "--file=c --file=d -n --file=e"),
            ("-long a -long=b -lo", "-long=a -long=b ?-l ?-o"),
            ("-Dab=c -D b", "-D=ab=c ?-D=b"),
            ("a --new=b -- -n", "a ?--new=b -n"),
        ] {
            assert_eq!(parsed(text), expected);
        }
    }
}
