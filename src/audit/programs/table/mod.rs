//! The table of programs, with a file for each ecosystem.
//!
//! To add a program, write its row from its own help or manual, and give it an example. `row`
//! explains the notation, and `examples` what an example's second text says.

mod git;
mod javascript;
mod others;
mod python;
mod rust;
mod system;

#[cfg(test)]
mod examples;

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};

use super::row::{ProgramKind, Row, row};

/// What every file of rows needs.
mod prelude {
    pub use crate::audit::programs::row::{ProgramKind::*, Role::*, Trait::*, Writer::*};
    pub use crate::audit::programs::row::{Row, ScriptKind, row};
}

struct ProgramTable {
    rows: Vec<Row>,
    /// Each name and alias, with the position of its row.
    positions: HashMap<String, usize>,
    variables: HashSet<&'static str>,
    unknown: Row,
}

/// The table is built at its first use, since most runs of the filter read no shell line.
static TABLE: LazyLock<ProgramTable> = LazyLock::new(|| {
    let mut rows = system::rows();
    for row in &mut rows {
        row.is_system_tool = true;
    }
    for more in [
        git::rows,
        python::rows,
        javascript::rows,
        rust::rows,
        others::rows,
    ] {
        rows.extend(more());
    }
    let mut positions = HashMap::default();
    for (position, row) in rows.iter().enumerate() {
        let aliases = row.aliases.iter().map(|alias| alias.to_string());
        let names = row.names.iter().cloned().chain(aliases);
        positions.extend(names.map(|name| (name, position)));
    }
    ProgramTable {
        variables: rows.iter().flat_map(|row| row.variables).copied().collect(),
        rows,
        positions,
        unknown: row(ProgramKind::Unknown, ""),
    }
});

pub(super) fn find(name: &str) -> Option<&'static Row> {
    TABLE
        .positions
        .get(name)
        .map(|position| &TABLE.rows[*position])
}

/// The name and the row of the subcommand that `words` start with, if it has a row.
pub(super) fn subcommand(parent: &str, words: &[String]) -> Option<(String, &'static Row)> {
    let name = format!("{parent} {}", words.first()?);
    find(&name).map(|row| (name, row))
}

/// The row for a program that has none of its own.
pub(super) fn unknown() -> &'static Row {
    &TABLE.unknown
}

/// Whether some program takes arguments from the environment variable `name`.
pub fn is_option_variable(name: &str) -> bool {
    TABLE.variables.contains(name)
}
