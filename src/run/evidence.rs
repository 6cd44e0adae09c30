//! Whether the input holds all of a session.

use std::collections::BTreeSet;

use crate::claude::event::{Body, Origin, TurnResult};
use crate::report::Missing;

#[derive(Default)]
pub struct Evidence {
    /// An `init` or an assistant event; a bare result says little of what happened.
    pub saw_conversation: bool,
    pub results: u64,
    pub next_index: u64,
    inits: u64,
    missing: BTreeSet<Missing>,
}

impl Evidence {
    pub fn observe(&mut self, body: &Body, carried_index: Option<u64>) {
        self.saw_conversation |= matches!(body, Body::Init(_) | Body::Assistant(_));
        match body {
            Body::Init(_) => self.inits += 1,
            Body::Assistant(_) if self.inits == 0 => _ = self.missing.insert(Missing::Head),
            Body::Damaged { is_gap: true } => _ = self.missing.insert(Missing::DamagedLine),
            Body::Result(result) => {
                self.missing.extend(
                    self.skips_result(result, carried_index)
                        .then_some(Missing::SkippedResult),
                );
                self.missing
                    .extend(result.denials.is_none().then_some(Missing::DenialList));
                self.next_index = result.index.unwrap_or(self.next_index).saturating_add(1);
                self.results += 1;
            }
            _ => {}
        }
    }

    fn skips_result(&self, result: &TurnResult, carried_index: Option<u64>) -> bool {
        match result.index {
            Some(0) => false,
            index if self.results > 0 => index.is_some_and(|index| index != self.next_index),
            // A notification answers what an earlier turn of the same session started.
            _ if result.origin == Some(Origin::TaskNotification) => true,
            // `/clear` starts a new session, and the numbers go on.
            index => index.is_some() && index != carried_index,
        }
    }

    pub fn missing(&self) -> impl Iterator<Item = Missing> {
        let no_result = (self.results == 0).then_some(Missing::AnyResult);
        let too_few = (self.inits > self.results).then_some(Missing::TurnsResult);
        self.missing.iter().copied().chain(no_result).chain(too_few)
    }
}
