//! A figure and how sure it is.

use super::missing::Missing;
use crate::common::tally::Merge;

/// What is not exact carries its reason, so that no sum can take it for 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Figure<T> {
    Exact(T),
    /// A lower bound.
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

    /// For what is not counted but stated whole, such as a version: it is either there or not.
    pub fn stated(value: Option<T>) -> Self {
        Self::new(value, None)
    }

    /// The figure or its lower bound.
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

    /// Why it is not exact.
    pub fn missing(&self) -> Option<Missing> {
        match self {
            Self::Exact(_) => None,
            Self::AtLeast(_, missing) | Self::Unknown(missing) => Some(*missing),
        }
    }

    /// Another value that is no surer than this one.
    pub fn with_value<U>(&self, value: Option<U>) -> Figure<U> {
        Figure::new(value, self.missing())
    }

    /// Whatever comes of a lower bound is a lower bound.
    pub fn and_then<'a, U>(&'a self, derive: impl FnOnce(&'a T) -> Option<U>) -> Figure<U> {
        self.with_value(self.value().and_then(derive))
    }

    pub fn map<'a, U>(&'a self, derive: impl FnOnce(&'a T) -> U) -> Figure<U> {
        self.and_then(|value| Some(derive(value)))
    }

    /// "At least none" says nothing, and a 0 would pass for an answer.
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
}
