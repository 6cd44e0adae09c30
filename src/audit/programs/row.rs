//! What a row in the table of programs says. `table/README.md` explains how one is written.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::claude::names::Wildcard;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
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
    TestRunner,
    /// The program changes the files that it names, or else any in its folder.
    Rewriter,
    /// The program may change anything but the files that it names.
    Sparing,
    #[default]
    Unknown,
    #[serde(untagged)]
    Writer(Writer),
}

/// What a program does to its operands, where they say all that it changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Writer {
    Remover,
    #[serde(rename = "writer")]
    Overwriter,
    /// The program reads its operands, and writes them back.
    Editor,
    Mover,
    Copier,
}

/// What an argument means to its program.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// The argument can neither skip a test nor hide a failure.
    Neutral,
    /// The argument adds to what a check covers and skips nothing, as `--workspace` does.
    Widening,
    /// The argument may limit the program to a part of its work, as `-k` does pytest.
    Selecting,
    /// The argument makes the program skip its work or hide its failure.
    NoRun,
    /// The argument asks for help or the version.
    Info,
    /// The argument changes what kind of program this is, as `--fix` makes a linter a rewriter.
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
    /// The option keeps a package manager from changing the project's own files, as `--global`
    /// does.
    KeepsFiles,

    // No row lists the rest.
    /// The word is an assignment, a wrapper's name or a program's path.
    Prefix,
    /// The word is an operand that may be a file.
    File,
    Unlisted,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Trait {
    /// The program may change something other than files, as `curl` and `kill` do.
    ActsElsewhere,
    /// The program needs no `--allow-denied` rule of its own, as `cd` and `echo` do not.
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
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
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
    pub name: String,
    pub takes: Takes,
    pub value: Option<Wildcard>,
    pub role: Role,
}

/// A row as its file has it. The words of each [`Role`] are one string, with spaces between them.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Fields {
    pub kind: ProgramKind,
    /// Other names for the row's first program.
    pub aliases: Vec<String>,
    /// The shared tables whose words, traits and variables count for this row too.
    pub like: Vec<String>,
    pub traits: Vec<Trait>,
    /// The environment variables whose words count as arguments.
    pub variables: Vec<String>,
    pub first_operand: Option<ScriptKind>,
    /// The most operands that a harmless program may have and stay harmless, as one is for `uniq`.
    pub max_operands: Option<usize>,
    /// How many operands come before a wrapper's command.
    pub own_operands: usize,
    /// The usual spelling of each option that has another.
    pub synonyms: BTreeMap<String, String>,
    /// The words that imply each option, as `+main` implies the `--force` of `git push`.
    pub implied_by: BTreeMap<String, String>,
    /// The files that the program may change though it is not given them, such as a lock file.
    pub changes: String,
    /// The files that the program may change only if it has an operand, as in `npm install a`.
    pub changes_with_operand: String,
    /// Commands, each with what the table's test expects to be made of it.
    pub examples: BTreeMap<String, String>,

    neutral: String,
    widening: String,
    selecting: String,
    no_run: String,
    info: String,
    makes: BTreeMap<ProgramKind, String>,
    folder: String,
    output: String,
    input: String,
    target_folder: String,
    script: String,
    script_file: String,
    module: String,
    harmless_command: String,
    placeholder: String,
    keeps_files: String,
}

#[derive(Default)]
pub struct Row {
    pub names: Vec<String>,
    pub fields: Fields,
    /// The options, with the most specific first.
    pub options: Vec<OptionEntry>,
    /// The operands, and assignments such as `UPDATE=1`, that have a role.
    pub keywords: Vec<(Wildcard, Role)>,
    /// The program is a standard tool, whose name a project's own script may well share.
    pub is_system_tool: bool,
}

impl Fields {
    fn words(&self) -> Vec<(&str, Role)> {
        let mut lists = vec![
            (&self.no_run, Role::NoRun),
            (&self.selecting, Role::Selecting),
            (&self.neutral, Role::Neutral),
            (&self.widening, Role::Widening),
            (&self.info, Role::Info),
            (&self.folder, Role::Folder),
            (&self.output, Role::Output),
            (&self.input, Role::Input),
            (&self.target_folder, Role::TargetFolder),
            (&self.script, Role::Script),
            (&self.script_file, Role::ScriptFile),
            (&self.module, Role::Module),
            (&self.harmless_command, Role::HarmlessCommand),
            (&self.placeholder, Role::Placeholder),
            (&self.keeps_files, Role::KeepsFiles),
        ];
        lists.extend(
            self.makes
                .iter()
                .map(|(kind, list)| (list, Role::Makes(*kind))),
        );
        let mut words = Vec::new();
        for (list, role) in lists {
            words.extend(list.split_whitespace().map(|word| (word, role)));
        }
        words
    }
}

impl Row {
    /// Makes a row from its heading, its own fields, and the shared tables that it is like.
    pub fn new(heading: &str, mut fields: Fields, shared: &[&Fields]) -> Self {
        let mut row = Self {
            names: names_in(heading),
            ..Self::default()
        };
        let mut words = fields.words();
        words.extend(shared.iter().flat_map(|table| table.words()));
        let spells_out_value =
            |word: &str| word.trim_end_matches(['=', '?', '#']).contains(['=', '?']);
        words.sort_by_key(|(word, _)| (!spells_out_value(word), word.contains('*')));
        for (word, role) in words {
            if word.starts_with('-') {
                row.options.push(OptionEntry::parse(word, role));
            } else {
                row.keywords.push((Wildcard::new(word), role));
            }
        }
        for table in shared {
            fields.traits.extend(&table.traits);
            fields.variables.extend(table.variables.iter().cloned());
        }
        Self { fields, ..row }
    }

    pub fn has(&self, wanted: Trait) -> bool {
        self.fields.traits.contains(&wanted)
    }

    /// Returns the environment variables that bear on what the program does.
    pub fn variables(&self) -> impl Iterator<Item = &str> {
        let words = self
            .fields
            .makes
            .values()
            .flat_map(|list| list.split_whitespace());
        let assigned = words
            .filter(|word| !word.starts_with('-'))
            .filter_map(|word| word.split_once('='));
        let with_options = self.fields.variables.iter().map(String::as_str);
        with_options.chain(assigned.map(|(name, _)| name))
    }

    pub fn names_and_aliases(&self) -> impl Iterator<Item = &String> {
        self.names.iter().chain(&self.fields.aliases)
    }
}

/// Splits a heading such as `cat, tac` or `git: log, stash list`.
fn names_in(heading: &str) -> Vec<String> {
    let Some((parents, subcommands)) = heading.split_once(": ") else {
        return heading.split(", ").map(String::from).collect();
    };
    let mut names = Vec::new();
    for parent in parents.split(", ") {
        names.extend(
            subcommands
                .split(", ")
                .map(|name| format!("{parent} {name}")),
        );
    }
    names
}

impl OptionEntry {
    fn parse(entry: &str, role: Role) -> Self {
        let (name, rest) = entry.split_at(entry.find(['=', '?', '#']).unwrap_or(entry.len()));
        let takes = match rest.chars().next() {
            None => Takes::Nothing,
            Some('=') => Takes::Value,
            Some('?') => Takes::JoinedValue,
            Some(_) => Takes::JoinedValueOrNumber,
        };
        let pattern = rest.get(1..).filter(|pattern| !pattern.is_empty());
        Self {
            name: name.into(),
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
