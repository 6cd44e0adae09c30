//! One `Tool` or `Tool(pattern)`, and the calls that it matches.

use super::command::CommandPattern;
use super::path::PathPattern;
use super::pattern::{HostPattern, TextPattern};
use crate::audit::action::Action;
use crate::claude::names::{AGENT_TOOL, NamePattern, ToolPattern, same_tool};
use crate::claude::tools::{BASH, EDIT, EDIT_TOOLS, READ_TOOLS, SHELL_TOOLS, SKILL, WEB_FETCH};
use crate::error::BadValue;

/// The characters that can join commands in a shell line.
const OPERATORS: [char; 4] = [';', '&', '|', '\n'];
const SUBSTITUTIONS: [&str; 4] = ["`", "$(", "<(", ">("];

#[derive(Clone)]
pub struct Matcher {
    /// The tool's name or pattern, as it was typed.
    pub tool: String,
    tools: ToolPattern,
    pub pattern: Option<Pattern>,
}

/// The text in a rule's parentheses, in each way that it can be read.
#[derive(Clone)]
pub struct Pattern {
    pub text: String,
    whole: TextPattern,
    /// The argument's name and pattern, where the text has the form `name:pattern`.
    argument: Option<(String, TextPattern)>,
    /// The tools that `kind` applies to. A command pattern, for one, applies to every shell tool.
    family: &'static [&'static str],
    pub kind: PatternKind,
}

#[derive(Clone)]
pub enum PatternKind {
    Command(CommandPattern),
    Path(PathPattern),
    Host(HostPattern),
    /// The name of a skill or a subagent type, in any letter case.
    Name(NamePattern),
    Plain,
}

impl Matcher {
    pub fn of_tool(tool: &str) -> Self {
        Self {
            tool: tool.into(),
            tools: ToolPattern::new(tool),
            pattern: None,
        }
    }

    pub fn with_pattern(tool: &str, text: &str) -> Result<Self, BadValue> {
        let text = &text.replace(r"\(", "(").replace(r"\)", ")");
        Ok(Self::of_kind(tool, text, PatternKind::of(tool, text)?))
    }

    pub fn of_command(bare: &str) -> Self {
        let command = CommandPattern::of_bare(bare);
        Self::of_kind(BASH, &command.text.clone(), PatternKind::Command(command))
    }

    fn of_kind(tool: &str, text: &str, kind: PatternKind) -> Self {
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

    pub fn matches_tool(&self, tool: &str) -> bool {
        self.tools.matches(tool)
    }

    /// Whether the call's tool matches, and its whole target too if there is a pattern.
    pub fn matches_target(&self, action: &Action) -> bool {
        let call = action.call;
        let Some(pattern) = &self.pattern else {
            return self.matches_tool(call.tool());
        };
        if let PatternKind::Path(path) = &pattern.kind
            && pattern.family.contains(&call.tool())
            && Self::matches_file(pattern, path, action)
        {
            return true;
        }
        if !self.matches_tool(call.tool()) {
            return false;
        }
        let target = call.subagent_type.as_deref().or(call.target.as_deref());
        let target = target.unwrap_or_default();
        pattern.whole.matches(target)
            || match &pattern.kind {
                PatternKind::Host(host) => host.matches(target),
                PatternKind::Name(name) => name.matches(target),
                PatternKind::Command(_) | PatternKind::Path(_) | PatternKind::Plain => false,
            }
    }

    fn matches_file(pattern: &Pattern, path: &PathPattern, action: &Action) -> bool {
        let cwd = &action.cwd;
        let is_it =
            |found: &str| pattern.whole.matches(found) || path.matches(&cwd.join(found), cwd);
        action.path().is_some_and(is_it)
            || action
                .searched_files()
                .iter()
                .any(|file| path.matches(file, cwd))
    }

    pub fn reads_arguments(&self) -> bool {
        self.pattern.as_ref().is_some_and(|pattern| {
            let has_target = matches!(
                pattern.kind,
                PatternKind::Command(_) | PatternKind::Path(_) | PatternKind::Host(_)
            );
            pattern.argument.is_some() || !has_target
        })
    }

    pub fn matches_argument(&self, action: &Action) -> bool {
        let call = action.call;
        let Some(pattern) = &self.pattern else {
            return false;
        };
        if !self.reads_arguments() {
            return false;
        }
        let matches = |(name, value): &(String, String)| {
            let is_named =
                |(wanted, values): &(String, TextPattern)| name == wanted && values.matches(value);
            let is_whole = || {
                pattern.whole.matches(value) || pattern.whole.matches(&format!("{name}={value}"))
            };
            pattern.argument.as_ref().is_some_and(is_named) || (call.target.is_none() && is_whole())
        };
        self.matches_tool(call.tool()) && call.arguments.iter().any(matches)
    }

    /// Whether a match of the call's target also covers every command and redirection in its
    /// line.
    pub fn covers_line(&self, action: &Action) -> bool {
        let (Some(pattern), true) = (&self.pattern, action.is_shell_tool()) else {
            return true;
        };
        let line = action.call.target.as_deref().unwrap_or_default();
        let is_one_command = !line.contains(OPERATORS)
            && !SUBSTITUTIONS.iter().any(|opening| line.contains(opening));
        let hides_redirection = line.contains('>') && !pattern.text.contains('>');
        (is_one_command && !hides_redirection)
            || pattern.text.starts_with('*')
            || pattern.text.contains(OPERATORS)
    }

    /// Returns the pattern that applies to the commands in a call of `tool`.
    pub fn command_pattern(&self, tool: &str) -> Option<&CommandPattern> {
        let pattern = self.pattern.as_ref()?;
        match &pattern.kind {
            PatternKind::Command(command) if pattern.family.contains(&tool) => Some(command),
            _ => None,
        }
    }

    /// Returns the path pattern of an `Edit(path)` rule.
    pub fn edited_path(&self) -> Option<&PathPattern> {
        match &self.pattern.as_ref()?.kind {
            PatternKind::Path(path) if self.is_for(EDIT) => Some(path),
            _ => None,
        }
    }
}

impl PatternKind {
    fn of(tool: &str, pattern: &str) -> Result<Self, BadValue> {
        let is_any = |tools: &[&str]| tools.iter().any(|name| same_tool(tool, name));
        if is_any(&SHELL_TOOLS) {
            return Ok(Self::Command(CommandPattern::new(pattern)));
        }
        if is_any(&EDIT_TOOLS) || is_any(&READ_TOOLS) {
            return PathPattern::new(pattern).map(Self::Path);
        }
        if is_any(&[SKILL, AGENT_TOOL]) {
            return Ok(Self::Name(NamePattern::new(pattern)));
        }
        Ok(match pattern.split_once(':') {
            Some((name, host)) if is_any(&[WEB_FETCH]) && name.trim() == "domain" => {
                Self::Host(HostPattern::new(host.trim()))
            }
            _ => Self::Plain,
        })
    }
}

/// Returns the tools that `tool` stands for in a rule with a pattern. `Edit`, for one, stands for
/// every tool that edits.
fn family(tool: &str) -> &'static [&'static str] {
    for family in [&SHELL_TOOLS[..], &EDIT_TOOLS, &READ_TOOLS] {
        match family.iter().position(|member| same_tool(tool, member)) {
            Some(0) => return family,
            Some(position) => return &family[position..=position],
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
