//! What a command's program does to files, as far as its words show.

use super::Command;
use super::arguments::{Arguments, file_name, is_option, letters};
use super::forms::{Form, without_version};
use super::words::*;

#[derive(Debug, PartialEq)]
pub enum Effect {
    /// It changes no file.
    Harmless,
    /// It changes these and no others.
    Writes(Vec<Written>),
    Unknown,
}

#[derive(Debug, PartialEq)]
pub struct Written {
    /// As it was written, so it may not be spelt out.
    pub path: String,
    pub is_removal: bool,
}

/// What stands for the operands that `xargs` adds.
const FROM_XARGS: &str = "{}";

/// A shell whose script is read does nothing itself, and nor does a command with no program.
pub fn effect(forms: &[Form], is_read_shell: bool) -> Effect {
    let mut sure = forms.iter().filter(|form| !form.is_doubtful);
    if let Some(written) = sure.clone().find_map(written) {
        Effect::Writes(written)
    } else if is_read_shell || forms.is_empty() || sure.any(is_harmless) {
        Effect::Harmless
    } else {
        Effect::Unknown
    }
}

/// Those after `program`, if that is how `form` starts.
fn arguments_of<'a>(form: &'a Form, program: &str) -> Option<Arguments<'a>> {
    if !form.is(program) {
        return None;
    }
    let mut table = OPTIONS_WITH_VALUE.iter();
    let entry = table.find(|(programs, _)| programs.contains(&program));
    let words = &form.words[program.split(' ').count()..];
    Some(Arguments::split(words, entry.map_or(&[], |entry| entry.1)))
}

fn writer(form: &Form) -> Option<(Writer, Arguments<'_>)> {
    let with_arguments = |(program, writer): &(&str, Writer)| {
        let arguments = arguments_of(form, program)?;
        let is_in_place = arguments.value(&["-i", "--in-place"]).is_some();
        (*writer != Writer::InPlace || is_in_place).then_some((*writer, arguments))
    };
    WRITERS.iter().find_map(with_arguments)
}

fn written(form: &Form) -> Option<Vec<Written>> {
    let (writer, mut arguments) = writer(form)?;
    // BSD's `sed -i ''` names no file.
    arguments.operands.retain(|word| !word.is_empty());
    if form.is_behind_xargs {
        arguments.operands.push(FROM_XARGS);
    }
    let owned = |paths: &[&str]| Vec::from_iter(paths.iter().map(|path| path.to_string()));
    let (removed, changed) = match writer {
        Writer::Removes => (&arguments.operands[..], Vec::new()),
        Writer::Writes => (&[][..], owned(&arguments.operands)),
        Writer::Moves => (sources(&arguments), destinations(&arguments)),
        Writer::Copies => (&[][..], destinations(&arguments)),
        Writer::InPlace => (&[][..], owned(after_script(&arguments))),
    };
    let mut written = Vec::new();
    for (paths, is_removal) in [(owned(removed), true), (changed, false)] {
        for path in paths {
            let path = match &form.folder {
                Some(folder) if !path.starts_with('/') => format!("{folder}/{path}"),
                _ => path,
            };
            written.push(Written { path, is_removal });
        }
    }
    Some(written)
}

const INTO_FOLDER: [&str; 2] = ["-t", "--target-directory"];

fn sources<'a, 'word>(arguments: &'a Arguments<'word>) -> &'a [&'word str] {
    match &arguments.operands[..] {
        [sources @ .., _] if !sources.is_empty() && arguments.value(&INTO_FOLDER).is_none() => {
            sources
        }
        all => all,
    }
}

fn destinations(arguments: &Arguments) -> Vec<String> {
    let sources = sources(arguments);
    let folder = match (arguments.value(&INTO_FOLDER), &arguments.operands[..]) {
        (Some(folder), _) => folder,
        (None, [_, last]) if !last.ends_with(['/', '.']) => return vec![last.to_string()],
        (None, [_, .., last]) => last,
        (None, _) => ".",
    };
    let in_folder = |source: &&str| format!("{folder}/{}", file_name(source));
    sources.iter().map(in_folder).collect()
}

/// The operands of `sed`, `perl` or a grep, of which the first is no file unless an option has
/// given the script.
fn after_script<'a, 'word>(arguments: &'a Arguments<'word>) -> &'a [&'word str] {
    let mut options = arguments.options.iter();
    let has_script = options.any(|(name, value)| {
        // To `sed` and `grep`, `-E` chooses a syntax, and has no value.
        SCRIPT_OPTIONS.contains(&name.as_str()) && !value.is_empty()
    });
    let files = arguments.operands.get(usize::from(!has_script)..);
    files.unwrap_or_default()
}

fn is_harmless(form: &Form) -> bool {
    let words = Vec::from_iter(form.words.iter().map(String::as_str));
    let is_without = |(program, options): &(&str, &[&str])| {
        arguments_of(form, program).is_some_and(|arguments| !has_any(form, &arguments, options))
    };
    match words[..] {
        ["env" | "exec"] => true,
        ["source" | ".", script] => script.ends_with("activate"),
        ["git", "checkout" | "switch", ..] if only_makes_branch(&words[2..]) => true,
        _ if words.iter().any(|word| HARMLESS_OPTIONS.contains(word)) => true,
        _ if form.is_any(NOT_HARMLESS) => false,
        _ => form.is_any(HARMLESS) || HARMLESS_WITHOUT.iter().any(is_without),
    }
}

fn only_makes_branch(arguments: &[&str]) -> bool {
    let mut arguments = arguments.to_vec();
    arguments.retain(|word| !matches!(*word, "-q" | "--quiet"));
    matches!(arguments[..], ["-b" | "-c" | "-qb" | "-qc", _])
}

/// A long option counts by how it starts, so that `-exec` is `-execdir` too. Output to
/// `/dev/null` does not count.
fn has_any(form: &Form, arguments: &Arguments, options: &[&str]) -> bool {
    options
        .iter()
        .any(|option| match arguments.value(&[option]) {
            Some(value) => value != "/dev/null",
            None => option.len() > 2 && form.words.iter().any(|word| word.starts_with(option)),
        })
}

/// Whether a step has an unknown command of a kind that changes the files which it is given.
pub fn has_rewriter(step: &[Command]) -> bool {
    let unknown = step.iter().filter(|one| one.effect == Effect::Unknown);
    let mut forms = unknown.flat_map(|command| &command.forms);
    let rewrites = |form: &Form| {
        let is_rewriting = |word: &String| REWRITING_OPTIONS.contains(&word.as_str());
        // A writer is unknown where it may be an option's value.
        form.is_any(REWRITERS) || writer(form).is_some() || form.words.iter().any(is_rewriting)
    };
    let mut texts = step.iter().flat_map(Command::texts);
    forms.clone().any(rewrites) || (forms.any(runs_given_code) && texts.any(may_write))
}

/// Whether it is an interpreter that is given no script's file or module.
fn runs_given_code(form: &Form) -> bool {
    let program = without_version(&form.words[0]);
    if !INTERPRETERS.contains(&program) && !SHELLS.contains(&program) {
        return false;
    }
    for word in &form.words[1..] {
        if word == "-" || word == "--eval" || letters(word).contains(['c', 'e', 's']) {
            return true;
        }
        if !is_option(word) {
            return false;
        }
    }
    true
}

fn may_write(code: String) -> bool {
    let code = code.to_lowercase();
    let mut words = code.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-');
    SIGNS_OF_WRITING.iter().any(|sign| code.contains(sign))
        || words.any(|word| WRITING_COMMANDS.contains(&word))
}

impl Command {
    /// The texts in which it may name a file that it reads.
    pub fn texts_read(&self) -> Vec<&str> {
        let mut texts = self.words_read();
        texts.extend(self.inputs.iter().map(String::as_str));
        if self.effect == Effect::Unknown {
            texts.extend(self.here_documents.iter().map(String::as_str));
        }
        texts
    }

    fn words_read(&self) -> Vec<&str> {
        for form in self.forms.iter().filter(|form| !form.is_doubtful) {
            let runs_nothing = |find| !has_any(form, &find, &["-exec", "-ok"]);
            if form.is_any(ONLY_NAME_FILES) || arguments_of(form, "find").is_some_and(runs_nothing)
            {
                return Vec::new();
            }
            if let Some(grep) = GREPS.iter().find_map(|grep| arguments_of(form, grep)) {
                let options = grep.options.iter();
                let others = options.filter(|(name, _)| name != "-e" && name != "--regexp");
                let files = after_script(&grep).iter().copied();
                return others.map(|(_, value)| *value).chain(files).collect();
            }
            match writer(form) {
                Some((Writer::Copies, copy)) => return sources(&copy).into(),
                Some((Writer::Removes | Writer::Writes | Writer::Moves, _)) => return Vec::new(),
                Some((Writer::InPlace, _)) | None => {}
            }
        }
        self.words.iter().map(String::as_str).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shell::Line;

    /// `?` for an unknown command, or else each path, behind a `-` if it is removed.
    fn shown(text: &str) -> String {
        let show = |one: &Written| format!("{}{}", if one.is_removal { "-" } else { "" }, one.path);
        match &Line::read(text).unwrap().commands[0].effect {
            Effect::Harmless => String::new(),
            Effect::Unknown => "?".into(),
            Effect::Writes(written) => Vec::from_iter(written.iter().map(show)).join(" "),
        }
    }

    #[test]
    fn a_writer_changes_the_files_that_it_names() {
        for (text, expected) in [
            ("sudo rm -rf a -- -b", "-a --b"),
            ("git -C d mv a b", "-d/a d/b"),
            ("cp x/a b", "b"),
            ("cp x/a x/b c", "c/a c/b"),
            ("cp -t c x/a", "c/a"),
            ("ln -s x/a", "./a"),
            ("truncate -s 0 a", "a"),
            ("sed -Ei s/a/b/ c d", "c d"),
            ("sed -i '' -e s/a/b/ c", "c"),
            ("perl -0pi.bak -Mstrict -e 1 c", "c"),
            ("xargs -0 rm", "-{}"),
        ] {
            assert_eq!(shown(text), expected, "{text}");
        }
    }

    #[test]
    fn a_command_is_harmless_only_without_what_makes_it_write() {
        for (harmless, unknown) in [
            ("sed -n /-i/p a", "perl -Mstrict a"),
            ("find . -name a", "find . -execdir a ;"),
            ("curl -XPOST -so /dev/null a", "curl -sLo b a"),
            ("sort -u a", "sort -o a a"),
            ("ruff check .", "ruff check --fix-only ."),
            ("git checkout -q -b a", "git checkout -b a b"),
            ("gh pr view", "gh pr checkout 1"),
            ("env", "env a"),
            (". .venv/bin/activate", ". a.sh"),
            ("/usr/bin/test a", "./scripts/test a"),
            ("uv run --frozen test", "uv run --new test python a.py"),
            ("npx -y tsc", "npx -y playwright test"),
        ] {
            assert_eq!([harmless, unknown].map(shown), ["", "?"], "{harmless}");
        }
    }
}
