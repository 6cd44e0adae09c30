//! Lets a unit test state its facts as the events that lead to them.

use ordered_json::Value;

use crate::run::{Facts, Sessions};
use crate::stream::{self, Times};
use crate::support::forms;

/// The facts of the last session in `events`.
pub fn facts_of(events: &[Value]) -> Facts {
    let mut sessions = Sessions::default();
    let input = forms::lines(events);
    stream::read(&input[..], Times::OfEvidence, |event| {
        _ = sessions.observe(event)
    })
    .unwrap();
    let (mut sessions, last) = sessions.finish();
    sessions.swap_remove(last).into_facts()
}
