//! The copy of a line that the parser is given. Each byte stays in its place, so that words can be
//! taken from the line itself.
//!
//! The parser's own reading of here-documents ends them at the wrong line, misses substitutions in
//! them, and overruns a buffer on long delimiters. So it never sees one: `<<` becomes `<`, and the
//! body becomes blanks.

use std::ops::Range;

use super::words::unquote;

/// The letter that replaces a byte which is just part of a word.
pub const LETTER: u8 = b'x';

/// A longer here-document delimiter is not looked for.
const MAX_DELIMITER_CHARS: usize = 256;

/// How many here-document delimiters are looked for. Each may take a search of the whole line.
const MAX_DELIMITER_SEARCHES: usize = 256;

pub struct HereDocument {
    /// The offset of the here-document's `<<`.
    pub operator: usize,
    pub body: Range<usize>,
    /// The delimiter has no quotes, so the substitutions in the body run.
    pub is_expanded: bool,
    /// The offset at which the closing delimiter ends.
    end: usize,
}

pub fn sanitize(text: &str, documents: &[HereDocument]) -> Vec<u8> {
    let bytes = text.as_bytes();
    let mut copy = Vec::from_iter((0..bytes.len()).map(|at| plain_byte(bytes, at)));
    for operator in operators(text) {
        copy[operator + 1] = b' ';
        if bytes.get(operator + 2) == Some(&b'-') {
            copy[operator + 2] = b' ';
        }
    }
    for (at, time) in text.match_indices("time ") {
        if is_keyword_time(&text[..at], &text[at + time.len()..]) {
            copy[at..at + time.len()].fill(b' ');
        }
    }
    for document in documents {
        copy[document.body.start..document.end].fill(b' ');
    }
    copy
}

/// Returns the byte at `at`, or a letter if it is only part of a word and may mislead the parser.
fn plain_byte(bytes: &[u8], at: usize) -> u8 {
    let next = bytes.get(at + 1).copied().unwrap_or(b' ');
    let is_misleading = match bytes[at] {
        // A variable runs nothing, and the parser may end a word at one.
        b'$' => !b"({['$?!#@*-".contains(&next),
        // The command `[` has no grammar of its own.
        b'[' => next == b' ' && !bytes[..at].ends_with(b"[") && !bytes[..at].ends_with(b"$"),
        b'\n' | b'\t' => false,
        other => !other.is_ascii() || other.is_ascii_control(),
    };
    if is_misleading { LETTER } else { bytes[at] }
}

/// Whether a `time` between these texts is the keyword. The parser takes that for a program, which
/// no group or loop can follow.
fn is_keyword_time(before: &str, after: &str) -> bool {
    let before = before.trim_end_matches(' ');
    let openings = ["(", "{ ", "for ", "while ", "if "];
    (before.is_empty() || before.ends_with(['\n', ';', '&', '|', '(', '{']))
        && openings.iter().any(|opening| after.starts_with(opening))
}

/// Returns the offset of each `<<` that is no part of a `<<<`.
fn operators(text: &str) -> impl Iterator<Item = usize> {
    let pairs = text.match_indices("<<").map(|(at, _)| at);
    pairs.filter(|at| !text[at + 2..].starts_with('<'))
}

/// Finds each `<<` whose delimiter a later line repeats. It skips those at the `quoted` offsets,
/// which only the parser can tell.
pub fn here_documents(text: &str, quoted: &[usize]) -> Vec<HereDocument> {
    let mut documents: Vec<HereDocument> = Vec::new();
    let mut searches = 0;
    for operator in operators(text) {
        let mut bodies = documents.iter().map(|found| found.body.start..found.end);
        if quoted.contains(&operator) || bodies.any(|body| body.contains(&operator)) {
            continue;
        }
        searches += 1;
        if searches > MAX_DELIMITER_SEARCHES {
            break;
        }
        // The bodies of two here-documents on one line follow each other.
        let from = documents.last().map_or(0, |last| last.end).max(operator);
        documents.extend(here_document(text, operator, from));
    }
    documents
}

/// Finds the here-document of the `<<` at `operator`. Its body starts on the line after the one
/// that `from` is in.
fn here_document(text: &str, operator: usize, from: usize) -> Option<HereDocument> {
    let after = &text[operator + 2..];
    let drops_tabs = after.starts_with('-');
    let written = first_word(after[usize::from(drops_tabs)..].trim_start_matches([' ', '\t']))?;
    let delimiter = unquote(written);

    let mut newlines = text[from..].match_indices('\n').map(|(at, _)| from + at);
    let start = 1 + newlines.find(|at| !text[..*at].ends_with('\\'))?;
    let mut line_start = start;
    for line in text[start..].split('\n') {
        let unindented = if drops_tabs {
            line.trim_start_matches('\t')
        } else {
            line
        };
        // In a substitution, bash lets the closing parenthesis share the delimiter's line.
        if let Some(rest) = unindented.strip_prefix(&delimiter)
            && (rest.is_empty() || rest.starts_with(')'))
        {
            return Some(HereDocument {
                operator,
                body: start..line_start,
                is_expanded: written == delimiter,
                end: line_start + line.len() - rest.len(),
            });
        }
        line_start += line.len() + 1;
    }
    None
}

fn first_word(text: &str) -> Option<&str> {
    let mut open_quote = None;
    for (at, c) in text.char_indices().take(MAX_DELIMITER_CHARS) {
        match open_quote {
            Some(quote) if c == quote => open_quote = None,
            None if c == '\'' || c == '"' => open_quote = Some(c),
            None if " \t\n;&|<>()".contains(c) => return (at > 0).then_some(&text[..at]),
            _ => {}
        }
    }
    None
}
