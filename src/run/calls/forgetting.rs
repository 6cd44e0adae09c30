//! Drops the calls that are over, unless an option asks about them all.
//!
//! Most options leave successful results unread. But a model is asked again only once its calls
//! have returned, so a thread's next message shows as much.

use foldhash::HashMap;

use super::{Call, Calls, CallsKept};

/// So many of the latest stay whatever the messages show, in case a gateway splits one in several.
const SPARE_CALLS: usize = 64;

impl Calls {
    /// It waits until the table has doubled, so that the time stays linear.
    pub(super) fn forget_if_many(&mut self) {
        let calls = self.table.all();
        if self.kept == CallsKept::All || calls.len() < 2 * self.remembered.max(SPARE_CALLS) {
            return;
        }
        let oldest_spare = calls[calls.len() - SPARE_CALLS].key;
        let made = calls.iter().filter(|call| call.row.is_some());
        let latest_messages = HashMap::from_iter(made.map(|call| (call.parent, call.message)));
        self.table.retain(|call| {
            is_needed(call, self.kept)
                || call.is_expected
                || call.key >= oldest_spare
                || latest_messages.get(&call.parent) == Some(&call.message)
                // A list may yet show that it was denied.
                || self.tool_errors.has(call)
        });
        self.remembered = self.table.all().len();
    }

    /// Every turn has had its result, and with that its list of denials.
    pub fn come_to_rest(&mut self) {
        self.rested_at = self.table.newest_key;
        self.unlisted = HashMap::default();
        if self.kept != CallsKept::All && self.table.all().len() > 2 * self.size_at_rest {
            self.table.retain(|call| is_needed(call, self.kept));
            self.size_at_rest = self.table.all().len();
            self.remembered = self.size_at_rest;
        }
    }
}

fn is_needed(call: &Call, kept: CallsKept) -> bool {
    let is_open = call.result.is_none() || call.went_to_background;
    call.denial.is_some() || call.has_subagent || (kept == CallsKept::Open && is_open)
}
