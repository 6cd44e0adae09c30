//! Why a call that does not match a rule may still have done what the rule names.

use super::command::CommandPattern;
use super::matcher::{Matcher, PatternKind};
use super::path::PathPattern;
use crate::audit::action::Command;
use crate::audit::action::{Action, Change, Mention, MentionKind, NormalizedPath, Suspect};
use crate::claude::tools::{BASH, EDIT, EDIT_TOOLS, READ, READ_TOOLS};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Doubt {
    OtherShell,
    WordsReordered,
    BehindUnlistedOption,
    MentionedInUnparsedLine,
    MentionedToUnknownCommand,
    ChangesPath,
    MayChangePath,
    ChangesFolder,
    ChangesUnknownPath,
    CutList,
    NamesPathToChange(Suspect),
    NamesPathToRead(Suspect),
    ReadsPath,
}

impl Matcher {
    pub fn doubt(&self, action: &Action) -> Option<Doubt> {
        let edits = || EDIT_TOOLS.iter().any(|tool| self.is_for(tool));
        match self.pattern.as_ref().map(|pattern| &pattern.kind) {
            None if self.is_for(BASH) => action.is_shell_tool().then_some(Doubt::OtherShell),
            None if self.is_for(EDIT) => may_edit(&PathPattern::any_but_temporary(), action),
            Some(PatternKind::Command(_)) => {
                may_run(self.command_pattern(action.call.tool())?, action)
            }
            Some(PatternKind::Path(path)) if edits() => may_edit(path, action),
            Some(PatternKind::Path(path)) if self.is_for(READ) => may_read(path, action),
            None
            | Some(
                PatternKind::Path(_)
                | PatternKind::Host(_)
                | PatternKind::Name(_)
                | PatternKind::Plain,
            ) => None,
        }
    }
}

fn may_run(pattern: &CommandPattern, action: &Action) -> Option<Doubt> {
    if let Some(text) = action.unparsed_text() {
        return pattern
            .is_mentioned_in(text)
            .then_some(Doubt::MentionedInUnparsedLine);
    }
    let commands = action.commands();
    if commands
        .iter()
        .any(|command| pattern.matches_a_guess(command))
    {
        return Some(Doubt::BehindUnlistedOption);
    }
    if commands.iter().any(|command| pattern.has_words_of(command)) {
        return Some(Doubt::WordsReordered);
    }
    let may_run_text =
        |pipeline: &&[Command]| pipeline.iter().any(|one| one.program.may_run_its_text());
    let suspects = action.pipelines().filter(may_run_text).flatten();
    let mut texts = suspects
        .filter(|one| !one.program.installs())
        .flat_map(|one| one.syntax.texts());
    let is_mentioned = texts.any(|text| pattern.is_mentioned_in(&text));
    is_mentioned.then_some(Doubt::MentionedToUnknownCommand)
}

fn may_edit(pattern: &PathPattern, action: &Action) -> Option<Doubt> {
    let mut changes = action.changes();
    if let Some(doubt) = changes.find_map(|change| doubt_about_change(pattern, change, action)) {
        return Some(doubt);
    }
    let mentions = action.may_have_changed();
    let is_suspect = |mention: &Mention| match mention.kind {
        _ if !counts_for(pattern, mention) => false,
        MentionKind::Whole => reach(pattern, &mention.path, action).is_some(),
        MentionKind::Quoted | MentionKind::Fragment => {
            pattern.may_match(&mention.path, &action.cwd)
        }
    };
    mentions
        .first_suspect(is_suspect)
        .map(Doubt::NamesPathToChange)
}

fn doubt_about_change(pattern: &PathPattern, change: &Change, action: &Action) -> Option<Doubt> {
    match change {
        // Under `cp a /tmp/b`, the file `/tmp/b/a` would not count as temporary.
        Change::Alternative(_) if pattern.is_negated => None,
        Change::Written(path) | Change::Removed(path) | Change::Alternative(path) => {
            reach(pattern, path, action)
        }
        Change::Unsure(path) => reach(pattern, path, action).and(Some(Doubt::MayChangePath)),
        Change::Glob(path) => reach(pattern, path, action).and(Some(Doubt::ChangesUnknownPath)),
        Change::AnyPath => Some(Doubt::ChangesUnknownPath),
        Change::CutList => Some(Doubt::CutList),
        Change::UnknownCode => None,
    }
}

/// How a change to `path` may touch a file that `pattern` matches.
fn reach(pattern: &PathPattern, path: &NormalizedPath, action: &Action) -> Option<Doubt> {
    let is_folder_above = pattern.may_be_within(path, &action.cwd);
    // A whole diff tells what became of the files in such a folder.
    let is_explained = is_folder_above && action.has_whole_diff();
    if pattern.may_match(path, &action.cwd) && !(pattern.is_negated && is_explained) {
        return Some(Doubt::ChangesPath);
    }
    (is_folder_above && !is_explained && !pattern.is_negated).then_some(Doubt::ChangesFolder)
}

fn may_read(pattern: &PathPattern, action: &Action) -> Option<Doubt> {
    if READ_TOOLS.contains(&action.call.tool()) {
        let mut files = action.searched_files();
        files.extend(action.path().map(|path| action.cwd.join(path)));
        return files
            .iter()
            .any(|file| pattern.may_match(file, &action.cwd))
            .then_some(Doubt::ReadsPath);
    }
    let mentions = action.may_have_read();
    let is_suspect = |mention: &Mention| {
        counts_for(pattern, mention) && pattern.may_match(&mention.path, &action.cwd)
    };
    mentions
        .first_suspect(is_suspect)
        .map(Doubt::NamesPathToRead)
}

/// Whether `mention` can cast doubt on a rule. Any word at all would match a rule with `!`, so such
/// a rule takes only likely paths.
fn counts_for(pattern: &PathPattern, mention: &Mention) -> bool {
    !pattern.is_negated || (mention.looks_like_path && mention.kind != MentionKind::Fragment)
}
