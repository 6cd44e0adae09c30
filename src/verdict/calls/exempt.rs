//! Which denials `--allow-denied` accepts. `Bash(git *)` must not accept `git ls-files | xargs rm`.

use crate::action::Action;
use crate::rule::Rule;
use crate::run::Call;
use crate::shell::{Command, Effect};

/// Each step of a line may be covered by another of the `rules`.
pub fn is_exempt(call: &Call, rules: &[&Rule]) -> bool {
    if rules.is_empty() {
        return false;
    }
    let action = &Action::of(call);
    if rules.iter().any(|rule| rule.covers_whole(action)) {
        return true;
    }
    let Some(line) = action.read_line() else {
        return false;
    };
    let is_match = |one: &Command| rules.iter().any(|rule| rule.form_of(action, one).is_some());
    let is_harmless = |command: &Command| {
        let outputs = action.outputs_of(command);
        let mut places = outputs.files.iter().map(|change| &change.place);
        command.effect == Effect::Harmless
            && !outputs.may_be_more()
            && places.all(|place| place.is_scratch(&action.cwd))
    };
    let is_covered = |step: &[Command]| {
        (step.iter().any(is_match) || step.iter().all(Command::is_filler))
            && step.iter().all(|one| is_match(one) || is_harmless(one))
    };
    line.commands.iter().any(is_match) && line.steps().all(is_covered)
}
