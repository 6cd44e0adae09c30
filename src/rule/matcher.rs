//! One `Tool` or `Tool(pattern)`, and the calls that it matches.

use super::Candidate;
use super::path::PathPattern;
use super::pattern::{CommandPattern, TextPattern, host};
use crate::claude::names::{AGENT_TOOL, same_tool};
use crate::claude::tools::{BASH, EDIT_TOOLS, READ_TOOLS, SKILL, WEB_FETCH};

#[derive(Clone)]
pub struct Matcher {
    tool: TextPattern,
    pattern: Option<Pattern>,
}

/// What is in the parentheses, in each way that it is read.
#[derive(Clone)]
struct Pattern {
    text: String,
    whole: TextPattern,
    /// Where it has the form `name:pattern`.
    argument: Option<(String, TextPattern)>,
    kind: Kind,
}

/// What else it can mean for its tool.
#[derive(Clone)]
enum Kind {
    Command(CommandPattern),
    Path {
        tools: Vec<&'static str>,
        path: PathPattern,
    },
    Host(TextPattern),
    /// Of a skill or a subagent type, in any letter case.
    Name(TextPattern),
    Plain,
}

impl Matcher {
    pub fn new(tool: &str, pattern: Option<&str>) -> Self {
        Self {
            tool: TextPattern::of_tool(tool),
            pattern: pattern.map(|text| Pattern {
                text: text.into(),
                whole: TextPattern::new(text),
                argument: argument(tool, text),
                kind: Kind::of(tool, text),
            }),
        }
    }

    /// Whether it matches the call as a whole, whatever the commands of its line.
    pub fn matches_whole(&self, call: &Candidate) -> bool {
        let Some(pattern) = &self.pattern else {
            return self.tool.matches(call.tool);
        };
        if let Kind::Path { tools, path } = &pattern.kind
            && tools.contains(&call.tool)
            && call.path().is_some_and(|found| {
                pattern.whole.matches(found) || path.matches(found, call.folder)
            })
        {
            return true;
        }
        self.tool.matches(call.tool)
            && (pattern.matches_target(call) || pattern.matches_argument(call))
    }

    /// None unless it is a `Bash(pattern)`.
    pub fn command(&self) -> Option<&CommandPattern> {
        match &self.pattern.as_ref()?.kind {
            Kind::Command(command) => Some(command),
            Kind::Path { .. } | Kind::Host(_) | Kind::Name(_) | Kind::Plain => None,
        }
    }

    pub fn pattern_text(&self) -> Option<&str> {
        Some(&self.pattern.as_ref()?.text)
    }
}

impl Pattern {
    fn matches_target(&self, call: &Candidate) -> bool {
        let target = call.subagent_type.or(call.target).unwrap_or_default();
        self.whole.matches(target)
            || match &self.kind {
                Kind::Host(pattern) => pattern.matches(host(target)),
                Kind::Name(pattern) => pattern.matches(without_slash(target)),
                Kind::Command(_) | Kind::Path { .. } | Kind::Plain => false,
            }
    }

    fn matches_argument(&self, call: &Candidate) -> bool {
        if self.argument.is_none() && call.target.is_some() {
            return false;
        }
        let Some(arguments) = call.arguments else {
            return false;
        };
        let mut found = false;
        arguments.whole().each_member(|name, value| {
            let Some(value) = value.scalar() else { return };
            if let Some((wanted, pattern)) = &self.argument {
                found |= name == wanted && pattern.matches(&value);
            }
            if call.target.is_none() {
                found |=
                    self.whole.matches(&value) || self.whole.matches(&format!("{name}={value}"));
            }
        });
        found
    }
}

impl Kind {
    fn of(tool: &str, pattern: &str) -> Self {
        let is = |name: &str| same_tool(tool, name);
        let tools = file_tools(tool);
        if is(BASH) {
            return Self::Command(CommandPattern::new(pattern));
        }
        if !tools.is_empty() {
            return Self::Path {
                tools,
                path: PathPattern::new(pattern),
            };
        }
        if is(SKILL) || is(AGENT_TOOL) {
            return Self::Name(TextPattern::in_any_case(without_slash(pattern)));
        }
        match pattern.strip_prefix("domain:") {
            Some(host) if is(WEB_FETCH) => Self::Host(TextPattern::in_any_case(host.trim())),
            _ => Self::Plain,
        }
    }
}

/// The tools whose paths a rule for `tool` is about.
fn file_tools(tool: &str) -> Vec<&'static str> {
    for family in [&EDIT_TOOLS[..], &READ_TOOLS] {
        match family.iter().position(|member| same_tool(tool, member)) {
            Some(0) => return family.to_vec(),
            Some(place) => return vec![family[place]],
            None => {}
        }
    }
    Vec::new()
}

fn argument(tool: &str, pattern: &str) -> Option<(String, TextPattern)> {
    // `Bash(timeout:*)` is the older spelling of a command with any arguments.
    if same_tool(tool, BASH) && pattern.ends_with(":*") {
        return None;
    }
    let (name, value) = pattern.split_once(':')?;
    // These would match nothing more, and to look for an argument takes time.
    if name.contains([' ', '*']) || (same_tool(tool, WEB_FETCH) && name == "domain") {
        return None;
    }
    Some((name.into(), TextPattern::new(value)))
}

fn without_slash(skill: &str) -> &str {
    skill.strip_prefix('/').unwrap_or(skill)
}
