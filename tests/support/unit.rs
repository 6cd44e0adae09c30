//! Lets a unit test state its facts as the events that lead to them.

use ordered_json::Value;

use crate::run::{CallsKept, Extras, Facts, Sessions};
use crate::stream::{self, Detail};
use crate::support::forms;

/// The facts of the last session in `events`.
pub fn facts_of(events: &[Value]) -> Facts {
    facts_keeping(CallsKept::Latest, events)
}

pub fn facts_keeping(calls: CallsKept, events: &[Value]) -> Facts {
    let detail = match calls {
        CallsKept::Latest => Detail::Evidence,
        CallsKept::Open | CallsKept::All => Detail::Calls,
    };
    let mut sessions = Sessions::new(Extras {
        calls,
        ..Extras::default()
    });
    let input = forms::lines(events);
    stream::read(&input[..], detail, |event| _ = sessions.observe(event)).unwrap();
    let (mut sessions, last) = sessions.finish();
    sessions.swap_remove(last).into_facts()
}
