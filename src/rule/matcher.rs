//! One `Tool` or `Tool(pattern)`, and the calls that it matches.

use super::command::CommandPattern;
use super::path::PathPattern;
use super::pattern::{HostPattern, TextPattern};
use crate::action::Action;
use crate::claude::names::{AGENT_TOOL, same_tool, with_and_without_plugin};
use crate::claude::tools::{BASH, EDIT_TOOLS, READ_TOOLS, SHELL_TOOLS, SKILL, WEB_FETCH};
use crate::error::BadValue;

/// What can join commands in a line.
const OPERATORS: [char; 4] = [';', '&', '|', '\n'];
const SUBSTITUTIONS: [&str; 4] = ["`", "$(", "<(", ">("];

#[derive(Clone)]
pub struct Matcher {
    /// As it was typed.
    pub tool: String,
    tools: TextPattern,
    pub pattern: Option<Pattern>,
}

/// What is in the parentheses, in each way that it is read.
#[derive(Clone)]
pub struct Pattern {
    pub text: String,
    whole: TextPattern,
    /// Where it has the form `name:pattern`.
    argument: Option<(String, TextPattern)>,
    /// The tools for which it is also of its `kind`.
    family: &'static [&'static str],
    pub kind: Kind,
}

#[derive(Clone)]
pub enum Kind {
    Command(CommandPattern),
    Path(PathPattern),
    Host(HostPattern),
    /// Of a skill or a subagent type, in any letter case.
    Name(TextPattern),
    Plain,
}

impl Matcher {
    pub fn of_tool(tool: &str) -> Self {
        Self {
            tool: tool.into(),
            tools: TextPattern::of_tool(tool),
            pattern: None,
        }
    }

    pub fn with_pattern(tool: &str, text: &str) -> Result<Self, BadValue> {
        Ok(Self::of_kind(tool, text, Kind::of(tool, text)?))
    }

    pub fn of_command(bare: &str) -> Self {
        let command = CommandPattern::of_bare(bare);
        Self::of_kind(BASH, &command.text.clone(), Kind::Command(command))
    }

    fn of_kind(tool: &str, text: &str, kind: Kind) -> Self {
        let pattern = Pattern {
            text: text.into(),
            whole: TextPattern::new(text),
            argument: argument(tool, text),
            family: family(tool),
            kind,
        };
        Self {
            pattern: Some(pattern),
            ..Self::of_tool(tool)
        }
    }

    pub fn is_for(&self, tool: &str) -> bool {
        same_tool(&self.tool, tool)
    }

    /// By its tool alone where there is no pattern.
    pub fn matches_target(&self, action: &Action) -> bool {
        let call = action.call;
        let Some(pattern) = &self.pattern else {
            return self.tools.matches(call.tool());
        };
        if let Kind::Path(path) = &pattern.kind
            && pattern.family.contains(&call.tool())
            && let Some(found) = action.path()
            && (pattern.whole.matches(found) || path.matches(&action.cwd.join(found), &action.cwd))
        {
            return true;
        }
        if !self.tools.matches(call.tool()) {
            return false;
        }
        let target = call.subagent_type.as_deref().or(call.target.as_deref());
        let target = target.unwrap_or_default();
        pattern.whole.matches(target)
            || match &pattern.kind {
                Kind::Host(host) => host.matches(target),
                Kind::Name(name) => {
                    with_and_without_plugin(without_slash(target)).any(|one| name.matches(one))
                }
                Kind::Command(_) | Kind::Path(_) | Kind::Plain => false,
            }
    }

    pub fn reads_arguments(&self) -> bool {
        self.pattern.as_ref().is_some_and(|pattern| {
            let has_target = matches!(
                pattern.kind,
                Kind::Command(_) | Kind::Path(_) | Kind::Host(_)
            );
            pattern.argument.is_some() || !has_target
        })
    }

    pub fn matches_argument(&self, action: &Action) -> bool {
        let call = action.call;
        let Some(pattern) = self.pattern.as_ref().filter(|_| self.reads_arguments()) else {
            return false;
        };
        let matches = |(name, value): &(String, String)| {
            let is_named =
                |(wanted, values): &(String, TextPattern)| name == wanted && values.matches(value);
            let is_whole = || {
                pattern.whole.matches(value) || pattern.whole.matches(&format!("{name}={value}"))
            };
            pattern.argument.as_ref().is_some_and(is_named) || (call.target.is_none() && is_whole())
        };
        self.tools.matches(call.tool()) && call.arguments.iter().any(matches)
    }

    /// Of a call whose target it matches: whether it means all that the call's line runs.
    pub fn covers_line(&self, action: &Action) -> bool {
        let (Some(pattern), Some(_)) = (&self.pattern, &action.line) else {
            return true;
        };
        let line = action.call.target.as_deref().unwrap_or_default();
        let is_one_command = !line.contains(OPERATORS)
            && !SUBSTITUTIONS.iter().any(|opening| line.contains(opening));
        is_one_command || pattern.text.starts_with('*') || pattern.text.contains(OPERATORS)
    }

    /// What it asks of the commands in a call of `tool`.
    pub fn command_pattern(&self, tool: &str) -> Option<&CommandPattern> {
        let pattern = self.pattern.as_ref()?;
        match &pattern.kind {
            Kind::Command(command) if pattern.family.contains(&tool) => Some(command),
            _ => None,
        }
    }

    /// None unless it is an `Edit(path)`.
    pub fn edited_path(&self) -> Option<&PathPattern> {
        match &self.pattern.as_ref()?.kind {
            Kind::Path(path) if self.is_for(EDIT_TOOLS[0]) => Some(path),
            _ => None,
        }
    }
}

impl Kind {
    fn of(tool: &str, pattern: &str) -> Result<Self, BadValue> {
        let is_any = |tools: &[&str]| tools.iter().any(|name| same_tool(tool, name));
        if is_any(&SHELL_TOOLS) {
            return Ok(Self::Command(CommandPattern::new(pattern)));
        }
        if is_any(&EDIT_TOOLS) || is_any(&READ_TOOLS) {
            return PathPattern::new(pattern).map(Self::Path);
        }
        if is_any(&[SKILL, AGENT_TOOL]) {
            return Ok(Self::Name(TextPattern::in_any_case(without_slash(pattern))));
        }
        Ok(match pattern.split_once(':') {
            Some((name, host)) if is_any(&[WEB_FETCH]) && name.trim() == "domain" => {
                Self::Host(HostPattern::new(host.trim()))
            }
            _ => Self::Plain,
        })
    }
}

/// The first tool of a family stands for all of it, and each other for itself.
fn family(tool: &str) -> &'static [&'static str] {
    for family in [&SHELL_TOOLS[..], &EDIT_TOOLS, &READ_TOOLS] {
        match family.iter().position(|member| same_tool(tool, member)) {
            Some(0) => return family,
            Some(place) => return &family[place..=place],
            None => {}
        }
    }
    &[]
}

fn argument(tool: &str, pattern: &str) -> Option<(String, TextPattern)> {
    // `Bash(timeout:*)` is the older spelling of a command with any arguments.
    if same_tool(tool, BASH) && pattern.ends_with(":*") {
        return None;
    }
    let (name, value) = pattern.split_once(':')?;
    let name = name.trim();
    // These would match nothing more, and to keep arguments takes time and memory.
    if name.contains([' ', '*']) || (same_tool(tool, WEB_FETCH) && name == "domain") {
        return None;
    }
    Some((name.into(), TextPattern::new(value.trim())))
}

fn without_slash(skill: &str) -> &str {
    skill.strip_prefix('/').unwrap_or(skill)
}
