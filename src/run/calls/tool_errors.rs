//! Each tool's latest errors, by their place among its calls, from which it shows how many of its
//! last calls failed. No successful result is needed for that.

use std::collections::BTreeMap;

use super::{Call, CallKey};
use crate::claude::phrases;

/// For each tool. Far more than a rule looks at, since any may yet turn out to be a denial.
const MOST_ERRORS: usize = 64;

pub struct FailedCall {
    pub key: CallKey,
    /// Its error says that the tool itself does not work.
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
        errors.insert(call.place, failed);
        if errors.len() > MOST_ERRORS {
            errors.pop_first();
        }
    }

    pub(super) fn has(&self, call: &Call) -> bool {
        let errors = self.0.get(call.tool());
        errors.is_some_and(|errors| errors.contains_key(&call.place))
    }

    /// Of a tool that had this many `calls`, those at the end that had an error, the last first.
    pub fn closing(&self, tool: &str, calls: u64) -> impl Iterator<Item = &FailedCall> {
        let errors = self.0.get(tool);
        (1..=calls)
            .rev()
            .map_while(move |place| errors?.get(&place))
    }
}
