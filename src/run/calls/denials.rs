//! Notes which calls were denied.
//!
//! The CLI tells of a denial up to three times: in an event, in the tool's error, and in the list
//! of the turn's result. Each may be missing, and each knows only a part.

use super::{Call, CallKey, Calls, Keys};
use crate::claude::denial::{DeniedCall, Obstacle};
use crate::claude::event::ToolError;
use crate::claude::phrases;

/// A denial that an event was the first to show to be one, or whose target it corrected.
pub struct DenialNews {
    pub key: CallKey,
    pub is_rewrite: bool,
}

impl Calls {
    pub(super) fn take_denial(&mut self, told: &DeniedCall, keys: &mut Keys) {
        let tool = told.tool.as_deref();
        let is_of_tool = |call: &&Call| call.may_be_of(tool);
        let latest = self.with_id(&told.call_id).next().filter(is_of_tool);
        // Calls that are made together may share an id.
        let parallel = || {
            let mut calls = self.with_id(&told.call_id).filter(is_of_tool);
            calls.find(|call| !call.has_error())
        };
        let found = latest.or_else(parallel).map(|call| call.key);
        let key = found.unwrap_or_else(|| self.expect(&told.call_id));
        if let Some(call) = self.suspect(key, told.reason.as_deref(), told.obstacle) {
            call.tool = call.tool.take().or(tool.map(Into::into));
        }
        self.just_denied = Some(key);
        self.confirm(key, keys);
    }

    /// For an error that is a denial, or looks it.
    pub(super) fn take_denying_error(&mut self, key: CallKey, error: &ToolError, keys: &mut Keys) {
        if let Some(call) = self.suspect(key, Some(&error.text), error.obstacle)
            && let Some(subagent_type) = phrases::denied_subagent(&error.text)
        {
            call.subagent_type = Some(subagent_type.into());
        }
        if error.is_denial {
            self.confirm(key, keys);
        }
    }

    /// A hook can rewrite a call, and only the list has what was really denied.
    pub(super) fn take_listed(&mut self, listed: &DeniedCall, keys: &mut Keys) {
        let target = listed.target.as_deref().map(|target| self.kept_of(target));
        let key = self
            .take_unlisted(listed, &target)
            .or_else(|| self.find_listed(listed, &target))
            .unwrap_or_else(|| self.table.add(&listed.call_id).key);
        let Some(call) = self.table.get_mut(key) else {
            return;
        };
        if call.is_denied() && target.is_some() && call.target != target {
            keys.denied.push(DenialNews {
                key,
                is_rewrite: true,
            });
        }
        let owned = |text: &Option<String>| text.as_deref().map(Into::into);
        call.tool = owned(&listed.tool).or(call.tool.take());
        call.target = target.or(call.target.take());
        call.search_path = owned(&listed.search_path).or(call.search_path.take());
        call.subagent_type = owned(&listed.subagent_type).or(call.subagent_type.take());
        self.confirm(key, keys);
    }

    /// Of the calls that await a list, the one with the listed target, or else the oldest. Lists
    /// come in order, so those before it will never be in one.
    fn take_unlisted(&mut self, listed: &DeniedCall, target: &Option<Box<str>>) -> Option<CallKey> {
        let unlisted = self.unlisted.get_mut(&listed.call_id)?;
        let position_of = |is_it: &dyn Fn(&Call) -> bool| {
            let mut calls = unlisted.iter().map(|key| self.table.get(*key));
            calls.position(|call| {
                call.is_some_and(|call| call.may_be_of(listed.tool.as_deref()) && is_it(call))
            })
        };
        let position =
            position_of(&|call| call.target == *target).or_else(|| position_of(&|_| true))?;
        unlisted.drain(..=position).next_back()
    }

    /// For an entry that an earlier list had too, or of which only this list tells.
    fn find_listed(&self, listed: &DeniedCall, target: &Option<Box<str>>) -> Option<CallKey> {
        let of_tool = |call: &&Call| call.may_be_of(listed.tool.as_deref());
        let latest = self.with_id(&listed.call_id).next().filter(of_tool);
        if let Some(call) = latest
            && call.denial.is_some()
            && (target.is_none() || call.target == *target)
        {
            return Some(call.key);
        }
        let calls = self.with_id(&listed.call_id).filter(of_tool);
        let likeliest = calls
            .filter(|call| call.denial.is_none())
            .min_by_key(|call| (call.target != *target, !call.has_error()))?;
        Some(likeliest.key)
    }

    /// Notes that a call was denied or looks it, so that a list may name it.
    fn suspect(
        &mut self,
        key: CallKey,
        reason: Option<&str>,
        obstacle: Option<Obstacle>,
    ) -> Option<&mut Call> {
        let call = self.table.get_mut(key)?;
        if call.denial.is_none() && !call.id.is_empty() {
            let unlisted = self.unlisted.entry(call.id.to_string()).or_default();
            unlisted.push_back(key);
        }
        let denial = call.denial.get_or_insert_default();
        denial.reason = denial.reason.take().or(reason.map(Into::into));
        denial.obstacle = denial.obstacle.or(obstacle);
        Some(call)
    }

    fn confirm(&mut self, key: CallKey, keys: &mut Keys) {
        if let Some(call) = self.table.get_mut(key)
            && !call.is_denied()
        {
            call.denial.get_or_insert_default().is_sure = true;
            self.denial_count += 1;
            keys.denied.push(DenialNews {
                key,
                is_rewrite: false,
            });
        }
    }
}
