//! Names in gates that would match nothing, and so pass. Only the input can show most of them.

use super::subagent_types::{SubagentTypes, is_match, known_types};
use crate::claude::names::{
    ToolPattern, is_mcp_name, same_tool, split_rule, with_and_without_plugin,
};
use crate::claude::tools::BUILT_IN;
use crate::common::message::Message;
use crate::report::Figures;

/// What is wrong with one value of `--forbid`, if anything is.
pub fn of_forbidden_type(given: &str, figures: &Figures) -> Option<Message> {
    let known = known_types(figures);
    let is_known = |pattern: &str| known.iter().any(|name| is_match(pattern, name));
    let patterns = SubagentTypes::resolve(&[given], figures).0;
    for pattern in patterns.iter().filter(|pattern| !is_known(pattern)) {
        let tool = split_rule(pattern).0;
        if is_offered_tool(tool, figures) && !is_known(tool) {
            let mistake = Message::new(format!("{tool} is a tool, not a subagent type"));
            return Some(mistake.advise("to forbid its calls, use --forbid-call"));
        }
        if let Some(likely) = closest(pattern, known.iter().copied()) {
            return Some(Message::new(format!(
                "the run has no subagent type {pattern} (did you mean {likely}?)"
            )));
        }
    }
    // Input with no run knows no names, and has an error of its own.
    let has_run = figures.sessions.value() > Some(&0);
    let is_phrase = patterns.len() > 1 && given.contains(' ') && !given.contains('(');
    if has_run && is_phrase && !patterns.into_iter().any(is_known) {
        let mistake = Message::new(format!("the run has no subagent type {given}"));
        return Some(mistake.advise(
            "to forbid a command, use --forbid-call, and put commas between several types",
        ));
    }
    None
}

fn is_offered_tool(name: &str, figures: &Figures) -> bool {
    let mut offered = figures.offered_tools();
    // Any other wildcard may be meant for a type that this run does not have.
    if is_mcp_name(name) {
        let pattern = ToolPattern::new(name);
        offered.any(|tool| pattern.matches(tool))
    } else {
        offered.any(|tool| same_tool(name, tool))
    }
}

/// Reports a mistyped tool in a rule, such as the `Edti` of `--forbid-call 'Edti(tests/**)'`.
pub fn of_tool_in_rule(tool: &str, figures: &Figures) -> Option<Message> {
    let remedy = format!("for a command, write 'Bash({tool} *)'");
    unknown_tool(tool, Some(&remedy), figures)
}

/// Reports a mistyped tool in a field, such as the `Bsah` of `--require tools.Bsah=0`. Any other
/// unknown tool just has no calls.
pub fn of_counted_tool(tool: &str, figures: &Figures) -> Option<Message> {
    let is_command = tool.contains(' ');
    let remedy = is_command.then_some("to forbid a command, use --forbid-call");
    unknown_tool(tool, remedy, figures)
}

/// Reports a tool that the run does not know. A name that is no typo of a known one is a mistake
/// only if it has a `remedy`.
fn unknown_tool(tool: &str, remedy: Option<&str>, figures: &Figures) -> Option<Message> {
    if may_be_tool(tool, figures) {
        return None;
    }
    let mistake = format!("the run has no tool {tool}");
    Some(match closest(tool, known_tools(figures)) {
        Some(likely) => Message::new(format!("{mistake} (did you mean {likely}?)")),
        None => Message::new(mistake).advise(remedy?),
    })
}

fn may_be_tool(name: &str, figures: &Figures) -> bool {
    name.contains('*') || is_mcp_name(name) || known_tools(figures).any(|one| same_tool(one, name))
}

/// Returns the tools that are built in, offered or called.
fn known_tools(figures: &Figures) -> impl Iterator<Item = &str> {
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

/// The one of the `known` names that `typed` is a typo of, if there is one.
fn closest<'a>(typed: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    if typed.contains('*') {
        return None;
    }
    let typed = typed.to_lowercase();
    let max_edits = if typed.chars().count() < 8 { 1 } else { 2 };
    let edits = |name: &str| strsim::osa_distance(&typed, &name.to_lowercase());
    known
        .flat_map(with_and_without_plugin)
        .filter(|name| edits(name) <= max_edits)
        .min_by_key(|name| edits(name))
}
