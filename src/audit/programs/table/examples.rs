//! Runs each row's examples.
//!
//! An example runs under each name and alias of its row, and may write `{name}` for that. Its
//! second text says what the table makes of the command:
//!
//! ```text
//! harmless              it changes nothing
//! writes a; removes b   it changes just those; also `copies a to b`
//! tests                 a whole run of tests; or `some tests`
//! sparing               unknown, but it leaves alone what it names
//! unknown a b           unknown, and suspected of changing those
//! …; no run; in a       it skips its work; it works in that folder
//! ```

use super::TABLE;
use crate::audit::programs::row::{ProgramKind, Role};
use crate::audit::programs::{Argument, Effect, FileOperation, Program, look_up};
use crate::audit::shell::split_words;

fn describe(program: &Program) -> String {
    let mut parts = Vec::from_iter(program.operations.iter().map(|operation| match operation {
        FileOperation::Write(path) => format!("writes {path}"),
        FileOperation::Remove(path) => format!("removes {path}"),
        FileOperation::Copy { names, to } => format!("copies {} to {to}", names.join(" ")),
    }));
    let is_no_run = program.arguments.iter().any(Argument::is_no_run);
    let selects =
        |one: &Argument| !one.is_neutral() && one.role != Role::Makes(ProgramKind::TestRunner);
    match program.effect {
        Effect::Known if !parts.is_empty() => {}
        Effect::Known => parts.push("harmless".into()),
        Effect::RunsTests if is_no_run => {}
        Effect::RunsTests if program.arguments.iter().any(selects) => {
            parts.push("some tests".into())
        }
        Effect::RunsTests => parts.push("tests".into()),
        Effect::UnknownSparingOperands => parts.push("sparing".into()),
        Effect::Unknown => parts.push(
            format!("unknown {}", program.may_change.join(" "))
                .trim()
                .into(),
        ),
    }
    if is_no_run {
        parts.push("no run".into());
    }
    parts.extend(program.folders.iter().map(|folder| format!("in {folder}")));
    parts.join("; ")
}

#[test]
fn every_row_has_an_example_that_starts_with_its_name() {
    for row in &TABLE.rows {
        let name = &row.names[0];
        let mut commands = row.examples.iter().map(|(command, _)| command);
        let is_own = |command: &&str| command.starts_with(name) || command.starts_with("{name}");
        assert!(commands.any(is_own), "{name}");
    }
}

#[test]
fn each_example_holds_under_each_of_its_rows_names() {
    let mut wrong = Vec::new();
    for row in &TABLE.rows {
        let names = row
            .names
            .iter()
            .map(String::as_str)
            .chain(row.aliases.iter().copied());
        for name in names {
            for (command, expected) in &row.examples {
                let command = command
                    .replacen(&row.names[0], name, 1)
                    .replace("{name}", name);
                let found = describe(&look_up(&split_words(&command), Vec::new()).unwrap());
                if found != *expected {
                    wrong.push(format!("{command}: {found}, not {expected}"));
                }
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn no_name_has_two_rows_and_each_subcommand_has_a_parent() {
    for (position, row) in TABLE.rows.iter().enumerate() {
        for name in row
            .names
            .iter()
            .map(String::as_str)
            .chain(row.aliases.iter().copied())
        {
            assert_eq!(TABLE.positions[name], position, "{name}");
            let parent = name.rsplit_once(' ').map_or(name, |(parent, _)| parent);
            assert!(TABLE.positions.contains_key(parent), "{name}");
        }
    }
}

#[test]
fn each_synonym_stands_for_an_option_that_its_row_lists() {
    for row in &TABLE.rows {
        for (_, usual) in row.synonyms {
            let is_listed = row.options.iter().any(|entry| entry.name == *usual);
            assert!(is_listed, "{} {usual}", row.names[0]);
        }
    }
}
