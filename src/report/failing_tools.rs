//! Tools that seem not to work at all.
//!
//! Most healthy runs have some call that failed, so the rule is narrow on purpose.

use crate::claude::names::AGENT_TOOL;
use crate::run::Facts;

const FAILURES_IN_A_ROW: usize = 3;

pub fn failing_tools(facts: &Facts) -> Vec<String> {
    let mut failing = Vec::new();
    for (tool, calls) in &facts.calls.by_tool {
        // A subagent that fails or is refused has warnings of its own.
        if tool != AGENT_TOOL && is_failing(tool, *calls, facts) {
            failing.push(tool.clone());
        }
    }
    failing
}

fn is_failing(tool: &str, calls: u64, facts: &Facts) -> bool {
    let closing = facts.calls.tool_errors.closing(tool, calls);
    let failed = Vec::from_iter(closing.filter(|call| !facts.calls.is_denied(call.key)));
    failed.len() >= FAILURES_IN_A_ROW || failed.first().is_some_and(|last| last.tool_is_broken)
}
