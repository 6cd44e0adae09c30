//! A figure and how sure it is.
//!
//! A count over input that lacks some evidence is only a lower bound, and a gate must not pass on
//! it. So a count becomes a [`Figure`] here, by naming the kinds of lost evidence that lower it.

use super::missing::{Missing, MissingEvidence};
use crate::common::tally::Merge;

/// A value with how certain it is. One that is not exact carries the reason, so that no sum can
/// take it for 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Figure<T> {
    Exact(T),
    /// The true value is this or more.
    AtLeast(T, Missing),
    Unknown(Missing),
}

impl<T> Figure<T> {
    pub(super) fn new(value: Option<T>, missing: Option<Missing>) -> Self {
        match (value, missing) {
            (Some(value), None) => Self::Exact(value),
            (Some(value), Some(missing)) => Self::AtLeast(value, missing),
            (None, missing) => Self::Unknown(missing.unwrap_or(Missing::Value)),
        }
    }

    /// Makes a figure from a value that is stated and not counted, such as a version. That is
    /// either exact or unknown.
    pub fn stated(value: Option<T>) -> Self {
        Self::new(value, None)
    }

    /// Returns the figure or its lower bound.
    pub fn value(&self) -> Option<&T> {
        match self {
            Self::Exact(value) | Self::AtLeast(value, _) => Some(value),
            Self::Unknown(_) => None,
        }
    }

    pub fn into_value(self) -> Option<T> {
        match self {
            Self::Exact(value) | Self::AtLeast(value, _) => Some(value),
            Self::Unknown(_) => None,
        }
    }

    /// Returns why the figure is not exact.
    pub fn missing(&self) -> Option<Missing> {
        match self {
            Self::Exact(_) => None,
            Self::AtLeast(_, missing) | Self::Unknown(missing) => Some(*missing),
        }
    }

    /// Makes a figure of another value that is no more certain than this one.
    pub fn with_value<U>(&self, value: Option<U>) -> Figure<U> {
        Figure::new(value, self.missing())
    }

    /// Derives another figure, which is only a lower bound if this one is.
    pub fn and_then<'a, U>(&'a self, derive: impl FnOnce(&'a T) -> Option<U>) -> Figure<U> {
        self.with_value(self.value().and_then(derive))
    }

    pub fn map<'a, U>(&'a self, derive: impl FnOnce(&'a T) -> U) -> Figure<U> {
        self.and_then(|value| Some(derive(value)))
    }

    /// Turns an exact figure into a lower bound if `applies`.
    pub fn lower_bound_if(self, applies: bool, missing: Missing) -> Self {
        match self {
            Self::Exact(value) if applies => Self::AtLeast(value, missing),
            other => other,
        }
    }

    /// Turns a lower bound that `is_none` into an unknown figure. "At least none" says nothing, and
    /// a 0 would pass for an answer.
    pub fn unknown_if_at_least(self, is_none: impl FnOnce(&T) -> bool) -> Self {
        match self {
            Self::AtLeast(value, missing) if is_none(&value) => Self::Unknown(missing),
            other => other,
        }
    }
}

impl<T: Merge> Merge for Figure<T> {
    fn merge(&mut self, later: Self) {
        let missing = self.missing().into_iter().chain(later.missing()).min();
        let mut sum = std::mem::replace(self, Self::stated(None)).into_value();
        sum.merge(later.into_value());
        *self = Self::new(sum, missing);
    }
}

impl MissingEvidence {
    /// Makes a figure that is only a lower bound if the input has a gap, or lacks one of the
    /// `others`.
    pub fn figure<T>(&self, value: T, others: &[Missing]) -> Figure<T> {
        Figure::new(Some(value), self.first_gap_or(others))
    }

    /// Makes a figure to which each result adds its own turn's part. `others` may lower it too.
    pub fn sum_over_results<T>(&self, value: Option<T>, others: &[Missing]) -> Figure<T> {
        let lost_results = [
            Missing::SkippedResult,
            Missing::AbandonedTurn,
            Missing::AnyResult,
            Missing::TurnsResult,
        ];
        Figure::new(value, self.first_gap_or(&[&lost_results, others].concat()))
    }

    /// Makes a figure that is unknown without the `needed` evidence.
    pub fn figure_needing<T>(&self, value: T, needed: Missing) -> Figure<T> {
        if self.0.contains(&needed) {
            Figure::new(None, self.first_gap_or(&[needed]))
        } else {
            self.figure(value, &[])
        }
    }

    fn first_gap_or(&self, others: &[Missing]) -> Option<Missing> {
        let lowers = |kind: &Missing| kind.is_gap() || others.contains(kind);
        self.0.iter().copied().find(lowers)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sum_with_an_unknown_part_is_a_lower_bound_and_says_nothing_if_it_is_none() {
        for (known, shown) in [(2u64, Some(2)), (0, None)] {
            let mut sum = Figure::Exact(known);
            sum.merge(Figure::stated(None));
            assert_eq!(sum, Figure::AtLeast(known, Missing::Value));
            assert_eq!(sum.unknown_if_at_least(|n| *n == 0).into_value(), shown);
        }
    }

    #[test]
    fn a_gap_lowers_every_count_and_other_kinds_only_those_that_name_them() {
        let figure = |kind, others| MissingEvidence([kind].into()).figure(1, others);
        assert_eq!(
            figure(Missing::Head, &[]),
            Figure::AtLeast(1, Missing::Head)
        );
        assert_eq!(figure(Missing::DenialList, &[]), Figure::Exact(1));
        assert_eq!(
            figure(Missing::DenialList, &[Missing::DenialList]),
            Figure::AtLeast(1, Missing::DenialList)
        );
    }
}
