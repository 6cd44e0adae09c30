//! Names in the spelling of the CLI's permission rules: `Write`, `Bash(git push *)`, `Agent(fork)`, `mcp__server`.

use wildmatch::WildMatchPattern;

use crate::claude::event::DeniedCall;
use crate::claude::names::{AGENT_TOOL, same_name, same_tool};
use crate::error::BadValue;
use crate::report::denied_tool;

/// One argument's comma list. A comma inside parentheses does not split it.
#[derive(Clone)]
pub struct List(Vec<String>);

impl List {
    pub fn parse(text: &str) -> Result<Self, BadValue> {
        let mut depth = 0usize;
        let names = text.split(|c| {
            match c {
                '(' => depth += 1,
                ')' => depth = depth.saturating_sub(1),
                _ => {}
            }
            c == ',' && depth == 0
        });
        let names = names.map(str::trim).map(|name| {
            (!name.is_empty())
                .then(|| name.into())
                .ok_or(BadValue::Empty)
        });
        names.collect::<Result<_, _>>().map(Self)
    }

    /// The same, but `Agent(TYPE)` means TYPE.
    pub fn of_subagents(text: &str) -> Result<Self, BadValue> {
        let mut types = Vec::new();
        for name in Self::parse(text)?.0 {
            match split(&name) {
                (tool, Some(inner)) if same_tool(tool, AGENT_TOOL) => {
                    types.extend(Self::parse(inner)?.0)
                }
                _ => types.push(name),
            }
        }
        Ok(Self(types))
    }
}

/// Every name of a repeated option.
pub fn names(lists: &[List]) -> Vec<&str> {
    lists
        .iter()
        .flat_map(|list| &list.0)
        .map(String::as_str)
        .collect()
}

/// A rule's tool, and what it has in parentheses.
pub fn split(rule: &str) -> (&str, Option<&str>) {
    let parts = rule.strip_suffix(')').and_then(|open| open.split_once('('));
    parts.map_or((rule, None), |(tool, pattern)| {
        (tool.trim_end(), Some(pattern))
    })
}

pub fn covers(rule: &str, denial: &DeniedCall) -> bool {
    let (tool, pattern) = split(rule);
    let matches_target = |pattern: &str| match &denial.subagent_type {
        // A subagent's type is a name, so its letter case does not matter.
        Some(subagent_type) => {
            matches_whole(&pattern.to_lowercase(), &subagent_type.to_lowercase())
        }
        None => matches_whole(pattern, denial.target.as_deref().unwrap_or_default()),
    };
    names_tool(tool, denied_tool(denial)) && pattern.is_none_or(matches_target)
}

fn names_tool(name: &str, tool: &str) -> bool {
    let server = tool
        .strip_prefix("mcp__")
        .and_then(|rest| rest.split_once("__"))
        .map(|(server, _)| server);
    let whole_server = name.strip_suffix("__*").unwrap_or(name);
    same_tool(name, tool)
        || server.is_some_and(|server| same_name(whole_server, &format!("mcp__{server}")))
}

fn matches_whole(pattern: &str, target: &str) -> bool {
    // No argument can hold a NUL, so `*` is the only wildcard.
    let matches = |pattern: &str| WildMatchPattern::<'*', '\0'>::new(pattern).matches(target);
    match pattern
        .strip_suffix(":*")
        .or_else(|| pattern.strip_suffix(" *"))
    {
        Some(command) => matches(command) || matches(&format!("{command} *")),
        None => matches(pattern),
    }
}
