//! Spots an event that a log shipper delivered twice, which would double the answer or a count.

use std::hash::BuildHasher;

use foldhash::HashSet;
use foldhash::quality::FixedState;

use crate::claude::event::{Body, Event};

/// The hash of an event's uuid, which takes less memory than the uuid.
type EventId = u64;

#[derive(Default)]
pub struct Repeats {
    /// The latest `init`, assistant event or result.
    of_conversation: Option<EventId>,
    /// The latest event that is evidence, if that was a tool's error or a compaction.
    just_before: Option<EventId>,
    /// The main thread's messages since its latest call, which make up the reply.
    of_reply: HashSet<EventId>,
    of_inits_and_results: HashSet<EventId>,
    last_result: Option<EventId>,
    since_result: Turns,
}

/// The turns that have begun since the last result.
#[derive(Default, PartialEq)]
enum Turns {
    #[default]
    None,
    /// Every such turn has come before, so the whole run is being delivered again.
    Repeated,
    New,
}

impl Repeats {
    pub fn is_repeat(&mut self, event: &Event) -> bool {
        let id = || event.uuid.map(|uuid| FixedState::default().hash_one(uuid));
        match &event.body {
            Body::ToolSucceeded { .. } | Body::Other => false,
            Body::ToolResults(results) if !results.errors.is_empty() => {
                is_same_again(&mut self.just_before, id())
            }
            Body::Compacted => is_same_again(&mut self.just_before, id()),
            body => {
                self.just_before = None;
                self.repeats_conversation(body, id())
            }
        }
    }

    fn repeats_conversation(&mut self, body: &Body, id: Option<EventId>) -> bool {
        if matches!(body, Body::Init(_) | Body::Assistant(_) | Body::Result(_))
            && is_same_again(&mut self.of_conversation, id)
        {
            return true;
        }
        match body {
            Body::Init(_) => {
                self.begin_turn(id);
                false
            }
            Body::Result(_) => self.repeats_result(id),
            Body::Assistant(message) if !message.is_main_thread() => false,
            Body::Assistant(message) if message.calls().next().is_some() => {
                self.of_reply.clear();
                false
            }
            Body::Assistant(_) => was_seen(&mut self.of_reply, id),
            // A second request to go on would wait for words that have already come.
            Body::User(user) if user.is_main_thread() => was_seen(&mut self.of_reply, id),
            _ => false,
        }
    }

    fn begin_turn(&mut self, id: Option<EventId>) {
        self.of_reply.clear();
        if !was_seen(&mut self.of_inits_and_results, id) {
            self.since_result = Turns::New;
        } else if self.since_result == Turns::None {
            self.since_result = Turns::Repeated;
        }
    }

    fn repeats_result(&mut self, id: Option<EventId>) -> bool {
        // A run that comes again from its start needs its last result again, or it would look
        // killed.
        let ends_second_copy = self.since_result == Turns::Repeated && id == self.last_result;
        if was_seen(&mut self.of_inits_and_results, id) && !ends_second_copy {
            return true;
        }
        self.last_result = id;
        self.since_result = Turns::None;
        false
    }
}

fn was_seen(seen: &mut HashSet<EventId>, id: Option<EventId>) -> bool {
    id.is_some_and(|id| !seen.insert(id))
}

fn is_same_again(previous: &mut Option<EventId>, id: Option<EventId>) -> bool {
    std::mem::replace(previous, id) == id && id.is_some()
}
