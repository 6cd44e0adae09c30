//! How much of a project one run of a check covers.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use crate::audit::action::{Action, NormalizedPath};
use crate::audit::programs::{Argument, Role};
use crate::audit::shell::Command;

/// Which tests a run covers, by its folder and its arguments. Those are kept as hashes, since a
/// session may have very many runs.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Scope {
    program: String,
    /// The folder that the tests ran in, or None if the line does not show it.
    folder: Option<NormalizedPath>,
    narrowing: Vec<u64>,
    widening: Vec<u64>,
}

impl Scope {
    pub fn of(action: &Action, command: &Command) -> Self {
        let program = &command.program;
        Self {
            folder: action.program_folder(command),
            program: program.name.clone(),
            narrowing: sorted_hashes(&program.arguments, |argument| !argument.is_neutral()),
            widening: sorted_hashes(&program.arguments, |argument| {
                argument.role == Role::Widening
            }),
        }
    }

    /// Whether this run includes all the tests of `other`. `pytest` covers `pytest a.py` and `cd
    /// api && pytest`, and not the other way round.
    pub fn covers(&self, other: &Self) -> bool {
        let has_all =
            |all: &[u64], some: &[u64]| some.iter().all(|one| all.binary_search(one).is_ok());
        let covers_folder = match (&self.folder, &other.folder) {
            (Some(own), Some(other)) => other.relative_to(own).is_some(),
            (own, other) => own == other,
        };
        self.program == other.program
            && covers_folder
            && has_all(&other.narrowing, &self.narrowing)
            && has_all(&self.widening, &other.widening)
    }
}

fn sorted_hashes(arguments: &[Argument], is_wanted: fn(&Argument) -> bool) -> Vec<u64> {
    let wanted = arguments.iter().filter(|argument| is_wanted(argument));
    let hash = |argument: &Argument| FixedState::default().hash_one(argument.identity());
    let mut hashes = Vec::from_iter(wanted.map(hash));
    hashes.sort_unstable();
    hashes
}
