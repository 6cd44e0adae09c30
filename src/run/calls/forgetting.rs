//! Drops the calls that are over, unless an option asks about them all.
//!
//! Most options leave successful results unread. But a model is asked again only once its calls
//! have returned, so a thread's next message shows as much.

use foldhash::HashMap;

use super::{Call, CallKey, Calls, CallsKept};

/// How many of the latest calls are kept whatever their messages, in case a gateway splits one
/// message in several.
const SPARE_CALLS: usize = 64;

/// How many calls of one message are kept. A gateway that gives every message the same id and size
/// makes a whole run look like one.
const MAX_CALLS_OF_MESSAGE: usize = 1024;

/// The calls of one thread's latest message, which may still be open.
struct LatestMessage {
    id: u64,
    oldest_kept: CallKey,
    count: usize,
}

impl Calls {
    /// Forgets the calls that are no longer needed. It waits until the table has doubled, so that
    /// the time stays linear.
    pub(super) fn forget_if_many(&mut self) {
        let calls = self.table.all();
        if self.kept == CallsKept::All || calls.len() < 2 * self.remembered.max(SPARE_CALLS) {
            return;
        }
        let oldest_spare = calls[calls.len() - SPARE_CALLS].key;
        let latest_messages = latest_messages(calls);
        let may_be_open = |call: &Call| {
            let latest = latest_messages.get(&call.parent);
            latest.is_some_and(|latest| call.message == latest.id && call.key >= latest.oldest_kept)
        };
        self.table.retain(|call| {
            is_needed(call, self.kept)
                || call.is_expected
                || call.key >= oldest_spare
                || may_be_open(call)
                // A list may yet show that the call was denied.
                || self.tool_errors.has(call)
        });
        self.remembered = self.table.all().len();
    }

    /// Whether the table keeps this call whatever the options.
    pub(super) fn is_always_kept(&self, call: &Call) -> bool {
        let is_spare =
            call.key > self.newest_when_idle && self.table.is_among_newest(call.key, SPARE_CALLS);
        is_spare || call.denial.is_some()
    }

    /// Notes that every turn has had its result, and with that its list of denials.
    pub fn become_idle(&mut self) {
        self.newest_when_idle = self.table.newest_key;
        self.unlisted = HashMap::default();
        if self.kept != CallsKept::All && self.table.all().len() > 2 * self.size_when_idle {
            self.table.retain(|call| is_needed(call, self.kept));
            self.size_when_idle = self.table.all().len();
            self.remembered = self.size_when_idle;
        }
    }
}

/// Returns each thread's latest message, by the call that started the thread.
fn latest_messages(calls: &[Call]) -> HashMap<Option<CallKey>, LatestMessage> {
    let mut messages = HashMap::default();
    for call in calls.iter().rev().filter(|call| call.row.is_some()) {
        let latest = messages.entry(call.parent).or_insert(LatestMessage {
            id: call.message,
            oldest_kept: call.key,
            count: 0,
        });
        if call.message == latest.id && latest.count < MAX_CALLS_OF_MESSAGE {
            latest.oldest_kept = call.key;
            latest.count += 1;
        }
    }
    messages
}

fn is_needed(call: &Call, kept: CallsKept) -> bool {
    let is_open = call.result.is_none() || call.went_to_background;
    call.denial.is_some() || call.has_subagent || (kept == CallsKept::Open && is_open)
}
