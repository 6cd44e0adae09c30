//! Text to a `syntax` tree. This is the only file that names the parser.
//!
//! The parser is made for editors, and is often nearly right. It groups `a && b 2>&1 | c` as
//! `(a && b) | c`, so only the order of its commands and operators is used. Where it is seen to be
//! wrong, the copy that it reads is mended and it tries again, or else the line is unread.

use std::ops::{ControlFlow, Range};

use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use super::Unread;
use super::arguments::unquote;
use super::respell::{HereDocument, LETTER, here_documents, respell};
use super::syntax::{Joint, Kind, Part, Script};

/// Linux passes no longer argument to a shell.
const MOST_BYTES: usize = 128 << 10;

/// Of groups, loops, substitutions and inner shells, each of which takes a recursion.
pub const MOST_DEPTH: usize = 32;

/// The parser's work is counted in pieces of text that it asks for, and in hundreds of its steps.
const PIECE_BYTES: usize = 1 << 10;
const MOST_WORK: usize = 2500;

/// As a command's name, one of these shows that the parser lost its way.
const KEYWORDS: [&str; 18] = [
    "!", "{", "}", "[[", "if", "then", "elif", "else", "fi", "for", "while", "until", "do", "done",
    "case", "esac", "function", "coproc",
];

/// What one line has taken so far, with all the scripts inside it.
#[derive(Default)]
pub struct Work(usize);

enum Fault {
    Unread,
    /// These bytes of the parser's copy must all become this one.
    Respell(Range<usize>, u8),
}

impl From<Unread> for Fault {
    fn from(_: Unread) -> Self {
        Self::Unread
    }
}

pub fn parse(text: &str, depth: usize, work: &mut Work) -> Result<Script, Unread> {
    if text.len() > MOST_BYTES {
        return Err(Unread);
    }
    let mut quoted = Vec::new();
    let mut documents = here_documents(text, &quoted);
    let mut copy = respell(text, &documents);
    loop {
        let tree = tree_of(&copy, work)?;
        let root = tree.root_node();
        let mut operators = documents.iter().map(|document| document.operator);
        if let Some(operator) = operators.find(|at| !is_redirection(root, *at)) {
            quoted.push(operator);
            documents = here_documents(text, &quoted);
            copy = respell(text, &documents);
            continue;
        }
        if root.has_error() {
            return Err(Unread);
        }
        let mut reader = Reader {
            text,
            documents: &documents,
            work,
            end: 0,
        };
        match reader.script(root, &mut Part::default(), depth) {
            Ok(script) => return Ok(script),
            Err(Fault::Respell(bytes, byte)) => copy[bytes].fill(byte),
            Err(Fault::Unread) => return Err(Unread),
        }
    }
}

fn tree_of(copy: &[u8], work: &mut Work) -> Result<Tree, Unread> {
    let mut parser = Parser::new();
    let bash = tree_sitter_bash::LANGUAGE.into();
    parser.set_language(&bash).map_err(|_| Unread)?;
    let allowed = MOST_WORK.saturating_sub(work.0);
    let mut pieces = 0;
    let mut read = |at: usize, _| {
        pieces += 1;
        match copy.get(at..) {
            Some(rest) if pieces <= allowed => &rest[..rest.len().min(PIECE_BYTES)],
            _ => &[],
        }
    };
    let mut steps = 0;
    let mut count_step = |_: &ParseState| {
        steps += 1;
        if steps <= allowed {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    };
    let options = ParseOptions::new().progress_callback(&mut count_step);
    let tree = parser.parse_with_options(&mut read, None, Some(options));
    work.0 += pieces + steps;
    tree.filter(|_| work.0 <= MOST_WORK).ok_or(Unread)
}

fn is_redirection(root: Node, at: usize) -> bool {
    let operator = root.descendant_for_byte_range(at, at + 1);
    let whole = operator.and_then(|operator| operator.parent());
    whole.is_some_and(|whole| whole.kind() == "file_redirect")
}

fn children(node: Node) -> Vec<Node> {
    node.children(&mut node.walk()).collect()
}

struct Reader<'a> {
    text: &'a str,
    documents: &'a [HereDocument],
    work: &'a mut Work,
    /// Where the latest word or part ended.
    end: usize,
}

impl Reader<'_> {
    fn source(&self, bytes: Range<usize>) -> Result<&str, Unread> {
        self.text.get(bytes).ok_or(Unread)
    }

    /// The parts within `whole`. Any words beside them, such as a loop's, go to its `owner`.
    fn script(&mut self, whole: Node, owner: &mut Part, depth: usize) -> Result<Script, Fault> {
        if depth > MOST_DEPTH {
            return Err(Fault::Unread);
        }
        let mut script = Script::new();
        let mut is_negated = false;
        // A long chain is a deep tree, so this does not recurse.
        let mut unvisited = Vec::from_iter(children(whole).into_iter().rev());
        while let Some(node) = unvisited.pop() {
            match node.kind() {
                "list"
                | "pipeline"
                | "negated_command"
                | "do_group"
                | "elif_clause"
                | "else_clause"
                | "case_item"
                | "redirected_statement" => {
                    if node.child(0).is_some_and(is_redirect) {
                        self.end = node.start_byte();
                        script.push(Part::default());
                    }
                    unvisited.extend(children(node).into_iter().rev());
                }
                "!" => is_negated = true,
                "|" | "|&" => join(&mut script, Joint::Pipe),
                "&&" => join(&mut script, Joint::And),
                "||" => join(&mut script, Joint::Or),
                "&" => join(&mut script, Joint::Background),
                "comment" => self.comment(node)?,
                _ if is_redirect(node) => match script.last_mut() {
                    Some(last) => self.redirection(node, last, depth)?,
                    None => {
                        self.end = node.start_byte();
                        self.redirection(node, owner, depth)?;
                    }
                },
                _ if !node.is_named() => {}
                _ => {
                    self.end = node.start_byte();
                    if let Some(mut part) = self.part(node, depth)? {
                        part.is_negated = std::mem::take(&mut is_negated);
                        script.push(part);
                    } else {
                        self.substitutions(node, owner, depth)?;
                        owner.words.push(unquote(self.source(node.byte_range())?));
                    }
                    self.end = node.end_byte();
                }
            }
        }
        Ok(script)
    }

    /// None for a node that is a word.
    fn part(&mut self, node: Node, depth: usize) -> Result<Option<Part>, Fault> {
        let mut part = Part::default();
        let opening = node.child(0).map_or("", |first| first.kind());
        match node.kind() {
            "command" | "declaration_command" | "unset_command" => {
                self.command(node, &mut part, depth)?;
            }
            "variable_assignment" | "variable_assignments" => {
                self.substitutions(node, &mut part, depth)?;
            }
            "test_command" | "compound_statement" if opening != "{" => {
                self.substitutions(node, &mut part, depth)?;
                let words = self.source(node.byte_range())?.split_whitespace();
                part.words = [opening.into()].into();
                part.words.extend(words.skip(1).map(unquote));
            }
            "compound_statement" => {
                part.kind = Kind::Group(self.script(node, &mut part, depth + 1)?);
            }
            "subshell" => part.kind = Kind::Subshell(self.script(node, &mut part, depth + 1)?),
            "if_statement"
            | "while_statement"
            | "for_statement"
            | "c_style_for_statement"
            | "case_statement"
            | "function_definition" => {
                part.kind = Kind::Control(self.script(node, &mut part, depth + 1)?);
            }
            _ => return Ok(None),
        }
        Ok(Some(part))
    }

    fn command(&mut self, command: Node, part: &mut Part, depth: usize) -> Result<(), Fault> {
        for node in children(command) {
            match node.kind() {
                "comment" => self.comment(node)?,
                "subshell" => return self.gap_before(node).and(Err(Fault::Unread)),
                "command_name" if KEYWORDS.contains(&self.source(node.byte_range())?) => {
                    return Err(Fault::Unread);
                }
                "variable_assignment" if part.words.is_empty() => {
                    let assignment = self.word(node, part, depth)?;
                    part.assignments.push(assignment);
                }
                _ if is_redirect(node) => self.redirection(node, part, depth)?,
                _ => self.add_word(node, part, depth)?,
            }
        }
        Ok(())
    }

    fn redirection(&mut self, whole: Node, part: &mut Part, depth: usize) -> Result<(), Fault> {
        self.gap_before(whole)?;
        let mut nodes = children(whole).into_iter();
        let operator = nodes.find(|node| !node.is_named()).ok_or(Unread)?;
        self.end = operator.end_byte();
        if !operator.kind().ends_with("&-") {
            let operand = self.word(nodes.next().ok_or(Unread)?, part, depth)?;
            let is_descriptor = operand.trim_end_matches('-').parse::<u32>().is_ok();
            let written = self.source(operator.start_byte()..self.text.len())?;
            match operator.kind() {
                ">&" | "<&" if is_descriptor || operand == "-" => {}
                "<<<" => part.here_documents.push(operand),
                _ if written.starts_with("<<") => self.here_document(operator, part, depth)?,
                "<" | "<&" => part.inputs.push(operand),
                _ => part.outputs.push(operand),
            }
        }
        // In `a > b c`, the parser takes the `c` for another file.
        for node in nodes {
            match node.kind() {
                "comment" => self.comment(node)?,
                _ => self.add_word(node, part, depth)?,
            }
        }
        Ok(())
    }

    fn here_document(
        &mut self,
        operator: Node,
        part: &mut Part,
        depth: usize,
    ) -> Result<(), Fault> {
        let mut documents = self.documents.iter();
        let document = documents.find(|document| document.operator == operator.start_byte());
        let document = document.ok_or(Unread)?;
        let body = self.source(document.body.clone())?.to_string();
        if document.is_expanded && has_substitution(&body) {
            // Between double quotes, the same substitutions run.
            let quoted = format!(": \"{} \"", body.replace('"', " "));
            for inner in parse(&quoted, depth + 1, self.work)? {
                part.substitutions.extend(inner.substitutions);
            }
        }
        part.here_documents.push(body);
        Ok(())
    }

    /// The parser splits some words in two, as at a backslash and a newline.
    fn add_word(&mut self, node: Node, part: &mut Part, depth: usize) -> Result<(), Fault> {
        let is_joined = self.gap_before(node)?.is_empty();
        let word = self.word(node, part, depth)?;
        match part.words.last_mut().or(part.assignments.last_mut()) {
            Some(last) if is_joined => last.push_str(&word),
            _ => part.words.push(word),
        }
        Ok(())
    }

    fn word(&mut self, node: Node, part: &mut Part, depth: usize) -> Result<String, Fault> {
        self.gap_before(node)?;
        let text = self.source(node.byte_range())?;
        // After `==` or `=~`, the parser takes operators for parts of a pattern.
        if node.kind() == "regex" && text.contains([';', '&', '|', '<', '>', '\n']) {
            return Err(Fault::Respell(self.end - 2..self.end, LETTER));
        }
        let word = unquote(text.trim_start());
        self.substitutions(node, part, depth)?;
        self.end = node.end_byte();
        Ok(word)
    }

    /// What stands between a word and the one before it. The parser may run a command on into the
    /// next line, as after a pipeline of three.
    fn gap_before(&self, node: Node) -> Result<String, Fault> {
        let text = self.source(node.byte_range())?;
        let start = node.end_byte() - text.trim_start_matches([' ', '\t', '\n']).len();
        let gap = self.source(self.end..start)?.replace("\\\n", "");
        if gap.contains(['\n', '#']) {
            return Err(Fault::Respell(self.end..self.end + 1, b';'));
        }
        // It drops the `-` of `cd - 2>&1`.
        if let Some(dash) = self.source(self.end..start)?.find('-') {
            return Err(Fault::Respell(self.end + dash..self.end + dash + 1, LETTER));
        }
        Ok(gap)
    }

    /// In bash, a `#` starts one only where a word could start.
    fn comment(&self, node: Node) -> Result<(), Fault> {
        let at = node.start_byte();
        let before = self.source(0..at)?;
        if before.is_empty() || before.ends_with([' ', '\t', '\n', ';', '&', '|', '(']) {
            return Ok(());
        }
        Err(Fault::Respell(at..at + 1, LETTER))
    }

    fn substitutions(&mut self, word: Node, part: &mut Part, depth: usize) -> Result<(), Fault> {
        let mut unvisited = vec![word];
        while let Some(node) = unvisited.pop() {
            let text = self.source(node.byte_range())?;
            match node.kind() {
                "command_substitution" if is_plain_arithmetic(text) => {}
                "command_substitution" | "process_substitution" => {
                    // The parser takes backticks within backticks for text.
                    if text.ends_with('`') && text.matches('`').count() > 2 {
                        return Err(Fault::Unread);
                    }
                    let mut owner = Part::default();
                    let mut script = self.script(node, &mut owner, depth + 1)?;
                    if script.is_empty() {
                        script.push(owner);
                    }
                    part.substitutions.push(script);
                }
                // It also leaves those in some patterns and defaults as text.
                "word" | "regex" | "extglob_pattern" | "string_content" => {
                    if has_substitution(text) {
                        return Err(Fault::Unread);
                    }
                }
                _ => unvisited.extend(children(node).into_iter().rev()),
            }
        }
        Ok(())
    }
}

fn is_redirect(node: Node) -> bool {
    matches!(node.kind(), "file_redirect" | "herestring_redirect")
}

fn join(script: &mut Script, joint: Joint) {
    if let Some(last) = script.last_mut() {
        last.joint = joint;
    }
}

/// The parser may take `$((a + 1))` for a subshell in a substitution.
fn is_plain_arithmetic(text: &str) -> bool {
    let inside = text
        .strip_prefix("$((")
        .and_then(|open| open.strip_suffix("))"));
    inside.is_some_and(|inside| !inside.contains(['(', '`']))
}

fn has_substitution(text: &str) -> bool {
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '\\' => _ = chars.next(),
            '`' => return true,
            '$' if chars.peek() == Some(&'(') => return true,
            _ => {}
        }
    }
    false
}
