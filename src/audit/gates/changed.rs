//! Collects the report's field `files_changed`.

use std::collections::BTreeSet;

use crate::audit::action::{Action, Change};
use crate::report::{Figure, Figures, Missing};
use crate::run::Outcome;

#[derive(Default)]
pub struct ChangedFiles {
    files: BTreeSet<String>,
    /// The row of the first call that may have changed a file which is not in the list.
    first_doubtful_row: Option<u64>,
}

impl ChangedFiles {
    pub fn observe(&mut self, row: u64, action: &Action) {
        if action.is_failed_edit() {
            return;
        }
        let mut is_doubtful = action.changes().any(Change::is_open_ended);
        for change in action.changes() {
            let Some(file) = change.file().filter(|file| !file.is_temporary(&action.cwd)) else {
                continue;
            };
            if change.is_sure() && action.call.outcome() == Outcome::Ok {
                self.files.insert(file.display_from(&action.cwd).into());
            } else {
                is_doubtful = true;
            }
        }
        // Sessions may be interleaved, so rows do not come in order.
        if is_doubtful && self.first_doubtful_row.is_none_or(|first| row < first) {
            self.first_doubtful_row = Some(row);
        }
    }

    pub fn figure(self, figures: &Figures) -> Figure<BTreeSet<String>> {
        let missing = figures
            .missing_calls()
            .or(self.first_doubtful_row.map(Missing::Changes));
        let files = figures.tools.map(|_| self.files);
        match missing {
            Some(missing) => files.lower_bound_if(true, missing),
            None => files,
        }
    }
}
