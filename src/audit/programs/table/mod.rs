//! The table of programs, which is built into the binary from a TOML file for each ecosystem.
//! `README.md` in this folder says how to add a row.

#[cfg(test)]
mod examples;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};
use serde::Deserialize;

use super::row::{Fields, Row};

const SYSTEM_TOOLS: &str = include_str!("system.toml");
const OTHER_FILES: [&str; 5] = [
    include_str!("git.toml"),
    include_str!("python.toml"),
    include_str!("javascript.toml"),
    include_str!("rust.toml"),
    include_str!("others.toml"),
];

#[derive(Deserialize)]
struct File {
    #[serde(default)]
    shared: BTreeMap<String, Fields>,
    #[serde(flatten)]
    rows: BTreeMap<String, Fields>,
}

struct ProgramTable {
    rows: Vec<Row>,
    /// Each name and alias, with the position of its row.
    positions: HashMap<String, usize>,
    variables: HashSet<String>,
    unknown: Row,
}

/// The table is parsed at its first use, since most runs of the filter read no shell line.
static TABLE: LazyLock<ProgramTable> = LazyLock::new(|| {
    let parse = |text| rows_in(text).expect("the tests parse the built-in table");
    let mut rows = parse(SYSTEM_TOOLS);
    for row in &mut rows {
        row.is_system_tool = true;
    }
    rows.extend(OTHER_FILES.into_iter().flat_map(parse));
    let mut positions = HashMap::default();
    let mut variables = HashSet::default();
    for (position, row) in rows.iter().enumerate() {
        positions.extend(row.names_and_aliases().map(|name| (name.clone(), position)));
        variables.extend(row.variables().map(String::from));
    }
    ProgramTable {
        rows,
        positions,
        variables,
        unknown: Row::default(),
    }
});

pub(super) fn rows_in(text: &str) -> Result<Vec<Row>, String> {
    let file: File = toml::from_str(text).map_err(|error| error.to_string())?;
    let mut rows = Vec::new();
    for (heading, fields) in file.rows {
        let mut shared = Vec::new();
        let mut names = Vec::from_iter(fields.like.iter().rev());
        while let Some(name) = names.pop() {
            let table = file
                .shared
                .get(name)
                .ok_or_else(|| format!("{heading}: no shared table {name}"))?;
            shared.push(table);
            names.extend(&table.like);
        }
        rows.push(Row::new(&heading, fields, &shared));
    }
    Ok(rows)
}

/// Finds a program or subcommand, and returns the table's own name for it with its row. The row of
/// `npm run test:*` serves for `npm run test:unit`.
fn entry(name: &str) -> Option<(&'static str, &'static Row)> {
    let by_wildcard = || {
        let (parent, script) = name.rsplit_once(' ')?;
        let (stem, _) = script.split_once(':')?;
        TABLE.positions.get_key_value(&format!("{parent} {stem}:*"))
    };
    let (name, position) = TABLE.positions.get_key_value(name).or_else(by_wildcard)?;
    Some((name, &TABLE.rows[*position]))
}

pub(super) fn find(name: &str) -> Option<&'static Row> {
    entry(name).map(|(_, row)| row)
}

/// Returns the name and the row of the subcommand that `words` start with, if it has a row.
pub(super) fn subcommand(parent: &str, words: &[String]) -> Option<(String, &'static Row)> {
    let name = format!("{parent} {}", words.first()?);
    find(&name).map(|row| (name, row))
}

/// Returns the table's own name for a program, if `row` is that program's.
pub(super) fn name_of(name: &str, row: &Row) -> Option<&'static str> {
    let (name, found) = entry(name)?;
    std::ptr::eq(found, row).then_some(name)
}

/// Returns the first word of each name under which the program `name` can be run.
pub fn other_names(name: &str) -> Vec<&str> {
    let aliases = find(name).into_iter().flat_map(|row| &row.fields.aliases);
    let names = aliases.map(String::as_str).chain([name]);
    names.filter_map(|name| name.split(' ').next()).collect()
}

/// The row for a program that has none of its own.
pub(super) fn unknown() -> &'static Row {
    &TABLE.unknown
}

/// Whether some program takes arguments from the environment variable `name`.
pub fn is_option_variable(name: &str) -> bool {
    TABLE.variables.contains(name)
}
