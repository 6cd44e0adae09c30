//! Collects the commands in the parser's tree. This is the only file that names the parser.

use rable::{ListItem, ListOperator, Node, NodeKind};

use super::forms::{Form, forms};
use super::words::{has_letter, unquote};
use super::{Command, Line};
use crate::claude::shell::is_forgiven;

const SHELLS: [&str; 3] = ["sh", "bash", "zsh"];
const FILLERS: [&str; 3] = ["cd", "echo", "true"];

/// A line within a line, such as the string of `sh -c`, is parsed again, and may hold more of them.
const MOST_PARSES: usize = 256;

pub fn read(text: &str) -> Line {
    let mut walk = Walk::default();
    walk.script(text, true);
    walk.line
}

#[derive(Default)]
struct Walk {
    line: Line,
    shell: Shell,
    step: usize,
    parses: usize,
}

/// What earlier commands have done to the shell that runs the next.
#[derive(Clone, Copy, Default)]
struct Shell {
    has_pipefail: bool,
    /// An `exit 0` may have ended it, so a status of 0 proves nothing of what follows.
    may_have_succeeded: bool,
}

/// In each method, `decides` says whether a status of 0 for the line proves one for this part.
impl Walk {
    fn script(&mut self, text: &str, decides: bool) {
        let Some(nodes) = self.parse(text) else {
            return;
        };
        for (place, node) in nodes.iter().enumerate() {
            if place > 0 {
                self.step += 1;
            }
            self.node(node, decides && place + 1 == nodes.len());
        }
    }

    fn parse(&mut self, text: &str) -> Option<Vec<Node>> {
        self.parses += 1;
        if self.parses <= MOST_PARSES
            && let Ok(nodes) = rable::parse(text, false)
        {
            return Some(nodes);
        }
        self.line.unread.push(text.into());
        None
    }

    fn node(&mut self, node: &Node, decides: bool) {
        match &node.kind {
            NodeKind::Command {
                assignments,
                words,
                redirects,
            } => {
                self.command(assignments, words, decides);
                self.expand([assignments, words, redirects].into_iter().flatten());
            }
            NodeKind::List { items } => self.list(items, decides),
            NodeKind::Pipeline { commands, .. } => self.pipeline(commands, decides),
            NodeKind::Time { pipeline, .. } => self.node(pipeline, decides),
            NodeKind::Negation { pipeline } => self.node(pipeline, false),
            NodeKind::BraceGroup { body, redirects } => {
                self.node(body, decides);
                self.expand(redirects);
            }
            NodeKind::Subshell { body, redirects } => {
                self.in_subshell(|walk| walk.node(body, decides));
                self.expand(redirects);
            }
            _ => self.control(node),
        }
    }

    /// Conditions, loops and the like, in which nothing decides.
    fn control(&mut self, node: &Node) {
        match &node.kind {
            NodeKind::If {
                condition,
                then_body,
                else_body,
                redirects,
            } => {
                self.branches(
                    [condition, then_body]
                        .into_iter()
                        .chain(else_body)
                        .map(Box::as_ref),
                );
                self.expand(redirects);
            }
            NodeKind::While {
                condition,
                body,
                redirects,
            }
            | NodeKind::Until {
                condition,
                body,
                redirects,
            } => {
                self.branches([&**condition, body]);
                self.expand(redirects);
            }
            NodeKind::For {
                words,
                body,
                redirects,
                ..
            }
            | NodeKind::Select {
                words,
                body,
                redirects,
                ..
            } => {
                self.expand(words.iter().flatten());
                self.branches([&**body]);
                self.expand(redirects);
            }
            NodeKind::ForArith {
                init,
                cond,
                incr,
                body,
                redirects,
            } => {
                self.expand_text(&format!("{init} {cond} {incr}"));
                self.branches([&**body]);
                self.expand(redirects);
            }
            NodeKind::Case {
                word,
                patterns,
                redirects,
            } => {
                self.expand([&**word]);
                self.expand(patterns.iter().flat_map(|arm| &arm.patterns));
                self.branches(patterns.iter().flat_map(|arm| &arm.body));
                self.expand(redirects);
            }
            NodeKind::Function { body, .. } | NodeKind::Coproc { command: body, .. } => {
                self.branches([&**body]);
            }
            NodeKind::ConditionalExpr { body, redirects } => {
                self.expand([&**body].into_iter().chain(redirects));
            }
            NodeKind::ArithmeticCommand {
                raw_content,
                redirects,
                ..
            } => {
                self.expand_text(raw_content);
                self.expand(redirects);
            }
            // The rest are words and their parts.
            _ => {}
        }
    }

    /// The parser nests its lists by precedence, so only an item's own two operators matter.
    fn list(&mut self, items: &[ListItem], decides: bool) {
        let mut before = None;
        for (place, item) in items.iter().enumerate() {
            if place > 0 {
                self.step += 1;
            }
            let command = &item.command;
            match (before, item.operator) {
                (Some(ListOperator::Or), _) => self.branches([command]),
                (_, Some(ListOperator::Background)) => {
                    self.in_subshell(|walk| walk.node(command, false))
                }
                (_, Some(ListOperator::Or | ListOperator::Semi)) => self.node(command, false),
                (_, Some(ListOperator::And) | None) => self.node(command, decides),
            }
            before = item.operator;
        }
    }

    fn pipeline(&mut self, parts: &[Node], decides: bool) {
        for (place, part) in parts.iter().enumerate() {
            let counts = self.shell.has_pipefail || place + 1 == parts.len();
            self.in_subshell(|walk| walk.node(part, decides && counts));
        }
    }

    /// Parts that may not run at all, so that a `pipefail` in one cannot be relied on after it.
    fn branches<'a>(&mut self, branches: impl IntoIterator<Item = &'a Node>) {
        for branch in branches {
            let had_pipefail = self.shell.has_pipefail;
            self.step += 1;
            self.node(branch, false);
            self.shell.has_pipefail &= had_pipefail;
        }
    }

    fn in_subshell(&mut self, walk: impl FnOnce(&mut Self)) {
        let shell = self.shell;
        walk(self);
        self.shell = shell;
    }

    /// For what is inside a word, which the CLI does not take for the end of the line.
    fn in_word(&mut self, walk: impl FnOnce(&mut Self)) {
        let ends_in_forgiven = self.line.ends_in_forgiven;
        self.in_subshell(walk);
        self.line.ends_in_forgiven = ends_in_forgiven;
    }

    fn command(&mut self, assignments: &[Node], words: &[Node], decides: bool) {
        let [assignments, words] =
            [assignments, words].map(|nodes| Vec::from_iter(nodes.iter().map(plain)));
        let Some(program) = words.first() else { return };
        let Some(forms) = forms(&assignments, &words) else {
            self.line.unread.push(words.join(" "));
            return;
        };
        let decides = decides && !self.shell.may_have_succeeded;
        let inner = forms.iter().find_map(inner_shell);
        self.shell.run(&words);
        self.line.ends_in_forgiven = forms.iter().any(|form| is_forgiven(&form.words));
        self.line.commands.push(Command {
            forms,
            decides,
            step: self.step,
            is_filler: inner.is_some() || FILLERS.contains(&program.as_str()),
        });
        if let Some((shell, script)) = inner {
            self.in_word(|walk| {
                walk.shell = shell;
                walk.script(&script, decides);
            });
        }
    }

    /// Finds the substitutions in words, redirections and the terms of `[[ … ]]`.
    fn expand<'a>(&mut self, nodes: impl IntoIterator<Item = &'a Node>) {
        for node in nodes {
            match &node.kind {
                NodeKind::Word { value, parts, .. } => {
                    for part in parts {
                        self.expand_part(part, value);
                    }
                }
                NodeKind::HereDoc {
                    content,
                    quoted: false,
                    ..
                } => self.expand_text(content),
                NodeKind::CondTerm { value, .. } => self.expand_text(value),
                NodeKind::Redirect { target: inner, .. }
                | NodeKind::UnaryTest { operand: inner, .. }
                | NodeKind::CondNot { operand: inner }
                | NodeKind::CondParen { inner } => self.expand([&**inner]),
                NodeKind::BinaryTest { left, right, .. }
                | NodeKind::CondAnd { left, right }
                | NodeKind::CondOr { left, right } => self.expand([&**left, right]),
                _ => {}
            }
        }
    }

    fn expand_part(&mut self, part: &Node, word: &str) {
        match &part.kind {
            NodeKind::CommandSubstitution { command, .. }
            | NodeKind::ProcessSubstitution { command, .. } => {
                self.in_word(|walk| walk.node(command, false));
                // The parser takes backticks within backticks for text.
                if word.contains("\\`") && !word.contains("$(") {
                    self.line.unread.push(word.into());
                }
            }
            // It also leaves a substitution as text from the third level down.
            NodeKind::WordLiteral { value } => {
                if let Some(script) = inside_substitution(value) {
                    self.in_word(|walk| walk.script(script, false));
                }
            }
            NodeKind::ParamExpansion { param, op, arg }
            | NodeKind::ParamIndirect { param, op, arg } => {
                for text in [param].into_iter().chain(op).chain(arg) {
                    self.expand_text(text);
                }
            }
            NodeKind::BraceExpansion { content } | NodeKind::LocaleString { content, .. } => {
                self.expand_text(content);
            }
            // What is no plain arithmetic may hold a substitution, or be a subshell in one.
            NodeKind::ArithmeticExpansion { expression: None } => {
                self.expand_text(&word.replace("$((", "$( ("));
            }
            _ => {}
        }
    }

    /// Finds the substitutions in text that the parser left whole, by putting it in double quotes.
    fn expand_text(&mut self, text: &str) {
        if !text.contains("$(") && !text.contains('`') {
            return;
        }
        let escaped = text
            .replace(r"\\", " ")
            .replace("\\\"", " ")
            .replace('"', "\\\"");
        for node in self.parse(&format!("\"{escaped} \"")).iter().flatten() {
            match &node.kind {
                NodeKind::Command { words, .. } => self.expand(words),
                _ => self.line.unread.push(text.into()),
            }
        }
    }
}

impl Shell {
    fn run(&mut self, words: &[String]) {
        match words {
            [program, options @ ..] if program == "set" => self.set(options),
            [program, status] if program == "exit" && status == "0" => {
                self.may_have_succeeded = true
            }
            _ => {}
        }
    }

    fn set(&mut self, options: &[String]) {
        for pair in options.windows(2).take_while(|pair| pair[0] != "--") {
            if pair[1] == "pipefail" {
                self.has_pipefail = has_letter(&pair[0], 'o');
            }
        }
    }
}

/// The shell that `sh -c` starts, and the line that it is given.
fn inner_shell(form: &Form) -> Option<(Shell, String)> {
    let (program, arguments) = form.words.split_first()?;
    if !SHELLS.contains(&program.as_str()) {
        return None;
    }
    let is_switch = |word: &str| word.starts_with(['-', '+']);
    let takes_value =
        |word: &str| is_switch(word) && !word.starts_with("--") && word.ends_with(['o', 'O']);
    let is_own = |place: usize| {
        is_switch(&arguments[place]) || (place > 0 && takes_value(&arguments[place - 1]))
    };
    let script = (0..arguments.len()).find(|place| !is_own(*place))?;
    let options = &arguments[..script];
    if !options.iter().any(|option| has_letter(option, 'c')) {
        return None;
    }
    let mut shell = Shell::default();
    shell.set(options);
    Some((shell, arguments[script].clone()))
}

fn inside_substitution(text: &str) -> Option<&str> {
    text.strip_prefix(['$', '<', '>'])?
        .strip_prefix('(')?
        .strip_suffix(')')
}

fn plain(word: &Node) -> String {
    let NodeKind::Word { value, parts, .. } = &word.kind else {
        return String::new();
    };
    match &parts[..] {
        [
            Node {
                kind: NodeKind::AnsiCQuote { decoded, .. },
                ..
            },
        ] => decoded.clone(),
        _ => unquote(value),
    }
}
