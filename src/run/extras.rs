//! What is remembered only when an option asks for it, because it takes memory that a verdict does
//! not need.

use std::sync::Arc;

use crate::claude::event::{Body, Event};
use crate::rule::Rule;

#[derive(Clone, Default)]
pub struct Extras {
    /// A row for every call.
    pub call_rows: bool,
    pub call_rules: CallRules,
    /// The newest `init`, as the CLI wrote it.
    pub init_event: bool,
    /// The last result, likewise.
    pub result_event: bool,
}

/// Calls are not kept, so the rules of the gates on them must be known as the input is read.
#[derive(Clone, Default)]
pub struct CallRules {
    pub required: Vec<Arc<Rule>>,
    pub forbidden: Vec<Arc<Rule>>,
    pub passing: Vec<Arc<Rule>>,
}

impl CallRules {
    fn is_empty(&self) -> bool {
        self.required.is_empty() && self.forbidden.is_empty() && self.passing.is_empty()
    }
}

impl Extras {
    pub fn follows_calls(&self) -> bool {
        self.call_rows || !self.call_rules.is_empty()
    }
}

/// A session's newest `init` and last result as the CLI wrote them, in valid JSON.
#[derive(Debug, Default, PartialEq)]
pub struct Originals {
    pub init: Option<String>,
    pub result: Option<String>,
}

impl Originals {
    pub fn observe(&mut self, event: &Event, extras: &Extras) {
        match event.body {
            Body::Init(_) if extras.init_event => self.init = Some(event.source.into()),
            Body::Result(_) if extras.result_event => self.result = Some(event.source.into()),
            _ => {}
        }
    }
}
