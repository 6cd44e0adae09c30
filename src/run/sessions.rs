//! Sends each event to its session.
//!
//! An event that names no known session, such as a damaged line, belongs to the *last* one: the
//! session whose main thread was most recently at work.

use foldhash::HashMap;

use super::conversation::startup::NameLists;
use super::facts::{Context, Facts, Presence};
use super::observation::Observation;
use super::retention::Retention;
use super::session::Session;
use crate::claude::event::{Body, Event, SessionRole};

pub struct Sessions {
    /// The sessions, in the order of their first events. The first is there from the start, and
    /// takes the first id that comes.
    slots: Vec<Slot>,
    position_by_id: HashMap<String, usize>,
    last: usize,
    /// The number of `init` events, in any session.
    inits: u64,
    /// The number of tool calls, in any session.
    calls: u64,
    retention: Retention,
    name_lists: NameLists,
    observation: Observation,
}

struct Slot {
    session: Session,
    /// The session that was the last when this one opened.
    follows: Option<usize>,
    /// The value of `Sessions::inits` when this session opened.
    inits_before: u64,
}

impl Slot {
    /// Whether this session was only a start hook. `claude --continue` runs that under a throw-away
    /// id, and then takes up the old session. Until an `init` shows that, it may as well be a run
    /// that died in its hook.
    fn is_phantom(&self, inits: u64) -> bool {
        let facts = self.session.facts();
        facts.presence == Presence::OnlyResumeHooks
            && inits > self.inits_before
            // This was the last session for a while, and a damaged line must not vanish with it.
            && facts.evidence.damaged_line.is_none()
    }
}

/// The session that an event went to, and what it added there.
pub struct RoutedEvent<'a> {
    pub session: &'a Session,
    /// The session's position in the order of first events.
    pub position: usize,
    pub observation: &'a Observation,
}

impl Sessions {
    pub fn new(retention: Retention) -> Self {
        let mut sessions = Self {
            slots: Vec::new(),
            position_by_id: HashMap::default(),
            last: 0,
            inits: 0,
            calls: 0,
            retention,
            name_lists: NameLists::default(),
            observation: Observation::default(),
        };
        sessions.add_slot(None);
        sessions
    }

    fn add_slot(&mut self, follows: Option<usize>) {
        self.slots.push(Slot {
            session: Session(Box::new(Facts::new(&self.retention))),
            follows,
            inits_before: self.inits,
        });
    }

    pub fn observe(&mut self, event: &Event) -> RoutedEvent<'_> {
        let position = self.position_for(event);
        let follows = self.slots[position].follows;
        let carried_index = follows.map(|before| self.slots[before].session.0.process.next_index());
        let context = Context {
            retention: &self.retention,
            name_lists: &mut self.name_lists,
            calls_before: self.calls,
            carried_index,
        };
        self.observation.clear();
        let facts = &mut self.slots[position].session.0;
        facts.observe(event, context, &mut self.observation);
        self.calls += self.observation.keys.made.len() as u64;
        if !self.observation.is_repeat {
            self.follow(event, position);
        }
        RoutedEvent {
            session: &self.slots[position].session,
            position,
            observation: &self.observation,
        }
    }

    /// Keeps track of which session is the last.
    fn follow(&mut self, event: &Event, position: usize) {
        if let Body::Init(_) = event.body {
            self.inits += 1;
        }
        if event.role == SessionRole::Leads && !self.slots[position].is_phantom(self.inits) {
            self.last = position;
        }
    }

    fn position_for(&mut self, event: &Event) -> usize {
        let Some(id) = event.session_id else {
            return self.last;
        };
        // Most events are the last session's, and this spares them the hashing.
        if self.slots[self.last].session.id() == Some(id) {
            return self.last;
        }
        match self.position_by_id.get(id) {
            Some(position) => *position,
            None if event.role == SessionRole::Follows => self.last,
            None => self.open(id),
        }
    }

    fn open(&mut self, id: &str) -> usize {
        let position = self.position_by_id.len();
        if position == self.slots.len() {
            self.add_slot(Some(self.last));
        }
        self.slots[position].session.0.session_id = Some(id.into());
        self.position_by_id.insert(id.into(), position);
        position
    }

    /// Returns each session with its position, in the order of their first events.
    pub fn each(&self) -> impl Iterator<Item = (usize, &Session)> {
        let slots = self.slots.iter().enumerate();
        slots
            .filter(|(_, slot)| !slot.is_phantom(self.inits))
            .map(|(position, slot)| (position, &slot.session))
    }

    /// Returns the sessions in order, of which there is at least one, and the index of the last
    /// session.
    pub fn finish(self) -> (Vec<Session>, usize) {
        let last = self
            .each()
            .take_while(|(position, _)| *position < self.last)
            .count();
        let real = self
            .slots
            .into_iter()
            .filter(|slot| !slot.is_phantom(self.inits));
        (real.map(|slot| slot.session).collect(), last)
    }
}
