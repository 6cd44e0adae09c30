//! The shape of a row in the table of programs.
//!
//! A row lists its words by role, with spaces between them:
//!
//! ```text
//! -q              an option with no value
//! --tb=           an option with a value, in the same word or the next
//! --cov?          an option that may have a value, but only in the same word
//! -j#             the same, or a number in the next word
//! -D=skipTests*   an option with a value that matches; * is any text
//! clean           an operand that matches
//! --              the words after it are options too, for a program that this one starts
//! ```
//!
//! The first entry that matches a word gives its role. An entry that lets a gate pass must be safe
//! whatever else the command says, not just usually.

use crate::claude::names::Wildcard;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ProgramKind {
    /// The program takes options and then a subcommand, which is unknown unless it has a row of its
    /// own.
    Parent,
    /// The program takes options, and then runs the command that follows them.
    Wrapper,
    /// The program runs a script, and leaves the script's own file alone.
    Interpreter,
    /// The program is an interpreter whose `-c` string can be parsed as a shell line.
    Shell,
    /// The program changes no file but caches, build output and the values of its `Output` options.
    Harmless,
    /// The program is harmless, and does not even read the files that it names.
    Lister,
    Writer(Writer),
    TestRunner,
    /// The program changes the files that it names, or else any in its folder.
    Rewriter,
    /// The program may change anything but the files that it names.
    Sparing,
    Unknown,
}

/// What a writer does to its operands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Writer {
    Removes,
    Writes,
    Edits,
    Moves,
    Copies,
}

/// What an argument means to its program.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// The argument can neither skip a test nor hide a failure.
    Neutral,
    /// The argument makes the program do more, and nothing less.
    Widening,
    /// The argument may choose what the program works on.
    Selecting,
    /// The argument makes the program skip its work or hide its failure.
    NoRun,
    /// The argument asks for help or the version.
    Info,
    /// The argument makes the program one of another kind.
    Makes(ProgramKind),
    /// The option's value is the folder that the program works in.
    Folder,
    /// The option's value is a file that the program writes.
    Output,
    /// The option's value is a file that the program reads, even if that is a `Lister`.
    Input,
    /// The option's value is the folder that a writer's operands go to.
    TargetFolder,
    /// The option's value is the script or pattern, which the first operand would otherwise be.
    Script,
    /// The option's value is a file that holds the script or pattern.
    ScriptFile,
    /// The option's value is the program that the rest of the words are for, as after `python -m`.
    Module,
    /// The option's value is a harmless program, which is run on the files that are found.
    HarmlessCommand,
    /// The option's value stands for what `xargs` reads.
    Placeholder,

    // No row lists the rest.
    /// The word is an assignment, a wrapper's name or a program's path.
    Prefix,
    /// The word is an operand that may be a file.
    File,
    Unlisted,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trait {
    /// The program may change something other than files, as `curl` and `kill` do.
    ActsElsewhere,
    /// The program only leads up to other commands, as `cd` and `echo` do.
    Filler,
    /// Where a line ends in the program, the CLI takes an exit status of 1 for no error.
    Forgiven,
    /// The program saves a copy of what passes through a pipe.
    SavesOutput,
    /// The wrapper gives its command more operands, and may not run it at all.
    AddsOperands,
    /// The wrapper finds its command in the project, where `test` may be anything.
    RunsProjectCode,
    /// The program takes any other word for a script's name: `yarn lint` is `yarn run lint`.
    RunsScriptsByName,
    /// The word after the program's options is its subcommand, and no later word can be.
    FixedSubcommand,
    /// The program's operands are tasks, patches or the like, and not the files that it works on.
    NoFileOperands,
    /// A project keeps a launcher for the program in its own tree, as `./gradlew`.
    HasLauncher,
    /// After `--`, the program ignores an option's dashes or letter case: `--run-in-band` is Jest's
    /// `--runInBand`, and `--race` is Go's `-race`.
    LooseOptionNames,
    // The CLI reports it when a command with one of these has worked.
    Commits,
    Pushes,
    ChangesPullRequest,
}

/// What a program's first operand is, where that is no file.
#[derive(Clone, Copy, PartialEq)]
pub enum ScriptKind {
    /// A pattern, a filter or a mode, which can neither name a file nor run anything.
    Inert,
    Sed,
    Awk,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Takes {
    Nothing,
    Value,
    JoinedValue,
    JoinedValueOrNumber,
}

pub struct OptionEntry {
    pub name: &'static str,
    pub takes: Takes,
    pub value: Option<Wildcard>,
    pub role: Role,
}

pub struct Row {
    pub names: Vec<String>,
    pub kind: ProgramKind,
    /// Other names for the row's first program.
    pub aliases: &'static [&'static str],
    pub options: Vec<OptionEntry>,
    pub keywords: Vec<(Wildcard, Role)>,
    /// Pairs of an option and its usual spelling.
    pub synonyms: &'static [(&'static str, &'static str)],
    /// The environment variables whose words count as arguments.
    pub variables: &'static [&'static str],
    pub traits: Vec<Trait>,
    pub script: Option<ScriptKind>,
    /// With more operands than this, a harmless program is unknown.
    pub max_operands: usize,
    /// How many operands come before a wrapper's command.
    pub own_operands: usize,
    /// The program is a standard tool, whose name a project's own script may well share.
    pub is_system_tool: bool,
    /// Pairs of a command and what the table's test expects to be made of it.
    #[cfg(test)]
    pub examples: Vec<(&'static str, &'static str)>,
}

/// Starts a row. `names` is a list such as `cat, tac`, or `git: log, stash list` for subcommands.
pub fn row(kind: ProgramKind, names: &str) -> Row {
    let names = match names.split_once(": ") {
        Some((parent, names)) => {
            let subcommands = names.split(", ");
            subcommands.map(|name| format!("{parent} {name}")).collect()
        }
        None => names.split(", ").map(String::from).collect(),
    };
    Row {
        names,
        kind,
        aliases: &[],
        options: Vec::new(),
        keywords: Vec::new(),
        synonyms: &[],
        variables: &[],
        traits: Vec::new(),
        script: None,
        max_operands: usize::MAX,
        own_operands: 0,
        is_system_tool: false,
        #[cfg(test)]
        examples: Vec::new(),
    }
}

impl Row {
    pub fn with(mut self, role: Role, entries: &'static str) -> Self {
        for entry in entries.split_whitespace() {
            if entry.starts_with('-') {
                self.options.push(OptionEntry::parse(entry, role));
            } else {
                self.keywords.push((Wildcard::new(entry), role));
            }
        }
        self
    }

    pub fn and(mut self, added: Trait) -> Self {
        self.traits.push(added);
        self
    }

    pub fn aliases(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    pub fn synonyms(self, synonyms: &'static [(&'static str, &'static str)]) -> Self {
        Self { synonyms, ..self }
    }

    pub fn variables(self, variables: &'static [&'static str]) -> Self {
        Self { variables, ..self }
    }

    pub fn script(mut self, kind: ScriptKind) -> Self {
        self.script = Some(kind);
        self
    }

    pub fn max_operands(mut self, count: usize) -> Self {
        self.max_operands = count;
        self
    }

    pub fn own_operands(mut self, count: usize) -> Self {
        self.own_operands = count;
        self
    }

    #[cfg(test)]
    pub fn example(mut self, command: &'static str, expected: &'static str) -> Self {
        self.examples.push((command, expected));
        self
    }

    #[cfg(not(test))]
    pub fn example(self, _command: &str, _expected: &str) -> Self {
        self
    }
}

impl OptionEntry {
    fn parse(entry: &'static str, role: Role) -> Self {
        let (name, rest) = entry.split_at(entry.find(['=', '?', '#']).unwrap_or(entry.len()));
        let takes = match rest.chars().next() {
            None => Takes::Nothing,
            Some('=') => Takes::Value,
            Some('?') => Takes::JoinedValue,
            Some(_) => Takes::JoinedValueOrNumber,
        };
        let pattern = rest.get(1..).filter(|pattern| !pattern.is_empty());
        Self {
            name,
            takes,
            value: pattern.map(Wildcard::new),
            role,
        }
    }

    pub fn accepts(&self, value: Option<&str>) -> bool {
        match &self.value {
            Some(pattern) => value.is_some_and(|value| pattern.matches(value)),
            None => value.is_none() || self.takes != Takes::Nothing,
        }
    }
}
