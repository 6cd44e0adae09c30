//! What a program does to files, by its row and its arguments.

use super::arguments::Argument;
use super::row::{ProgramKind, Role, Row, ScriptKind, Writer};
use super::{Program, sed};
use crate::audit::shell::braces;

/// What a program may change, beyond its [`FileOperation`]s.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Effect {
    /// The program changes nothing else.
    #[default]
    Known,
    /// The program runs tests, and its row lists all the options that it was given.
    RunsTests,
    /// The program may change anything but the files that it names.
    UnknownSparingOperands,
    Unknown,
}

/// A change to files that a program's arguments spell out. Each path is as it was written, so it
/// may hold a variable.
#[derive(Clone, Debug, PartialEq)]
pub enum FileOperation {
    Write(String),
    Remove(String),
    /// The program writes `to` or, if that is a folder, a file in it for each of the `names`.
    Copy {
        names: Vec<String>,
        to: String,
    },
}

/// Returns the row's kind, unless an argument makes the program another. The kind that can do the
/// most harm wins.
pub(super) fn kind_with(row: &Row, arguments: &[Argument]) -> ProgramKind {
    let harm = |kind: &ProgramKind| match kind {
        ProgramKind::Rewriter => 3,
        ProgramKind::Unknown => 2,
        ProgramKind::Writer(_) => 1,
        _ => 0,
    };
    let kinds = arguments.iter().filter_map(|argument| match argument.role {
        Role::Makes(kind) => Some(kind),
        Role::HarmlessCommand => Some(ProgramKind::Harmless),
        _ => None,
    });
    kinds.max_by_key(harm).unwrap_or(row.fields.kind)
}

/// Fills in `program` from its own `arguments`.
pub(super) fn describe(program: &mut Program, row: &Row, mut arguments: Vec<Argument>) {
    let kind = final_kind(row, &arguments);
    // BSD's `sed -i ''` takes a suffix, which is no script.
    if matches!(kind, ProgramKind::Writer(_)) {
        arguments.retain(|one| one.option.is_some() || one.value.as_deref() != Some(""));
    }
    mark_script(row, kind, &mut arguments);
    program.kind = Some(kind);
    program.effect = effect(row, kind, &arguments);
    if let ProgramKind::Writer(writer) = kind {
        program.operations.extend(operations(writer, &arguments));
    }
    if program.effect == Effect::Unknown {
        program.may_change.extend(may_change(&arguments));
    }
    if program.effect != Effect::Known {
        program
            .may_change_unasked
            .extend(may_change_unasked(row, kind, &arguments));
    }
    program.may_read.extend(may_read(row, kind, &arguments));
    add_arguments(program, arguments);
}

pub(super) fn add_arguments(program: &mut Program, arguments: Vec<Argument>) {
    program.folders.extend(values(&arguments, Role::Folder));
    let outputs = values(&arguments, Role::Output).filter(|path| path != "-");
    program.operations.extend(outputs.map(FileOperation::Write));
    program.arguments.extend(arguments);
}

fn values(arguments: &[Argument], role: Role) -> impl Iterator<Item = String> {
    let with_role = arguments.iter().filter(move |one| one.role == role);
    with_role.filter_map(|argument| argument.value.clone())
}

fn final_kind(row: &Row, arguments: &[Argument]) -> ProgramKind {
    let only_asks = !arguments.is_empty() && arguments.iter().all(|one| one.role == Role::Info);
    // A value, as in `--dry-run=0`, may turn the option off.
    let is_dry_run = matches!(
        row.fields.kind,
        ProgramKind::Writer(_) | ProgramKind::Rewriter
    ) && arguments
        .iter()
        .any(|one| one.is_no_run() && one.value.is_none());
    let operands = arguments
        .iter()
        .filter(|one| one.role == Role::File)
        .count();
    match kind_with(row, arguments) {
        _ if only_asks || is_dry_run => ProgramKind::Harmless,
        ProgramKind::Harmless if row.fields.max_operands.is_some_and(|most| operands > most) => {
            ProgramKind::Unknown
        }
        kind => kind,
    }
}

/// Takes the first operand for the script, where the program has one and no option gave it.
fn mark_script(row: &Row, kind: ProgramKind, arguments: &mut [Argument]) {
    let is_script = |one: &Argument| matches!(one.role, Role::Script | Role::ScriptFile);
    if arguments.iter().any(is_script) {
        return;
    }
    let mut leading = arguments.iter().take_while(|one| one.role != Role::File);
    let has_unlisted = leading.any(|one| one.role == Role::Unlisted);
    let role = match kind {
        // The operand may be an unlisted option's value, and the script the next one.
        ProgramKind::Interpreter | ProgramKind::Shell if has_unlisted => return,
        ProgramKind::Interpreter | ProgramKind::Shell => Role::ScriptFile,
        _ if row.fields.first_operand.is_some() => Role::Script,
        _ => return,
    };
    if let Some(first) = arguments.iter_mut().find(|one| one.role == Role::File) {
        first.role = role;
    }
}

fn effect(row: &Row, kind: ProgramKind, arguments: &[Argument]) -> Effect {
    match kind {
        ProgramKind::Harmless | ProgramKind::Lister | ProgramKind::Writer(_)
            if is_script_safe(row, arguments) =>
        {
            Effect::Known
        }
        ProgramKind::Wrapper | ProgramKind::TestRunner
            if arguments.iter().any(|one| one.role == Role::Unlisted) =>
        {
            Effect::Unknown
        }
        // A wrapper with no command runs nothing.
        ProgramKind::Wrapper => Effect::Known,
        ProgramKind::TestRunner => Effect::RunsTests,
        ProgramKind::Sparing => Effect::UnknownSparingOperands,
        _ => Effect::Unknown,
    }
}

fn is_script_safe(row: &Row, arguments: &[Argument]) -> bool {
    let only_prints = match row.fields.first_operand {
        None | Some(ScriptKind::Inert) => return true,
        Some(ScriptKind::Sed) => sed::only_prints,
        Some(ScriptKind::Awk) => awk_only_prints,
    };
    values(arguments, Role::ScriptFile).next().is_none()
        && values(arguments, Role::Script).all(|script| only_prints(&script))
}

/// Whether an `awk` script has nothing by which it could write a file, run a command or load code.
fn awk_only_prints(script: &str) -> bool {
    ![">", "|", "system", "@load", "@include"]
        .iter()
        .any(|sign| script.contains(sign))
}

fn operations(writer: Writer, arguments: &[Argument]) -> Vec<FileOperation> {
    let files = values(arguments, Role::File).flat_map(|word| braces::expand_or_any(&word));
    let mut files = Vec::from_iter(files);
    match writer {
        Writer::Remover => return files.into_iter().map(FileOperation::Remove).collect(),
        Writer::Overwriter | Writer::Editor => {
            return files.into_iter().map(FileOperation::Write).collect();
        }
        Writer::Mover | Writer::Copier => {}
    }
    let to = match (values(arguments, Role::TargetFolder).next(), files.len()) {
        (Some(folder), _) => format!("{folder}/"),
        (None, 0 | 1) => "./".into(),
        (None, 2) => files.pop().unwrap_or_default(),
        (None, _) => files.pop().unwrap_or_default() + "/",
    };
    let names = files.iter().map(|path| file_name(path).into()).collect();
    let mut operations = Vec::new();
    if writer == Writer::Mover {
        operations.extend(files.into_iter().map(FileOperation::Remove));
    }
    operations.push(FileOperation::Copy { names, to });
    operations
}

fn file_name(path: &str) -> &str {
    let path = path.trim_end_matches('/');
    path.rsplit('/').next().unwrap_or(path)
}

fn may_change(arguments: &[Argument]) -> Vec<String> {
    let named = arguments.iter().filter(|argument| match argument.role {
        Role::Folder | Role::Input | Role::ScriptFile => false,
        // The `test` of `make test` is no folder.
        Role::Makes(_) => argument.option.is_some(),
        _ => true,
    });
    named
        .filter_map(|argument| argument.value.clone())
        .collect()
}

fn may_change_unasked(row: &Row, kind: ProgramKind, arguments: &[Argument]) -> Vec<String> {
    let has = |role| arguments.iter().any(|argument| argument.role == role);
    let mut paths = Vec::new();
    if kind == ProgramKind::Rewriter && !is_given_file(row, arguments) {
        paths.push(".");
    }
    if !has(Role::KeepsFiles) {
        paths.extend(row.fields.changes.split_whitespace());
        if has(Role::File) {
            paths.extend(row.fields.changes_with_operand.split_whitespace());
        }
    }
    paths.into_iter().map(String::from).collect()
}

/// Whether an operand surely limits a rewriter's work to one file or folder.
fn is_given_file(row: &Row, arguments: &[Argument]) -> bool {
    let mut may_be_value = false;
    for argument in arguments {
        let is_literal = |word: &String| !word.starts_with(['$', '`', '{']);
        // A test runner's operand may be a test's name.
        let may_be_file = row.fields.kind != ProgramKind::TestRunner || argument.looks_like_path();
        if argument.role == Role::File
            && argument.value.as_ref().is_some_and(is_literal)
            && may_be_file
            && !may_be_value
        {
            return true;
        }
        may_be_value = argument.role == Role::Unlisted && argument.value.is_none();
    }
    false
}

fn may_read(row: &Row, kind: ProgramKind, arguments: &[Argument]) -> Vec<String> {
    let has_target_folder = arguments.iter().any(|one| one.role == Role::TargetFolder);
    let last_file = arguments.iter().rposition(|one| one.role == Role::File);
    let is_read = |(position, argument): &(usize, &Argument)| match (kind, argument.role) {
        (_, Role::Input) => true,
        (_, Role::Output | Role::TargetFolder) => false,
        (_, Role::Script) => row.fields.first_operand != Some(ScriptKind::Inert),
        (
            ProgramKind::Lister
            | ProgramKind::Writer(Writer::Remover | Writer::Overwriter | Writer::Mover),
            _,
        ) => false,
        (ProgramKind::Writer(Writer::Copier), _) => {
            has_target_folder || Some(*position) != last_file
        }
        _ => true,
    };
    let read = arguments.iter().enumerate().filter(is_read);
    read.filter_map(|(_, argument)| argument.value.clone())
        .collect()
}
