//! Each tool's latest errors, by their place among its calls, from which it shows how many of its
//! last calls failed. No successful result is needed for that.

use std::collections::BTreeMap;

use super::{Call, CallKey};
use crate::claude::phrases;

/// How many of a tool's latest errors are kept. That is far more than a warning looks at, since any
/// may yet turn out to be a denial.
const MAX_ERRORS_PER_TOOL: usize = 64;

pub struct FailedCall {
    pub key: CallKey,
    /// The error says that the tool itself does not work.
    pub tool_is_broken: bool,
}

#[derive(Default)]
pub struct ToolErrors(BTreeMap<Box<str>, BTreeMap<u64, FailedCall>>);

impl ToolErrors {
    pub(super) fn add(&mut self, call: &Call, error: &str) {
        if call.row.is_none() {
            return;
        }
        let errors = self.0.entry(call.tool().into()).or_default();
        let failed = FailedCall {
            key: call.key,
            tool_is_broken: phrases::says_tool_is_broken(error),
        };
        errors.insert(call.number_in_tool, failed);
        if errors.len() > MAX_ERRORS_PER_TOOL {
            errors.pop_first();
        }
    }

    pub(super) fn has(&self, call: &Call) -> bool {
        let errors = self.0.get(call.tool());
        errors.is_some_and(|errors| errors.contains_key(&call.number_in_tool))
    }

    /// Returns the unbroken run of errors with which a tool's `calls` calls ended, the last first.
    pub fn closing(&self, tool: &str, calls: u64) -> impl Iterator<Item = &FailedCall> {
        let errors = self.0.get(tool);
        (1..=calls)
            .rev()
            .map_while(move |number_in_tool| errors?.get(&number_in_tool))
    }
}
