//! Which denials `--allow-denied` accepts. `Bash(git *)` must not accept `git ls-files | xargs rm`.

use crate::audit::action::{Action, Change, CommandChanges};
use crate::audit::programs::Trait;
use crate::audit::rule::Rule;
use crate::audit::shell::Command;

/// Whether the `rules` cover all that a call does. Each command of a line may be covered by a
/// different one.
pub fn is_exempt(action: &Action, rules: &[&Rule]) -> bool {
    if rules.iter().any(|rule| rule.covers_whole(action)) {
        return true;
    }
    let tool = action.call.tool();
    let is_match = |command: &Command| rules.iter().any(|rule| rule.matches_command(tool, command));
    let is_filler =
        |command: &Command| command.program.name.is_empty() || command.program.has(Trait::Filler);
    let is_harmless = |command: &Command, changes: &CommandChanges| {
        let is_temporary = |change: &Change| {
            change
                .file()
                .is_some_and(|file| file.is_temporary(&action.cwd))
        };
        !command.program.has(Trait::ActsElsewhere)
            && changes.by_program.is_empty()
            && changes.by_redirection.iter().all(is_temporary)
    };
    action.commands().iter().any(is_match)
        && action
            .pipelines()
            .all(|pipeline| pipeline.iter().any(is_match) || pipeline.iter().all(is_filler))
        && action
            .commands_with_changes()
            .all(|(command, changes)| is_match(command) || is_harmless(command, changes))
}
