//! A session's calls, by key and by id.

use std::hash::BuildHasher;

use foldhash::HashMap;

use super::call::Call;

/// Keys rise in the order in which the input first names their calls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CallKey(u64);

#[derive(Default)]
pub struct Table {
    /// In the order of their keys.
    calls: Vec<Call>,
    /// By the hash of an id, the position of the newest call that has it.
    newest: HashMap<u64, usize>,
    /// For each call, the position of the one that was the newest before it.
    earlier: Vec<Option<usize>>,
    pub newest_key: CallKey,
}

impl Table {
    /// Adds a call of which only the id is known.
    pub fn add(&mut self, id: &str) -> &mut Call {
        self.newest_key.0 += 1;
        let position = self.calls.len();
        self.calls.push(Call {
            key: self.newest_key,
            id: id.into(),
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

    /// The newest first. An id that is missing names no call.
    pub fn with_id(&self, id: &str) -> impl Iterator<Item = &Call> {
        let newest = self.newest.get(&self.newest.hasher().hash_one(id));
        let newest = newest.copied().filter(|_| !id.is_empty());
        let positions = std::iter::successors(newest, |position| self.earlier[*position]);
        let calls = positions.map(|position| &self.calls[position]);
        calls.filter(move |call| *call.id == *id)
    }

    pub fn all(&self) -> &[Call] {
        &self.calls
    }

    /// Gives the memory of the others back, since a log may hold thousands of sessions.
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
