//! Finds where a pretty-printed object ends, however it is indented, and whatever a log put before
//! its lines.

/// An object that has opened and not yet closed.
#[derive(Default)]
pub struct OpenObject {
    pub text: String,
    /// The `{` and `[` that are still open.
    nesting: Vec<u8>,
    /// The latest byte that is not space and not inside a string.
    previous: u8,
    is_indented: bool,
    /// The number of blanks that end the prefix, if the object opened behind one. Those are no
    /// indentation.
    margin: Option<usize>,
}

pub enum Step<'a> {
    Continues,
    /// The object ends, and this is the rest of the line.
    Closes(&'a str),
    /// The line cannot be part of the object, and none of it was taken.
    Breaks,
}

impl OpenObject {
    /// Starts an object whose first line is `prefix` and `{`.
    pub fn behind(prefix: &str) -> Self {
        let mut open = Self::default();
        open.feed("{");
        Self {
            margin: Some(closing_blanks(prefix)),
            ..open
        }
    }

    pub fn is_prefixed(&self) -> bool {
        self.margin.is_some()
    }

    /// Adds a line to the object. It checks only enough grammar that an object which was cut off
    /// cannot swallow the events after it.
    pub fn feed<'a>(&mut self, line: &'a str) -> Step<'a> {
        let (before, json) = line.split_at(match self.margin {
            Some(_) => start_of_json(line.trim_ascii_end()),
            None => line.len() - line.trim_ascii_start().len(),
        });
        let is_indented = closing_blanks(before) > self.margin.unwrap_or(0);
        if self.is_indented && !is_indented && json.starts_with(['{', '[']) {
            return Step::Breaks;
        }
        self.is_indented |= is_indented;
        let mut at = 0;
        while let Some(&byte) = json.as_bytes().get(at) {
            at += 1;
            match byte {
                b' ' | b'\t' | b'\r' => continue,
                b'"' => match string_length(&json.as_bytes()[at..]) {
                    Some(length) => at += length,
                    None => return Step::Breaks,
                },
                b'}' | b']' => {
                    self.nesting.pop();
                    if self.nesting.is_empty() {
                        self.text += &json[..at];
                        return Step::Closes(&json[at..]);
                    }
                }
                _ if self.previous == b'{' => return Step::Breaks,
                b'{' | b'[' if self.expects_value() => self.nesting.push(byte),
                _ if byte.is_ascii_digit() || b",:+-.Etruefalsn".contains(&byte) => {}
                _ => return Step::Breaks,
            }
            self.previous = byte;
        }
        self.text.extend([json, "\n"]);
        Step::Continues
    }

    fn expects_value(&self) -> bool {
        matches!(
            (self.nesting.last(), self.previous),
            (None, _) | (Some(b'{'), b':') | (Some(b'['), b'[' | b',')
        )
    }
}

/// Finds where a line's prefix and indentation end. Prefixes vary in width, so this goes by what
/// pretty-printers write: a line either starts at its first string, or is one bracket or bare
/// value, perhaps with a comma. A prefix that holds a double quote defeats that.
fn start_of_json(line: &str) -> usize {
    let before = match line.split_once('"') {
        Some((before, _)) => before.trim_ascii_end().strip_suffix('{').unwrap_or(before),
        None => {
            let item = line.strip_suffix(',').unwrap_or(line);
            let before_bracket = ["{}", "[]", "{", "}", "[", "]"]
                .iter()
                .find_map(|end| item.strip_suffix(end));
            before_bracket
                .unwrap_or_else(|| item.trim_end_matches(|c: char| !c.is_ascii_whitespace()))
        }
    };
    before.len()
}

fn closing_blanks(text: &str) -> usize {
    text.len() - text.trim_ascii_end().len()
}

/// The length of a string's remainder, up to and with its closing quote.
fn string_length(bytes: &[u8]) -> Option<usize> {
    let mut at = 0;
    loop {
        at += memchr::memchr2(b'"', b'\\', bytes.get(at..)?)?;
        if bytes[at] == b'"' {
            return Some(at + 1);
        }
        at += 2;
    }
}
