//! What is remembered only when an option asks for it, because it takes memory that a verdict does
//! not need.

use crate::claude::event::{Body, Event};
use crate::claude::names::ToolPattern;

#[derive(Clone, Default)]
pub struct Retention {
    pub calls: CallsKept,
    /// The tools whose calls keep their arguments, as rules name them.
    pub tools_with_arguments: Vec<ToolPattern>,
    /// Each call keeps its whole input and output.
    pub full_text: bool,
    /// Whether to keep the newest `init` as the CLI wrote it.
    pub init_event: bool,
    /// Whether to keep the last result as the CLI wrote it.
    pub result_event: bool,
}

/// Which calls a session keeps, besides those that were denied.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum CallsKept {
    /// The latest calls. Successful results are not read, so these may still be open.
    #[default]
    Latest,
    /// The calls that have no result yet.
    Open,
    All,
}

/// A session's newest `init` and last result as the CLI wrote them, in valid JSON.
#[derive(Debug, Default, PartialEq)]
pub struct Originals {
    pub init: Option<String>,
    pub result: Option<String>,
}

impl Originals {
    pub fn observe(&mut self, event: &Event, retention: &Retention) {
        match event.body {
            Body::Init(_) if retention.init_event => self.init = Some(event.source.into()),
            Body::Result(_) if retention.result_event => self.result = Some(event.source.into()),
            _ => {}
        }
    }
}
