//! Lets a unit test state its facts as the events that lead to them.

use ordered_json::Value;

use crate::run::{CallsKept, Facts, Retention, Sessions};
use crate::stream::{self, DetailLevel};
use crate::support::forms;

/// The facts of the last session in `events`.
pub fn facts_of(events: &[Value]) -> Facts {
    facts_keeping(CallsKept::Latest, events)
}

pub fn facts_keeping(calls: CallsKept, events: &[Value]) -> Facts {
    let detail = match calls {
        CallsKept::Latest => DetailLevel::Evidence,
        CallsKept::Open => DetailLevel::Calls,
        CallsKept::All => DetailLevel::ValidatedCalls,
    };
    let mut sessions = Sessions::new(Retention {
        calls,
        ..Retention::default()
    });
    let input = forms::lines(events);
    stream::read(&input[..], detail, |event| _ = sessions.observe(event)).unwrap();
    let (mut sessions, last) = sessions.finish();
    sessions.swap_remove(last).into_facts()
}
