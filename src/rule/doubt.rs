//! Why a call that does not match a rule may still have done what the rule names.

use std::collections::BTreeSet;

use super::command::CommandPattern;
use super::matcher::{Kind, Matcher};
use super::path::PathPattern;
use crate::action::{Action, Change};
use crate::claude::tools::{BASH, EDIT_TOOLS, READ_TOOLS};
use crate::shell::{Command, Effect, has_rewriter};

/// Of a line's names from its folders. With more, any path is taken to be among them.
const MOST_TRIES: usize = 100_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Doubt {
    OtherShell,
    WordsReordered,
    MentionedInUnreadLine,
    MentionedToUnknownCommand,
    ChangesPath,
    RemovesFolder,
    CutDiff,
    NamesPathToChange,
    NamesPathToRead,
}

impl Matcher {
    pub fn doubt(&self, action: &Action) -> Option<Doubt> {
        let edits = || EDIT_TOOLS.iter().any(|tool| self.is_for(tool));
        match self.pattern.as_ref().map(|pattern| &pattern.kind) {
            None if self.is_for(BASH) => action.line.as_ref().and(Some(Doubt::OtherShell)),
            None if self.is_for(EDIT_TOOLS[0]) => may_edit(&PathPattern::any_but_scratch(), action),
            Some(Kind::Command(_)) => may_run(self.command_pattern(action.call.tool())?, action),
            Some(Kind::Path(path)) if edits() => may_edit(path, action),
            Some(Kind::Path(path)) if self.is_for(READ_TOOLS[0]) => may_read(path, action),
            None | Some(Kind::Path(_) | Kind::Host(_) | Kind::Name(_) | Kind::Plain) => None,
        }
    }
}

fn may_run(pattern: &CommandPattern, action: &Action) -> Option<Doubt> {
    if let Some(text) = action.unread_text() {
        return (pattern.is_mentioned_in(text)).then_some(Doubt::MentionedInUnreadLine);
    }
    let line = action.read_line()?;
    if line.commands.iter().any(|one| pattern.has_words_of(one)) {
        return Some(Doubt::WordsReordered);
    }
    let is_unknown = |command: &Command| command.effect == Effect::Unknown;
    let steps = line.steps().filter(|step| step.iter().any(is_unknown));
    let mut texts = steps
        .flatten()
        .filter(|one| !installs(one))
        .flat_map(Command::texts);
    (texts.any(|text| pattern.is_mentioned_in(&text))).then_some(Doubt::MentionedToUnknownCommand)
}

/// `pip install pytest` does not run it.
fn installs(command: &Command) -> bool {
    let mut forms = command.forms.iter();
    forms.any(|form| form.words.get(1).is_some_and(|verb| verb == "install"))
}

fn may_edit(path: &PathPattern, action: &Action) -> Option<Doubt> {
    let changes = action.changes();
    let cwd = &action.cwd;
    if changes
        .files
        .iter()
        .any(|one| path.may_match(&one.place, cwd))
    {
        return Some(Doubt::ChangesPath);
    }
    let removes = |one: &Change| one.is_removal && path.may_be_within(&one.place, cwd);
    if changes.files.iter().any(removes) {
        return Some(Doubt::RemovesFolder);
    }
    if changes.has_cut_diff {
        return Some(Doubt::CutDiff);
    }
    let mut texts = Vec::new();
    if action.unread_text().is_some() || (action.line.is_some() && changes.has_path_not_spelt_out) {
        texts.extend(action.call.target.as_deref().map(String::from));
    }
    for step in action.read_line().into_iter().flat_map(|line| line.steps()) {
        if has_rewriter(step) {
            texts.extend(step.iter().flat_map(Command::texts));
        }
    }
    let texts = texts.iter().map(String::as_str);
    is_named(path, texts, action).then_some(Doubt::NamesPathToChange)
}

fn may_read(path: &PathPattern, action: &Action) -> Option<Doubt> {
    let of_commands = action.commands().iter().flat_map(Command::texts_read);
    let texts = of_commands.chain(action.unread_text());
    is_named(path, texts, action).then_some(Doubt::NamesPathToRead)
}

/// Whether anything in `texts` that could be a path matches, from any of the line's folders.
fn is_named<'a>(path: &PathPattern, texts: impl Iterator<Item = &'a str>, action: &Action) -> bool {
    let is_in_name = |c: char| c.is_alphanumeric() || "_./*~@+[]-".contains(c);
    let runs = texts.flat_map(|text| text.split(move |c| !is_in_name(c)));
    // `curl -d @file` reads that file.
    let mut names = BTreeSet::from_iter(runs.flat_map(|run| [run, run.trim_start_matches('@')]));
    // Any word at all would match a rule for all other paths.
    names.retain(|name| !name.is_empty() && (!path.is_negated || name.contains(['.', '/'])));
    if names.is_empty() {
        return false;
    }
    let folders = action.folders();
    if names.len() * folders.len() > MOST_TRIES {
        return true;
    }
    folders.iter().any(|folder| {
        let mut places = names.iter().map(|name| folder.join(name));
        places.any(|place| !place.is_no_file(&action.cwd) && path.may_match(&place, &action.cwd))
    })
}
