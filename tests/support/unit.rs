//! Lets a unit test state its facts as the events that lead to them.

use ordered_json::Value;

use crate::run::{Extras, Facts, Sessions};
use crate::stream::{self, Detail};
use crate::support::forms;

/// The facts of the last session in `events`.
pub fn facts_of(events: &[Value]) -> Facts {
    let mut sessions = Sessions::new(Extras::default());
    let input = forms::lines(events);
    stream::read(&input[..], Detail::Evidence, |event| {
        _ = sessions.observe(event)
    })
    .unwrap();
    let (mut sessions, last) = sessions.finish();
    sessions.swap_remove(last).into_facts()
}
