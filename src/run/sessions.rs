//! Sends each event to its session.
//!
//! An event that names no known session, such as a damaged line, belongs to the *last* one: the
//! session whose main thread was most recently at work.

use foldhash::HashMap;

use super::extras::Extras;
use super::facts::{Context, Facts, Substance};
use super::news::News;
use super::session::Session;
use crate::claude::event::{Body, Event, Role};

pub struct Sessions {
    /// In order of first events. The first is there from the start, and takes the first id that
    /// comes.
    slots: Vec<Slot>,
    position_by_id: HashMap<String, usize>,
    last: usize,
    /// The number of `init` events, in any session.
    inits: u64,
    /// The number of tool calls, likewise.
    calls: u64,
    extras: Extras,
    news: News,
}

struct Slot {
    session: Session,
    /// The session that was the last when this one opened.
    follows: Option<usize>,
    /// What `Sessions::inits` was then.
    inits_before: u64,
}

impl Slot {
    /// `claude --continue` runs its start hook under a throw-away id, and then takes up the old
    /// session. Until an `init` shows that, it may as well be a run that died in its hook.
    fn is_phantom(&self, inits: u64) -> bool {
        let facts = self.session.facts();
        facts.substance == Substance::OnlyResumeHooks
            && inits > self.inits_before
            // It was the last session for a while, and a damaged line must not vanish with it.
            && facts.evidence.damaged_line.is_none()
    }
}

/// Where an event went, and what it added.
pub struct Seen<'a> {
    pub session: &'a Session,
    /// Tells the session from the others.
    pub position: usize,
    pub news: &'a News,
}

impl Sessions {
    pub fn new(extras: Extras) -> Self {
        let mut sessions = Self {
            slots: Vec::new(),
            position_by_id: HashMap::default(),
            last: 0,
            inits: 0,
            calls: 0,
            extras,
            news: News::default(),
        };
        sessions.add_slot(None);
        sessions
    }

    fn add_slot(&mut self, follows: Option<usize>) {
        self.slots.push(Slot {
            session: Session(Box::new(Facts::new(&self.extras))),
            follows,
            inits_before: self.inits,
        });
    }

    pub fn observe(&mut self, event: &Event) -> Seen<'_> {
        let position = self.position_for(event);
        let follows = self.slots[position].follows;
        let carried_index = follows.map(|before| self.slots[before].session.0.process.next_index());
        let context = Context {
            extras: &self.extras,
            calls_before: self.calls,
            carried_index,
        };
        self.news.clear();
        let facts = &mut self.slots[position].session.0;
        facts.observe(event, context, &mut self.news);
        self.calls += self.news.keys.made.len() as u64;
        if !self.news.is_repeat {
            self.follow(event, position);
        }
        Seen {
            session: &self.slots[position].session,
            position,
            news: &self.news,
        }
    }

    /// Keeps track of which session is the last.
    fn follow(&mut self, event: &Event, position: usize) {
        if let Body::Init(_) = event.body {
            self.inits += 1;
        }
        if event.role == Role::Leads && !self.slots[position].is_phantom(self.inits) {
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
            None if event.role == Role::Follows => self.last,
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

    /// Each session with its position, in order of first events.
    pub fn each(&self) -> impl Iterator<Item = (usize, &Session)> {
        let slots = self.slots.iter().enumerate();
        slots
            .filter(|(_, slot)| !slot.is_phantom(self.inits))
            .map(|(position, slot)| (position, &slot.session))
    }

    /// The sessions in order, of which there is at least one, and the index of the last session.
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
