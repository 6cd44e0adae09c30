//! Parses text into a `syntax` tree. This is the only file that names the parser.
//!
//! The parser is made for editors, and is often nearly right. It groups `a && b 2>&1 | c` as
//! `(a && b) | c`, so only the order of its commands and operators is used. Where it is seen to be
//! wrong, the copy that it reads is mended and it tries again, or else the line is unparsed.

use std::cell::RefCell;
use std::ops::{ControlFlow, Range};

use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use super::Unparsed;
use super::sanitize::{HereDocument, LETTER, here_documents, sanitize};
use super::syntax::{Connector, Part, PartKind, Parts};
use super::words::{split_words, unquote};

/// Linux limits one argument to 128 KiB, so no longer line can have run.
const MAX_LINE_BYTES: usize = 128 << 10;

/// How deeply groups, loops, substitutions and inner shells may nest. Each level takes a recursion.
pub const MAX_DEPTH: usize = 32;

/// The size of the pieces in which the parser is given its text. Its work is counted in those
/// pieces, and in hundreds of its steps.
const PIECE_BYTES: usize = 1 << 10;
const MAX_PARSE_COST: usize = 2500;

/// Bash's keywords. One of them as a command's name shows that the parser has misread the line.
const KEYWORDS: [&str; 18] = [
    "!", "{", "}", "[[", "if", "then", "elif", "else", "fi", "for", "while", "until", "do", "done",
    "case", "esac", "function", "coproc",
];

thread_local! {
    /// Each thread keeps one parser, so that none has to be made for each line.
    static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
}

/// The work that parsing one line has taken so far, with all the scripts inside it.
#[derive(Default)]
pub struct ParseCost(usize);

enum ParseError {
    Unparsed,
    /// The line must be parsed again, with each of these bytes replaced by this one.
    Replace(Range<usize>, u8),
}

impl From<Unparsed> for ParseError {
    fn from(_: Unparsed) -> Self {
        Self::Unparsed
    }
}

pub fn parse(text: &str, depth: usize, cost: &mut ParseCost) -> Result<Parts, Unparsed> {
    if text.len() > MAX_LINE_BYTES {
        return Err(Unparsed);
    }
    let mut quoted = Vec::new();
    let mut documents = here_documents(text, &quoted);
    let mut copy = sanitize(text, &documents);
    loop {
        let tree = PARSER.with_borrow_mut(|parser| tree_of(parser, &copy, cost))?;
        let root = tree.root_node();
        let mut operators = documents.iter().map(|document| document.operator);
        if let Some(operator) = operators.find(|at| !is_redirection(root, *at)) {
            quoted.push(operator);
            documents = here_documents(text, &quoted);
            copy = sanitize(text, &documents);
            continue;
        }
        if root.has_error() {
            return Err(Unparsed);
        }
        let mut reader = Reader {
            text,
            documents: &documents,
            cost,
            end: 0,
        };
        match reader.script(root, &mut Part::default(), depth) {
            Ok(script) => return Ok(script),
            Err(ParseError::Replace(bytes, byte)) => copy[bytes].fill(byte),
            Err(ParseError::Unparsed) => return Err(Unparsed),
        }
    }
}

fn tree_of(parser: &mut Parser, copy: &[u8], cost: &mut ParseCost) -> Result<Tree, Unparsed> {
    // Setting the language also drops whatever the last parse left.
    let bash = tree_sitter_bash::LANGUAGE.into();
    parser.set_language(&bash).map_err(|_| Unparsed)?;
    let allowed = MAX_PARSE_COST.saturating_sub(cost.0);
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
    cost.0 += pieces + steps;
    if cost.0 > MAX_PARSE_COST {
        return Err(Unparsed);
    }
    tree.ok_or(Unparsed)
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
    cost: &'a mut ParseCost,
    /// The offset at which the latest word or part ended.
    end: usize,
}

impl Reader<'_> {
    fn source(&self, bytes: Range<usize>) -> Result<&str, Unparsed> {
        self.text.get(bytes).ok_or(Unparsed)
    }

    /// Converts the parts within `whole`. Any words beside them, such as a loop's, go to its
    /// `owner`.
    fn script(&mut self, whole: Node, owner: &mut Part, depth: usize) -> Result<Parts, ParseError> {
        if depth > MAX_DEPTH {
            return Err(ParseError::Unparsed);
        }
        let mut script = Parts::new();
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
                "|" | "|&" => join(&mut script, Connector::Pipe),
                "&&" => join(&mut script, Connector::And),
                "||" => join(&mut script, Connector::Or),
                "&" => join(&mut script, Connector::Background),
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

    /// Converts a node to a part, or returns None if the node is a word.
    fn part(&mut self, node: Node, depth: usize) -> Result<Option<Part>, ParseError> {
        let mut part = Part::default();
        let opening = node.child(0).map_or("", |first| first.kind());
        match node.kind() {
            "command" | "declaration_command" | "unset_command" => {
                self.command(node, &mut part, depth)?;
            }
            "variable_assignment" | "variable_assignments" => {
                part.assignments = split_words(self.source(node.byte_range())?);
                self.substitutions(node, &mut part, depth)?;
            }
            "test_command" | "compound_statement" if opening != "{" => {
                self.substitutions(node, &mut part, depth)?;
                let words = self.source(node.byte_range())?.split_whitespace();
                part.words = [opening.into()].into();
                part.words.extend(words.skip(1).map(unquote));
            }
            "compound_statement" => {
                part.kind = PartKind::Group(self.script(node, &mut part, depth + 1)?);
            }
            "subshell" => {
                part.kind = PartKind::Subshell(self.script(node, &mut part, depth + 1)?)
            }
            "if_statement" | "case_statement" => {
                part.kind = PartKind::Condition(self.script(node, &mut part, depth + 1)?);
            }
            "while_statement" | "for_statement" | "c_style_for_statement" => {
                part.kind = PartKind::Loop(self.script(node, &mut part, depth + 1)?);
            }
            "function_definition" => {
                part.kind = PartKind::Function(self.script(node, &mut part, depth + 1)?);
            }
            _ => return Ok(None),
        }
        Ok(Some(part))
    }

    fn command(&mut self, command: Node, part: &mut Part, depth: usize) -> Result<(), ParseError> {
        for node in children(command) {
            match node.kind() {
                "comment" => self.comment(node)?,
                "subshell" => return self.gap_before(node).and(Err(ParseError::Unparsed)),
                "command_name" if KEYWORDS.contains(&self.source(node.byte_range())?) => {
                    return Err(ParseError::Unparsed);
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

    fn redirection(
        &mut self,
        whole: Node,
        part: &mut Part,
        depth: usize,
    ) -> Result<(), ParseError> {
        self.gap_before(whole)?;
        let mut nodes = children(whole).into_iter();
        let operator = nodes.find(|node| !node.is_named()).ok_or(Unparsed)?;
        self.end = operator.end_byte();
        if !operator.kind().ends_with("&-") {
            let operand = self.word(nodes.next().ok_or(Unparsed)?, part, depth)?;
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
    ) -> Result<(), ParseError> {
        let mut documents = self.documents.iter();
        let document = documents.find(|document| document.operator == operator.start_byte());
        let document = document.ok_or(Unparsed)?;
        let body = self.source(document.body.clone())?.to_string();
        if document.is_expanded && has_substitution(&body) {
            // Between double quotes, the same substitutions run.
            let quoted = format!(": \"{} \"", body.replace('"', " "));
            for inner in parse(&quoted, depth + 1, self.cost)? {
                part.substitutions.extend(inner.substitutions);
            }
        }
        part.here_documents.push(body);
        Ok(())
    }

    /// Adds a word to `part`, or joins it to the last one. The parser splits some words in two, as
    /// at a backslash and a newline.
    fn add_word(&mut self, node: Node, part: &mut Part, depth: usize) -> Result<(), ParseError> {
        let is_joined = self.gap_before(node)?.is_empty();
        let word = self.word(node, part, depth)?;
        match part.words.last_mut().or(part.assignments.last_mut()) {
            Some(last) if is_joined => last.push_str(&word),
            _ => part.words.push(word),
        }
        Ok(())
    }

    fn word(&mut self, node: Node, part: &mut Part, depth: usize) -> Result<String, ParseError> {
        self.gap_before(node)?;
        let text = self.source(node.byte_range())?;
        // After `==` or `=~`, the parser takes operators for parts of a pattern.
        if node.kind() == "regex" && text.contains([';', '&', '|', '<', '>', '\n']) {
            return Err(ParseError::Replace(self.end - 2..self.end, LETTER));
        }
        let word = unquote(text.trim_start());
        self.substitutions(node, part, depth)?;
        self.end = node.end_byte();
        Ok(word)
    }

    /// Returns the text between a word and the one before it. The parser may run a command on into
    /// the next line, as after a pipeline of three.
    fn gap_before(&self, node: Node) -> Result<String, ParseError> {
        let text = self.source(node.byte_range())?;
        let start = node.end_byte() - text.trim_start_matches([' ', '\t', '\n']).len();
        let gap = self.source(self.end..start)?.replace("\\\n", "");
        if gap.contains(['\n', '#']) {
            return Err(ParseError::Replace(self.end..self.end + 1, b';'));
        }
        // The parser drops the `-` of `cd - 2>&1`.
        if let Some(dash) = self.source(self.end..start)?.find('-') {
            return Err(ParseError::Replace(
                self.end + dash..self.end + dash + 1,
                LETTER,
            ));
        }
        Ok(gap)
    }

    /// Checks that a comment is one to bash too, for which a `#` starts one only where a word could
    /// start.
    fn comment(&self, node: Node) -> Result<(), ParseError> {
        let at = node.start_byte();
        let before = self.source(0..at)?;
        if before.is_empty() || before.ends_with([' ', '\t', '\n', ';', '&', '|', '(']) {
            return Ok(());
        }
        Err(ParseError::Replace(at..at + 1, LETTER))
    }

    /// Rejects backticks that the parser misreads. It takes nested ones for text, and runs one pair
    /// on into the next where only white space is between them.
    fn reject_merged_backticks(&self, substitution: Node) -> Result<(), ParseError> {
        let text = self.source(substitution.byte_range())?;
        let mut backticks = text.match_indices('`').map(|(at, _)| at);
        let (Some(close), Some(next)) = (backticks.nth(1), backticks.next()) else {
            return Ok(());
        };
        let gap = &text[close + 1..next];
        if !text.ends_with('`') {
            return Ok(());
        }
        if gap.is_empty() || !gap.trim().is_empty() || text.contains(r"\`") {
            return Err(ParseError::Unparsed);
        }
        let at = substitution.start_byte() + close + 1;
        let separator = if gap.contains('\n') { b';' } else { LETTER };
        Err(ParseError::Replace(at..at + 1, separator))
    }

    fn substitutions(
        &mut self,
        word: Node,
        part: &mut Part,
        depth: usize,
    ) -> Result<(), ParseError> {
        let mut unvisited = vec![word];
        while let Some(node) = unvisited.pop() {
            let text = self.source(node.byte_range())?;
            match node.kind() {
                "command_substitution" if is_plain_arithmetic(text) => {}
                "command_substitution" | "process_substitution" => {
                    self.reject_merged_backticks(node)?;
                    let mut owner = Part::default();
                    let mut script = self.script(node, &mut owner, depth + 1)?;
                    if script.is_empty() {
                        script.push(owner);
                    }
                    part.substitutions.push(script);
                }
                // The parser also leaves the substitutions in some patterns and defaults as text.
                "word" | "regex" | "extglob_pattern" | "string_content" => {
                    if has_substitution(text) {
                        return Err(ParseError::Unparsed);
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

fn join(script: &mut Parts, connector: Connector) {
    if let Some(last) = script.last_mut() {
        last.connector = connector;
    }
}

/// Whether `text` is arithmetic such as `$((a + 1))`, which the parser may take for a subshell in a
/// substitution.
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
