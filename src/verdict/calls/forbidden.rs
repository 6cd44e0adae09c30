//! `--forbid-call`.

use super::in_calls;
use crate::action::actions;
use crate::report::{Figures, Missing};
use crate::rule::{Doubt, Match, Rule};
use crate::verdict::checks::cannot_tell;

/// A message for each rule that a call of any session matches or may match.
pub fn forbidden_calls(rules: &[&Rule], figures: &Figures) -> Vec<String> {
    if rules.is_empty() {
        return Vec::new();
    }
    // For each rule, the row that tells most, and the doubt if it only may match.
    let mut found: Vec<Option<(u64, Option<Doubt>)>> = vec![None; rules.len()];
    let all = figures.calls.iter().flat_map(|one| actions(&one.calls));
    for (row, action) in all.filter(|(_, action)| !action.call.is_denied()) {
        for (rule, found) in rules.iter().zip(&mut found) {
            let doubt = match rule.matches(&action) {
                Match::Yes => None,
                Match::Maybe(doubt) => Some(doubt),
                Match::No => continue,
            };
            let candidates = found.iter().copied().chain([(row, doubt)]);
            *found = candidates.min_by_key(|(row, doubt)| (doubt.is_some(), *row));
        }
    }
    let message = |(rule, found): (&&Rule, _)| match found {
        Some((row, doubt)) => Some(sighting(&rule.text, row, doubt)),
        None => unseen_calls(figures).map(|why| format!("{}: {why}", rule.text)),
    };
    rules.iter().zip(found).filter_map(message).collect()
}

fn sighting(rule: &str, row: u64, doubt: Option<Doubt>) -> String {
    let row = in_calls(row);
    let Some(doubt) = doubt else {
        return format!(
            "the model made a call that matches {rule} {row}; \
             claude's --disallowedTools prevents that"
        );
    };
    let why = match doubt {
        Doubt::OtherShell => "it runs a shell line through another tool",
        Doubt::WordsReordered => "a command has the same words in another order",
        Doubt::MentionedInUnreadLine => "its line holds those words, and cannot be read as bash",
        Doubt::MentionedToUnknownCommand => "a command that is given those words may run them",
        Doubt::ChangesPath => "it changes such a file",
        Doubt::RemovesFolder => "it removes or moves a folder that may hold such a file",
        Doubt::CutDiff => "it changed more files than the CLI lists",
        Doubt::NamesPathToChange => "it names such a file, and may change it",
        Doubt::NamesPathToRead => "it names such a file, and may read it",
    };
    format!(
        "the model made a call that may match {rule} {row}: {why}. \
         Check that call, and tell the model what to leave alone"
    )
}

/// Why the input may not show a call that was made.
fn unseen_calls(figures: &Figures) -> Option<String> {
    if let Some(missing) = figures.tools.missing() {
        return Some(cannot_tell(missing));
    }
    figures.lacks_calls().then(|| Missing::Calls.explanation())
}
