//! The gates on denials, subagents and modes. Each check gives the reason why it fails, if
//! it does.

use super::subagent_types::{SubagentTypes, is_match, known_types};
use crate::claude::names::{matches_tool, same_name, same_tool};
use crate::claude::tools::BUILT_IN;
use crate::common::excerpt::shorten;
use crate::common::tally::table_text;
use crate::report::{Figures, Missing};
use crate::rule::{self, Rule};
use crate::run::Call;

const USE_STREAM_JSON: &str = "use --output-format stream-json --verbose";

/// The `evidence-missing` warning says what is missing.
pub const CANNOT_CHECK: &str = "cannot be checked, because evidence is missing";

pub fn is_exempt(call: &Call, allowed: &[&Rule], forbidden: &SubagentTypes) -> bool {
    // Denying a forbidden subagent is prevention working.
    let is_forbidden = |subagent_type: &str| forbidden.include(subagent_type);
    call.subagent_type.as_deref().is_some_and(is_forbidden)
        || super::calls::is_exempt(call, allowed)
}

/// Those that are built in, offered or called.
pub fn known_tools(figures: &Figures) -> impl Iterator<Item = &str> {
    let called = figures
        .tools
        .value()
        .into_iter()
        .flat_map(|tools| tools.keys());
    let built_in = BUILT_IN.iter().copied();
    built_in
        .chain(figures.offered_tools())
        .chain(called.map(String::as_str))
}

pub fn unseen_denials(figures: &Figures) -> Option<String> {
    let missing = figures.denials.missing()?;
    if missing.is_loss() {
        return Some(CANNOT_CHECK.into());
    }
    Some(format!(
        "denials may have gone unseen: {}",
        missing.explanation()
    ))
}

/// `--forbid Bash` would forbid nothing, and pass.
pub fn forbidden_tool(forbidden: &SubagentTypes, figures: &Figures) -> Option<String> {
    let is_tool = |name: &str| {
        let mut offered = figures.offered_tools();
        // Any other wildcard may be meant for a type that this run does not have.
        if name.starts_with("mcp__") {
            offered.any(|tool| matches_tool(name, tool))
        } else {
            offered.any(|tool| same_tool(name, tool))
        }
    };
    let known = known_types(figures);
    let is_subagent = |pattern: &str| known.iter().any(|name| is_match(pattern, name));
    let tool = forbidden
        .0
        .iter()
        .filter(|pattern| !is_subagent(pattern))
        .map(|pattern| rule::split(pattern).0)
        .find(|name| is_tool(name) && !is_subagent(name))?;
    Some(format!(
        "{tool} is a tool, not a subagent type; to forbid its calls, use --forbid-call"
    ))
}

pub fn forbidden_subagents(forbidden: &SubagentTypes, figures: &Figures) -> Option<String> {
    if forbidden.0.is_empty() {
        return None;
    }
    let mut ran = figures.subagents.value().cloned().unwrap_or_default();
    ran.retain(|name, _| forbidden.include(name));
    let Some(first) = ran.keys().next() else {
        return figures.subagents.missing().map(cannot_tell);
    };
    Some(format!(
        "forbidden subagents ran ({}); claude's deny rule Agent({first}) prevents that",
        shorten(&table_text(&ran))
    ))
}

pub fn absent_subagents(required: &SubagentTypes, figures: &Figures) -> Option<String> {
    let absent: Vec<_> = required
        .0
        .iter()
        .copied()
        .filter(|name| !ran(figures, name))
        .collect();
    if absent.is_empty() {
        return None;
    }
    Some(match figures.subagents.missing() {
        Some(missing) => cannot_tell(missing),
        None => format!("no subagent of type {} ran", absent.join(" or ")),
    })
}

pub fn wrong_mode(required: &[&str], figures: &Figures) -> Option<String> {
    if required.is_empty() {
        return None;
    }
    // The CLI takes `manual` for the mode that it reports as `default`.
    let is_required = |mode: &str| {
        contains(required, mode) || (mode == "default" && contains(required, "manual"))
    };
    let modes = figures.modes.value().cloned().unwrap_or_default();
    if let Some(wrong) = modes.iter().find(|mode| !is_required(mode)) {
        return Some(format!(
            "the permission mode was {}, not {}; set it with claude's --permission-mode",
            shorten(wrong),
            required.join(" or ")
        ));
    }
    if let Some(missing) = figures.modes.missing() {
        return Some(cannot_tell(missing));
    }
    if modes.is_empty() {
        return Some(cannot_tell(Missing::Mode));
    }
    None
}

pub fn cannot_tell(missing: Missing) -> String {
    if missing.is_loss() {
        CANNOT_CHECK.into()
    } else {
        format!("{}; {USE_STREAM_JSON}", missing.explanation())
    }
}

fn contains(names: &[&str], wanted: &str) -> bool {
    names.iter().any(|name| same_name(name, wanted))
}

fn ran(figures: &Figures, pattern: &str) -> bool {
    let ran = figures.subagents.value();
    ran.is_some_and(|ran| ran.keys().any(|name| is_match(pattern, name)))
}
