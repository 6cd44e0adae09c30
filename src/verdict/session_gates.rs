//! The gates on denials, subagents and modes. Each function returns why its gate fails, if it
//! does.

use super::subagent_types::{SubagentTypes, is_match};
use crate::claude::names::same_name;
use crate::common::excerpt::shorten;
use crate::common::message::Message;
use crate::common::tally::format_counts;
use crate::report::{Figures, Missing, cannot_check, cannot_tell};

pub fn unseen_denials(figures: &Figures) -> Option<Message> {
    let missing = figures.denials.missing()?;
    if missing.is_loss() {
        return Some(cannot_check());
    }
    Some(
        missing
            .explanation()
            .led_by("denials may have gone unseen: "),
    )
}

pub fn forbidden_subagents(forbidden: &SubagentTypes, figures: &Figures) -> Option<Message> {
    if forbidden.0.is_empty() {
        return None;
    }
    let mut ran = figures.subagents.value().cloned().unwrap_or_default();
    ran.retain(|name, _| forbidden.include(name));
    let Some(first) = ran.keys().next() else {
        return figures.subagents.missing().map(cannot_tell);
    };
    let what = format!(
        "forbidden subagents ran ({})",
        shorten(&format_counts(&ran))
    );
    let remedy = format!("claude's deny rule Agent({}) prevents that", shorten(first));
    Some(Message::new(what).advise(remedy))
}

pub fn absent_subagents(required: &SubagentTypes, figures: &Figures) -> Option<Message> {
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
        None => Message::new(format!("no subagent of type {} ran", absent.join(" or "))),
    })
}

pub fn wrong_mode(required: &[&str], figures: &Figures) -> Option<Message> {
    if required.is_empty() {
        return None;
    }
    // The CLI takes `manual` for the mode that it reports as `default`.
    let is_required = |mode: &str| {
        contains(required, mode) || (mode == "default" && contains(required, "manual"))
    };
    let modes = figures.modes.value().cloned().unwrap_or_default();
    if let Some(wrong) = modes.iter().find(|mode| !is_required(mode)) {
        let what = format!(
            "the permission mode was {}, not {}",
            shorten(wrong),
            required.join(" or ")
        );
        return Some(Message::new(what).advise("set it with claude's --permission-mode"));
    }
    if let Some(missing) = figures.modes.missing() {
        return Some(cannot_tell(missing));
    }
    if modes.is_empty() {
        return Some(cannot_tell(Missing::Mode));
    }
    None
}

fn contains(names: &[&str], wanted: &str) -> bool {
    names.iter().any(|name| same_name(name, wanted))
}

fn ran(figures: &Figures, pattern: &str) -> bool {
    let ran = figures.subagents.value();
    ran.is_some_and(|ran| ran.keys().any(|name| is_match(pattern, name)))
}
