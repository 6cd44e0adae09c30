//! Finds the call that an entry of a result's `permission_denials` is about.
//!
//! The list comes at the end of its turn or later, when many calls may have had the entry's id. A
//! hook may have rewritten the call, too, so that its target is no sure sign.

use super::{CallKey, Calls, may_be_same_tool};
use crate::claude::denial::DeniedCall;

impl Calls {
    /// `denial_of` gives what is known of a call that was denied, or looks it.
    pub fn identify_listed<'a>(
        &mut self,
        listed: &DeniedCall,
        denial_of: impl Fn(CallKey) -> Option<&'a DeniedCall>,
    ) -> CallKey {
        if let Some(key) = self.take_unlisted(listed, &denial_of) {
            return key;
        }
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

    /// The call with the listed target, or else, where a hook changed that, the oldest.
    fn take_unlisted<'a>(
        &mut self,
        listed: &DeniedCall,
        denial_of: impl Fn(CallKey) -> Option<&'a DeniedCall>,
    ) -> Option<CallKey> {
        let unlisted = self.unlisted.get_mut(&listed.call_id)?;
        let of_listed_tool = |key: &CallKey| {
            denial_of(*key)
                .filter(|denial| may_be_same_tool(denial.tool.as_deref(), listed.tool.as_deref()))
        };
        let mut candidates = unlisted.iter().map(of_listed_tool);
        let place = candidates
            .clone()
            .position(|denial| denial.is_some_and(|denial| denial.target == listed.target))
            .or_else(|| candidates.position(|denial| denial.is_some()))?;
        // Lists come in order, so the older calls will never be in one.
        unlisted.drain(..=place).next_back()
    }
}
