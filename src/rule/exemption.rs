//! Which denials `--allow-denied` accepts. `Bash(git *)` must not accept `git status && rm -rf a`.

use super::matcher::Matcher;
use super::{Candidate, Rule};
use crate::shell::{Command, Line};

const SEPARATORS: [&str; 4] = ["&&", "||", ";", "\n"];

/// Each step of a line may be covered by another of the `rules`.
pub fn is_exempt(call: &Candidate, rules: &[&Rule]) -> bool {
    let matchers = || rules.iter().flat_map(|rule| &rule.alternatives);
    let mut whole = matchers().filter(|matcher| matcher.matches_whole(call));
    let matches_whole = whole.clone().next().is_some();
    if whole.any(means_every_step) {
        return true;
    }
    let patterns = || matchers().filter_map(Matcher::command);
    if !matches_whole && patterns().next().is_none() {
        return false;
    }
    let Some(line) = call.line() else {
        return matches_whole && !call.target.is_some_and(has_separator);
    };
    if matches_whole && is_one_step(line) {
        return true;
    }
    let is_match = |command: &Command| patterns().any(|pattern| pattern.form_of(command).is_some());
    let is_covered = |step: &[Command]| {
        (step.iter().any(is_match)
            && step
                .iter()
                .all(|c| is_match(c) || c.effect == crate::shell::Effect::Harmless))
            || step.iter().all(|command| command.is_filler())
    };
    line.commands.iter().any(is_match) && steps(line).all(is_covered)
}

fn means_every_step(matcher: &Matcher) -> bool {
    matcher
        .pattern_text()
        .is_none_or(|pattern| pattern.starts_with('*') || has_separator(pattern))
}

fn is_one_step(line: &Line) -> bool {
    steps(line).count() <= 1
}

fn steps(line: &Line) -> impl Iterator<Item = &[Command]> {
    line.commands.chunk_by(|one, next| one.step == next.step)
}

fn has_separator(text: &str) -> bool {
    SEPARATORS.iter().any(|separator| text.contains(separator))
}
