//! What a command does, by what is known of its program.
//!
//! All of that knowledge is in `table`: a `row` for each program or subcommand, with its own
//! options. A command with no row is unknown, and is suspected of changing each path that it names.
//! So a missing row mostly gives a false alarm. A formatter that is given no path needs a row to be
//! seen by `--forbid-call`.
//!
//! `lookup` finds a command's row, behind any path, alias or wrapper. `arguments` gives each word
//! its role in that row, and `effect` works out what the command does to files. `sed` reads the
//! scripts of that one program.

mod arguments;
mod effect;
mod lookup;
mod row;
mod sed;
mod table;

pub use arguments::{Argument, looks_like_path};
pub use effect::{Effect, FileOperation};

pub use lookup::look_up;
use row::ProgramKind;
pub use row::{Role, Trait};
pub use table::{is_option_variable, other_names};

use super::shell::InnerShell;

/// What the table says of one command.
#[derive(Clone, Debug, Default)]
pub struct Program {
    /// The usual name of the innermost program, with its subcommand, as in `cargo test`. It is
    /// empty where no program runs.
    pub name: String,
    /// The table's name for the program, which unlike a word of the line is safe to print.
    pub known_name: Option<&'static str>,
    pub spellings: Vec<Spelling>,
    /// The assignments, the wrappers and their options, and then the program's own arguments.
    pub arguments: Vec<Argument>,
    /// What the program is with these arguments. Unlike `effect`, it outlasts `--harmless`.
    kind: Option<ProgramKind>,
    pub effect: Effect,
    pub operations: Vec<FileOperation>,
    /// The words that may name a file which the program changes in some unknown way.
    pub may_change: Vec<String>,
    /// The files and folders that the program may change though it is not given them.
    pub may_change_unasked: Vec<String>,
    /// The words that may name a file which the program reads.
    pub may_read: Vec<String>,
    /// The folders that options such as `git -C` lead through, in order.
    pub folders: Vec<String>,
    /// The traits of the program's row and of its wrappers' rows.
    pub traits: Vec<Trait>,
    pub inner_shell: Option<InnerShell>,
}

/// One way to write a command: `CI=1 uv run .venv/bin/pytest -q` is also `pytest -q`.
#[derive(Clone, Debug)]
pub struct Spelling {
    pub words: Vec<String>,
    /// The words, joined by spaces.
    pub text: String,
    pub fidelity: Fidelity,
}

/// How closely a spelling follows what was written, from the most to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fidelity {
    /// The spelling means just the same, so it can stand for a rule too.
    Equivalent,
    /// The spelling leaves out a folder, a wrapper or an option.
    Shortened,
    /// The spelling may start at an option's value, and so be no command at all.
    Guessed,
}

impl Program {
    pub fn has(&self, wanted: Trait) -> bool {
        self.traits.contains(&wanted)
    }

    pub fn is_test_runner(&self) -> bool {
        self.kind == Some(ProgramKind::TestRunner)
    }

    /// Whether the program may run its arguments or its input as a command, as `eval` does.
    pub fn may_run_its_text(&self) -> bool {
        let launches = |argument: &Argument| argument.role == Role::HarmlessCommand;
        matches!(
            self.effect,
            Effect::Unknown | Effect::UnknownSparingOperands
        ) || self.arguments.iter().any(launches)
    }

    /// Whether the command is `PROGRAM install …`, which does not run the packages that it names.
    pub fn installs(&self) -> bool {
        let mut spellings = self.spellings.iter();
        spellings.any(|spelling| spelling.words.get(1).is_some_and(|verb| verb == "install"))
    }

    /// Applies `--harmless` to this command. What a known writer such as `cp` writes still counts.
    pub fn assume_harmless(&mut self) {
        if self.effect == Effect::Known {
            return;
        }
        self.effect = Effect::Known;
        self.may_change.clear();
        self.may_change_unasked.clear();
        if !matches!(self.kind, Some(ProgramKind::Writer(_))) {
            self.operations.clear();
        }
    }
}
