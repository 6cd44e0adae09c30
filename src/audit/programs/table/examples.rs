//! Checks the table, and runs each row's examples. `README.md` explains their expected texts.

use super::{TABLE, rows_in};
use crate::audit::programs::row::{ProgramKind, Role};
use crate::audit::programs::{Argument, Effect, FileOperation, Program, look_up};
use crate::audit::shell::split_words;

fn suspected(effect: &str, program: &Program) -> String {
    let paths = [&program.may_change[..], &program.may_change_unasked].concat();
    format!("{effect} {}", paths.join(" ")).trim_end().into()
}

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
        Effect::UnknownSparingOperands => parts.push(suspected("sparing", program)),
        Effect::Unknown => parts.push(suspected("unknown", program)),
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
        let mut commands = row.fields.examples.keys();
        let is_own = |command: &String| command.starts_with(name) || command.starts_with("{name}");
        assert!(commands.any(is_own), "{name}");
    }
}

#[test]
fn each_example_holds_under_each_of_its_rows_names() {
    let mut wrong = Vec::new();
    for row in &TABLE.rows {
        for name in row.names_and_aliases() {
            for (command, expected) in &row.fields.examples {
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
        for name in row.names_and_aliases() {
            assert_eq!(TABLE.positions[name], position, "{name}");
            let parent = name.rsplit_once(' ').map_or(&**name, |(parent, _)| parent);
            assert!(TABLE.positions.contains_key(parent), "{name}");
        }
    }
}

#[test]
fn each_synonym_stands_for_an_option_that_its_row_lists() {
    for row in &TABLE.rows {
        for usual in row.fields.synonyms.values() {
            let is_listed = row.options.iter().any(|entry| entry.name == *usual);
            assert!(is_listed, "{} {usual}", row.names[0]);
        }
    }
}

#[test]
fn a_name_that_means_nothing_is_refused() {
    for (row, says) in [
        ("nuetral = '-q'", "nuetral"),
        ("kind = 'test-runer'", "ProgramKind"),
        ("makes.rewritter = '-w'", "ProgramKind"),
        ("traits = ['filer']", "filer"),
        ("like = ['b options']", "b options"),
    ] {
        let error = rows_in(&format!("[a]\n{row}")).err().expect(row);
        assert!(error.contains(says), "{error}");
    }
}
