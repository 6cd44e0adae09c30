//! A session's newest `init` and last result as the CLI wrote them, for what no field reports.

use super::extras::Extras;
use crate::claude::event::{Body, Event};

/// Each is valid JSON.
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
