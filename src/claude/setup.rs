//! How the CLI describes itself at the start of each turn.

use std::rc::Rc;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Identity {
    pub version: Option<String>,
    pub model: Option<String>,
    pub analytics_disabled: Option<bool>,
    pub api_key_source: Option<String>,
}

/// Names that every turn repeats and few gates read, so they are kept in one string, a line each.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct NameList(Rc<str>);

impl NameList {
    pub fn from_lines(lines: &str) -> Self {
        Self(lines.into())
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.lines()
    }
}
