//! Finds the call that an entry of a result's `permission_denials` is about.
//!
//! The list comes at the end of its turn or later, when many calls may have had the entry's id. A
//! hook may have rewritten the call, too, so that its target is no sure sign.

use std::collections::VecDeque;

use foldhash::HashMap;

use super::{CallKey, Calls, may_be_same_tool};
use crate::claude::denial::DeniedCall;

/// Other tools' calls under the same id may stand before the listed one, but never so many.
const MOST_PASSED_OVER: usize = 256;

impl Calls {
    /// For each entry of `list`, the call that awaited it, if one did.
    ///
    /// `denial_of` gives what is known of a call that was denied, or looks it.
    pub fn take_awaiting<'a>(
        &mut self,
        list: &'a [DeniedCall],
        denial_of: impl Fn(CallKey) -> Option<&'a DeniedCall>,
    ) -> Vec<Option<CallKey>> {
        let mut by_id = HashMap::default();
        let mut keys = Vec::new();
        for listed in list {
            let id = listed.call_id.as_str();
            let awaiting = by_id.entry(id).or_insert_with(|| {
                Awaiting::new(self.unlisted.get(id).into_iter().flatten(), &denial_of)
            });
            keys.push(awaiting.take(listed));
        }
        for (id, awaiting) in by_id {
            if let Some(unlisted) = self.unlisted.get_mut(id) {
                unlisted.drain(..awaiting.next);
            }
        }
        keys
    }

    /// For an entry that no call awaited.
    pub fn identify_listed<'a>(
        &mut self,
        listed: &DeniedCall,
        denial_of: impl Fn(CallKey) -> Option<&'a DeniedCall>,
    ) -> CallKey {
        let (id, tool) = (&listed.call_id, listed.tool.as_deref());
        let latest = self.latest_of_tool(id, tool);
        let has_listed_target =
            |denial: &DeniedCall| listed.target.is_none() || denial.target == listed.target;
        if let Some(key) = latest
            && denial_of(key).is_some_and(has_listed_target)
        {
            // An earlier list had it too.
            return key;
        }

        // Only this list tells of the denial.
        let is_new = |key: &CallKey| denial_of(*key).is_none();
        let likeliest = self
            .recent
            .with_id(id)
            .filter(|call| may_be_same_tool(Some(&call.tool), tool) && is_new(&call.key))
            .min_by_key(|call| {
                (
                    call.target.as_deref() != listed.target.as_deref(),
                    call.error.is_none(),
                )
            });
        match likeliest.map(|call| call.key).or(latest.filter(is_new)) {
            Some(key) => {
                self.hold(id);
                key
            }
            None => self.hold_earlier(id, tool),
        }
    }
}

/// The calls with one id that await a list. A gateway may give that id to thousands.
struct Awaiting<'a> {
    /// Oldest first.
    calls: Vec<(CallKey, Option<&'a DeniedCall>)>,
    /// Places in `calls`.
    by_target: HashMap<Option<&'a str>, VecDeque<usize>>,
    /// Lists come in order, so the calls before this place will never be in one.
    next: usize,
}

impl<'a> Awaiting<'a> {
    fn new<'k>(
        keys: impl Iterator<Item = &'k CallKey>,
        denial_of: impl Fn(CallKey) -> Option<&'a DeniedCall>,
    ) -> Self {
        let calls = Vec::from_iter(keys.map(|key| (*key, denial_of(*key))));
        let mut by_target: HashMap<_, VecDeque<_>> = HashMap::default();
        for (place, (_, denial)) in calls.iter().enumerate() {
            if let Some(denial) = denial {
                by_target
                    .entry(denial.target.as_deref())
                    .or_default()
                    .push_back(place);
            }
        }
        Self {
            calls,
            by_target,
            next: 0,
        }
    }

    /// The call with the listed target, or else, where a hook changed that, the oldest.
    fn take(&mut self, listed: &'a DeniedCall) -> Option<CallKey> {
        let is_of_tool = |place: &usize| {
            let denial = self.calls[*place].1;
            denial.is_some_and(|denial| {
                may_be_same_tool(denial.tool.as_deref(), listed.tool.as_deref())
            })
        };
        let with_target = self.by_target.entry(listed.target.as_deref()).or_default();
        with_target.drain(..with_target.partition_point(|place| *place < self.next));
        let exact = with_target
            .iter()
            .copied()
            .take(MOST_PASSED_OVER)
            .find(is_of_tool);
        let mut oldest = (self.next..self.calls.len()).take(MOST_PASSED_OVER);
        let place = exact.or_else(|| oldest.find(is_of_tool))?;
        self.next = place + 1;
        Some(self.calls[place].0)
    }
}
