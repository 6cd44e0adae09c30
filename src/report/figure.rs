//! A figure and how sure it is.
//!
//! A count over input that lacks some evidence is only a lower bound, and a gate must not pass on
//! it. So a counted [`Figure`] can be made only by naming the kinds of lost evidence that lower it.

use std::collections::BTreeSet;

use crate::run::Facts;
use crate::run::tally::Merge;

/// Evidence that is not in the input, the gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Missing {
    Head,
    DamagedLine,
    SkippedResult,
    AnyResult,
    TurnsResult,
    DenialList,
    /// There are only results, as in `--output-format json`.
    Conversation,
    /// The same, and they give no counts of subagents.
    SubagentCounts,
    /// A session got somewhere, and does not show its permission mode.
    Mode,
}

impl Missing {
    /// A gap may hide anything.
    pub const GAPS: &[Self] = &[Self::Head, Self::DamagedLine];

    /// Whether it was written and then lost, as opposed to never written.
    pub fn is_loss(self) -> bool {
        self <= Self::SkippedResult
    }

    pub fn explanation(self) -> &'static str {
        match self {
            Self::Head => "the start of a run is cut off; give the filter the whole log",
            Self::DamagedLine => "an event is cut off or is not valid JSON",
            Self::SkippedResult => {
                "an earlier result is not in the input; \
                 use --output-format stream-json --verbose, and keep all of it"
            }
            Self::AnyResult => "a run has no result to list its denials",
            Self::TurnsResult => "a turn has no result to list its denials",
            Self::DenialList => "a result has no permission_denials list",
            Self::Conversation => "the input does not show the conversation",
            Self::SubagentCounts => "the input does not show which subagents ran",
            Self::Mode => "the input does not show the permission mode",
        }
    }
}

/// All that one session's input lacks.
pub struct MissingEvidence(pub BTreeSet<Missing>);

impl MissingEvidence {
    pub fn of(facts: &Facts) -> Self {
        let Facts {
            evidence,
            results,
            turns,
            ..
        } = facts;
        let has_only_results = !evidence.saw_conversation;
        let has_subagent_counts = results.subagent_stats.by_type.is_some();
        let has_mode = !facts.startup.modes.is_empty();
        let mut missing = BTreeSet::new();
        for (kind, applies) in [
            (Missing::Head, evidence.head_is_cut),
            (Missing::DamagedLine, evidence.has_damaged_line),
            (Missing::SkippedResult, facts.process.skipped_a_result),
            (Missing::AnyResult, results.count == 0),
            (Missing::TurnsResult, turns.begun > turns.ended),
            (Missing::DenialList, results.one_lacked_denial_list),
            (Missing::Conversation, has_only_results),
            (
                Missing::SubagentCounts,
                has_only_results && !has_subagent_counts,
            ),
            (Missing::Mode, results.had_success && !has_mode),
        ] {
            if applies {
                missing.insert(kind);
            }
        }
        Self(missing)
    }

    /// A figure that is lowered by a gap, as every count is, and by the `others`.
    pub fn figure<T>(&self, value: Option<T>, others: &[Missing]) -> Figure<T> {
        let lowers = |kind: &Missing| Missing::GAPS.contains(kind) || others.contains(kind);
        Figure {
            value,
            lowered_by: self.0.iter().copied().find(lowers),
        }
    }

    /// A figure that cannot be known at all without `needed`.
    pub fn figure_needing<T>(&self, value: T, needed: Missing) -> Figure<T> {
        if self.0.contains(&needed) {
            self.figure(None, &[needed])
        } else {
            self.figure(Some(value), &[])
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Figure<T> {
    /// None where the input cannot tell.
    value: Option<T>,
    /// The gravest reason why the true figure may be higher.
    lowered_by: Option<Missing>,
}

impl<T> Figure<T> {
    /// For what is not counted but stated whole, such as a version: it is either there or not.
    pub fn stated(value: Option<T>) -> Self {
        Self {
            value,
            lowered_by: None,
        }
    }

    /// The figure or its lower bound.
    pub fn value(&self) -> Option<&T> {
        self.value.as_ref()
    }

    pub fn into_value(self) -> Option<T> {
        self.value
    }

    pub fn lowered_by(&self) -> Option<Missing> {
        self.lowered_by
    }

    /// Another value that is exactly as sure as this one.
    pub fn with_value<U>(&self, value: Option<U>) -> Figure<U> {
        Figure {
            value,
            lowered_by: self.lowered_by,
        }
    }

    /// Whatever comes of a lower bound is a lower bound.
    pub fn and_then<'a, U>(&'a self, derive: impl FnOnce(&'a T) -> Option<U>) -> Figure<U> {
        self.with_value(self.value().and_then(derive))
    }

    pub fn map<'a, U>(&'a self, derive: impl FnOnce(&'a T) -> U) -> Figure<U> {
        self.and_then(|value| Some(derive(value)))
    }

    /// "At least none" says nothing, and a 0 would pass for an answer.
    pub fn unknown_if_at_least(mut self, is_none: impl FnOnce(&T) -> bool) -> Self {
        if self.lowered_by.is_some() && self.value().is_some_and(is_none) {
            self.value = None;
        }
        self
    }
}

impl<T: Merge> Merge for Figure<T> {
    fn merge(&mut self, later: Self) {
        self.value.merge(later.value);
        self.lowered_by = self.lowered_by.into_iter().chain(later.lowered_by).min();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lacking(kinds: &[Missing]) -> MissingEvidence {
        MissingEvidence(kinds.iter().copied().collect())
    }

    #[test]
    fn a_gap_lowers_every_count_and_other_kinds_only_those_that_name_them() {
        let lowered_by = |kinds, others| lacking(kinds).figure(Some(1), others).lowered_by();
        assert_eq!(lowered_by(&[Missing::Head], &[]), Some(Missing::Head));
        assert_eq!(lowered_by(&[Missing::DenialList], &[]), None);
        assert_eq!(
            lowered_by(&[Missing::DenialList], &[Missing::DenialList]),
            Some(Missing::DenialList)
        );
    }

    #[test]
    fn a_sum_with_an_unknown_part_is_a_lower_bound_and_says_nothing_if_it_is_none() {
        for (known, shown) in [(2u64, Some(2)), (0, None)] {
            let needed = Missing::Conversation;
            let mut sum = lacking(&[]).figure_needing(known, needed);
            sum.merge(lacking(&[needed]).figure_needing(7, needed));
            assert_eq!(
                (sum.value(), sum.lowered_by()),
                (Some(&known), Some(needed))
            );
            assert_eq!(sum.unknown_if_at_least(|n| *n == 0).into_value(), shown);
        }
    }
}
