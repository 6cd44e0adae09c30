//! Figures that add up over sessions.

use std::collections::{BTreeMap, BTreeSet};

/// Counts by name.
pub type Table = BTreeMap<String, u64>;

pub fn add_to(table: &mut Table, name: &str, amount: u64) {
    match table.get_mut(name) {
        Some(total) => total.merge(amount),
        None => _ = table.insert(name.into(), amount),
    }
}

pub fn tally<'a>(names: impl IntoIterator<Item = &'a str>) -> Table {
    let mut table = Table::new();
    names
        .into_iter()
        .for_each(|name| add_to(&mut table, name, 1));
    table
}

/// `Explore:1,fork:2`
pub fn table_text(table: &Table) -> String {
    let entries: Vec<_> = table
        .iter()
        .map(|(name, count)| format!("{name}:{count}"))
        .collect();
    entries.join(",")
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Count<T> {
    Exact(T),
    AtLeast(T),
    #[default]
    Unknown,
}

impl<T> Count<T> {
    pub fn new(value: Option<T>, may_be_more: bool) -> Self {
        value.map_or(
            Self::Unknown,
            if may_be_more {
                Self::AtLeast
            } else {
                Self::Exact
            },
        )
    }

    pub fn is_exact(&self) -> bool {
        matches!(self, Self::Exact(_))
    }

    pub fn known(self) -> Option<T> {
        match self {
            Self::Exact(value) | Self::AtLeast(value) => Some(value),
            Self::Unknown => None,
        }
    }

    pub fn as_ref(&self) -> Count<&T> {
        match self {
            Self::Exact(value) => Count::Exact(value),
            Self::AtLeast(value) => Count::AtLeast(value),
            Self::Unknown => Count::Unknown,
        }
    }

    /// Whatever comes of a lower bound is a lower bound.
    pub fn and_then<U>(self, part: impl FnOnce(T) -> Option<U>) -> Count<U> {
        let may_be_more = !self.is_exact();
        Count::new(self.known().and_then(part), may_be_more)
    }

    pub fn map<'a, U>(&'a self, part: impl FnOnce(&'a T) -> U) -> Count<U> {
        self.as_ref().and_then(|value| Some(part(value)))
    }

    /// "At least none" says nothing, and a 0 would pass for an answer.
    pub fn unknown_if_at_least(self, is_none: impl FnOnce(&T) -> bool) -> Self {
        if matches!(&self, Self::AtLeast(value) if is_none(value)) {
            Self::Unknown
        } else {
            self
        }
    }
}

/// Names without repeats, in the order first seen.
#[derive(Debug, Default, PartialEq)]
pub struct Distinct(BTreeMap<String, usize>);

impl Distinct {
    pub fn add(&mut self, name: &str) {
        if !self.0.contains_key(name) {
            self.0.insert(name.into(), self.0.len());
        }
    }

    pub fn in_order(&self) -> Vec<&str> {
        let mut names = Vec::from_iter(self.0.keys().map(String::as_str));
        names.sort_by_key(|name| self.0[*name]);
        names
    }
}

pub trait Merge {
    fn merge(&mut self, later: Self);
}

/// Declares a struct that merges field by field, so that a new field cannot be left out.
macro_rules! summable {
    ($(#[$meta:meta])* pub struct $name:ident { $($(#[$doc:meta])* pub $field:ident: $type:ty,)* }) => {
        $(#[$meta])*
        pub struct $name { $($(#[$doc])* pub $field: $type,)* }

        impl Merge for $name {
            fn merge(&mut self, later: Self) {
                $(Merge::merge(&mut self.$field, later.$field);)*
            }
        }
    };
}
pub(super) use summable;

impl Merge for u64 {
    fn merge(&mut self, later: Self) {
        *self = self.saturating_add(later);
    }
}

impl Merge for f64 {
    fn merge(&mut self, later: Self) {
        *self += later;
    }
}

impl<T: Merge> Merge for Option<T> {
    fn merge(&mut self, later: Self) {
        match (self, later) {
            (Some(sum), Some(later)) => sum.merge(later),
            (nothing @ None, later) => *nothing = later,
            (Some(_), None) => {}
        }
    }
}

impl<T: Merge> Merge for Count<T> {
    fn merge(&mut self, later: Self) {
        let may_be_more = !(self.is_exact() && later.is_exact());
        let mut sum = std::mem::take(self).known();
        sum.merge(later.known());
        *self = Self::new(sum, may_be_more);
    }
}

impl<T: Merge + Default> Merge for BTreeMap<String, T> {
    fn merge(&mut self, later: Self) {
        later
            .into_iter()
            .for_each(|(name, value)| self.entry(name).or_default().merge(value));
    }
}

impl<T: Ord> Merge for BTreeSet<T> {
    fn merge(&mut self, later: Self) {
        self.extend(later);
    }
}

impl<T> Merge for Vec<T> {
    fn merge(&mut self, later: Self) {
        self.extend(later);
    }
}

impl Merge for Distinct {
    fn merge(&mut self, later: Self) {
        later.in_order().into_iter().for_each(|name| self.add(name));
    }
}
