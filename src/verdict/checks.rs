//! The gates on denials, subagents and modes. Each check gives the reason why it fails, if it does.

use std::collections::BTreeSet;

use super::rule;
use crate::claude::denial::DeniedCall;
use crate::claude::names::{same_name, same_tool};
use crate::claude::setup::NameList;
use crate::report::{Figures, Missing};
use crate::run::tally::{Distinct, table_text};
use crate::stream::excerpt::shorten;

const USE_STREAM_JSON: &str = "use --output-format stream-json --verbose";

/// The `evidence-missing` warning says what is missing.
const CANNOT_CHECK: &str = "cannot be checked, because evidence is missing";

pub fn is_exempt(denial: &DeniedCall, allowed: &[&str], forbidden: &[&str]) -> bool {
    // Denying a forbidden subagent is prevention working.
    let is_forbidden = |subagent_type: &String| contains(forbidden, subagent_type);
    denial.subagent_type.as_ref().is_some_and(is_forbidden)
        || allowed.iter().any(|rule| rule::covers(rule, denial))
}

pub fn unseen_denials(figures: &Figures) -> Option<String> {
    let missing = figures.denials.lowered_by()?;
    if missing.is_loss() {
        return Some(CANNOT_CHECK.into());
    }
    Some(format!(
        "denials may have gone unseen: {}",
        missing.explanation()
    ))
}

/// `--forbid Bash` would forbid nothing, and pass.
pub fn forbidden_tool(forbidden: &[&str], figures: &Figures) -> Option<String> {
    let offers = |offered: &BTreeSet<NameList>, name: &str| {
        offered
            .iter()
            .flat_map(NameList::names)
            .any(|offered| same_tool(offered, name))
    };
    let tool = forbidden
        .iter()
        .filter(|name| !ran(figures, name))
        .map(|name| rule::split(name).0)
        .find(|name| {
            offers(&figures.offered_tools, name) && !offers(&figures.offered_subagents, name)
        })?;
    Some(format!(
        "{tool} is a tool, not a subagent type; to block a tool, use claude's --disallowedTools"
    ))
}

pub fn forbidden_subagents(forbidden: &[&str], figures: &Figures) -> Option<String> {
    if forbidden.is_empty() {
        return None;
    }
    let mut ran = figures.subagents.value().cloned().unwrap_or_default();
    ran.retain(|name, _| contains(forbidden, name));
    let Some(first) = ran.keys().next() else {
        return figures.subagents.lowered_by().map(cannot_tell);
    };
    Some(format!(
        "forbidden subagents ran ({}); claude's deny rule Agent({first}) prevents that",
        shorten(&table_text(&ran))
    ))
}

pub fn absent_subagents(required: &[&str], figures: &Figures) -> Option<String> {
    let absent: Vec<_> = required
        .iter()
        .copied()
        .filter(|name| !ran(figures, name))
        .collect();
    if absent.is_empty() {
        return None;
    }
    Some(match figures.subagents.lowered_by() {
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
    let modes = figures
        .modes
        .value()
        .map(Distinct::in_order)
        .unwrap_or_default();
    if let Some(wrong) = modes.iter().find(|mode| !is_required(mode)) {
        return Some(format!(
            "the permission mode was {}, not {}; set it with claude's --permission-mode",
            shorten(wrong),
            required.join(" or ")
        ));
    }
    if let Some(missing) = figures.modes.lowered_by() {
        return Some(cannot_tell(missing));
    }
    if modes.is_empty() {
        return Some(format!(
            "the input does not show the permission mode; {USE_STREAM_JSON}"
        ));
    }
    None
}

fn cannot_tell(missing: Missing) -> String {
    if missing.is_loss() {
        CANNOT_CHECK.into()
    } else {
        format!("{}; {USE_STREAM_JSON}", missing.explanation())
    }
}

fn contains(names: &[&str], wanted: &str) -> bool {
    names.iter().any(|name| same_name(name, wanted))
}

fn ran(figures: &Figures, subagent_type: &str) -> bool {
    let ran = figures.subagents.value();
    ran.is_some_and(|ran| ran.keys().any(|name| same_name(name, subagent_type)))
}
