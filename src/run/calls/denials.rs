//! Notes which calls were denied.
//!
//! The CLI tells of a denial up to three times: in an event, in the tool's error, and in the list
//! of the turn's result. Each may be missing, and each knows only a part.

use super::table::MAX_NAMESAKES;
use super::{Call, CallKey, CallKeys, Calls};
use crate::claude::denial::{DenialKind, DeniedCall};
use crate::claude::event::ToolError;
use crate::claude::phrases;

/// A denial that an event was the first to show to be one, or whose target it corrected.
pub struct NewDenial {
    pub key: CallKey,
    pub is_rewrite: bool,
}

impl Calls {
    pub(super) fn take_denial(&mut self, told: &DeniedCall, keys: &mut CallKeys) {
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
        if let Some(call) = self.suspect(key, told.reason.as_deref(), told.denial_kind) {
            call.tool = call.tool.take().or(tool.map(Into::into));
        }
        self.just_denied = Some(key);
        self.confirm(key, keys);
    }

    /// Records a step of a workflow that a rule stopped, as a call of its own.
    pub(super) fn take_denied_step(&mut self, step: &DeniedCall, keys: &mut CallKeys) {
        if self.latest(&step.call_id).is_some() {
            return;
        }
        let call = self.table.add(&step.call_id);
        call.tool = step.tool.as_deref().map(Into::into);
        call.target = step.target.as_deref().map(Into::into);
        call.subagent_type = step.subagent_type.as_deref().map(Into::into);
        let key = call.key;
        self.suspect(key, step.reason.as_deref(), step.denial_kind);
        self.confirm(key, keys);
    }

    /// Records an error that is a denial, or looks like one.
    pub(super) fn take_denying_error(
        &mut self,
        key: CallKey,
        error: &ToolError,
        keys: &mut CallKeys,
    ) {
        if let Some(call) = self.suspect(key, Some(&error.text), error.denial_kind)
            && let Some(subagent_type) = phrases::denied_subagent(&error.text)
        {
            call.subagent_type = Some(subagent_type.into());
        }
        if error.is_denial {
            self.confirm(key, keys);
        }
    }

    /// Records an entry of a result's list of denials. A hook can rewrite a call, and only that
    /// list has what was really denied.
    pub(super) fn take_listed(&mut self, listed: &DeniedCall, keys: &mut CallKeys) {
        let target = listed.target.as_deref().map(|target| self.kept_of(target));
        let key = self
            .take_unlisted(listed, &target)
            .or_else(|| self.find_repeated(listed, &target))
            .or_else(|| self.find_unsuspected(listed, &target))
            .unwrap_or_else(|| self.table.add(&listed.call_id).key);
        let Some(call) = self.table.get_mut(key) else {
            return;
        };
        if call.is_denied() && target.is_some() && call.target != target {
            keys.denied.push(NewDenial {
                key,
                is_rewrite: true,
            });
        }
        let owned = |text: &Option<String>| text.as_deref().map(Into::into);
        call.tool = owned(&listed.tool).or(call.tool.take());
        call.target = target.or(call.target.take());
        call.search_path = owned(&listed.search_path).or(call.search_path.take());
        call.subagent_type = owned(&listed.subagent_type).or(call.subagent_type.take());
        call.denial.get_or_insert_default().is_listed = true;
        if !call.id.is_empty() {
            let id = call.id.to_string();
            self.latest_suspected.entry(id).or_insert(key);
        }
        self.confirm(key, keys);
    }

    /// Picks the call for a list's entry from those that await one: the call with the listed
    /// target, or else the oldest. Lists come in order, so the calls before it will never be in
    /// one.
    fn take_unlisted(&mut self, listed: &DeniedCall, target: &Option<Box<str>>) -> Option<CallKey> {
        let unlisted = self.unlisted.get_mut(&listed.call_id)?;
        let position_of = |is_it: &dyn Fn(&Call) -> bool| {
            let oldest = unlisted.iter().take(MAX_NAMESAKES);
            let mut calls = oldest.map(|key| self.table.get(*key));
            calls.position(|call| {
                call.is_some_and(|call| call.may_be_of(listed.tool.as_deref()) && is_it(call))
            })
        };
        let position =
            position_of(&|call| call.target == *target).or_else(|| position_of(&|_| true))?;
        unlisted.drain(..=position).next_back()
    }

    /// Finds the denied call that a list's entry only names again. Where ids are reused, two
    /// entries are two calls, however alike.
    ///
    /// This alone decides whether an entry counts, so it looks only at calls that are never
    /// forgotten: the count must not depend on the options.
    fn find_repeated(&self, listed: &DeniedCall, target: &Option<Box<str>>) -> Option<CallKey> {
        let call = self.get(*self.latest_suspected.get(&listed.call_id)?)?;
        let is_taken = self.reuses_ids && call.denial.as_ref()?.is_listed;
        let is_same =
            call.may_be_of(listed.tool.as_deref()) && (target.is_none() || call.target == *target);
        (is_same && !is_taken).then_some(call.key)
    }

    /// Finds the call for a list's entry whose error did not look like a denial. A hook may have
    /// changed its target, but where ids are reused only the target tells it from a call that did
    /// run.
    fn find_unsuspected(&self, listed: &DeniedCall, target: &Option<Box<str>>) -> Option<CallKey> {
        let calls = self.with_id(&listed.call_id).filter(|call| {
            call.denial.is_none()
                && call.may_be_of(listed.tool.as_deref())
                && (!self.reuses_ids || target.is_none() || call.target == *target)
        });
        let likeliest = calls.min_by_key(|call| (call.target != *target, !call.has_error()))?;
        Some(likeliest.key)
    }

    /// Notes that a call was denied or looks denied, so that a result's list may name it.
    fn suspect(
        &mut self,
        key: CallKey,
        reason: Option<&str>,
        denial_kind: Option<DenialKind>,
    ) -> Option<&mut Call> {
        let call = self.table.get_mut(key)?;
        if call.denial.is_none() && !call.id.is_empty() {
            let unlisted = self.unlisted.entry(call.id.to_string()).or_default();
            unlisted.push_back(key);
            self.latest_suspected.insert(call.id.to_string(), key);
        }
        let denial = call.denial.get_or_insert_default();
        denial.reason = denial.reason.take().or(reason.map(Into::into));
        denial.denial_kind = denial.denial_kind.into_iter().chain(denial_kind).min();
        Some(call)
    }

    fn confirm(&mut self, key: CallKey, keys: &mut CallKeys) {
        if let Some(call) = self.table.get_mut(key)
            && !call.is_denied()
        {
            call.denial.get_or_insert_default().is_sure = true;
            self.denial_count += 1;
            keys.denied.push(NewDenial {
                key,
                is_rewrite: false,
            });
        }
    }
}
