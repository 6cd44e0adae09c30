//! Which denials `--allow-denied` accepts. `Bash(git *)` must not accept `git ls-files | xargs rm`.

use crate::audit::action::Command;
use crate::audit::action::{Action, Change, CommandChanges, NormalizedPath};
use crate::audit::programs::Trait;
use crate::audit::rule::Rule;
use crate::claude::tools::EDIT;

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
        !command.program.has(Trait::ActsElsewhere) && changes.by_program.is_empty()
    };
    let may_redirect = |change: &Change| {
        let is_accepted = |file: &NormalizedPath| {
            file.is_temporary(&action.cwd)
                || rules
                    .iter()
                    .any(|rule| rule.matches_edit(file, &action.cwd))
        };
        change.file().is_some_and(is_accepted) || rules.iter().any(|rule| rule.names_tool(EDIT))
    };
    action.commands().iter().any(is_match)
        && action
            .pipelines()
            .all(|pipeline| pipeline.iter().any(is_match) || pipeline.iter().all(is_filler))
        && action.commands_with_changes().all(|(command, changes)| {
            (is_match(command) || is_harmless(command, changes))
                && changes.by_redirection.iter().all(may_redirect)
        })
}
