//! How much of a project one run of a check covers.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use crate::audit::action::Command;
use crate::audit::action::{Folders, NormalizedPath};
use crate::audit::programs::{Argument, Role};

/// Which tests a run covers, by its folder and its arguments. Those are kept as hashes, since a
/// session may have very many runs.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Scope {
    program: String,
    /// Where the tests may have run.
    folders: Folders,
    narrowing: Vec<u64>,
    widening: Vec<u64>,
}

impl Scope {
    pub fn of(command: &Command) -> Self {
        let program = &command.program;
        Self {
            folders: command.program_folders(),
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
        let is_above_all = |own: &NormalizedPath, others: &[NormalizedPath]| {
            others.iter().all(|other| other.relative_to(own).is_some())
        };
        let covers_folder = match (self.folders.known(), other.folders.known()) {
            _ if self.folders == other.folders => true,
            (Some(own), Some(others)) => own.iter().all(|own| is_above_all(own, others)),
            _ => false,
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
