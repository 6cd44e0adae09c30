//! A session's calls, by key and by id.

use std::hash::BuildHasher;

use foldhash::HashMap;

use super::call::Call;

/// A call's identity, which its id cannot be, since gateways reuse ids. Keys rise in the order in
/// which the input first names their calls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CallKey(u64);

/// How many calls with one id an event may be about. Some gateways give every call the same id, and
/// searching them all for each event would take quadratic time.
pub const MAX_NAMESAKES: usize = 1024;

#[derive(Default)]
pub struct CallTable {
    /// The calls, in the order of their keys.
    calls: Vec<Call>,
    /// The position of the newest call with each id, by the id's hash.
    newest: HashMap<u64, usize>,
    /// For each call, the position of the previous one whose id has the same hash.
    earlier: Vec<Option<usize>>,
    pub newest_key: CallKey,
}

impl CallTable {
    /// Adds a call of which only the id is known.
    pub fn add(&mut self, id: &str) -> &mut Call {
        self.newest_key.0 += 1;
        let position = self.calls.len();
        self.calls.push(Call {
            key: self.newest_key,
            id: id.into(),
            namesake_with_subagent: self.with_subagent(id),
            ..Call::default()
        });
        self.index(position);
        &mut self.calls[position]
    }

    fn index(&mut self, position: usize) {
        let hash = self.newest.hasher().hash_one(&*self.calls[position].id);
        self.earlier.push(self.newest.insert(hash, position));
    }

    fn position(&self, key: CallKey) -> Option<usize> {
        self.calls.binary_search_by_key(&key, |call| call.key).ok()
    }

    pub fn get(&self, key: CallKey) -> Option<&Call> {
        self.calls.get(self.position(key)?)
    }

    pub fn get_mut(&mut self, key: CallKey) -> Option<&mut Call> {
        let position = self.position(key)?;
        self.calls.get_mut(position)
    }

    /// Returns the calls with this id, the newest first. An empty id names no call.
    pub fn with_id(&self, id: &str) -> impl Iterator<Item = &Call> {
        let newest = match id {
            "" => None,
            _ => self.newest.get(&self.newest.hasher().hash_one(id)).copied(),
        };
        let positions = std::iter::successors(newest, |position| self.earlier[*position]);
        let calls = positions.map(|position| &self.calls[position]);
        calls
            .filter(move |call| *call.id == *id)
            .take(MAX_NAMESAKES)
    }

    /// The latest call with this id that started a subagent.
    pub fn with_subagent(&self, id: &str) -> Option<CallKey> {
        let newest = self.with_id(id).next()?;
        if newest.has_subagent {
            return Some(newest.key);
        }
        newest.namesake_with_subagent
    }

    /// Whether a call is one of the `count` newest.
    pub fn is_among_newest(&self, key: CallKey, count: usize) -> bool {
        self.newest_key.0 - key.0 < count as u64
    }

    pub fn all(&self) -> &[Call] {
        &self.calls
    }

    /// Keeps only the wanted calls, and gives the others' memory back, since a log may hold
    /// thousands of sessions.
    pub fn retain(&mut self, is_wanted: impl FnMut(&Call) -> bool) {
        self.calls.retain(is_wanted);
        self.calls.shrink_to_fit();
        self.newest = HashMap::default();
        self.earlier = Vec::new();
        for position in 0..self.calls.len() {
            self.index(position);
        }
    }

    pub fn into_calls(self) -> Vec<Call> {
        self.calls
    }
}
