//! The ids of calls that the ledger follows to their end, however many calls later that comes.
//!
//! Asking for a ledger must not change a verdict. So the other subjects still get a new key for a
//! call that is no longer recent, and only the ledger learns which call that is.

use foldhash::HashMap;

use super::CallKey;

#[derive(Default)]
pub struct Followed {
    by_id: HashMap<Box<str>, CallKey>,
    /// The followed call that each of those new keys stands for.
    by_new_key: HashMap<CallKey, CallKey>,
}

impl Followed {
    pub fn follow(&mut self, id: &str, key: CallKey) {
        if !id.is_empty() {
            self.by_id.insert(id.into(), key);
        }
    }

    pub fn let_go(&mut self, id: &str, key: CallKey) {
        if self.find(id) == Some(key) {
            self.by_id.remove(id);
        }
    }

    /// The key that the ledger knows the call by.
    pub fn original(&self, key: CallKey) -> CallKey {
        self.by_new_key.get(&key).copied().unwrap_or(key)
    }

    pub(super) fn find(&self, id: &str) -> Option<CallKey> {
        self.by_id.get(id).copied()
    }

    pub(super) fn note_new_key(&mut self, id: &str, key: CallKey) {
        if let Some(original) = self.find(id) {
            self.by_new_key.insert(key, original);
        }
    }

    /// A call has come, and taken a key that was given before it.
    pub(super) fn note_own_call(&mut self, key: CallKey) {
        self.by_new_key.remove(&key);
    }
}
