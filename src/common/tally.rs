//! Counts and lists that add up, within a session and over sessions.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::fast::RandomState;
use indexmap::IndexSet;

/// Counts by name.
pub type Table = BTreeMap<String, u64>;

/// Gives the new total.
pub fn add_to(table: &mut Table, name: &str, amount: u64) -> u64 {
    if let Some(total) = table.get_mut(name) {
        total.merge(amount);
        return *total;
    }
    table.insert(name.into(), amount);
    amount
}

pub fn tally<'a>(names: impl IntoIterator<Item = &'a str>) -> Table {
    let mut table = Table::new();
    for name in names {
        add_to(&mut table, name, 1);
    }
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

/// Leaves no count in `table` below its count in `floor`.
pub fn raise_to(table: &mut Table, floor: &Table) {
    for (name, least) in floor {
        let count = table.entry(name.clone()).or_default();
        *count = (*count).max(*least);
    }
}

/// Names without repeats, in the order first seen.
pub type Distinct = IndexSet<String, RandomState>;

/// Most names have been seen before, and are not copied.
pub fn add_name(names: &mut Distinct, name: &str) {
    if !names.contains(name) {
        names.insert(name.into());
    }
}

/// Adds a later part of the same figure.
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

/// What holds of any part holds of the whole.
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

impl Merge for Distinct {
    fn merge(&mut self, later: Self) {
        self.extend(later);
    }
}
