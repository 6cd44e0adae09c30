//! The field `files_changed`.

use std::collections::BTreeSet;

use crate::action::actions;
use crate::report::{Figure, Figures, Missing};
use crate::run::Outcome;

pub fn files_changed(figures: &Figures) -> Figure<BTreeSet<String>> {
    let mut files = BTreeSet::new();
    let mut may_be_more = false;
    for (_, action) in figures.calls.iter().flat_map(|one| actions(&one.calls)) {
        let outcome = action.call.outcome();
        // A file tool that fails changes nothing, but a line may have got some way.
        if outcome == Outcome::Denied || (outcome == Outcome::Failed && action.is_edit_tool()) {
            continue;
        }
        let mut changes = action.changes();
        changes
            .files
            .retain(|one| !one.place.is_scratch(&action.cwd));
        may_be_more |= changes.may_be_more();
        if outcome == Outcome::Ok {
            let places = changes.files.iter().map(|change| &change.place);
            files.extend(places.map(|place| place.shown_from(&action.cwd).to_string()));
        } else {
            may_be_more |= !changes.files.is_empty();
        }
    }
    figures
        .tools
        .map(|_| files)
        .lowered_if(figures.lacks_calls(), Missing::Calls)
        .lowered_if(may_be_more, Missing::Changes)
}
