//! Each tool's latest errors, by their place among its calls, from which it shows how many of its
//! last calls failed. No successful result is needed for that.

use std::collections::BTreeMap;

use super::{CallKey, Calls, Keys};
use crate::claude::event::Body;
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
    pub fn observe(&mut self, body: &Body, keys: &Keys, calls: &Calls) {
        let Body::ToolResults(results) = body else {
            return;
        };
        for (error, &key) in results.errors.iter().zip(&keys.failed) {
            let Some(call) = calls.get(key) else { continue };
            let errors = self.0.entry(call.tool.clone()).or_default();
            let tool_is_broken = phrases::says_tool_is_broken(&error.text);
            errors.insert(
                call.place,
                FailedCall {
                    key,
                    tool_is_broken,
                },
            );
            if errors.len() > MOST_ERRORS {
                errors.pop_first();
            }
        }
    }

    /// Of a tool that had this many `calls`, those at the end that had an error, the last first.
    pub fn closing(&self, tool: &str, calls: u64) -> impl Iterator<Item = &FailedCall> {
        let errors = self.0.get(tool);
        (1..=calls)
            .rev()
            .map_while(move |place| errors?.get(&place))
    }
}
