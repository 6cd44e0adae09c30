//! Keeps a call known by its id for as long as a subject waits to hear more of it.
//!
//! A subject that has no lease must not care whether a call that is no longer recent gets its own
//! key or a new one. The leases that an option takes out then change no verdict.

use std::rc::{Rc, Weak};

use foldhash::fast::RandomState;
use weak_table::WeakValueHashMap;

use super::CallKey;

/// It ends when it is dropped.
pub struct Lease {
    _key: Rc<CallKey>,
}

#[derive(Default)]
pub(super) struct Leases(WeakValueHashMap<Box<str>, Weak<CallKey>, RandomState>);

impl Leases {
    pub fn grant(&mut self, id: &str, key: CallKey) -> Lease {
        if let Some(shared) = self.0.get(id)
            && *shared == key
        {
            return Lease { _key: shared };
        }
        let shared = Rc::new(key);
        self.0.insert(id.into(), Rc::clone(&shared));
        Lease { _key: shared }
    }

    pub fn key_of(&self, id: &str) -> Option<CallKey> {
        self.0.get(id).map(|key| *key)
    }

    /// A new call has taken this id.
    pub fn revoke(&mut self, id: &str) {
        if !self.0.is_empty() {
            self.0.remove(id);
        }
    }
}
