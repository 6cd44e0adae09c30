//! Counts and lists that add up, within a session and over sessions.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::fast::RandomState;
use indexmap::IndexSet;

/// Counts by name.
pub type Counts = BTreeMap<String, u64>;

/// Adds `amount` to the count of `name`, and returns the new total.
pub fn add_to(table: &mut Counts, name: &str, amount: u64) -> u64 {
    if let Some(total) = table.get_mut(name) {
        total.merge(amount);
        return *total;
    }
    table.insert(name.into(), amount);
    amount
}

pub fn tally<'a>(names: impl IntoIterator<Item = &'a str>) -> Counts {
    let mut table = Counts::new();
    for name in names {
        add_to(&mut table, name, 1);
    }
    table
}

/// Formats counts as `Explore:1,fork:2`.
pub fn format_counts(table: &Counts) -> String {
    let entries: Vec<_> = table
        .iter()
        .map(|(name, count)| format!("{name}:{count}"))
        .collect();
    entries.join(",")
}

/// Raises each count in `table` to at least its count in `floor`.
pub fn raise_to(table: &mut Counts, floor: &Counts) {
    for (name, least) in floor {
        let count = table.entry(name.clone()).or_default();
        *count = (*count).max(*least);
    }
}

/// Names without repeats, in the order first seen.
pub type NameSet = IndexSet<String, RandomState>;

/// Adds `name` to the set, and copies it only if it is new.
pub fn add_name(names: &mut NameSet, name: &str) {
    if !names.contains(name) {
        names.insert(name.into());
    }
}

/// A figure that can be added up over sessions.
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
pub(crate) use summable;

impl Merge for u64 {
    fn merge(&mut self, later: Self) {
        *self = self.saturating_add(later);
    }
}

/// A merged flag is set if it is set in any part.
impl Merge for bool {
    fn merge(&mut self, later: Self) {
        *self |= later;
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

impl<T: Merge + Default> Merge for BTreeMap<String, T> {
    fn merge(&mut self, later: Self) {
        for (name, value) in later {
            self.entry(name).or_default().merge(value);
        }
    }
}

impl<T: Merge> Merge for Box<T> {
    fn merge(&mut self, later: Self) {
        T::merge(self, *later);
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

impl Merge for NameSet {
    fn merge(&mut self, later: Self) {
        self.extend(later);
    }
}
